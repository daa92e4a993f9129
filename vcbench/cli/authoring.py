"""`vcbench new-plugin` and `vcbench check`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from vcbench.cli.options import Plugins


def new_plugin(
    name: Annotated[str, Argument(metavar="NAME", help="The method's name, such as my-method.")],
    out: Annotated[Path | None, Option("--out", "-o", metavar="DIR", help="Default: a new folder NAME.")] = None,
) -> None:
    """Write an installable package with a working comparator and its tests.

    \b
      vcbench new-plugin my-method
    """
    import shlex

    from vcbench.console import remark
    from vcbench.scaffold import write_plugin

    folder = out or Path(name)
    source = write_plugin(name, folder)
    place = shlex.quote(str(folder if folder.is_absolute() else f"./{folder}"))
    remark(
        f"Wrote {folder}. Your method is in {source}. Next:\n"
        f"  pip install -e {place}\n  vcbench check {name}\n  vcbench compare -d shapes -m {name} -m global"
    )


def check(
    name: Annotated[str, Argument(metavar="NAME", help="A method, featurizer, metric, image features or data set.")],
    plugins: Plugins = None,
    show_tracebacks: Annotated[bool, Option("--traceback", help="Show where each error arose.")] = False,
) -> None:
    """Check a plugin against the contract that built-ins pass, and say what to fix.

    \b
      vcbench check my-method
      vcbench check 'my-metric[power=2]' --plugin my_metric.py
    """
    import textwrap
    import traceback

    from vcbench.console import plain, stdout
    from vcbench.registry import load_plugins
    from vcbench.testing import Broken, checks

    with load_plugins(plugins or ()).active():
        contract = checks(name)
    failed = 0
    for each in contract:
        try:
            reason = each()
        except Broken as broken:
            failed += 1
            stdout.print(f"FAIL  {each.title}", style="bold red")
            cause = traceback.format_exception(broken.__cause__) if show_tracebacks and broken.__cause__ else []
            stdout.print(textwrap.indent(plain("".join([*cause, str(broken)])), " " * 6), soft_wrap=True)
        else:
            stdout.print(f"ok    {each.title}" if reason is None else f"n/a   {each.title}: {reason}")
    summary = f"fails {failed} of {len(contract)} checks" if failed else "meets the contract"
    stdout.print(plain(f"\n{name} {summary}."), style="bold")
    raise Exit(1 if failed else 0)
