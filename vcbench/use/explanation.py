"""Pictures of why methods answer as they do (Figures 4 and 5 of Yu and Grauman, CVPR 2014)."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vcbench.dataset import Dataset
from vcbench.defaults import DEFAULTS
from vcbench.errors import InputError
from vcbench.features import compute_features
from vcbench.margins import signed_margin
from vcbench.pairs import LESS, Array
from vcbench.splits import Sample, Splitter
from vcbench.use.pictures import Tile, draw_sheet
from vcbench.use.training import Trainer, chosen_attributes

_SHOWN = 5


def explain_methods(
    dataset: Dataset,
    methods: Sequence[str],
    attribute: str | None,
    features: str | None,
    pair: int,
    out: Path,
) -> list[Path]:
    """On the first repeat of the data set's default split."""
    images = dataset.images
    if images is None:
        raise InputError("explain draws pictures, and this data set lacks images for some or all of its items.")
    if len(methods) not in (0, 2):
        raise InputError("Name two methods to set against each other, or none.")
    attribute = chosen_attributes(dataset.attributes, [attribute] if attribute else [])[0]
    fold = next(iter(Splitter(dataset, attribute, "ordered", dataset.splits[0], requested_repeats=1)))
    test = fold.tests[0]
    if not 1 <= pair <= len(test.labels):
        raise InputError(f"--pair must be from 1 to {len(test.labels)}, the number of test pairs.")

    def tile(sample: Sample, row: int, note: str = "") -> Tile:
        items = sample.items[sample.index[row, :: -1 if sample.labels[row] == LESS else 1]]
        return Tile(
            [images[item] for item in items],
            f"{' > '.join(str(dataset.names[item]) for item in items)}\n{note}",
        )

    local, rivals = methods or DEFAULTS["explain"]["neighbors"], methods or DEFAULTS["explain"]["rivals"]
    computed = compute_features(dataset, features)
    right: dict[str, Array] = {}
    neighbors = [(f"Test pair {pair}", [tile(test, pair - 1)])]
    for method in dict.fromkeys([*local, *rivals]):
        trainer = Trainer(method, dataset, computed)
        (model, train), queries = trainer.fitted(fold.train, attribute), trainer.pairs_of(test, attribute)
        right[method] = np.sign(signed_margin(model, queries)) == test.labels
        if method in local and hasattr(model, "neighbors"):
            nearest = model.neighbors(queries[[pair - 1]], _SHOWN)[0]
            verdict = "right" if right[method][pair - 1] else "wrong"
            neighbors.append(
                (
                    f"Nearest training pairs for {method}, which is {verdict}",
                    [tile(train, row) for row in nearest],
                )
            )

    one, other = rivals
    cases = {
        f"{one} is right and {other} wrong": right[one] & ~right[other],
        f"{other} is right and {one} wrong": ~right[one] & right[other],
        "Both are wrong": ~right[one] & ~right[other],
    }
    disagreements = [
        (
            f"{case}: {rows.sum():,} of {len(rows):,}",
            [tile(test, row, f"test pair {row + 1}") for row in np.flatnonzero(rows)[:_SHOWN]],
        )
        for case, rows in cases.items()
    ]
    title = f"In each pair, the left image was judged more {attribute!r}"
    sheets = {"neighbors.png": neighbors, "disagreements.png": disagreements}
    return [draw_sheet(title, rows, out / name) for name, rows in sheets.items() if len(rows) > 1]
