"""How far judges agree, where a pair was judged more than once."""

from dataclasses import dataclass

import numpy as np

from vcbench.graph import pair_keys
from vcbench.pairs import Array


@dataclass(frozen=True)
class Tallies:
    """The votes on each distinct pair, whichever way round they were cast."""

    index: Array
    counts: Array  # pairs x (less, equal, more)

    @classmethod
    def of(cls, index: Array, labels: Array) -> "Tallies":
        keys, pair = np.unique(pair_keys(index), return_inverse=True)
        said = np.where(index[:, 0] > index[:, 1], -labels, labels)
        counts = np.bincount(3 * pair + said + 1, minlength=3 * len(keys)).reshape(-1, 3)
        return cls(np.column_stack([keys >> 32, keys & 0xFFFFFFFF]), counts)

    @property
    def agreement(self) -> float | None:
        """The chance that two votes on one pair are the same."""
        votes = self.counts.sum(axis=1)
        repeated = votes > 1
        if not repeated.any():
            return None
        matches = (self.counts * (self.counts - 1)).sum(axis=1)[repeated] / (votes[repeated] - 1)
        return float(matches.sum() / votes[repeated].sum())

    @property
    def ceiling(self) -> float:
        """The accuracy of giving each pair its commonest vote. No method can score more."""
        return float(self.counts.max(axis=1).sum() / self.counts.sum())
