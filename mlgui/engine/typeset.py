"""LaTeX to SVG. A formula takes tens of milliseconds, so the window has this done elsewhere."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from xml.etree import ElementTree

from mlgui.engine.worker import Service

SIZE = 16
# A minus that opens an expression is a sign, which ziamath would space like a subtraction.
SIGN = re.compile(r"(^|\(|\[|&|\\\\|=|,|\{pmatrix\}|\\frac\{|\}\{|\^\{|\\sqrt\{)\s*-")


class Typeset(NamedTuple):
    svg: str  # drawn in black, at `SIZE` pixels
    width: float
    height: float
    ascent: float  # from the top to the baseline


@lru_cache(maxsize=2000)
def typeset(latex: str) -> Typeset:
    import ziamath

    ziamath.config.svg2 = False  # QtSvg cannot draw the symbols of SVG 2
    # Its columns stand so close that a row (0.5 0) would read as 0.50.
    spaced = SIGN.sub(r"\1\\text{−}", latex).replace(" & ", r" \; & ")
    picture = ziamath.Latex(spaced, size=SIZE).svgxml()
    picture.set("stroke-width", "0")  # or a PDF outlines every glyph, which makes it look bold
    _, top, width, height = map(float, picture.attrib["viewBox"].split())
    return Typeset(ElementTree.tostring(picture, encoding="unicode"), width, height, -top)


class TypesetService(Service):
    def answer(self, message: str) -> Iterator[tuple[str, Typeset | None]]:
        try:
            yield message, typeset(message)
        except Exception:  # the parser has no one kind of error; the source is shown instead
            yield message, None
