"""`vcbench fetch` and `vcbench reproduce`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from vcbench.cli.options import Jobs, Out, Plugins, Repeats, Scheduler, Seed, Timeout


def fetch(
    name: Annotated[str, Argument(metavar="NAME", help="A data set.")],
    copies: Annotated[
        list[Path] | None,
        Option("--from", metavar="ARCHIVE_OR_FOLDER", help="Take a copy that you have. Repeatable."),
    ] = None,
    mirror: Annotated[str | None, Option(metavar="URL", help="Download the same archives from this folder.")] = None,
    force: Annotated[bool, Option("--force", help="Fetch it again, and set the present copy aside.")] = False,
    plugins: Plugins = None,
) -> None:
    """Download a data set into VCBENCH_DATA, and check it.

    \b
      vcbench fetch pubfig
      vcbench fetch zappos-1 --from ut-zap50k-data.zip --from ut-zap50k-feats.zip
    """
    from vcbench.console import remark
    from vcbench.fetch import fetch as obtain
    from vcbench.registry import load_plugins

    with load_plugins(plugins or ()).active():
        folder = obtain(name, copies or (), mirror, force)
    remark(f"{name} needs no download." if folder is None else f"{name} is in {folder}.")


def reproduce(
    datasets: Annotated[
        list[str] | None,
        Option("--dataset", "-d", metavar="NAME", help="Default: all of the papers' that are on disk."),
    ] = None,
    repeats: Repeats = None,
    seed: Seed = 0,
    out: Out = Path("vcbench-reproduction"),
    jobs: Jobs = None,
    timeout: Timeout = None,
    scheduler: Scheduler = None,
) -> None:
    """Run both papers' protocols, and write their tables and figures with ours beside theirs.

    \b
      vcbench reproduce
      vcbench reproduce -d pubfig --out pubfig-only
    """
    from vcbench.console import remark
    from vcbench.reproduce import reproduce as run_papers
    from vcbench.run.recap import recap, resumable
    from vcbench.run.request import Request

    settings = Request(
        tuple(datasets or ()),
        everything=True,
        repeats=repeats,
        seed=seed,
        jobs=jobs,
        timeout=timeout,
        scheduler=scheduler,
    )
    with resumable():
        tally, page = run_papers(settings, out)
    recap(tally, out)
    remark(f"The tables and figures are in {page}.")
    raise Exit(1 if tally.failures else 0)
