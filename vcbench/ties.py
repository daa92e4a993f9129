"""Bradley-Terry with a tie margin (Rao and Kupper, 1967).

For a gap g between two strengths and a margin θ, P(more) = σ(g − θ), P(less) = σ(−g − θ), and equal is the rest.
"""

import numpy as np
from scipy.special import expit

from vcbench.pairs import EQUAL, Array


def rao_kupper_probabilities(gaps: Array, margin: float) -> Array:
    """Of less, equal and more, in columns."""
    less, more = expit(-gaps - margin), expit(gaps - margin)
    return np.column_stack([less, np.expm1(2 * margin) * (less * more), more])


def rao_kupper_loss(gaps: Array, labels: Array, margin: float) -> tuple[float, Array, float]:
    """The negative log-likelihood, with its derivatives in each gap and in the margin."""
    ties = np.flatnonzero(labels == EQUAL)
    # A tie counts as a win for each side, times a factor that depends on the margin alone.
    signs = np.where(labels == EQUAL, 1, labels)
    shortfall = margin - np.concatenate([signs * gaps, -gaps[ties]])
    loss = np.maximum(shortfall, 0).sum() + np.log1p(np.exp(-np.abs(shortfall))).sum()
    surprise = expit(shortfall)
    by_gap, by_margin = -signs * surprise[: len(gaps)], surprise.sum()
    if len(ties):
        by_gap[ties] += surprise[len(gaps) :]
        loss -= len(ties) * (2 * margin + np.log(-np.expm1(-2 * margin)))
        by_margin += 2 * len(ties) / np.expm1(-2 * margin)
    return float(loss), by_gap, float(by_margin)
