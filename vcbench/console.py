"""Results go to standard output; progress and remarks go to standard error."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

# No markup: a user's "[bold]" is a name, not a style.
stdout = Console(markup=False, emoji=False, highlight=False)
stderr = Console(markup=False, emoji=False, highlight=False, stderr=True)


def plain(text: str) -> str:
    """With control characters spelt out, so that a user's text cannot steer the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else repr(char)[1:-1] for char in text)


def table(texts: Sequence[str], numbers: Sequence[str] = ()) -> Table:
    """Where room is short, text folds and numbers stay whole."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for heading in texts:
        grid.add_column(heading, overflow="fold")
    for heading in numbers:
        grid.add_column(heading, justify="right", no_wrap=True)
    return grid


def remark(text: str, style: str | None = None) -> None:
    """Print without folding, so that a command or a path can be copied."""
    stderr.print(plain(text), style=style, soft_wrap=True)


def progress_bar(hidden: bool = False) -> Progress:
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=stderr,
        transient=True,
        disable=hidden or not stderr.is_terminal,
    )
