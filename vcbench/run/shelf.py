"""Large arrays, written once per machine and mapped by each job that needs them."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from vcbench.hashing import digest
from vcbench.pairs import Array


class Shelf:
    """A folder of arrays, each named by its hash."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.npy"

    def put(self, array: Array, name: str | None = None) -> str:
        name = name or digest(array)
        if not self.path(name).exists():
            np.save(self.path(name), np.ascontiguousarray(array), allow_pickle=False)
        return name

    def load(self, name: str) -> Array:
        return _mapped(self.path(name))


@lru_cache(maxsize=4)
def _mapped(path: Path) -> Array:
    return np.asarray(np.load(path, mmap_mode="r"))
