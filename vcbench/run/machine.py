"""The machine that runs a job: what it has, and what to record about it."""

import json
import platform
import re
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import psutil

_PACKAGES = ("vcbench", "numpy", "scipy", "scikit-learn", "numba", "torch")


def usable_cores() -> int:
    from joblib import cpu_count  # knows about affinity and containers

    return int(cpu_count())


def available_memory() -> int:
    """In bytes, within a container's limit where there is one."""
    with suppress(OSError, ValueError):
        return min(psutil.virtual_memory().available, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return psutil.virtual_memory().available


@cache
def describe_machine() -> str:
    """Hardware and package versions, as JSON. It names no host or user, because it gets published."""
    processor = platform.machine()
    with suppress(OSError, IndexError):
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    memory = round(psutil.virtual_memory().total / 2**30)
    packages = {"python": platform.python_version()}
    for name in _PACKAGES:
        with suppress(PackageNotFoundError):
            packages[name] = version(name)
    hardware = f"{processor}, {psutil.cpu_count()} cores, {memory} GB, {platform.system()}"
    return json.dumps({"hardware": hardware, "packages": packages})
