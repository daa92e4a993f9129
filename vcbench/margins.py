"""Read one signed margin from any comparator."""

from typing import Any

import numpy as np

from vcbench.pairs import LESS, MORE, Array, Pairs, checked_labels

_SCORERS = ("decision_function", "predict_proba")


def has_scores(model: Any) -> bool:
    return any(hasattr(model, name) for name in _SCORERS)


def signed_margin(model: Any, pairs: Pairs) -> Array:
    """Positive for "more" and negative for "less", larger where the fitted model is surer.

    It comes from `decision_function`, or else `predict_proba`, or else `predict`.
    """
    name = next((name for name in _SCORERS if hasattr(model, name)), None)
    if name is None:
        return checked_labels(model.predict(pairs), len(pairs), "Predictions").astype(float)
    scores = np.asarray(getattr(model, name)(pairs), dtype=float)
    if scores.ndim not in (1, 2) or len(scores) != len(pairs):
        raise ValueError(f"{name} gave the shape {scores.shape} for {len(pairs)} pairs.")
    if not np.isfinite(scores).all():
        raise ValueError(f"{name} gave NaN or infinity.")
    if scores.ndim == 1:
        if name == "predict_proba":
            raise ValueError("predict_proba must give one column per class.")
        return scores
    classes = np.asarray(getattr(model, "classes_", ()))
    if len(classes) != scores.shape[1]:
        raise ValueError(f"{name} gave {scores.shape[1]} columns, but classes_ is {classes.tolist()}.")
    checked_labels(classes, len(classes), "classes_")
    return scores[:, classes == MORE].sum(axis=1) - scores[:, classes == LESS].sum(axis=1)
