"""How numbers and boards are put into words, the same in every format."""

from collections import Counter
from statistics import fmean

from vcbench.results.board import Board, Row

METRIC_NAMES = {"accuracy": "accuracy", "maa": "maA"}
TIE_NOTE = "1= marks methods that a paired test (Holm, 5%) cannot tell from the best."


def percent(share: float | None, digits: int = 1) -> str:
    return "-" if share is None else f"{100 * share:.{digits}f}"


def duration(seconds: float) -> str:
    for unit, size in (("min", 60), ("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size * (2 if unit == "min" else 0.9995):
            return f"{seconds / size:.{1 if seconds / size < 9.95 else 0}f} {unit}"
    return f"{seconds * 1e9:.0f} ns"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def title(board: Board) -> str:
    dataset, features, task, split, seed = board.key
    return f"{dataset} · {task} · {split} split · features: {features}" + f" · seed {seed}" * bool(seed)


def extent(board: Board) -> str:
    """How many pairs were trained on, tested and left out."""
    sizes = [each for each in board.attributes.values() if each.pairs]
    if not sizes:
        return "Nothing has been run."
    train, test, crossing, repeats = (
        round(fmean(getattr(each, name) for each in sizes))
        for name in ("train_pairs", "test_pairs", "crossing_pairs", "repeats")
    )
    agreements = [each.agreement for each in sizes if each.agreement is not None]
    text = (
        f"{count(len(board.attributes), 'attribute')} × {count(repeats, 'repeat')}: "
        f"{train:,} {'votes' if agreements else 'pairs'} trained on, {test:,} tested, {crossing:,} left out."
    )
    if agreements:
        ceiling = fmean(each.ceiling or 1.0 for each in sizes)
        text += (
            f" The judges' agreement is {percent(fmean(agreements))}%; the ceiling on accuracy is {percent(ceiling)}%."
        )
    return text


def trouble(row: Row) -> str:
    """Why a method has no mean."""
    statuses = Counter(problem.status for problem in row.problems)
    total = len(row.problems) + len(row.results)
    where = ", ".join(f"{status} in {number}" for status, number in statuses.items())
    first = row.worst_problem()
    return f"{where} of {count(total, 'attribute')} ({first.attribute}: {first.cause})"


def is_mute(board: Board, row: Row) -> bool:
    """It is asked about equal pairs, and cannot say so."""
    return board.key.task == "three-way" and not row.says_equal and bool(row.results)


def footnotes(board: Board) -> list[str]:
    notes = [f"{row.method}: {trouble(row)}" for row in board.rows if row.problems]
    if any(is_mute(board, row) for row in board.rows):
        notes.append('* cannot say "equal".')
    if len({hardware for row in board.rows for hardware in row.hardware}) > 1:
        notes.append("The times come from different machines.")
    return [*notes, board.caveat] if board.caveat else notes
