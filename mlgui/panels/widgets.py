"""Small widgets that the panels share. None of them reads its text as markup."""

from collections.abc import Callable, Collection, Mapping
from functools import cache
from html import escape
from typing import Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)
from shiboken6 import isValid

from mlgui.keyboard import native_keys
from mlgui.theme import icon, look


def tip(text: str) -> str:
    """A tooltip that wraps, and shows any markup in it as the text it is."""
    return f"<qt>{escape(native_keys(text))}</qt>" if text else ""


def literal(text: str) -> str:
    """For buttons and menus, where & would otherwise mark a shortcut."""
    return text.replace("&", "&&").replace("\t", " ")


def describe(widget: QWidget, name: str, help: str = "") -> None:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(native_keys(help))
    widget.setToolTip(tip(help or name))


class Text(QLabel):
    """Wrapping plain text that takes no room while it is empty."""

    def __init__(self, text: str = "", style: str = "", wrap: bool = True) -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setProperty("look", style)
        if wrap:
            self.setMinimumWidth(40)
        if not text:
            self.hide()

    def say(self, text: str, style: str | None = None) -> None:
        if style is not None and style != self.property("look"):
            self.setProperty("look", style)
            self.style().polish(self)
        self.setText(text)
        self.setVisible(bool(text))


class ElidedLabel(QWidget):
    """One line of text that is cut short rather than push its neighbours aside."""

    def __init__(self, align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft) -> None:
        super().__init__()
        self._text, self._align = "", align

    def text(self) -> str:
        return self._text

    def say(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().height() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self._align | Qt.AlignmentFlag.AlignVCenter, shown)


class Button(QToolButton):
    """Takes the focus only from the keyboard, so that Space still plays after a click."""

    def __init__(
        self,
        name: str,
        act: Callable[[], object] | None = None,
        symbol: str = "",
        style: str = "",
        help: str = "",
    ) -> None:
        super().__init__()
        self._symbol = symbol
        self.setText(name)
        self.setProperty("look", style)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(self, name, help)
        if act is not None:
            self.clicked.connect(lambda: act())
        keep_keys(self, Qt.Key.Key_Space)
        if symbol:
            look.changed.connect(self._restyle)
            self._restyle()

    def set_symbol(self, symbol: str) -> None:
        self._symbol = symbol
        self._restyle()

    def _restyle(self) -> None:
        self.setIcon(icon(self._symbol))


class Chooser(QComboBox):
    """A drop-down list of values. The wheel scrolls the panel it is in, not the choice."""

    def __init__(self, name: str, act: Callable[[Any], object], help: str = "") -> None:
        super().__init__()
        self._options: dict[Any, str] = {}
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setMaxVisibleItems(24)
        self.setItemDelegate(QStyledItemDelegate(self))  # the usual one ignores the style sheet
        describe(self, name, help)
        keep_keys(self, Qt.Key.Key_Space)
        self.activated.connect(lambda index: act(list(self._options)[index]))

    def offer(self, options: Mapping[Any, str], current: object = None) -> None:
        if list(options.items()) != list(self._options.items()):  # their order counts too
            self._options = dict(options)
            self.clear()
            self.addItems(list(options.values()))
        index = list(options).index(current) if current in options else -1
        if index != self.currentIndex():  # Qt would repaint even for no change
            self.setCurrentIndex(index)

    def width_for(self, options: Mapping[Any, str]) -> int:
        widest = max(map(self.fontMetrics().horizontalAdvance, options.values()), default=0)
        return widest + round(32 * look.scale)

    def showPopup(self) -> None:
        """The list is as wide as its longest choice, however narrow the box."""
        self.view().setMinimumWidth(self.width_for(self._options) + round(12 * look.scale))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long choice off in the middle of a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        control, words = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(control, option, words, self).width() - 2
        text = self.currentText() or self.placeholderText()
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        with QPainter(self) as painter:
            painter.setPen(self.palette().text().color())
            self.style().drawComplexControl(control, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)


class TextField(QLineEdit):
    """Text that counts as entered once any other control is clicked."""


class _KeyKeeper(QObject):
    """Filtering every event of every control is slow, so it starts only where the focus goes."""

    def __init__(self) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        super().__init__(app)
        self._keys: WeakKeyDictionary[QObject, tuple[Qt.Key, ...]] = WeakKeyDictionary()
        app.focusChanged.connect(self._follow)

    def add(self, control: QWidget, keys: tuple[Qt.Key, ...]) -> None:
        self._keys[control] = keys
        if isinstance(QApplication.focusWidget(), TextField):
            control.installEventFilter(self)

    def _follow(self, _left: QWidget | None, focused: QWidget | None) -> None:
        if isinstance(focused, TextField):
            for control in filter(isValid, list(self._keys)):
                control.installEventFilter(self)
        while focused is not None:  # a key that it ignores goes on to its ancestors
            if focused in self._keys:
                focused.installEventFilter(self)
            focused = focused.parentWidget()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kept = isinstance(event, QKeyEvent) and event.key() in self._keys.get(watched, ())
        if kept and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
        # A click on these controls takes no focus, so a field would never know it was left.
        clicked = isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress
        if clicked and isinstance(field := QApplication.focusWidget(), TextField):
            field.clearFocus()
        return False


_keeper = cache(_KeyKeeper)
ARROW_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End)


def keep_keys(widget: QWidget, *keys: Qt.Key) -> None:
    """While the widget has the focus, these keys are its own and not the transport's."""
    _keeper().add(widget, keys)


def keep_room(widget: QWidget) -> None:
    """Its neighbours stay where they are while it is hidden."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(True)
    widget.setSizePolicy(policy)


def _fill(layout: QBoxLayout, items: tuple[QWidget | QBoxLayout | None, ...], margin: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)


def row(*items: QWidget | QBoxLayout | None, spacing: int = 6, margin: int = 0) -> QHBoxLayout:
    """None stands for the spare room."""
    layout = QHBoxLayout()
    layout.setSpacing(spacing)
    _fill(layout, items, margin)
    return layout


def column(*items: QWidget | QBoxLayout | None, spacing: int = 6, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    layout.setSpacing(spacing)
    _fill(layout, items, margin)
    return layout


def scrolling(layout: QBoxLayout, name: str = "") -> QScrollArea:
    """Name one that holds text to read, and Tab will stop at it while it needs scrolling."""
    page, area = QWidget(), QScrollArea()
    page.setObjectName("page")
    page.setLayout(layout)
    area.setWidget(page)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
    if name:
        area.setAccessibleName(name)
        area.setProperty("prose", True)
        keep_keys(area, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
    return area


class CheckList(QListWidget):
    """It reports each tick, and shows only what it is then told to."""

    toggled = Signal(object)  # the key of a row

    def __init__(self, name: str, help: str, rows: int) -> None:
        """It scrolls beyond so many `rows`."""
        super().__init__()
        self._keys: list[Any] = []
        self._most = rows + 0.5  # half a row shows that there are more
        self.setUniformItemSizes(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFrameShape(self.Shape.NoFrame)
        describe(self, name, help)
        keep_keys(self, Qt.Key.Key_Space)
        self.itemChanged.connect(lambda item: self.toggled.emit(self._keys[self.row(item)]))

    def offer(self, options: Mapping[Any, str], ticked: Collection[Any]) -> None:
        self._keys = list(options)
        self.blockSignals(True)
        while self.count() > len(options):
            self.takeItem(len(options))
        for place, (key, text) in enumerate(options.items()):
            item = self.item(place) or QListWidgetItem(self)
            item.setText(text)
            item.setCheckState(Qt.CheckState.Checked if key in ticked else Qt.CheckState.Unchecked)
        self.blockSignals(False)
        self.setFixedHeight(
            round(min(len(options), self._most) * max(self.sizeHintForRow(0), 0)) + 2
        )
