"""What changed since an earlier set of results."""

from dataclasses import dataclass

from vcbench.console import plain, stdout, table
from vcbench.report import words
from vcbench.report.words import percent
from vcbench.results.board import Board, Row
from vcbench.results.ranks import SIGNIFICANCE, paired_test
from vcbench.results.resampling import holm
from vcbench.results.scores import METRICS


@dataclass
class Change:
    board: Board
    method: str
    verdict: str
    metric: str = ""
    before: float | None = None
    after: float | None = None
    p: float | None = None

    @property
    def is_fall(self) -> bool:
        return self.verdict in ("fell", "now fails")


def changes(new: list[Board], old: list[Board]) -> list[Change]:
    """Every score that differs. Holm's correction runs over all of them."""
    found = []
    for board in new:
        same_key = [each for each in old if each.key == board.key]
        twin = next((each for each in same_key if each.splits == board.splits), None)
        if twin is None:
            found.append(Change(board, "all", "other test pairs" if same_key else "new"))
            continue
        before = {row.method: row for row in twin.rows}
        for row in board.rows:
            found += _row_changes(board, before.pop(row.method, None), row)
        found += [Change(board, method, "not run") for method in before]
    tested = [change for change in found if change.p is not None]
    for change, p in zip(tested, holm([change.p or 0.0 for change in tested]), strict=True):
        change.p = p
        if p >= SIGNIFICANCE:
            change.verdict = "within noise"
    return found


def _row_changes(board: Board, old: Row | None, new: Row) -> list[Change]:
    before, after = old.result() if old else None, new.result()
    if after is None:
        verdict = "not run" if new.worst_problem().status == "missing" else "now fails"
        return [] if before is None else [Change(board, new.method, verdict, "accuracy", before.accuracy)]
    if before is None:
        return [Change(board, new.method, "new", "accuracy", None, after.accuracy)]
    found = []
    for metric in METRICS[: 1 + (board.key.task == "three-way")]:
        gain, p = paired_test(after, before, metric, board.units)
        if abs(gain) > 1e-9:
            scores = before.score(metric)[0], after.score(metric)[0]
            found.append(Change(board, new.method, "rose" if gain > 0 else "fell", metric, *scores, p))
    return found


def print_changes(found: list[Change]) -> None:
    for board in {id(change.board): change.board for change in found}.values():
        grid = table(["method", "change", "score"], ["before", "after", "p"])
        for change in found:
            if change.board is board:
                grid.add_row(
                    plain(change.method),
                    change.verdict,
                    words.METRIC_NAMES.get(change.metric, ""),
                    percent(change.before, 2),
                    percent(change.after, 2),
                    "-" if change.p is None else f"{change.p:.3f}",
                    style="bold red" if change.is_fall else None,
                )
        stdout.print(plain(words.title(board)), style="bold cyan")
        stdout.print(grid, "")
    falls = sum(change.is_fall for change in found)
    stdout.print(f"{words.count(falls, 'significant fall')}." if found else "No score changed.")
