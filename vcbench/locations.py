"""Where data sets and computed features live."""

import os
from pathlib import Path

import platformdirs


def data_dir() -> Path:
    """The folder of data sets: `VCBENCH_DATA`, or else the user's data folder."""
    return Path(os.environ.get("VCBENCH_DATA") or platformdirs.user_data_dir("vcbench")).expanduser().resolve()


def cache_dir() -> Path:
    """The folder of all that can be computed again: `VCBENCH_CACHE`, or else the user's cache folder."""
    return Path(os.environ.get("VCBENCH_CACHE") or platformdirs.user_cache_dir("vcbench")).expanduser().resolve()
