"""Local learning: a ranker of its own for each test pair (Yu and Grauman, CVPR 2014)."""

import copy
from typing import Any

import numpy as np

from vcbench import Array, LimitError, Pairs, checked_features, neighbor_metric
from vcbench_methods.base import Comparator, winners_first
from vcbench_methods.checks import fresh_part, require_positive
from vcbench_methods.linalg import blocks
from vcbench_methods.linear import first_enough, image_folds, resolve_C, soft_hits
from vcbench_methods.local_svm import LocalRankers, largest_easy_C
from vcbench_methods.neighbors import PairSearch

MAX_K = 5000
_LOCAL_C_FACTOR = 16
_VALIDATION_PAIRS = 300  # from each fold
_SELECTION_IMAGES = 4000


class LocalRanker(Comparator):
    """Trains on the K ordered pairs nearest under `metric`, or on K random ones if that is None.

    `C="global"` takes the C that the global ranker selects, as the paper does. That can underfit a hundred
    pairs, so "auto" also tries a larger one.
    """

    def __init__(
        self, k: int = 100, C: float | str = "auto", metric: Any = "euclidean", random_state: int | None = 0
    ) -> None:
        self.k = k
        self.C = C
        self.metric = metric
        self.random_state = random_state

    def check_parameters(self) -> None:
        require_positive("k", self.k, whole=True)
        require_positive("C", self.C, "auto", "global")

    def _fit(self, pairs: Pairs, y: Array) -> None:
        check_k(self.k, y)
        self.C_ = resolve_C(self.C, winners_first(pairs, y), self.random_state)
        metric = None if self.metric is None else fresh_part(self.metric, neighbor_metric)
        metrics = list(metric.candidates()) if metric is not None and hasattr(metric, "candidates") else [metric]
        Cs = [self.C_, _LOCAL_C_FACTOR * self.C_] if self.C == "auto" else [self.C_]
        if isinstance(self.C, str):  # Long before this limit the margin is hard, and a larger C changes nothing.
            limit = largest_easy_C(pairs.items)
            Cs = sorted({min(C, limit) for C in Cs})
            self.C_ = Cs[0]
        if len(metrics) * len(Cs) > 1:
            best_metric, best_C = np.unravel_index(
                self._validate(pairs, y, metrics, Cs).argmax(), (len(metrics), len(Cs))
            )
            metrics, self.C_ = [metrics[best_metric]], Cs[best_C]
        ordered = self._prepare_search(pairs, y, metrics[0])
        self.rankers_ = LocalRankers(ordered, self.C_)

    def _prepare_search(self, pairs: Pairs, y: Array, metric: Any) -> Pairs:
        ordered = winners_first(pairs, y).compact()
        self.k_, self.training_rows_, self.metric_ = min(self.k, len(ordered)), np.flatnonzero(y), metric
        if metric is not None:
            metric.fit(pairs, y)
            self.search_ = PairSearch(mapped(metric, ordered.items), ordered.index)
        return ordered

    def _validate(self, pairs: Pairs, y: Array, metrics: list[Any], Cs: list[float]) -> Array:
        """How well each metric does with each C, on a bounded sample of held-out training images."""
        rng = np.random.default_rng(self.random_state)
        rows = rng.permutation(len(pairs))[: _SELECTION_IMAGES // 2 if len(pairs.items) > _SELECTION_IMAGES else None]
        pairs, y, qualities = pairs[rows], y[rows], np.zeros((len(metrics), len(Cs)))
        for train, test in first_enough(image_folds(pairs, y, self.random_state), pairs, n_pairs=300, n_images=150):
            test = test[y[test] != 0][:_VALIDATION_PAIRS]
            training, queries = pairs[train].compact(), pairs[test].compact()
            trial, rankers = LocalRanker(self.k), None
            for own, metric in zip(qualities, metrics, strict=True):
                ordered = trial._prepare_search(training, y[train], copy.deepcopy(metric))
                rankers, subsets = rankers or LocalRankers(ordered, Cs[0]), trial._subsets(queries, trial.k_, rng)
                for at, C in enumerate(Cs):
                    rankers.C = C
                    own[at] += soft_hits(y[test] * rankers.margins(queries, subsets))
        return qualities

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


def check_k(k: int, y: Array) -> None:
    if k > MAX_K and np.count_nonzero(y) > MAX_K:
        raise LimitError(f"A local ranker takes k = {MAX_K:,} pairs at most, not {k:,}.")


def mapped(metric: Any, features: Array) -> Array:
    """The features in a metric's space. The metric may be anyone's, so its answer is checked."""
    points = checked_features(metric.transform(features))
    if len(points) != len(features):
        raise ValueError(f"The metric's transform gave {len(points)} rows for {len(features)} images.")
    return points
