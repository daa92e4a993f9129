"""Carry out a request: reuse what is stored and still valid, run the rest, and save each job as it ends."""

import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from pathlib import Path
from queue import SimpleQueue

import numpy as np

from vcbench.codekeys import host_key
from vcbench.console import progress_bar
from vcbench.errors import InputError
from vcbench.hashing import derive_seed, digest
from vcbench.images import LazyImages
from vcbench.registry import Registry
from vcbench.results.records import Draw, Entrant, JobRecord
from vcbench.results.store import Store
from vcbench.run.job import FAILURES, Answer, Job, Outcome
from vcbench.run.lineup import Contender, line_up
from vcbench.run.machine import usable_cores
from vcbench.run.plan import Arena, plan_arenas
from vcbench.run.pool import Executor, LocalPool
from vcbench.run.request import Request
from vcbench.run.shelf import Shelf
from vcbench.splits import Fold

_NO_ANSWER = Answer(np.empty(0), np.empty(0), 0.0)
_QUEUED_PER_WORKER = 4  # enough to keep them busy while results are saved


@dataclass(frozen=True)
class Failure:
    entrant: Entrant
    attribute: str
    status: str
    cause: str
    log: Path


@dataclass
class Tally:
    """What a run did."""

    entrants: list[Entrant] = field(default_factory=list)
    ran: int = 0
    reused: int = 0
    failures: list[Failure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)


@dataclass(frozen=True)
class Ticket:
    """A job as the parent knows it, test labels included."""

    key: str
    arena: Arena
    contender: Contender
    entrant: Entrant
    attribute: str
    fold: Fold
    refit: int
    random_state: int


def run(request: Request, out: Path, registry: Registry) -> Tally:
    with registry.active(), ExitStack() as resources:
        return _Run(request, out, registry, resources).finish()


class _Run:
    def __init__(self, request: Request, out: Path, registry: Registry, resources: ExitStack) -> None:
        self.request, self.registry, self.resources = request, registry, resources
        self.tally = Tally()
        self.contenders, self.plugins = line_up(request, registry)
        self.code = {"host": host_key(), **self.plugins.code}
        self.arenas = plan_arenas(request, self.tally.notes)
        self.images: dict[str, tuple[str, ...]] = {}
        self.shelf = Shelf(Path(resources.enter_context(tempfile.TemporaryDirectory(prefix="vcbench-"))))
        self.heats = [
            (arena, [(each, self._entrant(arena, each)) for each in self._able(arena)]) for arena in self.arenas
        ]
        self.tally.entrants = [entrant for _, entries in self.heats for _, entrant in entries]
        if not self.tally.entrants:
            raise InputError(" ".join(["There is nothing to run.", *self.tally.notes]))
        self.store = resources.enter_context(Store(out, create=True))
        self.store.enter(self.tally.entrants, {arena.dataset for arena in self.arenas})

    def _able(self, arena: Arena) -> Iterator[Contender]:
        for contender in self.contenders:
            name, dataset = arena.key.dataset, arena.dataset
            if contender.method.pixels and dataset.images is None:
                self.tally.notes.append(f"Left out: {contender.method.selector} needs images, and {name} has none.")
                continue
            if contender.method.pixels and dataset.images is not None and name not in self.images:
                self.images[name] = tuple(map(self.shelf.put, LazyImages.pack(dataset.images).arrays()))
            yield contender

    def _entrant(self, arena: Arena, contender: Contender) -> Entrant:
        key, entry, method = arena.key, contender.entry, contender.method.selector
        return Entrant(
            key,
            method,
            arena.dataset.digest,
            arena.features.digest,
            {splitter.attribute: splitter.repeats for splitter in arena.splitters()},
            self.request.refits,
            {name: repr(value) for name, value in contender.parameters.items()},
            entry.plugin.name,
            entry.plugin.version,
            entry.spec.citation,
            "" if method in self.request.estimators else self.request.command(*key[:4], method),
            arena.dataset.card.caveat,
            arena.features.seconds,
        )

    def _tickets(self) -> Iterator[Ticket]:
        """Lazily, so that memory does not grow with the number of jobs."""
        for arena, entries in self.heats:
            for splitter in arena.splitters():
                for fold in splitter:
                    samples = [fold.train.digest, *(test.digest for test in fold.tests.values())]
                    data = (
                        arena.key,
                        arena.dataset.digest,
                        arena.features.digest,
                        splitter.attribute,
                        samples,
                    )
                    for (contender, entrant), refit in product(entries, range(self.request.refits)):
                        seed = derive_seed("method", arena.key.seed, splitter.attribute, min(fold.tests), refit)
                        code = (self.code["host"], self.code[contender.entry.id])
                        key = digest(data, self._images(arena, contender), entrant.method, code, refit)
                        yield Ticket(key, arena, contender, entrant, splitter.attribute, fold, refit, seed)

    def _images(self, arena: Arena, contender: Contender) -> tuple[str, ...]:
        return self.images[arena.key.dataset] if contender.method.pixels else ()

    def finish(self) -> Tally:
        shard, shards = self.request.shard
        folds = sum(len(entries) * sum(map(len, arena.splitters())) for arena, entries in self.heats)
        running: dict[Future[Outcome], Ticket] = {}
        done: SimpleQueue[Future[Outcome]] = SimpleQueue()
        reused = []
        with progress_bar(hidden=self.request.debug) as progress:
            bar = progress.add_task("Starting", total=folds * self.request.refits)

            def save_finished() -> None:
                futures = [done.get(), *(done.get() for _ in range(done.qsize()))]
                self.store.save([self._record(running.pop(future), future.result()) for future in futures])
                progress.advance(bar, len(futures))

            for ticket in self._tickets():
                # By content, not by position: shards agree even if they list their methods in another order.
                place = (
                    ticket.entrant.board,
                    ticket.entrant.method,
                    ticket.attribute,
                    min(ticket.fold.tests),
                )
                if shards > 1 and derive_seed(place, ticket.refit) % shards != shard - 1:
                    progress.advance(bar)
                elif self._is_stored(ticket):
                    reused.append((ticket.key, ticket.entrant))
                    progress.advance(bar)
                else:
                    progress.update(bar, description=f"{ticket.arena.key.dataset} · {ticket.arena.key.task}")
                    future = self.executor.submit(self._job(ticket))
                    running[future] = ticket
                    future.add_done_callback(done.put)
                    if not done.empty() or len(running) >= _QUEUED_PER_WORKER * self.executor.width:
                        save_finished()
            while running:
                save_finished()
        self.store.touch(reused)
        self.tally.reused = len(reused)
        return self.tally

    def _is_stored(self, ticket: Ticket) -> bool:
        code = None if self.request.force or self.request.debug else self.store.finished_code(ticket.key)
        return code is not None and code.items() <= self.code.items()

    @cached_property
    def executor(self) -> Executor:
        """Started by the first job that needs it."""
        return self.resources.enter_context(closing(self._start_executor()))

    def _start_executor(self) -> Executor:
        if self.request.debug:
            from vcbench.run.foreground import Foreground

            return Foreground(self.plugins, self.shelf)
        if self.request.scheduler is None:
            return LocalPool(self.plugins, self.shelf, self.request.jobs or usable_cores())
        try:
            from vcbench.run.cluster import Cluster
        except ModuleNotFoundError as error:
            raise InputError("--scheduler needs Dask. Install vcbench with its `dask` extra.") from error
        entries = [each.entry for each in self.contenders if each.entry.name not in self.plugins.objects]
        installed = [entry.id for entry in entries if entry.plugin.file is None]
        return Cluster(self.request.scheduler, self.plugins, self.shelf, self.registry, installed)

    def _job(self, ticket: Ticket) -> Job:
        arena, train = ticket.arena, ticket.fold.train
        return Job(
            ticket.contender.method,
            arena.key.task,
            ticket.attribute,
            ticket.random_state,
            self.shelf.put(arena.features.matrix, arena.features.digest),
            self._images(arena, ticket.contender),
            (train.items, train.index),
            train.labels,
            tuple((test.items, test.index) for test in ticket.fold.tests.values()),
        )

    def _record(self, ticket: Ticket, outcome: Outcome) -> JobRecord:
        self.tally.ran += 1
        log = self.store.folder / "logs" / f"{ticket.key}.log"
        if outcome.status in FAILURES:
            log.parent.mkdir(exist_ok=True)
            heading = f"{ticket.entrant.command}\n{ticket.attribute}: {outcome.status}: {outcome.cause}"
            log.write_text(f"{heading}\n\n{outcome.log}", encoding="utf-8")
            self.tally.failures.append(Failure(ticket.entrant, ticket.attribute, outcome.status, outcome.cause, log))
        fold = ticket.fold
        answers = outcome.answers or [_NO_ANSWER] * len(fold.tests)
        draws = [
            Draw(
                repeat,
                digest(fold.train.digest, test.digest),
                test.images,
                test.labels,
                answer.predictions,
                answer.margins,
                answer.seconds if outcome.answers else None,
            )
            for (repeat, test), answer in zip(fold.tests.items(), answers, strict=True)
        ]
        return JobRecord(
            ticket.key,
            ticket.entrant,
            ticket.attribute,
            ticket.refit,
            ticket.random_state,
            outcome.status,
            outcome.cause,
            outcome.fit_seconds,
            outcome.says_equal,
            len(fold.train.labels),
            fold.crossing,
            {name: self.code[name] for name in ("host", ticket.contender.entry.id)} | outcome.code,
            outcome.machine,
            time.time(),
            draws,
        )
