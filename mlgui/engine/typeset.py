"""LaTeX to SVG. A formula takes tens of milliseconds, so the window has this done elsewhere."""

from dataclasses import dataclass
from functools import lru_cache
from xml.etree import ElementTree

SIZE = 16


@dataclass(frozen=True)
class Typeset:
    svg: str  # drawn in black, at `SIZE` pixels
    width: float
    height: float
    ascent: float  # from the top to the baseline


@lru_cache(maxsize=2000)
def typeset(latex: str) -> Typeset:
    import ziamath

    ziamath.config.svg2 = False  # QtSvg cannot draw the symbols of SVG 2
    picture = ziamath.Latex(latex, size=SIZE).svgxml()
    _, top, width, height = map(float, picture.attrib["viewBox"].split())
    return Typeset(ElementTree.tostring(picture, encoding="unicode"), width, height, -top)
