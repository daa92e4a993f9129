"""Estimator objects, as from a notebook, run like registered comparators."""

import pickle
from functools import partial

from vcbench.hooks import Spec
from vcbench.registry import Entry, Plugin


def object_entry(name: str, pickled: bytes, module: str = "") -> Entry:
    """Every job gets a copy of its own. `module` is where its class lives, whose code counts as its own."""
    return Entry("comparators", name, Spec(partial(_revive, pickled)), Plugin("a Python object", module=module))


def _revive(pickled: bytes, /) -> object:
    return pickle.loads(pickled)
