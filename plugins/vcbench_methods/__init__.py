"""Built-in comparators, pair featurizers and neighbour metrics."""

from typing import Any

from vcbench import Spec, hookimpl

_RELATIVE = "Parikh and Grauman, Relative Attributes, ICCV 2011"
_LOCAL = "Yu and Grauman, Fine-Grained Visual Comparisons with Local Learning, CVPR 2014"
_OVO = "doi:10.1007/978-3-319-75786-5_7"
_PARTS = {"metric": "neighbor_metrics", "featurizer": "pair_featurizers"}


def _spec(path: str, summary: str, citation: str = "", **defaults: Any) -> Spec:
    return Spec(f"vcbench_methods.{path}", summary, citation, defaults, _PARTS)


@hookimpl
def vcbench_comparators() -> dict[str, Spec]:
    local, vote = "local:LocalRanker", "decomposition:Decomposition"
    rsvm = {"learner": "rsvm", "featurizer": "difference", "intercept": False}
    return {
        "majority": _spec("majority:Majority", "The commonest training label"),
        "global": _spec("linear:GlobalRanker", "One linear ranking SVM", _RELATIVE),
        "rand-pair": _spec(local, "A ranker per query, on K random pairs", _LOCAL, metric=None),
        "local-pair": _spec(local, "A ranker per query, on its K nearest pairs", _LOCAL),
        "fg-local-pair": _spec(local, "local-pair under a learned metric", _LOCAL, metric="itml"),
        "cluster-pair": _spec("clusters:ClusterRanker", "Local rankers, trained ahead of time", _LOCAL),
        "rel-tree": _spec("tree:RankerTree", "RelTree-style tree of rankers", "After Li, Shan and Chen, ACCV 2012"),
        "jnd": _spec("jnd:JustNoticeable", "JND-style Bayesian test for equal", "After Yu and Grauman, ICCV 2015"),
        "lrm-ovo": _spec(vote, "Ridge regressions, one against one", _OVO),
        "lrm-ova": _spec(vote, "Ridge regressions, one against all", _OVO, code="ova"),
        "rsvm-ovo": _spec(vote, "Ranking SVMs, one against one", _OVO, **rsvm),
        "rsvm-ova": _spec(vote, "Ranking SVMs, one against all", _OVO, code="ova", **rsvm),
        "lrm-ecoc": _spec(vote, "Ridge regressions on all six codes", "Allwein et al., JMLR 2000", code="ecoc"),
        "rao-kupper": _spec("rao_kupper:RaoKupper", "Bradley-Terry with a tie margin", "Rao and Kupper, JASA 1967"),
        "kernel-rank": _spec("blend:Blend", "A kernel ranker that also uses equal pairs", levels=0),
        "levels": _spec("blend:Blend", "Compares distributions over levels", ranker=False),
        "auto": _spec("blend:Blend", "A calibrated blend of the last two"),
    }


@hookimpl
def vcbench_pair_featurizers() -> dict[str, Spec]:
    return {
        "concat": _spec("featurizers:Concat", "Both images, side by side"),
        "difference": _spec("featurizers:Difference", "The first image minus the second"),
        "difference-abs": _spec("featurizers:DifferenceAbs", "The difference and its absolute value"),
        "difference-mean": _spec("featurizers:DifferenceMean", "The difference and the mean"),
    }


@hookimpl
def vcbench_neighbor_metrics() -> dict[str, Spec]:
    return {
        "euclidean": _spec("metrics:Euclidean", "The features as they are"),
        "mahalanobis": _spec("metrics:Mahalanobis", "Shrunk inverse covariance"),
        "itml": _spec("itml:ITML", "Information-theoretic metric learning", "Davis et al., ICML 2007"),
    }
