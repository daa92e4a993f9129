"""A benchmark for visual comparison: does the first image show an attribute more, less or equally?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from vcbench.errors import InputError, LimitError, MissingDataError
from vcbench.hooks import Archive, Download, Spec, hookimpl

if TYPE_CHECKING:
    from vcbench.api import compare, explain, inspect, load_results, predict, rank
    from vcbench.dataset import Attribute, Card, Dataset, FixedRows, ImagePools
    from vcbench.factories import comparator, image_features, load_dataset, neighbor_metric, pair_featurizer
    from vcbench.folds import ImageKFold
    from vcbench.images import ImageSource, read_image
    from vcbench.judgements.folder import read_folder
    from vcbench.locations import cache_dir, data_dir
    from vcbench.margins import signed_margin
    from vcbench.pairs import EQUAL, LESS, MORE, Array, Pairs, checked_features, checked_labels
    from vcbench.ties import rao_kupper_loss, rao_kupper_probabilities

# Imported on first use, so that registering a plugin or printing help costs no NumPy.
_LAZY = {
    "api": ["compare", "explain", "inspect", "load_results", "predict", "rank"],
    "dataset": ["Attribute", "Card", "Dataset", "FixedRows", "ImagePools"],
    "factories": ["comparator", "image_features", "load_dataset", "neighbor_metric", "pair_featurizer"],
    "folds": ["ImageKFold"],
    "images": ["ImageSource", "read_image"],
    "judgements.folder": ["read_folder"],
    "locations": ["cache_dir", "data_dir"],
    "margins": ["signed_margin"],
    "pairs": ["EQUAL", "LESS", "MORE", "Array", "Pairs", "checked_features", "checked_labels"],
    "ties": ["rao_kupper_loss", "rao_kupper_probabilities"],
}

__all__ = [
    "EQUAL",
    "LESS",
    "MORE",
    "Archive",
    "Array",
    "Attribute",
    "Card",
    "Dataset",
    "Download",
    "FixedRows",
    "ImageKFold",
    "ImagePools",
    "ImageSource",
    "InputError",
    "LimitError",
    "MissingDataError",
    "Pairs",
    "Spec",
    "cache_dir",
    "checked_features",
    "checked_labels",
    "comparator",
    "compare",
    "data_dir",
    "explain",
    "hookimpl",
    "image_features",
    "inspect",
    "load_dataset",
    "load_results",
    "neighbor_metric",
    "pair_featurizer",
    "predict",
    "rank",
    "rao_kupper_loss",
    "rao_kupper_probabilities",
    "read_folder",
    "read_image",
    "signed_margin",
]


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(import_module(f"vcbench.{module}"), name)
    raise AttributeError(f"module 'vcbench' has no attribute {name!r}")
