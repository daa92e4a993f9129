"""What a loader returns. A data set is data: the host draws and checks its splits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from vcbench.errors import unknown
from vcbench.graph import independent_units
from vcbench.hashing import digest
from vcbench.pairs import EQUAL, Array, checked_features, checked_index, checked_labels

if TYPE_CHECKING:
    from vcbench.images import ImageSource

TASKS = ("ordered", "three-way")


@dataclass(frozen=True)
class Card:
    """Where a data set comes from, and what to know before trusting a score on it."""

    summary: str = ""
    source: str = ""
    terms: str = ""
    citation: str = ""
    quirks: str = ""
    caveat: str = ""  # shown beside every score


@dataclass(frozen=True)
class Attribute:
    """One attribute's judgements. A pair that was judged many times has a row for each vote."""

    index: Array  # m x 2 item numbers
    labels: Array  # +1 where the first has more, -1 where less, 0 where equal
    test_only: Array | None = None  # a mask: where given, these rows and no others are tested


@dataclass(frozen=True)
class FixedRows:
    """A published split: for each attribute, the training rows and test rows of each repeat."""

    rows: Mapping[str, Sequence[tuple[Array, Array]]]


@dataclass(frozen=True)
class ImagePools:
    """A split that the host draws: pairs among the `train` images, and pairs among the `test` images."""

    train: Array  # a mask over the items
    test: Array
    train_pairs: int | None = None  # None: all that are not tested
    test_pairs: int = 300
    repeats: int = 10


@dataclass(eq=False)
class Dataset:
    """Named items with features or images or both, and labelled pairs of them."""

    names: Sequence[str]
    attributes: Mapping[str, Attribute]
    features: Array | None = None
    images: Sequence[ImageSource] | Array | None = None
    categories: Array | None = None  # per item; allows the `unseen-categories` split
    groups: Array | None = None  # per item; held out whole by `unseen-images`
    paper: Mapping[str, FixedRows | ImagePools] = field(default_factory=dict)  # by task
    card: Card = field(default_factory=Card)

    def __post_init__(self) -> None:
        if self.features is None and self.images is None:
            raise ValueError("A data set needs features or images.")
        if not self.attributes:
            raise ValueError("A data set needs at least one attribute.")
        if self.features is not None:
            self.features = checked_features(self.features)
        for name in ("features", "images", "categories", "groups"):
            if (values := getattr(self, name)) is not None and len(values) != len(self.names):
                raise ValueError(f"There are {len(self.names)} names but {len(values)} {name}.")
        for task in self.paper:
            if task not in TASKS:
                raise unknown("task", task, TASKS)
        self.attributes = {
            name: Attribute(
                checked_index(attribute.index, len(self.names), np.int32),
                checked_labels(attribute.labels, len(attribute.index)),
                attribute.test_only,
            )
            for name, attribute in self.attributes.items()
        }

    @property
    def tasks(self) -> list[str]:
        if self.paper:
            return [task for task in TASKS if task in self.paper]
        has_ties = any((attribute.labels == EQUAL).any() for attribute in self.attributes.values())
        return list(TASKS if has_ties else TASKS[:1])

    @property
    def splits(self) -> list[str]:
        """The splits that it supports, the default first."""
        supported = {
            "paper": self.paper,
            "unseen-images": True,
            "unseen-categories": self.categories is not None,
        }
        return [split for split, possible in supported.items() if possible]

    @cached_property
    def units(self) -> Array:
        """For each item, the number of the unit with which it is held out and resampled."""
        if self.groups is not None and len(np.unique(self.groups)) > 1:
            return np.unique(self.groups, return_inverse=True)[1]
        return independent_units(np.concatenate(self._distinct_indexes()), len(self.names))

    @cached_property
    def digest(self) -> str:
        """A hash of the items' names, pairs and labels. Features and splits have their own."""
        labels = [part for name, each in self.attributes.items() for part in (name, each.labels)]
        return digest([str(name) for name in self.names], self.units, *self._distinct_indexes(), *labels)

    def _distinct_indexes(self) -> list[Array]:
        """Attributes often share one array of millions of pairs."""
        return list({id(each.index): each.index for each in self.attributes.values()}.values())
