import csv
import io
import json
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import vcbench
from helpers import ODD_NAMES, ONE_JOB, ROOT, cli, read_rows

TUNABLE = """
import numpy as np, vcbench

class Method:
    def fit(self, pairs, y):
        pass
    def predict(self, pairs):
        size = pairs.items[:, 4] + NOISE * np.sin(1e4 * pairs.items[:, 0])
        return np.where(np.greater(*size[pairs.index.T]), 1, -1)

@vcbench.hookimpl
def vcbench_comparators():
    return {"mine": Method}
"""


def export(folder, form):
    return cli("report", folder, "--format", form).stdout


def test_the_terminal_shows_names_ties_and_failures(odd_results):
    text = odd_results[1].stdout
    assert all(name in text for name in ODD_NAMES[1:])
    assert [line.split()[0] for line in text.splitlines()[4:] if line[:2].strip()][:5] == ["1=", "1=", "3", "4", "-"]


def test_json_agrees_with_the_rows_of_results_csv(odd_results):
    rows = [
        row for row in read_rows(odd_results[0] / "results.csv") if (row["method"], row["task"]) == ("a|b", "ordered")
    ]
    means = {(r["task"], r["method"]): r for r in json.loads(export(odd_results[0], "json")) if r["attribute"] is None}
    record = means["ordered", "a|b"]
    assert record["accuracy"] == pytest.approx(sum(float(row["accuracy"]) for row in rows) / 6)
    assert record["accuracy_low"] < record["accuracy"] < record["accuracy_high"]
    assert [means["ordered", "[bold]"][name] for name in ("status", "accuracy", "rank")] == ["error", None, None]


def test_a_spreadsheet_runs_no_name(odd_results):
    for rows in (csv.DictReader(io.StringIO(export(odd_results[0], "csv"))), read_rows(odd_results[0] / "results.csv")):
        assert {row["method"] for row in rows} == {*ODD_NAMES, "'=1+1"} - {"=1+1"}


def test_markdown_keeps_names_as_text(odd_results):
    page = MarkdownIt().enable("table").render(export(odd_results[0], "markdown"))
    assert all(f"<td>{name}</td>" in page for name in ("&lt;script&gt;alert(1)&lt;/script&gt;", *ODD_NAMES[1:]))
    assert "<b>" not in page
    assert "<strong>" in page


def test_latex_keeps_names_as_text(odd_results):
    text = export(odd_results[0], "latex")
    assert all(f"\n{name} & " in text for name in (r"50\%\_x", r"a\textbar{}b", "{[}bold{]}"))
    assert all(word in text for word in (r"\toprule", r"\textbf{", r"\textless{}script"))


def test_summaries_give_the_same_tables_and_hold_no_pair(odd_results):
    cli("report", odd_results[0], "--format", "summaries", "--out", "kept/summaries.json")
    before, after = vcbench.load_results(odd_results[0]), vcbench.load_results("kept")
    assert after["rank"].equals(before["rank"])
    assert after.accuracy_low.tolist() == pytest.approx(before.accuracy_low.tolist(), abs=2e-4, nan_ok=True)
    assert "shape-" not in Path("kept/summaries.json").read_text()

    cli("compare", "-d", "shapes", "--attribute", "large", "--attribute", "bright", "-m", "majority")
    merged = vcbench.load_results("vcbench-results", "kept").query("task == 'ordered'").set_index("method")
    assert merged.committed.to_dict() == {"majority": False} | dict.fromkeys(ODD_NAMES, True)
    assert merged["rank"]["majority"] == 5


def test_rows_with_other_test_pairs_are_never_ranked_together(odd_results):
    cli("report", odd_results[0], "--format", "summaries", "--out", "summaries.json")
    cli("compare", *ONE_JOB, "-m", "majority")
    assert vcbench.load_results("vcbench-results", "summaries.json").set_index("method")["rank"]["majority"] == 1


@pytest.mark.parametrize(
    ("noise", "status", "verdict"), [(0.05, 0, "within noise"), (1, 1, "fell"), (None, 1, "now fails")]
)
def test_a_baseline_fails_only_on_a_significant_fall(noise, status, verdict):
    for out, level in (("old", 0), ("new", noise)):
        Path("mine.py").write_text(TUNABLE.replace("NOISE", str(level)))
        cli("compare", *ONE_JOB, "--plugin", "mine.py", "-m", "mine", "--out", out, status=int(level is None))
    assert f"mine {verdict}" in cli("report", "new", "--baseline", "old", status=status).text
    cli("report", "old", "--baseline", "new")


def test_another_page_is_not_overwritten(odd_results):
    Path("index.html").write_text("my home page")
    cli("report", odd_results[0], "--out", ".", status=2)
    assert Path("index.html").read_text() == "my home page"


def test_the_committed_leaderboard_opens_and_is_whole():
    table = vcbench.load_results(ROOT / "leaderboard")
    assert set(table.status) == {"ok"}
    assert set(table.dataset) >= {"zappos-1", "zappos-2", "osr", "pubfig"}
    assert table.query("dataset == 'osr'").caveat.str.contains("stand-in").all()
