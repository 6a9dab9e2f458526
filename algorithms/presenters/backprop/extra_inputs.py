"""The extra inputs in letters and in numbers. They are numbered on from the columns."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from algorithms.core.arithmetic import Expression, num, sin, symbol
from algorithms.core.arrays import Floats
from algorithms.core.equation import input_names
from algorithms.core.explanation import Working, work
from algorithms.core.tables import input_letters
from algorithms.core.value_tables import network_inputs
from algorithms.core.wording import subscript
from algorithms.learners.backprop.inputs import Extras

MOST_WRITTEN = 9


def written(x: Sequence[Expression], extras: Extras) -> list[Expression]:
    """Every input, in the order of the first layer's rows."""
    inputs = list(x)
    if "squares" in extras:
        inputs += (each**2 for each in x)
    if "products" in extras:
        inputs += (a * b for a, b in combinations(x, 2))
    if "sines" in extras:
        inputs += map(sin, x)
    return inputs


def lines(inputs: Floats, p: int, extras: Extras) -> Iterator[Working]:
    """How one point's extra inputs follow from its first `p`."""
    if len(inputs) - p > MOST_WRITTEN:
        return
    letters = written([symbol(name) for name in input_names(p)], extras)
    numbers = written([num(value) for value in inputs[:p]], extras)
    for i in range(p, len(inputs)):
        yield work(f"x_{{{i + 1}}}", letters[i].latex(3), numbers[i], inputs[i])


def in_words(p: int, extras: Extras) -> str:
    names = network_inputs(input_letters(p), extras)[p:]
    if len(names) > MOST_WRITTEN:
        return f"After the {p:,} columns, its inputs are their {' and '.join(extras)}. "
    listed = ", ".join(f"x{subscript(i)} = {name}" for i, name in enumerate(names, p + 1))
    return f"It also takes {listed}. " * bool(names)
