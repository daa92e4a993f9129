"""Sampling error where pairs share images and repeats share pairs.

A resample gives each unit (an image, or a small connected group of them) a random sign, and moves the score
by the signed sum of its pairs' influences: a wild bootstrap. A pair that joins two units is counted with
both, so a second set of resamples, with a sign per such pair, measures the excess. The difference of the two
variances is the dyadic-robust estimate (Fafchamps and Gubert, 2007; Aronow, Samii and Assenova, 2015).
The signs depend on unit numbers alone, so all methods, attributes and machines share them.
"""

import hashlib
import math

import numpy as np
from scipy import sparse, special

from vcbench.graph import pair_keys
from vcbench.pairs import Array

RESAMPLES = 256
CONFIDENCE = 0.95
_PAIRS_AT_ONCE = 4096


def resample(units: Array, influence: Array) -> Array:
    """Each score's change under each resample, with the shape (scores, 2, RESAMPLES).

    `units` holds the two units of each of m pairs, and `influence` has the shape (scores, m).
    """
    stream = hashlib.shake_128(b"vcbench resamples").digest((int(units.max()) + 1) * RESAMPLES // 8)
    bits = np.frombuffer(stream, np.uint8).reshape(-1, RESAMPLES // 8)
    _, first_seen, edge_of = np.unique(pair_keys(units), return_index=True, return_inverse=True)
    merge = sparse.csr_array((np.ones(len(units)), (edge_of, np.arange(len(units)))))
    weights, edges = (merge @ influence.T).T.astype(np.float32), units[first_seen]
    changes = np.zeros((len(influence), 2, RESAMPLES))
    for start in range(0, len(edges), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        one, other = 1 - 2 * np.unpackbits(bits[edges[part].T], axis=2).view(np.int8)
        other = other * (edges[part, :1] != edges[part, 1:])
        changes[:, 0] += weights[:, part] @ (one + other).astype(np.float32)
        changes[:, 1] += weights[:, part] @ (one * other).astype(np.float32)
    return changes


def variance(changes: Array, n_units: int) -> float:
    by_unit, by_pair = (changes**2).mean(axis=1)
    # The difference can come out too small by chance, and sharing an image does not cancel errors.
    return float(max(by_unit - by_pair, by_pair)) * n_units / max(1, n_units - 1)


def interval(score: float, changes: Array, n_units: int) -> tuple[float, float]:
    """Wilson's interval at the effective sample size, which stays sensible near 0 and 1."""
    if n_units < 2:
        return 0.0, 1.0
    spread = variance(changes, n_units)
    size = score * (1 - score) / spread if spread > 1e-18 and 0 < score < 1 else n_units
    pull = special.stdtrit(n_units - 1, (1 + CONFIDENCE) / 2) ** 2 / size
    reach = math.sqrt(max(0, pull * score * (1 - score) + pull**2 / 4))
    low, high = (float((score + pull / 2 + side * reach) / (1 + pull)) for side in (-1, 1))
    return max(0.0, min(low, score)), min(1.0, max(high, score))


def p_value(difference: float, changes: Array, n_units: int) -> float:
    """Two-sided, for a difference of two scores and the difference of their resamples."""
    if n_units < 2 or abs(difference) < 1e-12:
        return 1.0
    # Where one method is always right and the other always wrong, no resample differs: use a sign test.
    spread = variance(changes, n_units)
    if spread < 1e-18:
        return min(1.0, 2.0 ** (1 - n_units))
    return float(2 * special.stdtr(n_units - 1, -abs(difference) / math.sqrt(spread)))


def holm(p_values: list[float]) -> list[float]:
    """Adjusted so that the chance of any false finding among them is bounded."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()
