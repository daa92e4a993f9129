"""Nothing is lost, and nothing stale is served."""

import os
import py_compile
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import vcbench
from helpers import COMMAND, ONE_JOB, PLUGINS, cli, linux_only, methods, noisy_problem, read_rows
from vcbench.results.store import Store

SOUND = ["--plugin", PLUGINS / "faulty.py", "-m", "sound"]

METHOD = """
import numpy as np, vcbench

class Method:
    def fit(self, pairs, y):
        self.metric = vcbench.neighbor_metric("signed")
    def predict(self, pairs):
        import helper
        first, second = self.metric.transform(pairs.items)[pairs.index.T, 4]
        return +1 * helper.SIGN * np.where(first > second, 1, -1)

@vcbench.hookimpl
def vcbench_comparators():
    return {"mine": Method}
"""
METRIC = """
import vcbench

class Signed:
    def transform(self, features):
        return +1 * features

@vcbench.hookimpl
def vcbench_neighbor_metrics():
    return {"signed": Signed}
"""
MINE = [
    "compare",
    "-d",
    "shapes",
    "--task",
    "ordered",
    "-m",
    "mine",
    "--plugin",
    "a/method.py",
    "--plugin",
    "b/metric.py",
]


@pytest.fixture
def plugin_files():
    for name, source in {"a/method.py": METHOD, "a/helper.py": "SIGN = +1", "b/metric.py": METRIC}.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(source)


def reverse(file):
    """An edit of the same length, and within the same second as far as Python's bytecode can tell."""
    before = Path(file).stat().st_mtime_ns // 10**9 * 10**9
    os.utime(file, ns=(before, before))
    os.utime(py_compile.compile(file), ns=(before + 1, before + 1))
    Path(file).write_text(Path(file).read_text().replace("+1", "-1"))
    os.utime(file, ns=(before + 2, before + 2))


@pytest.mark.parametrize("file", ["a/method.py", "a/helper.py", "b/metric.py"])
def test_an_edit_is_never_answered_with_old_results(plugin_files, file):
    arguments = [*MINE, "--attribute", "large", "-m", "majority"]
    cli(*arguments)
    before = [float(row["accuracy"]) for row in read_rows() if row["method"] == "mine"]
    assert "Ran 0 jobs and reused 2" in cli(*arguments).text
    reverse(file)
    assert "Ran 1 job and reused 1" in cli(*arguments).text
    after = [float(row["accuracy"]) for row in read_rows() if row["method"] == "mine"]
    assert np.mean(before) > 0.8 > 0.2 > np.mean(after)


@pytest.mark.parametrize("file", ["a/helper.py", "b/metric.py"])
def test_a_mean_never_mixes_versions_of_code(plugin_files, file):
    cli(*MINE)
    reverse(file)
    cli(*MINE, "--attribute", "large")
    assert {row["attribute"] for row in read_rows()} == {"large"}
    assert vcbench.load_results("vcbench-results").status.tolist() == ["missing"]


def test_an_undone_edit_brings_its_results_back(plugin_files):
    cli(*MINE)
    first = read_rows()
    reverse("a/helper.py")
    cli(*MINE)
    Path("a/helper.py").write_text("SIGN = +1")
    assert "reused 3" in cli(*MINE).text
    assert read_rows() == first


@pytest.mark.parametrize("change", ["features", "labels"])
def test_methods_are_ranked_together_only_on_the_same_data(change):
    pairs, y = noisy_problem()

    def run(method, items, labels):
        dataset = vcbench.Dataset(list(range(80)), {"a": vcbench.Attribute(pairs.index, labels)}, items)
        return vcbench.compare({"mine": dataset}, method, tasks="ordered", repeats=1, out="out").method.tolist()

    assert run("majority", pairs.items, y) == ["majority"]
    assert run("lrm-ovo", pairs.items, y) == ["lrm-ovo", "majority"]
    assert run("lrm-ovo", pairs.items + (change == "features"), -y if change == "labels" else y) == ["lrm-ovo"]


def test_settings_decide_what_is_reused():
    cli("compare", *ONE_JOB, *SOUND)
    for change in (["--seed", 1], ["--split", "unseen-images", "--repeats", 1], ["--force"]):
        assert "Ran 1 job and reused 0" in cli("compare", *ONE_JOB, *SOUND, *change).text
    assert "reused 1" in cli("compare", *ONE_JOB, *SOUND, "--jobs", 2, "--timeout", 99).text
    assert {(row["seed"], row["split"]) for row in read_rows()} == {
        ("0", "paper"),
        ("1", "paper"),
        ("0", "unseen-images"),
    }


def test_only_failed_jobs_run_again():
    cli("compare", *ONE_JOB, *SOUND, "-m", "raises", status=1)
    assert "Ran 1 job and reused 1" in cli("compare", *ONE_JOB, *SOUND, "-m", "raises", status=1).text


def test_the_store_holds_what_is_needed_to_score_again():
    cli("compare", *ONE_JOB, *SOUND)
    features = vcbench.load_dataset("shapes").features
    with Store(Path("vcbench-results")) as store:
        (job,) = store.jobs()
        draws = [store.draw(job.key, repeat) for repeat in range(3)]
    assert "numpy" in job.machine
    assert [np.mean(draw.predictions == draw.labels) for draw in draws] == [float(r["accuracy"]) for r in read_rows()]
    assert np.array_equal(draws[0].margins > 0, np.greater(*features[draws[0].images.T, 4]))


def test_two_runs_at_once_share_a_folder():
    common = [*COMMAND, "compare", "-d", "shapes", "--repeats", "30", *SOUND]
    runs = [subprocess.Popen([*common, "-m", other], stdout=subprocess.DEVNULL) for other in ("random", "scribbles")]
    assert [run.wait(120) for run in runs] == [0, 0]
    assert vcbench.load_results("vcbench-results").status.tolist() == ["ok"] * 6
    with closing(sqlite3.connect("vcbench-results/results.sqlite")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@linux_only
def test_a_full_disk_loses_nothing():
    import resource

    arguments = ["compare", "-d", "shapes", "--task", "three-way", "--repeats", "30", *SOUND]
    full = subprocess.run(
        [*COMMAND, *arguments],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
        capture_output=True,
        text=True,
    )
    assert (full.returncode, "disk is full" in full.stderr, "Traceback" in full.stderr) == (2, True, False)
    assert "reused 0" not in cli(*arguments).text
    assert [row["status"] for row in read_rows()] == ["ok"] * 90


def test_a_newer_format_is_refused():
    cli("compare", *ONE_JOB, *SOUND)
    with closing(sqlite3.connect("vcbench-results/results.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    for arguments in (["compare", *ONE_JOB, *SOUND], ["report", "vcbench-results"]):
        assert "format 99, from a newer vcbench" in cli(*arguments, status=2).text


@pytest.mark.parametrize("name", ["results.csv", "results.sqlite"])
def test_a_folder_of_other_things_is_left_alone(name):
    Path("mine").mkdir()
    Path("mine", name).write_text("my only copy, which is long enough to be read as a header")
    cli("compare", *ONE_JOB, *SOUND, "--out", "mine", status=2)
    assert [path.read_text()[:12] for path in Path("mine").iterdir()] == ["my only copy"]


def test_an_estimator_object_runs_and_its_settings_count():
    def run(C):
        model = make_pipeline(vcbench.pair_featurizer("concat"), LogisticRegression(C=C, l1_ratio=1, solver="saga"))
        return vcbench.compare("shapes", {"mine": model}, tasks="ordered", attributes="large", out="out").accuracy[0]

    assert run(1) > 0.8 > 0.6 > run(1e-9)


def test_seeds_show_the_spread_of_a_stochastic_method():
    done = cli("compare", *ONE_JOB, *SOUND, *methods("random"), "--seeds", 3)
    spread = vcbench.load_results("vcbench-results").set_index("method").seed_sd
    assert spread["sound"] == pytest.approx(0) != spread["random"]
    assert "seed sd" in done.stdout
