"""The contracts of pair featurizers, neighbour metrics and image features."""

import pickle
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from vcbench.pairs import EQUAL, Array, checked_features
from vcbench.testing.subject import Rule, Subject, Toy, alike, expect


def _rows(output: Any, count: int, of: str) -> Array:
    rows = checked_features(output)
    expect(len(rows) == count, f"transform gave {len(rows)} rows for {count} {of}. Give one row for each.")
    return rows


def _contract(given: Callable[[Toy], Any], of: str) -> list[Rule]:
    """For something that is fitted on labelled pairs, and then transforms what `given` makes."""

    def transformed(fitted: Any, toy: Toy) -> Array:
        return _rows(fitted.transform(given(toy)), len(given(toy)), of)

    def gives_one_finite_row_for_each(subject: Subject) -> None:
        """It needs fit(pairs, y), and a transform that returns a matrix of finite numbers."""
        transformed(subject.fitted(subject.toy()), subject.toy(1, images=30, pairs=50))

    def treats_each_row_on_its_own(subject: Subject) -> None:
        """transform is called on parts of the data, down to a single row."""
        fitted, whole = subject.fitted(subject.toy()), given(subject.toy(1))
        expect(
            alike(np.asarray(fitted.transform(whole))[:5], fitted.transform(whole[:5])),
            f"A row depends on the other {of} in the call. Learn statistics in fit, and only apply them in transform.",
        )

    def repeats_itself_and_survives_pickling(subject: Subject) -> None:
        """Once fitted it must pickle. Keep lambdas and local classes out of its attributes."""
        first, second = (
            subject.fitted(subject.toy()),
            pickle.loads(pickle.dumps(subject.fitted(subject.toy()))),
        )
        same = alike(transformed(first, subject.toy(1)), transformed(second, subject.toy(1)))
        expect(same, "Two fits differ. Take a `random_state` parameter, and draw every number from it.")

    def leaves_its_inputs_unchanged(subject: Subject) -> None:
        """It is fitted and applied with arrays that are compared afterwards."""
        toy, made = subject.toy(), subject.make()
        pairs, later = toy.pairs, given(toy)
        made.fit(pairs, toy.y)
        made.transform(later)
        untouched = all(np.array_equal(each, toy.items) for each in (pairs.items, getattr(later, "items", later)))
        expect(untouched, "It wrote into the features. Work on a copy.")

    def handles_awkward_data(subject: Subject) -> None:
        """There may be no equal pairs, identical images, constant features, float32, or more features than images."""
        toy = subject.toy(images=25, features=80, pairs=150)
        items = toy.items[np.arange(25) // 2].astype(np.float32)
        items[:, -1] = 7
        toy = replace(toy.rows(toy.labels != EQUAL), items=items)
        transformed(subject.fitted(toy), toy)

    return [
        gives_one_finite_row_for_each,
        treats_each_row_on_its_own,
        repeats_itself_and_survives_pickling,
        leaves_its_inputs_unchanged,
        handles_awkward_data,
    ]


def _pictures() -> list[Array]:
    rng = np.random.default_rng(0)
    return [rng.integers(0, 256, shape, np.uint8) for shape in ((40, 40, 3), (33, 70, 3), (8, 8))]


def gives_one_finite_row_per_image(subject: Subject) -> None:
    """Images differ in size, may be grey, and may be all one colour. vcbench.read_image makes each RGB."""
    _rows(subject.make().transform([*_pictures(), np.zeros((20, 20), np.uint8)]), 4, "images")


def reads_files_and_pixels_alike(subject: Subject) -> None:
    """transform gets paths or arrays of pixels. Pass each to vcbench.read_image."""
    with tempfile.TemporaryDirectory() as folder:
        Image.fromarray(_pictures()[0]).save(path := Path(folder) / "image.png")
        same = alike(subject.make().transform([path]), subject.make().transform(_pictures()[:1]))
    expect(
        same,
        "A file and its pixels give different rows, or two calls do. Use vcbench.read_image, and fix any seed.",
    )


def treats_each_image_on_its_own(subject: Subject) -> None:
    """transform is called on batches of any size."""
    extractor = subject.make()
    together, alone = (
        np.asarray(extractor.transform(_pictures()))[0],
        np.asarray(extractor.transform(_pictures()[:1]))[0],
    )
    expect(
        np.linalg.norm(together - alone) <= 0.05 * np.linalg.norm(together),  # low precision rounds by batch
        "A row depends on the other images in the call, but rows are cached image by image.",
    )


FEATURIZER_CONTRACT = _contract(lambda toy: toy.pairs, "pairs")
METRIC_CONTRACT = _contract(lambda toy: toy.items.copy(), "images")
IMAGE_CONTRACT: list[Rule] = [
    gives_one_finite_row_per_image,
    reads_files_and_pixels_alike,
    treats_each_image_on_its_own,
]
