"""Ridge regressions on pairs: minimise ½‖w‖² + C Σ (t − w·z − b)², with the bias b not penalised."""

from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.linalg import blas, lapack

from vcbench import Array, LimitError, Pairs
from vcbench_methods.featurizers import Concat
from vcbench_methods.linalg import MAX_SIDE, blocks

_PAIRS_PER_IMAGE = 3


def fit_ridges(featurizer: Any, by_class: list[Pairs], code: Array, C: float, intercept: bool) -> tuple[Array, Array]:
    """Weights and biases for each row of `code`, whose +1 and -1 classes get the targets 1 and 0.

    Every regression's normal equations are sums of the classes' moments, so each pair is read once.
    """
    sample = featurizer.transform(max(by_class, key=len)[:1])
    width = sample.shape[1]
    if width > MAX_SIDE:
        raise LimitError(f"Ridge regression takes {MAX_SIDE:,} numbers per pair at most, not {width:,}. Set pca.")
    # Moments about a typical pair lose no digits to a large mean.
    origin = sample[0].astype(float) if intercept else np.zeros(width)
    counts = np.array([len(pairs) for pairs in by_class])
    sums, squares = map(np.array, zip(*(_moments(featurizer, pairs, origin) for pairs in by_class), strict=True))

    used, positive = np.abs(code).astype(float), (code > 0).astype(float)
    sizes = np.maximum(1, used @ counts)
    means, mean_targets = intercept * (used @ sums) / sizes[:, None], intercept * (positive @ counts) / sizes
    matrices = (used @ squares.reshape(len(by_class), -1)).reshape(-1, width, width)
    targets = positive @ sums - (sizes * mean_targets)[:, None] * means
    weights = np.empty_like(means)
    for problem, (matrix, size, mean) in enumerate(zip(matrices, sizes, means, strict=True)):
        matrix = blas.dsyr(-size, mean, lower=True, a=matrix.T, overwrite_a=True)
        matrix.flat[:: width + 1] += 1 / (2 * C)
        weights[problem] = _solve(matrix, targets[problem])
    return weights, mean_targets - (weights * (means + origin)).sum(axis=1)


def _moments(featurizer: Any, pairs: Pairs, origin: Array) -> tuple[Array, Array]:
    """Σ z and Σ zzᵀ, about the origin."""
    n, width = len(pairs.items), len(origin)
    if type(featurizer) is Concat and len(pairs) > _PAIRS_PER_IMAGE * n:  # Then sums over images are shorter.
        first, second = pairs.items - origin[: width // 2], pairs.items - origin[width // 2 :]
        as_first, as_second = (np.bincount(side, minlength=n).astype(float) for side in pairs.index.T)
        cross = first.T @ (sparse.coo_array((np.ones(len(pairs)), tuple(pairs.index.T)), shape=(n, n)) @ second)
        squares = np.block([[first.T * as_first @ first, cross], [cross.T, second.T * as_second @ second]])
        return np.append(as_first @ first, as_second @ second), squares
    sums, squares = np.zeros(width), np.zeros((width, width))
    for rows in blocks(len(pairs), width, max(2**15, width**2)):
        z = featurizer.transform(pairs[rows]) - origin
        sums += np.ones(len(z)) @ z
        squares += z.T @ z
    return sums, squares


def _solve(lower: Array, target: Array) -> Array:
    """From the lower triangle of a symmetric matrix."""
    _, solution, failed = lapack.dposv(lower, target, lower=True)
    # With huge features the penalty is lost in rounding, and the matrix can be singular.
    return linalg.pinvh(lower) @ target if failed else solution
