"""A results folder: one SQLite file, in which every finished job is saved at once and whole."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from vcbench.dataset import Dataset
from vcbench.errors import InputError
from vcbench.hashing import digest
from vcbench.pairs import Array
from vcbench.results.records import BoardKey, Draw, Entrant, JobRecord

FILE_NAME = "results.sqlite"
FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"vcbn")

_SCHEMA = (
    "CREATE TABLE datasets (digest TEXT PRIMARY KEY, names TEXT, units BLOB)",
    "CREATE TABLE entrants (id TEXT PRIMARY KEY, body TEXT)",
    "CREATE TABLE machines (id TEXT PRIMARY KEY, body TEXT)",
    """CREATE TABLE jobs (
        key TEXT PRIMARY KEY, entrant TEXT, attribute TEXT, refit INTEGER, random_state INTEGER, status TEXT,
        cause TEXT, fit_seconds REAL, says_equal INTEGER, train_pairs INTEGER, crossing_pairs INTEGER,
        code TEXT, machine TEXT, used_at REAL)""",
    """CREATE TABLE draws (
        job TEXT, repeat INTEGER, pairs TEXT, images BLOB, labels BLOB, predictions BLOB, margins BLOB,
        seconds REAL, PRIMARY KEY (job, repeat))""",
)
_ARRAY_TYPES = ("<i4", "i1", "i1", "<f4")  # images, labels, predictions, margins


class StoreError(InputError):
    """The store cannot be read or written. What it already holds is safe."""


class Store:
    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder, self.path = folder, folder / FILE_NAME
        if create:
            claim_folder(folder)
        elif not self.path.is_file():
            raise InputError(f"{folder} holds no results: there is no {FILE_NAME}.")
        with self._explained():
            # The rollback journal, not WAL, under which two runs that create the file together can fail.
            self._db = sqlite3.connect(self.path, timeout=600, isolation_level=None)
        with self._transaction("IMMEDIATE" if create else "DEFERRED") as db:
            application, version, tables = (
                db.execute(query).fetchone()[0]
                for query in (
                    "PRAGMA application_id",
                    "PRAGMA user_version",
                    "SELECT count(*) FROM sqlite_master",
                )
            )
            if create and not tables:
                for statement in _SCHEMA:
                    db.execute(statement)
                db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            elif application != _APPLICATION_ID:
                raise InputError(f"{self.path} holds no vcbench results.")
            elif version > FORMAT_VERSION:
                raise InputError(
                    f"{self.path} is in format {version}, from a newer vcbench; this one reads format "
                    f"{FORMAT_VERSION}. Upgrade vcbench."
                )
        self._db.execute("PRAGMA journal_mode = TRUNCATE")
        self._ids: dict[int, tuple[Entrant, str]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self._db.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StoreError(
                f"Cannot use {self.path}: {error}. If the disk is full, make room and run the same command again."
            ) from error

    @contextmanager
    def _transaction(self, kind: str = "IMMEDIATE") -> Iterator[sqlite3.Connection]:
        with self._explained(), self._db:
            self._db.execute(f"BEGIN {kind}")
            yield self._db

    def enter(self, entrants: Iterable[Entrant], datasets: Iterable[Dataset]) -> None:
        """Record what is about to run, so that whatever never finishes is known to be missing."""
        with self._transaction() as db:
            for dataset in datasets:
                row = (
                    dataset.digest,
                    json.dumps(list(map(str, dataset.names))),
                    dataset.units.astype("<i4").tobytes(),
                )
                db.execute("INSERT OR IGNORE INTO datasets VALUES (?, ?, ?)", row)
            for entrant in entrants:
                body = json.dumps(asdict(entrant))
                self._ids[id(entrant)] = entrant, digest(body)
                db.execute("INSERT OR IGNORE INTO entrants VALUES (?, ?)", (digest(body), body))

    def save(self, records: Iterable[JobRecord]) -> None:
        """Their entrants must have been entered."""
        with self._transaction() as db:
            for job in records:
                machine = digest(job.machine)
                db.execute("INSERT OR IGNORE INTO machines VALUES (?, ?)", (machine, job.machine))
                db.execute(
                    "INSERT OR REPLACE INTO jobs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    (
                        *(job.key, self._ids[id(job.entrant)][1], job.attribute, job.refit, job.random_state),
                        *(job.status, job.cause, job.fit_seconds, job.says_equal, job.train_pairs),
                        *(job.crossing_pairs, json.dumps(job.code), machine, job.used_at),
                    ),
                )
                for draw in job.draws:
                    arrays = (draw.images, draw.labels, draw.predictions, draw.margins)
                    blobs = (array.astype(kind).tobytes() for array, kind in zip(arrays, _ARRAY_TYPES, strict=True))
                    row = (job.key, draw.repeat, draw.pairs, *blobs, draw.seconds)
                    db.execute("INSERT OR REPLACE INTO draws VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)

    def finished_code(self, key: str) -> dict[str, str] | None:
        """The code keys that a job ran with, if it is stored and did not fail."""
        with self._explained():
            query = "SELECT code FROM jobs WHERE key = ? AND status IN ('ok', 'skipped')"
            rows = self._db.execute(query, [key]).fetchall()
        return json.loads(rows[0][0]) if rows else None

    def touch(self, jobs: Iterable[tuple[str, Entrant]]) -> None:
        """Mark reused jobs as the current ones, as after an edit that was undone."""
        now = time.time()
        with self._transaction() as db:
            rows = ((now, self._ids[id(entrant)][1], key) for key, entrant in jobs)
            db.executemany("UPDATE jobs SET used_at = ?, entrant = ? WHERE key = ?", rows)

    def entrants(self) -> dict[str, Entrant]:
        with self._explained():
            bodies = {key: json.loads(body) for key, body in self._db.execute("SELECT * FROM entrants ORDER BY rowid")}
        return {key: Entrant(**body | {"board": BoardKey(*body["board"])}) for key, body in bodies.items()}

    def units(self, dataset: str) -> Array:
        with self._explained():
            rows = self._db.execute("SELECT units FROM datasets WHERE digest = ?", [dataset]).fetchall()
        return np.frombuffer(rows[0][0], "<i4")

    def jobs(self) -> list[JobRecord]:
        """Every job, without its draws."""
        with self._transaction("DEFERRED") as db:
            entrants, machines = self.entrants(), dict(db.execute("SELECT * FROM machines"))
            parse = cache(json.loads)  # Thousands of jobs share a few.
            return [
                JobRecord(key, entrants[entrant], *middle, parse(code), machines[machine], used_at, [])  # type: ignore[call-arg]
                for key, entrant, *middle, code, machine, used_at in db.execute("SELECT * FROM jobs ORDER BY rowid")
            ]

    def splits(self, job: str) -> list[tuple[int, str]]:
        """Each of the job's repeats, with the digest of its pairs."""
        with self._explained():
            return self._db.execute("SELECT repeat, pairs FROM draws WHERE job = ?", [job]).fetchall()

    def draw(self, job: str, repeat: int) -> Draw:
        with self._explained():
            (row,) = self._db.execute("SELECT * FROM draws WHERE job = ? AND repeat = ?", [job, repeat])
        _, _, pairs, *blobs, seconds = row
        images, labels, predictions, margins = map(np.frombuffer, blobs, _ARRAY_TYPES)
        return Draw(repeat, pairs, images.reshape(-1, 2), labels, predictions, margins, seconds)


def claim_folder(folder: Path, marker: str = FILE_NAME) -> None:
    """Create the folder, or accept one that is empty or already holds our `marker` file."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        names = [path.name for path in folder.iterdir() if not path.name.startswith(".")]
    except OSError as error:
        raise InputError(f"Cannot use {folder} as a folder of results: {error.strerror}.") from error
    if names and not (folder / marker).exists():
        raise InputError(f"{folder} holds other things, such as {names[0]}. Choose an empty or new folder with --out.")
