"""UT Zappos50K: pairs of shoes, each judged by five Mechanical Turk workers."""

from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from vcbench import EQUAL, LESS, MORE, Array, Attribute, Card, Dataset, FixedRows, ImagePools, data_dir
from vcbench_datasets import downloads
from vcbench_datasets.matlab import read_variables

ATTRIBUTES = ("open", "pointy", "sporty", "comfort")
_LABEL_OF_CODE = np.array([0, MORE, LESS, EQUAL])  # The files count from 1.

COARSE = Card(
    summary="Catalogue pictures of shoes: about 2,800 pairs for each of 4 attributes.",
    source=downloads.ZAPPOS.archives[0].url,
    terms=downloads.ZAPPOS.terms,
    citation="Yu and Grauman, Fine-Grained Visual Comparisons with Local Learning, CVPR 2014",
    quirks=(
        "Mechanical Turk workers gave the labels. The official splits are by pair, so some test pairs share "
        "an image with training."
    ),
)

FINE = replace(
    COARSE,
    summary='4,334 pairs of shoes that were first judged "equal", and then ordered on a closer look.',
    quirks=(
        "Mechanical Turk workers gave the labels. The files also list every test pair as an equal pair; "
        "those rows are never trained on."
    ),
)


def load_coarse() -> Dataset:
    ordered, equal = _read("zappos-1", "zappos-labels.mat", "mturkOrder", "mturkEqual")
    trains, tests = _read("zappos-1", "train-test-splits.mat", "trainIndexAll", "testIndexAll")
    attributes, rows = {}, {}
    for name, order, ties, train_rows, test_rows in zip(ATTRIBUTES, ordered, equal, trains, tests, strict=True):
        attributes[name] = _attribute(order, ties)
        tie_rows = len(order) + np.arange(len(ties))
        rows[name] = [
            (np.concatenate([train.astype(np.intp) - 1, tie_rows]), test.astype(np.intp) - 1)
            for train, test in zip(train_rows, test_rows, strict=True)
        ]
    dataset = _dataset("zappos-1", attributes, COARSE)
    everything = np.ones(len(dataset.names), bool)
    dataset.paper = {"ordered": FixedRows(rows), "three-way": ImagePools(everything, everything)}
    return dataset


def load_fine() -> Dataset:
    ordered, equal = _read("zappos-2", "zappos-labels.mat", "mturkOrder", "mturkEqual")
    (fine,) = _read("zappos-2", "zappos-labels-fg.mat", "mturkHard")
    attributes, rows = {}, {}
    for name, order, ties, hard in zip(ATTRIBUTES, ordered, equal, fine, strict=True):
        tested = {frozenset(row[:2]) for row in hard}
        training = np.array([row for row in (*order, *ties) if frozenset(row[:2]) not in tested])
        is_test = np.arange(len(training) + len(hard)) >= len(training)
        attributes[name] = replace(_attribute(training, hard), test_only=is_test)
        rows[name] = [(np.flatnonzero(~is_test), np.flatnonzero(is_test))]
    dataset = _dataset("zappos-2", attributes, FINE)
    dataset.paper = {"ordered": FixedRows(rows)}
    return dataset


def _read(dataset: str, file: str, *names: str, folder: str = "ut-zap50k-data") -> list[Any]:
    return read_variables(dataset, data_dir() / "zappos" / folder / file, *names)


def _attribute(*tables: Array) -> Attribute:
    table = np.concatenate(tables).astype(np.intp)
    return Attribute(table[:, :2] - 1, _LABEL_OF_CODE[table[:, 3]])


def _dataset(name: str, attributes: dict[str, Attribute], card: Card) -> Dataset:
    """Keep only the shoes that some pair refers to: about a ninth of the 50,025."""
    used = np.unique(np.concatenate([attribute.index for attribute in attributes.values()]))
    (paths,) = _read(name, "image-path.mat", "imagepath")
    names = [PurePosixPath(path).name for path in paths[used]]
    features, images = _authors_features(name, used), _images(names)
    if features is None and images is None:
        raise downloads.missing(name, data_dir() / "zappos" / "ut-zap50k-images-square")
    renumbered = {key: replace(each, index=np.searchsorted(used, each.index)) for key, each in attributes.items()}
    return Dataset(names, renumbered, features, images, card=card)


def _authors_features(name: str, used: Array) -> Array | None:
    folder = "ut-zap50k-feats"
    if not (data_dir() / "zappos" / folder).is_dir():
        return None
    (gist,) = _read(name, "zappos-gist.mat", "gistfeats", folder=folder)
    (color,) = _read(name, "zappos-color.mat", "colorfeats", folder=folder)
    return np.hstack([gist[used], color[used]])


def _images(names: list[str]) -> list[Path] | None:
    """Find each by its file name, because copies spell the brands' folders differently."""
    folder = data_dir() / "zappos" / "ut-zap50k-images-square"
    found = {path.name: path for path in folder.rglob("*.jpg")}
    return [found.get(name, folder / name) for name in names] if found else None
