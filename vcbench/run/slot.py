"""One reusable worker process, and what to say when it dies."""

import os
import signal
import sys
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any

from pebble import ProcessExpired, ProcessPool

from vcbench.run import worker
from vcbench.run.job import FAILURES, Job, Method, Outcome, Plugins
from vcbench.run.machine import describe_machine
from vcbench.run.processes import CLEAN_EXIT, WorkerContext
from vcbench.run.shelf import Shelf

_LOG_BYTES = 100_000


class Slot:
    """A Pebble pool of one worker: in a shared pool, the death of an idle worker fails everyone's jobs."""

    def __init__(self, plugins: Plugins, shelf: Shelf, threads: int, cold: set[Method]) -> None:
        """`cold` holds the methods whose warm-up ended a worker, and is shared by all slots."""
        self.threads = threads
        self._plugins, self._shelf, self._cold = plugins, shelf, cold
        self._log = shelf.folder / f"{uuid.uuid4().hex}.log"
        self._context = WorkerContext(threads)
        self._pool: ProcessPool | None = None
        self._warm: set[Method] = set()
        self._pending: Future[Any] = Future()
        self._aborted = False

    def run(self, job: Job) -> Outcome:
        method = job.method
        if self._pool is not None and not self._context.made[-1].is_alive():
            self.close()
        if method.warm_up and method not in self._warm and method not in self._cold:
            if self._call(worker.warm_up, (method, job.features), method.timeout) is None:
                self._warm.add(method)
            else:
                self._cold.add(method)
        outcome: Outcome = self._call(worker.run, (job,), method.timeout)
        outcome.machine = describe_machine()
        if outcome.status in FAILURES:
            outcome.log = self._read_log()
        return outcome

    def _call(self, function: Callable[..., Any], arguments: tuple[Any, ...], timeout: float | None) -> Any:
        """The function's result, or an `Outcome` that says how the worker ended."""
        if self._pool is None:
            initargs = (self._plugins, self._shelf, self._log)
            self._pool = ProcessPool(1, 0, worker.start, initargs, self._context)
        try:
            self._pending = self._pool.schedule(function, arguments, timeout=timeout)
            if self._aborted:
                raise CancelledError
            return self._pending.result()
        except TimeoutError:
            ending = Outcome("timeout", f"It ran past the time-out of {timeout:g} s.")
        except ProcessExpired as death:
            ending = Outcome("crash", _cause_of_death(death.exitcode))
        except (BrokenProcessPool, RuntimeError, OSError) as error:
            ending = Outcome("crash", f"The worker process was lost: {error}")
        self.close()
        return ending

    def _read_log(self) -> str:
        with suppress(OSError), self._log.open("rb") as log:
            log.seek(max(0, self._log.stat().st_size - _LOG_BYTES))
            return log.read().decode(errors="replace")
        return ""

    def abort(self) -> None:
        """From any thread: make `run` raise CancelledError."""
        self._aborted = True
        self._pending.cancel()

    def close(self) -> None:
        if self._pool is not None:
            self._pool.stop()
            self._kill()
            self._pool.join()
            self._kill()  # Pebble may have started a replacement meanwhile.
        self._pool = None
        self._context.made.clear()
        self._warm.clear()

    def _kill(self) -> None:
        if sys.platform != "win32":
            for process in self._context.made:
                with suppress(OSError):
                    if process.pid:
                        os.killpg(process.pid, signal.SIGKILL)


def _cause_of_death(status: int) -> str:
    if status >= 0:
        return f"The process exited with status {status % CLEAN_EXIT}."
    cause = f"The process was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"{cause}, perhaps for lack of memory." if status == -9 else f"{cause}."
