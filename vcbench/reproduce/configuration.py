"""The papers' data sets, methods and claims."""

import tomllib
from pathlib import Path
from typing import Any

_PAPERS = tomllib.loads(Path(__file__).with_name("papers.toml").read_text(encoding="utf-8"))
LOCAL: dict[str, Any] = _PAPERS["local"]
OVO: dict[str, Any] = _PAPERS["ovo"]
