"""Match the names in a spreadsheet to image files, or to rows of features."""

import os
import posixpath
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from PIL import Image

from vcbench.console import progress_bar
from vcbench.errors import InputError
from vcbench.images import check_image
from vcbench.judgements.sheet import clean
from vcbench.pairs import Array

MISSING, AMBIGUOUS, OUTSIDE = -1, -2, -3


def _suffixes() -> set[str]:
    return {suffix for suffix, kind in Image.registered_extensions().items() if kind in Image.OPEN} | {".heic"}


@dataclass
class Catalogue:
    """Named items, with either features or images."""

    place: str
    names: Sequence[str]
    features: Array | None = None
    images: Sequence[Any] | Array | None = None
    root: Path | None = None  # the folder that no image may lie outside of

    @classmethod
    def of_images(cls, folder: Path) -> "Catalogue":
        """Names are only ever looked up in this listing, so none can reach outside the folder."""
        suffixes, names, paths = _suffixes(), [], []
        for parent, folders, files in os.walk(folder):
            folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
            inside = Path(parent).relative_to(folder).as_posix()
            for file in sorted(files):
                if not file.startswith(".") and posixpath.splitext(file)[1].lower() in suffixes:
                    names.append(file if inside == "." else f"{inside}/{file}")
                    paths.append(os.path.join(parent, file))  # noqa: PTH118 (several times as fast)
        return cls(str(folder), names, images=paths, root=folder.resolve())

    def find(self, names: Sequence[str]) -> Array:
        """Each name's position, or MISSING, AMBIGUOUS or OUTSIDE."""
        found = np.full(len(names), MISSING)
        wanted = dict(enumerate(map(_as_path, names)))
        # Each way of matching is looser than the last, and is tried only for the names still unmatched.
        for ours, theirs in self._ways_to_match:
            if not wanted:
                break
            positions: dict[str, int] = {}
            for position, name in enumerate(self._paths):
                key = ours(name)
                positions[key] = AMBIGUOUS if key in positions else position
            for at, name in list(wanted.items()):
                if (key := theirs(name)) in positions:
                    found[at] = positions[key]
                    del wanted[at]
        if self.root is not None and self.images is not None:
            for at, name in wanted.items():
                if PureWindowsPath(name).anchor or ".." in name.split("/"):
                    found[at] = OUTSIDE
            for at in np.flatnonzero(found >= 0).tolist():
                path = Path(self.images[found[at]])
                if path.is_symlink() and not path.resolve().is_relative_to(self.root):
                    found[at] = OUTSIDE
        return found

    @cached_property
    def _paths(self) -> list[str]:
        return [_as_path(clean(name)) for name in self.names]

    @cached_property
    def _ways_to_match(self) -> list[tuple[Callable[[str], str], Callable[[str], str]]]:
        suffixes, fold = _suffixes(), str.casefold

        def stem(name: str) -> str:
            start, suffix = posixpath.splitext(name)
            return start if suffix.lower() in suffixes else name

        return [
            (str, str),
            (stem, str),
            (fold, fold),
            (lambda name: fold(stem(name)), fold),
            (fold, lambda name: fold(stem(name))),
            (lambda name: fold(f"images/{name}"), fold),
            (lambda name: fold(posixpath.basename(name)), fold),
            (lambda name: fold(stem(posixpath.basename(name))), fold),
        ]

    def images_at(self, positions: Array) -> list[Any]:
        """None for a name that was not found."""
        return [None if at < 0 or self.images is None else self.images[at] for at in positions]

    def defects(self, positions: Sequence[int] | Array) -> dict[int, str]:
        """What is wrong with each of these items that cannot be used."""
        if self.features is not None:
            bad = ~np.isfinite(self.features.sum(axis=1, dtype=float))
            return {at: f"{self.names[at]} has a feature that is NaN, infinite or empty" for at in positions if bad[at]}

        def defect(position: int) -> str | None:
            assert self.images is not None
            try:
                check_image(self.images[position])
            except InputError as error:
                return str(error)
            return None

        found: dict[int, str] = {}
        with progress_bar() as progress, ThreadPoolExecutor(os.cpu_count()) as threads:
            for start in progress.track(range(0, len(positions), 256), description="Checking images, in batches"):
                batch = positions[start : start + 256]
                found |= {at: fault for at, fault in zip(batch, threads.map(defect, batch), strict=True) if fault}
        return found


def _as_path(name: str) -> str:
    return name.replace("\\", "/").removeprefix("./")
