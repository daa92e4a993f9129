"""What `-d` may name: a registered data set, or a folder of the user's."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vcbench.dataset import Dataset
from vcbench.errors import InputError
from vcbench.features import AUTHORS
from vcbench.judgements.layout import as_arguments
from vcbench.registry import current_registry
from vcbench.run.plan import load_datasets
from vcbench.run.request import Request
from vcbench.selector import Selector

if TYPE_CHECKING:
    from vcbench.judgements.votes import Votes

Source = str | os.PathLike[str] | Dataset


def folder_of(source: Source) -> Path | None:
    """A registered name wins over a folder of the same name; ./name gives the folder."""
    if isinstance(source, Dataset):
        return None
    known = current_registry().names("datasets")
    if isinstance(source, str) and (source in known or source.partition("[")[0] in known):
        return None
    path = Path(source).expanduser()
    if path.is_dir():
        return path
    if path.is_file():
        raise InputError(f"{path} is a file. Pass its folder with -d, and the file with --pairs.")
    if not isinstance(source, str) or "/" in Selector.parse(source).name:
        raise InputError(f"There is no folder {path}.")
    return None


def open_dataset(source: Source, layout: Mapping[str, Any], features: Iterable[str | None] = ()) -> Dataset:
    if (folder := folder_of(source)) is not None:
        from vcbench.judgements.folder import read_folder  # pandas is slow to import

        return read_folder(folder, need_images=any(name not in (None, AUTHORS) for name in features), **layout)
    _refuse_layout(layout)
    return source if isinstance(source, Dataset) else load_datasets([str(source)], [], required=True).popitem()[1]


def open_votes(source: Source, layout: Mapping[str, Any]) -> "Votes":
    """The judgements alone: a folder needs no images or features for this."""
    from vcbench.judgements.votes import Votes, read_votes

    folder = folder_of(source)
    return Votes.of_dataset(open_dataset(source, layout)) if folder is None else read_votes(folder, layout).votes


def with_sources(request: Request, sources: Iterable[Source], layout: Mapping[str, Any]) -> Request:
    """The request, with its folders read and each of its data sets named."""
    names, loaded, options = [], dict(request.loaded), {}
    for source in dict.fromkeys(sources):
        folder = folder_of(source)
        if folder is None and not isinstance(source, Dataset):
            names.append(str(source))
            continue
        name = "data" if folder is None else folder.resolve().name
        while name in loaded or name in current_registry().names("datasets"):
            name += "-folder" if folder is not None and not name.endswith("-folder") else "-2"
        loaded[name] = open_dataset(source, layout, request.features)
        if folder is not None:
            options[name] = ("-d", os.fspath(source), *as_arguments(layout))  # type: ignore[arg-type]
        names.append(name)
    if not options:
        _refuse_layout(layout)
    return replace(request, datasets=(*request.loaded, *names), loaded=loaded, dataset_options=options)


def _refuse_layout(layout: Mapping[str, Any]) -> None:
    if arguments := as_arguments(layout):
        raise InputError(f"{arguments[0]} applies only to a folder of your own, given with -d.")
