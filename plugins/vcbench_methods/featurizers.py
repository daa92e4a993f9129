"""Pair featurizers: one row of numbers for each pair."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from vcbench import Array, Pairs
from vcbench_methods.checks import require_pairs


class PairFeaturizer(TransformerMixin, BaseEstimator):
    """It learns nothing; a subclass says how two images combine."""

    def combine(self, first: Array, second: Array) -> Array:
        raise NotImplementedError

    def fit(self, X: Pairs, y: Any = None) -> Self:
        require_pairs(X)
        return self

    def transform(self, X: Pairs) -> Array:
        pairs = require_pairs(X)
        return self.combine(*pairs.items.take(pairs.index.T, axis=0))

    def __sklearn_is_fitted__(self) -> bool:
        return True


class Concat(PairFeaturizer):
    def transform(self, X: Pairs) -> Array:
        return require_pairs(X).items.take(X.index, axis=0).reshape(len(X), 2 * X.items.shape[1])


class Difference(PairFeaturizer):
    def combine(self, first: Array, second: Array) -> Array:
        return first - second


class DifferenceAbs(PairFeaturizer):
    def combine(self, first: Array, second: Array) -> Array:
        difference = first - second
        return np.hstack([difference, np.abs(difference)])


class DifferenceMean(PairFeaturizer):
    def combine(self, first: Array, second: Array) -> Array:
        return np.hstack([first - second, (first + second) / 2])
