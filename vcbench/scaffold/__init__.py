"""The package that `vcbench new-plugin` writes."""

import re
from importlib.util import find_spec
from pathlib import Path
from string import Template

from vcbench.errors import InputError
from vcbench.files import write_text
from vcbench.registry import current_registry


def write_plugin(name: str, folder: Path) -> Path:
    """Return the file that holds the method."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*", name):
        raise InputError(f"{name!r} cannot name a package. Start with a letter, and use letters, digits and dashes.")
    if name in current_registry().names("comparators"):
        raise InputError(f"There is already a method called {name}. Choose another name.")
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is not empty. Choose another name, or another folder with --out.")
    words = re.split("[-_]", name.lower().removeprefix("vcbench-").removeprefix("vcbench_"))
    package = "_".join(["vcbench", *words])
    if find_spec(package):
        raise InputError(f"A package {package} is already installed. Choose another name.")
    values = {"name": name, "package": package, "distribution": package.replace("_", "-")}
    values["Class"] = "".join(map(str.title, words)) + "Comparator"
    places = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        "hooks.py": f"src/{package}/__init__.py",
        "method.py": f"src/{package}/method.py",
        "test.py": "tests/test_method.py",
    }
    for template, place in places.items():
        text = Path(__file__).with_name(f"{template}.template").read_text(encoding="utf-8")
        write_text(folder / place, Template(text).substitute(values))
    return folder / places["method.py"]
