"""Coordinates in which inner products are a Gaussian kernel, so that a linear method becomes a kernel method."""

import numpy as np
from scipy import linalg

from vcbench import Array
from vcbench_methods.linalg import blocks, centred, principal_axes, squared_distances, squared_norms

_MAX_NUMBERS = 2**26  # in all training images' coordinates
_JITTER = 1e-4
_SHRINKAGE = 10  # whitening flattens the variances above this many times their mean


class KernelMap:
    """Exact up to `landmarks` training images, and Nyström's approximation on a sample of them past that.

    Features are standardised, and with `whiten` their strongest common directions are damped as well.
    """

    def __init__(self, features: Array, width: float, landmarks: int, whiten: bool, rng: np.random.Generator) -> None:
        count = min(landmarks, max(256, _MAX_NUMBERS // len(features)))
        sample = features[rng.permutation(len(features))[:count]]
        # Energies and histograms are never negative, and their square roots are nearer to normal.
        self.rooted = features.min() >= 0
        self.mean, self.scale = _standardisation(self._root(sample))
        self.axes = self.damping = np.empty((features.shape[1], 0), np.float32)
        if whiten:
            variances, axes = principal_axes(self._prepare(sample))
            floor = _SHRINKAGE * variances.sum() / features.shape[1]
            self.axes = axes.astype(np.float32)
            self.damping = (axes * (1 - np.sqrt(floor / (variances + floor)))).astype(np.float32)
        self.landmarks = self._prepare(sample)
        self.norms = squared_norms(self.landmarks)
        self.rate = np.float32(width / (2 * self.norms.mean() or 1))  # in units of the mean squared distance
        gram = self._kernel(self.landmarks).astype(float)
        gram.flat[:: len(gram) + 1] = 1 + _JITTER * max(1, width) * (1 + len(gram) / 500)  # above float32's rounding
        self.factor = linalg.cholesky(gram, overwrite_a=True, check_finite=False).astype(np.float32, order="F")

    def _root(self, features: Array) -> Array:
        return np.sqrt(np.maximum(features, 0)) if self.rooted else features

    def _prepare(self, features: Array) -> Array:
        points = centred(self._root(features), self.mean) * self.scale
        return points - points @ self.axes @ self.damping.T if self.axes.size else points

    def _kernel(self, points: Array) -> Array:
        return np.exp(-self.rate * squared_distances(points, self.landmarks, self.norms))

    def __call__(self, features: Array) -> Array:
        mapped = np.empty((len(features), len(self.landmarks)), np.float32)
        for rows in blocks(len(features), max(features.shape[1], len(self.landmarks))):
            similarity = self._kernel(self._prepare(features[rows]))
            mapped[rows] = linalg.solve_triangular(self.factor, similarity.T, "T", check_finite=False).T
        return mapped


def _standardisation(sample: Array) -> tuple[Array, Array]:
    """Each feature's mean and factor. One that barely varies is not blown up, and a constant one is dropped."""
    varies, deviation = np.ptp(sample, axis=0) > 0, sample.std(axis=0, dtype=float)
    floor = 0.1 * np.median(deviation[varies]) if varies.any() else 1.0
    return sample.mean(axis=0, dtype=float), (varies / (deviation + floor)).astype(np.float32)
