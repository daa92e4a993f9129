"""`vcbench inspect`, `rank`, `predict` and `explain`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import vcbench
from vcbench.cli.options import Attributes, Plugins, with_folder_options

if TYPE_CHECKING:
    import pandas as pd

Data = Annotated[str, Option("--dataset", "-d", metavar="DATASET", help="A data set, or a folder of yours.")]
Method = Annotated[str | None, Option("--method", "-m", metavar="NAME[K=V]", help="Default: the recommended one.")]
Features = Annotated[str | None, Option(metavar="NAME", help="Image features; a+b joins two.")]
Table = Annotated[Path | None, Option("--out", "-o", metavar="FILE.csv", help="Default: print it.")]


@with_folder_options
def inspect(
    layout: dict[str, Any],
    dataset: Annotated[str, Argument(metavar="DATASET", help="A data set, or a folder of yours.")],
    as_json: Annotated[bool, Option("--json", help="Print the facts as JSON.")] = False,
    plugins: Plugins = None,
) -> None:
    """Count the judgements, and check their direction, bias, agreement and consistency.

    \b
      vcbench inspect my-study
      vcbench inspect my-study --columns left=A,right=B,label=pick --labels more=1,less=2 --json
    """
    from vcbench.use.inspection import print_inspection

    facts = vcbench.inspect(dataset, plugins=plugins or (), **layout)
    if as_json:
        print(json.dumps(facts, indent=1))
    else:
        print_inspection(facts)


@with_folder_options
def rank(
    layout: dict[str, Any],
    dataset: Data,
    items: Annotated[
        Path | None,
        Argument(metavar="[IMAGES_FOLDER]", help="New images, or a file of features, for a method to rank."),
    ] = None,
    method: Method = None,
    by: Annotated[
        str, Option(metavar="MODEL", help="For judged items: bradley-terry, elo or hodge.")
    ] = "bradley-terry",
    attributes: Attributes = None,
    features: Features = None,
    out: Table = None,
    plugins: Plugins = None,
) -> None:
    """Give each item a score; higher is more. With images and --out, also draw FILE-sheet.png.

    \b
      vcbench rank -d my-study --out ranking.csv
      vcbench rank -d my-study -m auto new-photos --out new-ranking.csv
    """
    from vcbench.console import remark

    _refuse_other_file(out, "attribute,group,name,score")
    sheet = out and out.with_name(f"{out.stem}-sheet.png")
    table = vcbench.rank(
        dataset, items, method=method, by=by, attributes=attributes or (), features=features, sheet=sheet,
        plugins=plugins or (), **layout,
    )  # fmt: skip
    _deliver(table, out)
    if table.attrs.get("sheet"):
        remark(f"Drew {sheet}.")


@with_folder_options
def predict(
    layout: dict[str, Any],
    dataset: Data,
    new_pairs: Annotated[Path, Argument(metavar="PAIRS.csv", help="With the columns left and right.")],
    method: Method = None,
    items: Annotated[
        Path | None,
        Option(metavar="PATH", help="The new images' folder, or a file of features. Default: beside PAIRS.csv."),
    ] = None,
    new_columns: Annotated[str | None, Option(metavar="left=A,right=B", help="The columns of PAIRS.csv.")] = None,
    attributes: Attributes = None,
    features: Features = None,
    out: Table = None,
    plugins: Plugins = None,
) -> None:
    """Say more, less or equal, with a margin, for new pairs. The trained model is kept for the next call.

    \b
      vcbench predict -d my-study new/pairs.csv
      vcbench predict -d my-study -m global new/pairs.csv --items new-photos --out answers.csv
    """
    _refuse_other_file(out, "attribute,left,right,label,margin")
    table = vcbench.predict(
        dataset, new_pairs, method=method, items=items, attributes=attributes or (), features=features,
        new_columns=new_columns, plugins=plugins or (), **layout,
    )  # fmt: skip
    _deliver(table, out)


@with_folder_options
def explain(
    layout: dict[str, Any],
    dataset: Data,
    methods: Annotated[
        list[str] | None, Option("--method", "-m", metavar="NAME[K=V]", help="Two. Default: the paper's.")
    ] = None,
    attribute: Annotated[str | None, Option(metavar="NAME", help="Default: the first.")] = None,
    pair: Annotated[int, Option(metavar="N", help="Which test pair to show the neighbours of.")] = 1,
    features: Features = None,
    out: Annotated[Path, Option("--out", "-o", metavar="DIR", help="Folder for the pictures.")] = Path(
        "vcbench-explained"
    ),
    plugins: Plugins = None,
) -> None:
    """Draw a test pair beside the training pairs that local methods chose, and where two methods disagree.

    \b
      vcbench explain -d pubfig --attribute Smiling --pair 7
      vcbench explain -d my-study -m auto -m global
    """
    from vcbench.console import remark

    for picture in vcbench.explain(
        dataset,
        methods or (),
        attribute=attribute,
        features=features,
        pair=pair,
        out=out,
        plugins=plugins or (),
        **layout,
    ):
        remark(f"Drew {picture}.")


def _refuse_other_file(out: Path | None, header: str) -> None:
    """A slip in --out must not replace someone's judgements."""
    if out is not None and out.is_file() and out.stat().st_size:
        with out.open("rb") as file:
            if file.read(len(header)) != header.encode():
                raise vcbench.InputError(f"{out} holds something else, and is left as it is. Choose another --out.")


def _deliver(table: "pd.DataFrame", out: Path | None) -> None:
    from vcbench.console import remark
    from vcbench.files import replacing, write_csv

    rows = table.itertuples(index=False, name=None)
    if out is None:
        write_csv(sys.stdout, table.columns, rows)
        return
    with replacing(out) as file:
        write_csv(file, table.columns, rows)
    remark(f"Wrote {len(table):,} rows to {out}.")
