"""The command line. Commands import what they need when they run, so that help is instant."""

import signal
import sys
from typing import Annotated

import typer

from vcbench.cli import authoring, benchmark, judgements, listing, papers, reporting
from vcbench.errors import InputError, LimitError

app = typer.Typer(
    help="Given two images and an attribute, does the first show it more, less or equally? "
    "Find the method that tells best, and what it costs.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("compare")(benchmark.compare)
app.command("list")(listing.list_plugins)
app.command("report")(reporting.report)
app.command("fetch")(papers.fetch)
app.command("reproduce")(papers.reproduce)
app.command("new-plugin")(authoring.new_plugin)
app.command("check")(authoring.check)
app.command("inspect")(judgements.inspect)
app.command("rank")(judgements.rank)
app.command("predict")(judgements.predict)
app.command("explain")(judgements.explain)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("vcbench", version("vcbench"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="vcbench")
    except (InputError, LimitError, OSError) as error:
        from vcbench.console import remark

        remark(f"Error: {error}", "red")
        sys.exit(2)
