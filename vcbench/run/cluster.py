"""Run jobs on a Dask cluster. Each Dask worker holds a local pool, so isolation and time-outs are the same."""

import shutil
import tempfile
import threading
import uuid
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from distributed import Client, WorkerPlugin, get_worker

from vcbench.codekeys import CodeKeys, host_key
from vcbench.errors import InputError, describe
from vcbench.registry import Registry
from vcbench.run.job import Job, Outcome, Plugins
from vcbench.run.pool import LocalPool
from vcbench.run.shelf import Shelf

_WAIT_FOR_WORKERS = 60  # seconds


class Station(WorkerPlugin):
    """One run's presence on a Dask worker. Plugin files travel as data, and are imported only in isolation."""

    def __init__(self, plugins: Plugins, sources: list[dict[str, bytes]]) -> None:
        self.plugins, self.sources = plugins, sources

    def setup(self, worker: Any) -> None:
        self.shelf = Shelf(Path(tempfile.mkdtemp(prefix="vcbench-", dir=worker.local_directory)))
        files = []
        for number, (file, sources) in enumerate(zip(self.plugins.files, self.sources, strict=True)):
            folder = self.shelf.folder / f"plugin-{number}"
            for name, content in sources.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            files.append(folder / file.name)
        self.pool = LocalPool(replace(self.plugins, files=tuple(files)), self.shelf, worker.state.nthreads)

    def teardown(self, worker: Any) -> None:
        self.pool.close()
        shutil.rmtree(self.shelf.folder, ignore_errors=True)


class Cluster:
    def __init__(self, address: str, plugins: Plugins, shelf: Shelf, registry: Registry, needed: list[str]) -> None:
        """`needed` are the ids of installed entries that the workers must have, with the same code."""
        try:
            self._client = Client(address, timeout=15, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
        self._shelf, self._name = shelf, f"vcbench-{uuid.uuid4().hex}"
        self._sending = threading.Lock()
        self._sent: set[tuple[str, str]] = set()
        self._futures: set[Any] = set()  # Dask drops a task whose future nobody holds.
        try:
            self._client.wait_for_workers(1, timeout=_WAIT_FOR_WORKERS)
            self._check_code({"host": host_key()} | {name: plugins.code[name] for name in needed})
            self._client.register_plugin(Station(plugins, _sources(registry)), name=self._name)
        except BaseException as error:
            self._client.close()
            if isinstance(error, TimeoutError):
                raise InputError(f"The scheduler at {address} has no workers.") from error
            raise
        self.width = sum(self._client.nthreads().values())

    def _check_code(self, ours: dict[str, str]) -> None:
        for address, theirs in self._client.run(_installed_code, on_error="return").items():
            if not isinstance(theirs, dict):
                raise InputError(f"The worker at {address} cannot run vcbench: {describe(theirs)}")
            if unlike := [name for name, key in ours.items() if theirs.get(name) != key]:
                raise InputError(
                    f"The worker at {address} lacks or has other code for {', '.join(unlike)}. "
                    "Install the same versions there, and restart it."
                )

    def submit(self, job: Job) -> "Future[Outcome]":
        result: Future[Outcome] = Future()
        self._dispatch(job, result)
        return result

    def _dispatch(self, job: Job, result: "Future[Outcome]") -> None:
        def finish(future: Any) -> None:
            self._futures.discard(future)
            try:
                answer = future.result()
                if isinstance(answer, Outcome):
                    result.set_result(answer)
                else:  # The worker lacks some arrays: it is new, or so are they.
                    self._send(*answer)
                    self._dispatch(job, result)
            except BaseException as error:
                result.set_result(Outcome("crash", f"The cluster lost the job: {describe(error)}"))

        future = self._client.submit(_run, self._name, job, pure=False)
        self._futures.add(future)
        future.add_done_callback(finish)

    def _send(self, address: str, names: list[str]) -> None:
        with self._sending, suppress(OSError):  # If that worker has died, another will ask.
            for name in names:
                if (address, name) not in self._sent:
                    content = self._shelf.path(name).read_bytes()
                    self._client.run(_receive, self._name, name, content, workers=[address])
                    self._sent.add((address, name))

    def close(self) -> None:
        with suppress(Exception):  # The scheduler may be gone.
            self._client.cancel(list(self._futures))
            self._client.unregister_worker_plugin(self._name)
        self._client.close()


def _sources(registry: Registry) -> list[dict[str, bytes]]:
    """For each plugin file, itself and its helper modules."""
    keys = CodeKeys(registry)
    return [
        {name: path.read_bytes() for name, path in keys.files({file}).items() if path.is_relative_to(file.parent)}
        for file in registry.files
    ]


def _installed_code() -> dict[str, str]:
    return {"host": host_key()} | CodeKeys(Registry()).of_methods()


def _receive(run: str, name: str, content: bytes, dask_worker: Any) -> None:
    path = dask_worker.plugins[run].shelf.path(name)
    path.with_suffix(".part").write_bytes(content)
    path.with_suffix(".part").replace(path)


def _run(run: str, job: Job) -> Outcome | tuple[str, list[str]]:
    worker = get_worker()
    station = worker.plugins[run]
    missing = [name for name in (job.features, *job.images) if not station.shelf.path(name).exists()]
    return (worker.address, missing) if missing else station.pool.run(job)
