"""The methods of a run, each with its code key."""

from dataclasses import dataclass
from typing import Any

from vcbench.codekeys import CodeKeys
from vcbench.defaults import DEFAULTS
from vcbench.errors import InputError, describe
from vcbench.factories import build, select
from vcbench.hashing import digest
from vcbench.registry import Entry, Registry
from vcbench.run.job import Method, Plugins
from vcbench.run.objects import object_entry, pickle_estimator
from vcbench.run.request import DEFAULT_TIMEOUT, Request


@dataclass(frozen=True)
class Contender:
    method: Method
    entry: Entry
    parameters: dict[str, Any]


def line_up(request: Request, registry: Registry) -> tuple[list[Contender], Plugins]:
    default = registry.names("comparators") if request.everything else DEFAULTS["methods"]
    keys = CodeKeys(registry)
    code, objects = keys.of_methods(), {}
    for name, estimator in request.estimators.items():
        objects[name], modules = pickle_estimator(name, estimator)
        registry.add(entry := object_entry(name, objects[name]))
        code[entry.id] = digest(objects[name], keys.of_modules(modules))
    contenders = [_contender(text, request.timeout) for text in request.methods or default]
    return list({each.method.selector: each for each in contenders}.values()), Plugins(registry.files, objects, code)


def _contender(text: str, timeout: float | None) -> Contender:
    entry, selector = select("comparators", text)
    if selector.parameters:  # Only then is the import worth its time, and its risk to this process.
        try:
            build("comparators", text)
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"{selector.label} cannot be built: {describe(error)}") from error
    spec = entry.spec
    method = Method(
        selector.label,
        spec.equal_pairs,
        spec.pixels,
        spec.threads,
        spec.gpu,
        spec.memory_gb,
        timeout or spec.timeout or DEFAULT_TIMEOUT,
        spec.warm_up,
    )
    return Contender(method, entry, {**spec.defaults, **selector.parameters})
