"""A formula as a tree, and the symbols that it may use."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Node:
    # number, symbol, call, sum, matrix, row, gap, group (in brackets), or an operator's name
    op: str
    parts: tuple["Node", ...] = ()
    text: str = ""  # a number's digits, a symbol's key or a function's name
    index: tuple[str, ...] = ()  # a symbol's subscripts, or the letter that a sum runs over

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def bare(self) -> "Node":
        """Without the brackets round it."""
        return self.parts[0].bare if self.op == "group" else self

    def letters(self) -> list[str]:
        """The subscripts in it that no sum in it runs over."""
        if self.op == "symbol":
            return [letter for letter in self.index if letter.isalpha()]
        inner = (letter for part in self.parts for letter in part.letters())
        return [letter for letter in dict.fromkeys(inner) if letter not in self.index]


@dataclass(frozen=True)
class Symbol:
    """A number, vector or matrix; a family of them, such as x_n; or a function."""

    name: str
    letters: tuple[str, ...] = ()  # a family's subscripts
    parameters: tuple[str, ...] = ()  # a function's
    shape: tuple[str, ...] = ()  # the names of sizes, or digits; a family's own axes come first
    quality: tuple[str, ...] = ()  # such as ("positive",), or ("gaussian", "m", "C")
    definition: Node | None = None
    meaning: str = ""

    @property
    def key(self) -> str:
        """x, x_n and x(u) may be three different things."""
        return self.name + ("(" if self.parameters else "_" if self.letters else "")


Symbols = Mapping[str, Symbol]  # by key


def name_of(key: str) -> str:
    return key.rstrip("(_")
