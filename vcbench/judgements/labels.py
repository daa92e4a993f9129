"""What each label says of the left image."""

import math
from collections import Counter
from collections.abc import Callable

import numpy as np

from vcbench.errors import InputError
from vcbench.judgements.columns import Column
from vcbench.judgements.layout import Layout
from vcbench.judgements.problems import Problems
from vcbench.judgements.sheet import folded
from vcbench.pairs import EQUAL, LESS, MORE, Array

SKIPPED, BLANK, _UNKNOWN = 2, 3, 4

_CODES = {"more": MORE, "less": LESS, "equal": EQUAL, "skip": SKIPPED}
_WORDS = {"more": MORE, "left": MORE, ">": MORE, "less": LESS, "right": LESS, "<": LESS}
_WORDS |= {"equal": EQUAL, "tie": EQUAL, "=": EQUAL, "": BLANK}
_NAMES_SHARE = 0.9  # of the other labels must name one of their row's images, for labels to be names
_FEW_NUMBERS = 3  # So few distinct numbers could be a code, even where they match names.


def read_labels(
    columns: list[Column], names: Column, layout: Layout, problems: Problems, describe: Callable[[int], str]
) -> Array:
    """A code for each row and label column. `names` holds each row's left and right name."""
    chosen = _chosen(layout)
    meanings = _WORDS | chosen
    keys = [[_key(value) for value in column.values] for column in columns]

    def by_cell(value_of: Callable[[str, str | float], object]) -> Array:
        return np.column_stack(
            [
                np.array(list(map(value_of, column.values, own)))[column.codes]
                for column, own in zip(columns, keys, strict=True)
            ]
        )

    codes = by_cell(lambda _, key: meanings.get(key, _UNKNOWN)).astype(np.int8)
    unknown = {key for own in keys for key in own if key not in meanings}
    if unknown:
        exact = {value: at for at, value in enumerate(names.values)}
        loose = {value.casefold(): at for value, at in exact.items()}
        named = by_cell(lambda value, _: exact.get(value, loose.get(value.casefold(), -1)))
        is_left, is_right = named == names.codes[:, :1], named == names.codes[:, 1:]
        maybe_code = len(unknown) <= _FEW_NUMBERS and all(isinstance(key, float) for key in unknown)
        if layout.labels_are_names or (
            (is_left | is_right)[codes == _UNKNOWN].mean() >= _NAMES_SHARE and not maybe_code
        ):
            free = by_cell(lambda _, key: key not in chosen)
            codes[is_left & free], codes[is_right & free] = MORE, LESS
        elif not chosen and any(isinstance(key, float) for key in unknown):
            problems.errors.append(
                _ask_for_labels(columns, keys, describe(int((codes == _UNKNOWN).any(axis=1).argmax())))
            )
            return np.where(codes == _UNKNOWN, SKIPPED, codes)

    advice = (
        "Labels are more, left or >; less, right or <; equal, tie or =. Give others with --labels more=A,less=B,skip=C."
    )
    problems.add("an unknown label", np.flatnonzero((codes == _UNKNOWN).any(axis=1)), describe, advice)
    problems.add(
        "no label",
        np.flatnonzero((codes == BLANK).all(axis=1)),
        describe,
        "Add skip= to --labels to pass over them.",
    )
    return np.where(codes == _UNKNOWN, SKIPPED, codes)


def _key(label: str) -> str | float:
    """Labels match in any letter case, and 1.0 is 1."""
    try:
        number = float(label.replace(",", ".").replace("−", "-"))
    except ValueError:
        return folded(label) or label
    return number if math.isfinite(number) else folded(label) or label


def _chosen(layout: Layout) -> dict[str | float, int]:
    chosen: dict[str | float, int] = {}
    for meaning, values in layout.labels.items():
        for value in values:
            if chosen.setdefault(_key(value), _CODES[meaning]) != _CODES[meaning]:
                raise InputError(f"--labels gives {value!r} two meanings.")
    return chosen


def _ask_for_labels(columns: list[Column], keys: list[list[str | float]], sample: str) -> str:
    counts: Counter[str | float] = Counter()
    for column, own in zip(columns, keys, strict=True):
        for key, times in zip(own, np.bincount(column.codes).tolist(), strict=True):
            counts[key] += times
    numbers = sorted(key for key in counts if isinstance(key, float))
    half = max(1, len(numbers) // 2)
    low, middle, high = (
        "+".join(f"{n:g}" for n in part[:6]) for part in (numbers[:half], numbers[half:-half], numbers[-half:])
    )
    equal = f",equal={middle}" if middle else ""
    shown = ", ".join(
        f"{f'{key:g}' if isinstance(key, float) else repr(key)} ({n:,} times)" for key, n in counts.most_common(12)
    )
    return "\n    ".join(
        [
            "  The labels are numbers. Files differ on which side a number favours, and a reversed reading "
            "would score just as well and rank upside down.",
            f"Values: {shown}",
            f"Sample: {sample}",
            "Say which values mean that the LEFT image has more. For example, add one of:",
            f"  --labels more={high},less={low}{equal}",
            f"  --labels more={low},less={high}{equal}",
            "  --labels names    (if each label is the name of the chosen image)",
        ]
    )
