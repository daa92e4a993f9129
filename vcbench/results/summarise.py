"""Reduce a board's stored predictions to its summary."""

import json
from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean

import numpy as np

from vcbench.hashing import digest
from vcbench.pairs import Array
from vcbench.results import scores
from vcbench.results.agreement import Tallies
from vcbench.results.board import Board, Problem, Result, Row, Sizes
from vcbench.results.current import Cell, StoredBoard
from vcbench.results.resampling import resample


def summarise(stored: StoredBoard, repeats: Mapping[str, int] | None = None) -> Board:
    """`repeats` narrows it to some attributes, and the first few repeats of each."""
    rows = {
        method: Row(
            method,
            stored.key.features,
            each.plugin,
            each.version,
            each.citation,
            each.command,
            each.extraction_seconds,
        )
        for method, each in stored.entrants.items()
    }
    attributes, tested = {}, np.zeros(stored.units.max() + 1, bool)
    for attribute, count in (repeats or stored.repeats).items():
        cells = [cell for cell in stored.cells(attribute) if cell.draw.repeat < count]
        by_method = defaultdict(list)
        for cell in cells:
            if cell.job.refit < stored.entrants[cell.job.entrant.method].refits:
                by_method[cell.job.entrant.method].append(cell)
        complete = {}
        for method, row in rows.items():
            _note_circumstances(row, by_method[method])
            if problem := _problem(attribute, by_method[method], count * stored.entrants[method].refits):
                row.problems.append(problem)
            else:
                complete[method] = by_method[method]

        one_per_repeat = list({cell.draw.repeat: cell for cell in cells}.values())
        if not one_per_repeat:
            attributes[attribute] = Sizes(count)
            continue
        units = stored.units[np.concatenate([cell.draw.images for cell in one_per_repeat])]
        tested[units] = True
        attributes[attribute] = _sizes(count, one_per_repeat, units)
        if complete:
            changes = resample(units, np.concatenate([_influence(each) for each in complete.values()]))
            for (method, own), own_changes in zip(complete.items(), np.split(changes, len(complete)), strict=True):
                rows[method].results[attribute] = _result(own, own_changes)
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


def _sizes(repeats: int, cells: list[Cell], units: Array) -> Sizes:
    tallies = [Tallies.of(cell.draw.images, cell.draw.labels) for cell in cells]
    agreements = [share for each in tallies if (share := each.agreement) is not None]
    return Sizes(
        repeats,
        round(fmean(cell.job.train_pairs for cell in cells)),
        round(fmean(len(cell.draw.labels) for cell in cells)),
        round(fmean(cell.job.crossing_pairs for cell in cells)),
        int(np.count_nonzero(np.bincount(units.ravel()))),
        digest([cell.draw.pairs for cell in cells]),
        fmean(agreements) if agreements else None,
        fmean(each.ceiling for each in tallies) if agreements else None,
    )


def _influence(cells: list[Cell]) -> Array:
    """Of each test pair, repeat after repeat, on the mean over repeats and refits."""
    by_repeat: dict[int, Array] = {}
    for cell in cells:
        own = scores.influences(cell.draw.labels, cell.draw.predictions)
        by_repeat[cell.draw.repeat] = own + by_repeat.get(cell.draw.repeat, 0)
    return np.concatenate(list(by_repeat.values()), axis=1) / len(cells)


def _result(cells: list[Cell], changes: Array) -> Result:
    counts = [scores.confusion(cell.draw.labels, cell.draw.predictions) for cell in cells]
    accuracies = np.array([scores.accuracy(each) for each in counts])
    refits = np.array([cell.job.refit for cell in cells])
    seconds = [cell.draw.seconds or 0.0 for cell in cells]
    return Result(
        float(accuracies.mean()),
        fmean(map(scores.maa, counts)),
        np.sum(counts, axis=0),
        fmean(cell.job.fit_seconds or 0.0 for cell in cells),
        fmean(seconds),
        sum(seconds) / sum(len(cell.draw.labels) for cell in cells),
        (np.bincount(refits, accuracies) / np.bincount(refits)).tolist(),
        changes,
    )
