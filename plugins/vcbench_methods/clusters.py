"""Local rankers trained ahead of time, as section 3.4 of Yu and Grauman (CVPR 2014) proposes."""

from typing import Any

import numpy as np
from sklearn.cluster import kmeans_plusplus

from vcbench import Array, Pairs
from vcbench_methods.base import Comparator
from vcbench_methods.checks import require_positive
from vcbench_methods.compiled import kernel
from vcbench_methods.linalg import blocks, centred, squared_distances, squared_norms
from vcbench_methods.local import LocalRanker, check_k, mapped
from vcbench_methods.metrics import LinearMetric

_CLUSTERED_IMAGES = 10_000
_SELECTION_K = 100  # the metric is chosen with rankers of this size, which are much cheaper
_LLOYD_STEPS = 20
_REACH = 0.1  # how far a group's say extends, as a share of the centres' variance


class ClusterRanker(Comparator):
    """Images fall into `clusters` groups under the metric, and so pairs fall into pairs of groups.

    Each pair of groups has the local ranker of its two centres. A query averages the rankers of its images'
    `nearest` groups.
    """

    def __init__(
        self,
        clusters: int = 24,
        nearest: int = 3,
        k: int = 400,
        C: float | str = "global",
        metric: Any = "itml",
        random_state: int | None = 0,
    ) -> None:
        self.clusters = clusters
        self.nearest = nearest
        self.k = k
        self.C = C
        self.metric = metric
        self.random_state = random_state

    def _local(self) -> LocalRanker:
        return LocalRanker(min(self.k, _SELECTION_K), self.C, self.metric, self.random_state)

    def check_parameters(self) -> None:
        require_positive("clusters", self.clusters, whole=True)
        require_positive("k", self.k, whole=True)
        require_positive("nearest", self.nearest, whole=True)
        if self.metric is None:
            raise ValueError("metric must name a neighbour metric.")
        self._local().check_parameters()

    def _fit(self, pairs: Pairs, y: Array) -> None:
        check_k(self.k, y)
        local = self._local().fit(pairs, y)
        self.metric_, self.mean_ = local.metric_, local.rankers_.mean
        rng = np.random.default_rng(self.random_state)
        sample = pairs.items[rng.permutation(len(pairs.items))[:_CLUSTERED_IMAGES]]
        self.centres_ = _k_means(mapped(self.metric_, sample), min(self.clusters, len(sample)), rng)
        self.reach_ = _REACH * float(self.centres_.var(axis=0).sum()) or 1.0

        couples = np.column_stack(np.triu_indices(len(self.centres_)))
        self.coef_ = local.rankers_.weights(local.search_.nearest(self.centres_, couples, self.k))
        self.ranker_of_ = np.empty((len(self.centres_),) * 2, np.intp)
        self.ranker_of_[tuple(couples.T)] = self.ranker_of_[tuple(couples.T[::-1])] = np.arange(len(couples))
        self.directions_, self.offsets_ = None, squared_norms(self.centres_) / 2
        if isinstance(self.metric_, LinearMetric):  # Then a query need not be mapped at all.
            directions = self.metric_.pull_back(self.centres_.T)
            self.offsets_ = self.offsets_ - (self.mean_ - self.metric_.mean_) @ directions
            self.directions_ = directions.astype(np.float32)

    def _decide(self, pairs: Pairs) -> Array:
        parts = blocks(len(pairs), 2 * pairs.items.shape[1], 2**24)
        return np.concatenate([self._margins(pairs[rows].compact()) for rows in parts])

    def _margins(self, pairs: Pairs) -> Array:
        points = centred(pairs.items, self.mean_)
        if self.directions_ is None:
            affinity = mapped(self.metric_, pairs.items) @ self.centres_.T
        else:
            affinity = points @ self.directions_
        remoteness = self.offsets_ - affinity  # half the squared distance, less a constant for each image
        groups = np.argsort(remoteness, axis=1)[:, : self.nearest]
        remoteness = np.take_along_axis(remoteness, groups, axis=1)
        shares = np.exp((remoteness[:, :1] - remoteness) / self.reach_)
        shares /= shares.sum(axis=1, keepdims=True)
        return _blend_rankers(
            points, np.ascontiguousarray(pairs.index), groups.copy(), shares.astype(float), self.ranker_of_, self.coef_
        )


@kernel
def _blend_rankers(points: Array, index: Array, groups: Array, shares: Array, ranker_of: Array, coef: Array) -> Array:
    margins = np.zeros(len(index))
    for pair in range(len(index)):
        first, second = index[pair, 0], index[pair, 1]
        for a in range(groups.shape[1]):
            for b in range(groups.shape[1]):
                w, gap = coef[ranker_of[groups[first, a], groups[second, b]]], np.float32(0)
                for j in range(len(w)):
                    gap += w[j] * (points[first, j] - points[second, j])
                margins[pair] += shares[first, a] * shares[second, b] * gap
    return margins


def _k_means(points: Array, count: int, rng: np.random.Generator) -> Array:
    """A few of Lloyd's steps. scikit-learn's KMeans would start threads, and warn of duplicate images."""
    centres = kmeans_plusplus(points, count, random_state=int(rng.integers(2**31)))[0]
    for _ in range(_LLOYD_STEPS):
        members = squared_distances(points, centres).argmin(axis=1) == np.arange(count)[:, None]
        filled = members.any(axis=1)
        centres[filled] = members[filled].astype(points.dtype) @ points / members[filled].sum(axis=1, keepdims=True)
    return centres
