"""Splits leak nothing, and nothing but the images tells the answer."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vcbench
from helpers import PLUGINS, noisy_problem, read_rows
from vcbench import Attribute, Dataset, FixedRows, ImagePools, InputError
from vcbench.splits import Splitter


def unordered(sample):
    return set(map(frozenset, sample.images.tolist()))


def assert_no_leak(dataset, attribute, repeats=2):
    for task, split in product(dataset.tasks, dataset.splits):
        for fold in Splitter(dataset, attribute, task, split, requested_repeats=repeats):
            for test in fold.tests.values():
                assert not unordered(test) & unordered(fold.train)
                assert task == "three-way" or test.labels.all()
                if split != "paper":
                    assert not set(test.items) & set(fold.train.items)
                if split == "unseen-categories":
                    assert not set(dataset.categories[test.items]) & set(dataset.categories[fold.train.items])


@pytest.mark.parametrize("name", ["digits", "shapes"])
def test_no_test_pair_is_trained_on(name):
    dataset = vcbench.load_dataset(name)
    assert_no_leak(dataset, next(iter(dataset.attributes)))


@pytest.mark.parametrize("name", ["pubfig", "osr", "zappos-1", "zappos-2"])
def test_no_real_test_pair_is_trained_on(real_data, name):
    dataset = vcbench.load_dataset(name)
    for attribute in list(dataset.attributes)[:4]:
        assert_no_leak(dataset, attribute)


@given(st.integers(0, 999))
def test_all_votes_on_a_pair_stay_on_one_side(seed):
    pairs, y = noisy_problem(seed, images=25, pairs=1500)
    everything = np.ones(25, bool)
    paper = {"three-way": ImagePools(everything, everything, test_pairs=40)}
    assert_no_leak(Dataset(list(range(25)), {"a": Attribute(pairs.index, y)}, pairs.items, paper=paper), "a")


def test_disguise_keeps_each_label_true():
    dataset = vcbench.load_dataset("digits")
    for fold in Splitter(dataset, "value", "three-way", "paper"):
        first, second = dataset.categories[fold.train.images.T]
        assert np.array_equal(fold.train.labels, np.sign(first - second))


def test_a_published_split_that_leaks_is_refused():
    paper = {"ordered": FixedRows({"a": [([0, 1], [2])]})}
    dataset = Dataset("xyz", {"a": Attribute([[0, 1], [1, 2], [1, 0]], [0, 1, 1])}, np.eye(3), paper=paper)
    with pytest.raises(InputError, match="on both the training and the test side, such as x and y"):
        list(Splitter(dataset, "a", "ordered", "paper"))


def test_crossing_pairs_are_counted():
    pairs, y = noisy_problem()
    dataset = Dataset(list(range(80)), {"a": Attribute(pairs.index, y)}, pairs.items)
    fold = next(iter(Splitter(dataset, "a", "three-way", "unseen-images")))
    assert len(fold.train.labels) + len(fold.tests[0].labels) + fold.crossing == len(y)


def test_cheats_score_at_chance():
    cheats = [f"cheat[clue={clue}]" for clue in ("rows", "position", "orientation")]
    datasets = ["in-order", "in-order[listing=winner-first]"]
    table = vcbench.compare(datasets, cheats, tasks="ordered", plugins=[PLUGINS / "cheats.py"])
    assert len(table) == 6
    assert table.accuracy.between(0.46, 0.54).all()


def test_a_method_gets_only_what_it_should():
    vcbench.compare("shapes", ["spy", "spy-without-ties"], plugins=[PLUGINS / "cheats.py"], repeats=1, out="out")
    rows = read_rows("out/results.csv")
    assert {row["status"] for row in rows} == {"ok"}
    # The spy answers "more" just where it was trained on equal pairs.
    saw_equal = {(row["method"], row["task"]) for row in rows if float(row["recall_more"])}
    assert saw_equal == {("spy", "three-way")}
