"""`vcbench list`."""

from typing import Annotated

from typer import Argument, Exit

from vcbench.cli.options import Plugins


def list_plugins(
    name: Annotated[str | None, Argument(help="Show one entry in full: its parameters, or its card.")] = None,
    plugins: Plugins = None,
) -> None:
    """Show all that is registered, and which plugin it came from.

    \b
      vcbench list
      vcbench list fg-local-pair
    """
    from vcbench.console import plain, stdout, table
    from vcbench.hooks import KINDS
    from vcbench.registry import load_plugins

    registry = load_plugins(plugins or ())
    if name is not None:
        with registry.active():
            _show(name)
        return
    for kind, heading in KINDS.items():
        grid = table([heading, "plugin", ""])
        grid.columns[0].min_width, grid.columns[1].min_width = 16, 16
        for entry in registry.entries(kind):
            grid.add_row(*map(plain, (entry.name, entry.plugin.name, entry.summary)))
        stdout.print(grid, "")
    raise Exit(2 if registry.conflicts() else 0)


def _show(name: str) -> None:
    from dataclasses import asdict

    from vcbench.console import plain, stdout, table
    from vcbench.factories import build, parameters_of
    from vcbench.registry import current_registry

    for entry in current_registry().everything_named(name):
        facts = {"plugin": f"{entry.plugin.name} {entry.plugin.version}", "citation": entry.spec.citation}
        facts["parameters"] = ", ".join(f"{key}={value}" for key, value in parameters_of(entry).items())
        if entry.kind == "datasets":
            dataset = build("datasets", name)
            facts |= asdict(dataset.card)
            lists = {"attributes": dataset.attributes, "tasks": dataset.tasks, "splits": dataset.splits}
            facts |= {heading: ", ".join(names) for heading, names in lists.items()}
        grid = table([plain(name), plain(entry.summary)])
        for heading, fact in facts.items():
            if fact:
                grid.add_row(heading, plain(fact))
        stdout.print(grid)
