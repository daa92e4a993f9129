"""One linear ranker for all pairs, and the choice of its C."""

import numpy as np

from vcbench import Array, ImageKFold, Pairs
from vcbench_methods.base import Comparator, score_gaps, winners_first
from vcbench_methods.checks import require_positive
from vcbench_methods.linalg import Reduction
from vcbench_methods.ranksvm import RankingProblem

Folds = list[tuple[Array, Array]]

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


def resolve_C(C: float | str, ordered: Pairs, seed: int | None, problem: RankingProblem | None = None) -> float:
    """The given C, or for "auto" the best by cross-validation over images."""
    if not isinstance(C, str):
        return float(C)
    return cross_validate(
        problem or RankingProblem.of_pairs(ordered), image_folds(ordered, np.ones(len(ordered)), seed)
    )[0]


def image_folds(pairs: Pairs, y: Array, seed: int | None) -> Folds:
    """Those of five folds by image that have ordered pairs on both sides. Large data need fewer."""
    folds = [(train, test) for train, test in ImageKFold(5, seed).split(pairs) if y[train].any() and y[test].any()]
    return first_enough(folds, pairs, n_pairs=5000, n_images=2000)


def first_enough(folds: Folds, pairs: Pairs, n_pairs: int, n_images: int) -> Folds:
    """The fewest folds that together hold out this much."""
    for count, (_, test) in enumerate(folds, 1):
        n_pairs -= len(test)
        n_images -= int(np.count_nonzero(np.bincount(pairs.index[test].ravel())))
        if n_pairs <= 0 and n_images <= 0:
            return folds[:count]
    return folds


def cross_validate(problem: RankingProblem, folds: Folds) -> tuple[float, list[Array]]:
    """The best C, and each fold's weights under it."""
    unit = 1 / (len(problem.edges) * problem.typical_squared_length())
    if not folds:
        return _FALLBACK_WEIGHT * unit, []
    trains = [problem.subset(train) for train, _ in folds]
    tests = [problem.subset(test, ordered_only=True) for _, test in folds]
    path = [[np.zeros(problem.rows.shape[1])] * len(folds)]
    qualities: list[float] = []
    for C in _LOSS_WEIGHTS * unit:  # upwards, each solution starting the next
        path.append([train.solve(C, w, rough=True) for train, w in zip(trains, path[-1], strict=True)])
        qualities.append(sum(soft_hits(test.margins(w)) for test, w in zip(tests, path[-1], strict=True)))
        if len(qualities) - 1 - np.argmax(qualities) >= _PATIENCE:
            break
    best = int(np.argmax(qualities))
    return float(_LOSS_WEIGHTS[best] * unit), path[best + 1]


def soft_hits(margins: Array) -> float:
    """Right answers less wrong ones, with near misses counted in part: steadier than accuracy on few pairs."""
    return float(np.tanh(margins / (0.1 * np.abs(margins).mean() or 1)).sum())
