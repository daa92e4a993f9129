"""Hash a plugin's code without importing it, so that an edit is never answered with old results."""

import ast
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source, find_spec
from pathlib import Path

from vcbench.hashing import digest
from vcbench.registry import Entry, Registry

# The host's modules that decide what a method is given and how its answer is read.
_REFEREE = ("factories.py", "folds.py", "graph.py", "images.py", "margins.py", "pairs.py", "run/referee.py")
_HOST = Path(__file__).parent
_METHOD_KINDS = ("comparators", "pair_featurizers", "neighbor_metrics")


def host_key() -> str:
    return digest(*(_content(_HOST / name) for name in _REFEREE))


class CodeKeys:
    """One look at the code on disk: each file is read once."""

    def __init__(self, registry: Registry) -> None:
        self._methods = [entry for kind in _METHOD_KINDS for entry in registry.entries(kind)]
        self._plugin_packages = {entry.plugin.module.partition(".")[0] for entry in self._methods}
        self._keys: dict[frozenset[Path], str] = {}

    def __getitem__(self, entry: Entry) -> str:
        return self._key(_roots(entry))

    def _key(self, roots: frozenset[Path]) -> str:
        if roots not in self._keys:
            files = self.files(roots)
            self._keys[roots] = digest(*(part for name in sorted(files) for part in (name, _content(files[name]))))
            for file in files.values():
                _drop_stale_bytecode(file)
        return self._keys[roots]

    def of_methods(self) -> dict[str, str]:
        """The key of everything that a job may look up, by entry id."""
        return {entry.id: self[entry] for entry in self._methods}

    def of_modules(self, modules: Iterable[str]) -> str:
        """The key of those that are the user's own or a plugin's. A library's code is not a method's."""
        roots = {
            root
            for module in modules
            for root in _locate(module)
            if root.stem in self._plugin_packages or not _holds_libraries(root.parent)
        }
        return self._key(frozenset(roots))

    def files(self, roots: Iterable[Path]) -> dict[str, Path]:
        """By relative name: these packages or files, and what they import from beside them or other plugins."""
        files: dict[str, Path] = {}
        pending = set(roots)
        seen = {_HOST}
        while pending := pending - seen:
            seen.add(root := pending.pop())
            for file in _files_under(root):
                files[file.relative_to(root.parent).as_posix()] = file
                for name in _imports(file):
                    if name in self._plugin_packages:
                        pending.update(_locate(name))
                    elif not _holds_libraries(root.parent):
                        pending.update(
                            path for path in (root.parent / name, root.parent / f"{name}.py") if path.exists()
                        )
        return files


@cache
def _holds_libraries(folder: Path) -> bool:
    """Packages are installed there, so those beside a plugin are not its helpers."""
    return folder.is_relative_to(sysconfig.get_path("stdlib")) or any(folder.glob("*.dist-info"))


def _roots(entry: Entry) -> frozenset[Path]:
    roots = [entry.plugin.file] if entry.plugin.file else _locate(entry.plugin.module)
    factory = entry.spec.factory
    return frozenset(roots + (_locate(factory.partition(":")[0]) if isinstance(factory, str) else []))


def _locate(module: str) -> list[Path]:
    """The folder or file of a module's top-level package."""
    spec = find_spec(module.partition(".")[0]) if module else None
    if spec is None:
        return []
    file = [spec.origin] if spec.has_location and spec.origin else []
    return [Path(place) for place in spec.submodule_search_locations or file]


def _files_under(root: Path) -> Iterator[Path]:
    for file in root.rglob("*") if root.is_dir() else [root]:
        parts = file.relative_to(root).parts
        if file.is_file() and not any(part == "__pycache__" or part.startswith(".") for part in parts):
            yield file


def _content(file: Path) -> bytes:
    content = file.read_bytes()
    return content.replace(b"\r\n", b"\n") if file.suffix == ".py" else content  # a checkout on Windows


def _imports(file: Path) -> Iterator[str]:
    if file.suffix != ".py":
        return
    with suppress(SyntaxError):  # The import itself will report it.
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]


def _drop_stale_bytecode(file: Path) -> None:
    """Python compares whole seconds, so it misses a quick edit that keeps the file's length."""
    if file.suffix == ".py":
        with suppress(OSError):
            bytecode = Path(cache_from_source(str(file)))
            if bytecode.stat().st_mtime_ns <= file.stat().st_mtime_ns:
                bytecode.unlink()
