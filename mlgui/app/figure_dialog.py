"""Asks for a figure's size, type size, theme and layers, and shows how it will look."""

from dataclasses import dataclass

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QSpinBox, QWidget

from mlgui.export.subjects import FigureStyle, Subject
from mlgui.panels.widgets import CheckList, Chooser, Text, column, describe, row
from mlgui.session.workbench import Workbench
from mlgui.theme import DARK, FONT_PIXELS, LIGHT, look

ON_SCREEN, OWN = "As on screen", "My own"
SIZES = {  # width, height and type size, in pixels
    "A whole slide, 16:9": (1280, 720, 21),
    "A whole slide, 4:3": (960, 720, 21),
    "Half a slide": (640, 640, 19),
    "A handout": (640, 420, 13),
}
THEMES = {"Light": LIGHT, "Dark": DARK}
SMALLEST, LARGEST, LARGEST_GIF = (160, 100), (3000, 3000), (1920, 1200)


@dataclass(frozen=True)
class FigureChoices:
    size_name: str
    style: FigureStyle


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setAccessibleName("Preview")
        self.setMinimumSize(360, 260)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        whole, room = self.image.deviceIndependentSize().toSize(), self.size() - QSize(2, 2)
        size = whole.scaled(whole.boundedTo(room), Qt.AspectRatioMode.KeepAspectRatio)
        place = QRect(0, 0, size.width(), size.height())
        place.moveCenter(self.rect().center())
        smooth = Qt.TransformationMode.SmoothTransformation
        with QPainter(self) as painter:
            painter.fillRect(place.adjusted(-1, -1, 1, 1), QColor(look.theme.border))
            painter.drawImage(
                place, self.image.scaled(size * self.devicePixelRatioF(), mode=smooth)
            )


class FigureDialog(QDialog):
    def __init__(
        self,
        subject: Subject,
        bench: Workbench,
        animated: bool,
        last: FigureChoices | None,
        window: QWidget,
    ) -> None:
        super().__init__(window)
        self.setWindowTitle("Export an animation" if animated else "Export a picture")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._subject, self._bench = subject, bench
        start = last.style if last else subject.as_on_screen()
        self._hidden, self._theme, self._size_name = start.hidden, start.theme, ""
        self.sizes = Chooser("Size", self._use_size)
        self.across, self.up, self.type_size = self._numbers = QSpinBox(), QSpinBox(), QSpinBox()
        lowest, highest = (*SMALLEST, 8), (*(LARGEST_GIF if animated else LARGEST), 48)
        names = "Width", "Height", "Type size"
        for box, name, low, high in zip(self._numbers, names, lowest, highest, strict=True):
            box.setRange(low, high)
            box.setSuffix(" px")
            box.setKeyboardTracking(False)
            box.valueChanged.connect(lambda: self._use_size(OWN))
            describe(box, name)
        self.themes = Chooser("Theme", self._use_theme)
        self.layers = CheckList("Layers", "What is drawn.", 13)
        self.layers.toggled.connect(self._toggle, Qt.ConnectionType.QueuedConnection)
        self.preview = Preview()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save = buttons.addButton("Save…", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy = buttons.addButton("Copy", QDialogButtonBox.ButtonRole.ActionRole)
        self.save.setDefault(True)
        self.copy.setVisible(not animated)
        buttons.rejected.connect(self.reject)
        note = (
            "The preview is of the step on screen." if animated else "A PNG has twice these pixels."
        )
        form = column(
            *(
                Text("Size", "heading"),
                self.sizes,
                row(self.across, Text("×", wrap=False), self.up),
            ),
            *(Text(note, "small"), row(Text("Type size"), self.type_size)),
            *(row(Text("Theme"), self.themes), Text("Layers", "heading"), self.layers, None),
        )
        side = QWidget()
        side.setLayout(form)
        side.setFixedWidth(round(230 * look.scale))
        body = row(side, self.preview, spacing=14)
        body.setStretch(1, 1)
        self.setLayout(column(body, buttons, spacing=10, margin=12))
        self.resize((QSize(1000, 540) * look.scale).boundedTo(window.size() - QSize(40, 60)))

        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._draw)
        bench.runs.framed.connect(self._on_frame)
        self._show_numbers(start)
        self._use_size(last.size_name if last else ON_SCREEN)

    @property
    def chosen(self) -> FigureStyle:
        size, scale = (self.across.value(), self.up.value()), self.type_size.value() / FONT_PIXELS
        return FigureStyle(size, scale, self._theme, self._hidden)

    @property
    def choices(self) -> FigureChoices:
        return FigureChoices(self._size_name, self.chosen)

    def done(self, result: int) -> None:
        self._bench.runs.framed.disconnect(self._on_frame)
        self._soon.stop()
        self._subject.release()
        super().done(result)

    def _show_numbers(self, style: FigureStyle) -> None:
        numbers = *style.size, round(FONT_PIXELS * style.scale)
        for box, number in zip(self._numbers, numbers, strict=True):
            with QSignalBlocker(box):
                box.setValue(number)

    def _use_size(self, name: str) -> None:
        self._size_name = name
        if name in SIZES:
            width, height, type_size = SIZES[name]
            self._show_numbers(FigureStyle((width, height), type_size / FONT_PIXELS, self._theme))
        elif name == ON_SCREEN:
            self._show_numbers(self._subject.as_on_screen())
        self._soon.start()

    def _use_theme(self, name: str) -> None:
        self._theme = THEMES[name]
        self._soon.start()

    def _toggle(self, layer: str) -> None:
        self._hidden ^= {layer}
        self._soon.start()

    def _on_frame(self) -> None:
        self._soon.start()

    def _draw(self) -> None:
        self.sizes.offer({name: name for name in (ON_SCREEN, *SIZES, OWN)}, self._size_name)
        theme = next(name for name, theme in THEMES.items() if theme == self._theme)
        self.themes.offer({name: name for name in THEMES}, theme)
        if all(client.frame for client in self._bench.clients):
            names = self._subject.layers()
            self.layers.offer({name: name for name in names}, set(names) - self._hidden)
            with self._subject.figure(self.chosen) as figure:
                self.preview.image = figure.image(self.devicePixelRatioF())
            self.preview.update()
        for button in (self.save, self.copy):  # the shading for another shape may be on its way
            button.setEnabled(all(client.settled for client in self._bench.clients))
