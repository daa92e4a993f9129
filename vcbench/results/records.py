"""What the store holds."""

from dataclasses import dataclass, field
from typing import NamedTuple

from vcbench.pairs import Array


class BoardKey(NamedTuple):
    """Methods meet on one leaderboard only where all of these are the same."""

    dataset: str
    features: str
    task: str
    split: str
    seed: int


@dataclass(frozen=True)
class Entrant:
    """One method's entry on one board: what was to be run, whether or not it was."""

    board: BoardKey
    method: str
    labels: str  # the data set's digest
    inputs: str  # the features' digest
    repeats: dict[str, int]  # by attribute
    refits: int
    parameters: dict[str, str]
    plugin: str
    version: str
    citation: str
    command: str
    caveat: str
    extraction_seconds: float


@dataclass(frozen=True)
class Draw:
    """One repeat's test pairs, and what a method said of them."""

    repeat: int
    pairs: str  # a digest of the training and test samples
    images: Array  # m x 2 item numbers
    labels: Array
    predictions: Array = field(repr=False)  # empty unless the job is ok
    margins: Array = field(repr=False)
    seconds: float | None


@dataclass(frozen=True, slots=True)
class JobRecord:
    key: str
    entrant: Entrant
    attribute: str
    refit: int
    random_state: int
    status: str
    cause: str
    fit_seconds: float | None
    says_equal: bool
    train_pairs: int
    crossing_pairs: int
    code: dict[str, str]  # by entry id, and "host"
    machine: str  # JSON
    used_at: float  # when it was last run or reused
    draws: list[Draw]
