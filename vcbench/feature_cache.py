"""Compute image features once, image by image, keyed by content and settings."""

import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from typing import Any

import numpy as np

from vcbench.codekeys import CodeKeys
from vcbench.console import progress_bar
from vcbench.errors import InputError
from vcbench.factories import build, select
from vcbench.hashing import digest
from vcbench.images import ImageSource, image_bytes
from vcbench.locations import cache_dir
from vcbench.pairs import Array, checked_features
from vcbench.registry import current_registry

BATCH = 32  # images extracted, and then saved, at a time


def cached_features(name: str, images: Sequence[ImageSource] | Array) -> tuple[Array, float]:
    """One float32 row per image, and the seconds that their extraction took."""
    extractor = build("image_features", name)
    keys = [digest(image_bytes(image)) for image in images]  # names a missing file before any long work
    matrix, seconds = np.empty((0, 0), np.float32), 0.0
    with closing(_open(name, extractor)) as cache, progress_bar() as progress:
        known = {key for (key,) in cache.execute("SELECT image FROM features")}
        wanted = list({key: row for row, key in enumerate(keys) if key not in known}.items())
        if wanted and hasattr(extractor, "load"):
            extractor.load()
        task = progress.add_task(f"Extracting {name}", total=len(wanted), visible=bool(wanted))
        for start in range(0, len(wanted), BATCH):
            batch = dict(wanted[start : start + BATCH])
            vectors, each = _extract(name, extractor, [images[row] for row in batch.values()])
            with cache:
                rows = [(key, vector.tobytes(), each) for key, vector in zip(batch, vectors, strict=True)]
                cache.executemany("INSERT OR IGNORE INTO features VALUES (?, ?, ?)", rows)
            progress.advance(task, len(batch))
        for row, key in enumerate(keys):
            content, took = cache.execute("SELECT vector, seconds FROM features WHERE image = ?", [key]).fetchone()
            vector = np.frombuffer(content, np.float32)
            if row == 0:
                matrix = np.empty((len(keys), len(vector)), np.float32)
            if len(vector) != matrix.shape[1]:
                raise InputError(f"{name} gave {matrix.shape[1]} numbers for one image and {len(vector)} for another.")
            matrix[row] = vector
            seconds += took
    return matrix, seconds


def _extract(name: str, extractor: Any, images: list[ImageSource]) -> tuple[Array, float]:
    started = time.perf_counter()
    vectors = extractor.transform(images)
    each = (time.perf_counter() - started) / len(images)
    try:
        vectors = checked_features(vectors)
    except ValueError as error:
        raise InputError(f"{name}: {error}") from error
    if len(vectors) != len(images):
        raise InputError(f"{name} gave {len(vectors)} rows for {len(images)} images.")
    return vectors.astype(np.float32), each


def _open(name: str, extractor: Any) -> sqlite3.Connection:
    entry, selector = select("image_features", name)
    code = entry.spec.revision or CodeKeys(current_registry())[entry]
    # An extractor knows best what its output depends on, such as the weights in a folder.
    settings = (
        extractor.cache_key() if hasattr(extractor, "cache_key") else {**entry.spec.defaults, **selector.parameters}
    )
    folder = cache_dir() / "features"
    folder.mkdir(parents=True, exist_ok=True)
    cache = sqlite3.connect(folder / f"{digest(entry.name, code, repr(sorted(settings.items())))}.sqlite", timeout=600)
    cache.execute("CREATE TABLE IF NOT EXISTS features (image TEXT PRIMARY KEY, vector BLOB, seconds REAL)")
    return cache
