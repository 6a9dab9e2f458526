"""The strip over the canvas that chooses its axes. Two columns need none, so it is hidden."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from algorithms.core.arrays import as_numbers
from algorithms.core.parameters import read_number
from mlgui.canvas.tools import ToolState
from mlgui.document.axes import COMPONENTS, FISHER, Axis, offered
from mlgui.panels.form import ValueField
from mlgui.panels.widgets import Button, Chooser, Text, describe, row
from mlgui.session.workbench import Workbench
from mlgui.theme import look

if TYPE_CHECKING:
    from mlgui.panels.scatter_matrix import ScatterMatrixDialog


def has_choices(bench: Workbench) -> bool:
    """Of axes among more than two columns, or of what is drawn above a number line."""
    view, frame = bench.view, bench.frame
    above = frame.above if frame and view.is_line else None
    return len(view.setup.columns) > 2 or bool(above and len(above.titles) > 1)


class AxesBar(QWidget):
    def __init__(self, bench: Workbench, tool_state: ToolState) -> None:
        super().__init__()
        self.bench, self.tool_state = bench, tool_state
        help = "Changes only the picture. Training uses every ticked column."
        self.across = Chooser("Horizontal axis", partial(self._choose, 0), help)
        self.up = Chooser("Vertical axis", partial(self._choose, 1), help)
        self.matrix = Button(
            "Scatter matrix", self.open_matrix, "view-grid-outline", help="Pick from every pair."
        )
        self.dialog: ScatterMatrixDialog | None = None
        self.target = ValueField("0")
        describe(self.target, "Target of new points", "The target that a clicked point is given.")
        self._words = [Text(word, "quiet", wrap=False) for word in ("Across", "Up", "New t")]
        across, up, target = self._words
        layout = row(across, self.across, up, self.up, self.matrix, None, target, self.target)
        for chooser in (self.across, self.up):
            layout.setStretchFactor(chooser, 20)
        self.setLayout(layout)
        self.setContentsMargins(6, 0, 6, 2)
        self._shown: object = None
        self.target.editingFinished.connect(self._typed)
        bench.changed.connect(self.refresh)
        bench.framed.connect(self.refresh)
        look.changed.connect(self._restyle)
        self._restyle()

    def refresh(self) -> None:
        view, frame = self.bench.view, self.bench.frame
        setup, above = view.setup, frame.above if frame and view.is_line else None
        if self._shown == (shown := (view.axes, setup.points, above and above[:2])):
            return
        self._shown = shown
        many, coloured = len(setup.columns) > 2, setup.task == "regress" and not view.shows_target
        self.setVisible(has_choices(self.bench))
        for widget in (self._words[0], self.across, self.matrix):
            widget.setVisible(many)
        self._words[2].setVisible(many and coloured)
        self.target.setVisible(many and coloured)
        self._words[1].setText("Up" if many else "Above the line")
        if many:
            self.across.offer(offered(setup, upright=False), view.axes.keys[0])
            self.up.offer(offered(setup, upright=True), view.axes.keys[1])
        elif above:
            self.up.offer({title: title for title in above.titles}, above.title)

    def _restyle(self) -> None:
        for chooser in (self.across, self.up):
            chooser.setMaximumWidth(round(230 * look.scale))
        self.target.setFixedWidth(round(60 * look.scale))

    def open_matrix(self) -> None:
        from mlgui.panels.scatter_matrix import ScatterMatrixDialog

        if self.dialog is not None:
            self.dialog.deleteLater()
        self.dialog = ScatterMatrixDialog(self.bench, self.window())
        self.dialog.open()

    def _choose(self, which: int, key: Axis) -> None:
        """The other axis follows a derived one into its pair, and makes way for its own key."""
        view = self.bench.view
        keys, options = list(view.axes.keys), offered(view.setup, upright=which == 0)
        old, other, keys[which] = keys[which], keys[1 - which], key
        family = next((own for own in (COMPONENTS, FISHER) if key in own), None)
        if not view.is_line and (other == key or (family and old not in family)):
            wanted = [old, *options] if other == key else [*(family or ()), "pc1"]
            keys[1 - which] = next(k for k in wanted if k != key and k in options)
        elif not view.is_line and not family and isinstance(old, str) and isinstance(other, str):
            keys[1 - which] = next(k for k in options if isinstance(k, int) and k != key)
        self.bench.set_axes(tuple(keys))

    def _typed(self) -> None:
        try:
            target = float(as_numbers(read_number(self.target.text()), "The target"))
        except ValueError:
            self.bench.said.emit("The target must be a number, such as 2, −0.5 or 1/3.", True)
        else:
            self.tool_state.set(target=target)
        self.target.setText(f"{self.tool_state.target:.12g}")
        self.target.clearFocus()
