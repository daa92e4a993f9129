"""The figures that papers report. They are shown beside ours, and never ranked with them."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from vcbench.results.records import BoardKey

_IN_WHEEL = Path(__file__).with_name("published.csv")
_IN_CHECKOUT = Path(__file__).parents[2] / "leaderboard" / "published.csv"


@dataclass(frozen=True)
class Reported:
    dataset: str
    method: str
    ours: str  # our method that implements it, if any
    attribute: str  # empty for the mean
    accuracy: float
    source: str


def reported(board: BoardKey) -> list[Reported]:
    if (board.task, board.split) != ("ordered", "paper"):
        return []
    return [figure for figure in _all_reported() if figure.dataset == board.dataset]


@cache
def _all_reported() -> list[Reported]:
    with (_IN_WHEEL if _IN_WHEEL.exists() else _IN_CHECKOUT).open(encoding="utf-8", newline="") as file:
        return [Reported(accuracy=round(float(row.pop("percent")) / 100, 6), **row) for row in csv.DictReader(file)]
