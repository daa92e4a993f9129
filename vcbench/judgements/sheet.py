"""Rows of a CSV file as spreadsheets save it and people type it."""

import csv
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from vcbench.errors import InputError

MAX_ROWS = 10_000_000
_SAMPLE_LINES = 200
_DELIMITERS = ("\t", ";", ",", "|")  # on a tie the first wins, since commas may be decimal
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b"))

Row = tuple[int, list[str]]  # its line number and cells


def clean(text: str) -> str:
    return unicodedata.normalize("NFC", text).translate(_INVISIBLE).strip()


def folded(text: str) -> str:
    """For matching words: without letter case, full-width forms or a closing full stop."""
    return unicodedata.normalize("NFKC", text).casefold().removesuffix(".")


def filled(cells: list[str]) -> int:
    """The number of cells up to the last one that holds something."""
    return next((size for size in range(len(cells), 0, -1) if cells[size - 1].strip()), 0)


class Sheet:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"There is no file {path}.")
        self.path = path
        with path.open("rb") as file:
            lines = 0
            while lines <= MAX_ROWS and (block := file.read(2**22)):
                lines += block.count(b"\n")
        if lines > MAX_ROWS:
            raise InputError(f"{path} has more than {MAX_ROWS:,} rows, which is the limit.")
        self.delimiter = self._find_delimiter()
        self.sample = list(islice(self.rows(), _SAMPLE_LINES))
        if not self.sample:
            raise InputError(f"{path} is empty.")

    def _find_delimiter(self) -> str:
        """The one that cuts the most lines into the same number of cells."""

        def agreement(delimiter: str) -> int:
            try:
                widths = Counter(len(cells) for _, cells in islice(self._read(delimiter, False), _SAMPLE_LINES))
            except csv.Error:
                return 0
            return max((times for width, times in widths.items() if width > 1), default=0)

        best = max(_DELIMITERS, key=agreement)
        return best if 2 * agreement(best) >= agreement(" ") else " "

    def rows(self) -> Iterator[Row]:
        """Those that hold something."""
        try:
            yield from self._read(self.delimiter, strict=True)
        except csv.Error as error:
            raise InputError(
                f"{self.path}, after line {self._line}: a quote is not closed properly ({error})."
            ) from error

    def _read(self, delimiter: str, strict: bool) -> Iterator[Row]:
        self._line = 0
        try:
            with self.path.open(encoding="utf-8-sig", newline="") as file:
                reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=strict)
                for cells in reader:
                    self._line = reader.line_num
                    if "".join(cells).strip():
                        yield reader.line_num, cells
        except UnicodeDecodeError as error:
            raise InputError(f'{self.path} is not UTF-8 text. In a spreadsheet, save it as "CSV UTF-8".') from error

    def below_title(self) -> list[Row]:
        """The sample from the first row that holds more than one cell."""
        holds = [sum(bool(cell.strip()) for cell in cells) for _, cells in self.sample]
        return self.sample[next((at for at, count in enumerate(holds) if count > 1), 0) :]
