"""What every built-in comparator shares: scikit-learn's conventions, and checks on the input."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from vcbench import EQUAL, LESS, MORE, Array, Pairs
from vcbench_methods.checks import require_pairs, require_width, training_set


class Comparator(ClassifierMixin, BaseEstimator):
    """A subclass writes `_fit` and `_decide`, and gets pairs that are checked and compact."""

    can_say_equal = False

    def check_parameters(self) -> None:
        """Raise ValueError for a bad setting. The host calls it before any job starts."""

    def _fit(self, pairs: Pairs, y: Array) -> None:
        raise NotImplementedError

    def _decide(self, pairs: Pairs) -> Array:
        """A signed margin for each pair, or a score for each pair and class."""
        raise NotImplementedError

    def fit(self, X: Pairs, y: Any) -> Self:
        self.check_parameters()
        pairs, labels = training_set(X, y)
        if not labels.any():
            raise ValueError("All training pairs are equal; some must be more or less.")
        three_way = self.can_say_equal and not labels.all()
        self.classes_ = np.array([LESS, EQUAL, MORE] if three_way else [LESS, MORE])
        self._fit(pairs, labels)
        self.n_features_in_ = pairs.items.shape[1]
        return self

    def decision_function(self, X: Pairs) -> Array:
        """As in scikit-learn: the shape is (m,) for two classes and (m, 3) for three."""
        scores = self._decide(queries) if len(queries := self._queries(X)) else np.empty((0, len(self.classes_)))
        return scores[:, -1] - scores[:, 0] if scores.ndim == 2 and len(self.classes_) == 2 else scores

    def predict(self, X: Pairs) -> Array:
        scores = self.decision_function(X)
        return np.where(scores > 0, MORE, LESS) if scores.ndim == 1 else self.classes_[scores.argmax(axis=1)]

    def _queries(self, X: Pairs) -> Pairs:
        if not hasattr(self, "n_features_in_"):
            raise NotFittedError(f"Call fit before using this {type(self).__name__}.")
        require_width(require_pairs(X).items, self.n_features_in_)
        return X.compact()


class ProbabilisticComparator(Comparator):
    """A subclass writes `_probabilities` in place of `_decide`."""

    can_say_equal = True

    def _probabilities(self, pairs: Pairs) -> Array:
        """Of less, equal and more, in columns."""
        raise NotImplementedError

    def _decide(self, pairs: Pairs) -> Array:
        return self._probabilities(pairs)[:, self.classes_ + 1]

    def predict_proba(self, X: Pairs) -> Array:
        queries = self._queries(X)
        return self._decide(queries) if len(queries) else np.empty((0, len(self.classes_)))


def winners_first(pairs: Pairs, y: Array) -> Pairs:
    """The ordered pairs, each with the image that has more in front. They still share all the images."""
    return pairs.swapped(y == LESS)[np.flatnonzero(y)]


def score_gaps(scores: Array, index: Array) -> Array:
    return scores[index[:, 0]] - scores[index[:, 1]]


def net_by_image(pairs: Pairs, values: Array) -> Array:
    """For each image, the values of the pairs where it is first, less those where it is second."""
    first, second = (np.bincount(side, values, len(pairs.items)) for side in pairs.index.T)
    return first - second
