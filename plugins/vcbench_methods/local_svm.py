"""Many small ranking SVMs, each solved in its K x K dual form.

The dual of `ranksvm` is: minimise ½ αᵀ(Q + I/2C)α − Σα over α ≥ 0, with Q the pairs' Gram matrix.
"""

import numpy as np

from vcbench import Array, Pairs
from vcbench_methods.compiled import kernel
from vcbench_methods.linalg import BLOCK_NUMBERS, centred, column_means

_MAX_GRAM_IMAGES = 4096  # up to here, all images' inner products are kept (64 MB)
_TOLERANCE = 1e-3  # on any pair's margin
_MAX_SWEEPS = 5000


class LocalRankers:
    """Rankers trained on subsets of some ordered pairs."""

    def __init__(self, ordered: Pairs, C: float) -> None:
        self.mean = column_means(ordered.items)
        self.points = centred(ordered.items, self.mean)
        self.edges = ordered.index.astype(np.uint32)
        self.gram = self.points @ self.points.T if len(self.points) <= _MAX_GRAM_IMAGES else None
        self.ridge = 1 / (2 * C)

    def margins(self, queries: Pairs, subsets: Array) -> Array:
        """For each query, the margin under the ranker trained on its row of `subsets`."""
        margins = np.empty(len(queries))
        step = BLOCK_NUMBERS // 4 // subsets.shape[1] + 1
        for start in range(0, len(queries), step):
            rows = slice(start, start + step)
            part, edges = queries[rows].compact(), self.edges[subsets[rows]]
            duals = self._duals(edges)
            margins[rows] = _apply(self.points, edges, duals, centred(part.items, self.mean), part.index)
        return margins

    def weights(self, subsets: Array) -> Array:
        """The weight vector of the ranker trained on each row of `subsets`."""
        edges = self.edges[subsets]
        pairs = zip(self._duals(edges), edges, strict=True)
        return np.array([alpha @ (self.points[each[:, 0]] - self.points[each[:, 1]]) for alpha, each in pairs])

    def _duals(self, edges: Array) -> Array:
        if self.gram is not None:
            return _solve_duals(self.gram, edges, self.ridge)
        own_edges = np.arange(edges[0].size, dtype=np.uint32).reshape(1, -1, 2)
        gathered = (self.points[each.ravel()] for each in edges)
        return np.concatenate([_solve_duals(points @ points.T, own_edges, self.ridge) for points in gathered])


@kernel
def _solve_duals(gram: Array, edges: Array, ridge: float) -> Array:
    """Coordinate descent (Hsieh et al., ICML 2008) on each problem in turn."""
    k = edges.shape[1]
    duals = np.zeros((len(edges), k), np.float32)
    padded = (k + 31) // 32 * 32  # whole vectors, with no remainder loop
    matrix, gradient = np.zeros((k, padded), np.float32), np.zeros(padded, np.float32)
    inverse = np.empty(k, np.float32)
    for problem in range(len(edges)):
        own, alpha = edges[problem], duals[problem]
        for i in range(k):
            winner, loser = gram[own[i, 0]], gram[own[i, 1]]
            for j in range(i + 1):
                u, v = own[j, 0], own[j, 1]
                matrix[i, j] = matrix[j, i] = winner[u] - winner[v] - loser[u] + loser[v]
            matrix[i, i] = max(matrix[i, i], 0) + ridge
            inverse[i], gradient[i] = 1 / matrix[i, i], -1
        for _ in range(_MAX_SWEEPS):
            worst = np.float32(0)
            for i in range(k):
                change = max(-alpha[i], -gradient[i] * inverse[i])
                if change != 0:
                    worst = max(worst, abs(change) * matrix[i, i])
                    alpha[i] += change
                    for j in range(padded):
                        gradient[j] += change * matrix[i, j]
            if worst < _TOLERANCE:
                break
    return duals


@kernel
def _apply(points: Array, edges: Array, duals: Array, query_points: Array, queries: Array) -> Array:
    """Σ α (x_u − x_v)·(x_r − x_s) for each query, reading each training image once."""
    margins, net = np.zeros(len(queries)), np.zeros(len(points))
    gap = np.empty(points.shape[1], np.float32)
    for q in range(len(queries)):
        for j in range(len(gap)):
            gap[j] = query_points[queries[q, 0], j] - query_points[queries[q, 1], j]
        for i in range(edges.shape[1]):
            net[edges[q, i, 0]] += duals[q, i]
            net[edges[q, i, 1]] -= duals[q, i]
        for image in edges[q].ravel():
            if net[image] != 0:
                product = np.float32(0)
                for j in range(len(gap)):
                    product += points[image, j] * gap[j]
                margins[q] += net[image] * product
                net[image] = 0
    return margins
