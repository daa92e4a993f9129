"""Files as people bring them."""

import csv
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import vcbench
from helpers import cli, noisy_problem, read_rows, write_discs
from vcbench import InputError
from vcbench.judgements import sheet
from vcbench.judgements.votes import read_votes
from vcbench.splits import Splitter

CLEAN = "left,right,label\na,b,more\nb,c,less\na,c,equal\n"
VOTES = Counter([("a", "b", 1), ("b", "c", -1), ("a", "c", 0)])
FEATURES = "name,x,y\na,1.5,-2\nb,0.25,1000\nc,3,0\n"


def folder(pairs=CLEAN, **files):
    for name, text in {"pairs_csv": pairs, **files}.items():
        Path(name.replace("_", ".")).write_bytes(text.encode())
    return Path()


def votes_in(pairs, **options):
    votes = read_votes(folder(pairs), options).votes
    return Counter(
        (votes.names[first], votes.names[second], label)
        for each in votes.attributes.values()
        for (first, second), label in zip(each.index, each.labels.tolist(), strict=True)
    )


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (CLEAN, {}),
        ("\ufeffLeft ; RIGHT;Label\r\n a ;b;MORE\r\n\r\n;;\r\nb;c;Right \r\na;c;=\r\n", {}),
        ("My study, 2020\t\t\n\nleft\tright\tlabel\na\tb\t>\nb\tc\t<\na\tc\ttie\n", {}),
        ('sep=,\nid,note,label,right,left,\n1,"x, y; z",left,b,a,\n2,,less,c,b,\n3,,equal,c,a,\n', {}),
        ("left,right,label\na,b,a\nb,c,c\na,c,tie\n", {}),
        ("left,right,winner\na,b,left\nb,c,right\na,c,equal\n", {}),
        (
            "P;Q;R\na;b;-2,0\nb;c;+1\na;c;0\na;c;x\n",
            {"columns": "left=p,right=Q,label=3", "labels": "more=-2+-1,less=1+2,equal=0,skip=x"},
        ),
        ("a b 1.0\nb c 0\na c 2\n", {"no_header": True, "labels": {"more": 1, "less": [0], "equal": "2"}}),
        ("x,y\n7,a,b,more\n8,b,c,less\n9,a,c,equal\n", {"no_header": True, "columns": "left=2,right=3,label=4"}),
        ("left,right,label\na,b,more\nb,c,less\na,c,equal\nb,a,\n", {"labels": "skip="}),
    ],
)
def test_each_form_gives_the_clean_votes(text, options):
    assert votes_in(text, **options) == VOTES


def test_winners_counts_and_several_judges():
    assert votes_in("winner,loser,count\na,b,2\nb,a,1.0\na,c,0\n") == {("a", "b", 1): 2, ("b", "a", 1): 1}
    several = votes_in(
        "a,b,1,1,2\nb,c,2,,\n", no_header=True, columns="left=1,right=2,label=3+4+5", labels="more=1,less=2"
    )
    assert several == {("a", "b", 1): 2, ("a", "b", -1): 1, ("b", "c", -1): 1}


def test_spellings_of_an_attribute_are_one_attribute():
    rows = "".join(f"a,b,More.,{name},1.2e1\n" for name in ("Open", "open.", "ｏｐｅｎ"))
    attributes = vcbench.inspect(folder(f"left,right,label,attribute,count\n{rows}"))["attributes"]
    assert {name: each["votes"] for name, each in attributes.items()} == {"Open": 36}


def test_odd_names_stay_as_they_are():
    names = {name for vote in votes_in("left,right,label\n007,7,more\nNA,null,less\n猫,1e3,tie\n") for name in vote[:2]}
    assert names == {"007", "7", "NA", "null", "猫", "1e3"}


NAME = st.text(st.characters(categories=["Lu", "Nd", "Po", "Sm"], max_codepoint=0x250), min_size=1, max_size=6)


@given(
    st.lists(st.tuples(NAME, NAME, st.integers(-1, 1)).filter(lambda v: v[0] != v[1]), min_size=1),
    st.sampled_from(",;\t"),
)
def test_whatever_a_csv_writer_writes_is_read_back(votes, delimiter):
    with Path("written").open("w", newline="", encoding="utf-8") as file:
        rows = [(left, right, ("equal", "more", "less")[label]) for left, right, label in votes]
        csv.writer(file, delimiter=delimiter).writerows([("left", "right", "label"), *rows])
    assert votes_in(Path("written").read_text(encoding="utf-8")) == Counter(votes)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("left,right,label\na,b,-1\nb,c,1\na,c,1\n", {}, r"(?s)1 \(2 times\).*line 2.*--labels more=-1,less=1"),
        ("left,right,label\n1,2,1\n2,1,2\n", {}, "--labels names"),
        ("left,right,label\n1,a,b,more\n2,b,c,less\n", {}, "has 3 names, but its rows have 4 cells.*--no-header"),
        ("a,b,more\nb,c,less\n", {}, "no column for left.*--no-header"),
        ("a,b,more\nb,a,less\n", {"columns": "left=1,right=2,label=3"}, "looks like data.*--no-header"),
        (CLEAN + "a,b,c,more\n", {}, "(?s)more than 3 cells.*line 5"),
        (CLEAN + '"a,b,more\nb,c,less\n', {}, "quote is not closed"),
        (CLEAN + "a,b,\n", {}, "no label"),
        (CLEAN + ",b,more\n", {}, "name is empty"),
        ("left;right;label;count\na;b;more;1,000\n", {}, "plain whole number"),
        ("left,right,label,count\na,b,more,99999999999\n", {}, "from 1 to 30,000,000"),
        ("left,right,label,split\na,b,more,dev\n", {}, "neither train nor test"),
        ("left,right,label\n", {}, "no rows"),
        (CLEAN, {"labels": "more=1,less=1.0"}, "two meanings"),
        (CLEAN, {"columns": "lift=1"}, "Did you mean 'left'"),
    ],
)
def test_what_is_unclear_gets_a_message(text, options, message):
    with pytest.raises(InputError, match=message):
        votes_in(text, **options)


def test_other_encodings_and_too_many_rows_are_refused(monkeypatch):
    Path("pairs.csv").write_text(CLEAN, encoding="utf-16")
    with pytest.raises(InputError, match="CSV UTF-8"):
        vcbench.inspect(".")
    monkeypatch.setattr(sheet, "MAX_ROWS", 3)
    with pytest.raises(InputError, match="more than 3 rows"):
        votes_in(CLEAN)


@pytest.mark.parametrize(
    "text",
    [
        FEATURES,
        "a,1.5,-2\nb,0.25,1000\nc,3,0",
        "\ufeffFeatures;;\r\n;0;1\r\nA.jpg ;1,5;-2\r\n\r\nb;0,25;1000\r\nc;3;0\r\n",
        'name,x,y\nunused,nan,1\nc,3,0\nb,"0,25",1e3\na,"1,5",-2\n',
    ],
)
def test_each_form_gives_the_clean_features(text):
    assert vcbench.read_folder(folder(features_csv=text)).features.tolist() == [[1.5, -2], [0.25, 1000], [3, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FEATURES.replace("1000", '"1,000"'), "decimals or thousands"),
        (FEATURES.replace("1000", "NA"), "NaN"),
        (FEATURES.replace("1000", "many"), "line 3: 'many'"),
        (FEATURES + "d,1\n", "not a name and 2 numbers"),
        (FEATURES + "a,0,0\n", "twice, with different features"),
    ],
)
def test_bad_features_get_a_message(text, message):
    with pytest.raises(InputError, match=message):
        vcbench.read_folder(folder(features_csv=text))


def test_npz_features_load_without_pickle():
    np.savez("features.npz", names=["c", "b", "a"], features=[[3], [2], [1]])
    assert vcbench.read_folder(folder()).features.tolist() == [[1], [2], [3]]
    np.savez("features.npz", names=np.array(["c", "b", "a"], object), features=[[3], [2], [1]])
    with pytest.raises(InputError, match="no pickle"):
        vcbench.read_folder(".")


def test_names_find_their_files():
    write_discs("images", {"007.png": 3, "sub/Cafe\u0301.PNG": 4, "deep/er/x.jpg": 5, "v1.2.png": 6})
    dataset = vcbench.read_folder(folder("left,right,label\n007,sub\\café,more\nx,v1.2,less\n007.png,X.JPG,tie\n"))
    assert [Path(image).name[:3] for image in dataset.images] == ["007", "Caf", "x.j", "v1."]
    assert dataset.attributes["preferred"].index.tolist() == [[0, 1], [2, 3], [0, 2]]


@pytest.mark.parametrize("name", ["../private.png", "ABSOLUTE", "link.png"])
def test_a_name_cannot_reach_outside_the_images(name):
    write_discs(".", {"images/a.png": 3, "private.png": 4})
    Path("images/link.png").symlink_to(Path("private.png").resolve())
    name = name.replace("ABSOLUTE", str(Path("private.png").resolve()))
    with pytest.raises(InputError, match="leads outside"):
        vcbench.read_folder(folder(f"left,right,label\na,{name},more\n"), drop="missing")


def test_problems_come_together_and_are_dropped_only_on_request(capsys):
    write_discs("images", {"a.png": 3, "b.png": 4, "c.png": 5})
    Path("images/bad.png").write_text("not a picture")
    faults = CLEAN + "a,gone,more\nb,gone,more\na,bad,less\na,a.png,more\n"
    text = cli("compare", "-d", folder(faults + "a,b,maybe\n"), status=2).text
    expected = ["2 rows: an image is missing", "line 5: 'gone'", "bad.png", "1 row: an image is compared", "'maybe'"]
    assert all(words in text for words in expected), text
    assert len(vcbench.read_folder(folder(faults), drop="missing,corrupt,self").attributes["preferred"].labels) == 3
    assert capsys.readouterr().err.count("Dropped") == 3


def test_groups_stay_whole_and_names_may_repeat():
    write_discs(
        "images", {f"{scene}/{name}.png": 3 + scene + at / 4 for scene in range(10) for at, name in enumerate("abcd")}
    )
    rows = "".join(f"{scene},{pair},more\n" for scene in range(10) for pair in ("a,b", "c,d"))
    dataset = vcbench.read_folder(folder(f"group,left,right,label\n{rows}"), image="{group}/{name}.png")
    assert len(dataset.names) == 40
    for fold in Splitter(dataset, "preferred", "ordered", "unseen-images"):
        train, test = ({dataset.names[item][0] for item in side.items} for side in (fold.train, *fold.tests.values()))
        assert (len(train), len(test), len(train | test)) == (7, 3, 10)


def test_copies_of_one_picture_are_one_item():
    write_discs("images", {"a.png": 3, "b.png": 4, "c.png": 5, "copy-of-a.png": 3})
    dataset = vcbench.read_folder(folder("left,right,label\na,b,less\nc,copy-of-a,more\n"))
    assert dataset.attributes["preferred"].index.tolist() == [[0, 1], [2, 0]]


def test_own_split_is_used_and_must_not_leak():
    folder(features_csv=FEATURES, fit_csv="left,right,label\na,b,more\n", held_csv="left,right,label\nb,c,more\n")
    dataset = vcbench.read_folder(".", pairs="fit.csv", test_pairs="held.csv")
    (fold,) = Splitter(dataset, "preferred", "ordered", dataset.splits[0])
    assert sorted(fold.tests[0].items) == [1, 2]
    with pytest.raises(InputError, match=r"(?s)among the training pairs.*line 3"):
        vcbench.read_folder(folder("left,right,label,split\na,b,more,train\nb,a,less,TEST\n"))


def test_each_vote_counts_and_the_ceiling_is_shown():
    pairs, y = noisy_problem(noise=0, tie=0, pairs=900)
    Path("study").mkdir()
    np.savez("study/features.npz", names=np.arange(80).astype(str), features=pairs.items)
    rows = (f"{a},{b},{label},3\n{b},{a},{label},1\n" for (a, b), label in zip(pairs.index, y, strict=True))
    Path("study/votes.csv").write_text("left,right,label,count\n" + "".join(rows))
    Path("study/dataset.toml").write_text('pairs = "votes.csv"\nlabels = { more = 1, less = -1 }\n')
    assert "the ceiling on accuracy is 75.0%" in cli("compare", "-d", "study", "-m", "global").text
    rows = read_rows()
    assert {(row["dataset"], row["task"], row["split"]) for row in rows} == {("study", "ordered", "unseen-images")}
    assert all(0.6 < float(row["accuracy"]) <= 0.75 for row in rows)
