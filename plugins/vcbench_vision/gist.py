"""GIST (Oliva and Torralba, 2001): the mean energy of Gabor filters in each cell of a grid."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image, ImageOps
from scipy import fft

from vcbench import Array, ImageSource, read_image
from vcbench_vision.color import lab_histogram

_PREFILTER_PADDING = 5
_PREFILTER_CYCLES = 4
_LUMA = np.array([1, 1, 1], np.float32) / 3


@dataclass
class Gist:
    """GIST beside a Lab histogram. The defaults give UT Zappos50K's layout of 960 + 30 numbers.

    `Gist(size=256, orientations=(8, 8, 8, 8), color=False, bins=0)` is MATLAB's `LMgist`.
    """

    size: int = 64
    orientations: Sequence[int] = (8, 8, 4)  # at each scale, the finest first
    blocks: int = 4
    color: bool = True  # filter each RGB channel, or else their mean
    bins: int = 10  # per Lab channel
    padding: int | None = None  # mirrored pixels around the image; None is an eighth of `size`

    def check_parameters(self) -> None:
        if not isinstance(self.orientations, Sequence) or not self.orientations:
            raise ValueError("orientations must give a count for each scale, such as (8,8,4).")
        if not all(isinstance(n, int) and n > 0 for n in (self.size, self.blocks, *self.orientations)):
            raise ValueError("size, blocks and orientations must be positive whole numbers.")
        if not all(isinstance(n, int) and n >= 0 for n in (self.bins, self.padding or 0)):
            raise ValueError("bins and padding must be whole numbers, or 0.")
        if self.size % self.blocks:
            raise ValueError(f"size ({self.size}) must be a multiple of blocks ({self.blocks}).")

    def transform(self, images: Iterable[ImageSource]) -> Array:
        return np.array([self._describe(read_image(image)) for image in images], np.float32)

    def _describe(self, image: Image.Image) -> Array:
        pixels = np.asarray(ImageOps.fit(image, (self.size, self.size), Image.Resampling.BILINEAR))
        channels = pixels.transpose(2, 0, 1) if self.color else (pixels @ _LUMA)[None]
        channels = channels.astype(np.float32) - channels.min()
        channels *= 255 / (channels.max() or 1)
        energy = [self._energy(channel).ravel() for channel in _prefilter(channels)]
        return np.concatenate([*energy, lab_histogram(pixels, self.bins)])

    def _energy(self, channel: Array) -> Array:
        """Filters x block columns x block rows, which is LMgist's order."""
        padding = self.size // 8 if self.padding is None else self.padding
        inside = slice(padding, padding + self.size)
        spectrum = fft.fft2(np.pad(channel, padding, "symmetric"))
        filtered = spectrum * _gabor_bank(tuple(self.orientations), len(spectrum))
        # Cropping between the two passes spares the transforms of the padding's rows.
        rows = fft.ifft(filtered, axis=1, overwrite_x=True)[:, inside]
        magnitude = np.abs(fft.ifft(rows, axis=2, overwrite_x=True)[:, :, inside])
        cell = self.size // self.blocks
        average = np.repeat(np.eye(self.blocks, dtype=np.float32), cell, axis=0) / cell
        return (average.T @ magnitude @ average).transpose(0, 2, 1)


def _prefilter(channels: Array) -> Array:
    """Take out slow changes of illumination, and divide by the local contrast."""
    margin = _PREFILTER_PADDING
    size = channels.shape[1]
    padding = (margin, margin + size % 2)
    logs = np.pad(np.log1p(channels), ((0, 0), padding, padding), "symmetric")
    blur = _blur_matrix(logs.shape[1])
    detail = logs - blur @ logs @ blur
    contrast = np.sqrt(np.abs(blur @ detail.mean(axis=0) ** 2 @ blur))
    return (detail / (0.2 + contrast))[:, margin : margin + size, margin : margin + size]


@lru_cache(maxsize=4)
def _blur_matrix(size: int) -> Array:
    """A circular Gaussian blur along one axis. It is separable, and the padded sizes suit no FFT."""
    gain = np.exp(-((fft.fftfreq(size, 1 / size) / _PREFILTER_CYCLES) ** 2) * np.log(2))
    kernel = fft.ifft(gain).real.astype(np.float32)
    return kernel[np.subtract.outer(np.arange(size), np.arange(size))]


@lru_cache(maxsize=4)
def _gabor_bank(orientations: tuple[int, ...], size: int) -> Array:
    """Each filter's gain at each frequency: a Gaussian in radius times a Gaussian in angle."""
    frequencies = fft.fftfreq(size)
    plane = frequencies[None, :] + 1j * frequencies[:, None]
    gains = []
    for scale, count in enumerate(orientations):
        radial = 3.5 * (np.abs(plane) / (0.3 / 1.85**scale) - 1) ** 2
        for step in range(count):
            angle = (np.angle(plane) + np.pi * step / count + np.pi) % (2 * np.pi) - np.pi
            gains.append(np.exp(-radial - 2 * np.pi * (count / 8) ** 2 * angle**2))
    bank = np.array(gains)
    return np.where(bank < 1e-12, 0, bank).astype(np.complex64)  # Denormal numbers would slow every product.
