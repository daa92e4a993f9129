"""`vcbench compare`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from vcbench.cli.options import (
    Attributes,
    Jobs,
    Out,
    Plugins,
    Repeats,
    Scheduler,
    Seed,
    Timeout,
    with_folder_options,
)
from vcbench.errors import InputError

Names = list[str] | None


@with_folder_options
def compare(
    layout: dict[str, Any],
    everything: Annotated[bool, Option("--all", help="Every method, on every data set that is on disk.")] = False,
    datasets: Annotated[Names, Option("--dataset", "-d", metavar="NAME", help="A data set, or a folder.")] = None,
    methods: Annotated[Names, Option("--method", "-m", metavar="NAME[K=V]", help="Default: a fast few.")] = None,
    tasks: Annotated[Names, Option("--task", metavar="TASK", help="ordered or three-way. Default: both.")] = None,
    attributes: Attributes = None,
    features: Annotated[Names, Option(metavar="NAME", help="Image features; a+b joins two.")] = None,
    splits: Annotated[
        Names, Option("--split", metavar="SPLIT", help="paper, unseen-images or unseen-categories.")
    ] = None,
    repeats: Repeats = None,
    seed: Seed = 0,
    seeds: Annotated[int, Option(metavar="N", help="Refit each method N times, and show its spread.")] = 1,
    plugins: Plugins = None,
    out: Out = Path("vcbench-results"),
    jobs: Jobs = None,
    timeout: Timeout = None,
    scheduler: Scheduler = None,
    shard: Annotated[str, Option(metavar="I/N", help="Run the I-th of N parts, for `report` to merge.")] = "1/1",
    force: Annotated[bool, Option("--force", help="Run stored jobs again.")] = False,
    debug: Annotated[bool, Option("--debug", help="Run in this process; an error opens the debugger.")] = False,
) -> None:
    """Run methods on data sets, and print a leaderboard for each.

    Options that take a name can be repeated.

    \b
      vcbench compare --all
      vcbench compare -d pubfig -m global -m 'fg-local-pair[k=50]' --task ordered
      vcbench compare -d shapes -m my-method --plugin my_method.py
      vcbench compare -d my-study --labels more=1,less=2
    """
    from vcbench.registry import load_plugins
    from vcbench.report.terminal import print_boards
    from vcbench.run.comparison import run_comparison
    from vcbench.run.recap import recap, resumable
    from vcbench.run.request import Request
    from vcbench.sources import with_sources

    request = Request(
        methods=tuple(methods or ()),
        everything=everything,
        tasks=tuple(tasks or ()),
        attributes=tuple(attributes or ()),
        features=tuple(features or ()),
        splits=tuple(splits or ()),
        repeats=repeats,
        seed=seed,
        refits=seeds,
        plugins=tuple(plugins or ()),
        jobs=jobs,
        timeout=timeout,
        scheduler=scheduler,
        shard=_parse_shard(shard),
        force=force,
        debug=debug,
    )
    with resumable(), load_plugins(request.plugins).active() as registry:
        comparison = run_comparison(with_sources(request, datasets or (), layout), out, registry)
    tally = comparison.tally
    if request.shard[1] == 1:
        print_boards(comparison.boards)
    else:
        tally.notes.append(f"This is shard {shard}. Merge all of them with `vcbench report DIR...`.")
    recap(tally, out)
    raise Exit(1 if tally.failures else 0)


def _parse_shard(text: str) -> tuple[int, int]:
    try:
        part, parts = map(int, text.split("/"))
    except ValueError:
        raise InputError(f"--shard must be I/N, such as 1/4, not {text!r}.") from None
    return part, parts
