"""The methods of a run, each with its code key."""

from dataclasses import dataclass
from typing import Any

import cloudpickle

from vcbench.codekeys import CodeKeys
from vcbench.defaults import DEFAULTS
from vcbench.errors import InputError, describe
from vcbench.factories import build, select
from vcbench.hashing import digest
from vcbench.registry import Entry, Registry
from vcbench.run.job import Method, Plugins
from vcbench.run.objects import object_entry
from vcbench.run.request import DEFAULT_TIMEOUT, Request


@dataclass(frozen=True)
class Contender:
    method: Method
    entry: Entry
    parameters: dict[str, Any]


def line_up(request: Request, registry: Registry) -> tuple[list[Contender], Plugins]:
    objects = {name: _pickled(name, estimator) for name, estimator in request.estimators.items()}
    default = registry.names("comparators") if request.everything else DEFAULTS["methods"]
    texts = request.methods or default
    for name, estimator in request.estimators.items():
        module = type(estimator).__module__
        registry.add(object_entry(name, objects[name], "" if module == "__main__" else module))
    code = CodeKeys(registry).of_methods()
    for name, pickled in objects.items():
        code[f"comparators:{name}"] = digest(code[f"comparators:{name}"], pickled)
    contenders = {(each := _contender(text, request.timeout)).method.selector: each for text in texts}
    return list(contenders.values()), Plugins(registry.files, objects, code)


def _pickled(name: str, estimator: Any) -> bytes:
    if isinstance(estimator, type) or not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
        raise InputError(f"The method {name!r} must be a name, or an object with fit and predict.")
    return cloudpickle.dumps(estimator)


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
