"""The comparison graph: images are its nodes, and pairs its edges."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from vcbench.pairs import Array

# With a larger share of the images in one connected group, whole groups cannot be split evenly.
DOMINANT_SHARE = 0.2


def components(index: Array, n_items: int) -> Array:
    """The number of each image's connected group."""
    edges = coo_array((np.ones(len(index), bool), (index[:, 0], index[:, 1])), shape=(n_items, n_items))
    return connected_components(edges, directed=False)[1]


def independent_units(index: Array, n_items: int) -> Array:
    """Number the images so that those which belong together share a number.

    A unit is a connected group, so that holding it out cuts no pair. A group that dominates is broken
    into its single images.
    """
    group = components(index, n_items)
    sizes = np.bincount(group)
    dominant = sizes > DOMINANT_SHARE * sizes[sizes > 1].sum()
    units = np.where(dominant[group], n_items + np.arange(n_items), group)
    return np.unique(units, return_inverse=True)[1]


def pair_keys(index: Array) -> Array:
    """One number per pair, the same in either order."""
    first, second = index[:, 0].astype(np.int64), index[:, 1].astype(np.int64)
    return np.minimum(first, second) << 32 | np.maximum(first, second)
