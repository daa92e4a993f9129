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
    }
