"""Collect all that is wrong with a folder, so that one run reports it all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from vcbench.console import remark
from vcbench.errors import InputError
from vcbench.pairs import Array

_EXAMPLES = 3


@dataclass
class Problems:
    dropping: Sequence[str] = ()
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(
        self,
        cause: str,
        rows: Array | Sequence[int],
        example: Callable[[int], str],
        advice: str = "",
        drop: str | None = None,
    ) -> None:
        """Report the rows that share a cause. If the user asked to `drop` such rows, they are only counted."""
        if not len(rows):
            return
        size = f"{len(rows):,} row{'s' * (len(rows) != 1)}"
        if drop in self.dropping:
            self.notes.append(f"Dropped {size}: {cause}.")
            return
        advice = f"{advice} Pass --drop {drop} to leave such rows out.".strip() if drop else advice
        lines = [example(row)[:300] for row in rows[:_EXAMPLES]]
        self.errors.append("\n    ".join([f"  {size}: {cause}.", *lines, *([advice] if advice else [])]))

    def conclude(self) -> None:
        """Stop if anything is wrong, and otherwise say what was left out."""
        if self.errors:
            raise InputError("\n".join(["The input has problems:", *self.errors]))
        for note in self.notes:
            remark(note, "yellow")
