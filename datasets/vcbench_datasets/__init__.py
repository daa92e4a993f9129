"""Built-in data sets."""

from vcbench import Spec, hookimpl
from vcbench_datasets import downloads


@hookimpl
def vcbench_datasets() -> dict[str, Spec]:
    return {
        "digits": Spec("vcbench_datasets.digits:load", "Handwritten digits, with simulated labels (embedded)"),
        "shapes": Spec("vcbench_datasets.shapes:load", "Drawn shapes, with simulated labels (embedded)"),
        "zappos-1": Spec("vcbench_datasets.zappos:load_coarse", "Shoes, coarse pairs", download=downloads.ZAPPOS),
        "zappos-2": Spec("vcbench_datasets.zappos:load_fine", "Shoes, fine-grained pairs", download=downloads.ZAPPOS),
        "osr": Spec("vcbench_datasets.relative:load_osr", "Outdoor scenes", download=downloads.OSR),
        "pubfig": Spec("vcbench_datasets.relative:load_pubfig", "Faces of public figures", download=downloads.PUBFIG),
    }
