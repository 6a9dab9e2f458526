"""The Code panel: the textbook functions that this step ran, coloured."""

from collections.abc import Iterator
from html import escape
from itertools import groupby

from PySide6.QtGui import QFontDatabase, QHideEvent, QResizeEvent
from PySide6.QtWidgets import QTextBrowser, QWidget

from algorithms.core.marks import Role
from mlgui.engine.listings import Listing
from mlgui.panels.dock import Panel
from mlgui.panels.widgets import Button, column, describe, row
from mlgui.session.workbench import Workbench
from mlgui.theme import look

PIXELS, SMALLEST = 12, 10
NO_CODE = "There is no step to show the code of yet."


class CodePanel(Panel):
    title = "Code"

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.page = QTextBrowser()
        self.page.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.page.setLineWrapMode(QTextBrowser.LineWrapMode.NoWrap)
        describe(self.page, "Code", "The functions that this step ran.")
        self.whole = Button(
            "Whole file", self.refresh, help="Show all of the file that they are in."
        )
        self.whole.setCheckable(True)
        self.write = Button("Write your own", style="link", help="Open the editor, under My code.")
        self.heading_extra = QWidget()
        self.heading_extra.setLayout(row(self.whole, None, self.write))
        self.setLayout(column(self.page, margin=4))
        self._shown: object = None
        for signal in (bench.framed, bench.changed, look.changed):
            signal.connect(self.stale)

    def refresh(self) -> None:
        self._want(True)
        frame = self.bench.frame
        if frame is not None and not frame.request.code and not frame.problem:
            return  # the frame with the code is on its way
        listings = frame.code if frame else ()
        if self.whole.isChecked():
            listings = tuple(first._replace(source=first.whole_file) for first in listings[:1])
        lines = [line for listing in listings for line in listing.source.splitlines()]
        # A letter is about 0.6 of its size across. The type shrinks a little to fit the lines in.
        fitting = (self.width() - 30) / (0.6 * max(map(len, lines), default=1))
        pixels = round(min(max(fitting - 0.5, SMALLEST * look.scale), PIXELS * look.scale))
        if self._shown != (shown := (listings, look.theme, pixels)):
            self._shown = shown
            self.page.setHtml("".join(_html(listings, pixels)) or NO_CODE)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.stale()

    def hideEvent(self, event: QHideEvent) -> None:
        self._want(False)

    def _want(self, code: bool) -> None:
        for client in self.bench.clients:
            if client.request.code != code:
                client.want(code=code)


def _html(listings: tuple[Listing, ...], pixels: int) -> Iterator[str]:
    family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
    size = f"font-size: {pixels}px"
    for file, own in groupby(listings, key=lambda listing: listing.file):
        source = coloured("\n".join(listing.source for listing in own))
        yield f'<p style="color: {look.theme.quiet}; {size}; font-weight: 600">{escape(file)}</p>'
        style = f"font-family: '{family}', monospace; {size}"
        yield f'<pre style="{style}">{source}</pre>'


def coloured(source: str) -> str:
    """As HTML."""
    spans = (
        f'<span style="color: {colour}">{escape(text)}</span>'
        for text, colour in coloured_tokens(source)
    )
    return "".join(spans)


def coloured_tokens(source: str) -> Iterator[tuple[str, str]]:
    from pygments.lexers.python import PythonLexer
    from pygments.token import Comment, Keyword, Name, Number, Operator, String

    roles = {Keyword: Role.ACCENT, Operator.Word: Role.ACCENT, Name.Function: Role.ACTIVE}
    roles |= {Comment: Role.GUIDE, String: Role.GUIDE}
    colours = {kind: look.theme.colour(role).name() for kind, role in roles.items()}
    colours[Number] = look.theme.warning
    for token, text in PythonLexer(ensurenl=False, stripnl=False).get_tokens(source):
        kinds = (kind for kind in reversed(token.split()) if kind in colours)
        yield text, colours.get(next(kinds, token), look.theme.text)
