"""The editor's two forms: what a page says, and what it shows."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from algorithms.core.errors import InputError
from mlgui.course.lesson_view.prose_view import ProseView
from mlgui.course.lessons.prose import parse_prose
from mlgui.decks.deck import MOST_STEPS, MOST_TEXT, MOST_TITLE, Page
from mlgui.decks.document import DeckDocument
from mlgui.decks.page_panel import PictureView
from mlgui.document.experiment import form_parameters
from mlgui.panels.form import check_box
from mlgui.panels.presenting.mode import VIEWS
from mlgui.panels.widgets import Button, CheckList, Chooser, Text, column, describe, row, scrolling
from mlgui.session.typesetter import Typesetter

EXAMPLE = "The page's text, in Markdown: **bold**, - lists, `code` and $formulas$."


class TextForm(QWidget):
    def __init__(
        self, document: DeckDocument, typesetter: Typesetter, choose_picture: Callable[[], object]
    ) -> None:
        super().__init__()
        self._document = document
        self.title = QLineEdit(maxLength=MOST_TITLE, placeholderText="Title")
        self.text = QPlainTextEdit(placeholderText=EXAMPLE, tabChangesFocus=True)
        describe(self.title, "The page's title")
        describe(self.text, "The page's text", EXAMPLE)
        self.complaint = Text(style="warning")
        self.choose = Button("Picture…", choose_picture, style="link")
        self.remove = Button("Remove the picture", lambda: document.edit(picture=b""), style="link")
        self.preview, self.picture = ProseView(typesetter), PictureView()
        self.picture.setFixedHeight(110)
        shown = scrolling(column(self.preview, self.picture, None, margin=2), "The page's preview")
        links = row(self.choose, self.remove, None, spacing=12)
        layout = column(self.title, self.text, self.complaint, links, shown, margin=6)
        for widget in (self.text, shown):
            layout.setStretchFactor(widget, 1)
            widget.setMinimumHeight(40)
        self.setLayout(layout)
        self.title.textEdited.connect(lambda title: document.edit(title=title))
        self.text.textChanged.connect(self._typed)

    def show_page(self, page: Page) -> None:
        if self.title.text() != page.title:
            self.title.setText(page.title)
        if self.text.toPlainText() != page.text:
            with QSignalBlocker(self.text):
                self.text.setPlainText(page.text)
        self.remove.setVisible(bool(page.picture))
        self.picture.show_picture(page.picture)
        self.preview.show_prose(parse_prose(page.text, strict=False))
        try:
            parse_prose(page.text)
        except InputError as error:
            self.complaint.say(str(error))
        else:
            self.complaint.say("")

    def _typed(self) -> None:
        if len(text := self.text.toPlainText()) <= MOST_TEXT:
            self._document.edit(text=text)
        else:
            self.text.undo()
            self.complaint.say(f"A page holds {MOST_TEXT:,} characters. Split the text over more.")


class ShowsForm(QWidget):
    def __init__(self, document: DeckDocument) -> None:
        super().__init__()
        self._document = document
        self.views = {name: check_box(name, f"Show {name} beside the canvas.") for name in VIEWS}
        grid = QGridLayout()
        for k, box in enumerate(self.views.values()):
            grid.addWidget(box, *divmod(k, 3))
            box.clicked.connect(self._ticked_view)
        self.inside = Chooser("Inside view", lambda title: document.edit(inside=title))
        self.large = Chooser(
            "Large", lambda name: document.edit(large=name), "What stands in the middle."
        )
        self.controls = CheckList("Controls", "The parameters that stand under the canvas.", 9)
        self.controls.toggled.connect(self._ticked_control, Qt.ConnectionType.QueuedConnection)
        self.steps = QSpinBox(maximum=MOST_STEPS)
        describe(self.steps, "Single steps", "How many steps the clicker takes one at a time.")
        self.steps.valueChanged.connect(lambda steps: document.edit(steps=steps))
        self.flags: dict[str, QCheckBox] = {}
        for name, text, help in (
            ("text_alone", "Only the text and the picture", "As for a title page."),
            ("plays", "Then a click plays the rest", "Or else it turns the page."),
            ("hide_future", "Hide what is to come", "The run's length and the rest of its curve."),
        ):
            box = self.flags[name] = check_box(text, help)
            box.clicked.connect(lambda on=False, name=name: self._ticked_flag(name))
        self.of_scene = QWidget()
        views = column(Text("Beside the canvas", "heading"), spacing=4)
        views.addLayout(grid)
        large = row(Text("Large", wrap=False), self.large, self.inside)
        large.setStretch(1, 2)
        large.setStretch(2, 3)
        steps = row(Text("Single steps", wrap=False), self.steps, None)
        self._controls_name = Text("Controls", "heading")
        clicker = Text("Clicker", "heading"), steps, self.flags["plays"], self.flags["hide_future"]
        self.of_scene.setLayout(column(views, large, self._controls_name, self.controls, *clicker))
        self.setLayout(
            column(scrolling(column(self.flags["text_alone"], self.of_scene, None, margin=8)))
        )

    def show_page(self, page: Page) -> None:
        self.of_scene.setEnabled(not page.text_alone)
        for name, box in self.views.items():
            box.setChecked(name in page.views)
        for name, box in self.flags.items():
            box.setChecked(getattr(page, name))
        self.large.offer({"": "Canvas"} | {name: name for name in page.views}, page.large)
        self.inside.setVisible("Inside" in page.views)
        options = {
            name: f"{parameter.label} {parameter.symbol}".strip()
            for name, parameter in form_parameters(page.setup.algorithm).items()
            if name in page.controls or parameter.applies(page.setup.parameters)
        }
        self.controls.offer(options, page.controls)
        self._controls_name.setVisible(bool(options))
        if self.steps.value() != page.steps:
            self.steps.setValue(page.steps)

    def offer_insides(self, page: Page, titles: tuple[str, ...]) -> None:
        known = dict.fromkeys(filter(None, (*titles, page.inside)))
        self.inside.offer({title: title for title in known}, page.inside or next(iter(known), ""))

    def _ticked_view(self) -> None:
        page = self._document.page
        assert page is not None
        views = tuple(name for name, box in self.views.items() if box.isChecked())
        self._document.edit(views=views, large=page.large * (page.large in views))

    def _ticked_control(self, name: str) -> None:
        if (page := self._document.page) is not None:
            others = tuple(other for other in page.controls if other != name)
            self._document.edit(controls=others if name in page.controls else (*others, name))

    def _ticked_flag(self, name: str) -> None:
        self._document.edit(**{name: self.flags[name].isChecked()})
