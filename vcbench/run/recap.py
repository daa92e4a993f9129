"""What to tell the user after a run."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vcbench.console import remark
from vcbench.report.words import count
from vcbench.results import table
from vcbench.run.runner import Tally

_CAUSES_SHOWN = 10


@contextmanager
def resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        remark("Interrupted. Finished jobs are saved; run the same command to resume.")
        raise


def recap(tally: Tally, out: Path) -> None:
    remark(f"Ran {count(tally.ran, 'job')} and reused {tally.reused:,}. Scores are in {out / table.FILE_NAME}.")
    recap_problems(tally)


def recap_problems(tally: Tally, kept: bool = True) -> None:
    """`kept` is False where the folder, and its logs, are about to be removed."""
    for note in dict.fromkeys(tally.notes):
        remark(note, "yellow")
    if not tally.failures:
        return
    alike = defaultdict(list)
    for failure in tally.failures:
        alike[failure.entrant.method, failure.status, failure.cause].append(failure)
    remark(f"\n{count(len(tally.failures), 'job')} failed:", "bold red")
    for (method, status, cause), failures in list(alike.items())[:_CAUSES_SHOWN]:
        remark(f"  {method}: {status} in {count(len(failures), 'job')}: {cause}")
        remark(f"    Log: {failures[0].log}" if kept else failures[0].log.read_text(encoding="utf-8"))
    if len(alike) > _CAUSES_SHOWN:
        remark(f"  ... and {count(len(alike) - _CAUSES_SHOWN, 'more cause')}, listed in results.csv.")
    first = tally.failures[0]
    if first.entrant.command and kept:
        options = ["--attribute", first.attribute, "--out", str(first.log.parents[1]), "--debug"]
        remark(f"To rerun one in the foreground, under the debugger:\n  {first.entrant.command} {shlex.join(options)}")
    else:
        remark("To rerun them in the foreground, under the debugger, pass debug=True.")
