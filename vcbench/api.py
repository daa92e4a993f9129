"""The commands as Python functions.

A data set is a registered name, a folder or a `Dataset`. For a folder, further keywords are the options of
the command line: `pairs`, `test_pairs`, `no_header`, `columns`, `labels`, `image` and `drop`.
"""

import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from vcbench.defaults import DEFAULTS
from vcbench.errors import InputError
from vcbench.factories import select
from vcbench.judgements.layout import Layout
from vcbench.registry import load_plugins
from vcbench.report import exports
from vcbench.results.board import Board
from vcbench.results.gather import gather
from vcbench.run.comparison import run_comparison
from vcbench.run.recap import recap_problems
from vcbench.run.request import Request
from vcbench.sources import Source, folder_of, open_dataset, open_votes, with_sources

Place = str | os.PathLike[str]
Names = str | Iterable[str]


def compare(
    datasets: Source | Iterable[Source] | Mapping[str, Source],
    methods: Any = (),
    *,
    tasks: Names = (),
    attributes: Names = (),
    features: Names = (),
    splits: Names = (),
    repeats: int | None = None,
    seed: int = 0,
    seeds: int = 1,
    plugins: Iterable[Place] = (),
    out: Place | None = None,
    jobs: int | None = None,
    timeout: float | None = None,
    scheduler: str | None = None,
    force: bool = False,
    debug: bool = False,
    by_attribute: bool = False,
    **layout: Any,
) -> pd.DataFrame:
    """Run methods, and return the leaderboards with a row for each. Results are kept only if `out` is given.

    A method is a selector or an unfitted estimator. A mapping gives estimators, or data sets, their names.
    """
    registry = load_plugins(plugins)
    selectors, estimators = _name_methods(methods)
    with registry.active(), tempfile.TemporaryDirectory(prefix="vcbench-") as scratch:
        named = datasets if isinstance(datasets, Mapping) else {}
        request = Request(
            methods=selectors,
            estimators=estimators,
            loaded={name: open_dataset(source, layout, _several(features)) for name, source in named.items()},
            tasks=_several(tasks),
            attributes=_several(attributes),
            features=_several(features),
            splits=_several(splits),
            repeats=repeats,
            seed=seed,
            refits=seeds,
            plugins=registry.files,
            jobs=jobs,
            timeout=timeout,
            scheduler=scheduler,
            force=force,
            debug=debug,
        )
        request = with_sources(request, () if named else _several(datasets), {} if named else layout)
        comparison = run_comparison(request, Path(out or scratch), registry)
        recap_problems(comparison.tally, kept=out is not None)
    return _frame(comparison.boards, by_attribute)


def load_results(*folders: Place, by_attribute: bool = False) -> pd.DataFrame:
    """The leaderboards in folders of results or of summaries, merged as by `vcbench report`."""
    return _frame(gather([Path(folder) for folder in folders]), by_attribute)


def inspect(dataset: Source, *, plugins: Iterable[Place] = (), **layout: Any) -> dict[str, Any]:
    """Counts, balance, bias, agreement and inconsistency of the judgements."""
    from vcbench.use.inspection import inspect_votes

    with load_plugins(plugins).active():
        return inspect_votes(open_votes(dataset, layout))


def rank(
    dataset: Source,
    items: Place | None = None,
    *,
    method: str | None = None,
    by: str = "bradley-terry",
    attributes: Names = (),
    features: str | None = None,
    sheet: Place | None = None,
    plugins: Iterable[Place] = (),
    **layout: Any,
) -> pd.DataFrame:
    """A score for each judged item or, with a trained method, for each of the new `items`.

    `items` is a folder of images or a file of features. `sheet` names a PNG to draw where there are images.
    """
    from vcbench.use.ranking import rank_judged, rank_new

    with load_plugins(plugins).active():
        if items is not None:
            method, drop = _checked(method), _layout_of(dataset, layout).drop
            training = open_dataset(dataset, layout if folder_of(dataset) else layout | {"drop": None}, [features])
            ranking = rank_new(training, method, Path(items), list(_several(attributes)), features, drop)
        elif method or features:
            raise InputError("A method and its features rank new items. Name their folder too, or leave those out.")
        else:
            ranking = rank_judged(open_votes(dataset, layout), list(_several(attributes)), by)
    table = ranking.table.reset_index(drop=True)
    if sheet is not None and any(image is not None for image in ranking.images):
        from vcbench.use.pictures import contact_sheet

        table.attrs["sheet"] = contact_sheet(ranking, Path(sheet))
    return table


def predict(
    dataset: Source,
    new_pairs: Place,
    *,
    method: str | None = None,
    items: Place | None = None,
    attributes: Names = (),
    features: str | None = None,
    new_columns: str | None = None,
    plugins: Iterable[Place] = (),
    **layout: Any,
) -> pd.DataFrame:
    """Train on the whole data set, or reuse that model, and answer each row of a CSV file of pairs."""
    from vcbench.use.prediction import predict_pairs

    with load_plugins(plugins).active():
        method, file = _checked(method), Path(new_pairs)
        own = Layout.of(None, {"columns": new_columns, "image": _layout_of(dataset, layout).image})
        training = open_dataset(dataset, layout, [features])
        place = file.parent if items is None else Path(items)
        return predict_pairs(
            training, method, file, own, place, folder_of(dataset), list(_several(attributes)), features
        )


def explain(
    dataset: Source,
    methods: Names = (),
    *,
    attribute: str | None = None,
    features: str | None = None,
    pair: int = 1,
    out: Place = ".",
    plugins: Iterable[Place] = (),
    **layout: Any,
) -> list[Path]:
    """Draw a test pair beside its neighbours, and the pairs on which two methods disagree."""
    from vcbench.use.explanation import explain_methods

    with load_plugins(plugins).active():
        chosen = [_checked(method) for method in _several(methods)]
        return explain_methods(open_dataset(dataset, layout, [features]), chosen, attribute, features, pair, Path(out))


def _several(value: Any) -> tuple[Any, ...]:
    is_one = isinstance(value, str) or hasattr(value, "fit") or not isinstance(value, Iterable)
    return (value,) if is_one else tuple(value)


def _checked(method: str | None) -> str:
    """A mistyped name should not wait for the data to load."""
    return select("comparators", method or DEFAULTS["predictor"])[1].label


def _layout_of(dataset: Source, options: Mapping[str, Any]) -> Layout:
    return Layout.of(folder_of(dataset), options)


def _name_methods(methods: Any) -> tuple[tuple[str, ...], dict[str, Any]]:
    selectors: list[Any] = []
    estimators = {}
    for name, method in (
        methods.items() if isinstance(methods, Mapping) else ((None, each) for each in _several(methods))
    ):
        if not isinstance(method, str):
            name = name or type(method).__name__
            while name in estimators:
                name += "'"
            estimators[name] = method
        selectors.append(method if isinstance(method, str) else name)
    return tuple(selectors), estimators


def _frame(boards: list[Board], by_attribute: bool) -> pd.DataFrame:
    records = [
        record
        for board in boards
        for attribute in (board.attributes if by_attribute else [None])
        for record in exports.records(board, attribute)
    ]
    frame = pd.DataFrame(records, columns=list(exports.COLUMNS))
    return frame if by_attribute else frame.drop(columns="attribute")
