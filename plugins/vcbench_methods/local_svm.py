"""Many small ranking SVMs, each solved in its K x K dual form.

The dual of `ranksvm` is: minimise ½ αᵀ(Q + I/2C)α − Σα over α ≥ 0, with Q the pairs' Gram matrix.
"""

import numpy as np

from vcbench import Array, Pairs
from vcbench_methods.linalg import BLOCK_NUMBERS, centred, column_means, squared_norms
from vcbench_methods.ranksvm import RankingProblem
from vcbench_methods.svm_kernels import dual_margins, solve_duals

_MAX_GRAM_IMAGES = 4096  # up to here, all images' inner products are kept (64 MB)
# Past this C x squared norm, float32 would round I/2C away, so each problem goes to the slower primal solver.
_STIFFNESS = 5000


def largest_easy_C(features: Array) -> float:
    """The dual solver takes this C on these images, and with room to spare on any large part of them."""
    return _STIFFNESS / 2 / (float(features[:_MAX_GRAM_IMAGES].var(axis=0).sum()) or 1.0)


class LocalRankers:
    """Rankers trained on subsets of some ordered pairs."""

    def __init__(self, ordered: Pairs, C: float) -> None:
        self.mean = column_means(ordered.items)
        self.points = centred(ordered.items, self.mean)
        self.edges = ordered.index.astype(np.uint32)
        self.gram = self.points @ self.points.T if len(self.points) <= _MAX_GRAM_IMAGES else None
        self.C = C
        self.typical = float(squared_norms(self.points).mean())

    @property
    def stiff(self) -> bool:
        return self.C * self.typical > _STIFFNESS

    def margins(self, queries: Pairs, subsets: Array) -> Array:
        """For each query, the margin under the ranker trained on its row of `subsets`."""
        if self.stiff:
            gaps = (queries.items[first] - queries.items[second] for first, second in queries.index)
            return np.array([self._primal(subset) @ gap for subset, gap in zip(subsets, gaps, strict=True)])
        margins = np.empty(len(queries))
        step = BLOCK_NUMBERS // 4 // subsets.shape[1] + 1
        for start in range(0, len(queries), step):
            rows = slice(start, start + step)
            part, edges = queries[rows].compact(), self.edges[subsets[rows]]
            duals = self._duals(edges)
            margins[rows] = dual_margins(self.points, edges, duals, centred(part.items, self.mean), part.index)
        return margins

    def weights(self, subsets: Array) -> Array:
        """The weight vector of the ranker trained on each row of `subsets`."""
        if self.stiff:
            return np.array([self._primal(subset) for subset in subsets], np.float32)
        edges = self.edges[subsets]
        pairs = zip(self._duals(edges), edges, strict=True)
        return np.array([alpha @ (self.points[each[:, 0]] - self.points[each[:, 1]]) for alpha, each in pairs])

    def _primal(self, subset: Array) -> Array:
        own_edges = np.arange(2 * len(subset)).reshape(-1, 2)
        return RankingProblem(self.points[self.edges[subset].ravel()], own_edges, np.ones(len(subset))).solve(self.C)

    def _duals(self, edges: Array) -> Array:
        if self.gram is not None:
            return solve_duals(self.gram, edges, 1 / (2 * self.C))
        own_edges = np.arange(edges[0].size, dtype=np.uint32).reshape(1, -1, 2)
        gathered = (self.points[each.ravel()] for each in edges)
        return np.concatenate([solve_duals(points @ points.T, own_edges, 1 / (2 * self.C)) for points in gathered])
