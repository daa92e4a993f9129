"""Fit a comparator, ask it about the test pairs, and check and time its answers."""

import random
import sys
from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np

from vcbench.factories import build
from vcbench.images import LazyImages
from vcbench.margins import has_scores, signed_margin
from vcbench.pairs import EQUAL, Array, Pairs, checked_labels
from vcbench.run.job import Answer, Job, Method, Outcome


def officiate(job: Job, load: Callable[[str], Array]) -> Outcome:
    """Run a job in this process. Whatever the method raises passes through."""
    features = load(job.features)
    images = LazyImages(*map(load, job.images)) if job.images else None

    def hand_over(items: Array, index: Array) -> Pairs:
        # Copies, so a method that writes into its inputs spoils nothing.
        if images is None:
            return Pairs(features[items], index.astype(np.intp))
        return Pairs(features[items], index.astype(np.intp), images.take(items), job.attribute)

    _seed_global_generators(job.seed)
    model = build("comparators", job.method.selector, seed=job.seed)
    _seed_global_generators(job.seed)  # again: the first build in a worker may import code that draws numbers
    train, labels = hand_over(*job.train), job.labels.astype(np.intp)
    # One with only `predict` could not help answering "equal", which `ordered` counts as wrong.
    if not job.method.equal_pairs or (job.task == "ordered" and not has_scores(model)):
        train, labels = train[labels != EQUAL].compact(), labels[labels != EQUAL]

    started = perf_counter()
    model.fit(train, labels)
    fit_seconds = perf_counter() - started
    del train

    answers = [_answer(model, job.task, lambda test=test: hand_over(*test)) for test in job.tests]  # type: ignore[misc]
    said_equal = any((answer.predictions == EQUAL).any() for answer in answers)
    says_equal = said_equal or EQUAL in list(getattr(model, "classes_", ()))
    return Outcome(fit_seconds=fit_seconds, says_equal=says_equal, answers=answers)


def _answer(model: Any, task: str, fresh_pairs: Callable[[], Pairs]) -> Answer:
    pairs = fresh_pairs()
    size = len(pairs)
    started = perf_counter()
    said = signed_margin(model, pairs) if task == "ordered" else model.predict(pairs)
    seconds = perf_counter() - started
    if task == "ordered":
        return Answer(checked_labels(np.sign(said), size, "Predictions"), _compact(said), seconds)
    predictions = checked_labels(said, size, "Predictions").copy()
    margins = signed_margin(model, fresh_pairs()) if has_scores(model) else predictions
    return Answer(predictions, _compact(margins), seconds)


def _compact(margins: Array) -> Array:
    return np.clip(margins.astype(float), -1e38, 1e38).astype(np.float32)


def _seed_global_generators(seed: int) -> None:
    """A method that draws from these must score the same whatever ran before it."""
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)


def rehearse(method: Method, dtype: str) -> None:
    """Run a method on a small synthetic set, so that its imports and compilation are never timed."""
    rng = np.random.default_rng(0)
    arrays = {"features": rng.normal(size=(60, 8)).astype(dtype)}
    index = rng.choice(np.column_stack(np.triu_indices(60, 1)), 400, replace=False)
    labels = np.sign(np.subtract(*np.rint(arrays["features"][index, 0]).T))
    if method.pixels:
        arrays["content"], arrays["spans"] = LazyImages.pack(rng.integers(0, 256, (60, 32, 32, 3), np.uint8)).arrays()
    items = np.arange(60)
    images = ("content", "spans") if method.pixels else ()
    for rows in (slice(20, None), slice(20, 50)):  # more pairs than images, and fewer
        train, tests = (items, index[rows]), ((items, index[:20]),)
        officiate(
            Job(method, "three-way", "bright", 0, "features", images, train, labels[rows], tests), arrays.__getitem__
        )
