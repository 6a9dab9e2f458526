"""Sums that can be both typeset and worked out, so that what is shown can be checked on paper.

(num(0.8) - num(-0.8)) / 1.224    is typeset as    \\frac{0.8 - (-0.8)}{1.224}
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core import exact
from algorithms.core.arrays import Floats
from algorithms.core.wording import decimal

# How tightly an expression holds together. A looser one is bracketed inside a tighter one.
SUM, PRODUCT, FRACTION, ATOM = range(4)
TALLEST_VECTOR, LONGEST_VECTOR, WIDEST_MATRIX, MOST_TERMS = 3, 6, 4, 9
BRACKETS = r"\left(#0\right)"
FRACTIONS = 0  # in place of a number of digits: known numbers are written exactly


def rounded(values: ArrayLike, digits: int) -> Floats:
    array = np.asarray(values, dtype=float)
    flat = [float(decimal(v, digits)) if np.isfinite(v) else v for v in array.ravel().tolist()]
    return np.reshape(flat, array.shape)


def is_large(values: ArrayLike) -> bool:
    """Whether it is too large to write out."""
    shape = np.shape(values)
    return max(shape, default=0) > (LONGEST_VECTOR if len(shape) == 1 else WIDEST_MATRIX)


def _cells(table: Floats, digits: int, elided: bool) -> list[list[str]]:
    def kept(size: int, first: int) -> list[int | None]:
        return [*range(first), None, size - 1] if elided and size > first + 2 else [*range(size)]

    def cell(i: int | None, j: int | None) -> str:
        if i is None:
            return r"\ddots" if j is None else r"\vdots"
        if j is not None and digits == FRACTIONS:  # stacked, they would make a matrix too tall
            return str(_fraction(table[i, j]))
        return r"\cdots" if j is None else latex(table[i, j], digits)

    columns = kept(table.shape[1], 2 if len(table) == 1 else 1)
    return [[cell(i, j) for j in columns] for i in kept(len(table), 1)]


def latex(values: ArrayLike, digits: int) -> str:
    """A number, a vector or a matrix. A long vector lies on its side; a large one is elided."""
    array = np.asarray(values, dtype=float)
    if array.ndim and array.size == 1:
        return latex(array.item(), digits)
    if array.ndim:
        lying = array.ndim == 1 and len(array) > TALLEST_VECTOR
        table = array.reshape(1 if lying else len(array), -1)
        rows = r" \\ ".join(" & ".join(row) for row in _cells(table, digits, is_large(array)))
        matrix = rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
        return rf"{{{matrix}}}^\top" if lying else matrix
    if np.isinf(array):
        return r"\infty" if array > 0 else r"-\infty"
    if digits == FRACTIONS:
        top, below = _fraction(array).as_integer_ratio()
        return str(top) if below == 1 else "-" * (top < 0) + rf"\frac{{{abs(top)}}}{{{below}}}"
    text, _, power = decimal(float(array), digits).partition("e")
    return rf"{text} \times 10^{{{power}}}" if power else text


def _fraction(value: ArrayLike) -> Fraction:
    found = exact.recalled(value)
    assert found is not None
    return Fraction(found.item())


def balanced(term: str) -> str:
    """One of `Sum.terms` as LaTeX that can stand alone: an odd bracket gets an unseen partner."""
    opened = term.count(r"\left") - term.count(r"\right")
    return r"\left. " * -opened + term + r"\right." * opened


@dataclass(frozen=True, eq=False)
class Expression:
    """A number, or an operation on other sums. Build one with `num` and ordinary operators."""

    operation: Callable[..., Any] | None
    pattern: str  # LaTeX, with #0, #1, ... for the parts
    parts: tuple["Expression", ...]
    binding: int
    number: Floats | None = None

    addends: Floats | None = None  # if this stands for a long sum, of which it shows a few terms
    name: str = ""  # the symbol, in LaTeX, that the formula has for this number

    __array_ufunc__ = None  # so that numpy's numbers defer to the operators below

    def value(self, digits: int | None = None) -> Floats:
        """The result, as someone would get it from numbers shown to `digits` figures."""
        if self.operation is None:
            number = np.asarray(self.number)
            return number if digits is None else rounded(number, digits)
        return np.asarray(self.operation(*(part.value(digits) for part in self.parts)))

    def latex(self, digits: int) -> str:
        if self.number is not None:
            return latex(self.number, digits)
        text = self.pattern
        for k, part in enumerate(self.parts):
            own = part.latex(digits)
            if own.startswith(r"\frac") and part.number is not None and f"{{#{k}}}^" in text:
                own = BRACKETS.replace("#0", own)
            text = text.replace(f"#{k}", own)
        return text

    def walk(self) -> Iterator["Expression"]:
        """Itself, and then everything inside it, from left to right."""
        yield self
        for part in self.parts:
            yield from part.walk()

    def numbers(self) -> Iterator[Floats]:
        return (part.number for part in self.walk() if part.number is not None)

    def exact_value(self) -> exact.Exact | None:
        """The result in exact arithmetic, if its numbers are known and its operations allow."""
        if self.operation is None:
            return None if self.number is None else exact.recalled(self.number)
        parts = [part.exact_value() for part in self.parts]
        if self.addends is not None or any(part is None for part in parts):
            return None
        try:
            value = np.asarray(self.operation(*parts), dtype=object)
        except (TypeError, ArithmeticError):  # as from exp, or from a division by zero
            return None
        return value if all(isinstance(each, Fraction) for each in value.flat) else None

    def terms(self, digits: int) -> list[str]:
        """The LaTeX, cut where a long line may break. That may be inside a pair of brackets."""
        if self.pattern == BRACKETS and self.parts[0]._addends() > 2:
            first, *middle, last = self.parts[0].terms(digits)
            return [rf"\left({first}", *middle, rf"{last}\right)"]
        if self.pattern == "-#0" and self.parts[0].pattern == BRACKETS:
            first, *rest = self.parts[0].terms(digits)
            return [f"-{first}", *rest]
        if self.pattern == "#0 / #1":
            *middle, last = self.parts[0].terms(digits)
            return [*middle, f"{last} / {self.parts[1].latex(digits)}"]
        for sign in ("+", "-", r"\cdot"):
            if self.pattern == f"#0 {sign} #1":
                left, right = self.parts
                first, *rest = right.terms(digits)
                return [*left.terms(digits), f"{sign} {first}", *rest]
        return [self.latex(digits)]

    def unwritten(self) -> Iterator[Floats]:
        """The large vectors and matrices in it, and the terms of its long sums."""
        for part in self.walk():
            if part.addends is not None:
                yield part.addends
            elif part.number is not None and is_large(part.number):
                yield part.number

    def largest(self) -> float:
        sizes = (float(np.abs(own[np.isfinite(own)]).max(initial=0)) for own in self.numbers())
        return max(sizes, default=0.0)

    def term_sizes(self) -> float:
        """Of what it adds up, beside which its rounding error is small."""
        if self.pattern in ("#0 + #1", "#0 - #1", BRACKETS):
            return sum(part.term_sizes() for part in self.parts)
        return float(np.abs(self.value()).max())

    def _addends(self) -> int:
        return 1 + self.parts[0]._addends() if self.binding == SUM else 1

    def holds_symbol(self) -> bool:
        return any(part.operation is None and part.number is None for part in self.walk())

    def _is_negative(self) -> bool:
        if self.number is not None:
            return self.number.size == 1 and bool(self.number.item() < 0)
        leads = self.pattern.startswith("#0")
        return self.pattern.startswith("-") or (leads and self.parts[0]._is_negative())

    def _inside(self, binding: int, leading: bool = False) -> "Expression":
        if self.binding < binding or (self._is_negative() and not leading):
            return _call(operator.pos, BRACKETS, self)
        return self

    def _join(
        self, operation: Callable[..., Any], sign: str, other: "Term", binding: int
    ) -> "Expression":
        parts = self._inside(binding, leading=True), num(other)._inside(PRODUCT)
        return Expression(operation, f"#0 {sign} #1", parts, binding)

    def __add__(self, other: "Term") -> "Expression":
        return self._join(operator.add, "+", other, SUM)

    def __sub__(self, other: "Term") -> "Expression":
        return self._join(operator.sub, "-", other, SUM)

    def __mul__(self, other: "Term") -> "Expression":
        """A product in which at least one side is a single number."""
        sign = r"\," if num(other).holds_symbol() else r"\cdot"
        return self._join(operator.mul, sign, other, PRODUCT)

    def __matmul__(self, other: "Term") -> "Expression":
        """A matrix product, or the scalar product of two vectors."""
        return self._join(operator.matmul, r"\cdot", num(other)._inside(FRACTION), PRODUCT)

    def __truediv__(self, other: "Term") -> "Expression":
        if any(number.size > 1 for number in self.numbers()):
            return self.over(other)
        return Expression(np.divide, r"\frac{#0}{#1}", (self, num(other)), FRACTION)

    def over(self, other: "Term") -> "Expression":
        """Division with a slash, where a stacked fraction would be too tall."""
        parts = self._inside(PRODUCT, leading=True), num(other)._inside(ATOM)
        return Expression(np.divide, "#0 / #1", parts, PRODUCT)

    def __pow__(self, power: int) -> "Expression":
        return Expression(
            lambda x: x**power, f"{{#0}}^{{{power}}}", (self._inside(ATOM),), FRACTION
        )

    def __neg__(self) -> "Expression":
        return Expression(operator.neg, "-#0", (self._inside(PRODUCT),), PRODUCT)

    def __radd__(self, other: "Term") -> "Expression":
        return num(other) + self

    def __rsub__(self, other: "Term") -> "Expression":
        return num(other) - self

    def __rmul__(self, other: "Term") -> "Expression":
        return num(other) * self

    def __rtruediv__(self, other: "Term") -> "Expression":
        return num(other) / self


Term = Expression | ArrayLike | Fraction


def num(value: Term) -> Expression:
    """A number, a vector or a matrix, as it will be shown."""
    if isinstance(value, Expression):
        return value
    exact.remember(value)
    number = np.array(value, dtype=float)
    plain = number.size != 1 or number.item() == 0 or 1e-4 <= abs(number.item()) < 9e9
    return Expression(None, "", (), ATOM if plain else PRODUCT, number)


def in_fractions(*sums: Expression) -> bool:
    """Whether their numbers are all known exactly, and are together best written so."""
    found = [exact.recalled(number) for own in sums for number in own.numbers()]
    known = all(own is not None for own in found)
    return known and exact.suit_fractions(exact.fractions_in(found))


def named(name: str, value: Term) -> Expression:
    """A number that a student is given under this symbol, to work the formula out from."""
    return replace(num(value), name=name)


def symbol(name: str) -> Expression:
    """A letter, in LaTeX. A sum that holds one can be typeset, but not worked out."""
    return Expression(None, name, (), ATOM)


def combination(terms: Iterable[tuple[Any, Expression | None]]) -> Expression:
    """Σ c · term, as it is written by hand: 3x − y + 2. A constant has no term."""
    whole: Expression | None = None
    for c, term in terms:
        if c == 0:
            continue
        size = c if whole is None and c != -1 else abs(c)
        part = num(size) if term is None else term if size == 1 else num(size) * term
        if whole is None:
            whole = -part if c == -1 else part
        else:
            whole = whole + part if c > 0 else whole - part
    return num(0) if whole is None else whole


def total(terms: Iterable[Term]) -> Expression:
    sums = [num(term) for term in terms]
    return reduce(operator.add, sums) if sums else num(0)


def written_out(terms: Floats, most: int) -> Expression:
    """Their sum: term by term if there are no more than `most`, and otherwise the total."""
    return total(terms) if len(terms) <= most else num(terms.sum(axis=0))


def long_total(addends: Floats, term: Callable[[int], Term] | None = None) -> Expression:
    """The sum of `term(i)`, whose values are `addends`. Of many, the first two and the last."""
    term = term or addends.__getitem__
    if len(addends) <= MOST_TERMS:
        return total(map(term, range(len(addends))))
    rest = Expression(lambda: addends[2:-1].sum(), r"\cdots", (), ATOM, addends=addends)
    return total([term(0), term(1), rest, term(len(addends) - 1)])


def dot(a: Floats, b: Floats) -> Expression:
    """aᵀb, term by term."""
    return long_total(a * b, lambda i: num(a[i]) * b[i])


def squared_distance(a: Floats, b: Floats) -> Expression:
    return long_total((a - b) ** 2, lambda i: (num(a[i]) - b[i]) ** 2)


def _call(operation: Callable[..., Any], pattern: str, *terms: Term) -> Expression:
    return Expression(operation, pattern, tuple(num(term) for term in terms), ATOM)


exp = partial(_call, np.exp, r"\exp\left(#0\right)")
ln = partial(_call, np.log, r"\ln\left(#0\right)")
log2 = partial(_call, np.log2, r"\log_2\left(#0\right)")
absolute = partial(_call, np.abs, r"\left|#0\right|")
tanh = partial(_call, np.tanh, r"\tanh\left(#0\right)")
cos = partial(_call, np.cos, r"\cos\left(#0\right)")
sin = partial(_call, np.sin, r"\sin\left(#0\right)")
sqrt = partial(_call, np.sqrt, r"\sqrt{#0}")
norm = partial(_call, np.linalg.norm, r"\left\|#0\right\|")
smaller = partial(_call, np.minimum, r"\min\left(#0, #1\right)")
larger = partial(_call, np.maximum, r"\max\left(#0, #1\right)")


def sign(x: Term) -> Expression:
    """−1 at 0, as a stump is at its threshold."""
    return _call(lambda x: np.where(x > 0, 1.0, -1.0), r"\mathrm{sgn}\left(#0\right)", x)


def det(A: Term) -> Expression:
    return _call(exact.determinant, r"\det\left(#0\right)" if num(A).parts else r"\det #0", A)


def inverse(A: Term) -> Expression:
    return Expression(exact.inverse, "{#0}^{-1}", (num(A)._inside(ATOM),), FRACTION)
