"""The docs' code runs. A `sh` block is run and a `shell` block is only shown. A `python` block is run, or
saved if its first line names a file."""

import os
import re
import site
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

import pytest
import typer

from helpers import ROOT
from vcbench.cli import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def script_of(page):
    steps = []
    for language, code in re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M):
        file = re.match(r"# (\S+\.py)\n", code)
        command = f"cat > {file[1]}" if file else "python -"
        steps.append(code if language == "sh" else f"{command} <<'END'\n{code}END\n")
    return "".join(steps)


@pytest.fixture
def environment(tmp_path):
    """A virtual environment that sees our packages, and takes whatever a page installs."""
    venv.create(home := tmp_path / "venv", symlinks=True)
    (packages,) = home.glob("lib/python*/site-packages")
    (packages / "outer.pth").write_text(f"import site; list(map(site.addsitedir, {site.getsitepackages()!r}))")
    for name in ("vcbench", "pip", "pytest"):
        (home / "bin" / name).write_text(f'#!/bin/sh\nexec python -m {name} "$@"\n')
        (home / "bin" / name).chmod(0o755)
    offline = {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}  # pip reads the second as "no isolation"
    return os.environ | offline | {"PATH": f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}"}


@pytest.mark.skipif(sys.platform == "win32", reason="the pages use a POSIX shell")
@pytest.mark.parametrize("page", [page for page in PAGES if script_of(page)], ids=lambda page: page.name)
def test_the_code_runs(page, environment):
    if "import torch" in script_of(page) and not find_spec("torch"):
        pytest.skip("needs the deep extra")
    done = subprocess.run(["bash", "-euc", script_of(page)], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not Path(page.parent, target).exists()] == []


def test_the_reference_covers_every_command_and_option():
    sections = re.split(r"^## ", (ROOT / "docs" / "commands.md").read_text(encoding="utf-8"), flags=re.M)
    text = {section.split()[0]: section for section in sections}
    for name, command in typer.main.get_command(app).commands.items():
        options = [each.opts[0] for each in command.params if each.opts[0].startswith("--")]
        assert [option for option in options if option not in text[name] + text["Shared"]] == []
