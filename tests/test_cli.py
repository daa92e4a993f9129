import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import ONE_JOB, ROOT, cli, install, methods, read_rows
from vcbench.registry import current_registry
from vcbench.selector import Selector

MINE = """
import vcbench

class Halved:
    def __init__(self, columns=3):
        self.columns = columns
    def fit(self, pairs, y):
        return self
    def transform(self, features):
        return features[:, : self.columns]

@vcbench.hookimpl
def vcbench_neighbor_metrics():
    return {"mine": Halved}
"""


def test_all_runs_from_a_wheel_with_no_data_and_finds_an_installed_plugin(tmp_path):
    install(ROOT / "plugins" / "example", tmp_path / "site")
    environment = install(ROOT, tmp_path / "site")
    packages = {path.name for path in (tmp_path / "site").iterdir() if "." not in path.name} - {"bin"}
    assert packages == {"vcbench", *(f"vcbench_{name}" for name in ("methods", "vision", "datasets", "example"))}

    done = cli("compare", "--all", "--repeats", 1, **environment)
    assert "vcbench fetch pubfig" in done.stderr
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert "…" not in done.stdout
    assert "\x1b" not in done.stdout
    rows = read_rows()
    assert {row["status"] for row in rows} == {"ok"}
    assert {row["dataset"] for row in rows} == {"digits", "shapes", "stripes"}
    assert {row["method"] for row in rows} == {*current_registry().names("comparators"), "extra-trees"}
    assert all(0 <= float(row["maa"]) <= 1 and float(row["fit_seconds"]) > 0 for row in rows)

    parts = methods("local-pair[metric=relevance]", "lrm-ovo[featurizer=contrast]")
    cli("compare", "-d", "stripes", "--features", "spectrum", "--repeats", 1, *parts, **environment)
    cli("report", "vcbench-results", **environment)
    page = Path("vcbench-results/index.html").read_text(encoding="utf-8")
    assert all(word in page for word in ("extra-trees", "vcbench-example 1.0.0", "stripes", "spectrum"))
    tests = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", ROOT / "plugins" / "example" / "tests"]
    subprocess.run(tests, env=os.environ | environment, check=True)


def test_list_names_each_plugin():
    Path("mine.py").write_text(MINE)
    done = cli("list", "--plugin", "mine.py")
    assert "fg-local-pair vcbench-methods" in done.text
    assert "mine mine.py" in done.text
    assert "k=100" in cli("list", "local-pair").text
    assert "The labels are simulated" in cli("list", "shapes").text


@pytest.mark.parametrize("arguments", [["--help"], ["list"], ["compare", "--help"]])
def test_help_and_list_import_nothing_heavy(arguments):
    imports = cli(*arguments, PYTHONPROFILEIMPORTTIME="1").stderr
    assert "typer" in imports
    assert not [name for name in ("sklearn", "pandas", "numba", "numpy") if name in imports]


def test_a_metric_from_a_file_is_chosen_by_name():
    Path("mine.py").write_text(MINE)
    chosen = ["local-pair[metric=mine,k=50]", "local-pair[metric=mine,metric.columns=6,k=50]", "local-pair[k=50]"]
    cli("compare", *ONE_JOB, "--repeats", 1, "--plugin", "mine.py", *methods(*chosen))
    accuracy = {row["method"]: row["accuracy"] for row in read_rows()}
    assert accuracy[chosen[0]] != accuracy[chosen[1]] == accuracy[chosen[2]]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-m", "globl"], ["Did you mean 'global'", "lrm-ovo"]),
        (["-m", "global[c=1]"], ["parameter of global", "Valid: C,"]),
        (["-m", "global[C=-1]"], ["C must be a positive number or auto"]),
        (["-m", "global[C=1"], ["closing bracket"]),
        (["-m", "local-pair[metric=nope]"], ["euclidean, itml, mahalanobis"]),
        (["-m", "fg-local-pair[metric.gama=1]"], ["Did you mean 'gamma'"]),
        (["-d", "pubfg"], ["Did you mean 'pubfig'"]),
        (["-d", "pubfig"], ["vcbench fetch pubfig"]),
        (["--task", "three"], ["ordered, three-way"]),
        (["--attribute", "big"], ["bright, central, large"]),
        (["--features", "gust"], ["authors", "gist"]),
        (["--split", "unseen-categories"], ["it has paper, unseen-images"]),
        (["--repeats", "0"], ["above 0"]),
        (["--shard", "3/2"], ["I from 1 to N"]),
        (["--plugin", "absent.py"], ["no plugin file"]),
        (["--labels", "more=1"], ["only to a folder"]),
    ],
)
def test_a_mistake_exits_2_and_says_what_is_valid(arguments, words):
    text = cli("compare", "-d", "shapes", *arguments, status=2).text
    assert all(word in text for word in words), text
    assert not Path("vcbench-results").exists()


def test_a_name_claimed_twice_is_an_error_that_names_both():
    Path("rival.py").write_text(MINE.replace("neighbor_metrics", "comparators").replace('"mine"', '"global"'))
    for arguments in (["list"], ["compare", "--all"], ["compare", *ONE_JOB, "-m", "global"]):
        assert "claimed by vcbench-methods and rival.py" in cli(*arguments, "--plugin", "rival.py", status=2).text


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_module", "No module named 'no_such_module'"),
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        (MINE.replace("neighbor_metrics", "metrics"), "unknown hook 'vcbench_metrics'"),
        (MINE.replace("@vcbench.hookimpl", ""), "registers nothing"),
    ],
)
def test_a_broken_plugin_is_reported_and_stops_no_other(source, cause):
    Path("broken.py").write_text(source)
    Path("mine.py").write_text(MINE)
    done = cli("list", "--plugin", "broken.py", "--plugin", "mine.py")
    assert "broken.py" in done.stderr
    assert cause in done.stderr
    assert "mine.py" in done.stdout


VALUES = st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.booleans() | st.none()


@given(st.dictionaries(st.from_regex(r"[a-z]{1,5}(\.[a-z]+)?", fullmatch=True), VALUES | st.tuples(VALUES, VALUES)))
def test_selectors_read_back_their_values(parameters):
    selector = Selector.parse(f"name[{', '.join(f'{key} = {value}' for key, value in parameters.items())}]")
    assert (selector.name, selector.parameters) == ("name", parameters)
    assert Selector.parse(selector.label) == selector
