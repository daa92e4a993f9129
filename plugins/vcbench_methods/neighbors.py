"""The K training pairs (u, v) nearest to a query (r, s), by min(d(r,u)·d(s,v), d(r,v)·d(s,u))."""

import numpy as np

from vcbench import Array
from vcbench_methods.compiled import kernel
from vcbench_methods.linalg import (
    BLOCK_NUMBERS,
    blocks,
    centred,
    column_means,
    squared_distances,
    squared_norms,
)

# Added to every squared distance, as a share of a typical one. Where a query's image is also a training
# image, all of its pairs would otherwise tie at zero; this lets the other image order them.
FLOOR = 1e-5


class PairSearch:
    """Exact search among training pairs whose images are already in the metric's space."""

    def __init__(self, points: Array, index: Array) -> None:
        self.mean = column_means(points)
        self.points = centred(points, self.mean)
        self.norms = squared_norms(self.points)
        self.floor = np.float32(FLOOR * (2 * self.norms.mean() or 1))
        self.n_pairs = len(index)
        # For each image, the pairs that it is in and its partner in each.
        ends = index.ravel()
        order = np.argsort(ends.astype(np.min_scalar_type(len(points))), kind="stable")
        self.starts = np.concatenate([[0], np.bincount(ends, minlength=len(points)).cumsum()])
        self.partners, self.pair_ids = ends[order ^ 1].astype(np.uint32), (order // 2).astype(np.uint32)

    def nearest(self, points: Array, index: Array, k: int) -> Array:
        """For each query, the numbers of its k nearest training pairs, in rising order of number."""
        found = np.empty((len(index), min(k, self.n_pairs)), np.uint32)
        at_once = len(points) * len(self.points) <= BLOCK_NUMBERS
        for rows in [slice(None)] if at_once else blocks(len(index), 2 * len(self.points), 4 * BLOCK_NUMBERS):
            images, queries = np.unique(index[rows], return_inverse=True)
            distances = squared_distances(centred(points[images], self.mean), self.points, self.norms)
            distances += self.floor
            # A positive float32 sorts as its bits do, so one sort of 64-bit keys carries the images along.
            ranked = distances.view(np.uint32).astype(np.uint64)
            ranked <<= np.uint64(32)
            ranked |= np.arange(len(self.points), dtype=np.uint64)
            ranked.sort(axis=1)
            _search(
                distances,
                ranked,
                queries.reshape(-1, 2),
                self.starts,
                self.partners,
                self.pair_ids,
                found[rows],
            )
        found.sort(axis=1)
        return found


@kernel
def _search(
    distances: Array,
    ranked: Array,
    queries: Array,
    starts: Array,
    partners: Array,
    pair_ids: Array,
    found: Array,
) -> None:
    """Fagin's threshold algorithm: visit images in order of distance from r and from s, in turn.

    A pair with neither image visited is at least as far as the product of the two distances reached, so
    the search ends when that product passes the K-th best so far.
    """
    k, n = found.shape[1], distances.shape[1]
    visited = np.full(n, -1)
    capacity = 2 * k + np.diff(starts).max()
    values, ids, scratch = np.empty(capacity), np.empty(capacity, np.uint32), np.empty(capacity)
    for q in range(len(queries)):
        r, s = queries[q, 0], queries[q, 1]
        from_r, from_s = distances[r], distances[s]
        count, threshold = 0, np.inf
        for depth in range(n):
            near_r, near_s = np.uint32(ranked[r, depth]), np.uint32(ranked[s, depth])
            if np.float64(from_r[near_r]) * from_s[near_s] > threshold:
                break
            for u in (near_r, near_s):
                if visited[u] == q:
                    continue
                r_u, s_u = np.float64(from_r[u]), np.float64(from_s[u])
                for e in range(starts[u], starts[u + 1]):
                    v = partners[e]
                    value = min(r_u * from_s[v], s_u * from_r[v])
                    values[count], ids[count] = value, pair_ids[e]
                    count += (value <= threshold) & (visited[v] != q)
                visited[u] = q
                if count >= 2 * k:
                    threshold, count = _keep_smallest(values, ids, count, k, scratch), k
        _keep_smallest(values, ids, count, k, scratch)
        for slot in range(k):
            found[q, slot] = ids[slot]


@kernel
def _keep_smallest(values: Array, ids: Array, count: int, k: int, scratch: Array) -> float:
    """Move the k smallest of the first `count` values to the front, and return the largest of them."""
    for i in range(count):
        scratch[i] = values[i]
    # Quickselect that filters in place of swapping, and so has no branch to mispredict.
    size, rank = count, k - 1
    while True:
        pivot = scratch[size // 2]
        below = level = 0
        for i in range(size):
            below += scratch[i] < pivot
            level += scratch[i] == pivot
        if below <= rank < below + level:
            break
        side = 1.0 if rank < below else -1.0
        rank -= 0 if rank < below else below + level
        kept = 0
        for i in range(size):
            value = scratch[i]
            scratch[kept] = value
            kept += side * (pivot - value) > 0
        size = kept
    ties, kept = rank - below + 1, 0
    for i in range(count):
        value = values[i]
        tie = (value == pivot) & (ties > 0)
        values[kept], ids[kept] = value, ids[i]
        kept += (value < pivot) | tie
        ties -= tie
    return pivot
