import os

import pytest
from hypothesis import settings

from helpers import ODD_NAMES, PLUGINS, cli, methods

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


def pytest_configure():
    # The first two would hide faults in logging and in stale bytecode.
    for name in ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE", "FORCE_COLOR", "COLUMNS"):
        os.environ.pop(name, None)
    os.environ["OMP_NUM_THREADS"] = "1"


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("VCBENCH_DATA"):
        pytest.skip("VCBENCH_DATA is not set")
    return os.path.realpath(os.environ["VCBENCH_DATA"])


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def sandbox(request, monkeypatch, tmp_path, shared_cache):
    """Each test has a folder of its own, and sees real data only if it asks for it."""
    wants_data = "real_data" in request.fixturenames
    monkeypatch.setenv("VCBENCH_DATA", request.getfixturevalue("real_data") if wants_data else str(tmp_path / "data"))
    monkeypatch.setenv("VCBENCH_CACHE", str(shared_cache if wants_data else tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def odd_results(tmp_path_factory):
    """Two methods that tie, two worse ones and one that fails, all oddly named."""
    out = tmp_path_factory.mktemp("odd") / "results"
    chosen = ["--attribute", "large", "--attribute", "bright", "--plugin", PLUGINS / "odd_names.py"]
    return out, cli("compare", "-d", "shapes", *chosen, *methods(*ODD_NAMES), "--out", out, status=1)
