"""Works a formula out at given values of its symbols."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.errors import InputError
from mlgui.course.algebra.operations import (
    CONSTANTS,
    OF_ONE,
    OF_TWO,
    OPERATORS,
    ShapeError,
    add,
    as_stored,
    as_value,
    divide,
)
from mlgui.course.algebra.spelling import as_shown
from mlgui.course.algebra.tree import Node, Symbols, name_of

MOST_STEPS = 30_000  # of one evaluation; sums inside sums could otherwise take for ever
NUDGE = 1e-4  # for central differences

Indices = Mapping[str, int]  # the letters of the sums in hand, counted from 0


@dataclass(frozen=True, eq=False)
class Values:
    """A value for each symbol. One that is not given follows from its definition."""

    symbols: Symbols
    given: Mapping[str, Floats]
    _derived: dict[str, Floats] = field(default_factory=dict, init=False)

    def replacing(self, key: str, value: Floats) -> "Values":
        return replace(self, given={**self.given, key: value})

    def of(self, node: Node, seen: list[Floats] | None = None, at: Indices | None = None) -> Floats:
        """A number or a matrix, perhaps not finite. `seen` gains the value of each part of it."""
        with np.errstate(all="ignore"):
            return _Evaluation(self, [MOST_STEPS], seen).value(node, at or {})

    def table(self, node: Node, letters: tuple[str, ...]) -> Floats:
        """As a symbol holds it: with an axis in front for each of these letters."""
        with np.errstate(all="ignore"):
            return _Evaluation(self, [MOST_STEPS]).table(node, letters, {})


@dataclass
class _Evaluation:
    values: Values
    steps: list[int]  # how many are left, shared with the evaluations that this one starts
    seen: list[Floats] | None = None

    def value(self, node: Node, at: Indices) -> Floats:
        self.steps[0] -= 1
        if self.steps[0] < 0:
            raise InputError("That is too much to work out. Use fewer sums inside sums.")
        if node.op in OPERATORS:
            result = OPERATORS[node.op](*(self.value(part, at) for part in node.parts))
        elif node.op == "number":
            result = float(node.text)
        elif node.op == "symbol":
            result = (whole := self._stored(node.text))[self._place(node, whole, at)]
        elif node.op == "sum":
            result = self._sum(node, at)
        elif node.op == "call":
            result = self._call(node, at)
        elif node.op == "matrix":
            result = self._matrix(node, at)
        else:
            raise InputError("Fill in the □.")
        value = as_value(result)
        if self.seen is not None:
            self.seen.append(value)
        return value

    def table(self, node: Node, letters: tuple[str, ...], at: Indices) -> Floats:
        if not letters:
            return as_stored(self.value(node, at))
        places = range(self._extent(node, letters[0]))
        return np.array([self.table(node, letters[1:], {**at, letters[0]: k}) for k in places])

    def _under(self, values: Values) -> "_Evaluation":
        return _Evaluation(values, self.steps)

    def _stored(self, key: str) -> Floats:
        values = self.values
        if key in values.given:
            return values.given[key]
        if key not in values.symbols:
            return np.array(CONSTANTS[key])
        if key not in values._derived:
            if (symbol := values.symbols[key]).definition is None:
                raise InputError(f"{as_shown(symbol.name, symbol.letters)} has no value.")
            values._derived[key] = self._under(values).table(symbol.definition, symbol.letters, {})
        return values._derived[key]

    def _place(self, node: Node, whole: Floats, at: Indices) -> tuple[int, ...]:
        place = tuple(self._position(letter, at) for letter in node.index)
        if len(place) > whole.ndim or not all(
            0 <= k < n for k, n in zip(place, whole.shape, strict=False)
        ):
            raise ShapeError(f"there is no {as_shown(name_of(node.text), node.index)}")
        return place

    def _position(self, letter: str, at: Indices) -> int:
        if letter in at:
            return at[letter]
        if letter.isdigit():
            return int(letter) - 1
        if letter in self.values.symbols and "index" in self.values.symbols[letter].quality:
            return int(self.values.given[letter]) - 1
        raise InputError(f"Nothing says what {letter} is. To add over it, put sum_{letter} first.")

    def _extent(self, node: Node, letter: str) -> int:
        """How far a letter runs: along the axis that it is a subscript of."""
        if node.op == "symbol" and letter in node.index:
            shape, axis = self._stored(node.text).shape, node.index.index(letter)
            if axis >= len(shape):
                raise ShapeError(f"there is no {as_shown(name_of(node.text), node.index)}")
            return int(shape[axis])
        for part in node.parts:
            if letter in part.letters():
                return self._extent(part, letter)
        if "N" in self.values.given:
            return int(self.values.given["N"])
        raise InputError(f"Nothing in the sum has the subscript {letter}.")

    def _sum(self, node: Node, at: Indices) -> Floats:
        (body,), (letter,), total = node.parts, node.index, np.array(0.0)
        for k in range(self._extent(body, letter)):
            total = add(total, self.value(body, {**at, letter: k}))
        return total

    def _matrix(self, node: Node, at: Indices) -> Floats:
        """One row, as in (1, x, y), is a column, like every vector."""
        rows = [[self.value(part, at) for part in row.parts] for row in node.parts]
        if len({len(row) for row in rows}) > 1 or any(v.ndim for row in rows for v in row):
            raise ShapeError("a list holds single numbers, with as many in every row")
        return np.array(rows[0] if len(rows) == 1 else rows)

    def _call(self, node: Node, at: Indices) -> Floats:
        own = self.values.symbols.get(node.text + "(")
        wanted = len(own.parameters) if own else 1 + (node.text in (*OF_TWO, "grad"))
        if len(node.parts) != wanted:
            raise InputError(f"{node.text} takes {wanted} in its brackets, not {len(node.parts)}.")
        if own is None and node.text == "grad":
            return self._gradient(node.parts[0], node.parts[1], at)
        if own is None and node.text == "E":
            return self._expectation(node.parts[0], at)
        arguments = [self.value(part, at) for part in node.parts]
        if own is None:
            return np.asarray((OF_ONE | OF_TWO)[node.text](*arguments))
        assert own.definition is not None
        passed = dict(zip(own.parameters, map(as_stored, arguments), strict=True))
        inner = replace(self.values, given={**self.values.given, **passed})
        return self._under(inner).value(own.definition, {})

    def _gradient(self, body: Node, by: Node, at: Indices) -> Floats:
        """By central differences, so that it owes nothing to the algebra that it checks."""
        if by.op != "symbol":  # such as σ², by the chain rule
            inner = next((part for part in by.walk() if part.op == "symbol"), None)
            if inner is None:
                raise InputError("grad needs a symbol to differentiate by.")
            return divide(self._gradient(body, inner, at), self._gradient(by, inner, at))
        whole = self._stored(by.text)
        place = self._place(by, whole, at)

        def nudged(entry: tuple[int, ...], by_how_much: float) -> Floats:
            moved = whole.copy()
            moved[place + entry] += by_how_much
            return as_stored(self._under(self.values.replacing(by.text, moved)).value(body, at))

        shape = np.shape(whole[place])
        slopes = [(nudged(e, NUDGE) - nudged(e, -NUDGE)) / (2 * NUDGE) for e in np.ndindex(shape)]
        return as_value(np.reshape(slopes, shape + slopes[0].shape))

    def _expectation(self, body: Node, at: Indices) -> Floats:
        """Over 2p points with the Gaussian's mean and covariance, which is exact up to cubes."""
        symbol = next(s for s in self.values.symbols.values() if "gaussian" in s.quality)
        m, C = (self._stored(key) for key in symbol.quality[1:])
        variances, axes = np.linalg.eigh(C)
        spread = (axes * np.sqrt(len(m) * np.maximum(variances, 0))).T
        samples = (self.values.replacing(symbol.key, x) for x in (*(m + spread), *(m - spread)))
        results = [replace(self, values=sample).value(body, at) for sample in samples]
        return np.asarray(np.mean(results, axis=0))
