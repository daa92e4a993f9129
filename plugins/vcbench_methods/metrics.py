"""Neighbour metrics. Each maps features to a space where plain Euclidean distance is the metric."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from vcbench import Array, Pairs, checked_features
from vcbench_methods.checks import require_pairs, require_positive, require_width
from vcbench_methods.linalg import blocks, principal_axes


class Euclidean(BaseEstimator):
    """The features as they are."""

    def fit(self, X: Pairs, y: Any = None) -> Self:
        self.n_features_in_ = require_pairs(X).items.shape[1]
        return self

    def transform(self, features: Any) -> Array:
        features = checked_features(features)
        require_width(features, self.n_features_in_)
        return features


class LinearMetric(BaseEstimator):
    """A map that acts by `core_` within the span of `axes_`, and scales all other directions by `rest_`."""

    mean_: Array
    axes_: Array
    core_: Array
    rest_: float

    def transform(self, features: Any) -> Array:
        features = checked_features(features)
        require_width(features, len(self.axes_))
        axes = self.axes_.astype(features.dtype)
        inside = (self.core_ - self.rest_ * np.eye(len(self.core_))).astype(features.dtype)
        mapped = np.empty_like(features)
        for rows in blocks(*features.shape):
            part = features[rows] - self.mean_.astype(features.dtype)
            mapped[rows] = self.rest_ * part + part @ axes @ inside @ axes.T
        return mapped

    def pull_back(self, directions: Array) -> Array:
        """Columns P such that (x − `mean_`) @ P equals transform(x) @ directions, at a fraction of the cost."""
        inside = self.core_ - self.rest_ * np.eye(len(self.core_))
        return self.rest_ * directions + self.axes_ @ (inside @ (self.axes_.T @ directions))

    def _fit_whitening(self, features: Array, shrinkage: float) -> Array:
        """Become (Σ + λ·(tr Σ / d)·I)⁻¹, and return the variances along the axes."""
        variances, self.axes_ = principal_axes(features)
        self.mean_ = features.mean(axis=0, dtype=float)
        if not shrinkage and len(variances) < features.shape[1]:
            raise ValueError("The covariance of these images is singular, so shrinkage must be above 0.")
        floor = shrinkage * (variances.sum() or 1.0) / features.shape[1]
        self.core_ = np.diag((variances + floor) ** -0.5)
        self.rest_ = float(floor**-0.5) if floor else 0.0
        return variances


class Mahalanobis(LinearMetric):
    """The inverse of the training images' covariance, shrunk towards its mean variance."""

    def __init__(self, shrinkage: float = 10.0) -> None:
        self.shrinkage = shrinkage

    def check_parameters(self) -> None:
        require_positive("shrinkage", self.shrinkage, zero=True)

    def fit(self, X: Pairs, y: Any = None) -> Self:
        self.check_parameters()
        self._fit_whitening(require_pairs(X).compact().items, self.shrinkage)
        return self
