"""A step's working as LaTeX."""

from algorithms.core.arithmetic import balanced
from algorithms.core.explanation import Explanation, Working
from algorithms.core.plain_text import plain
from mlgui.export.source import packed, remark

LINE = 90  # characters of source that still fit across a page


def working_latex(explanation: Explanation, step: int, units: str = "") -> str:
    """The words go in comments, since they hold users' text and symbols that LaTeX lacks."""
    words = (f"Step {step:,}: {explanation.title}", explanation.text, units)
    lines = [line for text in words for line in remark(text, "%")]
    if explanation.working:
        rows = " \\\\[1ex]\n".join(map(aligned, explanation.working))
        lines += [r"\begin{align*}", rows, r"\end{align*}"]
    return "\n".join(lines) + "\n"


def as_document(latex: str) -> str:
    opening = "\\documentclass{article}\n\\usepackage{amsmath,amssymb}\n\\begin{document}\n"
    return opening + latex + "\\end{document}\n"


def aligned(working: Working) -> str:
    numbers = " \\\\\n    &\\quad ".join(packed(_terms(working), LINE))
    sides = [side for side in (working.formula, numbers, working.result) if side]
    joint = " = " if sum(map(len, sides)) < LINE else " \\\\\n    &= "
    return f"  {working.name} &{working.relation} {joint.join(sides)}"


def _terms(working: Working) -> list[str]:
    """A short product stays on one line."""
    terms: list[str] = []
    for piece in map(balanced, working.numbers):
        if piece.startswith(r"\cdot") and len(plain(terms[-1]) + plain(piece)) < LINE / 2:
            terms[-1] += f" {piece}"
        else:
            terms.append(piece)
    return terms
