import numpy as np

from vcbench import Attribute, Card, Dataset

IMAGES, PAIRS, SIDE = 150, 1500, 32


def load() -> Dataset:
    """Images and no features, and no split of its own, so the host supplies both."""
    rng = np.random.default_rng(0)
    cycles, angle = rng.uniform(2, 10, IMAGES), rng.uniform(0, np.pi, IMAGES)
    y, x = np.indices((SIDE, SIDE)) / SIDE
    waves = [np.sin(2 * np.pi * n * (x * np.cos(a) + y * np.sin(a))) for n, a in zip(cycles, angle, strict=True)]
    index = rng.choice(np.column_stack(np.triu_indices(IMAGES, 1)), PAIRS, replace=False)
    gap = cycles[index[:, 0]] - cycles[index[:, 1]]
    return Dataset(
        names=[f"stripes-{number}" for number in range(IMAGES)],
        attributes={"fine": Attribute(index, np.where(np.abs(gap) < 0.7, 0, np.sign(gap)))},
        images=np.rint(128 + 100 * np.array(waves)).astype(np.uint8),
        card=Card("Stripes at random angles.", "Drawn from a seed", "MIT", caveat="The labels are simulated."),
    )
