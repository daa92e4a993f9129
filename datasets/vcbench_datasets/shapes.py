"""Shapes drawn from a seed, so that the truth about every attribute is known."""

import numpy as np

from vcbench import Array, Card, Dataset
from vcbench_datasets.simulated import judge, protocols, random_pairs

IMAGES = 400
SIDE = 32
THRESHOLD = 0.08  # on strengths that run from 0 to 1

CARD = Card(
    summary="400 discs, squares and diamonds on a noisy ground. The features are moments of their pixels.",
    source="Drawn from a seed",
    terms="MIT, like the code",
    quirks=(
        f"Strengths run from 0 to 1, and differences under {THRESHOLD} are equal. `central` rises towards the "
        "middle from every side, so no global linear ranker can learn it from these features."
    ),
    caveat="The labels are simulated.",
)


def load(seed: int = 0) -> Dataset:
    rng = np.random.default_rng(seed)
    size, bright, central, bearing = rng.random((4, IMAGES))
    centres = 8 * (1 - central) * np.exp(2j * np.pi * bearing)
    norms = rng.choice([1, 2, 8], IMAGES)  # the unit ball of each is a diamond, a disc or a square
    pictures = np.array([_draw(*each) for each in zip(centres, 3.5 + 4 * size, norms, strict=True)])
    pictures = pictures * (0.4 + 0.55 * bright)[:, None, None] + rng.uniform(0, 0.05, pictures.shape)

    moments = np.array([_measure(picture) for picture in pictures])
    index = random_pairs(IMAGES, rng)
    strengths = {"large": size, "bright": bright, "central": central}
    return Dataset(
        names=[f"shape-{number}" for number in range(IMAGES)],
        attributes={name: judge(strength, THRESHOLD, index) for name, strength in strengths.items()},
        features=(moments - moments.mean(axis=0)) / moments.std(axis=0),
        images=np.rint(255 * pictures).astype(np.uint8),
        paper=protocols(IMAGES),
        card=CARD,
    )


def _coordinates() -> Array:
    return np.indices((SIDE, SIDE)) - (SIDE - 1) / 2


def _draw(centre: complex, radius: float, norm: int) -> Array:
    y, x = _coordinates()
    distance = np.linalg.norm([x - centre.real, y - centre.imag], norm, axis=0)
    return np.clip(radius - distance + 0.5, 0, 1)


def _measure(picture: Array) -> list[float]:
    """Position, extent, area and brightness of what stands out from the ground."""
    inside = picture > picture.max() / 2
    y, x = _coordinates()[:, inside]
    return [x.mean(), y.mean(), x.std(), y.std(), np.sqrt(inside.sum()), picture[inside].mean()]
