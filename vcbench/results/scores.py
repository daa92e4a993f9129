"""Accuracy, maA and recall, from a confusion matrix."""

import numpy as np

from vcbench.pairs import Array

CLASSES = ("less", "equal", "more")  # in the order of their labels, -1 to +1
METRICS = ("accuracy", "maa")


def confusion(labels: Array, predictions: Array) -> Array:
    """Counts by true class in rows, and predicted class in columns."""
    return np.bincount(3 * labels + predictions + 4, minlength=9).reshape(3, 3)


def accuracy(counts: Array) -> float:
    return float(counts.trace() / counts.sum())


def recalls(counts: Array) -> list[float | None]:
    """For each class, or None where it is absent."""
    return [row[k] / sum(row) if any(row) else None for k, row in enumerate(counts.tolist())]


def maa(counts: Array) -> float:
    """The mean of the recalls of the classes present."""
    present = [recall for recall in recalls(counts) if recall is not None]
    return sum(present) / len(present)


def influences(labels: Array, predictions: Array) -> Array:
    """How much each pair raises accuracy (first row) and maA (second row) above the mean of its kind."""
    right, classes = (labels == predictions).astype(float), labels + 1
    sizes = np.bincount(classes, minlength=3)
    recall = np.bincount(classes, right, minlength=3) / np.maximum(sizes, 1)
    by_class = (right - recall[classes]) / (sizes[classes] * np.count_nonzero(sizes))
    return np.array([(right - right.mean()) / len(right), by_class])
