"""A real Dask scheduler and two workers, all on loopback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import Client

from helpers import COMMAND, ONE_JOB, PLUGINS, ROOT, cli, install, methods, read_rows, scores_in, wait_until

SLOW = """
import os, time, numpy as np, vcbench
from pathlib import Path
import slow_helper

class Slow:
    def fit(self, pairs, y):
        Path(os.environ.get("NOTES", "."), f"started-by-{os.getppid()}").touch()
        time.sleep(0.2)
    def predict(self, pairs):
        return slow_helper.SIGN * np.where(np.greater(*pairs.items[pairs.index.T, 4]), 1, -1)

@vcbench.hookimpl
def vcbench_comparators():
    return {"slow": Slow}
"""


@pytest.fixture
def cluster(tmp_path):
    home = tmp_path / "cluster"
    home.mkdir()

    def start(*arguments):
        common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *common, "--scheduler-file", "scheduler.json"]
        return subprocess.Popen(command, cwd=home, env=os.environ | {"NOTES": str(home)}, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", "0")]
    processes += [start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", name) for name in "ab"]
    try:
        with Client(scheduler_file=home / "scheduler.json", timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield address, processes[1:], home
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_killed_worker_loses_nothing(cluster):
    address, workers, home = cluster
    Path("slow.py").write_text(SLOW)
    Path("slow_helper.py").write_text("SIGN = 1")
    arguments = ["compare", "-d", "shapes", "--repeats", "5", "--plugin", "slow.py", *methods("slow", "lrm-ovo")]
    with subprocess.Popen([*COMMAND, *arguments, "--scheduler", address, "--out", "far"]) as run:
        wait_until(lambda: all((home / f"started-by-{worker.pid}").exists() for worker in workers))
        copies = [len(list((home / name).rglob("*.npy"))) for name in "ab"]
        workers[0].kill()
        assert run.wait(120) == 0
    assert copies == [1, 1]
    cli(*arguments, "--out", "near")
    assert scores_in("far") == scores_in("near")

    Path("slow_helper.py").write_text("SIGN = -1")
    cli("compare", *ONE_JOB, "--plugin", "slow.py", "-m", "slow", "--scheduler", address)
    assert all(float(row["accuracy"]) < 0.2 for row in read_rows())


def test_isolation_holds_and_a_missing_plugin_is_named(cluster, tmp_path):
    address, _, _ = cluster
    chosen = methods("segfaults", "hangs", "raises", "sound")
    cli("compare", *ONE_JOB, "--plugin", PLUGINS / "faulty.py", *chosen, "--scheduler", address, status=1)
    statuses = {row["method"]: row["status"] for row in read_rows()}
    assert statuses == {"segfaults": "crash", "hangs": "timeout", "raises": "error", "sound": "ok"}

    only_here = install(ROOT / "plugins" / "example", tmp_path / "site")
    done = cli("compare", *ONE_JOB, "-m", "extra-trees", "--scheduler", address, status=2, **only_here)
    assert "lacks or has other code for comparators:extra-trees" in done.text
