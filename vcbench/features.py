"""Turn a data set's images into the feature set that the user named."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vcbench.dataset import Dataset
from vcbench.defaults import DEFAULTS
from vcbench.errors import MissingDataError, unknown
from vcbench.feature_cache import cached_features
from vcbench.hashing import digest
from vcbench.images import ImageSource
from vcbench.pairs import Array
from vcbench.registry import current_registry
from vcbench.selector import Selector, split_outside_brackets

AUTHORS = "authors"


@dataclass(frozen=True)
class Features:
    name: str
    matrix: Array
    seconds: float  # what extraction took when it was done, even if it now came from the cache
    scales: tuple[float, ...]  # the factor on each joined part

    @cached_property
    def digest(self) -> str:
        return digest(self.matrix)


def feature_parts(dataset: Dataset, name: str | None) -> list[str]:
    """The checked parts of `a+b`, or the data set's default."""
    if name is None:
        name = DEFAULTS["features"] if dataset.features is None else AUTHORS
    known = [AUTHORS, *current_registry().names("image_features")]
    parts = [Selector.parse(part, known) for part in ([name] if name in known else split_outside_brackets(name, "+"))]
    for part in parts:
        if part.name not in known:
            raise unknown("image features", part.name, known)
        if part.name == AUTHORS and dataset.features is None:
            raise MissingDataError(f"It has no features of its own on disk. Use {' or '.join(known[1:])}.")
        if part.name != AUTHORS and dataset.images is None:
            raise MissingDataError(f"{part.label} needs images, and none are on disk.")
    return [part.label for part in parts]


def compute_features(dataset: Dataset, name: str | None = None) -> Features:
    return join_features(feature_parts(dataset, name), dataset.features, dataset.images)


def join_features(
    parts: list[str],
    own: Array | None,
    images: Sequence[ImageSource] | Array | None,
    scales: Sequence[float] = (),
) -> Features:
    """Each part is scaled to a total variance of 1. Pass a training set's `scales` to put new items in its space."""
    blocks, seconds = [], 0.0
    for part in parts:
        if part == AUTHORS:
            blocks.append(np.asarray(own))
        else:
            assert images is not None
            block, took = cached_features(part, images)
            blocks.append(block)
            seconds += took
    if len(blocks) == 1:
        return Features(parts[0], blocks[0], seconds, (1.0,))
    scales = scales or [1 / (float(np.sqrt(block.var(axis=0).sum())) or 1.0) for block in blocks]
    joined = np.hstack([block * scale for block, scale in zip(blocks, scales, strict=True)])
    return Features("+".join(parts), joined, seconds, tuple(scales))
