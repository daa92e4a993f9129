"""The one data type: images' features, and which images each pair compares."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from vcbench.images import LazyImages

Array = NDArray[Any]

LESS, EQUAL, MORE = -1, 0, 1


class Pairs:
    """An n x d feature matrix `items`, and an m x 2 array `index` of its row numbers.

    It indexes like an array of m pairs, which is all that scikit-learn's pipelines and searches need.
    A comparator that asks for pixels also gets `images`, one per row of `items`, and the `attribute`'s name.
    """

    def __init__(
        self,
        items: ArrayLike,
        index: ArrayLike,
        images: LazyImages | None = None,
        attribute: str | None = None,
    ) -> None:
        self.items = checked_features(items)
        self.index = checked_index(index, len(self.items))
        self.images = images
        self.attribute = attribute

    def __len__(self) -> int:
        return len(self.index)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.index), 2

    def __getitem__(self, rows: Any) -> Pairs:
        """Some of the pairs. They share `items`, so call `compact` before learning from images."""
        if isinstance(rows, tuple):  # scikit-learn asks for pairs[rows, ...]
            if rows[1:] not in ((Ellipsis,), (slice(None),)):
                raise IndexError("Pairs can be indexed by row only; see .index and .items.")
            rows = rows[0]
        if isinstance(rows, np.ndarray) and rows.dtype.kind == "i":  # several times as fast as indexing
            return self._with(index=self.index.take(rows.ravel(), axis=0))
        return self._with(index=self.index[rows].reshape(-1, 2))

    def __array__(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError(
            "Pairs is not an array: put a pair featurizer first, "
            "as in make_pipeline(vcbench.pair_featurizer('concat'), estimator)."
        )

    def __repr__(self) -> str:
        return f"<Pairs: {len(self)} pairs of {len(self.items)} images with {self.items.shape[1]} features>"

    def compact(self) -> Pairs:
        """The same pairs with only the images that they use."""
        in_use = np.zeros(len(self.items), bool)
        in_use[self.index] = True
        if in_use.all():
            return self
        images = None if self.images is None else self.images.take(np.flatnonzero(in_use))
        return self._with(items=self.items[in_use], index=(in_use.cumsum() - 1)[self.index], images=images)

    def swapped(self, where: ArrayLike = True) -> Pairs:
        """The same pairs with first and second exchanged, everywhere or where a mask is true."""
        return self._with(index=np.where(np.reshape(where, (-1, 1)), self.index[:, ::-1], self.index))

    def _with(self, **changes: Any) -> Pairs:
        """A copy that skips the checks, which would read all features again."""
        other = object.__new__(Pairs)
        other.__dict__.update(self.__dict__, **changes)
        return other


def checked_features(values: ArrayLike) -> Array:
    """A finite float32 or float64 matrix."""
    features = np.asarray(values)
    if features.ndim != 2 or features.shape[1] == 0:
        raise ValueError(f"Features must have the shape (images, features), not {features.shape}.")
    if features.dtype.kind not in "biuf":
        raise ValueError(f"Features must be real numbers, not {features.dtype}.")
    if features.dtype != np.float32:
        features = features.astype(np.float64, copy=False)
    if features.size and not (np.isfinite(features.min()) and np.isfinite(features.max())):
        rows = np.flatnonzero(~np.isfinite(features).all(axis=1))
        raise ValueError(f"Features hold NaN or infinity in {len(rows)} rows, the first being row {rows[0]}.")
    return features


def checked_index(values: ArrayLike, n_items: int, dtype: type = np.intp) -> Array:
    index = np.asarray(values)
    if index.ndim != 2 or index.shape[1] != 2:
        raise ValueError(f"The index must have the shape (pairs, 2), not {index.shape}.")
    if index.size and index.dtype.kind not in "iu":
        raise ValueError(f"The index must hold whole row numbers, not {index.dtype}.")
    if index.size and not 0 <= index.min() <= index.max() < n_items:
        raise ValueError(f"The index holds rows {index.min()} to {index.max()}, but there are {n_items} images.")
    return np.ascontiguousarray(index, dtype)


def checked_labels(values: ArrayLike, n_pairs: int, what: str = "Labels") -> Array:
    """One of +1, -1 and 0 for each pair."""
    labels = np.asarray(values)
    if labels.shape != (n_pairs,):
        raise ValueError(f"{what} must have the shape ({n_pairs},), one per pair, not {labels.shape}.")
    known = (labels == MORE) | (labels == LESS) | (labels == EQUAL)
    if labels.dtype == bool or not known.all():
        found = labels[np.argmin(known)]
        raise ValueError(f"{what} must be +1 (more), -1 (less) or 0 (equal), not {found}.")
    return labels.astype(np.int8, copy=False)
