"""Default names, which are configuration and not code."""

import tomllib
from pathlib import Path
from typing import Any

DEFAULTS: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
