"""Built-in image features."""

from vcbench import Spec, hookimpl


@hookimpl
def vcbench_image_features() -> dict[str, Spec]:
    return {
        "gist": Spec(
            "vcbench_vision.gist:Gist",
            "GIST of each RGB channel, and a Lab colour histogram",
            "Oliva and Torralba, IJCV 2001",
            revision="1",
        ),
        "dinov2": Spec(
            "vcbench_vision.deep:Transformer",
            "Frozen DINOv2 (needs the `deep` extra)",
            "Oquab et al., TMLR 2024",
            {"model": "facebook/dinov2-small"},
            revision="1",
        ),
        "siglip": Spec(
            "vcbench_vision.deep:Transformer",
            "Frozen SigLIP (needs the `deep` extra)",
            "Zhai et al., ICCV 2023",
            {"model": "google/siglip-base-patch16-224", "grid": 1},
            revision="1",
        ),
    }
