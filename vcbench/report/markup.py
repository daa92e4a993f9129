"""Tables in Markdown and LaTeX, in which a user's text stays text."""

import re
from collections.abc import Iterable, Sequence

_LATEX = {char: f"\\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # or the \\ before it would read an option
    "]": "{]}",
    "*": "{*}",
    "·": r"\textperiodcentered{}",
}
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def markdown_text(text: str) -> str:
    one_line = " ".join(text.split())
    return re.sub(r"[\\`*_\[\]|~$#<>&]", lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), one_line)


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in " ".join(text.split()))


def markdown_table(headings: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> str:
    """From cells that are already escaped."""
    rules = ["---"] * text_columns + ["--:"] * (len(headings) - text_columns)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (headings, rules, *rows))


def latex_table(caption: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """From cells that are already escaped. It needs the booktabs and graphicx packages."""
    head, *body = (f"{' & '.join(cells)} \\\\" for cells in (headings, *rows))
    lines = [
        r"\begin{table*}",
        r"\centering",
        rf"\caption{{{caption}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{l{'r' * (len(headings) - 1)}}}",
        *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}}",
        r"\end{table*}",
    ]
    return "\n".join(lines)
