"""inspect, rank, predict and explain."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegression

import vcbench
from helpers import cli, noisy_problem, read_rows, write_discs
from vcbench.use.ranking import tournament
from vcbench.use.strengths import MODELS, bradley_terry, elo, hodge


def write_pairs(path, rows, header="left,right,label"):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))


@pytest.fixture
def study():
    """Discs, of which the larger is "more". The new ones reuse the old ones' names, in reverse."""
    radii = dict(enumerate(np.linspace(3, 14, 40)))
    write_discs("study/images", {f"{name}.png": radius for name, radius in radii.items()})
    write_discs("new", {f"{name}.png": 13 - name for name in range(10)})
    write_pairs("study/pairs.csv", [(a, b, "equal" if b - a < 3 else "less") for a, b in combinations(radii, 2)])


def test_inspect_counts():
    write_pairs("pairs.csv", ["ab>", "ba<", "ab<", "bc>", "xy="])
    facts = json.loads(cli("inspect", ".", "--json").stdout)
    assert [facts[name] for name in ("votes", "pairs", "items", "components")] == [5, 3, 5, 2]
    assert facts["attributes"]["preferred"]["left_share"] == 0.5
    assert "a (left) is judged MORE 'preferred' than b (right)" in cli("inspect", ".").text


@pytest.mark.parametrize(
    ("rows", "share"), [(["ab>", "bc>", "ca>"], 1), (["ab>", "bc>"], 0), (["ab>", "bc>", "ac>"], 1 / 9)]
)
def test_cyclic_share(rows, share):
    write_pairs("pairs.csv", rows)
    assert vcbench.inspect(".")["attributes"]["preferred"]["cyclic_share"] == pytest.approx(share, abs=1e-6)


def test_strengths_match_independent_answers():
    pairs, y = noisy_problem(tie=0, pairs=1500)
    incidence = np.subtract(*np.eye(80)[pairs.index.T])
    logistic = LogisticRegression(C=10, fit_intercept=False, tol=1e-10, max_iter=1000).fit(incidence, y)
    assert bradley_terry(pairs.index, y, 80) == pytest.approx(logistic.coef_[0], abs=5e-3)
    assert hodge(pairs.index, y, 80) == pytest.approx(np.linalg.lstsq(incidence, y)[0], abs=1e-5)
    assert elo(np.array([[0, 1], [0, 1]]), np.array([1, 1]), 2) == pytest.approx([30.53, -30.53], abs=0.01)


@pytest.mark.parametrize("model", MODELS)
def test_rank_is_finite_and_works_within_groups(model):
    write_pairs("pairs.csv", ["1ab>", "1bc>", "1ac>", "2ab<", "2xy="], "group,left,right,label")
    cli("rank", "-d", ".", "--by", model, "--out", "ranking.csv")
    rows = read_rows("ranking.csv")
    assert list(rows[0]) == ["attribute", "group", "name", "score"]
    assert [row["group"] + row["name"] for row in rows] == ["1a", "1b", "1c", "2b", "2x", "2y", "2a"]
    assert all(abs(float(row["score"])) < 100 for row in rows)


def test_rank_does_not_overwrite_the_judgements(study):
    assert "holds something else" in cli("rank", "-d", "study", "--out", "study/pairs.csv", status=2).text


@pytest.mark.parametrize("method", ["global", "local-pair", "auto"])
def test_new_images_are_ranked(study, method):
    table = vcbench.rank("study", "new", method=method, sheet="sheet.png")
    assert spearmanr(table.score, [-int(name[0]) for name in table.name]).statistic > 0.95
    assert Image.open("sheet.png").width > 1000


def test_a_tournament_is_n_log_n_and_gives_back_a_global_score():
    scores, index = np.random.default_rng(0).normal(size=1000), tournament(1000)
    assert len(index) == 30 * 1000
    assert hodge(index, np.subtract(*scores[index.T]), 1000) == pytest.approx(scores - scores.mean(), abs=1e-5)


def test_predict_answers_for_the_new_images_and_trains_once(study):
    write_pairs("new/pairs.csv", [(0, 9), (8, "unjudged")], "left,right")
    write_discs("study/images", {"unjudged.png": 12.1})
    first, second = (cli("predict", "-d", "study", "new/pairs.csv") for _ in range(2))
    assert ("Training" in first.stderr, "Training" in second.stderr, first.stdout) == (True, False, second.stdout)
    assert [line.split(",")[3] for line in first.stdout.splitlines()] == ["label", "more", "less"]

    Path("study/dataset.toml").write_text('labels = "more=less"')
    assert vcbench.predict("study", "new/pairs.csv").label.tolist() == ["less", "more"]


def test_predict_takes_new_features():
    pairs, y = noisy_problem(noise=0, tie=0)
    write_pairs("study/pairs.csv", [(*row, "><"[int(label < 0)]) for row, label in zip(pairs.index, y, strict=True)])
    np.savez("study/features.npz", names=np.arange(80).astype(str), features=pairs.items)
    winner, loser = pairs.index[y > 0][0]
    write_pairs("new/pairs.csv", [("fresh", loser)], "left,right")
    np.savez("new/features.npz", names=["fresh"], features=[9 * pairs.items[winner] - 8 * pairs.items[loser]])
    assert vcbench.predict("study", "new/pairs.csv", method="global").label.tolist() == ["more"]
    np.savez("new/features.npz", names=["fresh"], features=[[1, 2]])
    with pytest.raises(vcbench.InputError, match="2 features each"):
        vcbench.predict("study", "new/pairs.csv")


def test_explain_draws_both_figures():
    cli("explain", "-d", "shapes", "--attribute", "central", "--out", "why")
    assert [Image.open(path).height > 600 for path in sorted(Path("why").iterdir())] == [True, True]
