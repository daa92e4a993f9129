"""What each idea adds, on validation images cut from the training side of the `paper` split.

Run it with `python benchmarks/ablation.py`. It needs the real data, and the `deep` extra.
"""

import numpy as np

import vcbench
from vcbench.features import compute_features
from vcbench.report.markup import markdown_table
from vcbench.report.words import percent
from vcbench.splits import Splitter

DATASETS = ["zappos-1", "osr", "pubfig"]
METHODS = [
    *("global", "rao-kupper", "lrm-ovo", "lrm-ova", "lrm-ecoc", "kernel-rank[equal_pairs=false]", "kernel-rank"),
    *("levels", "auto[whiten=false]", "auto[varying_ties=false]", "auto"),
]
# The deep features' parts lie side by side, so leaving one out is a matter of columns.
FEATURES = {
    "`dinov2`, class token only": ("dinov2", 384),
    "`dinov2`, with the mean patch": ("dinov2", 768),
    "`dinov2`": ("dinov2", None),
    "`siglip`, pooled token only": ("siglip", 768),
    "`siglip`": ("siglip", None),
}


def training_side(name, features=None, columns=None):
    dataset = vcbench.load_dataset(name)
    samples = {each: next(iter(Splitter(dataset, each, "ordered", "paper"))).train for each in dataset.attributes}
    items = np.unique(np.concatenate([sample.items for sample in samples.values()]))
    attributes = {
        each: vcbench.Attribute(np.searchsorted(items, sample.images), sample.labels)
        for each, sample in samples.items()
    }
    return vcbench.Dataset(items, attributes, compute_features(dataset, features).matrix[items, :columns])


def scores(methods, tasks, *features):
    """For each method, accuracy on `ordered` and maA on `three-way`, data set by data set."""
    datasets = {f"{name}, training": training_side(name, *features) for name in DATASETS}
    table = vcbench.compare(datasets, methods, tasks=tasks, repeats=3).set_index(["method", "task", "dataset"])
    metric = {"ordered": "accuracy", "three-way": "maa"}
    return {
        method: [percent(table[metric[task]][method, task, name]) for task in tasks for name in datasets]
        for method in methods
    }


if __name__ == "__main__":
    headings = [f"{name} {score}" for score in ("acc.", "maA") for name in DATASETS]
    rows = [[f"`{method}`", *cells] for method, cells in scores(METHODS, ["ordered", "three-way"]).items()]
    print(markdown_table(["Method", *headings], rows), end="\n\n")
    rows = [[label, *scores(["auto"], ["ordered"], *features)["auto"]] for label, features in FEATURES.items()]
    print(markdown_table(["Features for `auto`", *headings[:3]], rows))
