"""Rank judged items from their votes, or new items with a trained method."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from vcbench.console import remark
from vcbench.dataset import Dataset
from vcbench.errors import InputError, unknown
from vcbench.graph import components
from vcbench.judgements.problems import Problems
from vcbench.judgements.votes import Votes
from vcbench.margins import signed_margin
from vcbench.pairs import Array
from vcbench.use.newcomers import admit, catalogues_at, features_for
from vcbench.use.strengths import MODELS, hodge
from vcbench.use.training import Trainer, chosen_attributes

_ROUNDS_PER_DOUBLING = 3


@dataclass(frozen=True)
class Ranking:
    table: pd.DataFrame  # attribute, group, name and score, indexed by item
    images: Sequence[Any]  # each item's, or None


def rank_judged(votes: Votes, attributes: list[str], by: str) -> Ranking:
    if by not in MODELS:
        raise unknown("ranking model", by, MODELS)
    frames, names, groups = [], np.array(votes.names, object), np.array(votes.groups, object)
    for name in chosen_attributes(votes.attributes, attributes):
        attribute = votes.attributes[name]
        used = np.flatnonzero(np.bincount(attribute.index.ravel()))
        scores = MODELS[by](attribute.index, attribute.labels, len(names))
        frames.append(_ordered(name, groups[used], names[used], scores[used], used))
        islands = len(np.unique(components(attribute.index, len(names))[used]))
        if islands > len(set(groups[used])):
            remark(
                f"No pair connects the {islands:,} parts of {name!r}, so scores compare only within a part.",
                "yellow",
            )
    return Ranking(pd.concat(frames), votes.images)


def rank_new(
    dataset: Dataset,
    method: str,
    place: Path,
    attributes: list[str],
    features: str | None,
    drop: Sequence[str],
) -> Ranking:
    """Least squares on predicted margins. For a method with one score per image, that gives back its scores."""
    problems = Problems(drop)
    nearby = {each.features is None: each for each in catalogues_at(place, problems)}
    name, needs_features, needs_images = features_for(dataset, features, have_features=False in nearby)
    table, pictures = nearby.get(False) if needs_features else None, nearby.get(True)
    lead = table or pictures
    if lead is None or (needs_features and table is None) or (needs_images and pictures is None):
        raise InputError(f"{place} holds no {'file of features' if needs_features and table is None else 'images'}.")
    defects = lead.defects(range(len(lead.names)))
    problems.add("an item cannot be read", list(defects), defects.__getitem__, drop="corrupt")
    kept = [at for at in range(len(lead.names)) if at not in defects]
    names = [lead.names[at] for at in kept]
    images = [None] * len(kept) if pictures is None else pictures.images_at(pictures.find(names))
    lacking = [at for at, image in enumerate(images) if image is None and needs_images]
    problems.add(f"an image is missing from {place}, or is a link that leads outside it", lacking, names.__getitem__)
    problems.conclude()
    if len(names) < 2:
        raise InputError(f"{place} must hold at least two items to rank.")

    own_features = None if table is None or table.features is None else table.features[kept]
    new = admit(dataset, name, own_features, None if None in images else images)
    trainer, index, frames = Trainer(method, dataset, new.training), tournament(len(names)), []
    for attribute in chosen_attributes(dataset.attributes, attributes):
        margins = signed_margin(
            trainer.on_everything(attribute), trainer.pairs(new.matrix, index, new.images, attribute)
        )
        frames.append(_ordered(attribute, "", names, hodge(index, margins, len(names)), np.arange(len(names))))
    return Ranking(pd.concat(frames), images)


def tournament(n_items: int) -> Array:
    """O(n log n) pairs: random cycles through all items, so that each is first as often as second."""
    rounds = _ROUNDS_PER_DOUBLING * math.ceil(math.log2(n_items))
    if n_items <= 2 * rounds:
        return np.argwhere(~np.eye(n_items, dtype=bool))
    rng = np.random.default_rng(0)
    cycles = (rng.permutation(n_items) for _ in range(rounds))
    return np.concatenate([np.column_stack([cycle, np.roll(cycle, 1)]) for cycle in cycles])


def _ordered(attribute: str, groups: Any, names: Any, scores: Array, items: Array) -> pd.DataFrame:
    frame = pd.DataFrame({"attribute": attribute, "group": groups, "name": names, "score": scores}, index=items)
    return frame.sort_values(["group", "score"], ascending=[True, False], kind="stable")
