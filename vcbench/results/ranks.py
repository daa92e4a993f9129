"""Order a board's methods, and find those that cannot be told from the best."""

from dataclasses import dataclass

from vcbench.results.board import Board, Result, Row
from vcbench.results.resampling import CONFIDENCE, holm, interval, p_value

SIGNIFICANCE = 1 - CONFIDENCE


@dataclass(frozen=True)
class Standing:
    row: Row
    result: Result
    score: float
    low: float
    high: float
    rank: int  # 1 for the best and all that are tied with it
    tied: bool  # it shares first place

    @property
    def place(self) -> str:
        return f"{self.rank}{'=' * self.tied}"


def standings(board: Board, metric: str = "accuracy", attribute: str | None = None) -> list[Standing]:
    """Best first. A method that lacks a result has no standing."""
    scored = [(row, result) for row in board.rows if (result := row.result(attribute))]
    scored.sort(key=lambda each: -each[1].score(metric)[0])
    if not scored:
        return []
    units = board.n_units(attribute)
    adjusted = holm([paired_test(scored[0][1], result, metric, units)[1] for _, result in scored[1:]])
    first = [True, *(p >= SIGNIFICANCE for p in adjusted)]
    table = []
    for (row, result), is_first in zip(scored, first, strict=True):
        score, changes = result.score(metric)
        rank = 1 if is_first else 1 + sum(other.score(metric)[0] > score + 1e-12 for _, other in scored)
        table.append(Standing(row, result, score, *interval(score, changes, units), rank, is_first and sum(first) > 1))
    return table


def paired_test(one: Result, other: Result, metric: str, n_units: int) -> tuple[float, float]:
    """How far the first is ahead on the same test pairs, and the p-value of that."""
    (score, changes), (other_score, other_changes) = one.score(metric), other.score(metric)
    return score - other_score, p_value(score - other_score, changes - other_changes, n_units)
