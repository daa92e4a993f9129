"""Collect boards from folders of results and files of summaries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from vcbench.errors import InputError
from vcbench.results import store, summary_file
from vcbench.results.board import Board
from vcbench.results.current import StoredBoard, stored_boards
from vcbench.results.summarise import summarise

ALL_FEATURES = "all features"


@contextmanager
def open_boards(folders: Iterable[Path]) -> Iterator[list[StoredBoard]]:
    with ExitStack() as stack:
        yield list(stored_boards([stack.enter_context(store.Store(folder)) for folder in folders]))


def has_store(source: Path) -> bool:
    return (source / store.FILE_NAME).is_file()


def gather(sources: Sequence[Path]) -> list[Board]:
    """Stores merge job by job, as shards do. Summaries then fill in the methods that those lack."""
    with open_boards(filter(has_store, sources)) as stored:
        boards = [summarise(board) for board in stored]
    beside_a_run = bool(boards)
    for source in sources:
        if has_store(source):
            continue
        file = source / summary_file.FILE_NAME if source.is_dir() else source
        if not file.is_file():
            raise InputError(f"{source} holds no results: no {store.FILE_NAME} and no {summary_file.FILE_NAME}.")
        for board in summary_file.load_boards(file):
            for row in board.rows:
                row.committed = beside_a_run
            twin = next((each for each in boards if (each.key, each.splits) == (board.key, board.splits)), None)
            if twin is None:
                boards.append(board)
            else:
                present = {row.method for row in twin.rows}
                twin.rows += [row for row in board.rows if row.method not in present]
    return boards


def across_features(boards: list[Board]) -> list[Board]:
    """One more board wherever several feature sets were run on the same pairs."""
    alike = defaultdict(list)
    for board in boards:
        alike[board.key._replace(features=ALL_FEATURES), board.splits].append(board)
    return [
        replace(group[0], key=key, rows=[row for board in group for row in board.rows])
        for (key, _), group in alike.items()
        if len(group) > 1
    ]
