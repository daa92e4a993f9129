"""The floor of every table."""

import numpy as np

from vcbench import Array, Pairs
from vcbench_methods.base import ProbabilisticComparator


class Majority(ProbabilisticComparator):
    """Gives every pair the training labels' shares as its probabilities."""

    def _fit(self, pairs: Pairs, y: Array) -> None:
        counts = np.bincount(y + 1, minlength=3).astype(float)
        if counts[0] == counts[-1]:
            counts[-1] += 1e-6  # An exact tie would be no answer, and score 0 in place of a half.
        self.shares_ = counts / counts.sum()

    def _probabilities(self, pairs: Pairs) -> Array:
        return np.tile(self.shares_, (len(pairs), 1))
