"""Choose, among all that some folders hold, the results that belong together.

The job that was run or reused last sets the version of a board's data, of each split and of each method's
code. Results of other versions stay in the store, and out of every table.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from vcbench.pairs import Array
from vcbench.results.board import Board
from vcbench.results.records import BoardKey, Draw, Entrant, JobRecord
from vcbench.results.store import Store


@dataclass(frozen=True, slots=True)
class Cell:
    """One method on one test draw. Its arrays stay in the store until they are read."""

    store: Store
    job: JobRecord
    repeat: int

    def read(self) -> Draw:
        return self.store.draw(self.job.key, self.repeat)


@dataclass
class StoredBoard:
    key: BoardKey
    units: Array
    entrants: dict[str, Entrant] = field(default_factory=dict)  # by method
    repeats: dict[str, int] = field(default_factory=dict)  # by attribute: what a complete method has
    _jobs: dict[str, list[tuple[Store, JobRecord]]] = field(default_factory=lambda: defaultdict(list))

    def cells(self, attribute: str) -> list[Cell]:
        splits: dict[int, str] = {}
        cells: dict[tuple[int, str, int], Cell] = {}
        for store, job in self._jobs[attribute]:
            for repeat, pairs in store.splits(job.key):
                if splits.setdefault(repeat, pairs) == pairs:
                    cells.setdefault((repeat, job.entrant.method, job.refit), Cell(store, job, repeat))
        return [cells[place] for place in sorted(cells)]

    def answers(self, method: str, within: Board) -> dict[tuple[str, int], Cell]:
        """One method's good results, by attribute and repeat, as far as a summary of this board reaches."""
        return {
            (attribute, cell.repeat): cell
            for attribute, sizes in within.attributes.items()
            for cell in self.cells(attribute)
            if (cell.job.entrant.method, cell.job.status, cell.job.refit) == (method, "ok", 0)
            and cell.repeat < sizes.repeats
        }


def stored_boards(stores: Sequence[Store]) -> Iterator[StoredBoard]:
    entrants: dict[BoardKey, list[tuple[Store, Entrant]]] = defaultdict(list)
    jobs: dict[BoardKey, list[tuple[Store, JobRecord]]] = defaultdict(list)
    for store in stores:
        for job in store.jobs():
            jobs[job.entrant.board].append((store, job))
        for entrant in store.entrants().values():
            entrants[entrant.board].append((store, entrant))
    for key, entered in entrants.items():
        yield _board(entered, sorted(jobs[key], key=lambda each: -each[1].used_at))


def _board(entered: list[tuple[Store, Entrant]], newest_first: list[tuple[Store, JobRecord]]) -> StoredBoard:
    store, latest = (newest_first[0][0], newest_first[0][1].entrant) if newest_first else entered[-1]

    def is_current(entrant: Entrant) -> bool:
        return (entrant.labels, entrant.inputs) == (latest.labels, latest.inputs)

    board = StoredBoard(latest.board, store.units(latest.labels))
    for _, entrant in entered:
        if is_current(entrant):
            board.entrants[entrant.method] = entrant
            for attribute, repeats in entrant.repeats.items():
                board.repeats[attribute] = max(repeats, board.repeats.get(attribute, 0))
    code: dict[str, dict[str, str]] = {}
    for store, job in newest_first:
        if not is_current(job.entrant):
            continue
        if job.entrant.method not in code:
            board.entrants[job.entrant.method] = job.entrant
        version = code.setdefault(job.entrant.method, {})
        if all(version.get(name, key) == key for name, key in job.code.items()):
            version.update(job.code)
            board._jobs[job.attribute].append((store, job))
    return board
