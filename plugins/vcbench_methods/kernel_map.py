"""Coordinates in which inner products are a Gaussian kernel, so that a linear method becomes a kernel method."""

import numpy as np
from scipy import linalg

from vcbench import Array
from vcbench_methods.linalg import blocks, centred, squared_distances, squared_norms

_MAX_NUMBERS = 2**26  # in all training images' coordinates
_JITTER = 1e-4


class KernelMap:
    """Exact up to `landmarks` training images, and Nyström's approximation on a sample of them past that."""

    def __init__(self, features: Array, width: float, landmarks: int, rng: np.random.Generator) -> None:
        count = min(landmarks, max(256, _MAX_NUMBERS // len(features)))
        sample = features[rng.permutation(len(features))[:count]]
        # Energies and histograms are never negative, and their square roots are nearer to normal.
        self.rooted = features.min() >= 0
        sample = self._root(sample)
        self.mean, deviation = sample.mean(axis=0, dtype=float), sample.std(axis=0, dtype=float)
        varies = np.ptp(sample, axis=0) > 0
        scale = np.divide(
            1,
            deviation + 0.1 * np.median(deviation[varies] if varies.any() else 1),
            where=varies,
            out=0 * deviation,
        )
        # Now the mean squared distance between two images is 1.
        self.scale = (scale / (np.sqrt(2) * np.linalg.norm(scale * deviation) or 1)).astype(np.float32)
        self.width = width
        self.landmarks = centred(sample, self.mean) * self.scale
        self.norms = squared_norms(self.landmarks)
        gram = self._kernel(self.landmarks).astype(float)
        gram.flat[:: len(gram) + 1] += _JITTER
        self.factor = linalg.cholesky(gram, overwrite_a=True, check_finite=False).astype(np.float32, order="F")

    def _root(self, features: Array) -> Array:
        return np.sqrt(np.maximum(features, 0)) if self.rooted else features

    def _kernel(self, points: Array) -> Array:
        return np.exp(-self.width * squared_distances(points, self.landmarks, self.norms))

    def __call__(self, features: Array) -> Array:
        mapped = np.empty((len(features), len(self.landmarks)), np.float32)
        for rows in blocks(len(features), max(features.shape[1], len(self.landmarks))):
            similarity = self._kernel(centred(self._root(features[rows]), self.mean) * self.scale)
            mapped[rows] = linalg.solve_triangular(self.factor, similarity.T, "T", check_finite=False).T
        return mapped
