"""Linear algebra that several methods need, in memory that does not grow with the number of pairs."""

from collections.abc import Iterator

import numpy as np
from scipy import linalg

from vcbench import Array, LimitError, Pairs

BLOCK_NUMBERS = 2**22  # in any temporary array
MAX_SIDE = 10_000  # of any square matrix that is factorised


def blocks(n_rows: int, width: int, numbers: int = BLOCK_NUMBERS) -> Iterator[slice]:
    """Cut rows of this width into pieces of a bounded size."""
    step = max(1, numbers // max(1, width))
    return (slice(start, start + step) for start in range(0, n_rows, step))


def centred(features: Array, mean: Array | None = None) -> Array:
    """Features less their mean, in float32. Subtracting first keeps small differences between large values."""
    mean = column_means(features) if mean is None else mean
    return np.subtract(features, mean, out=np.empty(features.shape, np.float32), casting="same_kind")


def column_means(features: Array) -> Array:
    return features.mean(axis=0, dtype=np.float64).astype(features.dtype)


def squared_norms(rows: Array) -> Array:
    return np.einsum("ij,ij->i", rows, rows)


def squared_distances(left: Array, right: Array, right_norms: Array | None = None) -> Array:
    distances = (-2 * left) @ right.T
    distances += squared_norms(left)[:, None]
    distances += squared_norms(right) if right_norms is None else right_norms
    return np.maximum(distances, 0, out=distances)


def squared_lengths(features: Array, index: Array) -> Array:
    """The squared distance between each pair's two images."""
    parts = [index[rows] for rows in blocks(len(index), features.shape[1], 2**16)]
    return np.concatenate([np.empty(0), *(squared_norms(features[i[:, 0]] - features[i[:, 1]]) for i in parts)])


def principal_axes(features: Array, count: int | None = None) -> tuple[Array, Array]:
    """The variances, largest first, and their axes as columns. Directions with no variance are left out."""
    n, d = features.shape
    if min(n, d) > MAX_SIDE:
        raise LimitError(f"Principal axes need at most {MAX_SIDE:,} images or features; these are {n:,} by {d:,}.")
    mean = features.mean(axis=0, dtype=np.float64)
    if n < d:
        spread = features - mean
        moments = spread @ spread.T
    else:
        moments = sum((part := features[rows] - mean).T @ part for rows in blocks(n, d))
    size = len(moments)
    few = count is not None and count < size / 6  # where a partial decomposition is the faster one
    options = {"subset_by_index": (size - count, size - 1)} if few and count else {"driver": "evd"}
    values, vectors = linalg.eigh(moments, overwrite_a=True, check_finite=False, **options)
    kept = np.flatnonzero(values > 1e-12 * max(values[-1], 0))[::-1][:count]
    axes = spread.T @ (vectors[:, kept] / np.sqrt(values[kept])) if n < d else vectors[:, kept]
    return values[kept] / max(1, n - 1), axes


class Reduction:
    """PCA to `count` dimensions, or with `None` the features as they are."""

    def __init__(self, features: Array, count: int | None) -> None:
        self.axes = None
        if count is not None:
            self.mean = column_means(features)
            axes = principal_axes(features, count)[1]
            self.axes = axes if axes.size else np.zeros((features.shape[1], 1))

    def __call__(self, features: Array) -> Array:
        if self.axes is None:
            return features
        return np.concatenate([(features[rows] - self.mean) @ self.axes for rows in blocks(*features.shape)])

    def pairs(self, pairs: Pairs) -> Pairs:
        return pairs if self.axes is None else Pairs(self(pairs.items), pairs.index)
