"""Find the plugins, and ask each what it offers."""

import inspect
import pkgutil
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import entry_points
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from vcbench.errors import InputError, describe, unknown
from vcbench.hooks import KINDS, Hooks, Spec


@dataclass(frozen=True)
class Plugin:
    name: str
    version: str = ""
    module: str = ""
    file: Path | None = None  # for one loaded without packaging


@dataclass(frozen=True)
class Entry:
    """One registered name."""

    kind: str
    name: str
    spec: Spec
    plugin: Plugin

    @property
    def id(self) -> str:
        return f"{self.kind}:{self.name}"

    @property
    def summary(self) -> str:
        own_words = None if isinstance(self.spec.factory, str) else self.spec.factory.__doc__
        return self.spec.summary or inspect.cleandoc(own_words or "").partition("\n")[0]

    def factory(self) -> Callable[..., Any]:
        target = self.spec.factory
        return pkgutil.resolve_name(target) if isinstance(target, str) else target


class Registry:
    """Everything that the installed plugins and the given plugin files offer."""

    def __init__(self, files: Iterable[str | PathLike[str]] = ()) -> None:
        self.files = tuple(dict.fromkeys(Path(file).resolve() for file in files))
        self.failures: list[str] = []
        self.on_lookup: Callable[[Entry], None] = lambda entry: None
        self._claims: dict[str, dict[str, list[Entry]]] = {kind: defaultdict(list) for kind in KINDS}
        for point in sorted(entry_points(group="vcbench"), key=lambda point: point.name):
            self._register(Plugin(point.name, point.dist.version if point.dist else "", point.module), point.load)
        for file in self.files:
            if not file.is_file():
                raise InputError(f"There is no plugin file {file}.")
            twin = sum(other.name == file.name for other in self.files) > 1
            self._register(Plugin(str(file) if twin else file.name, file=file), partial(_run_file, file))

    def _register(self, plugin: Plugin, load: Callable[[], object]) -> None:
        # A manager of its own lets one plugin fail whole, and tells us who claimed each name.
        manager = pluggy.PluginManager("vcbench")
        manager.add_hookspecs(Hooks)
        try:
            manager.register(load(), plugin.name)
            manager.check_pending()
            entries = [
                Entry(kind, name, offer if isinstance(offer, Spec) else Spec(offer), plugin)
                for kind in KINDS
                for offers in getattr(manager.hook, f"vcbench_{kind}")()
                for name, offer in offers.items()
            ]
        except (Exception, SystemExit) as error:
            self.failures.append(f"Plugin {plugin.name} failed to load: {describe(error)}")
            return
        if plugin.file and not entries:
            self.failures.append(f"Plugin {plugin.name} registers nothing. Is @vcbench.hookimpl missing?")
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        self._claims[entry.kind][entry.name].append(entry)

    def names(self, kind: str) -> list[str]:
        return list(self._claims[kind])

    def entries(self, kind: str) -> list[Entry]:
        return [entry for claims in self._claims[kind].values() for entry in claims]

    def conflicts(self) -> list[str]:
        return [_conflict(claims) for names in self._claims.values() for claims in names.values() if claims[1:]]

    def lookup(self, kind: str, name: str) -> Entry:
        claims = self._claims[kind].get(name)
        if not claims:
            raise unknown(KINDS[kind], name, self.names(kind))
        if claims[1:]:
            raise InputError(_conflict(claims))
        self.on_lookup(claims[0])
        return claims[0]

    def everything_named(self, name: str) -> list[Entry]:
        """Of whatever kind."""
        if entries := [self.lookup(kind, name) for kind in KINDS if name in self._claims[kind]]:
            return entries
        raise unknown("name", name, {known for kind in KINDS for known in self.names(kind)})

    @contextmanager
    def active(self) -> Iterator["Registry"]:
        """Make `vcbench.comparator` and its siblings look names up here."""
        token = _active.set(self)
        try:
            yield self
        finally:
            _active.reset(token)


_active: ContextVar[Registry | None] = ContextVar("registry", default=None)
_installed = cache(Registry)


def current_registry() -> Registry:
    return _active.get() or _installed()


def load_plugins(files: Iterable[str | PathLike[str]] = ()) -> Registry:
    """A fresh registry, with a word on each plugin that is in trouble."""
    from vcbench.console import remark

    registry = Registry(files)
    for problem in (*registry.failures, *registry.conflicts()):
        remark(problem, "yellow")
    return registry


def _conflict(claims: list[Entry]) -> str:
    plugins = " and ".join(entry.plugin.name for entry in claims)
    return f"The {KINDS[claims[0].kind]} {claims[0].name!r} is claimed by {plugins}. Rename or remove one."


def _run_file(file: Path) -> ModuleType:
    """Run the source itself: cached bytecode can miss an edit."""
    module = ModuleType(f"vcbench_plugin_{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module  # pickle and dataclasses look it up
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))  # for its helper modules
    exec(compile(file.read_bytes(), file, "exec"), module.__dict__)
    return module
