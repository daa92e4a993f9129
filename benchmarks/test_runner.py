"""What the runner and the command line cost, through real commands."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

from measure import peak_megabytes, seconds

HERE = Path(__file__).parent
VCBENCH = [sys.executable, "-m", "vcbench"]
TITLE = "The runner and the commands"


def run(*command):
    """The seconds, and the peak memory of that one process."""
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, cwd=HERE) as process:
        while process.poll() is None:
            with suppress(OSError, TypeError):  # It has just ended.
                peak = peak_megabytes(process.pid)
            time.sleep(0.005)
    assert process.returncode == 0
    return time.perf_counter() - started, peak


def trivial_jobs(count, out, *options, setting=""):
    """Ten methods share each split, as on a leaderboard."""
    chosen = [word for number in range(10) for word in ("-m", f"trivial-{number}{setting}")]
    selection = ["-d", "shapes", "--task", "three-way", "--attribute", "large", "--repeats", count // 10]
    return run(*VCBENCH, "compare", *selection, "--plugin", "trivial.py", *chosen, "--out", out, *options)


def test_overhead_and_memory(tables, tmp_path):
    (few, small), (many, large) = (trivial_jobs(count, tmp_path / str(count), "--jobs", 1) for count in (2000, 20_000))
    stored = trivial_jobs(2000, tmp_path / "2000")[0]
    tables[TITLE] += [
        {"Measure": "A trivial job, from split to table", "Result": f"{(many - few) / 18:.2f} ms", "Target": "2 ms"},
        {
            "Measure": "The parent's peak at 2,000 and 20,000 jobs",
            "Result": f"{small:.0f} and {large:.0f} MB",
            "Target": "the same, but for rows",
        },
        {"Measure": "A fully stored run of 2,000 jobs", "Result": f"{stored:.2f} s", "Target": "3 s"},
    ]


def test_two_jobs(tables, tmp_path):
    steps, count = 3_000_000, 200

    def bare(processes):
        code = f"import trivial\nfor _ in range({count // processes}): trivial.spin({steps})"
        for each in [subprocess.Popen([sys.executable, "-c", code], cwd=HERE) for _ in range(processes)]:
            each.wait()

    one, two = (trivial_jobs(count, tmp_path / str(n), "--jobs", n, setting=f"[steps={steps}]")[0] for n in (1, 2))
    ideal = seconds(lambda: bare(1)) / seconds(lambda: bare(2))
    result = f"{one / two / ideal:.0%} ({one / two:.2f}× and {ideal:.2f}×)"
    tables[TITLE].append({"Measure": "`--jobs 2`, of two bare processes' speed-up", "Result": result, "Target": "90%"})


def test_start_up(tables):
    def best(*command):
        return min(run(*command)[0] for _ in range(7))

    peer = best(sys.executable, "-c", "import sklearn")
    for command in ("--help", "list"):
        ours = best(*VCBENCH, command)
        result = f"{ours / peer:.0%} ({ours:.2f} s)"
        tables[TITLE].append(
            {"Measure": f"`vcbench {command}`, of `import sklearn`", "Result": result, "Target": "33%"}
        )


def test_many_votes(tables, tmp_path):
    for share in (10, 1):
        items, votes, rng = 110_000 // share, 1_200_000 // share, np.random.default_rng(0)
        left = rng.integers(items, size=votes)
        right, strength = (left + rng.integers(1, items, size=votes)) % items, rng.normal(size=items)
        gap = strength[left] - strength[right] + rng.logistic(size=votes)
        labels = np.where(np.abs(gap) < 0.3, "equal", np.where(gap > 0, "left", "right"))
        rows = (f"photo-{a:06}.jpg,photo-{b:06}.jpg,{label}\n" for a, b, label in zip(left, right, labels, strict=True))
        (tmp_path / "pairs.csv").write_text("left,right,label\n" + "".join(rows))
        for command in (["inspect"], ["rank", "-d"]):
            took, peak = run(*VCBENCH, *command, tmp_path)
            measure = f"`vcbench {command[0]}`, {votes:,} votes on {items:,} items"
            tables[TITLE].append({"Measure": measure, "Result": f"{took:.1f} s, {peak:.0f} MB", "Target": "seconds"})
