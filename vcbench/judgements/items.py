"""The items that some rows compare, and where each one's image or features are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from vcbench.judgements.catalogue import AMBIGUOUS, MISSING, OUTSIDE, Catalogue
from vcbench.judgements.layout import Layout
from vcbench.judgements.problems import Problems
from vcbench.judgements.rows import Rows
from vcbench.pairs import Array


@dataclass(frozen=True)
class Items:
    """Each distinct name of each group, in order of first appearance."""

    rows: Rows
    index: Array  # each row's two items
    names: list[str]
    groups: list[str]
    full_names: list[str]  # as --image builds them

    @classmethod
    def of(cls, rows: Rows, layout: Layout) -> "Items":
        group, n_names = rows.column("group", ""), len(rows.names.values)
        index, keys = pd.factorize((group.codes[:, None] * n_names + rows.names.codes).ravel())
        groups = [group.values[at] for at in keys // n_names]
        names = [rows.names.values[at] for at in keys % n_names]
        return cls(rows, index.reshape(-1, 2), names, groups, list(map(layout.item_name, groups, names)))

    def check(self, catalogue: Catalogue, found: Array, problems: Problems) -> Array:
        """Report the rows whose items cannot be used, and return a mask of the others."""
        defects = catalogue.defects(np.unique(found[found >= 0]).tolist())
        what = "an image" if catalogue.features is None else "an item"
        named = np.array([bool(name) for name in self.names])  # An empty name is reported as such.
        broken = "an image cannot be read" if catalogue.features is None else "an item has features that are NaN"
        causes = [
            (found == MISSING, f"{what} is missing from {catalogue.place}", "", "missing"),
            (found == AMBIGUOUS, f"a name fits several in {catalogue.place}", "Write it in full.", None),
            (
                found == OUTSIDE,
                f"a name or a link leads outside {catalogue.place}",
                "Copy the image into it.",
                None,
            ),
            (np.isin(found, list(defects)), broken, "", "corrupt"),
        ]
        usable = np.ones(len(self.index), bool)
        for flagged, cause, advice, drop in causes:
            hit = (flagged & named)[self.index]

            def example(row: int, hit: Array = hit) -> str:
                item = self.index[row, hit[row].argmax()]
                return f"{self.rows.place(row)}: {defects.get(found[item], repr(self.full_names[item]))}"

            problems.add(cause, np.flatnonzero(hit.any(axis=1)), example, advice, drop)
            usable &= ~hit.any(axis=1)
        return usable
