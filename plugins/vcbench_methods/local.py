"""Local learning: a ranker of its own for each test pair (Yu and Grauman, CVPR 2014)."""

import copy
from typing import Any

import numpy as np

from vcbench import Array, ImageKFold, LimitError, Pairs, checked_features, neighbor_metric
from vcbench_methods.base import Comparator, winners_first
from vcbench_methods.checks import fresh_part, require_positive
from vcbench_methods.linalg import blocks
from vcbench_methods.linear import resolve_C, soft_hits
from vcbench_methods.local_svm import LocalRankers
from vcbench_methods.neighbors import PairSearch

MAX_K = 5000
_VALIDATION_PAIRS = 1000
_SELECTION_IMAGES = 4000


class LocalRanker(Comparator):
    """Trains on the K ordered pairs nearest under `metric`, or on K random ones if that is None."""

    def __init__(
        self, k: int = 100, C: float | str = "auto", metric: Any = "euclidean", random_state: int | None = 0
    ) -> None:
        self.k = k
        self.C = C
        self.metric = metric
        self.random_state = random_state

    def check_parameters(self) -> None:
        require_positive("k", self.k, whole=True)
        require_positive("C", self.C, "auto")

    def _fit(self, pairs: Pairs, y: Array) -> None:
        if min(self.k, np.count_nonzero(y)) > MAX_K:
            raise LimitError(f"A local ranker takes k = {MAX_K:,} pairs at most, not {self.k:,}.")
        self.C_ = resolve_C(self.C, winners_first(pairs, y), self.random_state)
        self._prepare(pairs, y, None if self.metric is None else self._choose_metric(pairs, y), self.C_)

    def _prepare(self, pairs: Pairs, y: Array, metric: Any, C: float) -> None:
        ordered = winners_first(pairs, y).compact()
        self.k_, self.training_rows_, self.metric_ = min(self.k, len(ordered)), np.flatnonzero(y), metric
        if metric is not None:
            metric.fit(pairs, y)
            self.search_ = PairSearch(mapped(metric, ordered.items), ordered.index)
        self.rankers_ = LocalRankers(ordered, C)

    def _choose_metric(self, pairs: Pairs, y: Array) -> Any:
        """The best of the metric's `candidates()`, by accuracy on held-out training images."""
        metric = fresh_part(self.metric, neighbor_metric)
        candidates = list(metric.candidates()) if hasattr(metric, "candidates") else [metric]
        if len(candidates) == 1:
            return candidates[0]
        rng = np.random.default_rng(self.random_state)
        rows = rng.permutation(len(pairs))
        if len(pairs.items) > _SELECTION_IMAGES:
            rows = rows[: _SELECTION_IMAGES // 2]
        train, test = (rows[side] for side in next(ImageKFold(3, self.random_state).split(pairs[rows])))
        test = test[y[test] != 0][:_VALIDATION_PAIRS]
        if not len(test) or not y[train].any():
            return candidates[0]

        def quality(candidate: Any) -> float:
            trial = LocalRanker(self.k)
            trial._prepare(pairs[train].compact(), y[train], copy.deepcopy(candidate), self.C_)
            return soft_hits(y[test] * trial._decide(pairs[test]))

        return max(candidates, key=quality)

    def neighbors(self, X: Pairs, count: int | None = None) -> Array:
        """For each query, the rows of the training pairs that its ranker learns from, or the nearest few."""
        rng = np.random.default_rng(self.random_state)
        return self.training_rows_[self._subsets(self._queries(X), min(count or self.k_, self.k_), rng)]

    def _subsets(self, queries: Pairs, k: int, rng: np.random.Generator) -> Array:
        if self.metric_ is None:
            return np.array([rng.choice(len(self.training_rows_), self.k_, replace=False)[:k] for _ in queries.index])
        return self.search_.nearest(mapped(self.metric_, queries.items), queries.index, k)

    def _decide(self, pairs: Pairs) -> Array:
        rng = np.random.default_rng(self.random_state)
        parts = (pairs[rows].compact() for rows in blocks(len(pairs), self.k_, 2**20))
        return np.concatenate([self.rankers_.margins(part, self._subsets(part, self.k_, rng)) for part in parts])


def mapped(metric: Any, features: Array) -> Array:
    """The features in a metric's space. The metric may be anyone's, so its answer is checked."""
    points = checked_features(metric.transform(features))
    if len(points) != len(features):
        raise ValueError(f"The metric's transform gave {len(points)} rows for {len(features)} images.")
    return points
