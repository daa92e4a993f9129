"""The contract that built-ins pass, for `vcbench check` and for a plugin's own tests.

@pytest.mark.parametrize("check", vcbench.testing.checks("my-method"), ids=str)
def test_contract(check):
    check()
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vcbench.factories import build
from vcbench.hooks import KINDS
from vcbench.registry import Entry, Registry, current_registry
from vcbench.selector import Selector
from vcbench.testing import comparators, datasets, parts
from vcbench.testing.subject import Broken, NotApplicable, Rule, Subject

__all__ = ["Broken", "Check", "checks"]

_CONTRACTS: dict[str, list[Rule]] = {
    "comparators": comparators.CONTRACT,
    "pair_featurizers": parts.FEATURIZER_CONTRACT,
    "neighbor_metrics": parts.METRIC_CONTRACT,
    "image_features": parts.IMAGE_CONTRACT,
    "datasets": datasets.CONTRACT,
}


@dataclass(frozen=True)
class Check:
    """Calling it raises `Broken`, with what to fix, or returns why it did not apply, if so."""

    entry: Entry
    selector: str
    registry: Registry
    rule: Rule

    @property
    def title(self) -> str:
        return self.rule.__name__.replace("_", " ")

    def __str__(self) -> str:
        return f"{self.selector} {self.title}"

    def __call__(self) -> str | None:
        def make() -> Any:
            return build(self.entry.kind, self.selector, seed=0)

        try:
            with self.registry.active():
                self.rule(Subject(make, self.entry.spec))
        except NotApplicable as reason:
            return str(reason)
        except Broken:
            raise
        except Exception as error:
            advice = " ".join((self.rule.__doc__ or "").split())
            raise Broken(f"The {KINDS[self.entry.kind]} raised {type(error).__name__}: {error}\n{advice}") from error
        return None


def checks(name: str, plugins: Iterable[str | Path] = ()) -> list[Check]:
    """Every check for the comparator, featurizer, metric, image features or data set of this name."""
    registry = Registry(files) if (files := list(plugins)) else current_registry()
    selector = Selector.parse(name, [known for kind in KINDS for known in registry.names(kind)])
    return [
        Check(entry, selector.label, registry, rule)
        for entry in registry.everything_named(selector.name)
        for rule in _CONTRACTS[entry.kind]
    ]
