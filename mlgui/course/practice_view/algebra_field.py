"""A box for a line of algebra, typeset as it is typed, with a palette of what keyboards lack."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from algorithms.core.errors import InputError
from mlgui.course.algebra.parsing import LONGEST
from mlgui.course.practice.question import AlgebraPart
from mlgui.panels.widgets import Button, Text, column, describe
from mlgui.panels.working import WorkingView
from mlgui.session.typesetter import Typesetter

# What each key shows, what it types with the cursor at |, and its name.
KEYS = (
    ("xᵀ", "^T |", "Transpose: ^T"),
    ("x⁻¹", "^-1 |", "Inverse: ^-1"),
    ("x²", "^2 |", "Square: ^2"),
    ("xₙ", "_n |", "Subscript: _n"),
    ("‖x‖", "‖|‖", "Length: ||x||"),
    ("Σ", "sum_n |", "Sum: sum_n"),
    ("√", "sqrt(|)", "Root: sqrt(x)"),
    ("exp", "exp(|)", "Exponential: exp(x)"),
    ("ln", "ln(|)", "Logarithm: ln(x)"),
)
HELP = "Type it as in 1/2 w^T X^T t, sum_n a_n t_n, ||w||^2 or lambda. Any equal form is right."
PAUSE_MS = 700  # before a half-typed formula is complained of


class AlgebraField(QWidget):
    def __init__(self, part: AlgebraPart, typesetter: Typesetter) -> None:
        super().__init__()
        self.part, self.prompt = part, f"{part.label} {part.prompt}"
        self.preview, self.complaint = WorkingView(typesetter), Text(style="quiet")
        self.box = QLineEdit()
        self.box.setMaxLength(LONGEST)
        self.box.setPlaceholderText("What goes in the □")
        describe(self.box, self.prompt.strip(), HELP)
        self.box.textChanged.connect(self._on_text)
        self._fault = ""
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(lambda: self.complaint.say(self._fault))

        self.pad, self.keys = QWidget(), dict[str, Button]()
        grid = QGridLayout(self.pad)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(1)
        letters = ((name, name + "|", name) for name in part.palette)
        for k, (face, typed, name) in enumerate((*KEYS, *letters)):
            key = self.keys[face] = Button(
                face, partial(self._insert, typed), style="side", help=name
            )
            key.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # all of them can be typed
            grid.addWidget(key, *divmod(k, len(KEYS)))
        grid.setColumnStretch(len(KEYS), 1)
        self.setLayout(column(self.preview, self.box, self.pad, self.complaint, spacing=4))
        self.setFocusProxy(self.box)
        self._on_text("")

    def read(self) -> str:
        """Raises InputError, with the focus on the box."""
        try:
            self.part.preview(self.box.text())
        except InputError:
            self.box.setFocus()
            raise
        return self.box.text()

    def freeze(self) -> None:
        self.box.setReadOnly(True)
        self.pad.hide()

    def _insert(self, typed: str) -> None:
        """Brackets go round whatever is selected."""
        before, _, after = typed.partition("|")
        self.box.insert(before + self.box.selectedText() * bool(after) + after)
        self.box.cursorBackward(False, len(after))
        self.box.setFocus()

    def _on_text(self, text: str) -> None:
        """While the text cannot be read, the last preview stays."""
        try:
            line = self.part.preview(text) if text.strip() else self.part.posed
        except InputError as error:
            self._fault = str(error)
            self._pause.start()
        else:
            self.preview.show_working([line])
            self._fault = ""
            self.complaint.say("")
