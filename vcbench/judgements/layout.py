"""How a folder's judgements are laid out: the options, from the command line or its dataset.toml."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from vcbench.errors import InputError, unknown

FILE_NAME = "dataset.toml"
ROLES = ("left", "right", "label", "winner", "loser", "attribute", "split", "count", "judge", "group")
MEANINGS = ("more", "less", "equal", "skip")
DROPPABLE = ("missing", "corrupt", "self")


@dataclass(frozen=True)
class Layout:
    pairs: list[str] = field(default_factory=list)
    test_pairs: list[str] = field(default_factory=list)
    no_header: bool = False
    columns: dict[str, list[str]] = field(default_factory=dict)  # a role -> names, or numbers from 1
    labels: dict[str, list[str]] = field(default_factory=dict)  # a meaning -> values
    labels_are_names: bool = False
    image: str = "{name}"
    drop: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, folder: Path | None, options: Mapping[str, Any]) -> "Layout":
        """The options that are set override the folder's own."""
        stored = {} if folder is None else _stored(folder / FILE_NAME)
        settings = stored | {name: value for name, value in options.items() if value}
        known = [each.name for each in fields(cls) if each.name != "labels_are_names"]
        for name in settings:
            if name not in known:
                raise unknown("option of a data set folder", name, known)
        if not isinstance(settings.get("no_header", False), bool):
            raise InputError("no-header must be true or false, without quotes.")
        names = settings.get("labels") == "names"
        image = str(settings.get("image", "{name}"))
        if "{name}" not in image or not set(re.findall(r"\{(.*?)\}", image)) <= {"name", "group"}:
            raise InputError(f"--image must hold {{name}}, and may hold {{group}}; {image!r} does not fit.")
        drop = [cause.strip() for each in _listed(settings.get("drop", [])) for cause in each.split(",")]
        for cause in drop:
            if cause not in DROPPABLE:
                raise unknown("cause for --drop", cause, DROPPABLE)
        return cls(
            _listed(settings.get("pairs", [])),
            _listed(settings.get("test_pairs", [])),
            settings.get("no_header", False),
            _assignments(settings.get("columns", {}), "--columns", ROLES),
            _assignments({} if names else settings.get("labels", {}), "--labels", MEANINGS),
            names,
            image,
            drop,
        )

    def item_name(self, group: str, name: str) -> str:
        return self.image.replace("{group}", group).replace("{name}", name)


def as_arguments(options: Mapping[str, Any]) -> list[str]:
    """The same options on a command line."""
    words = []
    for name, value in options.items():
        option = f"--{name.replace('_', '-')}"
        if value is True:
            words.append(option)
        elif value and isinstance(value, Mapping):
            words += [option, ",".join(f"{key}={'+'.join(_listed(values))}" for key, values in value.items())]
        elif value:
            words += [word for each in _listed(value) for word in (option, each)]
    return words


def _stored(file: Path) -> dict[str, Any]:
    if not file.is_file():
        return {}
    try:
        return {name.replace("-", "_"): value for name, value in tomllib.loads(file.read_text("utf-8-sig")).items()}
    except ValueError as error:
        raise InputError(f"{file} is not TOML in UTF-8: {error}") from error


def _listed(value: Any) -> list[str]:
    return [str(each) for each in (value if isinstance(value, list | tuple) else [value])]


def _assignments(setting: Any, option: str, keys: tuple[str, ...]) -> dict[str, list[str]]:
    """From `a=x+y,b=z`, or a table such as {a = ["x", "y"], b = "z"}."""
    if isinstance(setting, Mapping):
        parts = [(key, _listed(values)) for key, values in setting.items()]
    else:
        parts = []
        for part in filter(str.strip, str(setting).split(",")):
            key, sign, values = part.partition("=")
            if not sign:
                raise InputError(f"In {option}, {part!r} is not of the form {keys[0]}=VALUE.")
            parts.append((key, re.split(r"(?<=[^+])\+", values)))  # "+1" keeps its sign
    assigned: dict[str, list[str]] = {}
    for key, listed in parts:
        if key.strip().lower() not in keys:
            raise unknown(f"key of {option}", key, keys)
        assigned.setdefault(key.strip().lower(), []).extend(value.strip() for value in listed)
    return assigned
