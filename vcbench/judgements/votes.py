"""Read a folder's judgements into one row per vote."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from vcbench.dataset import Attribute, Dataset
from vcbench.errors import InputError
from vcbench.graph import pair_keys
from vcbench.judgements.catalogue import Catalogue
from vcbench.judgements.feature_files import feature_file, read_features
from vcbench.judgements.items import Items
from vcbench.judgements.labels import SKIPPED, read_labels
from vcbench.judgements.layout import Layout
from vcbench.judgements.problems import Problems
from vcbench.judgements.rows import DEFAULT_ATTRIBUTE, Rows, pair_files
from vcbench.pairs import MORE, Array

MAX_VOTES = 30_000_000


@dataclass(frozen=True)
class Votes:
    """Judgements among named items. An item belongs to one group, which may be ""."""

    names: list[str]
    groups: list[str]
    attributes: Mapping[str, Attribute]
    images: list[Any]  # each item's, or None
    judges: int | None = None
    sides_known: bool = True  # False where the order within a pair is not the order of showing

    @classmethod
    def of_dataset(cls, dataset: Dataset) -> "Votes":
        n = len(dataset.names)
        groups = [""] * n if dataset.groups is None else list(map(str, dataset.groups))
        images = [None] * n if dataset.images is None else list(dataset.images)
        return cls(list(map(str, dataset.names)), groups, dataset.attributes, images, sides_known=False)


@dataclass(frozen=True)
class Folder:
    votes: Votes
    full_names: list[str]
    tested: dict[str, Array] | None  # by attribute, a mask of its votes
    features: tuple[Catalogue, Array] | None  # and each item's position there


def read_votes(folder: Path, options: Mapping[str, Any], needs: str | None = None) -> Folder:
    """`needs` says what every item must have: "images", "features" (its own, or else images), or nothing."""
    layout = Layout.of(folder, options)
    problems = Problems(layout.drop)
    rows = Rows.read(pair_files(folder, layout), layout, problems)
    labels = np.full((len(rows), 1), MORE, np.int8)
    if rows.labels:
        labels = read_labels(rows.labels, rows.names, layout, problems, rows.describe)
    counts, tested, items = rows.counts(problems), rows.tested(problems), Items.of(rows, layout)

    catalogues = _catalogues(folder, problems)
    if needs and not catalogues:
        problems.errors.append(f"  {folder} has no images/ folder, features.csv or features.npz.")
    found = {kind: catalogue.find(items.full_names) for kind, catalogue in catalogues.items()}
    kept = np.ones(len(rows), bool)
    if needs or {"missing", "corrupt"} & set(layout.drop):
        for kind in catalogues if needs == "images" else list(catalogues)[:1]:
            kept &= items.check(catalogues[kind], found[kind], problems)

    index = _first_spellings(items, next(iter(found.values()), None), problems)[items.index]
    alone = index[:, 0] == index[:, 1]
    problems.add("an image is compared with itself", np.flatnonzero(alone & kept), rows.describe, drop="self")
    kept &= ~alone
    attribute = rows.column("attribute", DEFAULT_ATTRIBUTE)
    if tested is not None and needs:
        _check_sides(index, attribute.codes, tested, kept, rows, problems)
    if skipped := int(((labels == SKIPPED) * counts[:, None])[kept].sum()):
        problems.notes.append(f"Skipped {skipped:,} votes, as --labels asks.")
    problems.conclude()

    row, vote_labels = _one_row_per_vote(labels, counts * kept)
    used = np.flatnonzero(np.bincount(index[row].ravel()))
    number = np.zeros(len(items.names), np.int32)
    number[used] = np.arange(len(used))
    order = np.argsort(attribute.codes[row], kind="stable")
    runs = np.split(order, np.bincount(attribute.codes[row]).cumsum()[:-1])
    by_attribute = {name: at for name, at in zip(attribute.values, runs, strict=False) if len(at)}
    votes = Votes(
        [items.names[at] for at in used],
        [items.groups[at] for at in used],
        {name: Attribute(number[index[row[at]]], vote_labels[at]) for name, at in by_attribute.items()},
        catalogues["images"].images_at(found["images"][used]) if "images" in catalogues else [None] * len(used),
        len(rows.others["judge"].values) if "judge" in rows.others else None,
        not rows.winner_first,
    )
    return Folder(
        votes,
        [items.full_names[at] for at in used],
        None if tested is None else {name: tested[row[at]] for name, at in by_attribute.items()},
        (catalogues["features"], found["features"][used]) if "features" in catalogues else None,
    )


def _catalogues(folder: Path, problems: Problems) -> dict[str, Catalogue]:
    """Features first, since they are the default where there are both."""
    catalogues = {}
    if file := feature_file(folder):
        catalogues["features"] = read_features(file, problems)
    if (folder / "images").is_dir():
        catalogues["images"] = Catalogue.of_images(folder / "images")
    return catalogues


def _one_row_per_vote(labels: Array, counts: Array) -> tuple[Array, Array]:
    """Each vote's row in the file, and its label."""
    row, column = np.nonzero(labels <= MORE)
    if not 0 < (total := int(counts[row].sum())) <= MAX_VOTES:
        raise InputError(f"There are {total:,} votes; there must be from 1 to {MAX_VOTES:,}.")
    return row.repeat(counts[row]), labels[row, column].repeat(counts[row])


def _first_spellings(items: Items, found: Array | None, problems: Problems) -> Array:
    """For each item, the first one of its group that names the same file or row of features."""
    firsts: dict[tuple[str, int], int] = {}
    places = np.full(len(items.names), -1) if found is None else found
    same_as = [
        item if place < 0 else firsts.setdefault((group, place), item)
        for item, (group, place) in enumerate(zip(items.groups, places.tolist(), strict=True))
    ]
    spellings: dict[tuple[str, str], str] = {}
    for item in np.flatnonzero(places < 0):
        name = items.names[item]
        if (other := spellings.setdefault((items.groups[item], name.casefold()), name)) != name:
            problems.notes.append(
                f"Names such as {other!r} and {name!r} differ only in letter case, and count as two items."
            )
            break
    return np.array(same_as)


def _check_sides(index: Array, attribute: Array, tested: Array, kept: Array, rows: Rows, problems: Problems) -> None:
    pair = pd.factorize(pair_keys(index))[0] * (attribute.max() + 1) + attribute
    both = np.flatnonzero(tested & kept & np.isin(pair, pair[~tested & kept]))
    advice = "All votes on a pair, in either order, must be on one side."
    problems.add("your split puts this test pair among the training pairs too", both, rows.describe, advice)
