"""Neighbour metrics. Each maps features to a space where plain Euclidean distance is the metric."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from vcbench import Array, Pairs, checked_features
from vcbench_methods.checks import require_pairs, require_positive, require_width
from vcbench_methods.linalg import blocks, centred, principal_axes


class Euclidean(BaseEstimator):
    """The features as they are."""

    def fit(self, X: Pairs, y: Any = None) -> Self:
        self.n_features_in_ = require_pairs(X).items.shape[1]
        return self

    def transform(self, features: Any) -> Array:
        features = checked_features(features)
        require_width(features, self.n_features_in_)
        return features


@dataclass(frozen=True)
class Prior:
    """A metric that scales each of the images' principal `axes` by its `gain`, and all other directions by `rest`."""

    mean: Array
    axes: Array
    gains: Array
    rest: float

    @classmethod
    def of(cls, features: Array, shrinkage: float | None) -> "Prior":
        """(Σ + λ·(tr Σ / d)·I)⁻¹ for a shrinkage λ, or the identity for None."""
        variances, axes = principal_axes(features)
        mean = features.mean(axis=0, dtype=float)
        if shrinkage is None:
            return cls(mean, axes, np.ones(len(variances)), 1.0)
        if not shrinkage and len(variances) < features.shape[1]:
            raise ValueError("The covariance of these images is singular, so shrinkage must be above 0.")
        floor = shrinkage * (variances.sum() or 1.0) / features.shape[1]
        return cls(mean, axes, (variances + floor) ** -0.5, float(floor**-0.5) if floor else 0.0)

    def coordinates(self, features: Array) -> Array:
        """Of training images, which lie within the span of the axes."""
        return centred(features, self.mean) @ (self.axes * self.gains).astype(np.float32)


class LinearMetric(BaseEstimator):
    """Maps x to (x − mean)·(rest·I + inner·outerᵀ), or to (x − mean)·inner where that alone has full rank."""

    def _become(self, prior: Prior, factor: Array) -> None:
        """The prior, followed by `factor` on its leading axes."""
        inner = prior.axes * prior.gains
        inner[:, : len(factor)] = inner[:, : len(factor)] @ factor
        self.mean_, self.rest_ = prior.mean, prior.rest
        self.outer_ = None if inner.shape[0] == inner.shape[1] else prior.axes
        self.inner_ = inner if self.outer_ is None else inner - prior.rest * prior.axes

    def transform(self, features: Any) -> Array:
        features = checked_features(features)
        require_width(features, len(self.mean_))
        kind, mapped = features.dtype, np.empty_like(features)
        for rows in blocks(*features.shape):
            part = features[rows] - self.mean_.astype(kind)
            inside = part @ self.inner_.astype(kind, copy=False)
            mapped[rows] = (
                inside if self.outer_ is None else self.rest_ * part + inside @ self.outer_.astype(kind, copy=False).T
            )
        return mapped

    def pull_back(self, directions: Array) -> Array:
        """Columns P such that (x − `mean_`) @ P equals transform(x) @ directions, at a fraction of the cost."""
        if self.outer_ is None:
            return self.inner_ @ directions
        return self.rest_ * directions + self.inner_ @ (self.outer_.T @ directions)


class Mahalanobis(LinearMetric):
    """The inverse of the training images' covariance, shrunk towards its mean variance."""

    def __init__(self, shrinkage: float = 10.0) -> None:
        self.shrinkage = shrinkage

    def check_parameters(self) -> None:
        require_positive("shrinkage", self.shrinkage, zero=True)

    def fit(self, X: Pairs, y: Any = None) -> Self:
        self.check_parameters()
        self._become(Prior.of(require_pairs(X).compact().items, self.shrinkage), np.eye(0))
        return self
