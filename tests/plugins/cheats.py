"""Methods that look for the answer anywhere but in the images, and a data set that would reward them."""

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

import vcbench


class Cheat:
    def __init__(self, clue="rows"):
        self.clue = clue

    def clues(self, pairs):
        rows = pairs.index / len(pairs.items)
        return {
            "rows": np.column_stack([rows, rows[:, 0] - rows[:, 1]]),
            "position": np.linspace(0, 1, len(pairs))[:, None],
            "orientation": np.zeros((len(pairs), 1)),
        }[self.clue]

    def fit(self, pairs, y):
        self.forest = ExtraTreesClassifier(10, min_samples_leaf=20, random_state=0).fit(self.clues(pairs), y)

    def predict(self, pairs):
        return self.forest.predict(self.clues(pairs))


class Spy:
    """Fails if it is handed anything that it should not have."""

    def fit(self, pairs, y):
        assert pairs.compact() is pairs
        assert pairs.images is None
        assert pairs.attribute is None
        self.saw_equal = not y.all()

    def predict(self, pairs):
        assert pairs.compact() is pairs
        return np.full(len(pairs), int(self.saw_equal) or -1)


def in_order(listing="by-row"):
    """Images sorted by strength, and pairs sorted by label or listed winner first."""
    rng = np.random.default_rng(0)
    index = rng.choice(np.column_stack(np.triu_indices(200, 1)), 6000, replace=False)
    if listing != "winner-first":
        index[3000:] = index[3000:, ::-1]
    labels = np.sign(index[:, 1] // 10 - index[:, 0] // 10)
    return vcbench.Dataset(
        [str(n) for n in range(200)], {"rank": vcbench.Attribute(index, labels)}, rng.normal(size=(200, 2))
    )


@vcbench.hookimpl
def vcbench_comparators():
    return {"cheat": Cheat, "spy": Spy, "spy-without-ties": vcbench.Spec(Spy, equal_pairs=False)}


@vcbench.hookimpl
def vcbench_datasets():
    return {"in-order": in_order}
