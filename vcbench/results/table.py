"""results.csv: one row per data set, features, task, split, attribute, repeat and method."""

from collections.abc import Iterable, Iterator
from typing import Any

from vcbench.results import scores
from vcbench.results.current import StoredBoard

FILE_NAME = "results.csv"
COLUMNS = (
    *("dataset", "features", "task", "split", "attribute", "repeat", "method", "status", "accuracy", "maa"),
    *(f"recall_{name}" for name in scores.CLASSES),
    *("fit_seconds", "predict_seconds", "train_pairs", "test_pairs", "crossing_pairs", "says_equal"),
    *("seed", "refit", "cause"),
)


def table_rows(boards: Iterable[StoredBoard]) -> Iterator[tuple[Any, ...]]:
    for board in boards:
        for attribute in board.repeats:
            for cell in board.cells(attribute):
                job, draw = cell.job, cell.read()
                measured: list[float | None] = [None] * 5
                if job.status == "ok":
                    counts = scores.confusion(draw.labels, draw.predictions)
                    measured = [scores.accuracy(counts), scores.maa(counts), *scores.recalls(counts)]
                yield (
                    *(*board.key[:4], attribute, draw.repeat, job.entrant.method, job.status, *measured),
                    *(job.fit_seconds, draw.seconds, job.train_pairs, len(draw.labels), job.crossing_pairs),
                    *(bool(job.says_equal), board.key.seed, job.refit, job.cause),
                )
