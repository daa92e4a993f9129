"""Colour histograms in CIE Lab."""

import numpy as np

from vcbench import Array

_LEVELS = np.arange(256) / 255
_LINEAR = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4).astype(np.float32)
_XYZ = np.array([[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]])
_RELATIVE_XYZ = (_XYZ / _XYZ.sum(axis=1, keepdims=True)).astype(np.float32)  # to the D65 white
# Grey has a = b = 0, which must not fall on the edge between two bins.
_LOWEST = np.array([0, -95, -95], np.float32)
_SPAN = np.array([100, 200, 200], np.float32)


def srgb_to_lab(pixels: Array) -> Array:
    xyz = _LINEAR[pixels] @ _RELATIVE_XYZ.T
    x, y, z = np.moveaxis(np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), xyz * (29 / 6) ** 2 / 3 + 4 / 29), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def lab_histogram(pixels: Array, bins: int) -> Array:
    """For L, a and b in turn, the pixels' shares in equal bins. All of them together sum to 1."""
    if not bins:
        return np.empty(0)
    position = (srgb_to_lab(pixels.reshape(-1, 3)) - _LOWEST) / _SPAN
    cells = np.clip((position * bins).astype(np.intp), 0, bins - 1) + bins * np.arange(3)
    return np.bincount(cells.ravel(), minlength=3 * bins) / cells.size
