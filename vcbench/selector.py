"""The `name[parameter=value,...]` notation."""

import ast
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any

from vcbench.errors import InputError

_WORDS = {"true": True, "false": False, "none": None}


@dataclass(frozen=True)
class Selector:
    label: str  # as typed, less the spaces between settings
    name: str
    parameters: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str, known: Container[str] = ()) -> "Selector":
        """Read a selector. A name in `known` is taken whole, whatever its characters."""
        text = text.strip()
        if text in known or "[" not in text:
            return cls(text, text)
        name, _, body = text.partition("[")
        name = name.strip()
        if not body.endswith("]"):
            raise InputError(f"{text!r} lacks its closing bracket. Write name[parameter=value,...].")
        typed: dict[str, str] = {}
        for setting in filter(None, split_outside_brackets(body[:-1], ",")):
            key, _, value = (part.strip() for part in setting.partition("="))
            if not key or not value:
                raise InputError(f"In {text!r}, {setting!r} is not of the form parameter=value.")
            if key in typed:
                raise InputError(f"{text!r} sets {key} twice.")
            typed[key] = value
        settings = ",".join(f"{key}={value}" for key, value in typed.items())
        label = f"{name}[{settings}]" if settings else name
        return cls(label, name, {key: _value(value) for key, value in typed.items()})


def split_outside_brackets(text: str, separator: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character in "[(") - (character in "])")
        if character == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]


def _value(text: str) -> Any:
    try:
        return _WORDS[text.lower()] if text.lower() in _WORDS else ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
