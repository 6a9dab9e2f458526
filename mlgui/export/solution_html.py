"""A worked solution as one web page. Browsers typeset its MathML, so it needs no script."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape

from algorithms.core.explanation import Working
from algorithms.core.plain_text import plain
from algorithms.core.solution import Block
from algorithms.core.tables import Table
from mlgui.engine.solution import Document
from mlgui.export.player import mathml
from mlgui.panels.passages import table_rows
from mlgui.panels.working import pieces

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em }
h2 { font-size: 1.15em; margin-top: 1.8em }
.line { margin: 0.6em 0 0.6em 1.5em; text-indent: -1em; line-height: 2.2 }
.line math { text-indent: 0; math-style: normal; font-size: 1.1em }
mtable.matrix { margin: 0 2px; border: solid; border-width: 0 1px; border-radius: 6px / 14px }
.table { overflow-x: auto; margin: 1em 0 }
th, td { padding: 0.1em 0.7em; text-align: right; border-bottom: 1px solid #ddd }
table { border-collapse: collapse } caption { text-align: left; white-space: nowrap }
img { max-width: 100%; width: 640px }
"""


def as_html(document: Document) -> str:
    title = escape(document.title)
    lines = ['<!doctype html><html lang="en"><meta charset="utf-8">']
    lines += ['<meta name="viewport" content="width=device-width, initial-scale=1">']
    lines += [f"<title>{title}</title><style>{STYLE}</style><h1>{title}</h1>"]
    for section in document.sections:
        lines += [f"<h2>{escape(section.title)}</h2>", *map(_block, section.blocks)]
    source = f"data:image/png;base64,{b64encode(document.picture).decode()}"
    return "\n".join([*lines, f'<img alt="The points and the model" src="{source}">', "</html>\n"])


def _spaced(parts: Sequence[str]) -> str:
    """A browser takes an operator that opens a formula for a sign, and leaves no space after it."""
    return (r" \; " if parts[0] in ("+", r"\text{−}", r"\cdot") else " ").join(parts)


def _block(block: Block) -> str:
    if isinstance(block, Working):
        parts = (mathml(_spaced(piece.parts)) for piece in pieces(block, numbers=True))
        words = escape(plain(block.latex()))
        return f'<div class="line" role="math" aria-label="{words}">{" ".join(parts)}</div>'
    if isinstance(block, Table):
        table = f"<table><caption>{escape(block.title)}</caption>{table_rows(block)}</table>"
        return f'<div class="table">{table}{escape(block.note)}</div>'
    return f"<p>{escape(block)}</p>"
