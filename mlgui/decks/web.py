"""A deck as one HTML file: each page's text and picture, and its run in the player."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from html import escape

from PySide6.QtCore import QSize

from algorithms.core.errors import InputError
from mlgui.course.lessons.prose import QUOTE, Paragraph, Span, parse_prose
from mlgui.decks.deck import Deck, Page
from mlgui.decks.picture import is_jpeg
from mlgui.export.pictures import png
from mlgui.export.player import RecordedRun, mathml, recorded
from mlgui.export.run_picture import RunPicture
from mlgui.export.side_figures import view_figure
from mlgui.export.web_page import picture_size, web_page
from mlgui.export.work import ExportTask

VIEW_SIZE = 620, 380
TAGS = {
    "bold": "<b>{}</b>",
    "italic": "<i>{}</i>",
    "bold italic": "<b><i>{}</i></b>",
    "heading": "<b>{}</b>",
    "code": "<code>{}</code>",
}


def deck_page(deck: Deck, title: str) -> ExportTask:
    parts: list[RecordedRun | str] = []
    for number, page in enumerate(deck, 1):
        parts.append(_words(page, number))
        if not page.text_alone:
            if not all(program.allowed for program in page.saved.scene.programs):
                raise InputError(
                    f"Page {number} holds code. Turn to it, read it and press Run first."
                )
            for text, share in _run(page, parts):
                yield f"Page {number}: {text.lower()}", (number - 1 + (share or 0)) / len(deck)
    return web_page(title, parts)


def _run(page: Page, parts: list[RecordedRun | str]) -> Iterator[tuple[str, float | None]]:
    scene, state = page.saved.scene, page.saved.view_state
    size = QSize(*picture_size(len(scene.experiments)))
    with closing(RunPicture(scene, size, state.axes)) as picture:
        picture.view = state.box and (state.box, state.equal_scales)
        yield from picture.show_end()
        last, inside = picture.step, picture.inside(state.focus, page.inside)
        run = yield from recorded(picture, page.saved.step)
        parts.append(replace(run, title=page.title or run.title))
        if "Inside" in page.views and inside.view is not None:
            name = f"{inside.inside}, at step {last:,}"
            with view_figure(inside.view, name, QSize(*VIEW_SIZE)) as figure:
                parts.append(_image(png(figure, 2), name, VIEW_SIZE[0]))


def _words(page: Page, number: int) -> str:
    html = [f"<h2>{number}. {escape(page.title)}</h2>"]
    html += ["".join(_paragraph(paragraph)) for paragraph in parse_prose(page.text, strict=False)]
    if page.picture:
        html.append(_image(page.picture, f"The picture of page {number}"))
    return "\n".join(html)


def _image(content: bytes, name: str, width: int = 0) -> str:
    kind = "jpeg" if is_jpeg(content) else "png"
    source = f"data:image/{kind};base64,{b64encode(content).decode()}"
    size = f' width="{width}"' * bool(width)
    return f'<img alt="{escape(name)}"{size} src="{source}">'


def _paragraph(paragraph: Paragraph) -> Iterator[str]:
    indents = [span.text for span in paragraph if span.kind == "indent"]
    for mark in indents:
        bullet = f'<div class="item"><span>{escape(mark)}</span><div>'
        yield '<div class="quote"><div>' if mark == QUOTE else bullet
    first = paragraph[len(indents)]
    if first.kind == "listing":
        yield f"<pre>{escape(first.text)}</pre>"
    else:
        yield '<p class="display">' if first.kind == "display" else "<p>"
        yield from map(_span, paragraph[len(indents) :])
        yield "</p>"
    yield "</div></div>" * len(indents)


def _span(span: Span) -> str:
    if span.kind in ("formula", "display"):
        return mathml(span.text)
    return TAGS.get(span.kind, "{}").format(escape(span.text))
