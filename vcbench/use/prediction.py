"""More, less or equal for new pairs."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from vcbench.dataset import Dataset
from vcbench.errors import InputError
from vcbench.judgements.catalogue import MISSING, Catalogue
from vcbench.judgements.items import Items
from vcbench.judgements.layout import Layout
from vcbench.judgements.problems import Problems
from vcbench.judgements.rows import Rows
from vcbench.margins import signed_margin
from vcbench.pairs import Array, checked_labels
from vcbench.results.scores import CLASSES
from vcbench.use.newcomers import Newcomers, admit, catalogues_at, features_for
from vcbench.use.training import Trainer, chosen_attributes


def predict_pairs(
    dataset: Dataset,
    method: str,
    file: Path,
    place: Path | None,
    attributes: list[str],
    features: str | None,
    layout: Layout,
) -> pd.DataFrame:
    """Names are sought in `place`, or else beside the file, and then among the data set's own items."""
    problems = Problems()
    rows = Rows.read({file: None}, layout, problems, labelled=False)
    items = Items.of(rows, layout)
    new = _newcomers(dataset, items, catalogues_at(place or file.parent, problems), features, problems)

    asked = {name: np.arange(len(rows)) for name in chosen_attributes(dataset.attributes, attributes)}
    if column := rows.others.get("attribute"):
        named = chosen_attributes(dataset.attributes, column.values)
        asked = {name: np.flatnonzero(column.codes == code) for code, name in enumerate(named) if name in asked}
    trainer, names, frames = Trainer(method, dataset, new.training), np.array(items.names, object), []
    for attribute, own in asked.items():
        model, index = trainer.on_everything(attribute), items.index[own]
        pairs = trainer.pairs(new.matrix, index, new.images, attribute).compact()
        labels = checked_labels(model.predict(pairs), len(pairs), "Predictions")
        answer = {"attribute": attribute, "left": names[index[:, 0]], "right": names[index[:, 1]]}
        answer |= {"label": np.array(CLASSES)[labels + 1], "margin": signed_margin(model, pairs)}
        if hasattr(model, "predict_proba"):
            chances = np.asarray(model.predict_proba(pairs))
            answer |= {f"p_{name}": chances @ (np.asarray(model.classes_) == at - 1) for at, name in enumerate(CLASSES)}
        if "group" in rows.others:
            answer["group"] = np.array(items.groups, object)[index[:, 0]]
        frames.append(pd.DataFrame(answer, index=own))
    if not frames:
        raise InputError(f"No row of {file} is of the chosen attributes.")
    return pd.concat(frames).sort_index(kind="stable").reset_index(drop=True)


def _newcomers(
    dataset: Dataset, items: Items, nearby: list[Catalogue], wanted: str | None, problems: Problems
) -> Newcomers:
    known = [str(name) for name in dataset.names]
    new_tables, new_images = (
        [each for each in nearby if (each.features is None) == is_images] for is_images in (False, True)
    )
    tables = [
        *new_tables,
        *[Catalogue("the data set", known, dataset.features)] * (dataset.features is not None),
    ]
    pictures = [
        *new_images,
        *[Catalogue("the data set", known, images=dataset.images)] * (dataset.images is not None),
    ]
    # A new picture that shares its name with a training item must not be answered from that item's features.
    only_pictured = not new_tables and any((each.find(items.full_names) >= 0).any() for each in new_images)
    if only_pictured and dataset.images is None:
        raise InputError(
            "The data set has only features, so the new items need a file of the same features, not images."
        )
    name, needs_features, needs_images = features_for(dataset, wanted, have_features=not only_pictured)

    def gather(catalogues: list[Catalogue], needed: bool) -> Any:
        if not catalogues:
            return None
        joined, found = _first_found(catalogues, items.full_names)
        if needed:
            items.check(joined, found, problems)
        if (found < 0).any():
            return None
        return joined.features[found] if joined.features is not None else [joined.images[at] for at in found]  # type: ignore[index]

    features = gather(tables, True) if needs_features else None
    images = gather(pictures, needs_images)
    problems.stop_if_any()
    return admit(dataset, name, features, images)


def _first_found(catalogues: list[Catalogue], names: list[str]) -> tuple[Catalogue, Array]:
    """One catalogue of all the items, and each name's position in the first part that knows it."""
    found, start = np.full(len(names), MISSING), 0
    for catalogue in catalogues:
        own = catalogue.find(names)
        found = np.where(found == MISSING, np.where(own >= 0, own + start, own), found)
        start += len(catalogue.names)
    joined = Catalogue(
        " and ".join(each.place for each in catalogues), [name for each in catalogues for name in each.names]
    )
    tables = [each.features for each in catalogues if each.features is not None]
    if len({table.shape[1] for table in tables}) > 1:
        raise InputError(
            f"The new items have {tables[0].shape[1]} features each; the data set's have {tables[-1].shape[1]}."
        )
    if tables:
        joined.features = np.concatenate(tables)
    else:
        joined.images = [image for each in catalogues if each.images is not None for image in each.images]
    return joined, found
