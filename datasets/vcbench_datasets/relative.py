"""PubFig and OSR as Parikh and Grauman published them: a pair's label compares its two categories' ranks."""

import hashlib
from dataclasses import replace

import numpy as np

from vcbench import Attribute, Card, Dataset, ImagePools, data_dir
from vcbench_datasets import downloads
from vcbench_datasets.matlab import read_variables

_RELATIVE_ATTRIBUTES = "Parikh and Grauman, Relative Attributes, ICCV 2011"
_OSR_STAND_IN = "95512f126a215d3f4c1c7171e58509ab6b28e088db26b37fc7aaa8528c240ba6"

PUBFIG = Card(
    summary="772 faces of 8 public figures, with 11 attributes.",
    source=downloads.PUBFIG.archives[0].url,
    terms=downloads.PUBFIG.terms,
    citation=_RELATIVE_ATTRIBUTES,
    quirks=(
        'It shows real people. Attributes such as "White" and "Male" were assigned per person and not per '
        "image, so recognising the person gives the answer. Two pairs of images are identical."
    ),
)

OSR = Card(
    summary="2,688 outdoor scenes of 8 types, with 6 attributes.",
    source=downloads.OSR.archives[0].url,
    terms=downloads.OSR.terms,
    citation=_RELATIVE_ATTRIBUTES,
    quirks=(
        "Attributes were assigned per scene type and not per image, so recognising the type gives the answer. "
        "Two pairs of images are identical."
    ),
)


def load_pubfig() -> Dataset:
    return _load("pubfig", PUBFIG)


def load_osr() -> Dataset:
    dataset = _load("osr", OSR)
    if hashlib.sha256((data_dir() / "osr" / "data.mat").read_bytes()).hexdigest() == _OSR_STAND_IN:
        caveat = "Measured on a stand-in for the OSR files: recomputed GIST and an unofficial training list."
        dataset.card = replace(OSR, caveat=caveat)
    return dataset


def _load(name: str, card: Card) -> Dataset:
    folder = data_dir() / name
    variables = "feat im_names class_labels attribute_names used_for_training relative_ordering"
    features, names, classes, attributes, training, ranks = read_variables(
        name, folder / "data.mat", *variables.split()
    )
    categories = classes.astype(np.intp) - 1
    index = np.column_stack(np.triu_indices(len(names), 1)).astype(np.int32)
    first, second = index.T
    category_pairs = (categories * ranks.shape[1])[first] + categories[second]
    ranks = ranks.astype(np.int8)  # They load unsigned, and a difference would wrap around.
    training = training.astype(bool)
    images = folder / "images"
    return Dataset(
        names=list(names),
        attributes={
            str(attribute): Attribute(index, np.sign(np.subtract.outer(rank, rank)).ravel()[category_pairs])
            for attribute, rank in zip(attributes, ranks, strict=True)
        },
        features=features,
        images=[images / image for image in names] if images.is_dir() else None,
        categories=categories,
        paper={
            "ordered": ImagePools(training, ~training),
            "three-way": ImagePools(training, training, train_pairs=1000),
        },
        card=card,
    )
