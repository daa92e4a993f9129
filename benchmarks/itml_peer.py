"""Runs in metric-learn's own environment: for each number of sweeps read, fit ITML and save its matrix."""

import sys

import numpy as np
from metric_learn import ITML

problem = dict(np.load(sys.argv[1]))
for line in sys.stdin:
    # It gets our reduction to the span of the images too, which makes it several times as fast.
    centred = problem["items"] - problem["items"].mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False)[2][:-1].T
    model = ITML(gamma=float(problem["gamma"]), max_iter=int(line), tol=0)
    model.fit((centred @ axes)[problem["index"]], np.where(problem["labels"] == 0, 1, -1), bounds=problem["bounds"])
    np.savez(sys.argv[2], axes=axes, matrix=model.get_mahalanobis_matrix())
    print("done", flush=True)
