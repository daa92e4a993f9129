"""Sheets of captioned thumbnails."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image, ImageOps

from vcbench.errors import InputError
from vcbench.files import replacing
from vcbench.images import read_image
from vcbench.use.ranking import Ranking

_THUMBNAIL = 128
_ALONG_A_RANKING = 10
_MOST_RANKINGS = 24


@dataclass(frozen=True)
class Tile:
    images: Sequence[Any]  # side by side
    caption: str


def draw_sheet(title: str, rows: list[tuple[str, list[Tile]]], path: Path) -> Path:
    """One row of tiles under each heading."""
    columns = max((len(tiles) for _, tiles in rows), default=1) or 1
    across = max((len(tile.images) for _, tiles in rows for tile in tiles), default=1)
    width, height = max(7.0, columns * (1.15 * across + 0.12)) + 0.2, 0.55 + 1.85 * len(rows)
    figure = Figure(figsize=(width, height))

    def write(x: float, y: float, text: str, size: float, **style: Any) -> None:
        figure.text(x / width, 1 - y / height, text, size=size, va="top", parse_math=False, **style)

    write(0.15, 0.12, title, 11, weight="bold")
    for number, (heading, tiles) in enumerate(rows):
        top = 0.5 + 1.85 * number
        write(0.15, top, heading, 10)
        for column, tile in enumerate(tiles):
            left = 0.15 + column * (1.15 * across + 0.12)
            panel = figure.add_axes((left / width, 1 - (top + 1.38) / height, 1.15 * across / width, 1.15 / height))
            panel.imshow(np.hstack([np.asarray(_thumbnail(image)) for image in tile.images]))
            panel.set_axis_off()
            lines = (
                line if len(line) <= 20 * across else f"…{line[1 - 20 * across :]}" for line in tile.caption.split("\n")
            )
            write(left, top + 1.42, "\n".join(lines), 7)
    with warnings.catch_warnings(), replacing(path, binary=True) as file:
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")  # a script that the font lacks
        figure.savefig(file, format="png", dpi=110)
    return path


def _thumbnail(source: Any) -> Image.Image:
    try:
        return ImageOps.pad(read_image(source), (_THUMBNAIL, _THUMBNAIL), color="white")
    except InputError:  # A ranking needs only the judgements.
        return Image.new("RGB", (_THUMBNAIL, _THUMBNAIL), "lightgrey")


def contact_sheet(ranking: Ranking, path: Path) -> Path | None:
    """Images at even steps along each ranking, or None where there are no images."""
    pictured = ranking.table[np.array([image is not None for image in ranking.images])[ranking.table.index]]
    rankings, rows = pictured.groupby(["attribute", "group"], sort=False), []
    for (attribute, group), own in islice(rankings, _MOST_RANKINGS):
        steps = own.iloc[np.unique(np.linspace(0, len(own) - 1, _ALONG_A_RANKING).round().astype(int))]
        captions = (f"{name}\n{score:+.2f}" for name, score in zip(steps["name"], steps["score"], strict=True))
        tiles = [Tile([ranking.images[item]], caption) for item, caption in zip(steps.index, captions, strict=True)]
        rows.append((f"{attribute} · {group}".removesuffix(" · "), tiles))
    shown = f" (the first {len(rows)} of {len(rankings):,} rankings)" if len(rankings) > len(rows) else ""
    return draw_sheet(f"From most to least, at even steps{shown}", rows, path) if rows else None
