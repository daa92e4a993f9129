"""Decode images as a viewer would show them."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from vcbench.errors import InputError
from vcbench.pairs import Array

# A file's path, a file's content, or uint8 pixels.
ImageSource = str | os.PathLike[str] | bytes | Array


def read_image(source: ImageSource) -> Image.Image:
    """The picture in RGB: upright, at 8 bits, and on white where it is transparent."""
    with _opened(source) as image:
        return _as_shown(ImageOps.exif_transpose(image))


def check_image(source: ImageSource) -> None:
    """Raise what `read_image` would, in a fraction of its time."""
    with _opened(source) as image:
        image.draft(None, (1, 1))
        image.load()


@contextmanager
def _opened(source: ImageSource) -> Iterator[Image.Image]:
    try:
        if isinstance(source, np.ndarray):
            yield Image.fromarray(source)
        else:
            with Image.open(io.BytesIO(source) if isinstance(source, bytes) else Path(source)) as image:
                yield image
    except (OSError, ValueError, SyntaxError, TypeError, Image.DecompressionBombError) as error:
        raise _unreadable(source, error) from error


def image_bytes(source: ImageSource) -> bytes:
    """The content of an image file that holds this picture."""
    if isinstance(source, bytes):
        return source
    if isinstance(source, np.ndarray):
        file = io.BytesIO()
        read_image(source).save(file, "PPM")
        return file.getvalue()
    try:
        return Path(source).read_bytes()
    except OSError as error:
        raise _unreadable(source, error) from error


def _unreadable(source: ImageSource, error: Exception) -> InputError:
    name = "an image in memory" if isinstance(source, bytes | np.ndarray) else f"the image {os.fspath(source)}"
    return InputError(f"Cannot read {name}: {getattr(error, 'strerror', None) or error}")


def _as_shown(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow would clip 16 bits, not scale them.
        levels = np.asarray(image)
        grey = np.clip(np.rint(levels / 257), 0, 255)
        grey[levels == image.info.get("transparency", -1)] = 255
        image = Image.fromarray(grey.astype(np.uint8))
    elif image.mode == "F":  # Viewers show 0 as black and 1 as white.
        image = Image.fromarray(np.rint(np.clip(np.asarray(image), 0, 1) * 255).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


class LazyImages:
    """Images that are decoded when indexed, each as a height x width x 3 array of uint8.

    It holds the files' content and not their names, which can give the answer away.
    """

    def __init__(self, content: Array, spans: Array) -> None:
        self._content = content
        self._spans = spans

    @classmethod
    def pack(cls, sources: Sequence[ImageSource] | Array) -> LazyImages:
        content = bytearray()
        edges = [0]
        for source in sources:
            content += image_bytes(source)
            edges.append(len(content))
        return cls(np.frombuffer(content, np.uint8), np.column_stack([edges[:-1], edges[1:]]))

    def arrays(self) -> tuple[Array, Array]:
        """The arguments that rebuild it in another process."""
        return self._content, self._spans

    def take(self, rows: Array) -> LazyImages:
        return LazyImages(self._content, self._spans[rows])

    def __len__(self) -> int:
        return len(self._spans)

    def __getitem__(self, row: int) -> Array:
        start, stop = self._spans[row]
        return np.array(read_image(self._content[start:stop].tobytes()))

    def __iter__(self) -> Iterator[Array]:
        return (self[row] for row in range(len(self)))
