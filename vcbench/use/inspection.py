"""Facts about judgements, to read before trusting anything learned from them."""

from typing import Any

import numpy as np

from vcbench.console import plain, stdout, table
from vcbench.dataset import Attribute
from vcbench.graph import components
from vcbench.judgements.votes import Votes
from vcbench.pairs import Array
from vcbench.report.words import percent
from vcbench.results.agreement import Tallies
from vcbench.results.scores import CLASSES
from vcbench.use.strengths import hodge

_MEANINGS = {
    "votes": "Each judgement counts once.",
    "pairs": "Distinct pairs, in either order.",
    "items": "Those that some pair compares.",
    "judges": "Distinct names in the judge column.",
    "more/equal/less": "Shares of the votes, said of the left image.",
    "left chosen": "Of the ordered votes. Far from 50%: judges favour a side, or winners are listed first.",
    "agreement": "How often two votes on one pair are the same.",
    "ceiling": "The accuracy of each pair's commonest vote. No method can score more.",
    "components": "Groups that no pair connects. Scores compare only within one.",
    "cyclic share": "What no single ranking explains (HodgeRank). Near 0 for a sparse graph, which has few cycles; "
    "up to a third for perfectly consistent votes on all pairs; near 100% for noise.",
}


def inspect_votes(votes: Votes) -> dict[str, Any]:
    """Totals, and the details of each attribute."""
    attributes = {name: _inspect(name, attribute, votes) for name, attribute in votes.attributes.items()}
    indexes = {id(each.index): each.index for each in votes.attributes.values()}
    items, groups = _connectivity(np.concatenate(list(indexes.values())), len(votes.names))
    totals = {name: sum(each[name] for each in attributes.values()) for name in ("votes", "pairs")}
    return {**totals, "items": items, "components": groups, "judges": votes.judges, "attributes": attributes}


def _connectivity(index: Array, n_items: int) -> tuple[int, int]:
    used = np.bincount(index.ravel(), minlength=n_items) > 0
    return int(used.sum()), len(np.unique(components(index, n_items)[used]))


def _inspect(name: str, attribute: Attribute, votes: Votes) -> dict[str, Any]:
    index, labels, n_items = attribute.index, attribute.labels, len(votes.names)
    tallies = Tallies.of(index, labels)
    less, _, more = balance = np.bincount(labels + 1, minlength=3)
    items, groups = _connectivity(tallies.index, n_items)

    weight = tallies.counts.sum(axis=1)
    flow = (tallies.counts[:, 2] - tallies.counts[:, 0]) / weight
    residual = flow - np.subtract(*hodge(index, labels, n_items)[tallies.index.T])

    row = int(np.abs(labels).argmax())
    left, right = (votes.names[item] for item in index[row])
    relation = (f"LESS {name!r} than", f"as much {name!r} as", f"MORE {name!r} than")[labels[row] + 1]
    group = votes.groups[index[row, 0]]
    return {
        "example": f"{f'In {group}, ' if group else ''}{left} (left) is judged {relation} {right} (right).",
        "votes": len(labels),
        "pairs": len(tallies.index),
        "items": items,
        "components": groups,
        "labels": dict(zip(CLASSES, balance.tolist(), strict=True)),
        "left_share": float(more / (more + less)) if votes.sides_known and more + less else None,
        "agreement": tallies.agreement,
        "ceiling": tallies.ceiling if tallies.agreement is not None else None,
        "cyclic_share": float(weight @ residual**2 / (weight @ flow**2)) if flow.any() else 0.0,
    }


def print_inspection(facts: dict[str, Any]) -> None:
    def share(value: float | None) -> str:
        return "-" if value is None else f"{percent(value)}%"

    for position, (name, own) in enumerate(facts["attributes"].items()):
        shown = {key: f"{own[key]:,}" for key in ("votes", "pairs", "items")}
        if facts["judges"]:
            shown["judges"] = f"{facts['judges']:,}"
        shown["more/equal/less"] = (
            "/".join(percent(own["labels"][each] / own["votes"], 0) for each in CLASSES[::-1]) + "%"
        )
        shown |= {
            "left chosen": share(own["left_share"]),
            "agreement": share(own["agreement"]),
            "ceiling": share(own["ceiling"]),
        }
        shown |= {"components": f"{own['components']:,}", "cyclic share": share(own["cyclic_share"])}
        grid = table([plain(name), "", ""])
        grid.columns[0].min_width, grid.columns[1].min_width = 15, 10
        for heading, value in shown.items():
            grid.add_row(heading, value, "" if position else _MEANINGS[heading])
        stdout.print(grid)
        stdout.print(plain(f"Check the direction: {own['example']}\n"), style="bold")
