"""Each solver against an independent answer."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import check_grad, minimize
from scipy.spatial.distance import cdist
from scipy.stats import gaussian_kde
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import LinearSVC

from helpers import differences, noisy_problem
from vcbench import Pairs, comparator, neighbor_metric, pair_featurizer, rao_kupper_loss, rao_kupper_probabilities
from vcbench_methods import linalg, local_svm, neighbors
from vcbench_methods.itml import Objective
from vcbench_methods.jnd import ReflectedDensity
from vcbench_methods.kernel_map import KernelMap
from vcbench_methods.ranksvm import RankingProblem


def svm(rows, signs, C):
    """Every row goes in both ways at half the weight, so that two classes are always present."""
    model = LinearSVC(C=C / 2, fit_intercept=False, dual=False, tol=1e-12, max_iter=100_000)
    return model.fit(np.vstack([rows, -rows]), np.append(signs, -signs)).coef_[0]


def assert_close(ours, theirs, share=2e-3):
    assert np.linalg.norm(ours - theirs) <= share * np.linalg.norm(theirs)


@pytest.mark.parametrize("C", [0.001, 1, 100])
@pytest.mark.parametrize("shape", [(80, 10, 600), (30, 100, 300), (400, 50, 120)], ids=["tall", "wide", "sparse"])
def test_global_matches_linear_svc(shape, C):
    pairs, y = noisy_problem(1, *shape)
    assert_close(comparator("global", C=C).fit(pairs, y).coef_, svm(differences(pairs)[y != 0], y[y != 0], C))


def test_global_handles_features_in_unlike_units_far_from_zero():
    pairs, y = noisy_problem(tie=0)
    pairs = Pairs(pairs.items * np.logspace(-2, 4, 10) + 1e7, pairs.index)
    rows = differences(pairs)
    assert_close(comparator("global", C=1).fit(pairs, y).decision_function(pairs), rows @ svm(rows, y, 1))


@pytest.mark.parametrize("name", ["global", "fg-local-pair", "auto"])
def test_default_settings_do_not_depend_on_the_unit(name):
    pairs, y = noisy_problem()
    small, large = (Pairs(pairs.items * unit, pairs.index) for unit in (2.0**-12, 2.0**12))
    assert (
        np.mean(comparator(name).fit(small, y).predict(small) == comparator(name).fit(large, y).predict(large)) > 0.98
    )


def test_equal_pairs_cost_their_squared_gap():
    pairs, y = noisy_problem()
    rows = differences(pairs)

    def objective(w):
        return w @ w / 2 + 0.5 * np.where(y == 0, (rows @ w) ** 2, np.maximum(0, 1 - y * (rows @ w)) ** 2).sum()

    assert_close(RankingProblem.of_pairs(pairs, y).solve(0.5), minimize(objective, np.zeros(10)).x)


@pytest.mark.parametrize("count", [200, 3000], ids=["by pair", "by image"])
@pytest.mark.parametrize("code", ["ovo", "ova"])
def test_lrm_matches_ridge_and_the_papers_vote(code, count):
    (pairs, y), (test, _) = noisy_problem(pairs=count), noisy_problem(1)
    pca = PCA(4).fit(pairs.compact().items)
    z, z_test = (pca.transform(each.items)[each.index].reshape(len(each), -1) for each in (pairs, test))
    model = comparator(f"lrm-{code}", pca=4, C=0.01).fit(pairs, y)
    votes = np.zeros((len(test), 3))
    if code == "ovo":
        for one, other in combinations((-1, 0, 1), 2):
            rows = np.isin(y, (one, other))
            confidence = Ridge(alpha=50).fit(z[rows], y[rows] == one).predict(z_test)
            votes[:, one + 1] += confidence
            votes[:, other + 1] += 1 - confidence
        assert model.decision_function(test) == pytest.approx(votes)
    else:
        votes = Ridge(alpha=50).fit(z, np.eye(3)[y + 1]).predict(z_test)
    assert np.array_equal(model.predict(test), votes.argmax(axis=1) - 1)


def test_lrm_matches_equations_8_to_10():
    pairs, y = noisy_problem(tie=0)
    C, z, target = 2.0, pairs.items[pairs.index].reshape(len(pairs), -1), y == -1
    Q = np.block([[2 * C * z.T @ z + np.eye(20), 2 * C * z.sum(0)[:, None]], [2 * C * z.sum(0), 2 * C * len(z)]])
    p = np.append(-2 * C * target @ z, -2 * C * target.sum())
    model = comparator("lrm-ovo", pca=None, C=C).fit(pairs, y)
    assert np.append(model.coef_, model.intercept_) == pytest.approx(-np.linalg.inv(Q.T @ Q) @ Q.T @ p)


@pytest.mark.parametrize(("featurizer", "intercept"), [("difference", False), ("concat", True)])
def test_rsvm_matches_linear_svc_and_the_vote(featurizer, intercept):
    pairs, y = noisy_problem()
    z = np.column_stack([pair_featurizer(featurizer).transform(pairs), np.full(len(y), intercept)])
    votes = np.zeros((len(y), 3))
    for one, other in combinations((-1, 0, 1), 2):
        rows = np.isin(y, (one, other))
        margin = z @ svm(z[rows], np.where(y[rows] == one, 1, -1), 1)
        votes[:, one + 1] += (1 + margin) / 2
        votes[:, other + 1] += (1 - margin) / 2
    model = comparator("rsvm-ovo", pca=None, featurizer=featurizer, intercept=intercept)
    assert_close(model.fit(pairs, y).decision_function(pairs), votes)


def pair_distances(train, queries):
    r, s = (cdist(queries.items[side], train.items, "sqeuclidean") for side in queries.index.T)
    u, v = train.index.T
    return np.minimum(r[:, u] * s[:, v], r[:, v] * s[:, u])


@given(st.integers(0, 999), st.integers(3, 60), st.integers(10, 900), st.integers(1, 120), st.booleans())
def test_search_matches_brute_force(seed, images, count, k, with_ties):
    train, queries = noisy_problem(seed, images, 4, count)[0], noisy_problem(seed + 1, 20, 4, 15)[0]
    if with_ties:
        train = Pairs(train.items.round(), train.index)
    found = neighbors.PairSearch(train.items, train.index).nearest(queries.items, queries.index, k)
    distances = pair_distances(train, queries)
    assert all(len(set(row)) == min(k, len(train)) for row in found)
    assert np.sort(np.take_along_axis(distances, found, 1)) == pytest.approx(np.sort(distances)[:, :k], 1e-2, 1e-3)


@pytest.mark.parametrize("large", [False, True], ids=["in one piece", "in blocks"])
@pytest.mark.parametrize("C", [0.01, 1, 300, 1e4])
def test_local_pair_matches_one_linear_svc_per_query(monkeypatch, large, C):
    if large:
        monkeypatch.setattr(local_svm, "_MAX_GRAM_IMAGES", 0)
        monkeypatch.setattr(local_svm, "BLOCK_NUMBERS", 1000)
        monkeypatch.setattr(neighbors, "BLOCK_NUMBERS", 200)
    (pairs, y), queries = noisy_problem(tie=0), noisy_problem(1, pairs=25)[0]
    nearest = np.argsort(pair_distances(pairs, queries))[:, :30]
    rankers = np.array([svm(differences(pairs)[rows], y[rows], C) for rows in nearest])
    ours = comparator("local-pair", k=30, C=C).fit(pairs, y).decision_function(queries)
    assert_close(ours, (rankers * differences(queries)).sum(axis=1), 1e-2)


def matrix_of(metric, d):
    mapping = metric.transform(np.eye(d)) - metric.transform(np.zeros((1, d)))
    return mapping @ mapping.T


def shrunk_covariance(items, shrinkage):
    covariance = np.cov(items.T)
    return covariance + shrinkage * np.trace(covariance) / len(covariance) * np.eye(len(covariance))


@pytest.mark.parametrize("features", [5, 120])
def test_mahalanobis_is_the_shrunk_inverse_covariance(features):
    pairs, y = noisy_problem(features=features)
    ours = matrix_of(neighbor_metric("mahalanobis", shrinkage=2).fit(pairs, y), features)
    assert_close(ours, np.linalg.inv(shrunk_covariance(pairs.compact().items, 2)), 1e-8)


def test_itml_gradient():
    pairs, y = noisy_problem(features=4, pairs=100)
    objective = Objective(pairs.items, pairs.index, np.full(len(y), 0.3), np.where(y == 0, 2.0, 12.0), y == 0, 0.7)
    point = np.random.default_rng(0).uniform(1, 3, 10)
    error = check_grad(lambda x: objective(x)[0], lambda x: objective(x)[1], point)
    assert error < 1e-5 * np.linalg.norm(objective(point)[1])


@pytest.mark.parametrize("prior", ["identity", "covariance"])
@pytest.mark.parametrize("features", [6, 50])
def test_itml_meets_its_optimality_condition(prior, features):
    """M⁻¹ = M₀⁻¹ + γ Σ (1 − 1/r) vvᵀ / bound, over the violated constraints."""
    pairs, y = noisy_problem(images=40, features=features, pairs=150)
    bounds = (0.5 * features, 2.5 * features)
    metric = neighbor_metric("itml", prior=prior, shrinkage=1, gamma=2.0, bounds=bounds, tol=1e-10).fit(pairs, y)
    M, v, bound = matrix_of(metric, features), differences(pairs), np.where(y == 0, *bounds)
    ratio = np.einsum("ij,jk,ik->i", v, M, v) / bound
    violated = np.where(y == 0, ratio > 1, ratio < 1)
    start = np.eye(features) if prior == "identity" else shrunk_covariance(pairs.compact().items, 1)
    assert_close(np.linalg.inv(M), start + 2.0 * (v.T * violated * (1 - 1 / ratio) / bound) @ v, 1e-2)
    divergence = np.trace(M @ start) - np.linalg.slogdet(M @ start)[1] - features
    assert metric.objective_ == pytest.approx(divergence + 2.0 * (ratio - np.log(ratio) - 1)[violated].sum(), 1e-4)


@pytest.mark.parametrize("shape", [(50, 8), (8, 50), (200, 100)])
def test_principal_axes_match_pca(shape):
    items = np.random.default_rng(0).normal(size=shape) + 100
    (variances, axes), pca = linalg.principal_axes(items, 5), PCA(5).fit(items)
    assert variances == pytest.approx(pca.explained_variance_)
    assert np.abs(pca.components_ @ axes) == pytest.approx(np.eye(5), abs=1e-6)


def test_the_density_matches_a_mirrored_kde():
    values, grid = np.abs(np.random.default_rng(0).normal(size=500)), np.linspace(0, 2.5, 20)
    density = ReflectedDensity(values, 1.0)
    kde = gaussian_kde(values, density.bandwidth / values.std(ddof=1))
    assert np.exp(density.log_density(grid)) == pytest.approx(kde(grid) + kde(-grid), 0.02)


def test_kernel_coordinates_give_the_gaussian_kernel():
    items = np.random.default_rng(0).normal(size=(60, 5))
    items = (items - items.mean(0)) / items.std(0)
    mapped = KernelMap(items, 0.5, 100, False, np.random.default_rng(0))(items)
    assert mapped @ mapped.T == pytest.approx(rbf_kernel(items, gamma=0.5 / 10), abs=1e-3)


@given(st.integers(0, 999), st.floats(0.05, 3))
def test_rao_kupper_loss_is_its_likelihood(seed, margin):
    rng = np.random.default_rng(seed)
    gaps, labels = rng.normal(0, 3, 20), rng.integers(-1, 2, 20)
    chances = rao_kupper_probabilities(gaps, margin)
    assert chances.sum(axis=1) == pytest.approx(1)
    assert rao_kupper_loss(gaps, labels, margin)[0] == pytest.approx(-np.log(chances[range(20), labels + 1]).sum())
    error = check_grad(
        lambda x: rao_kupper_loss(x[:-1], labels, x[-1])[0],
        lambda x: np.append(*rao_kupper_loss(x[:-1], labels, x[-1])[1:]),
        np.append(gaps, margin),
    )
    assert error < 1e-3


def test_rao_kupper_without_ties_is_logistic_regression():
    pairs, y = noisy_problem(tie=0)
    theirs = LogisticRegression(C=0.3, fit_intercept=False, tol=1e-10).fit(differences(pairs), y).coef_[0]
    assert_close(comparator("rao-kupper", C=0.3).fit(pairs, y).coef_, theirs)
