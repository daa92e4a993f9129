"""Read features.csv (a name, then numbers) and features.npz (`names` and `features`)."""

import re
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np

from vcbench.errors import InputError
from vcbench.judgements.catalogue import Catalogue
from vcbench.judgements.problems import Problems
from vcbench.judgements.sheet import Row, Sheet, clean, filled
from vcbench.pairs import Array

_NOT_A_NUMBER = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?"}
_NAME_HEADINGS = {"", "name", "names", "image", "item", "id", "file", "filename"}
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+")


def feature_file(folder: Path) -> Path | None:
    files = [file for file in (folder / "features.csv", folder / "features.npz") if file.is_file()]
    if len(files) > 1:
        raise InputError(f"{folder} has both features.csv and features.npz. Keep one.")
    return files[0] if files else None


def read_features(path: Path, problems: Problems) -> Catalogue:
    names, features = _read_npz(path) if path.suffix.lower() == ".npz" else _read_csv(path, problems)
    rows: dict[str, int] = {}
    twins = [
        row
        for row, name in enumerate(names)
        if (first := rows.setdefault(name, row)) != row and not np.array_equal(features[first], features[row], True)
    ]
    problems.add(f"a name is in {path.name} twice, with different features", twins, lambda row: repr(names[row]))
    return Catalogue(str(path), list(rows), features if len(rows) == len(names) else features[list(rows.values())])


def _read_npz(path: Path) -> tuple[list[str], Array]:
    try:
        with np.load(path, allow_pickle=False) as content:
            names, features = content["names"].astype(str), content["features"]
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path} must hold the arrays `names` and `features`, with no pickle ({error}). "
            "Write it with np.savez(path, names=np.array(names, dtype=str), features=features)."
        ) from error
    if (
        features.ndim != 2
        or names.shape != features.shape[:1]
        or features.dtype.kind not in "biuf"
        or not features.size
    ):
        raise InputError(
            f"{path} needs a row of numbers for each name; it has {names.shape} names and {features.shape} features."
        )
    return [clean(name) for name in names.tolist()], features


def _read_csv(path: Path, problems: Problems) -> tuple[list[str], Array]:
    sheet = Sheet(path)
    first_line, start, stop = _extent(sheet)
    names, rows = [], []
    uneven: list[int] = []
    wordy: dict[int, str] = {}
    marks: dict[str, tuple[int, str]] = {}  # where each way of writing a number was first seen
    for line, cells in sheet.rows():
        if line < first_line:
            continue
        if not filled(cells) <= stop <= len(cells):
            uneven.append(line)
            continue
        texts = cells[start + 1 : stop]
        _note_marks(texts, line, marks)
        try:
            rows.append(np.array(texts, float))
        except ValueError:
            numbers = [_number(text) for text in texts]
            if None in numbers:
                wordy[line] = texts[numbers.index(None)]
            rows.append(np.array([0.0 if number is None else number for number in numbers]))
        names.append(clean(cells[start]))

    problems.add(f"not a name and {stop - start - 1} numbers", uneven, lambda line: f"{path.name}, line {line}")
    problems.add("a feature is not a number", list(wordy), lambda line: f"{path.name}, line {line}: {wordy[line]!r}")
    commas = marks.get("comma") or marks.get("thousands")
    if commas and ("point" in marks or ("comma" not in marks and sheet.delimiter != ";")):
        raise InputError(
            f"{path}, line {commas[0]}: the comma in {commas[1]!r} could mark decimals or thousands. "
            "Write all numbers with a decimal point and no other mark."
        )
    if not rows:
        raise InputError(f"{path} has no rows of a name and then numbers.")
    return names, np.array(rows)


def _extent(sheet: Sheet) -> tuple[int, int, int]:
    """The first line of data, the names' column, and the end of the last column."""

    def is_data(row: Row) -> bool:
        return any(np.isfinite(_number(cell) or 0) and _number(cell) is not None for cell in row[1][1:] if cell.strip())

    rows = sheet.below_title()
    stop = Counter(filled(cells) for _, cells in rows).most_common(1)[0][0]
    rows = rows[next((at for at, row in enumerate(rows) if is_data(row) and len(row[1]) >= stop), 0) :]
    start = min(next(at for at, cell in enumerate(cells) if cell.strip()) for _, cells in rows)
    cells = [clean(cell).casefold() for cell in rows[0][1][start:stop]]
    counting = any(cells[1:] == [str(n) for n in range(base, base + len(cells) - 1)] for base in (0, 1))
    if stop - start < 2:
        raise InputError(f"{sheet.path} needs a name and then at least one number in each row.")
    return rows[0][0] + (counting and cells[0] in _NAME_HEADINGS), start, stop


def _number(text: str) -> float | None:
    text = clean(text)
    try:
        return np.nan if text.casefold() in _NOT_A_NUMBER else float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None


def _note_marks(texts: list[str], line: int, marks: dict[str, tuple[int, str]]) -> None:
    if "point" not in marks and (text := next((each for each in texts if "." in each), None)):
        marks["point"] = line, text
    if "comma" not in marks and "," in "".join(texts):
        for text in texts:
            if "," in text:
                marks.setdefault("thousands" if _THOUSANDS.fullmatch(text.strip()) else "comma", (line, text))
