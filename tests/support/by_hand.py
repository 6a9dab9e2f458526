"""Reads displayed LaTeX and works it out, as a student would. Shares no code with the product."""

import re

import numpy as np

TOKEN = re.compile(r"\\(?:begin|end)\{pmatrix\}|\\(?:left|right)\\?.|\\\\|\\[a-z]+|[\d.]+|\S")
NUMBER = re.compile(r"\d[\d.]*(?: \\times 10\^\{-?\d+\})?")
FUNCTIONS = {
    r"\exp": np.exp,
    r"\ln": np.log,
    r"\tanh": np.tanh,
    r"\cos": np.cos,
    r"\sin": np.sin,
    r"\det": np.linalg.det,
    r"\sgn": lambda x: 2.0 * (x > 0) - 1,
    r"\sqrt": np.sqrt,
    r"\min": np.minimum,
    r"\max": np.maximum,
}


class Reader:
    def __init__(self, latex):
        self.tokens = TOKEN.findall(latex.replace(r"\mathrm{sgn}", r"\sgn"))

    def take(self, *wanted):
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in wanted else None

    def closed(self, value, closer):
        assert self.take(closer), f"expected {closer} before {self.tokens}"
        return value

    def sum(self):
        value = -self.product() if self.take("-") else self.product()
        while sign := self.take("+", "-"):
            value = value + self.product() if sign == "+" else value - self.product()
        return value

    def product(self):
        value = self.power()
        while sign := self.take(r"\cdot", r"\times", "/"):
            other = self.power()
            if sign == "/":
                value = value / other
            else:
                value = value @ other if np.ndim(value) and np.ndim(other) else value * other
        return value

    def power(self):
        value = self.atom()
        if not self.take("^"):
            return value
        if self.take(r"\top"):  # a vector written on its side
            return value[0]
        exponent = self.atom()
        return (
            np.linalg.matrix_power(value, int(exponent)) if np.ndim(value) == 2 else value**exponent
        )

    def atom(self):
        token = self.tokens.pop(0)
        if token == "{":
            return self.closed(self.sum(), "}")
        if token == r"\left(":
            return self.closed(self.sum(), r"\right)")
        if token == r"\left\|":
            return np.linalg.norm(self.closed(self.sum(), r"\right\|"))
        if token == r"\left|":
            return np.abs(self.closed(self.sum(), r"\right|"))
        if token == r"\log":
            return np.log2(self.closed(self.closed(None, "_"), "2") or self.atom())
        if token == r"\frac":
            return self.atom() / self.atom()
        if token in (r"\min", r"\max"):
            self.closed(None, r"\left(")
            return FUNCTIONS[token](
                self.closed(self.sum(), ","), self.closed(self.sum(), r"\right)")
            )
        if token in FUNCTIONS:
            return FUNCTIONS[token](self.atom())
        if token == r"\begin{pmatrix}":
            return self.matrix()
        return np.float64("inf" if token == r"\infty" else token)

    def matrix(self):
        rows = [[self.sum()]]
        while separator := self.take("&", "\\\\"):
            if separator == "\\\\":
                rows.append([])
            rows[-1].append(self.sum())
        table = self.closed(np.array(rows), r"\end{pmatrix}")
        return table[:, 0] if table.shape[1] == 1 else table


def by_hand(latex):
    reader = Reader(latex)
    with np.errstate(over="ignore"):
        value = reader.sum()
    assert not reader.tokens, f"left over: {reader.tokens}"
    return value


def check_working(line, extreme=False):
    """The displayed numbers give the displayed result, and that is the true one, rounded.

    Only on `extreme` data may numbers have been left out for not giving the result.
    """
    assert extreme or not line.withheld, f"the numbers do not give {line.latex()}"
    if line.in_full:
        assert r"\cdots" in line.latex() or r"\ddots" in line.latex()
        assert any(np.array_equal(line.value, part) for part in line.in_full.values())
        return
    assert r"\cdots" not in " ".join([*line.numbers, line.result])
    if not line.result:
        return
    shown = np.ravel(by_hand(line.result))
    true = np.ravel(line.value)
    worked = np.ravel(by_hand(" ".join(line.numbers))) if line.numbers else true
    inputs = [by_hand(number) for number in NUMBER.findall(" ".join(line.numbers))]
    for result, *others in zip(shown, true, worked, strict=True):
        # Half a unit in the third significant figure; a zero may be what cancellation left.
        half_unit = 0.505 * 10.0 ** (np.floor(np.log10(abs(result))) - 2) if result else 0
        noise = 0 if result else 1e-12 * max(inputs, default=0)
        if re.fullmatch(r"0\.0+", line.result):  # which says that it is zero to so many places
            half_unit = 0.5 * 10.0 ** (2 - len(line.result))
            assert abs(true[0]) <= noise
        for other in others:
            assert other == result or abs(other - result) <= half_unit + noise, line.latex()
