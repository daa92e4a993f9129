from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from vcbench import Array, Pairs


class Contrast(TransformerMixin, BaseEstimator):
    """A pair featurizer gives one row per pair."""

    def fit(self, pairs: Pairs, y: Array | None = None) -> Self:
        self.floor_ = np.abs(pairs.compact().items).mean(axis=0) + 1e-9
        return self

    def transform(self, pairs: Pairs) -> Array:
        first, second = pairs.items[pairs.index.T]
        return (first - second) / (np.abs(first) + np.abs(second) + self.floor_)


class Relevance(BaseEstimator):
    """A neighbour metric maps features to a space where Euclidean distance is the one that it means."""

    def fit(self, pairs: Pairs, y: Array) -> Self:
        differences = np.subtract(*pairs.items[pairs.index.T])
        self.weights_ = np.abs(y @ differences) / ((differences**2).sum(axis=0) + 1e-9)
        return self

    def transform(self, features: Array) -> Array:
        return features * self.weights_
