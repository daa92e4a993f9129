"""A method costs only its own job, and times are fair. Every test here uses real processes."""

import os
import shlex
import signal
import subprocess
import time
from itertools import pairwise
from pathlib import Path

import psutil
import pytest

from helpers import COMMAND, ONE_JOB, PLUGINS, cli, linux_only, methods, read_rows, scores_in, wait_until
from vcbench.registry import Registry
from vcbench.run import runner
from vcbench.run.request import Request

FAULTY = ["--plugin", PLUGINS / "faulty.py"]
FATES = {
    "raises": ("error", "KeyError: 'the reason'", "words before the end"),
    "raises-unpicklable": ("error", "1 and 2", "Traceback"),
    "exits": ("error", "SystemExit", "Traceback"),
    "exits-hard": ("crash", "exited with status 0", ""),
    "segfaults": ("crash", "Segmentation fault", "faulty.py"),
    "killed": ("crash", "lack of memory", ""),
    "hangs": ("timeout", "time-out of 3 s", "hang_in_c"),
    "never-imports": ("error", "no_such_module", "Traceback"),
    "short": ("error", "one per pair", "Traceback"),
    "nan": ("error", "not nan", "Traceback"),
    "seven": ("error", "not 7", "Traceback"),
}


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def hung_processes():
    return list(map(int, Path("pids").read_text().split()))


@linux_only
def test_each_fault_costs_only_its_job():
    others = ["scribbles", "too-big", "crashes-in-rehearsal", "sound"]
    done = cli("compare", *ONE_JOB, *FAULTY, *methods(*FATES, *others), "--repeats", 1, "--jobs", 1, status=1)
    rows = {row["method"]: row for row in read_rows()}
    logs = [log.read_text() for log in Path("vcbench-results/logs").iterdir()]
    for method, (status, cause, logged) in FATES.items():
        assert (rows[method]["status"], rows[method]["accuracy"]) == (status, "")
        assert cause in rows[method]["cause"]
        assert logged in next(log for log in logs if f"-m {method} " in log)
        assert f"- {method} {status}" in done.text  # no rank and no mean
    assert rows["too-big"]["status"] == "skipped"
    assert rows["crashes-in-rehearsal"]["status"] == "ok"
    assert float(rows["sound"]["accuracy"]) > 0.8
    assert "11 jobs failed" in done.stderr
    wait_until(lambda: all(map(is_gone, hung_processes())), 5)

    rerun = shlex.split(done.stderr.splitlines()[-1])
    assert "the reason" in cli(*rerun[1:], status=1).stderr.partition("Traceback")[2]


def test_a_skipped_job_is_no_failure():
    assert "10 pairs at most" in cli("compare", *ONE_JOB, *FAULTY, "-m", "too-big").text


def test_the_timeout_option_overrides_what_a_plugin_asks():
    cli("compare", *ONE_JOB, *FAULTY, "-m", "compiles-cold", "--timeout", 0.5, status=1)
    assert {row["cause"] for row in read_rows()} == {"It ran past the time-out of 0.5 s."}


def test_the_death_of_an_idle_worker_fails_no_job(tmp_path):
    request = Request(("shapes",), ("dies-later",), tasks=("ordered",), jobs=1)
    submit = runner.LocalPool.submit

    def submit_slowly(pool, job):
        (future := submit(pool, job)).result()
        time.sleep(0.4)
        return future

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runner.LocalPool, "submit", submit_slowly)
        tally = runner.run(request, tmp_path / "out", Registry([FAULTY[1]]))
    assert (tally.ran, tally.failures) == (3, [])


@linux_only
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_worker_and_resumes(ending, tmp_path):
    arguments = ["compare", "-d", "shapes", "--task", "three-way", *FAULTY, "-m", "hangs-when-told", "--jobs", "1"]
    Path("hang").touch()
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE, text=True, env=environment) as run:
        wait_until(Path("pids").exists)
        time.sleep(0.5)
        family = [child.pid for child in psutil.Process(run.pid).children(recursive=True)]
        run.send_signal(ending)
        assert run.wait(20) != 0
        assert "Traceback" not in run.stderr.read()
    assert set(hung_processes()) <= set(family)
    wait_until(lambda: all(map(is_gone, family)), 10)

    assert "missing in 3 of 3 attributes" in cli("report", "vcbench-results", status=1).text
    assert "Ran 7 jobs and reused 2" in cli(*arguments).text
    assert [row["status"] for row in read_rows()] == ["ok"] * 9


def test_compilation_is_not_timed_and_a_shared_fit_counts_in_full():
    cli("compare", *ONE_JOB, *FAULTY, *methods("compiles", "compiles-cold"))
    seconds = {
        method: [float(r["fit_seconds"]) for r in read_rows() if r["method"] == method]
        for method in ("compiles", "compiles-cold")
    }
    assert max(seconds["compiles"]) < 1 <= min(seconds["compiles-cold"])
    assert len(seconds["compiles-cold"]) == 3


@pytest.mark.parametrize(
    ("method", "together", "threads"),
    [("occupies", True, 1), ("occupies-two", False, 2), ("occupies-gpu", False, 1), ("occupies-memory", False, 1)],
)
def test_workers_respect_what_a_plugin_asks_for(method, together, threads):
    cli(
        "compare",
        "-d",
        "shapes",
        "--task",
        "three-way",
        "--repeats",
        2 + 2 * together,
        *FAULTY,
        "-m",
        method,
        "--jobs",
        2,
    )
    spans = sorted(tuple(map(float, line.split())) for line in Path("spans").read_text().splitlines())
    assert any(later[0] < earlier[1] for earlier, later in pairwise(spans)) == together
    assert {span[2:] for span in spans} == {(min(threads, os.cpu_count()), threads)}


def test_scores_do_not_depend_on_workers_order_or_shards():
    chosen = ["rand-pair", "random", "lrm-ovo"]
    common = ["compare", "-d", "shapes", "--repeats", 2, *FAULTY]
    cli(*common, *methods(*chosen), "--jobs", 1, "--out", "one")
    cli(*common, *methods(*chosen[::-1]), "--jobs", 3, "--out", "three")
    assert scores_in("one") == scores_in("three")

    for shard in (1, 2):
        cli(*common, *methods(*chosen), "--shard", f"{shard}/2", "--out", f"shard-{shard}")
    assert sorted(scores_in("shard-1") + scores_in("shard-2")) == scores_in("one")
    assert "Missing from shapes" in cli("report", "shard-1", status=1).text
    merged, whole = (
        cli("report", *folders, "--format", "markdown").stdout for folders in (["shard-1", "shard-2"], ["one"])
    )
    assert merged == whole
