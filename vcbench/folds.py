"""Cross-validation that shares no image between training and test."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vcbench.graph import independent_units
from vcbench.pairs import Array, Pairs


@dataclass(frozen=True)
class ImageKFold:
    """Folds by image, for `cv=`. Folds by pair would reward a model for memorising images.

    Connected groups of images stay whole where none dominates. Otherwise pairs that join a held-out image
    to a training image are on neither side.
    """

    n_splits: int = 3
    random_state: int | None = 0

    def get_n_splits(self, X: object = None, y: object = None, groups: object = None) -> int:
        return self.n_splits

    def split(self, X: Pairs, y: object = None, groups: object = None) -> Iterator[tuple[Array, Array]]:
        if self.n_splits < 2:
            raise ValueError(f"n_splits must be at least 2, not {self.n_splits}.")
        if not isinstance(X, Pairs):
            raise TypeError(f"ImageKFold splits vcbench.Pairs, not {type(X).__name__}.")
        units = independent_units(X.index, len(X.items))[X.index]
        in_use = np.flatnonzero(np.bincount(units.ravel()))
        fold_of = np.zeros(units.max(initial=0) + 1, np.int32)
        fold_of[in_use] = np.random.default_rng(self.random_state).permutation(len(in_use)) % self.n_splits
        first, second = fold_of[units].T
        for fold in range(self.n_splits):
            yield (
                np.flatnonzero((first != fold) & (second != fold)),
                np.flatnonzero((first == fold) & (second == fold)),
            )
