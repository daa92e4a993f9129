"""scikit-learn's handwritten digits, compared by what can be measured from them."""

import numpy as np
from sklearn.datasets import load_digits

from vcbench import Card, Dataset
from vcbench_datasets.simulated import judge, protocols, random_pairs

IMAGES = 400

CARD = Card(
    summary="400 real 8 x 8 images of handwritten digits. The features are their pixels.",
    source="scikit-learn's copy of the UCI set Optical Recognition of Handwritten Digits",
    terms="CC BY 4.0",
    citation="Alpaydin and Kaynak, 1998",
    quirks=(
        "`value` compares the digits that the images show. `ink` and `slant` are measured from the pixels, "
        "and are equal within a quarter of a standard deviation."
    ),
    caveat="The labels are simulated.",
)


def load() -> Dataset:
    rng = np.random.default_rng(0)
    source = load_digits()
    chosen = rng.choice(len(source.images), IMAGES, replace=False)
    pixels, value = source.images[chosen] / 16, source.target[chosen]

    ink = pixels.sum(axis=(1, 2))
    mass = pixels / ink[:, None, None]
    down, right = (axis - (mass * axis).sum(axis=(1, 2), keepdims=True) for axis in np.indices((8, 8)))
    slant = -(mass * down * right).sum(axis=(1, 2)) / (mass * down**2).sum(axis=(1, 2))

    index = random_pairs(IMAGES, rng)
    return Dataset(
        names=[f"digit-{number}" for number in chosen],
        attributes={
            "value": judge(value, 0.5, index),
            "ink": judge(ink, ink.std() / 4, index),
            "slant": judge(slant, slant.std() / 4, index),
        },
        features=pixels.reshape(IMAGES, -1),
        images=np.rint(255 * (1 - pixels)).astype(np.uint8),
        categories=value,
        paper=protocols(IMAGES),
        card=CARD,
    )
