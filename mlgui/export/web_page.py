"""One HTML file that needs no network: recorded runs, with any text between them."""

from collections.abc import Iterable
from html import escape

from mlgui.export.player import RecordedRun, recorded
from mlgui.export.run_picture import RunPicture
from mlgui.export.work import ExportTask
from mlgui.locate import resource

SIDE_SIZE = 620, 460  # pixels of one run's picture, which is a drawing and scales to the page
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"


def picture_size(sides: int) -> tuple[int, int]:
    return SIDE_SIZE if sides == 1 else (round(1.6 * SIDE_SIZE[0]), SIDE_SIZE[1])


def page_of(picture: RunPicture) -> ExportTask:
    """The run up to the step that the picture shows."""
    run = yield from recorded(picture)
    return web_page(run.title, [run])


def web_page(title: str, parts: Iterable[RecordedRun | str]) -> str:
    """A part that is a string is HTML, so any text of the user's in it must be escaped."""
    style, script = (
        resource("player", f"player.{end}").read_text("utf-8") for end in ("css", "js")
    )
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
            f"<title>{escape(title)}</title>\n<style>\n{style}</style>\n</head>\n<body>",
            f"<h1>{escape(title)}</h1>",
            *map(_section, parts),
            f"<script>\n{script}</script>\n</body>\n</html>\n",
        ]
    )


def _section(part: RecordedRun | str) -> str:
    if isinstance(part, str):
        return f'<section class="prose">{part}</section>'
    return (
        f'<section class="player" tabindex="0" aria-label="{escape(part.title)}">'
        f'<script type="application/octet-stream">{part.packed}</script>'
        "<p>This player needs JavaScript, and a browser from 2023 or later.</p></section>"
    )
