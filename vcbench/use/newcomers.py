"""New items, in the feature space of a training set."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from vcbench.dataset import Dataset
from vcbench.defaults import DEFAULTS
from vcbench.errors import InputError
from vcbench.features import AUTHORS, Features, compute_features, feature_parts, join_features
from vcbench.judgements.catalogue import Catalogue
from vcbench.judgements.feature_files import feature_file, read_features
from vcbench.judgements.problems import Problems
from vcbench.pairs import Array


@dataclass(frozen=True)
class Newcomers:
    training: Features
    matrix: Array
    images: Sequence[Any] | None


def catalogues_at(place: Path, problems: Problems) -> list[Catalogue]:
    """A file of features; or a folder's file of features, and its images."""
    if place.is_file():
        return [read_features(place, problems)]
    if not place.is_dir():
        raise InputError(f"There is no folder {place}.")
    images = Catalogue.of_images(place / "images" if (place / "images").is_dir() else place)
    return [
        *([read_features(file, problems)] if (file := feature_file(place)) else []),
        *[images] * bool(images.names),
    ]


def features_for(dataset: Dataset, wanted: str | None, have_features: bool) -> tuple[str, bool, bool]:
    """The feature set's name, and whether new items need features of their own, and images, for it."""
    if wanted is None:
        own = dataset.features is not None and (have_features or dataset.images is None)
        wanted = AUTHORS if own else DEFAULTS["features"]
    parts = feature_parts(dataset, wanted)
    return wanted, AUTHORS in parts, parts != [AUTHORS]


def admit(dataset: Dataset, name: str, features: Array | None, images: Sequence[Any] | None) -> Newcomers:
    if features is not None and dataset.features is not None and features.shape[1] != dataset.features.shape[1]:
        raise InputError(
            f"The new items have {features.shape[1]} features each; the data set's have {dataset.features.shape[1]}."
        )
    training = compute_features(dataset, name)
    new = join_features(feature_parts(dataset, name), features, images, training.scales)
    return Newcomers(training, np.asarray(new.matrix), images)
