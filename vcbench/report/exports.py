"""Boards as CSV, JSON, Markdown and LaTeX."""

import io
import json
from collections.abc import Callable, Iterator
from typing import Any

from vcbench.files import write_csv
from vcbench.report import words
from vcbench.report.markup import latex_table, latex_text, markdown_table, markdown_text
from vcbench.report.words import percent
from vcbench.results.board import Board, Row
from vcbench.results.published import reported
from vcbench.results.ranks import Standing, standings
from vcbench.results.scores import METRICS

COLUMNS = (
    *("dataset", "features", "task", "split", "seed", "attribute", "method", "status", "rank", "tied"),
    *(f"{metric}{end}" for metric in METRICS for end in ("", "_low", "_high")),
    *("recall_equal", "seed_sd", "fit_seconds", "predict_seconds", "seconds_per_pair", "extraction_seconds"),
    *("says_equal", "plugin", "version", "citation", "hardware", "committed", "command", "cause", "caveat"),
)
_LEGEND = "Bold: the best, and those that a paired test with Holm's correction cannot tell from it."


def records(board: Board, attribute: str | None = None) -> Iterator[dict[str, Any]]:
    """One for each method, best first, on one attribute or on the mean of all."""
    ranked = {metric: {id(each.row): each for each in standings(board, metric, attribute)} for metric in METRICS}
    unranked = [row for row in board.rows if id(row) not in ranked["accuracy"]]
    for row in (*(each.row for each in ranked["accuracy"].values()), *unranked):
        record: dict[str, Any] = dict.fromkeys(COLUMNS) | board.key._asdict()
        shared = ("method", "features", "extraction_seconds", "says_equal", "plugin", "version", "citation")
        record |= {name: getattr(row, name) for name in (*shared, "committed", "command")}
        record |= {"attribute": attribute, "hardware": "; ".join(row.hardware), "caveat": board.caveat}
        if standing := ranked["accuracy"].get(id(row)):
            result = standing.result
            record |= {"status": "ok", "rank": standing.rank, "tied": standing.tied}
            record |= {"recall_equal": result.equal_recall, "seed_sd": result.refit_spread}
            record |= {name: getattr(result, name) for name in ("fit_seconds", "predict_seconds", "seconds_per_pair")}
            for metric in METRICS:
                own = ranked[metric][id(row)]
                record |= {metric: own.score, f"{metric}_low": own.low, f"{metric}_high": own.high}
        else:
            problem = row.worst_problem(attribute)
            record |= {"status": problem.status, "cause": problem.cause if attribute else words.trouble(row)}
        yield record


def all_records(boards: list[Board]) -> list[dict[str, Any]]:
    return [
        record for board in boards for attribute in (None, *board.attributes) for record in records(board, attribute)
    ]


def to_csv(boards: list[Board]) -> str:
    file = io.StringIO()
    write_csv(file, COLUMNS, (record.values() for record in all_records(boards)))
    return file.getvalue()


def to_json(boards: list[Board]) -> str:
    return json.dumps(all_records(boards), indent=1) + "\n"


def to_markdown(boards: list[Board]) -> str:
    def cell(each: Standing) -> str:
        score = f"**{percent(each.score)}**" if each.rank == 1 else percent(each.score)
        return f"{score} ({percent(each.low)}–{percent(each.high)})"

    parts = []
    for board, metric in _tables(boards):
        parts += [
            f"### {markdown_text(_heading(board, metric))}",
            markdown_table(*grid(board, metric, markdown_text, cell)),
        ]
        parts += map(markdown_text, _notes(board))
    return "\n\n".join([*parts, f"Scores are %, with 95% intervals. {_LEGEND}\n"])


def to_latex(boards: list[Board]) -> str:
    def cell(each: Standing) -> str:
        score = rf"\textbf{{{percent(each.score)}}}" if each.rank == 1 else percent(each.score)
        return rf"{score} {{\scriptsize ({percent(each.low)}--{percent(each.high)})}}"

    parts = [r"% Needs \usepackage{booktabs} and \usepackage{graphicx}."]
    for board, metric in _tables(boards):
        caption = " ".join([f"{_heading(board, metric)}, in % with 95% intervals.", _LEGEND, *_notes(board)])
        parts.append(latex_table(latex_text(caption), *grid(board, metric, latex_text, cell)))
    return "\n\n".join(parts) + "\n"


def grid(
    board: Board, metric: str, text: Callable[[str], str], cell: Callable[[Standing], str]
) -> tuple[list[str], list[list[str]]]:
    """Headings and rows of a table of methods by attributes, with the papers' figures last."""
    columns = [*board.attributes, None]
    ranked = {column: {id(each.row): each for each in standings(board, metric, column)} for column in columns}
    order = list(ranked[None])

    def line(row: Row) -> list[str]:
        cells = (
            cell(ranked[column][id(row)]) if id(row) in ranked[column] else row.worst_problem(column).status
            for column in columns
        )
        return [text(row.method + "*" * words.is_mute(board, row) + "†" * row.committed), *cells]

    rows = [
        line(row)
        for row in sorted(board.rows, key=lambda row: order.index(id(row)) if id(row) in order else len(order))
    ]
    figures = {(each.method, each.attribute or None): each.accuracy for each in reported(board.key)}
    for method in dict.fromkeys(method for method, _ in figures):
        rows.append([text(f"{method}, reported"), *(percent(figures.get((method, column)), 2) for column in columns)])
    return ["Method", *map(text, board.attributes), "Mean"], rows


def _tables(boards: list[Board]) -> Iterator[tuple[Board, str]]:
    return ((board, metric) for board in boards for metric in METRICS[: 1 + (board.key.task == "three-way")])


def _heading(board: Board, metric: str) -> str:
    return f"{words.title(board)} · {words.METRIC_NAMES[metric]}"


def _notes(board: Board) -> list[str]:
    notes = words.footnotes(board)
    return (
        [*notes, "† from committed summaries, not from this run."]
        if any(row.committed for row in board.rows)
        else notes
    )
