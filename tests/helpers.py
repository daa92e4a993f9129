import csv
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from vcbench import Pairs

ROOT = Path(__file__).parents[1]
PLUGINS = ROOT / "tests" / "plugins"
COMMAND = [sys.executable, "-m", "vcbench"]
ONE_JOB = ["-d", "shapes", "--task", "ordered", "--attribute", "large"]
ODD_NAMES = ["<script>alert(1)</script>", "=1+1", "a|b", "50%_x", "[bold]"]  # as in plugins/odd_names.py

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="promised only on Linux")


def cli(*arguments, status=0, **environment):
    """Run vcbench in a real process. `text` holds both streams, with folded lines joined again."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, env=os.environ | environment, timeout=500
    )
    done.text = " ".join((done.stdout + done.stderr).split())
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr or "--debug" in arguments
    return done


def methods(*names):
    return [word for name in names for word in ("-m", name)]


def read_rows(path="vcbench-results/results.csv"):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def scores_in(folder):
    """Everything in results.csv but the times."""
    return sorted(
        tuple(value for name, value in row.items() if not name.endswith("seconds"))
        for row in read_rows(Path(folder) / "results.csv")
    )


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)


def noisy_problem(seed=0, images=80, features=10, pairs=600, noise=0.5, tie=0.5):
    """Pairs labelled by a noisy linear score."""
    rng = np.random.default_rng(seed)
    items = rng.normal(size=(images, features))
    index = rng.integers(images, size=(pairs, 2))
    index = index[index[:, 0] != index[:, 1]]
    strength = items @ np.random.default_rng(0).normal(size=features) / np.sqrt(features)
    gap = strength[index[:, 0]] - strength[index[:, 1]] + noise * rng.normal(size=len(index))
    return Pairs(items, index), np.where(np.abs(gap) < tie, 0, np.sign(gap)).astype(int)


def differences(pairs):
    return pairs.items[pairs.index[:, 0]] - pairs.items[pairs.index[:, 1]]


def write_discs(folder, radii):
    """One image for each name: a white disc of that radius."""
    distance = np.hypot(*(np.indices((32, 32)) - 15.5))
    for name, radius in radii.items():
        path = Path(folder) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray((255 * np.clip(radius - distance, 0, 1)).astype(np.uint8)).save(path)


def install(package, target):
    """Really build and install it. Returns the environment that makes it visible."""
    command = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*command, "--target", target, package], check=True, capture_output=True)
    return {"PYTHONPATH": str(target)}
