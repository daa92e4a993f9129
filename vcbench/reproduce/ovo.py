"""The tables of the OVO paper (doi:10.1007/978-3-319-75786-5_7), and a test of each of its claims."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from scipy import stats

from vcbench.report.markup import markdown_table, markdown_text
from vcbench.report.words import METRIC_NAMES, duration, extent, percent
from vcbench.reproduce.configuration import OVO
from vcbench.results.board import Board, Result
from vcbench.results.current import StoredBoard
from vcbench.results.ranks import SIGNIFICANCE, paired_test
from vcbench.results.resampling import CONFIDENCE, holm
from vcbench.results.scores import METRICS


def sections(boards: list[Board]) -> dict[str, Any] | None:
    if not boards:
        return None
    tables = []
    for board in boards:
        first = 2 * OVO["tables"].index(board.key.dataset) + 1
        note = f"{extent(board)} {board.caveat}".strip()
        tables += [
            (
                first,
                f"accuracy on {board.key.dataset}",
                note,
                _table(board, lambda each: percent(each.accuracy, 2)),
            ),
            (first + 1, f"maA on {board.key.dataset}", "", _table(board, lambda each: percent(each.maa, 2))),
        ]
        if board.key.dataset == OVO["timed"]:
            tables += [
                (
                    7,
                    f"training time on {OVO['timed']}",
                    "",
                    _table(board, lambda each: duration(each.fit_seconds)),
                ),
                (
                    8,
                    f"test time on {OVO['timed']}",
                    "",
                    _table(board, lambda each: duration(each.predict_seconds)),
                ),
            ]
    return {"tables": sorted(tables), "claims": _claims(boards)}


def _table(board: Board, show: Callable[[Result], str]) -> str:
    def cell(method: str, attribute: str | None) -> str:
        result = board.result_of(method, attribute)
        return "failed" if result is None else show(result)

    columns = (*board.attributes, None)
    rows = ([name, *(cell(method, column) for column in columns)] for name, method in OVO["methods"].items())
    return markdown_table(["Method", *map(markdown_text, board.attributes), "Mean"], rows)


def verdict(lead: float, p: float) -> str:
    return "undecided" if p >= SIGNIFICANCE else "held" if lead > 0 else "not held"


def _claims(boards: list[Board]) -> str:
    tests = {}
    for claim, metric, board in product(OVO["claims"], METRICS, boards):
        winner, loser = (board.result_of(OVO["methods"][name]) for name in OVO["claims"][claim])
        if winner and loser:
            tests[claim, metric, board.key] = paired_test(winner, loser, metric, board.units)
    adjusted = holm([p for _, p in tests.values()])
    cells = {
        place: f"{verdict(lead, p)} ({100 * lead:+.1f})"
        for (place, (lead, _)), p in zip(tests.items(), adjusted, strict=True)
    }
    rows = (
        [claim, METRIC_NAMES[metric], *(cells.get((claim, metric, board.key), "failed") for board in boards)]
        for claim, metric in product(OVO["claims"], METRICS)
    )
    return markdown_table(["Claim", "Score", *(board.key.dataset for board in boards)], rows, 2)


def speed_claims(boards: list[tuple[StoredBoard, Board]]) -> str:
    """A paired t interval on the logarithm of the two methods' times, job by job."""
    claim = OVO["speed"]
    methods = [OVO["methods"][claim[role]] for role in ("slower", "faster")]
    rows = [["to train"], ["to test"]]
    for stored, board in boards:
        slower, faster = (
            np.log([(cell.job.fit_seconds, cell.read().seconds) for cell in stored.answers(method, board).values()])  # type: ignore[arg-type]
            if board.result_of(method)
            else None
            for method in methods
        )
        for phase, row in enumerate(rows):
            if slower is None or faster is None:
                row.append("failed")
                continue
            logs = (slower - faster)[:, phase]
            low, high = np.exp(stats.t.interval(CONFIDENCE, len(logs) - 1, logs.mean(), stats.sem(logs)))
            word = "held" if low > claim["much"] else "not held" if high < claim["much"] else "undecided"
            row.append(f"{word} ({np.exp(logs.mean()):.1f}×)")
    heading = f"{claim['faster']} is at least {claim['much']} times as fast as {claim['slower']}"
    return markdown_table([heading, *(board.key.dataset for _, board in boards)], rows)
