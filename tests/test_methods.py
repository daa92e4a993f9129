"""The contract of every registered name, and what each method is for."""

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV

import vcbench
from helpers import noisy_problem
from vcbench import ImageKFold, Pairs, comparator, signed_margin
from vcbench.registry import current_registry
from vcbench.splits import Splitter
from vcbench.testing import checks

COMPARATORS = current_registry().names("comparators")
PARTS = [name for kind in ("pair_featurizers", "neighbor_metrics") for name in current_registry().names(kind)]


@pytest.mark.parametrize(
    "check", [check for name in (*COMPARATORS, *PARTS, "gist", "digits", "shapes") for check in checks(name)], ids=str
)
def test_contract(check):
    assert check() is None  # For a built-in, every check applies.


@pytest.mark.parametrize("name", COMPARATORS)
def test_bad_input_gets_a_clear_error(name):
    pairs, y = noisy_problem()
    model = comparator(name)
    with pytest.raises(ValueError, match="Call fit"):
        model.predict(pairs)
    for labels, message in [
        (y[1:], "one per pair"),
        (y * np.nan, "not nan"),
        (y + 1, "not 2"),
        (0 * y, "All training"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.fit(pairs, labels)
    with pytest.raises(TypeError, match=r"Expected vcbench\.Pairs"):
        model.fit(pairs.items, y)
    with pytest.raises(ValueError, match="fitted on 10 features per image, but these have 3"):
        model.fit(pairs, y).predict(Pairs(pairs.items[:, :3], pairs.index))
    assert model.predict(pairs[:0]).shape == (0,)


@pytest.mark.parametrize("name", COMPARATORS)
@pytest.mark.parametrize("items", [[[0.0], [1.0], [2.0]], np.ones((3, 2))], ids=["one feature", "identical images"])
@pytest.mark.parametrize("y", [[-1], [-1, 0]])
def test_the_smallest_problems(name, items, y):
    pairs = Pairs(items, [[0, 2], [0, 1]][: len(y)])
    assert np.isfinite(signed_margin(comparator(name).fit(pairs, y), pairs)).all()


@pytest.mark.parametrize("name", COMPARATORS)
def test_images_outside_the_training_pairs_play_no_part(name):
    pairs, y = noisy_problem()
    padded = Pairs(np.vstack([pairs.items, 100 + pairs.items]), pairs.index)
    assert signed_margin(comparator(name).fit(padded, y), pairs) == pytest.approx(
        signed_margin(comparator(name).fit(pairs, y), pairs), abs=1e-4
    )


def held_out(dataset, attribute, task="ordered"):
    data = vcbench.load_dataset(dataset)
    fold = next(iter(Splitter(data, attribute, task, "unseen-images")))
    return [(Pairs(data.features[each.items], each.index), each.labels) for each in (fold.train, fold.tests[0])]


def ordered_accuracy(name, dataset, attribute):
    train, (pairs, y) = held_out(dataset, attribute)
    return np.mean(np.sign(signed_margin(comparator(name).fit(*train), pairs)) == y)


@pytest.mark.parametrize("name", [name for name in COMPARATORS if name != "majority"])
def test_every_method_learns_a_linear_attribute(name):
    assert ordered_accuracy(name, "shapes", "bright") > 0.93


@pytest.mark.parametrize("name", ["local-pair", "fg-local-pair", "cluster-pair", "kernel-rank", "levels", "auto"])
def test_flexible_methods_learn_what_no_linear_ranker_can(name):
    assert ordered_accuracy("global", "shapes", "central") < 0.62
    assert ordered_accuracy(name, "shapes", "central") > 0.7


def test_a_tree_of_depth_zero_is_the_global_ranker_and_a_deep_one_bends():
    pairs, y = noisy_problem()
    flat, line = (comparator(name).fit(pairs, y).decision_function(pairs) for name in ("rel-tree[depth=0]", "global"))
    assert flat == pytest.approx(line)
    assert ordered_accuracy("rel-tree", "digits", "value") > ordered_accuracy("global", "digits", "value")


def test_levels_beat_a_single_score_where_images_share_levels():
    assert ordered_accuracy("levels", "digits", "value") > ordered_accuracy("kernel-rank", "digits", "value") + 0.03


@pytest.mark.parametrize("name", ["jnd", "rao-kupper", "kernel-rank", "auto"])
def test_the_threshold_for_equal_is_found(name):
    train, (pairs, y) = held_out("shapes", "bright", "three-way")
    said = comparator(name).fit(*train).predict(pairs)
    assert np.mean(said[y == 0] == 0) > 0.7
    assert np.mean(said == y) > 0.9


def test_auto_is_calibrated_and_exactly_antisymmetric():
    model, (pairs, y) = comparator("auto").fit(*noisy_problem(0, 300, 5, 4000)), noisy_problem(1, 2000, 5, 20_000)
    chances = model.predict_proba(pairs)
    assert np.array_equal(model.predict_proba(pairs.swapped()), chances[:, ::-1])
    assert np.array_equal(model.predict(pairs.swapped()), -model.predict(pairs))
    for low in (0.0, 0.2, 0.4, 0.6, 0.8):
        band = (low <= chances) & (chances < low + 0.2)
        assert np.eye(3)[y + 1][band].mean() == pytest.approx(chances[band].mean(), abs=0.05)


def test_majority_never_ties():
    pairs = Pairs([[0], [1]], [[0, 1], [1, 0]])
    assert signed_margin(comparator("majority").fit(pairs, [1, -1]), pairs).all()


def test_a_local_ranker_picks_the_better_candidate():
    class OneFeature:
        def __init__(self, columns=None):
            self.columns = columns

        def candidates(self):
            return [OneFeature([5]), OneFeature([0, 1]), OneFeature([4])]

        def fit(self, pairs, y):
            return self

        def transform(self, features):
            return features[:, self.columns]

    pairs = noisy_problem(images=300, features=6, pairs=4000)[0]
    side = np.sign(pairs.items[:, 1])  # decides whether the first feature counts for or against
    y = np.sign(np.subtract(*(side * pairs.items[:, 0])[pairs.index.T]))
    assert comparator("local-pair", metric=OneFeature(), C=1).fit(pairs, y).metric_.columns == [0, 1]


def test_a_metrics_settings_can_be_searched():
    search = GridSearchCV(comparator("fg-local-pair", C=1), {"metric__gamma": [0.1, 1]}, cv=ImageKFold(2))
    best = search.fit(*noisy_problem()).best_estimator_
    assert best.metric_.gamma_ == search.best_params_["metric__gamma"]


def test_a_size_past_a_limit_is_refused_at_once():
    with pytest.raises(vcbench.LimitError, match="5,000 pairs at most"):
        comparator("local-pair", k=6000).fit(*noisy_problem(pairs=12_000))
