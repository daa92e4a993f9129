"""Digests of content, and seeds derived from them."""

import hashlib
import json

import numpy as np


def digest(*parts: object) -> str:
    """A hash of arrays, bytes and JSON values."""
    hasher = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            hasher.update(f"{part.dtype.str}{part.shape}".encode())
            hasher.update(np.ascontiguousarray(part).data)
        else:
            data = part if isinstance(part, bytes) else json.dumps(part, sort_keys=True).encode()
            hasher.update(f"{len(data)}:".encode() + data)
    return hasher.hexdigest()[:32]


def derive_seed(*parts: object) -> int:
    """A seed that depends on these parts alone, and so on no job's order or machine."""
    return int(digest(*parts)[:8], 16) >> 1
