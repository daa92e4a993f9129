"""Methods that go wrong in every way that we know of."""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np

import vcbench


class Sound:
    def fit(self, pairs, y):
        self.act(pairs, y)

    def act(self, pairs, y):
        pass

    def predict(self, pairs):
        return np.where(pairs.items[pairs.index[:, 0], 4] > pairs.items[pairs.index[:, 1], 4], 1, -1)


def acting(act, **spec):
    return vcbench.Spec(type("Acting", (Sound,), {"act": staticmethod(act)}), **{"warm_up": False, **spec})


def answering(answer):
    return type("Answering", (Sound,), {"predict": staticmethod(lambda pairs: answer(len(pairs)))})


class StubbornError(Exception):
    def __init__(self, first, second):
        super().__init__(f"{first} and {second}")


def throw(error):
    print("words before the end")
    raise error


def hang_in_c(pairs, y):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"])
    Path("pids.part").write_text(f"{os.getpid()} {child.pid}")
    Path("pids.part").replace("pids")
    ctypes.PyDLL(None).sleep(300)  # holds the GIL


def hang_when_told(pairs, y):
    with Path("fits").open("a") as log:
        log.write(".")
    if Path("hang").exists() and len(Path("fits").read_text()) == 3:
        hang_in_c(pairs, y)


def scribble(pairs, y):
    pairs.items[:], pairs.index[:], y[:] = 0, 0, 1


def die_later(pairs, y):
    threading.Timer(0.02, os._exit, [3]).start()


def is_rehearsal(pairs):
    return pairs.items.shape[1] != 6


def compile_once(pairs, y, compiled=[]):  # noqa: B006
    time.sleep(0 if compiled else 1)
    compiled.append(True)


def occupy(pairs, y):
    from threadpoolctl import threadpool_info

    started = time.time()
    time.sleep(0.3)
    threads = max(library["num_threads"] for library in threadpool_info())
    with Path("spans").open("a") as log:
        print(started, time.time(), threads, os.environ["OMP_NUM_THREADS"], file=log)


@vcbench.hookimpl
def vcbench_comparators():
    return {
        "sound": Sound,
        "raises": acting(lambda *_: throw(KeyError("the reason"))),
        "raises-unpicklable": acting(lambda *_: throw(StubbornError(1, 2))),
        "exits": acting(lambda *_: sys.exit(0)),
        "exits-hard": acting(lambda *_: os._exit(0)),
        "segfaults": acting(lambda *_: ctypes.string_at(0)),
        "killed": acting(lambda *_: os.kill(os.getpid(), signal.SIGKILL)),
        "hangs": acting(hang_in_c, timeout=3),
        "hangs-when-told": acting(hang_when_told),
        "scribbles": acting(scribble),
        "dies-later": acting(die_later),
        "too-big": acting(lambda *_: throw(vcbench.LimitError("It takes 10 pairs at most."))),
        "never-imports": vcbench.Spec("no_such_module:Method"),
        "short": answering(lambda n: np.ones(n - 1)),
        "nan": answering(lambda n: np.full(n, np.nan)),
        "seven": answering(lambda n: np.full(n, 7)),
        "random": answering(lambda n: np.random.choice([-1, 1], n)),  # noqa: NPY002
        "compiles": acting(compile_once, warm_up=True),
        "compiles-cold": acting(lambda *_: time.sleep(1)),
        "crashes-in-rehearsal": acting(lambda pairs, y: is_rehearsal(pairs) and os._exit(1), warm_up=True),
        "occupies": acting(occupy),
        "occupies-two": acting(occupy, threads=2),
        "occupies-gpu": acting(occupy, gpu=True),
        "occupies-memory": acting(occupy, memory_gb=1e6),
    }
