"""Reduce a board's stored predictions to its summary, a few draws at a time."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from statistics import fmean

import numpy as np

from vcbench.hashing import digest
from vcbench.pairs import Array
from vcbench.results import scores
from vcbench.results.agreement import Tallies
from vcbench.results.board import Board, Problem, Result, Row, Sizes
from vcbench.results.current import Cell, StoredBoard
from vcbench.results.records import Draw
from vcbench.results.resampling import resample

_REPEATS_AT_ONCE = 20


def summarise(stored: StoredBoard, repeats: Mapping[str, int] | None = None) -> Board:
    """`repeats` narrows it to some attributes, and the first few repeats of each."""
    rows = {
        method: Row(
            method, stored.key.features, each.plugin, each.version, each.citation, each.command, each.extraction_seconds
        )
        for method, each in stored.entrants.items()
    }
    attributes, tested = {}, np.zeros(stored.units.max() + 1, bool)
    for attribute, count in (repeats or stored.repeats).items():
        by_method = defaultdict(list)
        for cell in stored.cells(attribute):
            if cell.repeat < count and cell.job.refit < stored.entrants[cell.job.entrant.method].refits:
                by_method[cell.job.entrant.method].append(cell)
        complete = {}
        for method, row in rows.items():
            _note_circumstances(row, by_method[method])
            if problem := _problem(attribute, by_method[method], count * stored.entrants[method].refits):
                row.problems.append(problem)
            else:
                complete[method] = by_method[method]
        for method, result in _results(complete, stored.units).items():
            rows[method].results[attribute] = result
        one_per_repeat = {cell.repeat: cell for cells in by_method.values() for cell in cells}
        attributes[attribute] = _sizes(
            count, [one_per_repeat[at] for at in sorted(one_per_repeat)], stored.units, tested
        )
    caveat = next(iter(stored.entrants.values())).caveat
    return Board(stored.key, caveat, int(tested.sum()), attributes, list(rows.values()))


def _note_circumstances(row: Row, cells: list[Cell]) -> None:
    machines = {cell.job.machine for cell in cells if cell.job.machine}
    row.hardware = sorted({*row.hardware, *(json.loads(machine)["hardware"] for machine in machines)})
    row.says_equal |= any(cell.job.says_equal for cell in cells)


def _problem(attribute: str, cells: list[Cell], expected: int) -> Problem | None:
    if unwell := [cell.job for cell in cells if cell.job.status != "ok"]:
        job = min(unwell, key=lambda job: job.status == "skipped")
        return Problem(attribute, job.status, job.cause)
    if len(cells) < expected:
        return Problem(attribute, "missing", f"{expected - len(cells)} of {expected} test draws were not run.")
    return None


def _sizes(repeats: int, cells: list[Cell], units: Array, tested: Array) -> Sizes:
    """It also marks in `tested` the units that these cells test."""
    if not cells:
        return Sizes(repeats)
    own, splits, sizes, agreements, ceilings = np.zeros_like(tested), [], [], [], []
    for draw in (cell.read() for cell in cells):
        own[units[draw.images]] = True
        splits.append(draw.pairs)
        sizes.append(len(draw.labels))
        tallies = Tallies.of(draw.images, draw.labels)
        ceilings.append(tallies.ceiling)
        if (agreement := tallies.agreement) is not None:
            agreements.append(agreement)
    tested |= own
    return Sizes(
        repeats,
        round(fmean(cell.job.train_pairs for cell in cells)),
        round(fmean(sizes)),
        round(fmean(cell.job.crossing_pairs for cell in cells)),
        int(own.sum()),
        digest(splits),
        fmean(agreements) if agreements else None,
        fmean(ceilings) if agreements else None,
    )


@dataclass
class _Sums:
    """Of one method, over its repeats and refits."""

    confusion: Array = field(default_factory=lambda: np.zeros((3, 3), int))
    accuracies: dict[int, list[float]] = field(default_factory=lambda: defaultdict(list))  # by refit
    maa: float = 0.0
    fit_seconds: float = 0.0
    predict_seconds: float = 0.0

    def add(self, cell: Cell, draw: Draw) -> None:
        counts = scores.confusion(draw.labels, draw.predictions)
        self.confusion += counts
        self.accuracies[cell.job.refit].append(scores.accuracy(counts))
        self.maa += scores.maa(counts)
        self.fit_seconds += cell.job.fit_seconds or 0.0
        self.predict_seconds += draw.seconds or 0.0

    def result(self, changes: Array) -> Result:
        count = sum(map(len, self.accuracies.values()))
        by_refit = [fmean(each) for each in self.accuracies.values()]
        return Result(
            fmean(by_refit),
            self.maa / count,
            self.confusion,
            self.fit_seconds / count,
            self.predict_seconds / count,
            self.predict_seconds / int(self.confusion.sum()),
            by_refit,
            changes / count,
        )


def _results(complete: dict[str, list[Cell]], units: Array) -> dict[str, Result]:
    """The methods all have the same repeats, so each batch of test pairs is resampled once for all."""
    if not complete:
        return {}
    sums, changes = {method: _Sums() for method in complete}, np.zeros(1)
    batches = (groupby(cells, lambda cell: cell.repeat // _REPEATS_AT_ONCE) for cells in complete.values())
    for batch in zip(*batches, strict=True):
        images: dict[int, Array] = {}
        influences = []
        for own, (_, cells) in zip(sums.values(), batch, strict=True):
            by_repeat: dict[int, Array] = {}
            for cell in cells:
                own.add(cell, draw := cell.read())
                images[cell.repeat] = draw.images
                by_repeat[cell.repeat] = scores.influences(draw.labels, draw.predictions) + by_repeat.get(
                    cell.repeat, 0
                )
            influences.append(np.hstack(list(by_repeat.values())))
        changes = changes + resample(units[np.concatenate(list(images.values()))], np.vstack(influences))
    return {method: sums[method].result(own) for method, own in zip(sums, np.split(changes, len(sums)), strict=True)}
