"""A JND-style Bayesian test for equality, after Yu and Grauman (ICCV 2015)."""

from typing import Any

import numpy as np
from scipy.special import logsumexp

from vcbench import EQUAL, Array, Pairs, neighbor_metric
from vcbench_methods.base import Comparator
from vcbench_methods.checks import fresh_part, require_positive
from vcbench_methods.linalg import Reduction, blocks
from vcbench_methods.linear import GlobalRanker
from vcbench_methods.local import mapped
from vcbench_methods.neighbors import PairSearch


class JustNoticeable(Comparator):
    """Says equal where the global ranker's margin, and the labels of nearby pairs, make that likelier."""

    can_say_equal = True

    def __init__(
        self,
        k: int = 100,
        C: float | str = "auto",
        metric: Any = "itml",
        pca: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.k = k
        self.C = C
        self.metric = metric
        self.pca = pca
        self.random_state = random_state

    def check_parameters(self) -> None:
        require_positive("k", self.k, whole=True)
        require_positive("C", self.C, "auto")
        require_positive("pca", self.pca, None, whole=True)

    def _fit(self, pairs: Pairs, y: Array) -> None:
        self.reduce_ = Reduction(pairs.items, self.pca)
        pairs = self.reduce_.pairs(pairs)
        self.ranker_ = GlobalRanker(self.C, random_state=self.random_state).fit(pairs, y)
        self.is_equal_ = y == EQUAL
        if self.is_equal_.any():
            sizes = np.abs(self.ranker_.decision_function(pairs))
            self.densities_ = [
                ReflectedDensity(sizes[side], sizes.mean()) for side in (self.is_equal_, ~self.is_equal_)
            ]
            self.metric_ = fresh_part(self.metric, neighbor_metric)
            self.metric_.fit(pairs, y)
            self.search_ = PairSearch(mapped(self.metric_, pairs.items), pairs.index)

    def _decide(self, pairs: Pairs) -> Array:
        pairs = self.reduce_.pairs(pairs)
        margin = self.ranker_.decision_function(pairs)
        if not self.is_equal_.any():
            return margin
        size = np.abs(margin)
        equal, ordered = (density.log_density(size) for density in self.densities_)
        log_odds = equal - ordered + self._prior_log_odds(pairs)
        # "More" less "less" is the ranker's margin, and "equal" leads just where its odds are above even.
        return np.column_stack([-margin / 2, size / 2 + log_odds, margin / 2])

    def _prior_log_odds(self, pairs: Pairs) -> Array:
        points, k = mapped(self.metric_, pairs.items), min(self.k, len(self.is_equal_))
        nearest = (self.search_.nearest(points, pairs.index[rows], k) for rows in blocks(len(pairs), k))
        equal = np.concatenate([self.is_equal_[each].sum(axis=1) for each in nearest])
        return np.log((equal + 1) / (k - equal + 1))


class ReflectedDensity:
    """A Gaussian kernel density of sizes, mirrored at 0. Values are binned, so a query's cost is bounded."""

    def __init__(self, values: Array, typical: float) -> None:
        spread = max(float(values.std()), 1e-3 * typical) or 1.0
        self.bandwidth = 1.06 * spread * len(values) ** -0.2  # Silverman's rule
        step = self.bandwidth / 8
        cells, counts = np.unique(np.rint(values / step), return_counts=True)
        self.centres = np.concatenate([cells, -cells]) * step
        self.log_weights = np.log(np.tile(counts, 2) / (len(values) * self.bandwidth * np.sqrt(2 * np.pi)))

    def log_density(self, values: Array) -> Array:
        offsets = (
            (values[rows, None] - self.centres) / self.bandwidth for rows in blocks(len(values), len(self.centres))
        )
        return np.concatenate([logsumexp(self.log_weights - each**2 / 2, axis=1) for each in offsets])
