"""The tables of Yu and Grauman (CVPR 2014), ours beside theirs."""

from collections.abc import Iterable
from typing import Any

from vcbench.report.markup import markdown_table, markdown_text
from vcbench.report.words import extent, percent
from vcbench.reproduce.configuration import LOCAL
from vcbench.results.board import Board
from vcbench.results.published import reported
from vcbench.results.ranks import standings

LITTLE = 0.01  # the most that K may move a mean, for the claim to hold


def sections(boards: list[Board]) -> dict[str, Any]:
    return {
        "summary": _means(boards, LOCAL["methods"]),
        "controls": _means(boards, LOCAL["controls"]["methods"]),
        "neighbours": _neighbours(boards),
        "tables": [
            {
                "number": LOCAL["tables"].index(board.key.dataset) + 1,
                "dataset": board.key.dataset,
                "note": f"Features: `{board.key.features}`. {extent(board)} {board.caveat}".strip(),
                "table": _table(board),
            }
            for board in boards
        ],
    }


def _published(board: Board, method: str, attribute: str | None = None) -> float | None:
    """A control is set beside the figure of the method that it varies."""
    wanted = (method.partition("[")[0], attribute or "")
    return next((each.accuracy for each in reported(board.key) if (each.ours, each.attribute) == wanted), None)


def _points(difference: float) -> str:
    return f"{100 * difference:+.2f}"


def _table(board: Board) -> str:
    rows = []
    for method in LOCAL["methods"]:
        for attribute in (*board.attributes, None):
            if (theirs := _published(board, method, attribute)) is None:
                continue
            ours = next((each for each in standings(board, attribute=attribute) if each.row.method == method), None)
            cells = ["failed", "", percent(theirs, 2), ""]
            if ours is not None:
                interval = f"{percent(ours.low)}–{percent(ours.high)}"
                cells = [percent(ours.score, 2), interval, percent(theirs, 2), _points(ours.score - theirs)]
            cells = [markdown_text(attribute or "mean"), *cells]
            rows.append([f"`{method}`", *(cells if attribute else (f"**{cell}**" if cell else "" for cell in cells))])
    return markdown_table(["Method", "Attribute", "Ours", "95% interval", "Reported", "Difference"], rows, 2)


def _mean(board: Board, method: str) -> float | None:
    result = board.result_of(method)
    return None if result is None else result.accuracy


def _means(boards: list[Board], methods: Iterable[str]) -> str:
    def cell(board: Board, method: str) -> str:
        ours, theirs = _mean(board, method), _published(board, method)
        if ours is None:
            return "failed"
        return percent(ours, 2) + ("" if theirs is None else f" ({_points(ours - theirs)})")

    rows = ([f"`{method}`", *(cell(board, method) for board in boards)] for method in methods)
    return markdown_table(["Method", *(board.key.dataset for board in boards)], rows)


def _neighbours(boards: list[Board]) -> str:
    rows = []
    for board in boards:
        means = [_mean(board, method) for method in LOCAL["neighbours"].values()]
        known = [mean for mean in means if mean is not None]
        spread = max(known) - min(known) if len(known) == len(means) else None
        verdict = "undecided" if spread is None else "held" if spread <= LITTLE else "not held"
        rows.append([board.key.dataset, *(percent(value, 2) for value in (*means, spread)), verdict])
    return markdown_table(["Data set", *(f"K = {k}" for k in LOCAL["neighbours"]), "Range", "Claim"], rows)
