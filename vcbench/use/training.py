"""Train a method on a data set's pairs once, and keep it in the cache."""

import pickle
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import cloudpickle
import numpy as np

from vcbench.codekeys import CodeKeys, host_key
from vcbench.console import remark
from vcbench.dataset import Dataset
from vcbench.errors import InputError, unknown
from vcbench.factories import build, select
from vcbench.features import Features
from vcbench.files import replacing
from vcbench.hashing import digest
from vcbench.images import LazyImages
from vcbench.locations import cache_dir
from vcbench.pairs import EQUAL, Array, Pairs
from vcbench.registry import current_registry
from vcbench.run.machine import describe_machine
from vcbench.splits import Sample


def chosen_attributes(available: Any, wanted: Any) -> list[str]:
    """The wanted ones, matched in any letter case, or else all."""
    spelt = {name.casefold(): name for name in available}
    for name in wanted:
        if name.casefold() not in spelt:
            raise unknown("attribute", name, available)
    return [name if name in available else spelt[name.casefold()] for name in wanted] or list(available)


@dataclass(frozen=True)
class Trainer:
    method: str
    dataset: Dataset
    features: Features

    def pairs(self, features: Array, index: Array, images: Any, attribute: str) -> Pairs:
        """As this method takes them."""
        if not select("comparators", self.method)[0].spec.pixels:
            return Pairs(features, index)
        if images is None:
            raise InputError(f"{self.method} needs images, and these items have only features.")
        return Pairs(features, index, LazyImages.pack(images), attribute)

    def pairs_of(self, sample: Sample, attribute: str) -> Pairs:
        images = None if self.dataset.images is None else [self.dataset.images[item] for item in sample.items]
        return self.pairs(self.features.matrix[sample.items], sample.index, images, attribute)

    def on_everything(self, attribute: str) -> Any:
        own = self.dataset.attributes[attribute]
        return self.fitted(Sample.disguise(own.index, own.labels, np.random.default_rng(0)), attribute)[0]

    def fitted(self, sample: Sample, attribute: str) -> tuple[Any, Sample]:
        """The model, and the part of the sample that it was given."""
        entry, selector = select("comparators", self.method)
        if not entry.spec.equal_pairs:
            ordered = sample.labels != EQUAL
            sample = Sample.disguise(sample.images[ordered], sample.labels[ordered], np.random.default_rng(0))
        pairs = self.pairs_of(sample, attribute)
        code = (host_key(), CodeKeys(current_registry()).of_methods(), describe_machine())
        pixels = () if pairs.images is None else pairs.images.arrays()
        key = digest(selector.label, attribute, sample.digest, self.features.digest, code, *pixels)
        path = cache_dir() / "models" / f"{key}.pickle"
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return pickle.loads(path.read_bytes()), sample

        model = build("comparators", self.method, seed=0)
        remark(f"Training {selector.label} on {len(pairs):,} votes on {attribute!r}.")
        try:
            model.fit(pairs, sample.labels.astype(np.intp))
        except ValueError as error:
            raise InputError(f"{selector.label} cannot learn {attribute!r}: {error}") from error
        with replacing(path, binary=True) as file:
            cloudpickle.dump(model, file)
        return model, sample
