"""More, less or equal for new pairs."""

from pathlib import Path

import numpy as np
import pandas as pd

from vcbench.dataset import Dataset
from vcbench.errors import InputError
from vcbench.judgements.items import Items
from vcbench.judgements.layout import Layout
from vcbench.judgements.problems import Problems
from vcbench.judgements.rows import Rows
from vcbench.margins import signed_margin
from vcbench.pairs import checked_labels
from vcbench.results.scores import CLASSES
from vcbench.use.newcomers import find_newcomers
from vcbench.use.training import Trainer, chosen_attributes


def predict_pairs(
    dataset: Dataset,
    method: str,
    file: Path,
    layout: Layout,
    place: Path,
    home: Path | None,
    attributes: list[str],
    features: str | None,
) -> pd.DataFrame:
    """Names are sought in `place`, and then in the data set's `home` folder or among its own items."""
    problems = Problems()
    rows = Rows.read({file: None}, layout, problems, labelled=False)
    items = Items.of(rows, layout)
    new = find_newcomers(dataset, items, place, home, features, problems)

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
