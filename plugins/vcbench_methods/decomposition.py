"""Three classes from binary learners and a weighted vote (doi:10.1007/978-3-319-75786-5_7)."""

from typing import Any

import numpy as np

from vcbench import LESS, MORE, Array, LimitError, Pairs, pair_featurizer
from vcbench_methods.base import Comparator
from vcbench_methods.checks import fresh_part, require_choice, require_positive
from vcbench_methods.linalg import Reduction, blocks
from vcbench_methods.ranksvm import RankingProblem
from vcbench_methods.ridge import fit_ridges

# A row is a binary problem, and its columns say which side less, equal and more are on.
_ONE_VS_ONE = [[1, -1, 0], [1, 0, -1], [0, 1, -1]]
_ONE_VS_ALL = [[1, -1, -1], [-1, 1, -1], [-1, -1, 1]]
_CODES = {
    "ovo": np.array(_ONE_VS_ONE),
    "ova": np.array(_ONE_VS_ALL),
    "ecoc": np.array(_ONE_VS_ONE + _ONE_VS_ALL),
}
_TWO_CLASSES = np.array([[1, -1]])

_LOPSIDED_SHARE = 0.1
_MAX_RSVM_NUMBERS = 2**28  # 1 GB


class Decomposition(Comparator):
    """PCA, a pair featurizer, and one binary learner for each row of a code."""

    can_say_equal = True

    def __init__(
        self,
        code: str = "ovo",
        learner: str = "ridge",
        featurizer: Any = "concat",
        pca: int | None = 30,
        C: float = 1.0,
        intercept: bool = True,
        random_state: int | None = 0,
    ) -> None:
        self.code = code
        self.learner = learner
        self.featurizer = featurizer
        self.pca = pca
        self.C = C
        self.intercept = intercept
        self.random_state = random_state

    def check_parameters(self) -> None:
        require_choice("code", self.code, *_CODES)
        require_choice("learner", self.learner, "ridge", "rsvm")
        require_choice("intercept", self.intercept, True, False)
        require_positive("pca", self.pca, None, whole=True)
        require_positive("C", self.C)

    def _fit(self, pairs: Pairs, y: Array) -> None:
        self.reduce_ = Reduction(pairs.items, self.pca)
        pairs, y = self._with_both_directions(self.reduce_.pairs(pairs), y)
        self.featurizer_ = fresh_part(self.featurizer, pair_featurizer)
        self.featurizer_.fit(pairs, y)
        self.code_ = _CODES[self.code] if len(self.classes_) == 3 else _TWO_CLASSES
        if self.learner == "ridge":
            by_class = [pairs[np.flatnonzero(y == label)] for label in self.classes_]
            self.coef_, self.intercept_ = fit_ridges(self.featurizer_, by_class, self.code_, self.C, self.intercept)
        else:
            self.coef_, self.intercept_ = self._fit_rankers(pairs, y)

    def _with_both_directions(self, pairs: Pairs, y: Array) -> tuple[Pairs, Array]:
        """Pairs listed winner first would teach a concatenation a constant, so flip half of those."""
        more, less = np.count_nonzero(y == MORE), np.count_nonzero(y == LESS)
        if min(more, less) >= _LOPSIDED_SHARE * (more + less):
            return pairs, y
        flip = np.random.default_rng(self.random_state).permutation(len(y)) % 2 == 1
        return pairs.swapped(flip), np.where(flip, -y, y)

    def _fit_rankers(self, pairs: Pairs, y: Array) -> tuple[Array, Array]:
        """Weights and biases of the confidence (1 + f)/2, for a margin f."""
        width = self.featurizer_.transform(pairs[:1]).shape[1]
        if len(pairs) * width > _MAX_RSVM_NUMBERS:
            raise LimitError(
                f"The rsvm learner takes {_MAX_RSVM_NUMBERS:,} numbers at most, "
                f"not {len(pairs):,} pairs of {width:,}. Lower pca."
            )
        rows = np.zeros((len(pairs) + 1, width + 1), np.float32)
        rows[:-1, -1] = self.intercept  # a constant feature, penalised like the others
        for part in blocks(len(pairs), width):
            rows[:-1, :-1][part] = self.featurizer_.transform(pairs[part])
        sides = self.code_[:, np.searchsorted(self.classes_, y)]
        problems = (RankingProblem.against_origin(rows, np.flatnonzero(side), side[side != 0]) for side in sides)
        weights = np.array([problem.solve(self.C) for problem in problems])
        return weights[:, :-1] / 2, (1 + weights[:, -1]) / 2

    def _decide(self, pairs: Pairs) -> Array:
        pairs = self.reduce_.pairs(pairs)
        parts = blocks(len(pairs), self.coef_.shape[1], 2**16)
        confidence = np.concatenate([self.featurizer_.transform(pairs[part]) @ self.coef_.T for part in parts])
        confidence += self.intercept_
        return confidence @ (self.code_ > 0) + (1 - confidence) @ (self.code_ < 0)
