"""Find the columns of a file of pairs, and read them."""

from array import array
from collections import Counter
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path

import numpy as np
import pandas as pd

from vcbench.errors import InputError
from vcbench.judgements.layout import ROLES, Layout
from vcbench.judgements.problems import Problems
from vcbench.judgements.sheet import Row, Sheet, clean, filled, folded
from vcbench.pairs import Array

_NO_HEADER = "If the file has no header that fits, pass --no-header and, say, --columns left=1,right=2,label=3."


@dataclass(frozen=True)
class Column:
    """Text with few distinct values, so that each is cleaned and looked up once."""

    codes: Array
    values: list[str]

    @classmethod
    def of(cls, cells: Array) -> "Column":
        codes, values = pd.factorize(cells)
        merged, cleaned = pd.factorize(np.array([clean(value) for value in values], object))
        return cls(merged[codes], list(cleaned))

    def __getitem__(self, row: int) -> str:
        return self.values[self.codes[row]]

    def merged(self) -> "Column":
        """Values that are the same word become their first spelling."""
        merged, _ = pd.factorize(np.array([folded(value) for value in self.values], object))
        return Column(merged[self.codes], [self.values[at] for at in np.unique(merged, return_index=True)[1]])

    def rows_where(self, flags: list[bool]) -> Array:
        """The rows whose value is flagged."""
        return np.flatnonzero(np.array(flags, bool)[self.codes])


@dataclass(frozen=True)
class Cells:
    """The wanted cells of one file."""

    path: Path
    lines: Array
    by_role: dict[str, list[Array]]


def read_cells(path: Path, layout: Layout, problems: Problems, labelled: bool = True) -> Cells:
    sheet = Sheet(path)
    header, first_line, width = _find_header(sheet, layout, problems)
    positions = _positions(path, header, layout, width, labelled)
    wanted = [position for group in positions.values() for position in group]
    pick, lines, kept, overlong = itemgetter(*wanted), array("q"), [], []
    for line, cells in sheet.rows():
        if line < first_line:
            continue
        if len(cells) != width:
            if filled(cells) > width:
                overlong.append(line)
            cells += [""] * (width - len(cells))
        lines.append(line)
        kept.extend(pick(cells))
    advice = f"Put quotes around a cell that holds {sheet.delimiter!r}."
    problems.add(f"more than {width} cells", overlong, lambda line: f"{path.name}, line {line}", advice)
    if not lines:
        raise InputError(f"{path} has no rows below its header.")
    table = iter(np.array(kept, object).reshape(len(lines), -1).T)
    by_role = {role: [next(table) for _ in group] for role, group in positions.items()}
    if header is not None:
        _refuse_data_as_header(path, header, positions, by_role, layout)
    return Cells(path, np.array(lines), by_role)


def _find_header(sheet: Sheet, layout: Layout, problems: Problems) -> tuple[list[str] | None, int, int]:
    """The header's names, the first line of data, and the number of columns."""
    rows = sheet.below_title()

    def usual_width(of: list[Row]) -> int:
        return Counter(len(cells) for _, cells in of).most_common(1)[0][0]

    if layout.no_header:
        width = usual_width(rows)
        line, cells = rows[0]
        if not filled(cells) <= width <= len(cells):
            problems.notes.append(
                f"Line {line} of {sheet.path.name} does not fit the rows below it, and was passed over."
            )
            line += 1
        return None, line, width

    sought = {name.casefold() for names in layout.columns.values() for name in names if not name.isdigit()} | set(ROLES)
    named = (at for at, (_, cells) in enumerate(rows[:20]) if len(sought & {clean(c).casefold() for c in cells}) > 1)
    at = next(named, 0)
    (line, header), below = rows[at], rows[at + 1 :]
    if below:
        longest_usual = Counter(filled(cells) for _, cells in below).most_common(1)[0][0]
        if usual_width(below) < filled(header) or longest_usual > len(header):
            raise InputError(
                f"The header of {sheet.path} (line {line}) has {filled(header)} names, but its rows have "
                f"{usual_width(below)} cells. {_NO_HEADER}"
            )
    return [clean(name) for name in header], line + 1, len(header)


def _positions(
    path: Path, header: list[str] | None, layout: Layout, width: int, labelled: bool
) -> dict[str, list[int]]:
    names = [name.casefold() for name in header or ()]
    listing = f"Its columns are: {', '.join(header)}." if header else f"It has {width} columns, numbered from 1."

    def position(name: str) -> int:
        if names.count(name.casefold()) > 1:
            raise InputError(f"{path} has two columns called {name!r}. Choose one by its number with --columns.")
        if name.isdecimal() and 1 <= int(name) <= width:
            return int(name) - 1
        if name.casefold() not in names:
            raise InputError(f"{path} has no column {name!r}. {listing} {_NO_HEADER * bool(header)}".strip())
        return names.index(name.casefold())

    found = {role: [position(name) for name in given] for role, given in layout.columns.items()}
    taken = {at for group in found.values() for at in group}
    found |= {
        role: [position(role)] for role in ROLES if role in names and role not in found and position(role) not in taken
    }
    if header is None and not found:
        found = {role: [at] for at, role in enumerate(ROLES[: min(width, 3)])}
    if {"winner", "loser"} <= (layout.columns.keys() if "left" in found else found.keys()):
        found = {role: at for role, at in found.items() if role not in ("left", "right")}
        needed = ["winner", "loser"]
    else:
        if "winner" in found and "label" not in found:
            found["label"] = found["winner"]
        found = {role: at for role, at in found.items() if role not in ("winner", "loser")}
        needed = ["left", "right", *["label"] * labelled]
    if lacking := [role for role in needed if role not in found]:
        raise InputError(
            f"{path} has no column for {' or '.join(lacking)}. {listing} "
            f"Name them with --columns left=A,right=B,label=C. {_NO_HEADER * bool(header)}".strip()
        )
    for role, group in found.items():
        if role != "label" and len(group) > 1:
            raise InputError(f"In --columns, only label can be several columns; {role} cannot.")
    return found


def _refuse_data_as_header(
    path: Path,
    header: list[str],
    positions: dict[str, list[int]],
    cells: dict[str, list[Array]],
    layout: Layout,
) -> None:
    """With columns chosen by number, a first row of data could pass for a header and be lost."""
    for role, given in layout.columns.items():
        for name, at, column in zip(given, positions.get(role, ()), cells.get(role, ()), strict=False):
            peers = [column] if role == "label" else [cells[each][0] for each in cells if each != "label"]
            is_value = any((peer == header[at]).any() for peer in peers)
            if name.isdecimal() and is_value and header[at].casefold() not in (role, "winner", "loser"):
                raise InputError(
                    f"The first row of {path} looks like data, not a header: {header[at]!r} is also a value. "
                    "Pass --no-header."
                )
