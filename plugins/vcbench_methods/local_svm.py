"""Many small ranking SVMs, each solved in its K x K dual form.

The dual of `ranksvm` is: minimise ½ αᵀ(Q + I/2C)α − Σα over α ≥ 0, with Q the pairs' Gram matrix.
"""

import numpy as np

from vcbench import Array, Pairs
from vcbench_methods.linalg import BLOCK_NUMBERS, centred, column_means, squared_norms
from vcbench_methods.svm_kernels import dual_margins, solve_duals

_MAX_GRAM_IMAGES = 4096  # up to here, all images' inner products are kept (64 MB)


class LocalRankers:
    """Rankers trained on subsets of some ordered pairs."""

    def __init__(self, ordered: Pairs, C: float) -> None:
        self.mean = column_means(ordered.items)
        self.points = centred(ordered.items, self.mean)
        self.edges = ordered.index.astype(np.uint32)
        self.gram = self.points @ self.points.T if len(self.points) <= _MAX_GRAM_IMAGES else None
        # Below this, the ridge would be lost in float32's rounding. The margin is then as good as hard anyway.
        self.ridge = max(1 / (2 * C), 2e-5 * float(squared_norms(self.points).mean()))

    def margins(self, queries: Pairs, subsets: Array) -> Array:
        """For each query, the margin under the ranker trained on its row of `subsets`."""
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
        edges = self.edges[subsets]
        pairs = zip(self._duals(edges), edges, strict=True)
        return np.array([alpha @ (self.points[each[:, 0]] - self.points[each[:, 1]]) for alpha, each in pairs])

    def _duals(self, edges: Array) -> Array:
        if self.gram is not None:
            return solve_duals(self.gram, edges, self.ridge)
        own_edges = np.arange(edges[0].size, dtype=np.uint32).reshape(1, -1, 2)
        gathered = (self.points[each.ravel()] for each in edges)
        return np.concatenate([solve_duals(points @ points.T, own_edges, self.ridge) for points in gathered])
