"""Bradley-Terry with a tie margin, where an image's strength is linear in its features."""

import numpy as np
from scipy.optimize import minimize

from vcbench import Array, Pairs, rao_kupper_loss, rao_kupper_probabilities
from vcbench_methods.base import ProbabilisticComparator, net_by_image, score_gaps, winners_first
from vcbench_methods.checks import require_positive
from vcbench_methods.linalg import centred, column_means
from vcbench_methods.linear import resolve_C

# The logistic loss has an eighth of the squared hinge's curvature at 0.
_LOGISTIC_PER_HINGE = 8


class RaoKupper(ProbabilisticComparator):
    """Minimises ½‖w‖² + C x the negative log-likelihood. "auto" derives C from the one that `global` selects."""

    def __init__(self, C: float | str = "auto", random_state: int | None = 0) -> None:
        self.C = C
        self.random_state = random_state

    def check_parameters(self) -> None:
        require_positive("C", self.C, "auto")

    def _fit(self, pairs: Pairs, y: Array) -> None:
        self.C_ = resolve_C(self.C, winners_first(pairs, y), self.random_state)
        self.C_ *= _LOGISTIC_PER_HINGE if self.C == "auto" else 1
        self.mean_ = column_means(pairs.items)
        points = centred(pairs.items, self.mean_)
        # In these units every variable has about the same curvature.
        scale = (1 / (self.C_ * len(pairs)) + points.var(axis=0, dtype=float) / 10) ** -0.5

        def objective(variables: Array) -> tuple[float, Array]:
            w = variables[1:] * scale
            gaps = score_gaps((points @ w.astype(np.float32)).astype(float), pairs.index)
            loss, by_gap, by_margin = rao_kupper_loss(gaps, y, variables[0])
            by_weight = w / self.C_ + net_by_image(pairs, by_gap).astype(np.float32) @ points
            return (w @ w / (2 * self.C_) + loss) / len(y), np.append(by_margin, by_weight * scale) / len(y)

        start = np.append(0.5, np.zeros(len(scale)))
        bounds = [(0, 0) if y.all() else (1e-6, 50), *[(None, None)] * len(scale)]
        result = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-8})
        if result.status == 1:
            raise ArithmeticError(f"The Rao-Kupper model did not converge with C = {self.C_:g}. Try a smaller C.")
        self.margin_, self.coef_ = result.x[0], result.x[1:] * scale

    def _probabilities(self, pairs: Pairs) -> Array:
        strengths = np.einsum("ij,j->i", centred(pairs.items, self.mean_), self.coef_)
        return rao_kupper_probabilities(score_gaps(strengths, pairs.index), self.margin_)
