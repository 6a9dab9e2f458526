"""A lesson's text: paragraphs of words, **bold** words, $formulas$ and $$displayed formulas$$."""

import re
from typing import Literal, NamedTuple

from algorithms.core.errors import InputError


class Span(NamedTuple):
    text: str
    kind: Literal["plain", "bold", "formula", "display"] = "plain"


Paragraph = tuple[Span, ...]  # a displayed formula is a paragraph of its own
Prose = tuple[Paragraph, ...]

DISPLAY = re.compile(r"(?<!\\)\$\$(.+?)\$\$", re.DOTALL)
MARKUP = re.compile(r"(?<!\\)\$([^$]+)\$|\*\*(.+?)\*\*")


def parse_prose(text: str) -> Prose:
    paragraphs: list[Paragraph] = []
    for k, block in enumerate(DISPLAY.split(text)):
        if k % 2:
            paragraphs.append((Span(" ".join(block.split()), "display"),))
        else:
            parts = (" ".join(part.split()) for part in re.split(r"\n\s*\n", block))
            paragraphs += [_spans(part) for part in parts if part]
    return tuple(paragraphs)


def formulas_in(prose: Prose) -> list[str]:
    return [s.text for paragraph in prose for s in paragraph if s.kind in ("formula", "display")]


def as_text(prose: Prose) -> str:
    return "\n".join("".join(span.text for span in paragraph) for paragraph in prose)


def _spans(paragraph: str) -> Paragraph:
    spans = []
    for k, text in enumerate(MARKUP.split(paragraph)):
        if not text:
            continue
        if k % 3 == 1:
            spans.append(Span(text, "formula"))
        elif stray := re.search(r"(?<!\\)\$.{0,24}", text):
            raise InputError(
                f"The formula at '{stray[0]}' is never closed. End it with $, or write \\$ for "
                "a dollar sign."
            )
        else:
            spans.append(Span(text.replace(r"\$", "$"), "bold" if k % 3 else "plain"))
    return tuple(spans)
