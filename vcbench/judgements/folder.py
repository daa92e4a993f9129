"""A folder of the user's as a data set."""

import os
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from vcbench.console import remark
from vcbench.dataset import TASKS, Attribute, Card, Dataset, FixedRows
from vcbench.errors import InputError
from vcbench.graph import components
from vcbench.hashing import digest
from vcbench.images import image_bytes
from vcbench.judgements.votes import Folder, read_votes
from vcbench.pairs import EQUAL, Array


def read_folder(folder: str | os.PathLike[str], *, need_images: bool = False, **options: Any) -> Dataset:
    """The data set in a folder. `options` are those of the command line, such as `labels="more=1,less=2"`.

    Where the folder has features of its own, its images are checked only with `need_images`.
    """
    read = read_votes(Path(folder), options, "images" if need_images else "features")
    votes = read.votes
    # A picture may appear in several groups or under several names. Held once, it cannot leak across a split.
    sources = _contents(votes.images) if read.features is None else read.features[1]
    item_of = pd.factorize(sources)[0]
    firsts = np.unique(item_of, return_index=True)[1]
    images = [votes.images[at] for at in firsts]
    features = None
    if read.features is not None and (table := read.features[0].features) is not None:
        features = table[sources[firsts]]
    return Dataset(
        names=[read.full_names[at] for at in firsts],
        attributes={name: Attribute(item_of[each.index], each.labels) for name, each in votes.attributes.items()},
        features=features,
        images=None if None in images else images,
        groups=_groups(votes.groups, item_of),
        paper=_own_split(read),
        card=Card(summary="A folder of judgements.", source=str(folder)),
    )


def _contents(paths: list[str]) -> Array:
    """The same value for files of the same content. Only those of equal size are read."""
    sizes = {path: Path(path).stat().st_size for path in paths}
    times = Counter(sizes.values())
    keys = {path: digest(image_bytes(path)) if times[size] > 1 else path for path, size in sizes.items()}
    return np.array([keys[path] for path in paths], object)


def _groups(groups: list[str], item_of: Array) -> Array | None:
    """Groups that share a picture are held out together."""
    group, distinct = pd.factorize(np.array(groups, object))
    if len(distinct) == 1:
        return None
    n = item_of.max() + 1
    joined = components(np.column_stack([item_of, n + group]), n + len(distinct))[:n]
    if not joined.any():
        remark(
            "The same images link all groups, so images are held out in place of groups. If a name means "
            "another picture in each group, pass --image '{group}/{name}'.",
            "yellow",
        )
    return joined


def _own_split(read: Folder) -> dict[str, FixedRows]:
    if read.tested is None:
        return {}
    rows, has_ties = {}, False
    for name, tested in read.tested.items():
        labels = read.votes.attributes[name].labels
        if not (labels[tested].any() and labels[~tested].any()):
            raise InputError(f"Your split leaves {name!r} with no ordered pair for training, or none for testing.")
        rows[name] = [(np.flatnonzero(~tested), np.flatnonzero(tested))]
        has_ties |= bool((labels == EQUAL).any())
    return dict.fromkeys(TASKS[: 1 + has_ties], FixedRows(rows))
