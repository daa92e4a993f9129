"""The errors that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input or usage. The command line prints the message alone and exits with 2."""


class MissingDataError(InputError):
    """A data set is not on disk. `--all` leaves it out and prints the message."""


class LimitError(ValueError):
    """The input is past a method's stated limit. The job is `skipped`, which is no failure."""


def unknown(what: str, name: str, valid: Iterable[str]) -> InputError:
    """The error for a mistyped name: a guess, and every valid choice."""
    choices = sorted(valid)
    guess = "".join(f" Did you mean {close!r}?" for close in get_close_matches(name, choices, n=1))
    return InputError(f"Unknown {what}: {name!r}.{guess} Valid: {', '.join(choices) or 'none'}.")


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")
