"""The inner loops of the ranking SVM, in its primal and its dual form."""

import numpy as np

from vcbench import Array
from vcbench_methods.compiled import kernel

_TOLERANCE = 1e-3  # on any pair's margin
_SWEEPS = 35  # of coordinate descent, before Newton's method takes over
_NEWTON_STEPS = 200


@kernel
def subtract_rows(items: Array, index: Array, out: Array) -> None:
    for pair in range(len(index)):
        first, second = items[index[pair, 0]], items[index[pair, 1]]
        for j in range(len(first)):
            out[pair, j] = first[j] - second[j]


@kernel
def edge_gaps(rows: Array, edges: Array, w: Array) -> Array:
    """w·(xᵢ − xⱼ) for each edge, reading each row that some edge uses once."""
    needed = np.zeros(len(rows), np.bool_)
    if len(edges) > 8 * len(rows):
        needed[:] = True
    else:
        for e in range(len(edges)):
            needed[edges[e, 0]] = needed[edges[e, 1]] = True
    scores = np.zeros(len(rows), w.dtype)
    for i in range(len(rows)):
        if needed[i]:
            total = w.dtype.type(0)
            for j in range(len(w)):
                total += rows[i, j] * w[j]
            scores[i] = total
    gaps = np.empty(len(edges), w.dtype)
    for e in range(len(edges)):
        gaps[e] = scores[edges[e, 0]] - scores[edges[e, 1]]
    return gaps


@kernel
def edge_sum(rows: Array, edges: Array, forces: Array) -> Array:
    """Σ force · (xᵢ − xⱼ) over the edges: the transpose of `edge_gaps`."""
    net = np.zeros(len(rows))
    for e in range(len(edges)):
        net[edges[e, 0]] += forces[e]
        net[edges[e, 1]] -= forces[e]
    total = np.zeros(rows.shape[1], forces.dtype)
    for i in range(len(rows)):
        force = forces.dtype.type(net[i])
        if force != 0:
            for j in range(len(total)):
                total[j] += force * rows[i, j]
    return total


@kernel
def inside_margin(edges: Array, slack: Array) -> tuple[Array, Array]:
    kept, kept_slack = np.empty_like(edges), np.empty_like(slack)
    count = 0
    for e in range(len(edges)):  # written without a branch, which could not be predicted
        kept[count, 0], kept[count, 1], kept_slack[count] = edges[e, 0], edges[e, 1], slack[e]
        count += slack[e] > 0
    return kept[:count], kept_slack[:count]


@kernel
def line_search(slack: Array, change: Array, weight: float, along: float, length: float) -> float:
    """The best step. The slope is piecewise linear, so a bracketed Newton search ends in a few passes."""
    step, low, high = 1.0, 0.0, np.inf
    for _ in range(50):
        slope = curvature = 0.0
        for e in range(len(slack)):
            left = slack[e] - step * change[e]
            rate = change[e] if left > 0 else 0.0
            slope -= left * rate
            curvature += rate * rate
        slope = along + step * length + weight * slope
        if slope == 0:
            break
        low, high = (step, high) if slope < 0 else (low, step)
        proposal = step - slope / (length + weight * curvature)
        if abs(proposal - step) < 1e-4 * step:
            break
        step = proposal if low < proposal < high else (low + high) / 2
    return step


@kernel
def solve_duals(gram: Array, edges: Array, ridge: float) -> Array:
    """Coordinate descent (Hsieh et al., ICML 2008) on each problem in turn."""
    k = edges.shape[1]
    duals = np.zeros((len(edges), k), np.float32)
    padded = (k + 31) // 32 * 32  # whole vectors, with no remainder loop
    matrix, gradient = np.zeros((k, padded), np.float32), np.zeros(padded, np.float32)
    inverse = np.empty(k, np.float32)
    for problem in range(len(edges)):
        own, alpha = edges[problem], duals[problem]
        for i in range(k):
            winner, loser = gram[own[i, 0]], gram[own[i, 1]]
            for j in range(i + 1):
                u, v = own[j, 0], own[j, 1]
                matrix[i, j] = matrix[j, i] = winner[u] - winner[v] - loser[u] + loser[v]
            matrix[i, i] = max(matrix[i, i], 0) + ridge
            inverse[i], gradient[i] = 1 / matrix[i, i], -1
        for _ in range(_SWEEPS):
            worst = np.float32(0)
            for i in range(k):
                change = max(-alpha[i], -gradient[i] * inverse[i])
                if change != 0:
                    worst = max(worst, abs(change) * matrix[i, i])
                    alpha[i] += change
                    for j in range(padded):
                        gradient[j] += change * matrix[i, j]
            if worst < _TOLERANCE:
                break
        else:  # It crawls when C is large and the pairs span few dimensions.
            _finish_by_newton(matrix, alpha, ridge)
    return duals


@kernel
def _finish_by_newton(matrix: Array, alpha: Array, ridge: float) -> None:
    """The finite Newton method (Keerthi and DeCoste, 2005), on w = Σ αᵢ (x_u − x_v). `matrix` is Q + ridge·I."""
    k = len(alpha)
    current, factor, active = np.empty(k), np.empty((k, k)), np.empty(k, np.intp)
    slack, direction, change, solution = np.empty(k), np.empty(k), np.empty(k), np.empty(k)
    for i in range(k):
        current[i] = alpha[i]
    for i in range(k):
        slack[i] = 1 - _gram_row(matrix, i, current, ridge)
    for _ in range(_NEWTON_STEPS):
        size = 0
        for i in range(k):
            active[size], direction[i] = i, -current[i]
            size += slack[i] > 0
        for a in range(size):  # Cholesky's factor of the active block, and forward substitution
            for b in range(a + 1):
                rest: float = np.float64(matrix[active[a], active[b]])
                for c in range(b):
                    rest -= factor[a, c] * factor[b, c]
                factor[a, b] = rest * factor[b, b] if b < a else 1 / np.sqrt(max(rest, ridge / 2))
            rest = 1.0
            for c in range(a):
                rest -= factor[a, c] * solution[c]
            solution[a] = rest * factor[a, a]
        for a in range(size - 1, -1, -1):
            solution[a] *= factor[a, a]
            direction[active[a]] += solution[a]
            for c in range(a):
                solution[c] -= factor[a, c] * solution[a]
        along = length = largest = 0.0
        for i in range(k):
            change[i] = _gram_row(matrix, i, direction, ridge)
            along, length = along + current[i] * change[i], length + direction[i] * change[i]
            largest = max(largest, abs(change[i]))
        done = largest < _TOLERANCE
        length = max(length, 1e-30)  # a squared norm, but for rounding
        step = 1.0 if done else line_search(slack, change, 1 / ridge, along, length)
        for i in range(k):
            current[i] += step * direction[i]
            slack[i] -= step * change[i]
            alpha[i] = current[i]
        if done or step * largest < _TOLERANCE**2:
            return
    raise ArithmeticError("A local ranker did not converge. Try a smaller C.")


@kernel
def _gram_row(matrix: Array, i: int, vector: Array, ridge: float) -> float:
    total = -ridge * vector[i]
    for j in range(len(vector)):
        total += matrix[i, j] * vector[j]
    return total


@kernel
def dual_margins(points: Array, edges: Array, duals: Array, query_points: Array, queries: Array) -> Array:
    """Σ α (x_u − x_v)·(x_r − x_s) for each query, reading each training image once."""
    margins, net = np.zeros(len(queries)), np.zeros(len(points))
    gap = np.empty(points.shape[1], np.float32)
    for q in range(len(queries)):
        for j in range(len(gap)):
            gap[j] = query_points[queries[q, 0], j] - query_points[queries[q, 1], j]
        for i in range(edges.shape[1]):
            net[edges[q, i, 0]] += duals[q, i]
            net[edges[q, i, 1]] -= duals[q, i]
        for image in edges[q].ravel():
            if net[image] != 0:
                product = np.float32(0)
                for j in range(len(gap)):
                    product += points[image, j] * gap[j]
                margins[q] += net[image] * product
                net[image] = 0
    return margins
