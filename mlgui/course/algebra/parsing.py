"""Reads a typed formula into a tree."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any

from lark import Lark, Token, Tree, UnexpectedToken

from algorithms.core.errors import InputError
from mlgui.course.algebra.spelling import plain
from mlgui.course.algebra.tokens import Scanner
from mlgui.course.algebra.tree import Node, Symbols

LONGEST, MOST_TOKENS = 400, 160
MOST_DOUBTS = 8  # each t that may be a transpose doubles the readings
WHICH_T = (
    "It is not clear whether t is a transpose there, or the symbol t. Type ^T for a transpose, "
    "and put a space before the symbol."
)
GRAMMAR = """
start: terms
terms: product ((PLUS | MINUS) product)*
product: signed ((TIMES | DOT | OVER) signed | factor)*
signed: (PLUS | MINUS)* factor
factor: power | (SUM | FUNCTION) signed
?power: atom
    | power _CARET exponent -> raised
    | power _TRANSPOSE -> transposed
    | power SMALL_T -> transposed_by_t
    | power RAISED_SIGN -> raised_sign
    | power INVERSE_T -> inverse_transposed
    | power RAMP -> ramp
exponent: (PLUS | MINUS)* atom
?atom: NUMBER -> number
    | SYMBOL -> symbol
    | GAP -> gap
    | _OPEN row (_SEMICOLON row)* _CLOSE -> brackets
    | _OPEN_UNSEEN terms _CLOSE -> start
    | BAR terms _CLOSE_BAR -> bars
    | CALL (_OPEN | _OPEN_UNSEEN) row _CLOSE -> call
    | _FRAC atom atom -> fraction
row: terms (_COMMA terms)*
%declare PLUS MINUS TIMES DOT OVER SUM FUNCTION CALL NUMBER SYMBOL GAP BAR RAMP INVERSE_T
%declare SMALL_T RAISED_SIGN
%declare _CARET _TRANSPOSE _OPEN _OPEN_UNSEEN _CLOSE _CLOSE_BAR _COMMA _SEMICOLON _FRAC
"""
VULGAR = {"½": "12", "¼": "14", "¾": "34", "⅓": "13"}
ZERO, MINUS_ONE = Node("number", text="0"), Node("neg", (Node("number", text="1"),))

Piece = Node | Token  # of a product, before it is known how far each Σ and / reaches
Reach = Callable[[Node], bool]  # whether a denominator, or an ln, goes on over this factor
LOOSE_READINGS: tuple[Reach, ...] = (
    lambda factor: True,
    lambda factor: (factor.parts[0] if factor.op == "pow" else factor).op == "symbol",
)


def parse(text: str, symbols: Symbols, extra: Collection[str] = ()) -> Node:
    """Raises InputError. 1/2C is (1/2)C, ln 2π is (ln 2)π, and Xt is X times any symbol t."""
    return _tree([_meanings(token)[0] for token in _tokens(text, symbols, extra)], symbols, None)


def readings(text: str, symbols: Symbols, loose: Reach | None = None) -> list[Node]:
    """What `parse` gives, and then the same with transposes for t's such as that in XtX."""
    meanings = [_meanings(token) for token in _tokens(text, symbols, ())]
    if sum(len(each) > 1 for each in meanings) > MOST_DOUBTS:
        raise InputError(WHICH_T)
    return [_tree(tokens, symbols, loose) for tokens in product(*meanings)]


def _tokens(text: str, symbols: Symbols, extra: Collection[str]) -> list[Token]:
    if not text.strip():
        raise InputError("Nothing is typed yet.")
    tokens = list(Scanner(plain(text), symbols, extra)) if len(text) <= LONGEST else None
    if tokens is None or len(tokens) > MOST_TOKENS:
        raise InputError(f"That is too long. Keep to {LONGEST} characters and {MOST_TOKENS} signs.")
    return tokens


def _meanings(token: Token) -> list[Token]:
    if token.type == "SYMBOL_OR_TRANSPOSE":
        return [Token("SYMBOL", token.value), Token("SMALL_T", "t")]
    return [token]


def _tree(tokens: Sequence[Token], symbols: Symbols, loose: Reach | None) -> Node:
    parser = _parser().parse_interactive("")
    try:
        for token in tokens:
            parser.feed_token(token)
        tree = parser.feed_token(Token("$END", ""))
    except UnexpectedToken as error:
        place = "at the end" if error.token.type == "$END" else f"before the {error.token}"
        raise InputError(f"Something is missing {place}.") from None
    node: Node = _Builder(loose).build(tree)
    return _with_indices(node, symbols, frozenset())


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", lexer="basic")


class _Builder:
    def __init__(self, loose: Reach | None) -> None:
        self._loose = loose

    def build(self, tree: Tree[Token]) -> Any:
        parts: list[Any] = [
            self.build(part) if isinstance(part, Tree) else part for part in tree.children
        ]
        first = parts[0]
        match tree.data:
            case "start":
                return first
            case "terms":
                for sign, term in zip(parts[1::2], parts[2::2], strict=True):
                    first = Node("add" if sign == "+" else "sub", (first, term))
                return first
            case "signed" | "factor":
                return _flat(parts)
            case "product" | "exponent":
                return self._product(_flat(parts))
            case "raised" if getattr(tree.children[0], "data", "") == "raised":
                raise InputError("Put brackets in a power of a power, to say which comes first.")
            case "raised":
                return Node("pow", tuple(parts))
            case "transposed":
                return Node("transpose", (first,))
            case "transposed_by_t":
                return Node("transpose", (first,), "t")
            case "raised_sign" if parts[1] == "+":
                return Node("plus", (first,))
            case "raised_sign":
                return Node("call", (first.bare,), "pinv")
            case "inverse_transposed":
                return Node("transpose", (Node("pow", (first, MINUS_ONE)),))
            case "ramp":
                return Node("call", (ZERO, first.bare), "max")
            case "number" if first in VULGAR:
                return Node("div", tuple(Node("number", text=digit) for digit in VULGAR[first]))
            case "number" | "gap":
                return Node(str(tree.data), text=str(first))
            case "symbol":
                key, *index = first.split()
                return Node("symbol", text=key, index=tuple(index))
            case "brackets" if len(parts) == len(first.parts) == 1:
                return Node("group", first.parts)
            case "brackets":
                return Node("matrix", tuple(parts))
            case "bars":
                return Node("call", (parts[1],), "abs" if first == "|" else "norm")
            case "call":
                return Node("call", parts[1].parts, str(first))
            case "fraction":
                return Node("div", tuple(parts))
        return Node("row", tuple(parts))

    def _product(self, pieces: list[Piece]) -> Node:
        if _is(pieces[0], "MINUS"):
            return Node("neg", (self._product(pieces[1:]),))
        node = self._factor(pieces)
        while pieces:
            sign = pieces.pop(0) if _is(pieces[0], "TIMES", "DOT", "OVER") else ""
            other = self._reach(pieces) if sign == "/" else self._factor(pieces)
            node = Node({"/": "div", "·": "dot", ".": "dot"}.get(str(sign), "mul"), (node, other))
        return node

    def _factor(self, pieces: list[Piece]) -> Node:
        """Takes one off the front. A sum takes the rest of its term."""
        first = pieces.pop(0)
        if isinstance(first, Node):
            return first
        if first.type == "SUM":
            node, pieces[:] = self._product(pieces[:]), []
            for letter in reversed(first or [""]):
                node = Node("sum", (node,), index=(letter,) if letter else ())
            return node
        if first.type == "FUNCTION":
            return Node("call", (self._reach(pieces),), str(first))
        return Node("neg", (self._factor(pieces),)) if first == "-" else self._factor(pieces)

    def _reach(self, pieces: list[Piece]) -> Node:
        """A denominator, or what a function without brackets applies to."""
        node = self._factor(pieces)
        while self._loose and pieces and isinstance(pieces[0], Node) and self._loose(pieces[0]):
            node = Node("mul", (node, self._factor(pieces)))
        return node


def _flat(parts: Sequence[Any]) -> list[Piece]:
    return [piece for part in parts for piece in (part if isinstance(part, list) else [part])]


def _is(piece: Piece, *kinds: str) -> bool:
    return isinstance(piece, Token) and piece.type in kinds


def _with_indices(node: Node, symbols: Symbols, bound: frozenset[str]) -> Node:
    """Gives Σ aₙtₙ the letter that it runs over, and Σ a t its subscripts too."""
    if node.op == "sum":
        body = node.parts[0]
        if not node.index:
            fixed = {key for key, symbol in symbols.items() if "index" in symbol.quality}
            running = [letter for letter in body.letters() if letter not in fixed]
            wanted = [letter for letter in running if letter not in bound]
            wanted = wanted or (running or body.letters() or ["n"])[:1]
            inner = body.parts[0] if body.op == "sum" and not body.index and wanted[1:] else body
            for letter in reversed(wanted):
                inner = Node("sum", (inner,), index=(letter,))
            return _with_indices(inner, symbols, bound)
        if node.index[0] not in body.letters():
            node = replace(node, parts=(_subscripted(body, node.index, symbols),))
        bound |= set(node.index)
    return replace(node, parts=tuple(_with_indices(part, symbols, bound) for part in node.parts))


def with_fixed_subscripts(node: Node, symbols: Symbols) -> Node:
    """Reads a + μ as aₙ + μₙ, where n is one point and not a letter to add over."""
    if node.op == "symbol" and not node.index and node.text.endswith("_"):
        letters = symbols[node.text].letters
        fixed = all(letter in symbols and "index" in symbols[letter].quality for letter in letters)
        return replace(node, index=letters) if fixed else node
    return replace(node, parts=tuple(with_fixed_subscripts(part, symbols) for part in node.parts))


def _subscripted(node: Node, index: tuple[str, ...], symbols: Symbols) -> Node:
    if node.op == "symbol" and not node.index and node.text.endswith("_"):
        return replace(node, index=index) if len(symbols[node.text].letters) == 1 else node
    if node.op == "sum":
        return node
    return replace(node, parts=tuple(_subscripted(part, index, symbols) for part in node.parts))
