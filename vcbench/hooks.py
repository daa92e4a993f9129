"""The five hooks, and what a plugin may say about the things that it registers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pluggy

hookspec = pluggy.HookspecMarker("vcbench")
hookimpl = pluggy.HookimplMarker("vcbench")


@dataclass(frozen=True)
class Archive:
    """One zip of a data set, and which of its files to keep."""

    url: str
    files: Mapping[str, str]  # a pattern for the end of a member's path -> the folder that it goes to
    optional: bool = False


@dataclass(frozen=True)
class Download:
    """How `vcbench fetch` obtains a data set."""

    folder: str  # inside `data_dir()`
    terms: str
    archives: tuple[Archive, ...]
    hashes: Mapping[str, str] = field(default_factory=dict)  # file name -> SHA-256


@dataclass(frozen=True)
class Spec:
    """A factory, with what the host should know before it is imported."""

    factory: Callable[..., Any] | str  # or "module:name", imported on first use
    summary: str = ""
    citation: str = ""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    # Parameters that name another plugin's object, such as {"metric": "neighbor_metrics"}.
    parts: Mapping[str, str] = field(default_factory=dict)

    # Comparators
    equal_pairs: bool = True  # False: never train it on equal pairs
    pixels: bool = False  # True: it gets `pairs.images` and `pairs.attribute`
    threads: int = 1
    gpu: bool = False  # True: one such job at a time on a machine
    memory_gb: float = 0.0  # beyond what its features take
    timeout: float | None = None  # seconds, in place of the default
    warm_up: bool = True

    # Image features: cached under this in place of a hash of the plugin's code.
    revision: str | None = None

    # Data sets
    download: Download | None = None


Registrations = Mapping[str, Spec | Callable[..., Any] | str]


class Hooks:
    """Each returns a mapping from a name to a factory or a `Spec`, and computes nothing."""

    @hookspec
    def vcbench_datasets(self) -> Registrations | None:
        """Factories of `Dataset`."""

    @hookspec
    def vcbench_image_features(self) -> Registrations | None:
        """Factories of objects with `transform(images)`, which gives one row per image."""

    @hookspec
    def vcbench_pair_featurizers(self) -> Registrations | None:
        """Factories of objects with `fit(pairs, y)` and `transform(pairs)`, which gives one row per pair."""

    @hookspec
    def vcbench_neighbor_metrics(self) -> Registrations | None:
        """Factories of objects with `fit(pairs, y)` and `transform(features)` into a Euclidean space."""

    @hookspec
    def vcbench_comparators(self) -> Registrations | None:
        """Factories of objects with `fit(pairs, y)` and `predict(pairs)`."""


# Each hook's name without its prefix, and what messages call one of its entries.
KINDS = {
    "comparators": "method",
    "pair_featurizers": "pair featurizer",
    "neighbor_metrics": "neighbour metric",
    "image_features": "image features",
    "datasets": "data set",
}
