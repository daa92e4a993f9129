"""The leaderboard as one page that needs no server and no network. Python does the statistics; the page draws them."""

from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from vcbench.report import words
from vcbench.results.board import Board
from vcbench.results.gather import ALL_FEATURES, across_features
from vcbench.results.published import reported
from vcbench.results.ranks import standings
from vcbench.results.scores import METRICS

SIGNATURE = '<meta name="generator" content="vcbench'
_FOLDER = Path(__file__).parent
_SCRIPTS = ("dom.js", "plots.js", "board.js", "overview.js", "app.js")


def to_html(boards: list[Board]) -> str:
    template = Environment(loader=FileSystemLoader(_FOLDER), autoescape=True).get_template("index.html")
    return template.render(
        version=version("vcbench"),
        data={"allFeatures": ALL_FEATURES, "boards": _boards([*boards, *across_features(boards)])},
        style=(_FOLDER / "style.css").read_text(encoding="utf-8"),
        script="\n".join((_FOLDER / name).read_text(encoding="utf-8") for name in _SCRIPTS),
    )


def _boards(boards: list[Board]) -> list[dict[str, Any]]:
    described = []
    for position, board in enumerate(boards):
        earlier = sum(each.key == board.key for each in boards[:position])
        variant = [f"seed {board.key.seed}"] * bool(board.key.seed) + [f"other pairs {earlier}"] * bool(earlier)
        described.append(
            {
                **board.key._asdict(),
                "split": ", ".join([board.key.split, *variant]),
                "extent": words.extent(board),
                "caveat": board.caveat,
                "attributes": list(board.attributes),
                "rows": _rows(board),
                "reported": [asdict(figure) for figure in reported(board.key)],
            }
        )
    return described


def _rows(board: Board) -> list[dict[str, Any]]:
    """Each row's `views` holds the mean first, and then each attribute."""
    rows: dict[int, dict[str, Any]] = {
        id(row): {
            **{
                name: getattr(row, name)
                for name in ("method", "features", "citation", "command", "hardware", "committed")
            },
            "plugin": f"{row.plugin} {row.version}".strip(),
            "extraction": row.extraction_seconds,
            "mute": words.is_mute(board, row),
            "views": [],
        }
        for row in board.rows
    }
    for attribute in (None, *board.attributes):
        views: dict[int, dict[str, Any]] = {}
        for metric in METRICS:
            for each in standings(board, metric, attribute):
                result = each.result
                numbers = {"score": each.score, "low": each.low, "high": each.high}
                views.setdefault(
                    id(each.row),
                    {
                        "equal": result.equal_recall,
                        "spread": result.refit_spread,
                        "train": float(f"{result.fit_seconds:.3g}"),
                        "test": float(f"{result.predict_seconds:.3g}"),
                        "pair": float(f"{result.seconds_per_pair:.3g}"),
                        "confusion": result.confusion.tolist(),
                    },
                )[metric] = {
                    "rank": each.rank,
                    "tied": each.tied,
                    **{key: round(x, 6) for key, x in numbers.items()},
                }
        for row in board.rows:
            if id(row) not in views:
                problem = row.worst_problem(attribute)
                views[id(row)] = {
                    "status": problem.status,
                    "cause": problem.cause if attribute else words.trouble(row),
                }
            rows[id(row)]["views"].append(views[id(row)])
    return list(rows.values())
