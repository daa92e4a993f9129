"""Ridge regressions on pairs: minimise ½‖w‖² + C Σ (t − w·z − b)², with the bias b not penalised."""

from typing import Any

import numpy as np
from scipy.linalg import lapack

from vcbench import Array, LimitError, Pairs
from vcbench_methods.linalg import MAX_SIDE, blocks


def fit_ridges(featurizer: Any, by_class: list[Pairs], code: Array, C: float, intercept: bool) -> tuple[Array, Array]:
    """Weights and biases for each row of `code`, whose +1 and -1 classes get the targets 1 and 0.

    Every regression's normal equations are sums of the classes' moments, so each pair is read once.
    """
    sample = featurizer.transform(max(by_class, key=len)[:16])
    width = sample.shape[1]
    if width > MAX_SIDE:
        raise LimitError(f"Ridge regression takes {MAX_SIDE:,} numbers per pair at most, not {width:,}. Set pca.")
    # Moments about a typical pair lose no digits to a large mean.
    origin = sample.mean(axis=0, dtype=float) if intercept else np.zeros(width)
    counts = np.array([len(pairs) for pairs in by_class])
    sums, squares = np.zeros((len(by_class), width)), np.zeros((len(by_class), width, width))
    for k, pairs in enumerate(by_class):
        for rows in blocks(len(pairs), width, max(2**15, width**2)):
            z = featurizer.transform(pairs[rows]) - origin
            sums[k] += np.ones(len(z)) @ z
            squares[k] += z.T @ z

    weights, biases = np.zeros((len(code), width)), np.zeros(len(code))
    for problem, signs in enumerate(code):
        used, positive = signs != 0, signs > 0
        matrix, target = squares[used].sum(axis=0), positive @ sums
        count = max(1, used @ counts)
        mean, mean_target = (used @ sums / count, positive @ counts / count) if intercept else (origin, 0.0)
        matrix -= count * np.outer(mean, mean)
        matrix.flat[:: width + 1] += 1 / (2 * C)
        weights[problem] = _solve(matrix, target - count * mean_target * mean)
        biases[problem] = mean_target - weights[problem] @ (mean + origin)
    return weights, biases


def _solve(matrix: Array, target: Array) -> Array:
    _, solution, failed = lapack.dposv(matrix, target)
    # With huge features the penalty is lost in rounding, and the matrix can be singular.
    return np.linalg.lstsq(matrix, target)[0] if failed else solution
