import os
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import cli, install

SOUND = """
import numpy as np, vcbench

class Method:
    def fit(self, pairs, y):
        self.w = y @ np.subtract(*pairs.items[pairs.index.T])
        # more
    def predict(self, pairs):
        return np.where(np.subtract(*pairs.items[pairs.index.T]) @ self.w > 0, 1, -1)

@vcbench.hookimpl
def vcbench_comparators():
    return {"mine": Method}
"""


def test_a_new_plugin_installs_and_passes_its_own_tests(tmp_path):
    cli("new-plugin", "my-idea")
    environment = install(tmp_path / "my-idea", tmp_path / "site")
    subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd="my-idea", env=os.environ | environment, check=True)
    assert "not empty" in cli("new-plugin", "my-idea", status=2).text


@pytest.mark.parametrize("name", ["../up", "1st", "global", "methods"])
def test_a_bad_name_is_refused(name):
    cli("new-plugin", name, status=2)
    assert not list(Path().iterdir())


def test_fit_and_predict_are_enough():
    Path("mine.py").write_text(SOUND)
    assert "mine meets the contract" in cli("check", "mine", "--plugin", "mine.py").text


@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        ("self.w *= -1", "+1 must mean that the first image has more"),
        ("self.w += 500 * np.random.default_rng().normal(size=len(self.w))", "random_state"),
        ("pairs.items -= 1", "wrote into pairs.items"),
        ("self.f = lambda: 0", "must pickle"),
        ("np.linalg.inv(np.cov(pairs.items.T))", "FAIL handles constant features"),
        ("pairs.index[100]", "fewer pairs"),
    ],
)
def test_check_says_what_to_fix(fault, advice):
    Path("mine.py").write_text(SOUND.replace("# more", fault))
    assert advice in cli("check", "mine", "--plugin", "mine.py", status=1).text
