"""A page's text: Markdown with $formulas$ and $$displayed formulas$$, as paragraphs of spans."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Literal, NamedTuple

from algorithms.core.errors import InputError

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

Kind = Literal[
    "plain",
    "bold",
    "italic",
    "bold italic",
    "heading",
    "code",
    "listing",  # a block of code, with its line breaks
    "formula",
    "display",
    "indent",  # one level of a list or a quotation; its text is the bullet, if any
]


class Span(NamedTuple):
    text: str
    kind: Kind = "plain"


Paragraph = tuple[Span, ...]  # its indents come first; a display or a listing is then alone
Prose = tuple[Paragraph, ...]

QUOTE = ">"
FORMULAS = ("formula", "display")
FORMULA = re.compile(r"\$\$((?s:.+?))\$\$|\$((?:[^$\n]|\n(?![ \t]*\n))+)\$")
CODE = r"^ *(?P<fence>```|~~~)(?s:.*?)(?:^ *(?P=fence)|\Z)|`[^`\n]+`"
CODE_OR_FORMULA = re.compile(rf"(?P<kept>\\.|{CODE})|{FORMULA.pattern}", re.MULTILINE)


def parse_prose(text: str, strict: bool = True) -> Prose:
    """A formula that is never closed is refused if `strict`, and otherwise stays as text."""
    # A formula's second line may begin with + or -, and is no list.
    text = CODE_OR_FORMULA.sub(lambda found: found["kept"] or " ".join(found[0].split()), text)
    unclosed: list[str] = []
    tokens = _markdown().parse(text, {"unclosed": unclosed})
    if strict and unclosed:
        raise InputError(
            f"The formula at '{unclosed[0]}' is never closed. End it with $, or write \\$ for "
            "a dollar sign."
        )
    return tuple(_paragraphs(tokens))


def formulas_in(prose: Prose) -> list[str]:
    return [span.text for paragraph in prose for span in paragraph if span.kind in FORMULAS]


def as_text(prose: Prose) -> str:
    return "\n".join(
        "".join(f"{span.text:2} " if span.kind == "indent" else span.text for span in paragraph)
        for paragraph in prose
    )


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import blockquote

    class PageMarkdown(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return url.startswith(("http://", "https://"))  # so that K[i](x) stays as it is

    # Indenting makes no code, since text in a TOML file is often indented.
    markdown = PageMarkdown("commonmark", {"html": False})
    markdown.disable(["code", "lheading", "reference", "entity", "autolink"])
    markdown.block.ruler.at("blockquote", blockquote, {"alt": []})  # a line may wrap before "> 0"
    markdown.inline.ruler.before("escape", "formula", _formula)
    return markdown


def _formula(state: "StateInline", silent: bool) -> bool:
    if state.src[state.pos] != "$":
        return False
    if (found := FORMULA.match(state.src, state.pos, state.posMax)) is None:
        state.env["unclosed"].append(" ".join(state.src[state.pos : state.pos + 25].split()))
        return False
    if not silent:
        state.push("display" if found[1] else "formula", "", 0).content = found[1] or found[2]
    state.pos = found.end()
    return True


def _paragraphs(tokens: list["Token"]) -> Iterator[Paragraph]:
    indents: list[str] = []
    numbers: list[int | None] = []  # of the next item in each open list
    heading = False
    for token in tokens:
        bodies: list[Paragraph] = []
        match token.type:
            case "bullet_list_open":
                numbers.append(None)
            case "ordered_list_open":
                numbers.append(int(token.attrs.get("start", 1)))
            case "bullet_list_close" | "ordered_list_close":
                numbers.pop()
            case "list_item_open":
                number = numbers[-1]
                indents.append("•" if number is None else f"{number}.")
                numbers[-1] = None if number is None else number + 1
            case "blockquote_open":
                indents.append(QUOTE)
            case "list_item_close" | "blockquote_close":
                indents.pop()
            case "heading_open" | "heading_close":
                heading = token.nesting > 0
            case "fence":
                bodies = [(Span(token.content.rstrip("\n").expandtabs(4), "listing"),)]
            case "inline":
                bodies = list(_split(list(_spans(token.children or [], heading))))
        for body in bodies:
            yield (*(Span(mark, "indent") for mark in indents), *body)
            indents = [mark if mark == QUOTE else "" for mark in indents]


def _spans(tokens: list["Token"], heading: bool) -> Iterator[Span | None]:
    """None is a line break."""
    bold, slanted, address, before = 0, list[bool](), "", ""
    for token in tokens:
        text = ""
        match token.type:
            case "formula" | "display":
                kind: Kind = "display" if token.type == "display" else "formula"
                yield Span(token.content.strip() or " ", kind)
            case "code_inline":
                yield Span(token.content, "code")
            case "hardbreak":
                yield None
            case "softbreak":
                text = " "
            case "strong_open" | "strong_close":
                bold += token.nesting
            case "em_open":  # not within a word: 2*3*4 is a product
                slanted.append(not before[-1:].isalnum())
                text = "" if slanted[-1] else token.markup
            case "em_close":
                text = "" if slanted.pop() else token.markup
            case "link_open":
                address = str(token.attrs["href"])
            case "link_close":
                text = f" ({address})" * (before != address)
            case "image":  # nothing is fetched
                text = f"{token.content} ({token.attrs['src']})"
            case _:
                text = re.sub(r"[ \t]+", " ", token.content)
        if text:
            styles: tuple[Kind, ...] = ("plain", "bold", "italic", "bold italic")
            yield Span(text, "heading" if heading else styles[bool(bold) + 2 * any(slanted)])
        before = text


def _split(spans: list[Span | None]) -> Iterator[Paragraph]:
    """At each line break and displayed formula."""
    for apart, run in groupby(spans, lambda span: span is None or span.kind == "display"):
        own = [span for span in run if span is not None]
        if apart:
            yield from ((span,) for span in own)
        elif paragraph := _joined(own):
            yield paragraph


def _joined(spans: list[Span]) -> Paragraph:
    joined: list[Span] = []
    for kind, run in groupby(spans, lambda span: span.kind):
        texts = [span.text for span in run]
        joined += [Span(text, kind) for text in (texts if kind in FORMULAS else ["".join(texts)])]
    joined[0] = joined[0]._replace(text=joined[0].text.lstrip())
    joined[-1] = joined[-1]._replace(text=joined[-1].text.rstrip())
    return tuple(span for span in joined if span.text)
