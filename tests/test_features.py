import shutil
import tracemalloc
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.io import loadmat

import vcbench
from helpers import cli
from vcbench import InputError, image_features, read_image
from vcbench.feature_cache import BATCH, cached_features
from vcbench.features import compute_features
from vcbench.registry import Registry
from vcbench_vision.color import srgb_to_lab

PICTURE = np.zeros((12, 20, 3), np.uint8)
PICTURE[:6, :10], PICTURE[6:, :5], PICTURE[:, 15:] = (255, 0, 0), (0, 0, 255), (255, 255, 255)
GREY = PICTURE[..., 0] // 3

COUNTING = """
import numpy as np, vcbench
from pathlib import Path

class Brightness:
    def __init__(self, power=1):
        self.power = power
    def transform(self, images):
        if Path("fail").exists() and Path("seen").read_text():
            raise KeyboardInterrupt
        with Path("seen").open("a") as log:
            log.write("." * len(images))
        return [[np.mean(vcbench.read_image(image)) ** self.power] for image in images]

@vcbench.hookimpl
def vcbench_image_features():
    return {"brightness": Brightness}
"""


def saved(image, name="image.png", **options):
    image.save(name, **options)
    return np.asarray(read_image(name))


def test_each_kind_of_image_gives_what_it_shows():
    colour, grey = Image.fromarray(PICTURE), np.dstack([GREY] * 3)
    assert np.array_equal(saved(Image.fromarray(GREY)), grey)
    assert np.array_equal(saved(Image.fromarray(GREY.astype(np.uint16) * 257)), grey)
    assert np.array_equal(saved(Image.fromarray(GREY.astype(np.float32) / 255), "float.tif"), grey)
    assert np.array_equal(saved(colour.convert("P")), PICTURE)
    assert np.array_equal(saved(colour.convert("CMYK"), "print.tif"), PICTURE)

    opaque = (PICTURE < 255).any(axis=2)
    hidden_black = np.dstack([PICTURE * opaque[..., None], 255 * opaque]).astype(np.uint8)
    assert np.array_equal(saved(Image.fromarray(hidden_black)), PICTURE)

    turned = Image.Exif()
    turned[0x0112] = 6
    assert np.array_equal(saved(colour.rotate(90, expand=True), exif=turned), PICTURE)


@pytest.mark.parametrize("content", [None, b"", b"not an image", "cut short"])
def test_a_bad_image_is_named(content):
    if content == "cut short":
        Image.effect_noise((200, 200), 50).save("bad.jpg")
        content = Path("bad.jpg").read_bytes()[:2000]
    if content is not None:
        Path("bad.jpg").write_bytes(content)
    with pytest.raises(InputError, match=r"bad\.jpg"):
        cached_features("gist", [PICTURE, "bad.jpg"])


def test_lab_of_known_colours():
    colours = np.array([[255, 255, 255], [255, 0, 0], [0, 0, 255]], np.uint8)
    expected = [[100, 0, 0], [53.24, 80.09, 67.20], [32.30, 79.19, -107.86]]
    assert srgb_to_lab(colours) == pytest.approx(np.array(expected), abs=0.05)


def test_gist_finds_where_and_which_way_stripes_run():
    pixels = np.full((64, 64), 128, np.uint8)
    pixels[:16, 48:] = 128 + 100 * np.cos(2 * np.pi * 0.3 * np.arange(16))
    (row,) = image_features("gist").transform([pixels])
    assert row.shape == (990,)
    assert np.unravel_index(row[:320].argmax(), (20, 4, 4)) == (0, 3, 0)  # filter, block column, block row
    assert row[960:].sum() == pytest.approx(1)


def test_grey_gist_matches_matlab(real_data):
    reference = loadmat(Path(real_data, "reference", "pubfig_lmgist.mat"))["gistandlab_Mat"][::20, :512]
    gist = image_features("gist", size=256, orientations=(8, 8, 8, 8), color=False, bins=0)
    ours = gist.transform(vcbench.load_dataset("pubfig").images[::20])
    assert np.abs(ours - reference).max() < 1e-3 * reference.max()


@pytest.fixture
def extract():
    Path("counting.py").write_text(COUNTING)
    Path("seen").touch()

    def run(images, name="brightness"):
        before = len(Path("seen").read_text())
        with Registry(["counting.py"]).active():
            return cached_features(name, images)[0].ravel().tolist(), len(Path("seen").read_text()) - before

    return run


def test_the_cache_follows_content_settings_and_code(extract):
    Image.new("L", (4, 4), 10).save("a.png")
    assert extract(["a.png"]) == ([10], 1)
    assert extract([shutil.copy("a.png", "b.png"), "a.png"]) == ([10, 10], 0)
    Image.new("L", (4, 4), 20).save("a.png")
    assert extract(["a.png", "b.png"]) == ([20, 10], 1)
    assert extract(["a.png"], "brightness[power=2]") == ([400], 1)
    Path("counting.py").write_text(COUNTING.replace("** self", "+ self"))
    assert extract(["a.png"]) == ([21], 1)


def test_an_interrupted_extraction_resumes(extract):
    images = [np.full((4, 4), level, np.uint8) for level in range(100)]
    Path("fail").touch()
    with pytest.raises(KeyboardInterrupt):
        extract(images)
    Path("fail").unlink()
    assert extract(images) == (list(range(100)), 100 - BATCH)


def test_memory_stays_flat_as_images_grow_in_number(extract):
    peaks = []
    for numbers in (range(40), range(40, 440)):
        for number in numbers:
            Image.effect_noise((400, 400), 50).save(f"{number}.bmp")
        tracemalloc.start()
        extract([f"{number}.bmp" for number in numbers])
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 40 * 400**2  # a tenth of the added images


def test_joined_features_are_at_one_scale():
    joined = compute_features(vcbench.load_dataset("shapes"), "authors + gist[size=16]")
    assert joined.name == "authors+gist[size=16]"
    assert [part.var(axis=0).sum() for part in np.hsplit(joined.matrix, [6])] == pytest.approx([1, 1], 1e-3)


def test_without_the_extra_a_message_says_what_to_install():
    Path("sitecustomize.py").write_text("import sys; sys.modules['torch'] = None")
    done = cli("compare", "-d", "shapes", "--features", "dinov2", status=2, PYTHONPATH=str(Path.cwd()))
    assert 'pip install ".[deep]"' in done.text


@pytest.mark.skipif(not find_spec("transformers"), reason="needs the deep extra")
@pytest.mark.parametrize("family", ["Dinov2", "Siglip"])
def test_deep_features_match_the_networks_own_output(family):
    import torch
    import transformers

    sizes = {"hidden_size": 16, "num_hidden_layers": 4, "num_attention_heads": 2, "patch_size": 8, "image_size": 32}
    text = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    settings = sizes if family == "Dinov2" else {"vision_config": sizes, "text_config": text}
    pixels = np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8)
    Path("model").mkdir()
    Path("model/preprocessor_config.json").write_text('{"image_mean": [0.5, 0.4, 0.3], "image_std": [0.2, 0.2, 0.2]}')
    for seed in (0, 1):  # The second set of weights replaces the first in the same folder.
        torch.manual_seed(seed)
        network = getattr(transformers, f"{family}Model")(getattr(transformers, f"{family}Config")(**settings)).eval()
        network.save_pretrained("model")
        given = torch.tensor((pixels / 255 - [0.5, 0.4, 0.3]) / 0.2).float().permute(2, 0, 1)[None]
        pooled = getattr(network, "vision_model", network)(given).pooler_output[0].detach().numpy()
        (row,), _ = cached_features("dinov2[model=model,size=32,precision=float32]", [pixels])
        assert row.shape == (6 * 16,)
        assert row[:16] == pytest.approx(pooled / np.linalg.norm(pooled), abs=1e-4)
