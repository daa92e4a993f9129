"""Information-theoretic metric learning (Davis et al., ICML 2007), solved as a smooth problem.

Minimise LogDet(M, M₀) + γ Σ (r − log r − 1) over the violated constraints, where r = d_M(i, j) / bound.
In coordinates where M₀ = I, write M = LLᵀ with L triangular: the divergence is ‖L‖² − 2 Σ log Lₖₖ − d.
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.optimize import minimize
from sklearn.base import clone

from vcbench import EQUAL, Array, Pairs
from vcbench_methods.checks import require_choice, require_positive, training_set
from vcbench_methods.compiled import kernel
from vcbench_methods.linalg import squared_distances, squared_lengths
from vcbench_methods.metrics import LinearMetric, Prior

_CANDIDATE_WEIGHTS = (2000.0, 16000.0)
_DEFAULT_WEIGHT = 4000.0
_IMAGES_FOR_BOUNDS = 300


class ITML(LinearMetric):
    """Pulls equal pairs below the lower bound, and pushes ordered pairs above the upper.

    What matters is γ times the number of constraints, so `weight` sets that product unless `gamma` is given.
    It learns within the `rank` leading principal axes of the training images, and keeps M₀ elsewhere.
    """

    def __init__(
        self,
        gamma: float | None = None,
        weight: float | None = None,
        prior: str = "covariance",
        shrinkage: float = 20.0,
        bounds: Sequence[float] | None = None,
        max_constraints: int | None = 4000,
        rank: int | None = 256,
        tol: float = 1e-4,
        random_state: int | None = 0,
    ) -> None:
        self.gamma = gamma
        self.weight = weight
        self.prior = prior
        self.shrinkage = shrinkage
        self.bounds = bounds
        self.max_constraints = max_constraints
        self.rank = rank
        self.tol = tol
        self.random_state = random_state

    def check_parameters(self) -> None:
        require_positive("gamma", self.gamma, None)
        require_positive("weight", self.weight, None)
        require_choice("prior", self.prior, "covariance", "identity")
        require_positive("shrinkage", self.shrinkage, zero=True)
        require_positive("max_constraints", self.max_constraints, None, whole=True)
        require_positive("rank", self.rank, None, whole=True)
        require_positive("tol", self.tol)
        if self.bounds is not None:
            if np.shape(self.bounds) != (2,):
                raise ValueError(f"bounds must be two squared distances, (low,high), not {self.bounds!r}.")
            for bound in self.bounds:
                require_positive("each of bounds", bound)

    def candidates(self) -> list[Self]:
        """The settings among which a local comparator should choose."""
        if self.gamma or self.weight:
            return [self]
        return [clone(self).set_params(weight=weight) for weight in _CANDIDATE_WEIGHTS]

    def fit(self, X: Pairs, y: Any) -> Self:
        self.check_parameters()
        pairs, labels = training_set(X, y)
        rng = np.random.default_rng(self.random_state)
        prior = Prior.of(pairs.items, self.shrinkage if self.prior == "covariance" else None)
        sample = pairs.items[rng.permutation(len(pairs.items))[:_IMAGES_FOR_BOUNDS]]
        self.bounds_ = _percentiles(prior.coordinates(sample)) if self.bounds is None else tuple(self.bounds)

        chosen = self._sample_constraints(labels, rng)
        constraints = pairs[chosen].compact()
        points, index = prior.coordinates(constraints.items), constraints.index
        distinct = squared_lengths(constraints.items, index) > 0
        index, equal = index[distinct], labels[chosen][distinct] == EQUAL
        rank = min(self.rank or points.shape[1], points.shape[1])
        self.gamma_ = self.gamma or (self.weight or _DEFAULT_WEIGHT) / max(1, len(index))
        factor, self.objective_ = np.eye(0), 0.0
        if len(index) and rank:
            fixed, bounds = squared_lengths(points[:, rank:], index), np.where(equal, *self.bounds_)
            objective = Objective(points[:, :rank], index, fixed, bounds, equal, self.gamma_)
            factor, self.objective_ = objective.minimise(self.tol)
        self._become(prior, factor)
        return self

    def _sample_constraints(self, labels: Array, rng: np.random.Generator) -> Array:
        """Half equal pairs and half ordered, as far as there are enough of each."""
        if self.max_constraints is None or len(labels) <= self.max_constraints:
            return np.arange(len(labels))
        equal, ordered = np.flatnonzero(labels == EQUAL), np.flatnonzero(labels != EQUAL)
        n_equal = min(len(equal), max(self.max_constraints // 2, self.max_constraints - len(ordered)))
        counts = (n_equal, self.max_constraints - n_equal)
        return np.concatenate([rng.choice(*each, replace=False) for each in zip((equal, ordered), counts, strict=True)])


def _percentiles(points: Array) -> tuple[float, ...]:
    """The 5th and 95th of the squared distances between distinct points."""
    lengths = squared_distances(points, points)[np.triu_indices(len(points), 1)].astype(float)
    lengths = lengths[lengths > 1e-6 * lengths.max(initial=0)]
    return tuple(np.percentile(lengths, [5, 95])) if len(lengths) else (1.0, 1.0)


class Objective:
    """The objective as a function of the entries of L, each scaled so that their curvatures are alike."""

    def __init__(self, points: Array, index: Array, fixed: Array, bounds: Array, equal: Array, gamma: float) -> None:
        """`fixed` is the part of each constraint's squared distance that lies outside `points`."""
        curvature = 1 + gamma * np.sum(1 / bounds) * points.var(axis=0)
        if len(index) < len(points):  # Then the differences, each against the origin, are the smaller matrix.
            points = np.vstack([np.subtract(*points[index.T]), np.zeros_like(points[0])])
            index = np.column_stack([np.arange(len(index)), np.full(len(index), len(index))])
        self.points, self.gamma = np.ascontiguousarray(points), float(gamma)
        self.constraints = (np.ascontiguousarray(index), fixed.astype(float), bounds.astype(float), equal)
        self.rank = points.shape[1]
        self.entries = np.flatnonzero(np.tri(self.rank, dtype=bool))
        self.scale = np.repeat(curvature**-0.5, self.rank)[self.entries]

    def factor(self, variables: Array) -> Array:
        factor = np.zeros(self.rank**2)
        factor[self.entries] = variables * self.scale
        return factor.reshape(self.rank, self.rank)

    def __call__(self, variables: Array) -> tuple[float, Array]:
        factor = self.factor(variables)
        diagonal = np.diag(factor)
        loss, forces = _violations(self.points @ factor.astype(self.points.dtype), *self.constraints)
        divergence = np.vdot(factor, factor) - np.log(diagonal**2).sum() - self.rank
        gradient = 2 * factor + self.gamma * (self.points.T @ forces)
        gradient.flat[:: self.rank + 1] -= 2 / diagonal
        return divergence + self.gamma * loss, gradient.ravel()[self.entries] * self.scale

    def minimise(self, tolerance: float) -> tuple[Array, float]:
        start = np.eye(self.rank).ravel()[self.entries] / self.scale
        options = {"ftol": tolerance, "gtol": 0, "maxcor": 5, "maxiter": 5000}
        result = minimize(self, start, jac=True, method="L-BFGS-B", options=options)
        if result.status == 1:
            raise ArithmeticError("ITML did not converge. Try a smaller gamma or a larger tol.")
        return self.factor(result.x), float(result.fun)


@kernel
def _violations(mapped: Array, index: Array, fixed: Array, bounds: Array, equal: Array) -> tuple[float, Array]:
    """Σ (r − log r − 1) over the violated constraints, and its gradient in the mapped points."""
    loss, forces = 0.0, np.zeros_like(mapped)
    gap = np.empty_like(mapped[0])
    for c in range(len(index)):
        first, second = index[c, 0], index[c, 1]
        length = mapped.dtype.type(0)
        for k in range(len(gap)):
            gap[k] = mapped[first, k] - mapped[second, k]
            length += gap[k] * gap[k]
        ratio = (length + fixed[c]) / bounds[c] + 1e-30
        if (ratio > 1) == equal[c]:
            loss += ratio - np.log(ratio) - 1
            force = mapped.dtype.type(2 * (1 - 1 / ratio) / bounds[c])
            for k in range(len(gap)):
                forces[first, k] += force * gap[k]
            for k in range(len(gap)):
                forces[second, k] -= force * gap[k]
    return loss, forces
