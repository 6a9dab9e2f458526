"""Cuts typed text into tokens. Only the known symbols say that Ax is two names and exp is one."""

import re
from collections.abc import Collection, Iterator

from lark import Token

from algorithms.core.errors import InputError
from mlgui.course.algebra.operations import CONSTANTS, OF_ONE, OF_TWO
from mlgui.course.algebra.spelling import as_shown, spellings
from mlgui.course.algebra.tree import Symbol, Symbols, name_of

SYNONYMS = {"log": "ln", "√": "sqrt", "trace": "tr", "inverse": "inv"}
FUNCTIONS = {*OF_ONE, *OF_TWO, *SYNONYMS}
SIGNS = {
    "+": "PLUS", "-": "MINUS", "*": "TIMES", "·": "DOT", ".": "DOT", "/": "OVER",
    "^": "_CARET", "'": "_TRANSPOSE", ",": "_COMMA", ";": "_SEMICOLON", "□": "GAP",
}  # fmt: skip
BRACKETS = {"(": ")", "[": "]", "{": "}"}
TRANSPOSABLE = {"SYMBOL", "_CLOSE", "SYMBOL_OR_TRANSPOSE"}  # by a plain t, as in XtX
POSTFIX = {"_TRANSPOSE", "INVERSE_T", "RAMP", "RAISED_SIGN"}
ENDS_OPERAND = {*TRANSPOSABLE, *POSTFIX, "NUMBER", "GAP", "_CLOSE_BAR"}
NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]{1,3})?|[½¼¾⅓]")
TRANSPOSE = re.compile(r"\^\s*(?:(-?)T|[({]\s*(-?)\s*T\s*[)}])|\.T")
# Not ^t_n, ^tanh, ^tr or a Greek letter's name.
SMALL_TRANSPOSE = re.compile(r"\^(?:(-?)t(?![_n]|anh|r\b|race|au|heta)|[({](-?)t[)}])")
RAISED_SIGN = re.compile(r"\^\s*(?:[({]\s*[+†]\s*[)}]|\+(?![\d.])|†)|†")
SUM = re.compile(
    r"(?:[Ss]um|Σ)(?:_[({]\s*([a-z](?:,? ?[a-z])?)\s*[)}]|_([a-z],?[a-z])(?![a-z_])|_([a-z])"
    r")?(?:\s*\^(?:[{(]\w[})]|[A-Zp]))?"
)
ARGUMENTS = re.compile(r"\(([^()_]+)(?:_\{?([a-z])\}?\s*)?\)")
DEEPEST = 20


class Scanner:
    def __init__(self, text: str, symbols: Symbols, extra: Collection[str]) -> None:
        """`extra` names functions beyond the usual ones."""
        self._text, self._symbols, self._at = text, symbols, 0
        self._functions = {*FUNCTIONS, *extra}
        self._own = {symbol.name for symbol in symbols.values()}
        if any("gaussian" in symbol.quality for symbol in symbols.values()):
            self._functions.add("E")
        self._names = spellings((*sorted(self._own), *CONSTANTS, *sorted(self._functions), "frac"))
        self._open: list[str] = []  # what will close each bracket or bar
        self._last = ""
        t = symbols.get("t")
        self._t_transposes = bool(symbols) and (t is None or bool(t.shape))

    def __iter__(self) -> Iterator[Token]:
        while self._text[self._at :].strip():
            touching = not self._take(r"\s+")
            kind, value = self._next()
            if kind == "NUMBER" and (self._last == kind or (self._last == "SYMBOL" and touching)):
                raise InputError(f"Put a sign such as * or ^ before the {value}.")
            bare_t = kind == "SYMBOL" and value in ("t", "t_")
            if bare_t and touching and self._last in TRANSPOSABLE:
                kind = "SYMBOL_OR_TRANSPOSE"
            if len(self._open) > DEEPEST:
                raise InputError(f"Brackets may be nested {DEEPEST} deep at most.")
            self._last = kind
            yield Token(kind, value)
        if self._open:
            raise InputError(f"A closing {self._open[-1]} is missing.")

    def _take(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        if match := re.compile(pattern).match(self._text, self._at):
            self._at = match.end()
        return match

    def _next(self) -> tuple[str, str]:
        if match := self._take(NUMBER):
            return "NUMBER", match[0]
        for pattern in (TRANSPOSE, SMALL_TRANSPOSE) if self._t_transposes else (TRANSPOSE,):
            if match := self._take(pattern):
                return "INVERSE_T" if match[1] or match[2] else "_TRANSPOSE", "ᵀ"
        after_e = re.search(r"\be$", self._text[: self._at])  # e^+s is a power
        if self._symbols and not after_e and (match := self._take(RAISED_SIGN)):
            return "RAISED_SIGN", "+" if "+" in match[0] else "†"
        if match := self._take(SUM):
            return "SUM", re.sub("[, ]", "", "".join(filter(None, match.groups())))
        if self._last == "_CLOSE" and self._take(r"_\+|_\{\+\}|₊|(?<=\])\+(?=\s*(?:$|[+)]))"):
            return "RAMP", "₊"
        rest = self._text[self._at :]
        if spelling := next(filter(rest.startswith, self._names), None):
            self._at += len(spelling)
            return self._named(self._names[spelling])
        if rest[0] in "|‖":
            return self._bar()
        self._at += 1
        if (sign := rest[0]) in BRACKETS:
            self._open.append(BRACKETS[sign])
            return "_OPEN_UNSEEN" if sign == "{" else "_OPEN", sign
        if sign in BRACKETS.values():
            if not self._open or self._open.pop() != sign:
                raise InputError(f"The {sign} does not match an opening bracket.")
            return "_CLOSE", sign
        if sign in SIGNS:
            return SIGNS[sign], sign
        if sign == "T" and self._last in ENDS_OPERAND:  # as in wTx
            return "_TRANSPOSE", sign
        touching = not self._text[self._at - 2].isspace()
        if sign == "t" and self._symbols and touching and self._last in TRANSPOSABLE:
            return "_TRANSPOSE", sign
        raise self._unknown(sign)

    def _bar(self) -> tuple[str, str]:
        """A bar closes the latest one if it can."""
        latest = self._open[-1] if self._open and self._last in ENDS_OPERAND else ""
        if latest in ("|", "‖") and self._take(r"\|" if latest == "|" else r"‖|\|\|"):
            self._take(r"_2|_\{2\}")  # the Euclidean norm is the only one
            return "_CLOSE_BAR", self._open.pop()
        match = self._take(r"‖|\|\|?")
        self._open.append("|" if match and match[0] == "|" else "‖")
        return "BAR", self._open[-1]

    def _named(self, name: str) -> tuple[str, str]:
        symbols, rest = self._symbols, self._text[self._at :]
        argument = re.match(r"\s*[(\[{]([^)\]}]*)", rest)
        single, family = symbols.get(name), symbols.get(name + "_")
        if name + "(" in symbols and (argument or not (single or family)):
            # σ(s) is a call, but σ(1 − σ) is a product.
            inside = argument[1] if argument else ""
            if not single or not any(s in inside for s, n in self._names.items() if n == name):
                return "CALL" if argument else "FUNCTION", name
        if (indexed := family or single) is None:
            if name in CONSTANTS:
                return "SYMBOL", name
            if name == "frac":
                return "_FRAC", name
            return "CALL" if argument else "FUNCTION", SYNONYMS.get(name, name)
        index = self._subscript(len(indexed.letters or indexed.shape), bool(family))
        primed = symbols.get(name + "'_") or symbols.get(name + "'")
        # x_1' is x'_1, and δ_k is δ'_k if only that runs over k.
        if (
            index
            and primed
            and (self._take("'") or tuple(index) == primed.letters != indexed.letters)
        ):
            indexed = primed
        index = index or self._arguments(single or indexed)
        return "SYMBOL", " ".join([(indexed if index else single or indexed).key, *index])

    def _arguments(self, symbol: Symbol) -> list[str]:
        """J(w) is J and y(x_n) is y_n, if they are defined by w and x. Gives the subscript."""
        match = ARGUMENTS.match(self._text, self._at)
        if not (match and symbol.definition):
            return []
        used = {name_of(part.text) for part in symbol.definition.walk() if part.op == "symbol"}
        index = [match[2]] if match[2] else []
        names = {self._names.get(word.strip()) for word in match[1].split(",")}
        if not names <= used or len(index) != len(symbol.letters):
            return []
        self._at = match.end()
        return index

    def _subscript(self, rank: int, of_family: bool) -> list[str]:
        if match := self._take(r"_[({]([a-z0-9, ]{1,7})[)}]"):
            return re.findall(r"\w", match[1])
        if match := self._take(rf"_([a-z0-9]{{1,{rank or 1}}})"):
            return list(match[1])
        taken = {s.name for s in self._symbols.values() if "index" not in s.quality}
        letters = "".join(sorted(set("nmijks") - taken)) if of_family else ""
        match = self._take(f"[0-9{letters}]{{{rank}}}") if rank else None
        return list(match[0]) if match else []

    def _unknown(self, sign: str) -> InputError:
        if sign == "_":
            return InputError("A subscript goes straight after its symbol, as in x_n^2.")
        if sign == "\\":
            return InputError("A \\ is read only in LaTeX. For A\\b, type A^-1 b or pinv(A) b.")
        if not sign.isalpha() or not self._symbols:
            return InputError(f"“{sign}” has no meaning here.")
        names = (as_shown(name_of(key), s.letters) for key, s in self._symbols.items())
        return InputError(f"There is no symbol {sign} here. Use {', '.join(dict.fromkeys(names))}.")
