"""The floor of every table."""

import numpy as np

from vcbench import Array, Pairs
from vcbench_methods.base import Comparator


class Majority(Comparator):
    """Gives every pair the training labels' shares as its probabilities."""

    can_say_equal = True

    def _fit(self, pairs: Pairs, y: Array) -> None:
        counts = (y[:, None] == self.classes_).sum(axis=0).astype(float)
        if counts[0] == counts[-1]:
            counts[-1] += 1e-6  # An exact tie would be no answer, and score 0 in place of a half.
        self.shares_ = counts / counts.sum()

    def _decide(self, pairs: Pairs) -> Array:
        return np.tile(self.shares_, (len(pairs), 1))

    def predict_proba(self, X: Pairs) -> Array:
        return np.tile(self.shares_, (len(self.decision_function(X)), 1))
