"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Plugins = Annotated[
    list[Path] | None, Option("--plugin", metavar="FILE.py", help="Load a plugin that is not installed.")
]
Jobs = Annotated[
    int | None, Option("--jobs", "-j", metavar="N", help="Cores to use. Default: all that it may.")
]
Timeout = Annotated[
    float | None,
    Option(metavar="SECONDS", help="Hard limit on each job. Default: an hour, or what the plugin asks for."),
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run the jobs on this Dask cluster.")]
Repeats = Annotated[
    int | None, Option(metavar="N", help="Test draws per attribute. Default: the data set's.")
]
Seed = Annotated[int, Option(metavar="N", help="Decides the splits and the methods' random states.")]
Out = Annotated[
    Path, Option("--out", "-o", metavar="DIR", help="Folder for the results. A rerun adds to it.")
]
