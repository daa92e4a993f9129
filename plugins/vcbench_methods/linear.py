"""One linear ranker for all pairs, and the choice of its C."""

import numpy as np

from vcbench import Array, ImageKFold, Pairs
from vcbench_methods.base import Comparator, score_gaps, winners_first
from vcbench_methods.checks import require_positive
from vcbench_methods.linalg import Reduction
from vcbench_methods.ranksvm import RankingProblem

# Candidates for C x the number of pairs x their squared length, a product that has no unit.
_LOSS_WEIGHTS = 10 ** np.arange(1, 7.1, 0.5)
_FALLBACK_WEIGHT = 1000.0
_PATIENCE = 2  # candidates tried past the best one


class GlobalRanker(Comparator):
    """The linear ranking SVM of Relative Attributes. It ignores equal pairs."""

    def __init__(self, C: float | str = "auto", pca: int | None = None, random_state: int | None = 0) -> None:
        self.C = C
        self.pca = pca
        self.random_state = random_state

    def check_parameters(self) -> None:
        require_positive("C", self.C, "auto")
        require_positive("pca", self.pca, None, whole=True)

    def _fit(self, pairs: Pairs, y: Array) -> None:
        self.reduce_ = Reduction(pairs.items, self.pca)
        ordered = winners_first(self.reduce_.pairs(pairs), y)
        problem = RankingProblem.of_pairs(ordered)
        self.C_ = resolve_C(self.C, ordered, self.random_state, problem)
        self.coef_ = problem.solve(self.C_)

    def image_scores(self, features: Array) -> Array:
        # einsum casts piece by piece, where @ would copy float32 features whole.
        return np.einsum("ij,j->i", self.reduce_(features), self.coef_)

    def _decide(self, pairs: Pairs) -> Array:
        return score_gaps(self.image_scores(pairs.items), pairs.index)


def resolve_C(
    C: float | str, ordered: Pairs, seed: int | None, problem: RankingProblem | None = None
) -> float:
    """The given C, or for "auto" the best by cross-validation over images."""
    if not isinstance(C, str):
        return float(C)
    problem = problem or RankingProblem.of_pairs(ordered)
    unit = 1 / (len(ordered) * problem.typical_squared_length())
    folds = [
        (problem.subset(train), problem.subset(test))
        for train, test in ImageKFold(5, seed).split(ordered)
        if len(train) and len(test)
    ]
    if not folds:
        return _FALLBACK_WEIGHT * unit
    weights: list[Array | None] = [None] * len(folds)
    qualities: list[float] = []
    for candidate in _LOSS_WEIGHTS * unit:  # upwards, each solution starting the next
        solutions = [
            train.solve(candidate, w, tolerance=1e-2) for (train, _), w in zip(folds, weights, strict=True)
        ]
        weights = list(solutions)
        qualities.append(
            sum(soft_hits(test.margins(w)) for (_, test), w in zip(folds, solutions, strict=True))
        )
        if len(qualities) - 1 - np.argmax(qualities) >= _PATIENCE:
            break
    return float(_LOSS_WEIGHTS[np.argmax(qualities)] * unit)


def soft_hits(margins: Array) -> float:
    """Right answers less wrong ones, with near misses counted in part: steadier than accuracy on few pairs."""
    return float(np.tanh(margins / (0.1 * np.abs(margins).mean() or 1)).sum())
