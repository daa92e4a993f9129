"""Run jobs in this very process, where breakpoints work and an error opens the debugger."""

import pdb
import sys
import traceback
from concurrent.futures import Future

from vcbench.errors import describe
from vcbench.run.job import Job, Outcome, Plugins
from vcbench.run.machine import describe_machine
from vcbench.run.shelf import Shelf
from vcbench.run.worker import Bench


class Foreground:
    width = 1

    def __init__(self, plugins: Plugins, shelf: Shelf) -> None:
        self._bench = Bench(plugins, shelf)

    def submit(self, job: Job) -> "Future[Outcome]":
        try:
            outcome = self._bench.run(job)
        except (Exception, SystemExit) as error:
            traceback.print_exc()
            if sys.stdin.isatty():
                pdb.post_mortem()
            outcome = Outcome("error", describe(error), traceback.format_exc())
        outcome.machine = describe_machine()
        done: Future[Outcome] = Future()
        done.set_result(outcome)
        return done

    def close(self) -> None:
        """There is nothing to end."""
