"""Archives in the official layout, from a server on loopback."""

import io
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat

import vcbench
from helpers import cli

LABELS = "relative_attributes_v2.zip"
SCENES = "spatial_envelope_256x256_static_8outdoorcategories"
NAMES = [f"coast_{number}.jpg" for number in range(6)]


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *details):
        pass


@pytest.fixture
def mirror(tmp_path):
    (tmp_path / "served").mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path / "served")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield ["--mirror", f"http://127.0.0.1:{server.server_port}"]
        server.shutdown()


def write_zip(name, members):
    with zipfile.ZipFile(Path("served", name), "w") as archive:
        for path, content in members.items():
            archive.writestr(path, content)


def serve_made_up_scenes(names=NAMES):
    table, picture = io.BytesIO(), io.BytesIO()
    variables = {"feat": np.eye(6), "im_names": np.array(NAMES, object), "class_labels": np.uint8([1, 1, 1, 2, 2, 2])}
    variables |= {"attribute_names": np.array(["open", "near"], object), "used_for_training": np.uint8([1, 0] * 3)}
    savemat(table, variables | {"relative_ordering": np.uint8([[1, 2], [2, 1]])})
    Image.new("RGB", (4, 4)).save(picture, "JPEG")
    members = {f"relative_attributes/{name}/data.mat": table.getvalue() for name in ("osr", "pubfig")}
    members["relative_attributes/pubfig/images/a.jpg"] = picture.getvalue()
    write_zip(LABELS, members | {"__MACOSX/relative_attributes/osr/._data.mat": b"shadow"})
    write_zip(f"{SCENES}.zip", {f"{SCENES}/{name}": picture.getvalue() for name in names})


def installed():
    return sorted(path.name for path in Path("data").iterdir()) if Path("data").exists() else []


def test_a_download_gives_a_data_set_that_loads(mirror):
    serve_made_up_scenes()
    assert "academic, non-commercial" in cli("fetch", "osr", *mirror).text
    dataset = vcbench.load_dataset("osr")
    assert dataset.attributes["open"].labels[:5].tolist() == [0, 0, -1, -1, -1]
    assert not dataset.card.caveat
    assert "already on disk" in cli("fetch", "osr", *mirror).text
    cli("fetch", "osr", *mirror, "--force")
    assert [name[:7] for name in installed()] == ["osr", "osr.old"]


@pytest.mark.parametrize(
    ("fault", "message"),
    [("absent", "--from"), ("cut short", "whole zip"), ("incomplete", "2 images of osr are missing")],
)
def test_a_bad_download_leaves_nothing_and_can_be_retried(mirror, fault, message):
    serve_made_up_scenes(NAMES[:4] if fault == "incomplete" else NAMES)
    scenes = Path("served", f"{SCENES}.zip")
    if fault == "absent":
        scenes.unlink()
    elif fault == "cut short":
        scenes.write_bytes(scenes.read_bytes()[:500])
    assert message in cli("fetch", "osr", *mirror, status=2).text
    assert installed() == []
    serve_made_up_scenes()
    cli("fetch", "osr", *mirror)


def test_a_wrong_hash_is_refused(mirror):
    serve_made_up_scenes()
    assert "SHA-256" in cli("fetch", "pubfig", *mirror, status=2).text
    assert installed() == []


def test_a_copy_may_be_an_archive_or_a_folder_and_is_kept(mirror):
    serve_made_up_scenes()
    cli("fetch", "osr", "--from", f"served/{LABELS}")
    assert vcbench.load_dataset("osr").images is None
    cli("fetch", "osr", "--from", "served", "--force")
    assert len(vcbench.load_dataset("osr").images) == 6
    assert len(list(Path("served").iterdir())) == 2


def test_real_files_pass_their_hashes(real_data, tmp_path, monkeypatch):
    originals = {name: vcbench.load_dataset(name).digest for name in ("pubfig", "zappos-2")}
    monkeypatch.setenv("VCBENCH_DATA", str(tmp_path / "data"))
    for name, digest in originals.items():
        cli("fetch", name, "--from", real_data)
        assert vcbench.load_dataset(name).digest == digest

    features = Path("data/zappos/ut-zap50k-feats")
    features.mkdir()
    savemat(features / "zappos-gist.mat", {"gistfeats": np.arange(50025.0)[:, None] * [1, 1]})
    savemat(features / "zappos-color.mat", {"colorfeats": np.zeros((50025, 3))})
    dataset = vcbench.load_dataset("zappos-1")
    # The first row of the published labels compares images 1694 and 20316, counting from 1.
    assert dataset.features[dataset.attributes["open"].index[0]].tolist() == [
        [1693] * 2 + [0] * 3,
        [20315] * 2 + [0] * 3,
    ]
