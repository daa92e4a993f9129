"""The ranking SVM: minimise ½‖w‖² + C Σ max(0, 1 − w·(xᵢ − xⱼ))² over the ordered pairs (i, j).

A truncated Newton method (Chapelle and Keerthi, 2010) that works on images, not on their differences:
the Hessian is I + 2C XᵀLX, with L the Laplacian of the pairs inside the margin.
"""

import copy

import numpy as np

from vcbench import EQUAL, LESS, Array, Pairs
from vcbench_methods.linalg import centred, squared_norms
from vcbench_methods.svm_kernels import edge_gaps, edge_sum, inside_margin, line_search, subtract_rows

_MAX_NEWTON_STEPS = 1000
_TOLERANCE = 1e-3
_ROUGH_GAIN, _ROUNDING = 1e-2, 1e-13  # a step that gains less than this share of the objective is the last


class RankingProblem:
    """Rows in float32, and edges that each ask for one row to beat another by the edge's target."""

    def __init__(self, rows: Array, index: Array, labels: Array) -> None:
        """An equal pair gives two edges, with the target 0 in each direction: together they cost its gap²."""
        self.rows = np.require(rows, np.float32, ["C", "W"])
        ties = np.flatnonzero(labels == EQUAL)
        self.n_pairs = len(index)
        self.sources = np.concatenate([np.arange(len(index)), ties])  # each edge's pair
        self.targets = (labels != EQUAL)[self.sources].astype(float)
        self.edges = index.astype(np.uint32).take(self.sources, axis=0)
        turned = np.concatenate([np.flatnonzero(labels == LESS), np.arange(len(index), len(self.edges))])
        self.edges[turned] = self.edges[turned, ::-1]
        self._squares = np.einsum("ij,ij->j", self.rows, self.rows).astype(float) / len(self.rows)

    @classmethod
    def of_pairs(cls, pairs: Pairs, labels: Array | None = None) -> "RankingProblem":
        """Without labels, they are listed winner first."""
        labels = np.ones(len(pairs), np.int8) if labels is None else labels
        if len(pairs) >= len(pairs.items):
            return cls(centred(pairs.items), pairs.index, labels)
        # With fewer pairs than images, their differences are the smaller matrix.
        rows = np.zeros((len(pairs) + 1, pairs.items.shape[1]), np.float32)
        subtract_rows(np.ascontiguousarray(pairs.items), np.ascontiguousarray(pairs.index), rows)
        return cls.against_origin(rows, np.arange(len(pairs)), labels)

    @classmethod
    def against_origin(cls, rows: Array, chosen: Array, labels: Array) -> "RankingProblem":
        """Classification: each chosen row is compared with the last row, which is zero."""
        return cls(rows, np.column_stack([chosen, np.full(len(chosen), len(rows) - 1)]), labels)

    def subset(self, pairs: Array, ordered_only: bool = False) -> "RankingProblem":
        """Some of the pairs, on the same rows."""
        wanted = np.zeros(self.n_pairs, bool)
        wanted[pairs] = True
        kept = np.flatnonzero(wanted[self.sources] & (self.targets >= ordered_only))
        other = copy.copy(self)
        other.sources, other.targets, other.edges = (
            self.sources[kept],
            self.targets[kept],
            self.edges.take(kept, axis=0),
        )
        return other

    def leading(self, count: int) -> "RankingProblem":
        """The same pairs, on the first few features."""
        other = copy.copy(self)
        other.rows, other._squares = np.ascontiguousarray(self.rows[:, :count]), self._squares[:count]
        return other

    def typical_squared_length(self) -> float:
        sample = self.edges[:: 1 + len(self.edges) // 500]
        return float(squared_norms(self.rows[sample[:, 0]] - self.rows[sample[:, 1]]).mean()) or 1.0

    def margins(self, w: Array) -> Array:
        return edge_gaps(self.rows, self.edges, w)

    def solve(self, C: float, start: Array | None = None, rough: bool = False) -> Array:
        """The weights, within 0.1% of the best, or `rough` ones for a search."""
        w = np.zeros(self.rows.shape[1]) if start is None else start.copy()
        slack = self.targets.copy() if start is None else self.targets - self.margins(w)
        for _ in range(_MAX_NEWTON_STEPS):
            active, active_slack = inside_margin(self.edges, slack)
            descent = 2 * C * edge_sum(self.rows, active, active_slack) - w
            objective = w @ w / 2 + C * (active_slack @ active_slack)
            if descent @ descent <= _TOLERANCE**2 * (w @ w):  # It bounds the error, as the Hessian is at least I.
                return w
            # Damped Jacobi scaling: it evens out features in unlike units, and leaves like ones alone.
            diagonal = 1 + 0.02 * C * len(active) * self._squares
            direction = self._newton_direction(active, 2 * C, descent, diagonal)
            change = self.margins(direction)
            step = line_search(slack, change, 2 * C, float(w @ direction), float(direction @ direction))
            w += step * direction
            slack -= step * change
            if descent @ direction <= (_ROUGH_GAIN if rough else _ROUNDING) * objective:
                return w
        raise ArithmeticError(f"The ranking SVM did not converge with C = {C:g}. Try a smaller C.")

    def _newton_direction(self, active: Array, weight: float, descent: Array, diagonal: Array) -> Array:
        """Conjugate gradients, ended when the quadratic model stops improving (Nash and Sofer, 1990)."""
        direction, residual = np.zeros_like(descent), descent.copy()
        search = residual / diagonal
        energy, gained = residual @ search, 0.0
        for iteration in range(1, 2 * len(descent) + 10):
            if energy <= 0:
                break
            # Single precision is twice as fast, and the next step corrects its rounding.
            size = np.abs(search).max()
            gaps = edge_gaps(self.rows, active, (search / size).astype(np.float32))
            curved = search + weight * size * edge_sum(self.rows, active, gaps)
            length = float(energy / (search @ curved))
            direction += length * search
            gained += length * float(energy)
            if iteration * length * energy < 0.1 * gained:
                break
            residual -= length * curved
            scaled = residual / diagonal
            energy, previous = residual @ scaled, energy
            search = scaled + energy / previous * search
        return direction
