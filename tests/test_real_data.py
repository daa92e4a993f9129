"""The published benchmarks: their facts, and floors under our scores."""

from pathlib import Path

import numpy as np
import pytest
from scipy.io import loadmat

import vcbench
from helpers import cli, read_rows
from vcbench.reproduce.figures import accuracy_on_hardest, precision_and_recall
from vcbench.results.records import Draw


def test_pubfig_labels_agree_with_its_authors_ranker(real_data):
    theirs = loadmat(Path(real_data, "pubfig", "data.mat"))["relative_att_predictions"]
    for scores, attribute in zip(theirs.T, vcbench.load_dataset("pubfig").attributes.values(), strict=True):
        ordered = attribute.labels != 0
        assert np.mean(np.sign(np.subtract(*scores[attribute.index[ordered].T])) == attribute.labels[ordered]) > 0.75


def test_zappos_2_trains_on_none_of_its_test_pairs(real_data):
    attributes = vcbench.load_dataset("zappos-2").attributes.values()
    assert [int(each.test_only.sum()) for each in attributes] == [1100, 1172, 1083, 979]
    assert [int((each.labels == 0).sum()) for each in attributes] == [87, 98, 77, 16]


@pytest.mark.parametrize(
    ("dataset", "floors"),
    [
        ("pubfig", {"global": 80.0, "local-pair": 80.0, "fg-local-pair": 86.3, "rel-tree": 82.4, "auto": 91.0}),
        ("osr", {"global": 87.8, "local-pair": 90.0, "fg-local-pair": 91.4, "auto": 93.0}),
        ("zappos-2", {"global": 60.6, "local-pair": 62.0}),
    ],
)
def test_scores_stay_above_their_floors(real_data, dataset, floors):
    table = vcbench.compare(dataset, list(floors), tasks="ordered").set_index("method")
    assert {method: score for method, score in (100 * table.accuracy).items() if not score >= floors[method]} == {}


def test_local_rankers_converge_where_global_selects_a_huge_c(real_data):
    table = vcbench.compare("pubfig", "local-pair", tasks="three-way", attributes="BushyEyebrows")
    assert table.status.tolist() == ["ok"]


def test_reproduce_writes_its_page(real_data):
    cli("reproduce", "-d", "osr", "--repeats", 1, "--out", "out")
    assert {row["status"] for row in read_rows("out/results.csv")} == {"ok"}
    page = Path("out/reproduction.md").read_text(encoding="utf-8")
    assert all(text in page for text in ("Table 4: osr", "**92.37**", "LRM beats RSVM", "left out: zappos-1"))
    assert Path("out/figure-7.png").stat().st_size > 10_000


def test_reproduce_without_data_says_how_to_get_it():
    assert "vcbench fetch pubfig" in cli("reproduce", status=2).text


def test_the_figures_curves():
    draw = Draw(0, "", None, np.array([1, 1, -1, 1]), np.array([1, -1, -1, 1]), np.array([0.1, -2, -3, 1]), 0)
    precision, recall = precision_and_recall([draw])
    assert (precision.tolist(), recall.tolist()) == ([1, 1 / 2, 2 / 3, 3 / 4], [0.25, 0.25, 0.5, 0.75])
    assert accuracy_on_hardest(draw, np.array([2, 1, 9, 3]), 3).tolist() == [0, 1 / 2, 2 / 3]
