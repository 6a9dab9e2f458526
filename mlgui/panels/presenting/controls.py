"""A few of the algorithm's parameters, in a strip under the canvas."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from mlgui.document.experiment import Setup, form_parameters
from mlgui.panels.form import Entry, entry_for
from mlgui.session.workbench import Workbench
from mlgui.theme import look

IN_A_ROW = 3


def usual_controls(setup: Setup) -> tuple[str, ...]:
    """The first sliders of the Algorithm panel."""
    return tuple(
        name
        for name, parameter in form_parameters(setup.algorithm).items()
        if getattr(parameter, "slider", None)
        and not parameter.rare
        and parameter.applies(setup.parameters)
    )[:IN_A_ROW]


class ControlStrip(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self.entries: dict[str, Entry] = {}
        self._wanted: tuple[str, ...] | None = ()
        self._made_for: object = None
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(8, 2, 8, 4)
        self._grid.setHorizontalSpacing(28)
        bench.changed.connect(self._refresh)
        self.hide()

    def show_controls(self, names: tuple[str, ...] | None) -> None:
        """None for the usual ones."""
        self._wanted = names
        self._refresh()

    def _refresh(self) -> None:
        if self._wanted == () and not self.entries:
            return
        setup = self._bench.setup
        known = form_parameters(setup.algorithm)
        wanted = usual_controls(setup) if self._wanted is None else self._wanted
        names = [name for name in wanted if name in known and known[name].applies(setup.parameters)]
        side = ("Left: ", "Right: ")[self._bench.focus] * (len(self._bench.clients) > 1)
        if self._made_for != (made_for := (setup.algorithm, names, side, look.scale)):
            self._made_for = made_for
            named = {name: replace(known[name], label=side + known[name].label) for name in names}
            self._use({name: entry_for(name, parameter) for name, parameter in named.items()})
        for name, entry in self.entries.items():
            entry.show_value(setup.parameters[name])

    def _use(self, entries: dict[str, Entry]) -> None:
        for old in self.entries.values():
            self._grid.removeWidget(old)
            old.hide()
            old.deleteLater()
        self.entries = entries
        for k, (name, entry) in enumerate(entries.items()):
            self._grid.addWidget(entry, *divmod(k, IN_A_ROW), Qt.AlignmentFlag.AlignTop)
            entry.edited.connect(lambda value, name=name: self._bench.set_parameter(name, value))
            entry.held.connect(self._bench.hold)
            for widget in (entry, *entry.findChildren(QWidget)):
                widget.setToolTip("")  # it would cover the canvas in front of a class
        for place in range(IN_A_ROW):
            self._grid.setColumnStretch(place, int(place < len(entries)))
        self.setVisible(bool(entries))
