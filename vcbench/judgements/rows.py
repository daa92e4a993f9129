"""The rows of one or more files of pairs, column by column."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vcbench.errors import InputError
from vcbench.judgements.columns import Cells, Column, read_cells
from vcbench.judgements.layout import Layout
from vcbench.judgements.problems import Problems
from vcbench.judgements.sheet import folded
from vcbench.pairs import Array

DEFAULT_ATTRIBUTE = "preferred"


@dataclass(frozen=True)
class Rows:
    files: list[Cells]
    names: Column  # with two codes for each row, left and right
    labels: list[Column]
    others: dict[str, Column]  # by role
    winner_first: bool

    @classmethod
    def read(cls, files: dict[Path, str | None], layout: Layout, problems: Problems, labelled: bool = True) -> "Rows":
        """`files` gives each one's side of the split, where that is not a column."""
        parts = [read_cells(path, layout, problems, labelled) for path in files]
        for part, side in zip(parts, files.values(), strict=True):
            if side is not None:
                part.by_role["split"] = [np.full(len(part.lines), side, object)]
            if part.by_role.keys() != parts[0].by_role.keys():
                raise InputError(f"{part.path} and {parts[0].path} do not have the same columns.")
        cells = {
            role: [np.concatenate(pieces) for pieces in zip(*(part.by_role[role] for part in parts), strict=True)]
            for role in parts[0].by_role
        }
        winner_first = "winner" in cells
        sides = [cells.pop(role)[0] for role in (("winner", "loser") if winner_first else ("left", "right"))]
        names = Column.of(np.column_stack(sides).ravel())
        labels = [Column.of(each) for each in cells.pop("label", [])]
        others = {role: Column.of(each) for role, (each,) in cells.items()}
        if "attribute" in others:
            others["attribute"] = others["attribute"].merged()
        rows = cls(parts, Column(names.codes.reshape(-1, 2), names.values), labels, others, winner_first)
        rows._check_blanks(layout, problems)
        return rows

    def _check_blanks(self, layout: Layout, problems: Problems) -> None:
        if "{group}" in layout.image and "group" not in self.others:
            raise InputError("--image uses {group}, but there is no group column. Name one with --columns group=A.")
        blank = np.array([not name for name in self.names.values])
        problems.add("an image's name is empty", np.flatnonzero(blank[self.names.codes].any(axis=1)), self.describe)
        for role in self.others.keys() & {"attribute", "group"}:
            column = self.others[role]
            problems.add(f"the {role} is empty", column.rows_where([not each for each in column.values]), self.describe)

    def __len__(self) -> int:
        return len(self.names.codes)

    def column(self, role: str, default: str) -> Column:
        return self.others.get(role) or Column(np.zeros(len(self), np.intp), [default])

    def place(self, row: int) -> str:
        for file in self.files:
            if row < len(file.lines):
                break
            row -= len(file.lines)
        return f"{file.path.name}, line {file.lines[row]}"

    def describe(self, row: int) -> str:
        left, right = (self.names.values[code] for code in self.names.codes[row])
        cells = [("left", left), ("right", right), *(("label", column[row]) for column in self.labels)]
        cells += [(role, column[row]) for role, column in self.others.items()]
        return f"{self.place(row)}: {', '.join(f'{role} {value!r}' for role, value in cells)}"

    def counts(self, problems: Problems) -> Array:
        column = self.column("count", "1")
        counts = [_count(value) for value in column.values]
        rows = column.rows_where([each is None for each in counts])
        problems.add("the count is not a plain whole number", rows, self.describe, "Write it with digits alone.")
        return np.array([each or 0 for each in counts])[column.codes]

    def tested(self, problems: Problems) -> Array | None:
        if (column := self.others.get("split")) is None:
            return None
        sides = [folded(value) for value in column.values]
        rows = column.rows_where([side not in ("train", "test") for side in sides])
        problems.add("the split is neither train nor test", rows, self.describe)
        return np.array([side == "test" for side in sides])[column.codes]


def _count(text: str) -> int | None:
    """3, 3.0 or 1.2e3, but not 1,000 or 1.000, which could be one vote or a thousand."""
    if not re.fullmatch(r"\+?\d{1,12}([.,]00?|(\.\d+)?e\+?0?\d)?", text, re.IGNORECASE):
        return None
    number = float(text.replace(",", "."))
    return int(min(number, 1e12)) if number.is_integer() else None


def pair_files(folder: Path, layout: Layout) -> dict[Path, str | None]:
    """Each file of pairs, and its side of the split where the file decides that."""

    def located(name: str) -> Path:
        return Path(name) if Path(name).is_file() and not (folder / name).is_file() else folder / name

    names = layout.pairs or ["pairs.csv"]
    if not layout.pairs and not (folder / "pairs.csv").is_file():
        if not (folder / "train.csv").is_file():
            raise InputError(f"{folder} has no pairs.csv. Name the file of judgements with --pairs.")
        names = ["train.csv", *["test.csv"] * (not layout.test_pairs)]
    if layout.test_pairs:
        return {located(name): side for side, own in (("train", names), ("test", layout.test_pairs)) for name in own}
    sides = [re.search(r"(?<![a-z])(train|test)", Path(name).name.lower()) for name in names]
    named = all(sides) and {side[1] for side in sides if side} == {"train", "test"}
    return {located(name): side[1] if named and side else None for name, side in zip(names, sides, strict=True)}
