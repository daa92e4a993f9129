"""Methods of known quality, under names that some format would read as code."""

import numpy as np

import vcbench

NAMES = ["<script>alert(1)</script>", "=1+1", "a|b", "50%_x", "[bold]"]


class Noisy:
    def __init__(self, noise):
        self.noise = noise

    def fit(self, pairs, y):
        if self.noise is None:
            raise RuntimeError("<b>no luck</b>")

    def predict(self, pairs):
        size = pairs.items[:, 4] + self.noise * np.sin(1e4 * pairs.items[:, 0])
        return np.where(np.greater(*size[pairs.index.T]), 1, -1)


@vcbench.hookimpl
def vcbench_comparators():
    noises = [0, 0.001, 1, 2, None]
    return {name: vcbench.Spec(Noisy, defaults={"noise": noise}) for name, noise in zip(NAMES, noises, strict=True)}
