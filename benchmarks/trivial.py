"""A plugin that costs nothing, or a fixed amount of work, so that the runner's own cost shows."""

import numpy as np

import vcbench


def spin(steps):
    return sum(step * step for step in range(steps))


class Trivial:
    def __init__(self, steps=0):
        self.steps = steps

    def fit(self, pairs, y):
        spin(self.steps)

    def predict(self, pairs):
        return np.ones(len(pairs))


@vcbench.hookimpl
def vcbench_comparators():
    return {f"trivial-{number}": vcbench.Spec(Trivial, warm_up=False) for number in range(10)}
