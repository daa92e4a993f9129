"""What to tell the user after a run."""

import shlex
from collections import defaultdict

from vcbench.console import remark
from vcbench.report.words import count
from vcbench.run.runner import Tally

_CAUSES_SHOWN = 10


def recap_failures(tally: Tally) -> None:
    if not tally.failures:
        return
    alike = defaultdict(list)
    for failure in tally.failures:
        alike[failure.entrant.method, failure.status, failure.cause].append(failure)
    remark(f"\n{count(len(tally.failures), 'job')} failed:", "bold red")
    for (method, status, cause), failures in list(alike.items())[:_CAUSES_SHOWN]:
        remark(f"  {method}: {status} in {count(len(failures), 'job')}: {cause}\n    Log: {failures[0].log}")
    if len(alike) > _CAUSES_SHOWN:
        remark(f"  ... and {count(len(alike) - _CAUSES_SHOWN, 'more cause')}, listed in results.csv.")
    first = tally.failures[0]
    if first.entrant.command:
        options = ["--attribute", first.attribute, "--out", str(first.log.parents[1]), "--debug"]
        remark(
            f"To rerun one in the foreground, under the debugger:\n  {first.entrant.command} {shlex.join(options)}"
        )
    else:
        remark("To rerun them in the foreground, under the debugger, pass debug=True.")
