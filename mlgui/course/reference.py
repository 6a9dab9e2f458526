"""The formula sheet, the symbols and the glossary, and searching them."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from mlgui.course.algebra.spelling import GREEK
from mlgui.course.topics import TOPICS
from mlgui.locate import resource

FORMULAS, SYMBOLS, GLOSSARY, NOTATIONS = "Formulas", "Symbols", "Glossary", "Other notations"
SECTIONS = FORMULAS, SYMBOLS, GLOSSARY, NOTATIONS
# Words and subscripts are not symbols.
UNSEEN = re.compile(r"\\(?:text|mathrm|begin|end)\s*\{[^}]*\}|_\{[^}]*\}|_\w")
SYMBOL = re.compile(r"\\(tilde|hat)\s*\{?\\?([A-Za-z])|\\([A-Za-z]+)|([A-Za-z])")


@dataclass(frozen=True)
class Entry:
    section: str
    title: str
    words: str = ""
    formulas: tuple[str, ...] = ()
    group: str = ""  # its topic, or the algorithms that it is for


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(resource("reference.toml").read_text("utf-8"))


@cache
def entries() -> list[Entry]:
    table = _table()
    (_, *others), *rows = table["notations"]
    found = []
    for topic, formulas in table["formulas"].items():
        for title, lines in formulas.items():
            found.append(Entry(FORMULAS, title, formulas=tuple(lines), group=TOPICS[topic].title))
    for group in table["symbols"]:
        found += _symbols(group).values()
    found += [Entry(GLOSSARY, term, words) for term, words in table["glossary"].items()]
    for here, *theirs in rows:
        lines = (f"{book}: {own}" for book, own in zip(others, theirs, strict=True) if own)
        found.append(Entry(NOTATIONS, here, "\n".join(lines)))
    return found


def search(text: str, section: str = "") -> list[Entry]:
    """The entries in which each word begins one of theirs, those named by it first."""
    wanted = _words(text)

    def holds(*texts: str) -> bool:
        own = _words(" ".join(texts))
        # A single letter is a symbol, not the start of a word.
        return all(any(o == w if len(w) == 1 else o.startswith(w) for o in own) for w in wanted)

    def matches(entry: Entry) -> bool:
        if len(text.strip()) == 1 and text.strip().isascii():
            return entry.section in (SYMBOLS, NOTATIONS) and holds(entry.title)
        return holds(entry.title, entry.words, entry.group, entry.section, *entry.formulas)

    found = [entry for entry in entries() if section in ("", entry.section) and matches(entry)]
    return sorted(found, key=lambda entry: not holds(entry.title))


def symbols_in(formulas: Iterable[str]) -> list[str]:
    """As the reference spells them: a, eta, tilde w."""
    found = (match for latex in formulas for match in SYMBOL.findall(UNSEEN.sub(" ", latex)))
    return list(dict.fromkeys(" ".join(filter(None, match)) for match in found))


def meanings(formulas: Iterable[str], algorithm: str) -> list[Entry]:
    """What the symbols in these formulas mean while that algorithm is running."""
    known: dict[str, Entry] = {}
    for group in _table()["symbols"]:
        if algorithm in group.get("algorithms", [algorithm]):
            known |= _symbols(group)
    return [known[symbol] for symbol in symbols_in(formulas) if symbol in known]


def _symbols(group: dict[str, Any]) -> dict[str, Entry]:
    parts = {key: text.split(": ", 1) for key, text in group["meanings"].items()}
    return {
        key: Entry(SYMBOLS, name, words, group=group["title"])
        for key, (name, words) in parts.items()
    }


def _words(text: str) -> list[str]:
    """In lower case, without accents or subscripts, and with Greek letters spelt out."""
    spelt = "".join(f" {GREEK[c]} " if c in GREEK else c for c in re.sub("[ₙₖᵢⱼ₀²]", " ", text))
    plain = unicodedata.normalize("NFKD", spelt.replace("\\var", " ").casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in plain if not unicodedata.combining(c)))
