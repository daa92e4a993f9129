"""Run jobs on this machine, as many at once as its cores, memory and GPU allow."""

import threading
from collections import deque
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Protocol

from vcbench.run.job import Job, Method, Outcome, Plugins
from vcbench.run.machine import available_memory
from vcbench.run.shelf import Shelf
from vcbench.run.slot import Slot

_WORKER_BYTES = 2**29
_COPIES_OF_FEATURES = 6  # what a typical method holds at its peak


class Executor(Protocol):
    """Where jobs run."""

    width: int  # how many at once

    def submit(self, job: Job) -> "Future[Outcome]": ...

    def close(self) -> None: ...


class LocalPool:
    def __init__(self, plugins: Plugins, shelf: Shelf, cores: int, memory: int | None = None) -> None:
        self.width = cores
        self._plugins, self._shelf = plugins, shelf
        self._memory = available_memory() if memory is None else memory
        self._threads = ThreadPoolExecutor(cores)
        self._turn = threading.Condition()
        self._waiting: deque[object] = deque()
        self._busy: dict[Slot, Job] = {}
        self._idle: list[Slot] = []
        self._cold: set[Method] = set()
        self._closed = False

    def submit(self, job: Job) -> "Future[Outcome]":
        return self._threads.submit(self.run, job)

    def run(self, job: Job) -> Outcome:
        """Wait for room, and run the job. Any thread may call it."""
        with self._turn:
            self._waiting.append(ticket := object())  # in order, or small jobs could starve a large one
            self._turn.wait_for(lambda: self._closed or (self._waiting[0] is ticket and self._has_room(job)))
            self._waiting.remove(ticket)
            if self._closed:
                raise CancelledError
            slot = self._take_slot(job.method.threads)
            self._busy[slot] = job
            self._turn.notify_all()
        try:
            return slot.run(job)
        finally:
            with self._turn:
                del self._busy[slot]
                self._idle.append(slot)
                self._turn.notify_all()

    def _has_room(self, job: Job) -> bool:
        """A job that asks for more than the machine has runs alone."""
        jobs = [*self._busy.values(), job]
        return len(jobs) == 1 or (
            sum(each.method.threads for each in jobs) <= self.width
            and sum(each.method.gpu for each in jobs) <= 1
            and sum(map(self._bytes_needed, jobs)) <= self._memory
        )

    def _bytes_needed(self, job: Job) -> float:
        features = self._shelf.path(job.features).stat().st_size
        return _WORKER_BYTES + _COPIES_OF_FEATURES * features + job.method.memory_gb * 2**30

    def _take_slot(self, threads: int) -> Slot:
        for slot in reversed(self._idle):
            if slot.threads == threads:
                self._idle.remove(slot)
                return slot
        return Slot(self._plugins, self._shelf, threads, self._cold)

    def close(self) -> None:
        """End all workers now, busy ones too."""
        with self._turn:
            self._closed = True
            for slot in self._busy:
                slot.abort()
            self._turn.notify_all()
            self._turn.wait_for(lambda: not self._busy)
        for _ in self._threads.map(Slot.close, self._idle):  # side by side, since each takes a moment
            pass
        self._threads.shutdown(cancel_futures=True)
