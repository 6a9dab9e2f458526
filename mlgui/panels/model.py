"""The Model panel: its equation, all its numbers, and its prediction at any place."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QTextBrowser

from algorithms.core.arrays import as_numbers
from algorithms.core.errors import InputError
from algorithms.core.explanation import Part, Passage
from algorithms.core.parameters import read_number
from algorithms.core.wording import count, shortened
from mlgui.canvas.tools import ToolState
from mlgui.panels.dock import Panel
from mlgui.panels.form import ValueField
from mlgui.panels.passages import PassagesView, table_style, titled_table
from mlgui.panels.widgets import Button, Text, column, describe, row, scrolling
from mlgui.session.typesetter import Typesetter
from mlgui.session.workbench import Workbench
from mlgui.theme import look


class ModelPanel(Panel):
    title = "Model"
    throttle_interval = 300

    def __init__(self, bench: Workbench, tool_state: ToolState, typesetter: Typesetter) -> None:
        super().__init__(bench)
        self.place = ValueField()
        describe(self.place, "Predict at", "Type the inputs, with commas between them.")
        self.place.editingFinished.connect(self._typed)
        self.click = Button(
            "Click a place",
            lambda: tool_state.set(tool="move"),
            style="link",
            help="With the Move tool, click anywhere on the canvas.",
        )
        self.complaint, self.units = Text(style="warning"), Text(style="small")
        self.prediction, self.equation = PassagesView(typesetter), PassagesView(typesetter)
        self.numbers = QTextBrowser()
        self.numbers.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.numbers.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        describe(self.numbers, "The model's numbers")
        asking = row(Text("Predict at", wrap=False), self.place, self.click)
        parts = asking, self.complaint, self.prediction, self.equation, self.units, self.numbers
        self.setLayout(column(scrolling(column(*parts, None, spacing=9, margin=9), "Model")))
        self._tables: object = None
        for signal in (bench.framed, bench.changed, bench.player.changed, look.changed):
            signal.connect(self.stale)

    def refresh(self) -> None:
        self._want(True)
        bench, frame = self.bench, self.bench.frame
        names = bench.setup.names[: bench.setup.p]
        self.place.setPlaceholderText(shortened(", ".join(names), 40))
        place = bench.part.where if bench.part and bench.part.kind == "place" else ()
        if not self.place.hasFocus() and not self.complaint.text():
            self.place.setText(", ".join(f"{x:.10g}" for x in place))
        if frame is None or (frame.model and not (frame.request.model and frame.explanation)):
            return  # the frame with the model is on its way
        if bench.player.draft_quality or bench.player.playing:  # there is no time to typeset it
            self.equation.show_passages([Passage(frame.text.line)])
            self.prediction.show_passages([Passage(frame.text.part.text)] * bool(place))
        else:
            self.equation.show_passages(frame.text.equation or [Passage(frame.problem)])
            self.prediction.show_passages([frame.text.part] * bool(place))
        if place and frame.request.hide_next_step:
            self.prediction.show_passages([Passage("Hidden while you predict the next step.")])
        scaled = frame.model_scaling is not None and bool(frame.text.tables)
        self.units.say("The numbers below are in standardised units." * scaled)
        if self._tables != (shown := (frame.text.tables, look.theme, look.scale)):
            self._tables, document = shown, self.numbers.document()
            document.setDefaultStyleSheet(table_style(look.theme))
            tables = (titled_table(table, round(12 * look.scale)) for table in frame.text.tables)
            self.numbers.setHtml("".join(f'<p style="margin-top: 8px">{t}</p>' for t in tables))
            document.setTextWidth(max(self.numbers.viewport().width(), 200))
            self.numbers.setFixedHeight(round(document.size().height()) + 20)

    def hideEvent(self, event: QHideEvent) -> None:
        self._want(False)

    def _want(self, model: bool) -> None:
        for client in self.bench.clients:
            if client.request.model != model:
                client.want(model=model)

    def _typed(self) -> None:
        if not self.place.isModified():
            return
        self.place.setModified(False)
        try:
            x = read_place(self.place.text(), self.bench.setup.p)
        except InputError as error:
            self.complaint.say(str(error))
            return
        self.complaint.say("")
        self.bench.show_part(Part("place", x) if x else None)


def read_place(text: str, p: int) -> tuple[float, ...]:
    parts = re.findall(r"[^\s,;()\[\]]+", text.rpartition("=")[2])
    try:
        x = as_numbers([read_number(part) for part in parts], "A place") if parts else None
    except ValueError:
        raise InputError("Type numbers such as 2, −0.5 or 1/3, with commas between.") from None
    if parts and len(parts) != p:
        raise InputError(
            f"That is {count(len(parts), 'number')}, and the model has {count(p, 'input')}. Type "
            "one for each, with a full stop as the decimal mark."
        )
    return () if x is None else tuple(x.tolist())
