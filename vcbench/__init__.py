"""A benchmark for visual comparison: does the first image show an attribute more, less or equally?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from vcbench.errors import InputError, LimitError, MissingDataError
from vcbench.hooks import Archive, Download, Spec, hookimpl

if TYPE_CHECKING:
    from vcbench.api import compare
    from vcbench.dataset import Attribute, Card, Dataset, FixedRows, ImagePools
    from vcbench.factories import comparator, image_features, load_dataset, neighbor_metric, pair_featurizer
    from vcbench.folds import ImageKFold
    from vcbench.images import ImageSource, read_image
    from vcbench.locations import cache_dir, data_dir
    from vcbench.margins import signed_margin
    from vcbench.pairs import EQUAL, LESS, MORE, Array, Pairs, checked_features, checked_labels

# Imported on first use, so that registering a plugin or printing help costs no NumPy.
_LAZY = {
    "api": ["compare"],
    "dataset": ["Attribute", "Card", "Dataset", "FixedRows", "ImagePools"],
    "factories": ["comparator", "image_features", "load_dataset", "neighbor_metric", "pair_featurizer"],
    "folds": ["ImageKFold"],
    "images": ["ImageSource", "read_image"],
    "locations": ["cache_dir", "data_dir"],
    "margins": ["signed_margin"],
    "pairs": ["EQUAL", "LESS", "MORE", "Array", "Pairs", "checked_features", "checked_labels"],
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
    "hookimpl",
    "image_features",
    "load_dataset",
    "neighbor_metric",
    "pair_featurizer",
    "read_image",
    "signed_margin",
]


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(import_module(f"vcbench.{module}"), name)
    raise AttributeError(f"module 'vcbench' has no attribute {name!r}")
