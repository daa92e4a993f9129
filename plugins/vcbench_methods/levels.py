"""Give each image a distribution over levels of the attribute, and compare the distributions.

An image that may be at level 1 or at level 8 is not at level 4.5, which is all that a single score could say.
The levels are inferred from the training pairs.
"""

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import cg

from vcbench import EQUAL, Array, Pairs
from vcbench_methods.base import net_by_image

_PENALTIES = (0.003, 0.03, 0.3)
_SHARPNESSES = (2.0, 4.0, 6.0, 9.0, 13.0)
_ROUNDS, _SWEEPS = 5, 8
_PSEUDO_COUNT = 2
_COORDINATES = 1024  # the leading ones of a `KernelMap`; the cost grows with their square


class LevelModel:
    def __init__(self, pairs: Pairs, y: Array, most: int) -> None:
        """`pairs` are compact. It alternates between the images' levels and a regression that predicts them."""
        n = len(pairs.items)
        first, second = np.concatenate([pairs.index, pairs.index[:, ::-1]]).T
        outcomes = np.concatenate([y, -y]).astype(np.intp) + 1
        # Row c·n + i counts the times that image i had the outcome c against each other image.
        self._met = sparse.coo_array((np.ones(len(first)), (outcomes * n + first, second)), shape=(3 * n, n))
        self._met = self._met.toarray() if n * n < 10 * len(first) else self._met.tocsr()
        # With L equally common levels, one pair in L is equal. Allow half as many again.
        count = int(np.clip(np.ceil(1.5 / max(np.mean(y == EQUAL), 1e-9)), min(3, most), most))
        belief = _quantise(self._strengths(pairs, y), count)

        regression = _Regression(pairs.items[:, :_COORDINATES])
        for _ in range(_ROUNDS):
            prior = regression.tune(belief)
            before = belief
            for _ in range(_SWEEPS):
                against = (self._met @ belief).reshape(3, n, -1)
                evidence = np.einsum("cim,clm->il", against, np.log(_outcome_table(belief, against)))
                move = (_softmax(prior + evidence) - belief) / 2
                belief = belief + move
                if np.abs(move).max() < 1e-3:
                    break
            if np.abs(belief - before).max() < 1e-2:
                break
        else:
            regression.tune(belief)
        self.table = _outcome_table(belief, (self._met @ belief).reshape(3, n, -1))
        self.weights, self.offsets = regression.solve(belief)
        self.fit = regression.fit  # how well each image's level follows from the other images
        del self._met

    def _strengths(self, pairs: Pairs, y: Array) -> Array:
        """Least squares on the pairs alone (HodgeRank), with a little shrinkage."""
        n = len(pairs.items)
        met = self._met[:n] + self._met[n : 2 * n] + self._met[2 * n :]
        laplacian = sparse.diags_array(met.sum(axis=1) + 0.3) - met
        return cg(laplacian, net_by_image(pairs, y), rtol=1e-6)[0]

    def probabilities(self, pairs: Pairs) -> Array:
        """Of less, equal and more, in columns."""
        levels = _softmax(pairs.items[:, :_COORDINATES] @ self.weights + self.offsets)
        first, second = pairs.index.T
        return np.column_stack([((levels @ table)[first] * levels[second]).sum(axis=1) for table in self.table])


class _Regression:
    """Ridge regression on the levels' probabilities, sharpened by a softmax. One decomposition serves all."""

    def __init__(self, points: Array) -> None:
        self.mean = points.mean(axis=0)
        self.points = points - self.mean
        by_image = len(points) <= points.shape[1]
        gram = self.points @ self.points.T if by_image else self.points.T @ self.points
        values, vectors = linalg.eigh(gram, driver="evd", overwrite_a=True, check_finite=False)
        kept = values > max(1e-6 * values[-1], 1e-9)
        self.values = values[kept]
        self.basis = vectors[:, kept] if by_image else self.points @ (vectors[:, kept] / np.sqrt(self.values))
        self.penalty, self.sharpness = _PENALTIES[0], _SHARPNESSES[0]

    def tune(self, targets: Array) -> Array:
        """Choose the settings that best predict each image from the others, and return those logits."""
        mean, self.fit = targets.mean(axis=0), -np.inf
        projected, squares = self.basis.T @ (targets - mean).astype(np.float32), self.basis**2
        for penalty in _PENALTIES:
            shrink = self.values / (self.values + penalty)
            leverage = np.minimum(squares @ shrink + 1 / len(targets), 1 - 1e-4)[:, None]
            left_out = (self.basis @ (shrink[:, None] * projected) + mean - leverage * targets) / (1 - leverage)
            for sharpness in _SHARPNESSES:
                fit = np.log((_softmax(sharpness * left_out) * targets).sum(axis=1) + 1e-2).sum()
                if fit > self.fit:
                    self.fit, self.penalty, self.sharpness, logits = fit, penalty, sharpness, sharpness * left_out
        return logits

    def solve(self, targets: Array) -> tuple[Array, Array]:
        """The weights and offsets of the logits."""
        mean = targets.mean(axis=0)
        dual = self.basis @ (self.basis.T @ (targets - mean) / (self.values + self.penalty)[:, None])
        weights = self.sharpness * (self.points.T @ dual.astype(np.float32))
        return weights, self.sharpness * mean - self.mean @ weights


def _quantise(strengths: Array, count: int) -> Array:
    """One-hot levels, lowest first, by merging the closest neighbours (Ward). Equal strengths stay together."""
    fine = np.rint((strengths - strengths.min()) / (np.ptp(strengths) or 1) * 200)
    centres, cell, sizes = np.unique(fine, return_inverse=True, return_counts=True)
    level_of = np.arange(len(centres))
    while len(centres) > count:
        at = np.argmin(np.diff(centres) ** 2 / (1 / sizes[1:] + 1 / sizes[:-1]))
        centres[at + 1] = centres[at : at + 2] @ sizes[at : at + 2] / sizes[at : at + 2].sum()
        sizes[at + 1] += sizes[at]
        centres, sizes = np.delete(centres, at), np.delete(sizes, at)
        level_of[level_of > at] -= 1
    return np.eye(len(centres))[level_of[cell]]


def _outcome_table(belief: Array, against: Array) -> Array:
    """P(outcome | the two levels), from the counts, leaning on the levels' order where those are few."""
    levels = np.arange(belief.shape[1])
    by_order = np.sign(levels[:, None] - levels) == np.arange(-1, 2)[:, None, None]
    counts = belief.T @ against + _PSEUDO_COUNT * (by_order + 0.02)
    return counts / counts.sum(axis=0)


def _softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
