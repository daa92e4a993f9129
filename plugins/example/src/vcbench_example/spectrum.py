from collections.abc import Iterable

import numpy as np

from vcbench import Array, ImageSource, read_image


class Spectrum:
    def __init__(self, side: int = 32) -> None:
        self.side = side

    def transform(self, images: Iterable[ImageSource]) -> Array:
        frequencies = np.fft.fftfreq(self.side, 1 / self.side)
        ring = np.hypot(*np.meshgrid(frequencies, frequencies)).round().astype(int).ravel()
        greys = (np.asarray(read_image(image).convert("L").resize((self.side, self.side))) / 255 for image in images)
        return np.array([np.bincount(ring, np.abs(np.fft.fft2(grey, norm="forward")).ravel()) for grey in greys])
