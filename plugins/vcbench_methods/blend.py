"""A kernel ranker, a model of levels, or both, weighed and calibrated on held-out training images."""

from dataclasses import dataclass

import numpy as np

from vcbench import Array, Pairs
from vcbench_methods.base import ProbabilisticComparator, score_gaps
from vcbench_methods.calibration import Evidence, calibrate, probabilities
from vcbench_methods.checks import require_choice, require_positive
from vcbench_methods.kernel_map import KernelMap
from vcbench_methods.levels import LevelModel
from vcbench_methods.linalg import squared_lengths
from vcbench_methods.linear import cross_validate, image_folds
from vcbench_methods.ranksvm import RankingProblem

_PAIRS_PER_IMAGE_FOR_LEVELS = 3  # with fewer, an image's level cannot be inferred
_CALIBRATION_PAIRS = 1000  # from each fold


@dataclass
class Members:
    ranker: Array | None  # its weights
    levels: LevelModel | None

    def evidence(self, pairs: Pairs, varying_ties: bool) -> Evidence:
        direction, sameness = [], [np.ones(len(pairs))]
        if self.levels is not None:
            less, equal, more = np.log(self.levels.probabilities(pairs)).T
            direction.append((more - less) / 2)
            sameness.append(equal - (more + less) / 2)
        if self.ranker is not None:
            gaps = 2 * score_gaps(np.einsum("ij,j->i", pairs.items, self.ranker), pairs.index)
            direction.append(gaps)
            sameness.append(np.abs(gaps))
        if varying_ties:
            sameness.append(np.sqrt(squared_lengths(pairs.items, pairs.index)))
        return Evidence(np.column_stack(direction), np.column_stack(sameness))


class Blend(ProbabilisticComparator):
    """`levels` is the most levels that it may infer; 0 leaves that member out."""

    def __init__(
        self,
        ranker: bool = True,
        levels: int = 12,
        equal_pairs: bool = True,
        varying_ties: bool = True,
        width: float = 0.5,
        landmarks: int = 2048,
        random_state: int | None = 0,
    ) -> None:
        self.ranker = ranker
        self.levels = levels
        self.equal_pairs = equal_pairs
        self.varying_ties = varying_ties
        self.width = width
        self.landmarks = landmarks
        self.random_state = random_state

    def check_parameters(self) -> None:
        for name in ("ranker", "equal_pairs", "varying_ties"):
            require_choice(name, getattr(self, name), True, False)
        require_positive("levels", self.levels, whole=True, zero=self.ranker)
        require_positive("width", self.width)
        require_positive("landmarks", self.landmarks, whole=True)

    def _fit(self, pairs: Pairs, y: Array) -> None:
        rng = np.random.default_rng(self.random_state)
        self.map_ = KernelMap(pairs.items, self.width, self.landmarks, rng)
        pairs = Pairs(self.map_(pairs.items), pairs.index)
        folds = image_folds(pairs, y, self.random_state)
        whole = np.arange(len(y))

        rankers: list[Array | None] = [None] * (len(folds) + 1)
        if self.ranker:
            problem = RankingProblem.of_pairs(pairs, y).subset(whole, ordered_only=not self.equal_pairs)
            C, held_out = cross_validate(problem, folds)
            rankers = [*held_out, problem.solve(C, held_out[0] if held_out else None, tolerance=1e-4)]
        dense = 2 * len(pairs) >= _PAIRS_PER_IMAGE_FOR_LEVELS * len(pairs.items)
        with_levels = self.levels and (dense or not self.ranker)
        *validated, self.members_ = (
            Members(ranker, LevelModel(pairs[rows].compact(), y[rows], self.levels) if with_levels else None)
            for ranker, rows in zip(rankers, [*(train for train, _ in folds), whole], strict=True)
        )

        # With too few images for any fold, the training pairs themselves must do.
        trials = list(zip(validated, (test for _, test in folds), strict=True)) or [(self.members_, whole)]
        trials = [(members, rng.permutation(rows)[:_CALIBRATION_PAIRS]) for members, rows in trials]
        parts = [members.evidence(pairs[rows].compact(), self.varying_ties) for members, rows in trials]
        evidence = Evidence(np.vstack([each.direction for each in parts]), np.vstack([each.sameness for each in parts]))
        n_members = evidence.direction.shape[1]
        prior = np.zeros(n_members + evidence.sameness.shape[1])
        prior[:n_members] = 1 / n_members
        labels = np.concatenate([y[rows] for _, rows in trials])
        self.weights_ = calibrate(evidence, labels, prior, len(self.classes_) == 3)

    def _probabilities(self, pairs: Pairs) -> Array:
        # Each pair is judged in one order and then turned, so a swap mirrors the answer to the last bit.
        turned = pairs.index[:, 0] > pairs.index[:, 1]
        evidence = self.members_.evidence(Pairs(self.map_(pairs.items), pairs.swapped(turned).index), self.varying_ties)
        answer = probabilities(evidence, self.weights_, len(self.classes_) == 3)
        return np.where(turned[:, None], answer[:, ::-1], answer)
