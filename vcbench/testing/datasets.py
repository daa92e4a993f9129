"""The contract of a data set."""

from itertools import product

import numpy as np

from vcbench.dataset import Dataset
from vcbench.images import read_image
from vcbench.splits import Splitter
from vcbench.testing.subject import NotApplicable, Rule, Subject, expect

_IMAGES_READ = 50


def loads_the_same_each_time(subject: Subject) -> None:
    """The loader takes no required argument, and returns a vcbench.Dataset."""
    first, second = subject.make(), subject.make()
    expect(isinstance(first, Dataset), f"The loader returned {type(first).__name__}, not a vcbench.Dataset.")
    same = first.digest == second.digest and np.array_equal(first.features, second.features)
    expect(same, "Two loads differ, so no result could be reused. Fix the seed, and sort any list of files.")


def has_distinct_names_and_real_pairs(subject: Subject) -> None:
    """Each attribute is a vcbench.Attribute(index, labels)."""
    dataset = subject.make()
    expect(len(set(dataset.names)) == len(dataset.names), "Two items have the same name.")
    for name, attribute in dataset.attributes.items():
        expect((attribute.index[:, 0] != attribute.index[:, 1]).all(), f"{name} compares an image with itself.")
        expect(attribute.labels.any(), f"{name} has no ordered pairs.")


def can_be_split(subject: Subject) -> None:
    """Every split needs ordered pairs on both sides, and no pair on both."""
    dataset = subject.make()
    for attribute, task, split in product(dataset.attributes, dataset.tasks, dataset.splits):
        folds = list(Splitter(dataset, attribute, task, split, requested_repeats=1))
        expect(folds, f"The {split} split has no rows for {attribute}.")


def has_readable_images(subject: Subject) -> None:
    """Each image is a path, a file's bytes, or an array of uint8."""
    images = subject.make().images
    if images is None:
        raise NotApplicable("it has only features")
    for image in images[:: 1 + len(images) // _IMAGES_READ]:
        read_image(image)


def has_a_card(subject: Subject) -> None:
    """Pass card=vcbench.Card(...)."""
    card = subject.make().card
    lacking = [name for name in ("summary", "source", "terms") if not getattr(card, name)]
    expect(not lacking, f"Its card lacks {' and '.join(lacking)}. {has_a_card.__doc__}")


CONTRACT: list[Rule] = [
    loads_the_same_each_time,
    has_distinct_names_and_real_pairs,
    can_be_split,
    has_readable_images,
    has_a_card,
]
