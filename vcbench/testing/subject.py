"""What a check is given: the thing under test, and a small problem to try it on."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from vcbench.hooks import Spec
from vcbench.images import LazyImages
from vcbench.pairs import Array, Pairs


class Broken(AssertionError):
    """The contract is not met. The message says what to fix."""


class NotApplicable(Exception):
    """The check asks for something optional, which this plugin does not offer."""


Rule = Callable[["Subject"], None]


def expect(condition: object, fix: str) -> None:
    if not condition:
        raise Broken(fix)


def alike(one: Any, other: Any) -> bool:
    """The same but for rounding."""
    one, other = np.asarray(one, float), np.asarray(other, float)
    return one.shape == other.shape and np.allclose(one, other, rtol=1e-3, atol=1e-4 * np.abs(one).max())


@dataclass(frozen=True)
class Toy:
    """Pairs of images whose first feature, and brightness, is the attribute."""

    items: Array
    index: Array
    labels: Array
    pixels: bool = False

    @property
    def pairs(self) -> Pairs:
        """A fresh copy each time."""
        if not self.pixels:
            return Pairs(self.items.copy(), self.index.copy())
        grey = np.clip(128 + 40 * self.items[:, 0], 0, 255).astype(np.uint8)
        images = LazyImages.pack([np.full((32, 32), level) for level in grey])
        return Pairs(self.items.copy(), self.index.copy(), images, "bright")

    @property
    def y(self) -> Array:
        return self.labels.copy()

    def rows(self, rows: Any) -> "Toy":
        return replace(self, index=self.index[rows], labels=self.labels[rows])


@dataclass(frozen=True)
class Subject:
    make: Callable[[], Any]
    spec: Spec = field(repr=False)

    def toy(self, seed: int = 0, images: int = 60, features: int = 6, pairs: int = 400) -> Toy:
        rng = np.random.default_rng(seed)
        items = rng.normal(size=(images, features))
        index = rng.choice(np.column_stack(np.triu_indices(images, 1)), pairs, replace=False)
        gaps = items[index[:, 0], 0] - items[index[:, 1], 0]
        toy = Toy(items, index, np.where(np.abs(gaps) < 0.3, 0, np.sign(gaps)).astype(int), self.spec.pixels)
        return toy if self.spec.equal_pairs else toy.rows(toy.labels != 0)

    def fitted(self, toy: Toy) -> Any:
        made = self.make()
        made.fit(toy.pairs, toy.y)
        return made
