"""The inside of a worker process. Only text and arrays leave it, because anything else may not unpickle."""

import faulthandler
import multiprocessing
import os
import signal
import sys
import traceback
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from vcbench.codekeys import CodeKeys
from vcbench.errors import LimitError, describe
from vcbench.registry import Entry, Registry
from vcbench.run.job import Job, Method, Outcome, Plugins
from vcbench.run.objects import object_entry
from vcbench.run.referee import officiate, rehearse
from vcbench.run.shelf import Shelf


@dataclass
class Bench:
    """Runs jobs in this process, and notes which plugins' code each one used."""

    plugins: Plugins
    shelf: Shelf

    def __post_init__(self) -> None:
        self._verified: set[str] = set()
        self._used: dict[str, str] = {}

    @cached_property
    def _registry(self) -> Registry:
        registry = Registry(self.plugins.files)
        for failure in registry.failures:
            print(failure, file=sys.stderr)
        for name, pickled in self.plugins.objects.items():
            registry.add(object_entry(name, pickled))
        registry.on_lookup = self._note
        return registry

    def _note(self, entry: Entry) -> None:
        key = self.plugins.code.get(entry.id)
        if key is None:
            return
        if entry.id not in self._verified and entry.name not in self.plugins.objects:
            if CodeKeys(self._registry)[entry] != key:
                raise RuntimeError(f"The code of {entry.name} changed during the run. Run the command again.")
            self._verified.add(entry.id)
        self._used[entry.id] = key

    def run(self, job: Job) -> Outcome:
        self._used = {}
        try:
            with self._registry.active():
                outcome = officiate(job, self.shelf.load)
        except LimitError as limit:
            outcome = Outcome("skipped", str(limit))
        outcome.code = self._used
        return outcome

    def warm_up(self, method: Method, features: str) -> None:
        with suppress(BaseException), self._registry.active():
            rehearse(method, self.shelf.load(features).dtype.name)


_bench: Bench  # this worker's


def start(plugins: Plugins, shelf: Shelf, log: Path) -> None:
    """It imports no plugin, because a worker's start has no time-out."""
    global _bench
    _bench = Bench(plugins, shelf)
    descriptor = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)
    # Python's own handler could not run while C code hangs.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    faulthandler.enable(2)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGTERM, 2, chain=True)  # logs where a time-out found it
        os.setpgid(0, 0)
    _die_with_parent()


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    if sys.platform == "linux":
        import fcntl

        # When the parent's end of this pipe closes, the kernel ends our whole process group with SIGIO.
        fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, fcntl.fcntl(parent.sentinel, fcntl.F_GETFL) | os.O_ASYNC)
        if not parent.is_alive():
            os._exit(1)
    else:
        import threading

        def watch() -> None:
            parent.join()
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()


def warm_up(method: Method, features: str) -> None:
    _bench.warm_up(method, features)
    _flush()


def run(job: Job) -> Outcome:
    os.ftruncate(2, 0)
    try:
        return _bench.run(job)
    except BaseException as error:  # sys.exit too, which Pebble would raise in the parent
        traceback.print_exc(file=sys.__stderr__)
        return Outcome("error", describe(error)[:2000])
    finally:
        _flush()


def _flush() -> None:
    with suppress(OSError, ValueError):
        sys.stdout.flush()
        sys.stderr.flush()
