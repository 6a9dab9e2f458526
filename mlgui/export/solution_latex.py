"""A worked solution as a LaTeX document, in which the user's text stays text."""

import re
import unicodedata

from algorithms.core.explanation import Working
from algorithms.core.plain_text import LOWERED, RAISED, SYMBOLS
from algorithms.core.solution import Block
from algorithms.core.tables import Table
from mlgui.engine.solution import Document
from mlgui.export.latex import aligned

PREAMBLE = r"""\documentclass{article}
\usepackage[margin=22mm]{geometry}
\usepackage{amsmath,amssymb,graphicx,tikz,iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\else\usepackage{fontspec}\fi
\setlength{\parindent}{0pt}\setlength{\parskip}{1ex}\allowdisplaybreaks
\newsavebox{\wide}
\newcommand{\fitted}[1]{\sbox{\wide}{#1}%
  \ifdim\wd\wide>\linewidth\resizebox{\linewidth}{!}{\usebox{\wide}}\else\usebox{\wide}\fi}
"""
SPECIAL = {c: "\\" + c for c in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\^{}",
    "~": r"\~{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
}
MATHS = {
    sign: "\\" + name for name, sign in SYMBOLS.items() if name.isalpha() and not sign.isascii()
}
MATHS |= {small: f"{{}}^{{{c}}}" for c, small in RAISED.items() if not small.isascii()}
MATHS |= {small: f"{{}}_{{{c}}}" for c, small in LOWERED.items() if not small.isascii()}
MATHS |= {
    "−": "-",
    "⁻": "{}^{-}",
    "ᵀ": r"{}^\top",
    "ˡ": "{}^{l}",
    "‖": r"\|",
    "′": "{}'",
    "√": r"\surd",
    "…": r"\ldots",
    "½": r"\tfrac12",
}
ACCENTS = {"\u0303": r"\tilde", "\u0302": r"\hat", "\u0304": r"\bar"}


def as_latex(document: Document) -> str:
    lines = [rf"\section*{{{escaped(document.title)}}}"]
    for section in document.sections:
        lines += [rf"\subsection*{{{escaped(section.title)}}}", *map(_block, section.blocks)]
    body = "\n\n".join([*lines, document.drawing]).replace(
        "\n\\end{align*}\n\n\\begin{align*}", r" \\[1ex]"
    )
    # pdfLaTeX knows only Latin letters. It gets a code for each of the rest, rather than an error.
    foreign = sorted({ord(letter) for letter in body if ord(letter) > 0xFF})
    codes = "".join(
        rf"\DeclareUnicodeCharacter{{{code:04X}}}{{[U+{code:04X}]}}" for code in foreign
    )
    codes = codes and rf"\ifPDFTeX{codes}\fi % LuaLaTeX can print these, given a font" + "\n"
    return f"{PREAMBLE}{codes}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


def escaped(text: str) -> str:
    def one(found: re.Match[str]) -> str:
        letter, accent = found[1], found[2]
        if accent and letter.isascii() and letter.isalpha():
            return f"${ACCENTS[accent]}{{{letter}}}$"
        if letter in MATHS:
            return rf"\ensuremath{{{MATHS[letter]}}}"
        return SPECIAL.get(letter, letter) if letter.isprintable() else " "

    return re.sub(
        f"(.)([{''.join(ACCENTS)}]?)", one, unicodedata.normalize("NFC", text), flags=re.DOTALL
    )


def _block(block: Block) -> str:
    if isinstance(block, Working):
        return f"\\begin{{align*}}\n{aligned(block)}\n\\end{{align*}}"
    if not isinstance(block, Table):
        return escaped(block)
    rows = [" & ".join(map(escaped, row)) + r" \\" for row in (block.headings, *block.rows)]
    grid = [
        rf"\begin{{tabular}}{{{'r' * len(block.headings)}}}",
        rows[0] + r" \hline",
        *rows[1:],
        r"\end{tabular}",
    ]
    table = "\\fitted{" + "\n".join(grid) + "}" if block.headings else ""
    return "\n\n\\nopagebreak ".join(
        filter(None, [escaped(block.title), table, escaped(block.note)])
    )
