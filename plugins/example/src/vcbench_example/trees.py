from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.pipeline import make_pipeline

from vcbench import Array, Pairs, pair_featurizer

MOST_PAIRS = 3000


class ExtraTrees(ClassifierMixin, BaseEstimator):
    """Any featurizer goes in by name: -m 'extra-trees[featurizer=contrast]'."""

    def __init__(self, featurizer: str = "difference-mean", trees: int = 30, random_state: int | None = None) -> None:
        self.featurizer = featurizer
        self.trees = trees
        self.random_state = random_state

    def fit(self, pairs: Pairs, y: Array) -> Self:
        index, y = pairs.index[:MOST_PAIRS], np.asarray(y)[:MOST_PAIRS]
        both_ways = Pairs(pairs.items, np.vstack([index, index[:, ::-1]]))
        forest = ExtraTreesClassifier(self.trees, min_samples_leaf=3, random_state=self.random_state)
        self.pipeline_ = make_pipeline(pair_featurizer(self.featurizer), forest).fit(both_ways, np.append(y, -y))
        self.classes_ = forest.classes_
        return self

    def predict_proba(self, pairs: Pairs) -> Array:
        return self.pipeline_.predict_proba(pairs)

    def predict(self, pairs: Pairs) -> Array:
        return self.pipeline_.predict(pairs)
