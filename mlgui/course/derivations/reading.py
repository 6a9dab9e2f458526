"""Reads derivation files. Every refusal names the file and the place in it."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypedDict

from msgspec import Meta

from algorithms.core.errors import InputError, unknown
from mlgui.course.algebra.parsing import parse
from mlgui.course.algebra.sampling import QUALITIES, SQUARE
from mlgui.course.algebra.spelling import NAME
from mlgui.course.algebra.tree import Node, Symbol
from mlgui.course.derivations.derivation import GAP, Derivation, Equation, Line
from mlgui.course.derivations.marking import flaw
from mlgui.course.lessons.lesson import Lesson, Page
from mlgui.course.lessons.reading import at, check_keys, load_toml, read_scene
from mlgui.course.topics import TOPICS
from mlgui.locate import resource

FORMAT = 1
READ = "read"  # the title of the page that holds the scene, which is done once opened
SIZES = {"p": 2, "N": 3, "K": 3, "M": 3}
COUNTED = {"N": "the number of points", "p": "the number of dimensions"}
FACT = re.compile(r"(?:model|set|data)\.[A-Za-z]+\d?")
HEAD = re.compile(r"(.+?)(?:_([a-z]{1,2})|\((\w(?:, ?\w)?)\))?")


class DerivationKeys(TypedDict, total=False):
    format: int
    title: str
    topic: str
    order: int
    aim: str
    ending: str
    scene: dict[str, Any]
    sizes: dict[str, Annotated[int, Meta(ge=2, le=6)]]
    symbols: Annotated[
        dict[str, Annotated[list[str], Meta(min_length=2, max_length=3)]], Meta(max_length=40)
    ]
    line: Annotated[list[dict[str, Any]], Meta(max_length=30)]


class LineKeys(TypedDict, total=False):
    why: str
    left: str
    solve: str
    right: str
    assume: dict[str, str]
    check: list[str]
    without: list[str]
    using: list[str]
    shorter: bool
    match: Literal["value", "direction", "any order"]
    slips: dict[str, str]


class Outline(NamedTuple):
    """What a list shows of a derivation. It takes no parsing of formulas."""

    title: str
    topic: str
    order: int
    aim: str
    has_slips: bool


@cache
def course_derivations() -> dict[str, Outline]:
    """Those that come with mlgui, in the order they are studied."""
    found = {}
    for path in sorted(resource("derivations").glob("*.toml")):
        table = load_toml(path)
        slips = any("slips" in line for line in table["line"])
        found[path.stem] = Outline(
            table["title"], table["topic"], table.get("order", 1), table["aim"], slips
        )
    return dict(
        sorted(found.items(), key=lambda pair: (list(TOPICS).index(pair[1].topic), pair[1].order))
    )


@cache
def find_derivation(id: str) -> Derivation:
    return read_derivation(resource("derivations", f"{id}.toml"), id)


def progress_id(derivation: str) -> str:
    """Its levels are kept as the pages of a lesson of this name."""
    return f"derivation {derivation}"


def is_derivation(path: Path) -> bool:
    """As against a lesson. A file that cannot be read is left for the lesson's reader to refuse."""
    try:
        return "line" in load_toml(path)
    except InputError:
        return False


def read_derivation(path: Path, id: str = "") -> Derivation:
    """One with no `id` is a teacher's own, and its lines are checked as it is read."""
    with at(path.name):
        table = load_toml(path)
        if table.get("format") != FORMAT:
            raise InputError(
                f"This mlgui reads format = {FORMAT}. Begin with that, or update mlgui."
            )
        check_keys(table, DerivationKeys, "title", "aim", "scene", "symbols", "line")
        if "topic" in table and table["topic"] not in TOPICS:
            raise unknown("topic", table["topic"], TOPICS)
        derivation = _derivation(table, path, id or str(path.resolve()))
        for number in range(0 if id else len(derivation.lines)):
            with at(f"line {number + 1}"):
                if fault := flaw(derivation, number):
                    raise InputError(fault)
    return derivation


def _derivation(table: Mapping[str, Any], path: Path, id: str) -> Derivation:
    known, sizes = SIZES | table.get("sizes", {}), {}
    symbols: dict[str, Symbol] = {}
    sources, live = {}, {}
    for head, (what, meaning, *in_scene) in table["symbols"].items():
        with at(f"symbol {head}"):
            symbol = _symbol(head, what, meaning, known)
            for size in set(symbol.shape) & set(known):
                sizes[size] = known[size]
                symbols.setdefault(size, Symbol(size, meaning=COUNTED.get(size, "")))
            if not set(symbol.quality[1:] * ("gaussian" in symbol.quality)) <= set(symbols):
                raise InputError("Declare its mean and covariance first.")
            scope = symbols | {name: Symbol(name, shape=("p",)) for name in symbol.parameters}
            if what.startswith("="):
                sources[symbol.key] = what[1:].strip()
                symbol = replace(symbol, definition=parse(what[1:], scope, ["grad"]))
            for text in in_scene:
                facts = {name: Symbol(name, shape=("N", "p")) for name in FACT.findall(text)}
                live[symbol.key] = parse(text, scope | facts)
            if symbol.key in symbols:
                raise InputError("It is declared already, perhaps as a size. Give it another name.")
            symbols[symbol.key] = symbol
    lines: list[Line] = []
    for number, entry in enumerate(table["line"], 1):
        with at(f"line {number}"):
            lines.append(_line(entry, symbols, lines[-1].left if lines else None))
    with at("scene"):
        page = Page(READ, read_scene(table["scene"], {}), ())
    title, topic, order = table["title"], table.get("topic", ""), table.get("order", 1)
    lesson = Lesson(progress_id(id), path, title, table["aim"], topic, order, (page,))
    ending = table.get("ending", "")
    return Derivation(lesson, table["aim"], ending, symbols, sizes, sources, live, tuple(lines))


def _symbol(head: str, what: str, meaning: str, sizes: Mapping[str, int]) -> Symbol:
    found = HEAD.fullmatch(unicodedata.normalize("NFD", head))
    if not found or not NAME.fullmatch(found[1]) or not found[1][0].isalpha():
        raise InputError("Name it by one letter, as in w, m_1, x_n or h(u).")
    name, letters, parameters = found[1], tuple(found[2] or ""), re.findall(r"\w", found[3] or "")
    symbol = Symbol(name, letters, tuple(parameters), meaning=meaning)
    if what.startswith("="):
        return symbol
    words = what.split()
    shape = tuple(word for word in words[:3] if word in sizes or word in list("23456"))
    if words[:1] == ["index"]:
        shape = ()
    quality = tuple(words[len(shape) :])
    plain = not quality or (len(quality) == 1 and quality[0] in set(QUALITIES) - {"gaussian"})
    special = re.fullmatch(r"index [1-6]|gaussian \S+ \S+", " ".join(quality))
    square = len(shape) > 1 and shape[-1] == shape[-2]
    if parameters or not (plain or special) or (set(quality) & set(SQUARE) and not square):
        raise InputError(
            f"Cannot read '{what}'. Give = and a formula, or sizes and a quality, as in "
            "'p p symmetric'."
        )
    return replace(symbol, shape=shape, quality=quality)


def _line(table: Mapping[str, Any], symbols: Mapping[str, Symbol], above: Node | None) -> Line:
    def read(text: str) -> Node:
        with at(f"'{text[:30]}'"):
            return parse(text, symbols, ["grad"])

    def named(text: str) -> Node:
        if (node := read(text)).op != "symbol":
            raise InputError(f"'{text}' is not a single symbol, so it cannot be given a value.")
        return node

    def equation(text: str) -> Equation:
        left, _, right = text.partition("=")
        return read(left), read(right)

    def part(text: str) -> Node:
        """A function is named without its argument."""
        whole = unicodedata.normalize("NFD", text) + "("
        return Node("symbol", text=whole) if whole in symbols else read(text)

    check_keys(table, LineKeys, "why", "right")
    left = above
    if "solve" in table:
        left = named(table["solve"])
    elif "left" in table:
        left = read(table["left"])
    if left is None:
        raise InputError("The first line needs a left side. Add left or solve.")
    return Line(
        table["why"],
        left,
        read(GAP.sub(r"\1", table["right"])),
        table["right"],
        continues=left is above,
        solves="solve" in table,
        assumptions=tuple((named(k), read(v)) for k, v in table.get("assume", {}).items()),
        checks=tuple(map(equation, table.get("check", ()))),
        without=tuple(map(part, table.get("without", ()))),
        using=tuple(map(part, table.get("using", ()))),
        shorter=table.get("shorter", False),
        match=table.get("match", "value"),
        slips={why: read(text) for why, text in table.get("slips", {}).items()},
    )
