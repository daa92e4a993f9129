"""Leaderboards for a terminal of 80 columns, or a pipe."""

from vcbench.console import plain, stdout, table
from vcbench.report import words
from vcbench.report.words import duration, percent
from vcbench.results.board import Board
from vcbench.results.ranks import standings


def print_boards(boards: list[Board]) -> None:
    for board in boards:
        _print_board(board)
    stdout.print("Scores are % and means over attributes; times are for one fit and one test draw.", style="dim")
    stdout.print(words.TIE_NOTE, style="dim")


def _print_board(board: Board) -> None:
    ranked = standings(board)
    three_way = board.key.task == "three-way"
    seeded = any(each.result.refit_spread is not None for each in ranked)
    numbers = [
        "acc.",
        "95% int.",
        *["seed sd"] * seeded,
        "maA",
        *["equal"] * three_way,
        "train",
        "test",
        "/pair",
    ]
    grid = table(["#", "method"], numbers)
    for each in ranked:
        result = each.result
        grid.add_row(
            each.place,
            plain(each.row.method) + "*" * words.is_mute(board, each.row),
            percent(result.accuracy),
            f"{percent(each.low)}-{percent(each.high)}",
            *[percent(result.refit_spread)] * seeded,
            percent(result.maa),
            *[percent(result.equal_recall)] * three_way,
            *map(duration, (result.fit_seconds, result.predict_seconds, result.seconds_per_pair)),
            style="bold" if each.rank == 1 else None,
        )
    for row in board.rows:
        if row.problems:
            grid.add_row("-", plain(row.method), row.worst_problem().status, style="dim")

    stdout.print(plain(words.title(board)), style="bold cyan")
    stdout.print(words.extent(board), style="dim")
    stdout.print(grid)
    notes = words.footnotes(board)
    if seconds := max(row.extraction_seconds for row in board.rows):
        notes.append(f"Extracting the features took {duration(seconds)}, once for all methods.")
    for note in notes:
        stdout.print(plain(note), style="dim")
    stdout.print()
