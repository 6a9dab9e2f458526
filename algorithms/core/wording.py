"""Numbers as they read in a sentence."""

import math
import re
from collections.abc import Iterable

DIGITS = 3
# The spaces round a sign, between two coordinates, and before the number of a point or the like.
JOINTS = re.compile(
    r" (?=[=≈≤≥<>←→+−/] )|(?<= [=≈≤≥<>←→+−/]) |(?<=\d,) (?=−?[\d.]+\))"
    r"|(?<=[Pp]oint) (?=\d)| (?=ln\()"
)


def decimal(value: float, digits: int = DIGITS) -> str:
    """`value` to `digits` significant figures, in a form that `float` reads back.

    A short exact decimal such as 1.125 is kept whole, and so are the digits before the point.
    """
    if value == 0:
        return "0"
    short = float(f"{value:.5g}")
    exact = abs(short - value) <= 1e-13 * abs(value)
    if exact and digits < 13:
        value, digits = short, max(digits, 5)
    power = int(f"{value:.{digits - 1}e}".partition("e")[2])
    if -4 <= power < 10:
        text, exponent = f"{value:.{max(digits - 1 - power, 0)}f}", ""
    else:
        text, exponent = f"{value:.{digits - 1}e}".partition("e")[0], f"e{power}"
    # Trailing zeros say that a number was rounded, so an exact one drops them.
    if "." in text and abs(float(text + exponent) - value) <= 1e-13 * abs(value):
        text = text.rstrip("0").rstrip(".")
    return text + exponent


def show(value: float, digits: int = DIGITS) -> str:
    """A number for the screen, with a true minus sign."""
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text, _, power = decimal(float(value), digits).partition("e")
    if power:
        text += "×10" + superscript(power)
    return text.replace("-", "−")


def figures_apart(values: Iterable[float], least: int = DIGITS, most: int = 10) -> int:
    """The fewest figures that tell apart as many of the values as `most` would."""
    own = set(values)
    distinct = len({show(value, most) for value in own})
    return next(n for n in range(least, most + 1) if len({show(v, n) for v in own}) >= distinct)


def show_apart(first: float, second: float) -> tuple[str, str]:
    """Two numbers with enough figures to tell them apart, if seven will do."""
    digits = figures_apart((first, second), most=7)
    return show(first, digits), show(second, digits)


def show_point(values: Iterable[float]) -> str:
    numbers = list(values)
    parts = [show(value) for value in (numbers if len(numbers) <= 12 else numbers[:3])]
    parts += ["…", show(numbers[-1])] if len(parts) < len(numbers) else []
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def unbroken(text: str) -> str:
    """The text with no-break spaces in its mathematics, so that no line ends in "b ="."""
    text = JOINTS.sub("\N{NO-BREAK SPACE}", text)
    return re.sub(r"(?<=\S/)(?=\S)", "\N{WORD JOINER}", text)


def shortened(name: object, most: int) -> str:
    """A long name loses its middle, since names that begin alike tend to differ at the end."""
    text, tail = str(name), most // 3
    return text if len(text) <= most else f"{text[: most - tail - 1]}…{text[-tail:]}"


def signed(t: float) -> str:
    return "+1" if t > 0 else "−1"


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def superscript(text: object) -> str:
    return str(text).translate(str.maketrans("-0123456789()", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾"))


def count(number: float, noun: str, plural: str = "") -> str:
    """For example "1 point" or "3 points"."""
    return f"{int(number):,} {noun if number == 1 else plural or noun + 's'}"
