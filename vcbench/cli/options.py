"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Option

Plugins = Annotated[
    list[Path] | None, Option("--plugin", metavar="FILE.py", help="Load a plugin that is not installed.")
]
Jobs = Annotated[int | None, Option("--jobs", "-j", metavar="N", help="Cores to use. Default: all that it may.")]
Timeout = Annotated[
    float | None,
    Option(metavar="SECONDS", help="Hard limit on each job. Default: an hour, or what the plugin asks for."),
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run the jobs on this Dask cluster.")]
Repeats = Annotated[int | None, Option(metavar="N", help="Test draws per attribute. Default: the data set's.")]
Seed = Annotated[int, Option(metavar="N", help="Decides the splits and the methods' random states.")]
Out = Annotated[Path, Option("--out", "-o", metavar="DIR", help="Folder for the results. A rerun adds to it.")]
Attributes = Annotated[list[str] | None, Option("--attribute", metavar="NAME", help="Default: all.")]

_FOLDER_OPTIONS = {
    "pairs": Annotated[list[str] | None, Option(metavar="FILE", help="A folder's judgements. Default: pairs.csv.")],
    "test_pairs": Annotated[
        list[str] | None, Option(metavar="FILE", help="Its test pairs, if in a file of their own.")
    ],
    "no_header": Annotated[bool | None, Option("--no-header", help="Its first row is data.")],
    "columns": Annotated[str | None, Option(metavar="left=A,right=B,label=C", help="Names, or numbers from 1.")],
    "labels": Annotated[
        str | None,
        Option(metavar="more=A+B,less=C,equal=D,skip=E", help="What each label says of the left image."),
    ],
    "image": Annotated[str | None, Option(metavar="'{group}/{name}.png'", help="Builds each item's name.")],
    "drop": Annotated[str | None, Option(metavar="missing,corrupt,self", help="Leave such rows out, and count them.")],
}


def with_folder_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that describe a user's folder. The command gets them as its first argument."""

    @functools.wraps(command)
    def wrapped(**options: Any) -> None:
        command({name: options.pop(name) for name in _FOLDER_OPTIONS}, **options)

    _, *own = inspect.signature(command).parameters.values()
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in _FOLDER_OPTIONS.items()
    ]
    wrapped.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    wrapped.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *added)}
    return wrapped
