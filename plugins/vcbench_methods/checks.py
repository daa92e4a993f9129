"""Checks on parameters and inputs, with messages that say what is allowed."""

import copy
import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any

from vcbench import Array, Pairs, checked_labels


def require_positive(name: str, value: object, *words: object, whole: bool = False, zero: bool = False) -> None:
    """`words` are the allowed values that are not numbers, such as "auto"."""
    if any(type(value) is type(word) and value == word for word in words):
        return
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    number = float(value) if is_number else math.nan  # type: ignore[arg-type]
    if not (0 < number < math.inf or (zero and number == 0)):
        allowed = [
            f"a positive {'whole ' * whole}number",
            *["0"] * zero,
            *(str(word).lower() for word in words),
        ]
        raise ValueError(f"{name} must be {' or '.join(allowed)}, not {value!r}.")


def require_choice(name: str, value: object, *choices: object) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be {' or '.join(str(choice).lower() for choice in choices)}, not {value!r}.")


def require_pairs(X: object) -> Pairs:
    if not isinstance(X, Pairs):
        raise TypeError(f"Expected vcbench.Pairs(features, index), not {type(X).__name__}.")
    return X


def require_width(features: Array, expected: int) -> None:
    if features.shape[1] != expected:
        raise ValueError(f"It was fitted on {expected} features per image, but these have {features.shape[1]}.")


def training_set(X: object, y: Any) -> tuple[Pairs, Array]:
    """The pairs with only their own images, and their labels."""
    pairs = require_pairs(X)
    if not len(pairs):
        raise ValueError("There are no pairs to learn from.")
    return pairs.compact(), checked_labels(y, len(pairs))


def fresh_part(part: Any, by_name: Callable[[str], Any]) -> Any:
    """A metric or featurizer to fit, from its name or from an object that must be left as it is."""
    return by_name(part) if isinstance(part, str) else copy.deepcopy(part)
