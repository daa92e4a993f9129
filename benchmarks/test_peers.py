"""Ours beside a peer: in one run, on one thread, on the same inputs, warm, and only once the answers agree."""

import subprocess
import sys
from functools import cache, partial
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import peers
import vcbench
from measure import added_megabytes, seconds
from vcbench import Pairs, comparator, image_features, neighbor_metric
from vcbench.features import compute_features
from vcbench.report.words import duration
from vcbench.splits import Splitter
from vcbench_methods.linalg import Reduction

SAME_OBJECTIVE, SAME_PREDICTIONS = 1e-3, 0.99
TOLERANCES = (1, 0.3, 0.1, 0.03, 0.01, 1e-3, 1e-4)


@pytest.fixture
def race(benchmark, tables):
    def run(work, target, ours, peer, rounds=5, peer_pid="self"):
        """The two take turns, so that both meet the same state of the machine. Each keeps its best time."""
        ours()
        theirs = []

        def before_each():
            if len(theirs) < rounds:
                theirs.append(seconds(peer))
                ours()

        benchmark.pedantic(ours, setup=before_each, rounds=3 * rounds + 5)
        mine = benchmark.stats["min"]
        row = {"Work": work, "Ours": duration(mine), "Peer": duration(min(theirs))}
        row |= {"Ratio": f"{min(theirs) / mine:.1f}×", "Target": f"{target}×"}
        row |= {
            "Our peak": f"{added_megabytes(ours):.0f} MB",
            "Peer's peak": f"{added_megabytes(peer, peer_pid):.0f} MB",
        }
        tables["Beside the peers"].append(row)

    return run


@cache
def problem(name, task="ordered"):
    """The first attribute's training pairs and labels, and the features of some other images."""
    try:
        dataset = vcbench.load_dataset(name)
    except vcbench.MissingDataError as error:
        pytest.skip(str(error))
    features = compute_features(dataset).matrix.astype(float)
    train = next(iter(Splitter(dataset, next(iter(dataset.attributes)), task, "paper"))).train
    return Pairs(features[train.items], train.index), train.labels.astype(int), np.delete(features, train.items, 0)


def fastest_that_agrees(peer, agrees):
    """The peer's best settings: primal or dual, at the loosest tolerance that gives the same answer."""
    good = []
    for dual in (False, True):
        tolerance = next((tol for tol in TOLERANCES if agrees(peer(dual=dual, tol=tol))), None)
        good += [] if tolerance is None else [{"dual": dual, "tol": tolerance}]
    assert good, "the answers differ"
    return min(good, key=lambda settings: seconds(partial(peer, **settings)))


@pytest.mark.parametrize(("name", "C", "target"), [*product(["pubfig", "osr"], [0.1, 1], [50]), ("zappos-1", 1, 2)])
def test_global(race, name, C, target):
    pairs, y, _ = problem(name)
    rows, signs = peers.ordered_differences(pairs, y)

    def objective(w):
        return w @ w / 2 + C * (np.maximum(0, 1 - signs * (rows @ w)) ** 2).sum()

    def peer(**settings):
        return peers.ranker(*peers.ordered_differences(pairs, y), C=C, **settings)

    ours = partial(comparator("global", C=C).fit, pairs, y)
    reached = objective(ours().coef_)
    settings = fastest_that_agrees(peer, lambda w: abs(objective(w) / reached - 1) < SAME_OBJECTIVE)
    race(f"`global` fit, {name}, C = {C}", target, ours, partial(peer, **settings))


@pytest.mark.parametrize(
    ("name", "C", "count"),
    [("pubfig", 0.1, 300), ("pubfig", 0.1, 10_000), ("pubfig", 1, 300), ("osr", 0.1, 300), ("zappos-1", 1, 300)],
)
def test_local_pair(race, name, C, count):
    pairs, y, others = problem(name)
    rng = np.random.default_rng(0)
    queries = Pairs(others, [rng.choice(len(others), 2, replace=False) for _ in range(count)])
    model = comparator("local-pair", C=C).fit(pairs, y)
    peer = partial(peers.local_predictions, pairs[y != 0].compact(), *peers.ordered_differences(pairs, y), k=100, C=C)

    def agrees(said):
        return np.mean(said == model.predict(queries[: len(said)])) >= SAME_PREDICTIONS

    settings = fastest_that_agrees(partial(peer, queries[:300].compact()), agrees)
    theirs = partial(peer, queries.compact(), **settings)
    assert agrees(theirs())
    race(f"`local-pair` predict, {name}, C = {C}, {count:,} queries", 25, partial(model.predict, queries), theirs, 2)


@pytest.mark.parametrize(("name", "task"), [("pubfig", "three-way"), ("zappos-1", "three-way"), ("pubfig", "ordered")])
def test_lrm_ovo(race, name, task):
    pairs, y, _ = problem(name, task)
    pairs = Reduction(pairs.items, 30).pairs(pairs)
    ours, peer = partial(comparator("lrm-ovo", pca=None).fit, pairs, y), partial(peers.ridges, pairs, y, 1.0)
    assert np.mean(ours().predict(pairs) == peers.vote(peer(), pairs)) >= SAME_PREDICTIONS
    race(f"`lrm-ovo` fit, {name}, {len(y):,} pairs", 10, ours, peer, 20)


@pytest.mark.parametrize("name", ["zappos-1", "osr"])
def test_gist(race, name):
    problem(name)
    paths = vcbench.load_dataset(name).images[:100]
    ours = partial(image_features("gist").transform, paths)

    def peer():
        return np.array([peers.gist(path) for path in paths])

    assert np.abs(ours() - peer()).max() < 1e-3 * peer().max()
    race(f"`gist`, 100 images of {name}", 3, ours, peer, 3)


@pytest.fixture
def metric_learn(request):
    """metric-learn 0.7.0 needs scikit-learn 1.5, and so an environment of its own."""
    folder = request.config.cache.mkdir("metric-learn")
    python = folder / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([python, "-m", "pip", "install", "-q", "metric-learn==0.7.0", "scikit-learn==1.5.*"], check=True)
    return python


def test_itml(race, metric_learn, tmp_path):
    pairs, y, _ = problem("pubfig")
    rows = np.concatenate([np.flatnonzero(y == 0)[:1000], np.flatnonzero(y)[:1000]])
    rows = rows[np.ptp(pairs.items[pairs.index[rows]], axis=1).any(axis=1)]
    items = neighbor_metric("mahalanobis", shrinkage=20).fit(pairs).transform(pairs.items)
    pairs, y, gamma = Pairs(items, pairs.index[rows]), y[rows], 2.0
    bounds = neighbor_metric("itml", prior="identity").fit(pairs, y).bounds_
    ours = partial(neighbor_metric("itml", prior="identity", gamma=gamma, bounds=bounds).fit, pairs, y)
    reached = ours().objective_
    np.savez(tmp_path / "problem.npz", items=items, index=pairs.index, labels=y, gamma=gamma, bounds=bounds)
    command = [
        metric_learn,
        Path(__file__).with_name("itml_peer.py"),
        tmp_path / "problem.npz",
        tmp_path / "answer.npz",
    ]

    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def peer(sweeps):
            print(sweeps, file=server.stdin, flush=True)
            assert server.stdout.readline() == "done\n"

        @cache
        def objective_after(sweeps):
            peer(sweeps)
            answer = np.load(tmp_path / "answer.npz")
            M, v = answer["matrix"], np.subtract(*(items @ answer["axes"])[pairs.index.T])
            ratio = (v @ M * v).sum(axis=1) / np.where(y == 0, *bounds)
            loss = (ratio - np.log(ratio) - 1)[(ratio > 1) == (y == 0)].sum()
            return np.trace(M) - np.linalg.slogdet(M)[1] - len(M) + gamma * loss

        too_few, sweeps = 0, 32
        while objective_after(sweeps) > reached * (1 + SAME_OBJECTIVE):
            too_few, sweeps = sweeps, 2 * sweeps
            assert sweeps < 5000, "the objectives differ"
        while sweeps > 1.1 * too_few + 1:  # the fewest that do, to within a tenth
            middle = (too_few + sweeps) // 2
            too_few, sweeps = (
                (middle, sweeps) if objective_after(middle) > reached * (1 + SAME_OBJECTIVE) else (too_few, middle)
            )
        assert objective_after(sweeps) == pytest.approx(reached, SAME_OBJECTIVE)
        race(
            f"`itml` fit, pubfig, {len(y):,} constraints, {sweeps} sweeps",
            200,
            ours,
            partial(peer, sweeps),
            2,
            server.pid,
        )


@pytest.mark.parametrize("name", ["pubfig", "osr", "zappos-1"])
def test_cluster_pair(race, name):
    """Not the same answers: the leaderboard gives the accuracy of each."""
    pairs, y, others = problem(name)
    queries = Pairs(others, np.random.default_rng(0).integers(len(others), size=(300, 2))).compact()
    ours, peer = (
        partial(comparator(each).fit(pairs, y).predict, queries) for each in ("cluster-pair", "fg-local-pair")
    )
    assert np.mean(ours() == peer()) > 0.85
    race(f"`cluster-pair` beside `fg-local-pair`, {name}, 300 queries", 20, ours, peer)
