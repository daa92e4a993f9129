import ctypes
import re
import sys
import time
from pathlib import Path


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def peak_megabytes(pid="self"):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def added_megabytes(work, pid="self"):
    """How far the work raises the resident memory, C libraries' included. Linux only."""
    if sys.platform != "linux":
        return float("nan")
    ctypes.CDLL(None).malloc_trim(0)
    Path(f"/proc/{pid}/clear_refs").write_text("5")
    before = peak_megabytes(pid)
    work()
    return peak_megabytes(pid) - before
