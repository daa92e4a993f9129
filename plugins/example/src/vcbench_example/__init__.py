"""One of everything. Each hook only names things; their modules are imported on first use."""

from vcbench import Spec, hookimpl


@hookimpl
def vcbench_datasets() -> dict[str, Spec]:
    return {"stripes": Spec("vcbench_example.stripes:load", "Drawn stripes, with simulated labels")}


@hookimpl
def vcbench_image_features() -> dict[str, Spec]:
    return {"spectrum": Spec("vcbench_example.spectrum:Spectrum", "Energy in rings of spatial frequency")}


@hookimpl
def vcbench_pair_featurizers() -> dict[str, Spec]:
    return {"contrast": Spec("vcbench_example.parts:Contrast", "The difference, relative to the sum")}


@hookimpl
def vcbench_neighbor_metrics() -> dict[str, Spec]:
    return {"relevance": Spec("vcbench_example.parts:Relevance", "Features weighted by their link to the label")}


@hookimpl
def vcbench_comparators() -> dict[str, Spec]:
    return {
        "extra-trees": Spec(
            "vcbench_example.trees:ExtraTrees",
            summary="Extremely randomised trees on pairs and their mirrors",
            citation="Geurts, Ernst and Wehenkel, Machine Learning, 2006",
        )
    }
