"""What else a typed formula may have meant, where the usual reading of it is wrong."""

import re
from collections.abc import Iterator

from mlgui.course.algebra.spelling import plain

AS_READ = "As it is read, in the preview, that is not it."
BRACKETS = (
    f"{AS_READ} Put brackets round the whole of each denominator, and round all that a function "
    "applies to."
)
RAISE = f"{AS_READ} Put ^ before whatever is raised, as in A^-1, x^2 or X^+."
EXPONENT = f"{AS_READ} Put brackets round the whole of each exponent."
TRANSPOSE = f"{AS_READ} Type ^T for a transpose."
SCALAR_PRODUCT = f"{AS_READ} Type x^T u for a scalar product, and ||x||^2 for a squared length."

# What was typed, what it may stand for, and what to say.
AMBIGUITIES = (
    (r"(?<=[\w)\]])-1", "^-1 ", RAISE),
    (r"(?<=[^\W\d]|[)\]|‖])2", "^2 ", RAISE),
    (r"(?<=[\w)\]])\+", "^+ ", RAISE),
    (r"\be(-[^-+()/]+|-?\([^()]*\))", r"e^(\1)", RAISE),
    (r"\^(\w ?[-+] ?\w)", r"^(\1)", EXPONENT),
    (r"\be\^(-?[^-+()]+)", r"e^(\1)", EXPONENT),
    (r"\be\^(-?[^-+()/]+)", r"e^(\1)", EXPONENT),
    (r"(ln|log|exp|sqrt|√) ?(-?[^-+()/]+/[^-+()]+)", r"\1(\2)", BRACKETS),
    (r"[.^]t|\^[({]t[)}]", "^T ", TRANSPOSE),
    (r"\bt\(([^()]+)\)", r"(\1)^T ", TRANSPOSE),
    (r"\*", "·", SCALAR_PRODUCT),
    (r"(\([^()]*\)|[^\W\d]\w*) ?\^(?:2|\(2\))", r" norm(\1)^2 ", SCALAR_PRODUCT),
    (r"(?<=\d),(?=\d)", ".", f"{AS_READ} Type a point in a decimal, as in 0.5."),
)


def other_meanings(text: str) -> Iterator[tuple[str, str]]:
    """Each with what to say. A habit may show in every place that it could, or in just one."""
    text = plain(text)
    for pattern, meant, advice in AMBIGUITIES:
        places = list(re.finditer(pattern, text))
        if len(places) > 1:
            yield re.sub(pattern, meant, text), advice
        for place in places:
            yield text[: place.start()] + place.expand(meant) + text[place.end() :], advice
