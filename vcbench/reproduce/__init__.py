"""Run both papers' protocols, and write their tables and figures."""

from dataclasses import replace
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from vcbench.errors import InputError, unknown
from vcbench.files import write_text
from vcbench.registry import load_plugins
from vcbench.reproduce import figures, local_learning, ovo
from vcbench.reproduce.configuration import LOCAL, OVO
from vcbench.results.gather import open_boards
from vcbench.run.comparison import Comparison, run_comparison
from vcbench.run.plan import load_datasets
from vcbench.run.request import Request
from vcbench.run.runner import Tally

PAGE = "reproduction.md"


def reproduce(settings: Request, out: Path) -> tuple[Tally, Path]:
    """`settings` gives the data sets, if not all, and how to run."""
    for name in settings.datasets:
        if name not in LOCAL["tables"]:
            raise unknown("data set of the papers", name, LOCAL["tables"])
    total = Tally()
    with load_plugins().active():
        loaded = load_datasets(settings.datasets or LOCAL["tables"], total.notes, required=bool(settings.datasets))
    if not loaded:
        raise InputError("\n".join(["None of the papers' data sets is on disk.", *total.notes]))

    def run(datasets: list[str], task: str, methods: list[str], folder: Path = out, **more: object) -> Comparison:
        chosen = tuple(name for name in datasets if name in loaded)
        if not chosen:
            return Comparison(Tally(), [])
        request = replace(settings, datasets=chosen, loaded=loaded, tasks=(task,), methods=tuple(methods), **more)  # type: ignore[arg-type]
        comparison = run_comparison(request, folder)
        total.add(comparison.tally)
        return comparison

    local_methods = [*LOCAL["methods"], *LOCAL["neighbours"].values(), *LOCAL["controls"]["methods"]]
    ordered = run(LOCAL["tables"], LOCAL["task"], local_methods).boards
    three_way = run(OVO["tables"], OVO["task"], list(OVO["methods"].values())).boards
    # The distances of Figure 6 are jobs too, so that they are isolated and reused, but on no leaderboard.
    ruler = {"distance": figures.LearnedDistance(LOCAL["hardest"]["metric"])}
    measured = run(
        [LOCAL["hardest"]["dataset"]], LOCAL["task"], list(ruler), out / "distances", estimators=ruler
    ).boards

    with open_boards([out, *[out / "distances"] * bool(measured)]) as stored:
        by_key = {board.key: board for board in stored}
        hardest = (
            figures.hardest_pairs(by_key[measured[0].key], measured[0], out / "figure-6.png") if measured else None
        )
        curves = [
            (by_key[board.key], board) for board in ordered if board.key.dataset in LOCAL["precision"]["datasets"]
        ]
        precision = figures.precision_recall(curves, out / "figure-7.png") if curves else None
        speed = ovo.speed_claims([(by_key[board.key], board) for board in three_way])

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    text = environment.get_template(f"{PAGE}.jinja").render(
        hardware=sorted({each for board in ordered for row in board.rows for each in row.hardware}),
        left_out=[name for name in LOCAL["tables"] if name not in loaded],
        local=local_learning.sections(ordered),
        hardest=hardest,
        precision=precision,
        ovo=ovo.sections(three_way),
        speed=speed,
    )
    write_text(out / PAGE, text)
    return total, out / PAGE
