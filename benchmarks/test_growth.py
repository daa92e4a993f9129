"""Each comparator at the usual size, at ten times it in each direction, and at the largest public size."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

from measure import peak_megabytes, seconds
from vcbench import Pairs, comparator
from vcbench.registry import current_registry
from vcbench.report.words import duration

USUAL = {"images": 300, "pairs": 10_000, "features": 500, "queries": 300}
LARGEST = {"images": 110_000, "pairs": 1_200_000, "features": 1000, "queries": 300}


def measure(name, images, pairs, features, queries):
    """Simulated: float32 features with a decaying spectrum, as images' have, and noisy votes on a linear attribute."""
    rng = np.random.default_rng(0)
    mixing = (rng.normal(size=(100, features)) / np.arange(1, 101)[:, None] ** 0.5).astype(np.float32)

    def simulate(n, m):
        causes, items = rng.standard_normal((n, 100), np.float32), rng.standard_normal((n, features), np.float32)
        for start in range(0, n, 1000):
            items[start : start + 1000] += causes[start : start + 1000] @ mixing
        first = rng.integers(n, size=m)
        index = np.column_stack([first, (first + rng.integers(1, n, size=m)) % n])
        gap = np.subtract(*causes[:, :9].sum(axis=1)[index.T]) / 3 + 0.5 * rng.normal(size=m)
        return Pairs(items, index), np.where(np.abs(gap) < 0.3, 0, np.sign(gap)).astype(int)

    warm = simulate(50, 300)
    comparator(name).fit(*warm).predict(warm[0])
    model, train, (test, truth) = comparator(name), simulate(images, pairs), simulate(2 * queries, queries)
    times = seconds(lambda: model.fit(*train)), seconds(lambda: model.predict(test))
    return *times, np.mean(model.predict(test) == truth)


def measure_with_memory(name, size):
    return *measure(name, **size), peak_megabytes()


@pytest.mark.parametrize("name", current_registry().names("comparators"))
def test_ten_times(tables, name):
    fit, predict, _ = measure(name, **USUAL)
    row = {"Method": f"`{name}`", "Usual fit, test": f"{duration(fit)}, {duration(predict)}"}
    for direction, size in USUAL.items():
        grown = measure(name, **USUAL | {direction: 10 * size})
        row[f"10× {direction}"] = f"{grown[0] / fit:.1f}×, {grown[1] / predict:.1f}×"
    tables["Growth of the times to fit and to test"].append(row)


@pytest.mark.parametrize("name", ["global", "lrm-ovo", "fg-local-pair", "auto"])
def test_largest(tables, name):
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        fit, predict, accuracy, peak = fresh.submit(measure_with_memory, name, LARGEST).result()
    assert accuracy > 0.6
    row = {"Method": f"`{name}`", "Fit": duration(fit), "300 queries": duration(predict)}
    tables["110,000 images of 1,000 features, 1,200,000 pairs"].append(
        row | {"Peak, with the data": f"{peak / 1024:.1f} GB"}
    )
