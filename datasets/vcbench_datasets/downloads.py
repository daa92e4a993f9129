"""Where the authors publish each data set. The archives' own checksums are unknown; these are of their files."""

from pathlib import Path

from vcbench import Archive, Download, MissingDataError

_RELATIVE_ATTRIBUTES = "https://filebox.ece.vt.edu/~parikh/relative_attributes/relative_attributes_v2.zip"
_SCENES = (
    "http://people.csail.mit.edu/torralba/code/spatialenvelope/spatial_envelope_256x256_static_8outdoorcategories.zip"
)
_ZAPPOS = "https://vision.cs.utexas.edu/projects/finegrained/utzap50k/"
_ACADEMIC = "It belongs to its authors and is for academic, non-commercial use."

PUBFIG = Download(
    "pubfig",
    f"{_ACADEMIC} It shows real people. Cite Kumar et al. (ICCV 2009) and Parikh and Grauman (ICCV 2011).",
    (Archive(_RELATIVE_ATTRIBUTES, {"*pubfig*/data.mat": "", "*pubfig*/*.jpg": "images"}),),
    {"data.mat": "601bd9b6a46e5fd039c74daa731bd114d2e28d3ae6b9d1950667a0d5cba2e76d"},
)

OSR = Download(
    "osr",
    f"{_ACADEMIC} Cite Oliva and Torralba (IJCV 2001) and Parikh and Grauman (ICCV 2011).",
    (
        Archive(_RELATIVE_ATTRIBUTES, {"*osr*/data.mat": ""}),
        Archive(_SCENES, {"*outdoorcategories*/*.jpg": "images", "*osr*/*.jpg": "images"}, optional=True),
    ),
)

_ZAPPOS_LABELS = {
    "zappos-labels.mat": "ada3c7765f5c3ec42cf882b1990a360dec45d074c8bd1d01fc7f3267ded03eed",
    "zappos-labels-fg.mat": "84dcb9361043b7f00a2642ef628cc5772e9204e1233977020261a58c681c94c1",
    "train-test-splits.mat": "de3a193a7eaa4ef7971814d75acd826138b62e72c203befadf936c808652e496",
    "image-path.mat": "bff60797069a86c71ba6c67c8091a9e5c1dab762b53722633447b3a2d3425b1c",
}

ZAPPOS = Download(
    "zappos",
    f"{_ACADEMIC} Cite Yu and Grauman (CVPR 2014).",
    (
        Archive(f"{_ZAPPOS}ut-zap50k-data.zip", {f"*/{name}": "ut-zap50k-data" for name in _ZAPPOS_LABELS}),
        Archive(
            f"{_ZAPPOS}ut-zap50k-feats.zip",
            {"*/zappos-gist.mat": "ut-zap50k-feats", "*/zappos-color.mat": "ut-zap50k-feats"},
            optional=True,
        ),
        Archive(
            f"{_ZAPPOS}ut-zap50k-images-square.zip",
            {"*square*/*.jpg": "ut-zap50k-images-square"},
            optional=True,
        ),
    ),
    _ZAPPOS_LABELS,
)


def missing(name: str, path: Path) -> MissingDataError:
    return MissingDataError(
        f"{name} is not on disk (no {path}). Run `vcbench fetch {name}`, or point VCBENCH_DATA at a copy."
    )
