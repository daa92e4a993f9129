"""Labels simulated from a measured strength, for the embedded data sets."""

import numpy as np

from vcbench import Array, Attribute, ImagePools

PAIRS = 12_000
TRAINING_IMAGES = 150


def random_pairs(n_images: int, rng: np.random.Generator) -> Array:
    every_pair = np.column_stack(np.triu_indices(n_images, 1))
    return rng.choice(every_pair, PAIRS, replace=False).astype(np.int32)


def judge(strength: Array, threshold: float, index: Array) -> Attribute:
    """Two images are equal where their strengths differ by less than the threshold."""
    gap = strength[index[:, 0]] - strength[index[:, 1]]
    return Attribute(index, np.where(np.abs(gap) < threshold, 0, np.sign(gap)))


def protocols(n_images: int) -> dict[str, ImagePools]:
    """The protocols of PubFig and OSR, at a size that runs in seconds."""
    training = np.arange(n_images) < TRAINING_IMAGES
    return {
        "ordered": ImagePools(training, ~training, repeats=3),
        "three-way": ImagePools(training, training, train_pairs=1000, repeats=3),
    }
