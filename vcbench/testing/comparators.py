"""The contract of a comparator. A rule's docstring is the advice shown when it raises."""

import pickle
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from vcbench.folds import ImageKFold
from vcbench.margins import has_scores, signed_margin
from vcbench.pairs import EQUAL, LESS, Array, checked_labels
from vcbench.testing.subject import Broken, NotApplicable, Rule, Subject, Toy, alike, expect

_LEARNED = 0.8  # accuracy on the toy problem


def _answers(model: Any, toy: Toy) -> Array:
    """Predictions and margins, checked as the host checks them."""
    predictions = checked_labels(model.predict(toy.pairs), len(toy.index), "Predictions")
    return np.array([predictions, signed_margin(model, toy.pairs)])


def _accuracy(model: Any, toy: Toy) -> float:
    ordered = toy.rows(toy.labels != EQUAL)
    return float(np.mean(np.sign(signed_margin(model, ordered.pairs)) == ordered.labels))


def _survives(subject: Subject, train: Toy, test: Toy | None = None) -> None:
    _answers(subject.fitted(train), test or train)


def _needs_estimator(subject: Subject) -> Any:
    model = subject.make()
    if not hasattr(model, "get_params"):
        raise NotApplicable("it is not a scikit-learn estimator")
    return model


def gives_one_label_per_pair(subject: Subject) -> None:
    """fit(pairs, y) must learn, and predict(pairs) must return one of +1, -1 or 0 for each pair."""
    model = subject.fitted(subject.toy())
    _answers(model, subject.toy(1, images=30, pairs=50))
    _answers(model, subject.toy(1).rows(slice(1)))


def has_margins_that_agree_with_its_labels(subject: Subject) -> None:
    """decision_function must give the shape (m,), or one column for each of classes_."""
    model = subject.fitted(subject.toy())
    if not has_scores(model):
        raise NotApplicable("it has only predict")
    predictions, margins = _answers(model, subject.toy(1))
    expect(
        np.mean(predictions * margins < 0) < 0.1,
        "Its margins contradict predict. A positive margin must mean that the first image has more. If it "
        "has three classes, give one column for each, in the order of classes_.",
    )


def does_not_rank_upside_down(subject: Subject) -> None:
    """The label +1 means that the first image of the pair has more."""
    test = subject.toy(1)
    test = test.rows(test.labels != EQUAL)
    wrong = np.mean(signed_margin(subject.fitted(subject.toy()), test.pairs) * test.labels < 0)
    expect(
        wrong < _LEARNED,
        f"It reverses {wrong:.0%} of easy pairs. +1 must mean that the first image has more.",
    )


def gives_the_same_answer_for_the_same_seed(subject: Subject) -> None:
    """It is built, fitted and asked twice."""
    first, second = (_answers(subject.fitted(subject.toy()), subject.toy(1)) for _ in range(2))
    expect(
        alike(first, second),
        "Two fits differ. Take a `random_state` parameter, and draw every number from it.",
    )


def leaves_its_inputs_unchanged(subject: Subject) -> None:
    """It is fitted and asked with arrays that are compared afterwards."""
    toy = subject.toy()
    pairs, y, model = toy.pairs, toy.y, subject.make()
    model.fit(pairs, y)
    model.predict(pairs)
    for name, now, before in (
        ("pairs.items", pairs.items, toy.items),
        ("pairs.index", pairs.index, toy.index),
        ("y", y, toy.labels),
    ):
        expect(np.array_equal(now, before), f"It wrote into {name}. Work on a copy.")


def survives_pickling(subject: Subject) -> None:
    """A fitted model must pickle. Keep lambdas, open files and local classes out of its attributes."""
    model, test = subject.fitted(subject.toy()), subject.toy(1)
    revived = pickle.loads(pickle.dumps(model))
    expect(alike(_answers(model, test), _answers(revived, test)), "It answers differently after pickling.")


def can_be_cloned(subject: Subject) -> None:
    """__init__ must store each parameter unchanged under its own name, and do nothing else."""
    twin, toy = clone(_needs_estimator(subject)), subject.toy()
    twin.fit(toy.pairs, toy.y)
    expect(alike(_answers(twin, toy), _answers(subject.fitted(toy), toy)), "Its clone answers differently.")


def works_in_a_pipeline_and_a_grid_search(subject: Subject) -> None:
    """Inherit from ClassifierMixin and BaseEstimator, end learned attributes in `_`, and return self from fit."""
    toy = subject.toy()
    search = GridSearchCV(make_pipeline(_needs_estimator(subject)), {}, cv=ImageKFold(2), error_score="raise")
    checked_labels(search.fit(toy.pairs, toy.y).predict(toy.pairs), len(toy.index), "Predictions")


def handles_no_equal_pairs(subject: Subject) -> None:
    """Some data sets have no equal pairs, so y may hold only +1 and -1."""
    toy = subject.toy()
    _survives(subject, toy.rows(toy.labels != EQUAL), toy)


def handles_duplicate_images(subject: Subject) -> None:
    """Two images can be identical, so a difference or a distance can be 0."""
    toy = subject.toy()
    _survives(subject, replace(toy, items=toy.items[np.arange(len(toy.items)) // 3]))


def handles_constant_features(subject: Subject) -> None:
    """A feature can be the same in all images, so do not divide by its spread or invert the covariance."""
    toy = subject.toy()
    _survives(subject, replace(toy, items=np.column_stack([toy.items, np.full((len(toy.items), 2), [0, 7])])))


def handles_more_features_than_images(subject: Subject) -> None:
    """Real data sets have more features than training images, so regularise."""
    _survives(subject, subject.toy(images=25, features=80, pairs=150))


def handles_few_pairs(subject: Subject) -> None:
    """There may be fewer pairs than a number of neighbours, folds or components. Use as many as there are."""
    _survives(subject, subject.toy(pairs=20), subject.toy(1))


def handles_float32_and_integer_features(subject: Subject) -> None:
    """pairs.items may be float32 or float64."""
    toy = subject.toy()
    _survives(subject, replace(toy, items=toy.items.astype(np.float32)))
    _survives(subject, replace(toy, items=np.clip(128 + 40 * toy.items, 0, 255).astype(np.uint8)))


def handles_pairs_listed_winner_first(subject: Subject) -> None:
    """People often list the winner first, so y may lack -1. Swap a seeded half with pairs.swapped(mask)."""
    toy, test = subject.toy(), subject.toy(1)
    listed = replace(toy, index=toy.pairs.swapped(toy.labels == LESS).index, labels=np.abs(toy.labels))
    if _accuracy(subject.fitted(listed), test) < _accuracy(subject.fitted(toy), test) - 0.2:
        raise Broken(f"It learns the order of listing. {handles_pairs_listed_winner_first.__doc__}")


CONTRACT: list[Rule] = [
    gives_one_label_per_pair,
    has_margins_that_agree_with_its_labels,
    does_not_rank_upside_down,
    gives_the_same_answer_for_the_same_seed,
    leaves_its_inputs_unchanged,
    survives_pickling,
    can_be_cloned,
    works_in_a_pipeline_and_a_grid_search,
    handles_no_equal_pairs,
    handles_duplicate_images,
    handles_constant_features,
    handles_more_features_than_images,
    handles_few_pairs,
    handles_float32_and_integer_features,
    handles_pairs_listed_winner_first,
]
