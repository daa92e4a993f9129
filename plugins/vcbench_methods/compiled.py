"""Numba's compiler, with a cache that works wherever the package is installed."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

import numba

from vcbench import cache_dir

Function = TypeVar("Function", bound=Callable[..., object])

if not numba.config.CACHE_DIR and not os.access(Path(__file__).parent, os.W_OK):
    os.environ["NUMBA_CACHE_DIR"] = str(cache_dir() / "numba")
    numba.config.reload_config()


def kernel(function: Function) -> Function:
    """Kernels that call each other belong in one file, because the cache misses edits to any other."""
    # Sums may be reordered, which vectorises them; infinities keep their meaning.
    options = {"fastmath": {"reassoc", "contract", "nsz"}, "nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(function, cache=True, **options))
    except RuntimeError:  # No folder is writable.
        return cast(Function, numba.njit(function, **options))
