"""Boards as a JSON file, small enough to commit."""

import base64
import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from vcbench.errors import InputError, describe
from vcbench.pairs import Array
from vcbench.results.board import Board, Problem, Result, Row, Sizes
from vcbench.results.records import BoardKey
from vcbench.results.resampling import RESAMPLES

FILE_NAME = "summaries.json"
FORMAT_VERSION = 1


def dump_boards(boards: list[Board]) -> str:
    """One line for each row, so that a diff shows which methods changed."""

    def dump(board: Board) -> str:
        head = json.dumps({**asdict(board), "key": board.key._asdict(), "rows": None})
        rows = ",\n".join(json.dumps(_encode_row(row)) for row in board.rows)
        return f"{head.removesuffix('null}')}[\n{rows}\n]}}"

    body = ",\n".join(map(dump, boards))
    return f'{{"format": {FORMAT_VERSION}, "boards": [\n{body}\n]}}\n'


def load_boards(path: Path) -> list[Board]:
    try:
        content = json.loads(path.read_bytes())
        if content["format"] <= FORMAT_VERSION:
            return [_decode_board(board) for board in content["boards"]]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not a file of vcbench summaries ({describe(error)}).") from error
    raise InputError(
        f"{path} is in format {content['format']}, from a newer vcbench; this one reads format {FORMAT_VERSION}. "
        "Upgrade vcbench."
    )


def _encode_row(row: Row) -> dict[str, Any]:
    encoded = asdict(row)
    del encoded["committed"]
    for result in encoded["results"].values():
        result["confusion"] = result["confusion"].tolist()
        result["changes"] = [[_encode_changes(each) for each in metric] for metric in result["changes"]]
        for name in ("fit_seconds", "predict_seconds", "seconds_per_pair"):
            result[name] = float(f"{result[name]:.3g}")
    return encoded


def _encode_changes(changes: Array) -> tuple[float, str]:
    """A step, and a signed byte per resample. The rounding adds under 0.01% to a variance."""
    step = float(f"{np.abs(changes).max() / 126:.3g}")
    return step, base64.b64encode(np.rint(changes / step).astype(np.int8).tobytes()).decode() if step else ""


def _decode_changes(step: float, text: str) -> Array:
    return step * np.frombuffer(base64.b64decode(text), np.int8) if step else np.zeros(RESAMPLES)


def _decode_result(result: dict[str, Any]) -> Result:
    changes = np.array([[_decode_changes(*each) for each in metric] for metric in result["changes"]])
    return replace(Result(**result), confusion=np.array(result["confusion"]), changes=changes)


def _decode_board(board: dict[str, Any]) -> Board:
    rows = []
    for row in board["rows"]:
        results = {name: _decode_result(result) for name, result in row["results"].items()}
        rows.append(Row(**row | {"results": results, "problems": [Problem(**each) for each in row["problems"]]}))
    attributes = {name: Sizes(**sizes) for name, sizes in board["attributes"].items()}
    return Board(BoardKey(**board["key"]), board["caveat"], board["units"], attributes, rows)
