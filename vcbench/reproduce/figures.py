"""Figures 6 and 7 of Yu and Grauman (CVPR 2014), from stored predictions."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from vcbench.factories import neighbor_metric
from vcbench.pairs import MORE, Array, Pairs
from vcbench.report.markup import markdown_table
from vcbench.report.words import percent
from vcbench.reproduce.configuration import LOCAL
from vcbench.results.board import Board
from vcbench.results.current import StoredBoard
from vcbench.results.records import Draw

_PANELS_PER_ROW = 6


@dataclass
class LearnedDistance:
    """Not a method: its "margin" is the distance between a pair's images under a learned metric."""

    metric: str

    def fit(self, pairs: Pairs, y: Array) -> None:
        self.fitted = neighbor_metric(self.metric).fit(pairs, y)

    def decision_function(self, pairs: Pairs) -> Array:
        first, second = self.fitted.transform(pairs.items)[pairs.index.T]
        return np.linalg.norm(first - second, axis=1)

    def predict(self, pairs: Pairs) -> Array:
        return np.full(len(pairs), MORE)


def accuracy_on_hardest(draw: Draw, distances: Array, count: int) -> Array:
    """Among the 1, 2, ... `count` test pairs whose images are closest."""
    right = (draw.predictions == draw.labels)[np.argsort(distances, kind="stable")[:count]]
    return right.cumsum() / np.arange(1, len(right) + 1)


def precision_and_recall(draws: list[Draw]) -> tuple[Array, Array]:
    """When only the pairs with the largest margins are answered: the share of those, and of all, that are right."""
    right = np.concatenate([draw.predictions == draw.labels for draw in draws])
    hits = right[np.argsort(-np.abs(np.concatenate([draw.margins for draw in draws])), kind="stable")].cumsum()
    return hits / np.arange(1, len(hits) + 1), hits / len(hits)


def hardest_pairs(stored: StoredBoard, board: Board, path: Path) -> dict[str, str]:
    distances = stored.answers("distance", board)
    figure, panels = _panels(list(board.attributes), "hardest test pairs", "cumulative accuracy, %")
    rows = []
    for method in LOCAL["methods"]:
        answers, finals = stored.answers(method, board), []
        for attribute, panel in panels.items():
            curves = [
                accuracy_on_hardest(cell.read(), distances[place].read().margins, LOCAL["hardest"]["pairs"])
                for place, cell in answers.items()
                if place[0] == attribute and place in distances
            ]
            finals.append(float(np.mean(curves, axis=0)[-1]) if curves else None)
            if curves:
                panel.plot(1 + np.arange(len(curves[0])), 100 * np.mean(curves, axis=0), **_style(method))
        rows.append([f"`{method}`", *map(percent, finals)])
    _save(figure, path)
    return {"image": path.name, "table": markdown_table(["Method", *board.attributes], rows)}


def precision_recall(boards: list[tuple[StoredBoard, Board]], path: Path) -> str:
    titles = [f"{board.key.dataset}: {attribute}" for _, board in boards for attribute in board.attributes]
    figure, panels = _panels(titles, "recall", "precision")
    for stored, board in boards:
        for method in LOCAL["methods"]:
            answers = stored.answers(method, board)
            for attribute in board.attributes:
                if draws := [cell.read() for (name, _), cell in answers.items() if name == attribute]:
                    precision, recall = precision_and_recall(draws)
                    steady = slice(len(recall) // 50, None)  # the first few answers are all noise
                    panels[f"{board.key.dataset}: {attribute}"].plot(
                        recall[steady], precision[steady], **_style(method)
                    )
    _save(figure, path)
    return path.name


def _style(method: str) -> dict[str, Any]:
    return {"label": method, "color": f"C{LOCAL['methods'].index(method)}", "linewidth": 1.4}


def _panels(titles: list[str], x_label: str, y_label: str) -> tuple[Any, dict[str, Any]]:
    from matplotlib.figure import Figure  # here, or each worker that measures distances would import it

    columns = min(len(titles), _PANELS_PER_ROW)
    rows = -(-len(titles) // columns)
    figure = Figure(figsize=(12, 1 + 2.3 * rows), layout="constrained")
    figure.supxlabel(x_label, fontsize=10)
    figure.supylabel(y_label, fontsize=10)
    panels = {title: figure.add_subplot(rows, columns, number) for number, title in enumerate(titles, 1)}
    for title, panel in panels.items():
        panel.set_title(title, fontsize=10)
        panel.grid(alpha=0.3)
        panel.tick_params(labelsize=8)
    return figure, panels


def _save(figure: Any, path: Path) -> None:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=max(1, len(labels)), frameon=False)
    figure.savefig(path, dpi=90)
