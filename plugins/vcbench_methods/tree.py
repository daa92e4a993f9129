"""A RelTree-style hierarchy of rankers, after Li, Shan and Chen (ACCV 2012)."""

from dataclasses import dataclass

import numpy as np

from vcbench import Array, Pairs
from vcbench_methods.base import Comparator, score_gaps, winners_first
from vcbench_methods.checks import require_positive
from vcbench_methods.linear import resolve_C
from vcbench_methods.ranksvm import RankingProblem

_MIN_PAIRS = 20  # that a child needs


@dataclass
class Node:
    """Its score is on the root's scale. Images under `cut` go to the first child, and the rest to the second."""

    weights: Array
    offset: float
    cut: float = 0.0
    children: tuple["Node | None", "Node | None"] = (None, None)

    def own_scores(self, features: Array) -> Array:
        return np.einsum("ij,j->i", features, self.weights) + self.offset

    def scores(self, features: Array) -> Array:
        scores = self.own_scores(features)
        above = scores >= self.cut
        for child, side in zip(self.children, (~above, above), strict=True):
            if child is not None:
                scores[side] = child.scores(features)[side]
        return scores


class RankerTree(Comparator):
    """Each node splits its images at the median of its scores, and trains a child on each side.

    A child also trains on the `overlap` share of images just across the cut.
    """

    def __init__(
        self, depth: int = 3, overlap: float = 0.25, C: float | str = "auto", random_state: int | None = 0
    ) -> None:
        self.depth = depth
        self.overlap = overlap
        self.C = C
        self.random_state = random_state

    def check_parameters(self) -> None:
        require_positive("depth", self.depth, whole=True, zero=True)
        require_positive("overlap", self.overlap, zero=True)
        require_positive("C", self.C, "auto")
        if self.overlap >= 0.5:
            raise ValueError(f"overlap must be under 0.5, not {self.overlap}.")

    def _fit(self, pairs: Pairs, y: Array) -> None:
        ordered = winners_first(pairs, y).compact()
        self.C_ = resolve_C(self.C, ordered, self.random_state)
        self.root_ = self._grow(ordered, None, self.depth)

    def _grow(self, ordered: Pairs, parent: Node | None, depth: int) -> Node:
        node = Node(RankingProblem.of_pairs(ordered).solve(self.C_), 0.0)
        if parent is not None:  # Match the mean and spread of the parent's scores on the same images.
            wanted = parent.own_scores(ordered.items)
            node.weights *= wanted.std() / (node.own_scores(ordered.items).std() or 1)
            node.offset = wanted.mean() - node.own_scores(ordered.items).mean()
        if depth:
            scores = node.own_scores(ordered.items)
            low, node.cut, high = np.quantile(scores, [0.5 - self.overlap, 0.5, 0.5 + self.overlap])
            sides = (np.flatnonzero(side[ordered.index].all(axis=1)) for side in (scores <= high, scores >= low))
            lower, upper = (
                self._grow(ordered[rows].compact(), node, depth - 1) if _MIN_PAIRS <= len(rows) < len(ordered) else None
                for rows in sides
            )
            node.children = lower, upper
        return node

    def _decide(self, pairs: Pairs) -> Array:
        return score_gaps(self.root_.scores(pairs.items), pairs.index)
