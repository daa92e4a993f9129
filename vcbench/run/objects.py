"""Estimator objects, as from a notebook, run like registered comparators."""

import io
import pickle
import sys
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from vcbench.errors import InputError
from vcbench.hooks import Spec
from vcbench.registry import Entry, Plugin


def pickle_estimator(name: str, estimator: Any) -> tuple[bytes, set[str]]:
    """Its bytes, and the modules whose code those only refer to."""
    if isinstance(estimator, type) or not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
        raise InputError(f"The method {name!r} must be a name, or an object with fit and predict.")
    modules: set[str] = set()

    class Noting(cloudpickle.Pickler):
        def reducer_override(self, part: object) -> Any:
            if isinstance(part, type | FunctionType | ModuleType):
                modules.add(part.__name__ if isinstance(part, ModuleType) else part.__module__)
            return super().reducer_override(part)

    Noting(file := io.BytesIO()).dump(estimator)
    return file.getvalue(), {
        module for module in modules - {"__main__"} if getattr(sys.modules.get(module), "__spec__", None)
    }


def object_entry(name: str, pickled: bytes) -> Entry:
    """Every job gets a copy of its own."""
    return Entry("comparators", name, Spec(partial(_revive, pickled)), Plugin("a Python object"))


def _revive(pickled: bytes, /) -> object:
    return pickle.loads(pickled)
