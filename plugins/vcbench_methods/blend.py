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
from vcbench_methods.linear import cross_validate, first_enough, image_folds
from vcbench_methods.ranksvm import RankingProblem

_PAIRS_PER_IMAGE_FOR_LEVELS = 3  # with fewer, an image's level cannot be inferred
_MOST_IMAGES_FOR_A_CHOICE = 1024  # whitening pays where images are few, and doubles the work
_COORDINATES_FOR_C = 512  # The leading ones are the same kernel on fewer landmarks.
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
        whiten: bool | str = "auto",
        width: float = 0.5,
        landmarks: int = 2048,
        random_state: int | None = 0,
    ) -> None:
        self.ranker = ranker
        self.levels = levels
        self.equal_pairs = equal_pairs
        self.varying_ties = varying_ties
        self.whiten = whiten
        self.width = width
        self.landmarks = landmarks
        self.random_state = random_state

    def check_parameters(self) -> None:
        for name in ("ranker", "equal_pairs", "varying_ties"):
            require_choice(name, getattr(self, name), True, False)
        require_positive("levels", self.levels, whole=True, zero=self.ranker)
        require_choice("whiten", self.whiten, "auto", True, False)
        require_positive("width", self.width)
        require_positive("landmarks", self.landmarks, whole=True)

    def _fit(self, pairs: Pairs, y: Array) -> None:
        dense = 2 * len(pairs) >= _PAIRS_PER_IMAGE_FOR_LEVELS * len(pairs.items)
        with_levels = self.levels > 0 and (dense or not self.ranker)
        self.map_, pairs, levels = self._best_view(pairs, y, with_levels)
        all_folds, whole = image_folds(pairs, y, self.random_state), np.arange(len(y))
        folds = first_enough(all_folds, pairs, n_pairs=800, n_images=300)  # for a handful of weights

        self.members_ = Members(None, levels)
        trials = [
            Members(None, LevelModel(pairs[train].compact(), y[train], self.levels) if with_levels else None)
            for train, _ in folds
        ]
        if self.ranker:
            problem = RankingProblem.of_pairs(pairs, y).subset(whole, ordered_only=not self.equal_pairs)
            C, weights = cross_validate(problem.leading(_COORDINATES_FOR_C), all_folds)
            weights = [
                problem.subset(train).solve(C, np.pad(w, (0, pairs.items.shape[1] - len(w))), rough=True)
                for (train, _), w in zip(folds, weights, strict=False)
            ]
            final = problem.solve(C, weights[0] if weights else None)
            # More pairs give larger scores. The calibration holds only on the held-out rankers' scale.
            *spreads, own_spread = (pairs.items @ np.array([*weights, final], np.float32).T).std(axis=0)
            self.members_.ranker = final * (np.mean(spreads) / own_spread if spreads and own_spread else 1)
            for trial, own in zip(trials, weights, strict=True):
                trial.ranker = own
        # With too few images for any fold, the training pairs themselves must do.
        self._calibrate(pairs, y, trials or [self.members_], [test for _, test in folds] or [whole])

    def _best_view(self, pairs: Pairs, y: Array, with_levels: bool) -> tuple[KernelMap, Pairs, LevelModel | None]:
        """The kernel's coordinates, plain or whitened, under which the levels are best predicted."""
        choose = self.whiten == "auto" and with_levels and len(pairs.items) <= _MOST_IMAGES_FOR_A_CHOICE
        views = []
        for whiten in (False, True) if choose else (self.whiten is True,):
            rng = np.random.default_rng(self.random_state)
            kernel = KernelMap(pairs.items, self.width * (1 + whiten), self.landmarks, whiten, rng)
            mapped = Pairs(kernel(pairs.items), pairs.index)
            views.append((kernel, mapped, LevelModel(mapped, y, self.levels) if with_levels else None))
        return max(views, key=lambda view: 0 if view[2] is None else view[2].fit)

    def _calibrate(self, pairs: Pairs, y: Array, trials: list[Members], held_out: list[Array]) -> None:
        rng = np.random.default_rng(self.random_state)
        samples = [rng.permutation(rows)[:_CALIBRATION_PAIRS] for rows in held_out]
        parts = [
            members.evidence(pairs[rows].compact(), self.varying_ties)
            for members, rows in zip(trials, samples, strict=True)
        ]
        evidence = Evidence(np.vstack([each.direction for each in parts]), np.vstack([each.sameness for each in parts]))
        n_members = evidence.direction.shape[1]
        prior = np.append(np.full(n_members, 1 / n_members), np.zeros(evidence.sameness.shape[1]))
        self.weights_ = calibrate(evidence, y[np.concatenate(samples)], prior, len(self.classes_) == 3)

    def _probabilities(self, pairs: Pairs) -> Array:
        # Each pair is judged in one order and then turned, so a swap mirrors the answer to the last bit.
        turned = pairs.index[:, 0] > pairs.index[:, 1]
        evidence = self.members_.evidence(Pairs(self.map_(pairs.items), pairs.swapped(turned).index), self.varying_ties)
        answer = probabilities(evidence, self.weights_, len(self.classes_) == 3)
        return np.where(turned[:, None], answer[:, ::-1], answer)
