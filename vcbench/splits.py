"""Draw training and test pairs, and disguise them so that only the images tell the answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vcbench.dataset import Dataset, FixedRows, ImagePools
from vcbench.errors import InputError
from vcbench.graph import pair_keys
from vcbench.hashing import derive_seed, digest
from vcbench.pairs import EQUAL, Array

SPLITS = ("paper", "unseen-images", "unseen-categories")
DEFAULT_REPEATS = 10
HELD_OUT_SHARE = 0.3
HELD_OUT_CATEGORIES = 3
_ATTEMPTS = 100


@dataclass(frozen=True)
class Sample:
    """Pairs as a comparator meets them: shuffled, oriented at random, their images renumbered."""

    items: Array  # the data set's number for each image
    index: Array  # rows of `items`
    labels: Array

    @classmethod
    def disguise(cls, index: Array, labels: Array, rng: np.random.Generator) -> "Sample":
        order = rng.permutation(len(index))
        index, labels = index[order], labels[order]
        swap = rng.random(len(index)) < 0.5
        index = np.where(swap[:, None], index[:, ::-1], index)
        items = rng.permutation(np.flatnonzero(np.bincount(index.ravel()))).astype(np.int32)
        row_of = np.empty(items.max() + 1, np.int32)
        row_of[items] = np.arange(len(items))
        return cls(items, row_of[index], np.where(swap, -labels, labels))

    @property
    def images(self) -> Array:
        """Each pair's two items, by the data set's numbers."""
        return self.items[self.index]

    @cached_property
    def digest(self) -> str:
        return digest(self.items, self.index, self.labels)


@dataclass(frozen=True)
class Fold:
    """One training sample, and every test draw that shares it."""

    train: Sample
    tests: dict[int, Sample]  # by repeat
    crossing: int = 0  # pairs left out because they join a held-out image to a training image


@dataclass(frozen=True)
class Splitter:
    """The folds of one attribute in one task and split. They depend on the seed, never on a method."""

    dataset: Dataset
    attribute: str
    task: str
    split: str
    seed: int = 0
    requested_repeats: int | None = None

    @property
    def repeats(self) -> int:
        protocol = self.dataset.paper.get(self.task)
        if isinstance(protocol, FixedRows) and self.split == "paper":
            published = len(protocol.rows.get(self.attribute, ()))
            return min(published, self.requested_repeats or published)
        return self.requested_repeats or (protocol.repeats if isinstance(protocol, ImagePools) else DEFAULT_REPEATS)

    @property
    def shares_one_fit(self) -> bool:
        pools = self.dataset.paper.get(self.task)
        return (
            self.split == "paper"
            and isinstance(pools, ImagePools)
            and pools.train_pairs is None
            and not (pools.train & pools.test).any()
        )

    def __len__(self) -> int:
        return 1 if self.shares_one_fit else self.repeats

    def __iter__(self) -> Iterator[Fold]:
        draws = (self._rows(repeat) for repeat in range(self.repeats))
        if self.shares_one_fit:
            rows = list(draws)
            yield self._fold(rows[0][0], {repeat: test for repeat, (_, test, _) in enumerate(rows)}, 0)
        else:
            for repeat, (train, test, crossing) in enumerate(draws):
                yield self._fold(train, {repeat: test}, crossing)

    def _rng(self, *purpose: object) -> np.random.Generator:
        return np.random.default_rng(derive_seed("split", self.seed, self.task, self.split, *purpose))

    @property
    def _index(self) -> Array:
        return self.dataset.attributes[self.attribute].index

    @property
    def _labels(self) -> Array:
        return self.dataset.attributes[self.attribute].labels

    def _rows(self, repeat: int) -> tuple[Array, Array, int]:
        """The training rows, the test rows and the number of crossing pairs."""
        protocol = self.dataset.paper.get(self.task)
        if self.split != "paper":
            return self._hold_out(repeat, protocol if isinstance(protocol, ImagePools) else None)
        if isinstance(protocol, FixedRows):
            train, test = protocol.rows[self.attribute][repeat]
            return np.asarray(train), self._testable(np.asarray(test)), 0
        return *self._draw(*self._paper_pools, protocol, repeat), 0

    @cached_property
    def _paper_pools(self) -> tuple[Array, Array]:
        pools = self.dataset.paper[self.task]
        assert isinstance(pools, ImagePools)
        return self._trainable(self._among(pools.train)), self._testable(self._among(pools.test))

    def _hold_out(self, repeat: int, pools: ImagePools | None) -> tuple[Array, Array, int]:
        rng = self._rng("images", repeat)  # the same images for every attribute
        for _ in range(_ATTEMPTS):
            held_out = self._held_out_images(rng)
            kept = ~held_out
            ends_held_out = self._ends_in(held_out)
            if pools is not None:  # as many training images as the paper's split, so that scores compare
                kept[rng.permutation(np.flatnonzero(kept))[np.count_nonzero(pools.train) :]] = False
            train = self._trainable(self._among(kept))
            test = self._testable(np.flatnonzero(ends_held_out == 2))
            if self._labels[train].any() and self._labels[test].any():
                return *self._draw(train, test, pools, repeat), int(np.count_nonzero(ends_held_out == 1))
        raise InputError(
            f"{self.attribute!r} has too few ordered pairs for the {self.split} split: "
            f"none of {_ATTEMPTS} draws left some on both sides."
        )

    def _held_out_images(self, rng: np.random.Generator) -> Array:
        if self.split == "unseen-categories":
            units = np.unique(np.asarray(self.dataset.categories), return_inverse=True)[1]
            count = min(HELD_OUT_CATEGORIES, (units.max() + 1) // 2)
        else:
            units = self.dataset.units
            count = max(1, round(HELD_OUT_SHARE * (units.max() + 1)))
        return (rng.permutation(units.max() + 1) < count)[units]

    def _ends_in(self, images: Array) -> Array:
        ends = np.asarray(images, np.uint8)[self._index]
        return ends[:, 0] + ends[:, 1]

    def _among(self, images: Array) -> Array:
        return np.flatnonzero(self._ends_in(images) == 2)

    def _trainable(self, rows: Array) -> Array:
        test_only = self.dataset.attributes[self.attribute].test_only
        return rows if test_only is None else rows[~test_only[rows]]

    def _testable(self, rows: Array) -> Array:
        test_only = self.dataset.attributes[self.attribute].test_only
        rows = rows if test_only is None else rows[test_only[rows]]
        return rows[self._labels[rows] != EQUAL] if self.task == "ordered" else rows

    def _draw(self, train: Array, test: Array, pools: ImagePools | None, repeat: int) -> tuple[Array, Array]:
        if pools is None:
            return train, test
        rng = self._rng("pairs", self.attribute, repeat)
        test = rng.choice(test, min(pools.test_pairs, len(test)), replace=False)
        train = train[~self._also_in(train, test)]
        if pools.train_pairs is not None:
            train = rng.choice(train, min(pools.train_pairs, len(train)), replace=False)
        return train, test

    def _also_in(self, rows: Array, others: Array) -> Array:
        return np.isin(pair_keys(self._index[rows]), pair_keys(self._index[others]))

    def _fold(self, train: Array, tests: dict[int, Array], crossing: int) -> Fold:
        where = f"The {self.split} split of {self.attribute!r}"
        if not len(train) or not all(len(test) for test in tests.values()):
            raise InputError(f"{where} leaves no pairs to train on or none to test in the {self.task} task.")
        leaked = self._index[train[self._also_in(train, np.concatenate(list(tests.values())))]]
        if len(leaked):
            first, second = (self.dataset.names[item] for item in leaked[0])
            raise InputError(
                f"{where} puts {len(np.unique(pair_keys(leaked)))} pairs on both the training and the test side, "
                f"such as {first} and {second}."
            )

        def disguise(rows: Array, *purpose: object) -> Sample:
            return Sample.disguise(self._index[rows], self._labels[rows], self._rng(self.attribute, *purpose))

        disguised = {repeat: disguise(rows, "test", repeat) for repeat, rows in tests.items()}
        return Fold(disguise(train, "train", min(tests)), disguised, crossing)
