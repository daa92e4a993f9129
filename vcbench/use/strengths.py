"""A score for each item from judgements alone. Higher is more, and each connected group averages zero."""

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, minimize
from scipy.sparse.linalg import cg

from vcbench.graph import components
from vcbench.pairs import Array
from vcbench.ties import rao_kupper_loss

_PRIOR_PRECISION = 0.1  # of a Gaussian on each strength: it keeps an unbeaten item finite
_ELO_STEP, _ELO_SCALE = 32, 400


def _incidence(index: Array, n_items: int) -> sparse.csr_array:
    """It maps the items' scores to the pairs' gaps."""
    starts = np.arange(0, index.size + 1, 2)
    return sparse.csr_array((np.tile([1.0, -1.0], len(index)), index.ravel(), starts), shape=(len(index), n_items))


def bradley_terry(index: Array, labels: Array, n_items: int) -> Array:
    """Log-strengths under the Rao-Kupper model of ties."""
    incidence = _incidence(index, n_items)
    # In these units every variable has about the same curvature.
    scale = np.append(len(index), np.bincount(index.ravel(), minlength=n_items))
    scale = (scale / 6 + _PRIOR_PRECISION) ** -0.5

    def objective(variables: Array) -> tuple[float, Array]:
        margin, strengths = variables[0] * scale[0], variables[1:] * scale[1:]
        loss, by_gap, by_margin = rao_kupper_loss(incidence @ strengths, labels, margin)
        gradient = np.append(by_margin, incidence.T @ by_gap + _PRIOR_PRECISION * strengths)
        return loss + _PRIOR_PRECISION * (strengths @ strengths) / 2, gradient * scale

    lowest, highest = np.full((2, n_items + 1), [[-np.inf], [np.inf]])
    lowest[0], highest[0] = (0, 0) if labels.all() else (1e-6 / scale[0], 20 / scale[0])
    start = np.clip(np.append(0.5 / scale[0], np.zeros(n_items)), lowest, highest)
    options = {"ftol": 1e-10, "gtol": 1e-6}
    result = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=Bounds(lowest, highest), options=options)
    if result.status == 1:
        raise ArithmeticError("The Bradley-Terry model did not converge.")
    return _centred(result.x[1:] * scale[1:], index)


def hodge(index: Array, gaps: Array, n_items: int) -> Array:
    """HodgeRank (Jiang et al., 2011): the scores whose differences fit the gaps best in least squares."""
    incidence = _incidence(index, n_items)
    # The trace of shrinkage bounds the work on a very long chain of comparisons.
    laplacian = (incidence.T @ incidence + 1e-7 * sparse.eye_array(n_items)).tocsr()
    jacobi = sparse.diags_array(1 / laplacian.diagonal())
    return _centred(cg(laplacian, incidence.T @ gaps.astype(float), rtol=1e-9, M=jacobi)[0], index)


def elo(index: Array, labels: Array, n_items: int) -> Array:
    """Elo's ratings about zero, after one pass in a seeded order, so that a sorted file biases nothing."""
    order = np.random.default_rng(0).permutation(len(index))
    ratings = [0.0] * n_items
    for first, second, label in zip(*index[order].T.tolist(), labels[order].tolist(), strict=True):
        expected = 1 / (1 + 10 ** ((ratings[second] - ratings[first]) / _ELO_SCALE))
        change = _ELO_STEP * ((label + 1) / 2 - expected)
        ratings[first] += change
        ratings[second] -= change
    return np.array(ratings)


def _centred(scores: Array, index: Array) -> Array:
    group = components(index, len(scores))
    return scores - (np.bincount(group, scores) / np.bincount(group))[group]


MODELS = {"bradley-terry": bradley_terry, "elo": elo, "hodge": hodge}
