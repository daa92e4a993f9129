import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from helpers import differences, noisy_problem
from vcbench import ImageKFold, Pairs, pair_featurizer, signed_margin


@given(st.integers(0, 999), st.integers(1, 50))
def test_compact_keeps_the_pairs_and_only_their_images(seed, count):
    pairs = noisy_problem(seed)[0][:count]
    compact = pairs.compact()
    assert np.array_equal(differences(compact), differences(pairs))
    assert len(compact.items) == len(set(pairs.index.ravel()))


@pytest.mark.parametrize(
    ("items", "index", "message"),
    [
        ([[0.0], [np.nan]], [[0, 1]], "NaN or infinity in 1 rows, the first being row 1"),
        ([0.0, 1.0], [[0, 1]], r"shape \(images, features\)"),
        ([["a"], ["b"]], [[0, 1]], "real numbers"),
        ([[0.0], [1.0]], [0, 1], r"shape \(pairs, 2\)"),
        ([[0.0], [1.0]], [[0, 2]], "there are 2 images"),
        ([[0.0], [1.0]], [[0, -1]], "rows -1 to 0"),
        ([[0.0], [1.0]], [[0.0, 1.0]], "whole row numbers"),
    ],
)
def test_bad_input_is_named(items, index, message):
    with pytest.raises(ValueError, match=message):
        Pairs(items, index)


def test_unsigned_features_do_not_wrap_around():
    pairs = Pairs(np.array([[1], [3]], np.uint8), [[0, 1]])
    assert pair_featurizer("difference").transform(pairs).tolist() == [[-2]]


@pytest.mark.parametrize(
    ("name", "row"),
    [("concat", [1, 5, 4, 3]), ("difference-abs", [-3, 2, 3, 2]), ("difference-mean", [-3, 2, 2.5, 4])],
)
def test_featurizers(name, row):
    assert pair_featurizer(name).fit_transform(Pairs([[1, 5], [4, 3]], [[0, 1]])).tolist() == [row]


def test_a_featurizer_makes_any_classifier_a_comparator():
    pairs, y = noisy_problem(noise=0, tie=0, pairs=2000)
    with pytest.raises(TypeError, match="put a pair featurizer first"):
        SVC().fit(pairs, y)
    assert cross_val_score(make_pipeline(pair_featurizer("concat"), SVC()), pairs, y, cv=ImageKFold()).min() > 0.8


@given(st.integers(0, 999), st.integers(20, 900), st.integers(2, 5))
def test_folds_share_no_image(seed, count, n_splits):
    pairs = noisy_problem(seed, images=200, pairs=count)[0]
    for train, test in ImageKFold(n_splits, seed).split(pairs):
        assert not set(pairs.index[train].ravel()) & set(pairs.index[test].ravel())


def test_folds_lose_no_pair_of_a_sparse_graph():
    pairs = Pairs(np.zeros((60, 1)), [[3 * n + a, 3 * n + 2] for n in range(20) for a in (0, 1)])
    assert sorted(np.concatenate([test for _, test in ImageKFold(4).split(pairs)])) == list(range(40))


def test_the_margin_finds_its_columns_by_class():
    class Shuffled:
        classes_ = (1, -1, 0)

        def predict_proba(self, pairs):
            return [[0.5, 0.2, 0.3]]

    assert signed_margin(Shuffled(), Pairs([[0], [1]], [[0, 1]])) == pytest.approx([0.3])
