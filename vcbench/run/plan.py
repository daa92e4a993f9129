"""From a request to jobs. All names are checked, and all features extracted, before any job starts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product

from vcbench.dataset import Dataset
from vcbench.errors import InputError, MissingDataError, describe, unknown
from vcbench.factories import build, select
from vcbench.features import Features, compute_features, feature_parts
from vcbench.registry import current_registry
from vcbench.results.records import BoardKey
from vcbench.run.request import Request
from vcbench.splits import Splitter


@dataclass(frozen=True)
class Arena:
    """The data of one leaderboard: a data set, a feature set, a task and a split."""

    key: BoardKey
    dataset: Dataset
    features: Features
    attributes: list[str]
    repeats: int | None

    def splitters(self) -> Iterator[Splitter]:
        for attribute in self.attributes:
            yield Splitter(self.dataset, attribute, self.key.task, self.key.split, self.key.seed, self.repeats)


def plan_arenas(request: Request, notes: list[str]) -> list[Arena]:
    """`notes` gains a line for each thing that was left out."""
    if not request.datasets and not request.everything:
        raise InputError("Name a data set with -d, or pass --all. `vcbench list` shows the choices.")
    selectors = request.datasets or current_registry().names("datasets")
    datasets = load_datasets(selectors, notes, bool(request.datasets), request.loaded)
    known = {attribute for dataset in datasets.values() for attribute in dataset.attributes}
    for attribute in request.attributes:
        if attribute not in known:
            raise unknown("attribute", attribute, known)

    chosen = []
    reasons: list[str] = []
    for name, dataset in datasets.items():
        attributes = [each for each in dataset.attributes if each in (request.attributes or known)]
        tasks = _supported(name, "task", request.tasks or tuple(dataset.tasks), dataset.tasks, reasons)
        splits = _supported(name, "split", request.splits or tuple(dataset.splits[:1]), dataset.splits, reasons)
        if not attributes:
            reasons.append(f"{name} has none of the chosen attributes.")
        elif tasks and splits:
            for features in dict.fromkeys(request.features or (None,)):
                try:
                    feature_parts(dataset, features)
                except MissingDataError as error:
                    reasons.append(f"{name}: {error}")
                else:
                    chosen.append((name, features, tasks, splits, attributes))
    if not chosen:
        raise InputError(" ".join(["There is nothing to run.", *reasons, *notes]))
    notes += [f"Left out: {reason}" for reason in reasons]

    arenas = []
    for name, wanted, tasks, splits, attributes in chosen:
        computed = compute_features(datasets[name], wanted)
        for task, split in product(tasks, splits):
            key = BoardKey(name, computed.name, task, split, request.seed)
            arenas.append(Arena(key, datasets[name], computed, attributes, request.repeats))
    return arenas


def _supported(dataset: str, what: str, wanted: tuple[str, ...], valid: list[str], reasons: list[str]) -> list[str]:
    reasons += [f"{dataset} has no {name} {what} (it has {', '.join(valid)})." for name in wanted if name not in valid]
    return [name for name in valid if name in wanted]


def load_datasets(
    selectors: Iterable[str], notes: list[str], required: bool, loaded: Mapping[str, Dataset] | None = None
) -> dict[str, Dataset]:
    """One that cannot be loaded is an error if `required`, and otherwise a line in `notes`."""
    datasets = {}
    for text in selectors:
        if loaded and text in loaded:
            datasets[text] = loaded[text]
            continue
        label = select("datasets", text)[1].label
        try:
            datasets[label] = _load(text)
        except InputError as error:
            if required:
                raise
            notes.append(f"Left out: {error}")
    return datasets


def _load(text: str) -> Dataset:
    try:
        dataset = build("datasets", text)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"The data set {text} failed to load: {describe(error)}") from error
    if not isinstance(dataset, Dataset):
        raise InputError(f"The loader of {text} returned {type(dataset).__name__}, not a vcbench.Dataset.")
    return dataset
