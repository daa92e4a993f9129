"""A whole comparison: run it, write its table, and read its boards back."""

from dataclasses import dataclass
from pathlib import Path

from vcbench.files import replacing, write_csv
from vcbench.registry import Registry, load_plugins
from vcbench.results import table
from vcbench.results.board import Board
from vcbench.results.gather import open_boards
from vcbench.results.summarise import summarise
from vcbench.run.request import Request
from vcbench.run.runner import Tally, run


@dataclass(frozen=True)
class Comparison:
    tally: Tally
    boards: list[Board]  # those of this request, with every stored method that has their pairs


def run_comparison(request: Request, out: Path, registry: Registry | None = None) -> Comparison:
    tally = run(request, out, registry or load_plugins(request.plugins))
    asked = {entrant.board: entrant.repeats for entrant in tally.entrants}
    with open_boards([out]) as stored:
        with replacing(out / table.FILE_NAME) as file:
            write_csv(file, table.COLUMNS, table.table_rows(stored))
        by_key = {board.key: board for board in stored}
        return Comparison(tally, [summarise(by_key[key], repeats) for key, repeats in asked.items()])
