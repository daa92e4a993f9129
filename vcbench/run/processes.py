"""How worker processes are started: by `spawn`, with the thread limits that libraries read at import."""

import multiprocessing
import os
import sys
import threading
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import Any

CLEAN_EXIT = 256  # no real process has this status

_THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "LOKY_MAX_CPU_COUNT",
)
_starting = threading.Lock()


class WorkerProcess(SpawnProcess):
    threads = 1

    def start(self) -> None:
        environment = dict.fromkeys(_THREAD_VARIABLES, str(self.threads)) | {"PYTHONUNBUFFERED": "1"}
        # With one hash seed, a method that walks a set gives the same answer in every worker.
        environment["PYTHONHASHSEED"] = "0"
        with _starting:
            before = {name: os.environ.get(name) for name in environment}
            me, main = multiprocessing.current_process(), sys.modules["__main__"]
            was_daemon = me.daemon
            try:
                os.environ.update(environment)
                me.daemon = False  # Dask's workers are daemons, which may have no children.
                sys.modules["__main__"] = ModuleType("__main__")  # or the user's script would run again
                super().start()
            finally:
                me.daemon, sys.modules["__main__"] = was_daemon, main
                for name, value in before.items():
                    if value is None:
                        del os.environ[name]
                    else:
                        os.environ[name] = value

    @property
    def exitcode(self) -> int | None:
        """Pebble overlooks a worker that exits with 0, and ours never do so of their own accord."""
        code = super().exitcode
        return CLEAN_EXIT if code == 0 else code


class WorkerContext(SpawnContext):
    """Makes `WorkerProcess`es, and remembers them so that their own children can be ended too."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.made: list[WorkerProcess] = []

    def Process(self, *args: Any, **kwargs: Any) -> WorkerProcess:  # type: ignore[override]
        process = WorkerProcess(*args, **kwargs)
        process.threads = self.threads
        self.made.append(process)
        return process
