"""`vcbench report`."""

import pkgutil
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from vcbench.errors import InputError, unknown

_FORMATS = {
    "html": "vcbench.report.page:to_html",
    "csv": "vcbench.report.exports:to_csv",
    "json": "vcbench.report.exports:to_json",
    "markdown": "vcbench.report.exports:to_markdown",
    "latex": "vcbench.report.exports:to_latex",
    "summaries": "vcbench.results.summary_file:dump_boards",
}


def report(
    sources: Annotated[list[Path], Argument(metavar="DIR...", help="Folders of results, or of summaries.")],
    form: Annotated[str, Option("--format", metavar="FORMAT", help=f"{', '.join(_FORMATS)} or terminal.")] = "html",
    out: Annotated[
        Path | None,
        Option(
            "--out",
            "-o",
            metavar="PATH",
            help="Default: index.html in the first DIR; other formats are printed.",
        ),
    ] = None,
    baseline: Annotated[
        Path | None,
        Option(metavar="OLD", help="Show what changed since OLD, and exit 1 on a significant fall."),
    ] = None,
) -> None:
    """Write the leaderboard as a page or a table. Several folders, such as shards, are merged.

    It exits with 1 if some planned job is in none of them.

    \b
      vcbench report vcbench-results
      vcbench report shard-1 shard-2 --out site
      vcbench report vcbench-results --format latex > tables.tex
      vcbench report new-results --baseline old-results
    """
    from vcbench.console import remark
    from vcbench.files import write_text
    from vcbench.report import words
    from vcbench.report.baseline import changes, print_changes
    from vcbench.report.terminal import print_boards
    from vcbench.results.gather import gather

    if form not in (*_FORMATS, "terminal"):
        raise unknown("format", form, [*_FORMATS, "terminal"])
    boards = gather(sources)
    found = None if baseline is None else changes(boards, gather([baseline]))
    if form == "terminal":
        print_boards(boards)
    else:
        text = pkgutil.resolve_name(_FORMATS[form])(boards)
        if form == "html":
            out = _page_path(out or (sources[0] if sources[0].is_dir() else sources[0].parent))
        if out is None:
            print(text, end="")
        else:
            write_text(out, text)
            remark(f"Wrote {out}.")

    lacking = [
        (board, row) for board in boards for row in board.rows if any(each.status == "missing" for each in row.problems)
    ]
    for board, row in lacking:
        remark(f"Missing from {words.title(board)}: {row.method}: {words.trouble(row)}", "yellow")
    if found is not None:
        print_changes(found)
    raise Exit(1 if lacking or any(change.is_fall for change in found or ()) else 0)


def _page_path(place: Path) -> Path:
    from vcbench.report.page import SIGNATURE

    path = place if place.suffix == ".html" else place / "index.html"
    if path.exists() and SIGNATURE.encode() not in path.read_bytes():
        raise InputError(f"{path} is not a page of vcbench, and is left as it is. Choose another place with --out.")
    return path
