"""What the user asked to run."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from vcbench.dataset import TASKS, Dataset
from vcbench.errors import InputError, unknown
from vcbench.splits import SPLITS

DEFAULT_TIMEOUT = 3600.0


@dataclass(frozen=True)
class Request:
    """An empty selection means the default: every task and attribute, a data set's own features and split."""

    datasets: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()
    everything: bool = False  # fill the two above, where empty, with all that is registered
    tasks: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()
    features: tuple[str, ...] = ()
    splits: tuple[str, ...] = ()
    repeats: int | None = None
    seed: int = 0
    refits: int = 1
    plugins: tuple[Path, ...] = ()
    loaded: Mapping[str, Dataset] = field(default_factory=dict)  # data sets of `datasets` that need no look-up
    estimators: Mapping[str, Any] = field(default_factory=dict)  # likewise for `methods`
    # The options that select each loaded data set on the command line, where its name does not.
    dataset_options: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    jobs: int | None = None
    timeout: float | None = None
    scheduler: str | None = None
    shard: tuple[int, int] = (1, 1)
    force: bool = False
    debug: bool = False

    def __post_init__(self) -> None:
        for what, chosen, valid in (("task", self.tasks, TASKS), ("split", self.splits, SPLITS)):
            for name in chosen:
                if name not in valid:
                    raise unknown(what, name, valid)
        numbers = {"repeats": self.repeats, "seeds": self.refits, "jobs": self.jobs, "timeout": self.timeout}
        for name, number in numbers.items():
            if number is not None and not number > 0:
                raise InputError(f"--{name} must be above 0, not {number}.")
        if not 1 <= self.shard[0] <= self.shard[1]:
            raise InputError("--shard must be I/N, with I from 1 to N.")

    def command(self, dataset: str, features: str, task: str, split: str, method: str) -> str:
        """The command that runs one method on one board."""
        words = ["vcbench", "compare", *self.dataset_options.get(dataset, ("-d", dataset)), "-m", method]
        words += ["--features", features, "--task", task, "--split", split]
        optional = {
            "--repeats": self.repeats,
            "--seed": self.seed,
            "--seeds": self.refits > 1 and self.refits,
        }
        for option, value in optional.items():
            words += [option, str(value)] if value else []
        for file in self.plugins:
            words += ["--plugin", str(file)]
        return shlex.join(words)
