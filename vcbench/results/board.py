"""A leaderboard in summary. It reveals no label and no prediction, so it can be published."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from vcbench.pairs import Array
from vcbench.results.records import BoardKey
from vcbench.results.scores import METRICS, recalls


@dataclass(frozen=True)
class Result:
    """One method on one attribute, or its mean over several."""

    accuracy: float
    maa: float
    confusion: Array
    fit_seconds: float  # of one fit, in full even where repeats share it
    predict_seconds: float  # of one test draw
    seconds_per_pair: float
    refit_accuracies: list[float]
    changes: Array  # metrics x 2 x resamples; see `resampling`

    @classmethod
    def mean(cls, results: Sequence["Result"]) -> "Result":
        def mean(name: str) -> Array:
            return np.mean([getattr(result, name) for result in results], axis=0)

        return cls(
            float(mean("accuracy")),
            float(mean("maa")),
            np.sum([result.confusion for result in results], axis=0),
            float(mean("fit_seconds")),
            float(mean("predict_seconds")),
            float(mean("seconds_per_pair")),
            mean("refit_accuracies").tolist(),
            mean("changes"),
        )

    @property
    def equal_recall(self) -> float | None:
        return recalls(self.confusion)[1]

    @property
    def refit_spread(self) -> float | None:
        """The standard deviation of accuracy over the method's seeds."""
        return float(np.std(self.refit_accuracies, ddof=1)) if len(self.refit_accuracies) > 1 else None

    def score(self, metric: str) -> tuple[float, Array]:
        return getattr(self, metric), self.changes[METRICS.index(metric)]


@dataclass(frozen=True)
class Problem:
    """Why a method has no result for an attribute."""

    attribute: str
    status: str  # a job's status, or "missing"
    cause: str


@dataclass
class Row:
    method: str
    features: str
    plugin: str
    version: str
    citation: str
    command: str
    extraction_seconds: float
    hardware: list[str] = field(default_factory=list)
    says_equal: bool = False
    committed: bool = False  # it was read from a file of summaries, and merged with a fresh run
    results: dict[str, Result] = field(default_factory=dict)  # by attribute
    problems: list[Problem] = field(default_factory=list)

    def result(self, attribute: str | None = None) -> Result | None:
        """For one attribute, or the mean of all. There is no mean while any is lacking."""
        if attribute is not None:
            return self.results.get(attribute)
        return None if self.problems else Result.mean(list(self.results.values()))

    def worst_problem(self, attribute: str | None = None) -> Problem:
        """A failure, if there is one."""
        problems = (problem for problem in self.problems if attribute in (None, problem.attribute))
        return min(problems, key=lambda problem: problem.status in ("missing", "skipped"))


@dataclass(frozen=True)
class Sizes:
    """Of one attribute's splits. The counts of pairs are means over the repeats."""

    repeats: int
    train_pairs: int = 0
    test_pairs: int = 0
    crossing_pairs: int = 0
    units: int = 0  # independent ones among all its test pairs
    pairs: str = ""  # a digest of its splits
    agreement: float | None = None  # among the votes on its test pairs, where some have several
    ceiling: float | None = None


@dataclass
class Board:
    key: BoardKey
    caveat: str
    units: int
    attributes: dict[str, Sizes]
    rows: list[Row]

    @property
    def splits(self) -> frozenset[tuple[str, str]]:
        """Equal for two boards just where they have the same training and test pairs."""
        return frozenset((name, sizes.pairs) for name, sizes in self.attributes.items())

    def n_units(self, attribute: str | None = None) -> int:
        return self.units if attribute is None else self.attributes[attribute].units

    def result_of(self, method: str, attribute: str | None = None) -> Result | None:
        return next((row.result(attribute) for row in self.rows if row.method == method), None)
