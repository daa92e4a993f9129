"""What goes to a worker, and what comes back. Both are only text, numbers and arrays."""

from dataclasses import dataclass, field
from pathlib import Path

from vcbench.pairs import Array

FAILURES = ("error", "timeout", "crash")


@dataclass(frozen=True)
class Method:
    """A comparator, and what it asks of a machine."""

    selector: str
    equal_pairs: bool = True
    pixels: bool = False
    threads: int = 1
    gpu: bool = False
    memory_gb: float = 0.0
    timeout: float | None = None
    warm_up: bool = True


@dataclass(frozen=True)
class Job:
    """One fit and every test draw that shares it. It holds no test label."""

    method: Method
    task: str
    attribute: str
    seed: int
    features: str  # the name of an array on the shelf
    images: tuple[str, ...]  # likewise, for a method that needs pixels
    train: tuple[Array, Array]  # items, and an index into them
    labels: Array
    tests: tuple[tuple[Array, Array], ...]


@dataclass(frozen=True)
class Answer:
    predictions: Array
    margins: Array
    seconds: float


@dataclass
class Outcome:
    status: str = "ok"
    cause: str = ""
    log: str = ""
    fit_seconds: float | None = None
    says_equal: bool = False
    answers: list[Answer] = field(default_factory=list)
    code: dict[str, str] = field(default_factory=dict)  # the code key of every entry that the job looked up
    machine: str = ""  # JSON


@dataclass(frozen=True)
class Plugins:
    """How a worker rebuilds the parent's registry."""

    files: tuple[Path, ...]
    objects: dict[str, bytes]  # pickled estimators, by method name
    code: dict[str, str]  # by entry id
