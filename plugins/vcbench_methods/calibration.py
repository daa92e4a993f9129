"""Turn evidence about pairs into probabilities of less, equal and more."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from vcbench import Array


@dataclass(frozen=True)
class Evidence:
    """Columns of numbers for each pair, by what swapping the pair does to them."""

    direction: Array  # changes sign, and speaks for "more"
    sameness: Array  # stays, and bears on "equal"

    def logits(self, weights: Array) -> Array:
        direction, sameness = np.split(weights, [self.direction.shape[1]])
        lean = (self.direction * direction).sum(axis=1)  # not @, whose rounding depends on the row
        return np.column_stack([-lean, (self.sameness * sameness).sum(axis=1), lean])


def probabilities(evidence: Evidence, weights: Array, with_equal: bool) -> Array:
    logits = evidence.logits(weights)
    logits[:, 1] = logits[:, 1] if with_equal else -np.inf
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / (powers[:, 0] + powers[:, 2] + powers[:, 1])[:, None]


def calibrate(evidence: Evidence, y: Array, prior: Array, with_equal: bool) -> Array:
    """The likeliest weights, drawn towards `prior` where pairs are few. None may reverse a direction."""
    truth = np.eye(3)[y + 1]

    def objective(weights: Array) -> tuple[float, Array]:
        predicted = probabilities(evidence, weights, with_equal)
        error, drift = predicted - truth, weights - prior
        gradient = np.append((error[:, 2] - error[:, 0]) @ evidence.direction, error[:, 1] @ evidence.sameness)
        return drift @ drift / 2 - np.log(predicted[truth > 0] + 1e-300).sum(), gradient + drift

    bounds = [(1e-3, None)] * evidence.direction.shape[1] + [(None, None)] * evidence.sameness.shape[1]
    return minimize(objective, prior, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-7}).x
