"""Build a registered object from its name and parameters."""

import inspect
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from vcbench.errors import InputError, unknown
from vcbench.registry import Entry, current_registry
from vcbench.selector import Selector

if TYPE_CHECKING:
    from vcbench.dataset import Dataset


def comparator(name: str, /, **parameters: Any) -> Any:
    """An unfitted classifier of `Pairs`, such as `comparator("local-pair", k=50)`."""
    return build("comparators", name, parameters)


def pair_featurizer(name: str, /, **parameters: Any) -> Any:
    """A transformer from `Pairs` to one row of numbers per pair."""
    return build("pair_featurizers", name, parameters)


def neighbor_metric(name: str, /, **parameters: Any) -> Any:
    """A transformer, fitted on labelled `Pairs`, to the space in which neighbours are sought."""
    return build("neighbor_metrics", name, parameters)


def image_features(name: str, /, **parameters: Any) -> Any:
    """A transformer from images to one row of numbers per image."""
    return build("image_features", name, parameters)


def load_dataset(name: str, /, **parameters: Any) -> "Dataset":
    """A registered data set."""
    return build("datasets", name, parameters)


def select(kind: str, text: str) -> tuple[Entry, Selector]:
    registry = current_registry()
    selector = Selector.parse(text, registry.names(kind))
    return registry.lookup(kind, selector.name), selector


def build(kind: str, text: str, parameters: Mapping[str, Any] | None = None, seed: int | None = None) -> Any:
    """Call the factory that `text` selects. A `seed` fills every `random_state` that was left unset."""
    entry, selector = select(kind, text)
    factory = entry.factory()
    own, nested = _group({**entry.spec.defaults, **selector.parameters, **(parameters or {})})
    named, takes_any = _signature(factory)
    for name, part_kind in entry.spec.parts.items():
        part = own.get(name, named.get(name))
        if isinstance(part, str):
            own[name] = build(part_kind, part, nested.pop(name, {}), seed)
    if seed is not None and "random_state" in named and own.get("random_state") is None:
        own["random_state"] = seed

    made = factory(**{name: value for name, value in own.items() if takes_any or name in named})
    # What the factory does not take may belong to the estimator that it returns, such as a pipeline's step.
    rest = {name: value for name, value in own.items() if not takes_any and name not in named}
    rest |= {f"{owner}.{name}": value for owner, group in nested.items() for name, value in group.items()}
    if rest or (seed is not None and "random_state" not in named):
        _set_remaining(made, rest, seed, entry.name, list(named))
    if hasattr(made, "check_parameters"):
        try:
            made.check_parameters()
        except ValueError as error:
            raise InputError(f"{selector.label}: {error}") from error
    return made


def parameters_of(entry: Entry) -> dict[str, Any]:
    """Each parameter with its default."""
    return {**_signature(entry.factory())[0], **entry.spec.defaults}


def _group(parameters: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """Separate `k=5` from `metric.gamma=1`, which may also be spelt `metric__gamma=1`."""
    own: dict[str, Any] = {}
    nested: dict[str, dict[str, Any]] = {}
    for key, value in parameters.items():
        owner, _, name = key.replace("__", ".").partition(".")
        if name:
            nested.setdefault(owner, {})[name] = value
        else:
            own[key] = value
    return own, nested


@lru_cache(maxsize=256)
def _signature(factory: Callable[..., Any]) -> tuple[dict[str, Any], bool]:
    """The named parameters with their defaults, and whether any other name is accepted."""
    parameters = inspect.signature(factory).parameters.values()
    named = {each.name: each.default for each in parameters if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)}
    return named, any(each.kind == each.VAR_KEYWORD for each in parameters)


def _set_remaining(made: Any, rest: dict[str, Any], seed: int | None, name: str, named: list[str]) -> None:
    current = made.get_params() if hasattr(made, "get_params") else {}
    current = {key.replace("__", "."): value for key, value in current.items()}
    for key in rest:
        if key not in current:
            raise unknown(f"parameter of {name}", key, {*named, *current})
    unseeded = [key for key, value in current.items() if key.endswith("random_state") and value is None]
    if settings := dict.fromkeys(unseeded, seed) | rest:
        made.set_params(**{key.replace(".", "__"): value for key, value in settings.items()})
