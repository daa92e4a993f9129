import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import accuracy_score, balanced_accuracy_score

from vcbench.results import scores
from vcbench.results.agreement import Tallies
from vcbench.results.resampling import holm, interval, p_value, resample

LABELS = st.integers(-1, 1)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(LABELS, LABELS), min_size=1))
def test_scores_match_scikit_learn(rows):
    truth, said = np.array(rows, np.int8).T
    counts = scores.confusion(truth, said)
    assert scores.accuracy(counts) == pytest.approx(accuracy_score(truth, said))
    assert scores.maa(counts) == pytest.approx(balanced_accuracy_score(truth, said))


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_on_independent_pairs_the_interval_is_wilsons():
    labels, said = np.ones(400, int), np.where(np.arange(400) < 360, 1, -1)
    changes = resample(np.repeat(np.arange(400), 2).reshape(-1, 2), scores.influences(labels, said))
    assert interval(0.9, changes[0], 400) == pytest.approx(binomtest(360, 400).proportion_ci(method="wilson"), abs=4e-3)


def test_agreement_counts_votes_in_either_order():
    tallies = Tallies.of(np.array([[0, 1], [1, 0], [0, 1], [2, 3]]), np.array([1, -1, -1, 0]))
    assert tallies.agreement == pytest.approx(1 / 3)
    assert tallies.ceiling == pytest.approx(3 / 4)


def simulate(rng, images, pool):
    """Ten draws of 300 from a pool of pairs, and two equally good methods that each misjudge images."""
    disjoint = images == 2 * pool
    index = np.arange(images).reshape(-1, 2) if disjoint else rng.integers(images, size=(pool, 2))
    index = index[index[:, 0] != index[:, 1]]
    strength = rng.normal(size=images)
    draws = [index[rng.permutation(len(index))[:300]] for _ in range(10)]
    truths = [np.sign(np.subtract(*strength[draw.T])).astype(int) for draw in draws]
    units = np.concatenate(draws) // (2 if disjoint else 1)
    results = []
    for seen in strength + 0.5 * rng.normal(size=(2, images)):
        saids = [np.sign(np.subtract(*seen[draw.T])).astype(int) for draw in draws]
        influence = np.hstack(list(map(scores.influences, truths, saids))) / 10
        results.append((np.mean(np.concatenate(truths) == np.concatenate(saids)), influence[0]))
    (first, one), (second, other) = results
    return first, second, *resample(units, np.array([one, other])), len(np.unique(units))


@pytest.mark.parametrize(
    ("images", "pool"),
    [(531, 20_000), (2448, 20_000), (72, 2500), (3400, 1700)],
    ids=["like PubFig", "like OSR", "few images", "like Zappos"],
)
def test_intervals_cover_and_equal_methods_tie(images, pool):
    truth = 1 - np.arctan(0.5) / np.pi  # the chance that two correlated Gaussians agree in sign
    rng, covered, called_different = np.random.default_rng(0), [], []
    for _ in range(600):
        first, second, one, other, units = simulate(rng, images, pool)
        low, high = interval(first, one, units)
        covered.append(low <= truth <= high)
        called_different.append(p_value(first - second, one - other, units) < 0.05)
    print(f"covered {np.mean(covered):.1%}, called different {np.mean(called_different):.1%}")
    assert 0.92 <= np.mean(covered) <= 0.98
    assert 0.02 <= np.mean(called_different) <= 0.08
