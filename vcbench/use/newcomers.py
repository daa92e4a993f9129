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
from vcbench.judgements.catalogue import MISSING, Catalogue
from vcbench.judgements.feature_files import feature_file, read_features
from vcbench.judgements.items import Items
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
    _check_width(dataset, features)
    training = compute_features(dataset, name)
    new = join_features(feature_parts(dataset, name), features, images, training.scales)
    return Newcomers(training, np.asarray(new.matrix), images)


def find_newcomers(
    dataset: Dataset, items: Items, place: Path, home: Path | None, wanted: str | None, problems: Problems
) -> Newcomers:
    nearby = catalogues_at(place, problems)
    known = [str(name) for name in dataset.names]
    own = [Catalogue("the data set", known, dataset.features), Catalogue("the data set", known, images=dataset.images)]
    if home is not None:  # It may also hold items that nobody judged.
        own = [] if home.resolve() == place.resolve() else catalogues_at(home, problems)
    # A new picture that shares its name with a training item must not be answered from that item's features.
    only_pictured = all(each.features is None for each in nearby) and any(
        (each.find(items.full_names) >= 0).any() for each in nearby
    )
    if only_pictured and dataset.images is None:
        raise InputError("The data set has only features, so new items need a file of the same features, not images.")
    name, needs_features, needs_images = features_for(dataset, wanted, have_features=not only_pictured)

    features = None
    tables = [each for each in (*nearby, *own) if each.features is not None]
    if needs_features:
        for table in tables:
            _check_width(dataset, table.features)
        joined, found = _first_found(tables, items.full_names)
        joined.features = np.concatenate([each.features for each in tables if each.features is not None])
        items.check(joined, found, problems)
        features = joined.features[found.clip(0)]
    pictures = [each for each in (*nearby, *own) if each.images is not None]
    joined, found = _first_found(pictures, items.full_names)
    joined.images = [image for each in pictures if each.images is not None for image in each.images]
    if needs_images:
        items.check(joined, found, problems)
    problems.conclude()
    return admit(dataset, name, features, None if (found < 0).any() else joined.images_at(found))


def _first_found(catalogues: list[Catalogue], names: list[str]) -> tuple[Catalogue, Array]:
    """A catalogue of all their names, and each wanted name's position in the first part that knows it."""
    found, start = np.full(len(names), MISSING), 0
    for catalogue in catalogues:
        own = catalogue.find(names)
        found = np.where(found == MISSING, np.where(own >= 0, own + start, own), found)
        start += len(catalogue.names)
    places = " and ".join(each.place for each in catalogues)
    return Catalogue(places, [name for each in catalogues for name in each.names]), found


def _check_width(dataset: Dataset, features: Array | None) -> None:
    if features is not None and dataset.features is not None and features.shape[1] != dataset.features.shape[1]:
        raise InputError(
            f"The new items have {features.shape[1]} features each; the data set's have {dataset.features.shape[1]}."
        )
