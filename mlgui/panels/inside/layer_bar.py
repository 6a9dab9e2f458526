"""Above a network's diagram: buttons for its inputs, its layers and their units."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from algorithms.core.parameters import Layers
from algorithms.core.views import Graph, View
from algorithms.registry import find
from mlgui.panels.widgets import Button, Text, column, describe, row
from mlgui.session.workbench import Workbench
from mlgui.theme import look

NEW_UNITS = 4  # in a first hidden layer
LEAST_WIDTH = 46  # pixels, for two buttons with a number between them


class Stepper(QWidget):
    """A number between a minus and a plus."""

    def __init__(self, what: str, act: Callable[[int], None]) -> None:
        super().__init__()
        self.minus = Button(f"Remove {what}", partial(act, -1), "minus", "small")
        self.plus = Button(f"Add {what}", partial(act, 1), "plus", "small")
        self.number = Text(" ", wrap=False)
        self.number.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(row(self.minus, self.number, self.plus, spacing=0))

    def show_number(self, number: int, least: int, most: int) -> None:
        self.number.setText(str(number))
        for button, possible in ((self.minus, number > least), (self.plus, number < most)):
            button.setEnabled(possible)
            button.setIconSize(QSize(13, 13) * look.scale)


class LayerBar(QWidget):
    """It shows the parameters as they are set, so quick clicks add up before any frame arrives."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench
        self._graph: Graph | None = None
        self.switches: dict[str, Button] = {}
        self.layers, self.units = Stepper("a hidden layer", self._step_layers), list[Stepper]()
        self._top = row(None, Text("Layers", "quiet", wrap=False), self.layers, spacing=3)
        self._below = row(spacing=0)
        self.setLayout(column(self._top, self._below, spacing=0))
        # A deep network must not push the panel wider.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()
        bench.changed.connect(self._refresh)

    def follow(self, view: View | None) -> None:
        self._graph = view if isinstance(view, Graph) else None
        self._refresh()

    def align(self, xs: list[float]) -> None:
        """Puts each counter over its layer. `xs` are the middles of all the diagram's layers."""
        half = (xs[1] - xs[0]) / 2
        for stepper in self.units:  # crowded, the numbers would run together
            stepper.number.setVisible(2 * half >= LEAST_WIDTH * look.scale)
        self._below.setContentsMargins(
            round(xs[0] + half), 0, round(self.width() - xs[-1] + half), 0
        )

    def _refresh(self) -> None:
        graph, setup = self._graph, self.bench.setup
        declared = find(setup.algorithm).parameters()
        sizes = declared.get(graph.sizes_parameter) if graph else None
        self.setVisible(isinstance(sizes, Layers))
        if graph is None or not isinstance(sizes, Layers):
            return
        for name, symbol in graph.switches:
            if name not in self.switches:
                self._add_switch(name)
            self.switches[name].setText(symbol)
            self.switches[name].setChecked(setup.parameters[name])
            describe(self.switches[name], declared[name].label, declared[name].help)
        for name, switch in self.switches.items():
            switch.setVisible(name in dict(graph.switches))
        hidden = self._hidden()
        self.layers.show_number(len(hidden), 0, sizes.most_layers)
        for k in range(len(self.units), len(hidden)):
            self.units.append(Stepper(f"a unit in layer {k + 1}", partial(self._step_units, k)))
            self._below.addWidget(self.units[k], 1, Qt.AlignmentFlag.AlignHCenter)
        for k, stepper in enumerate(self.units):
            stepper.setVisible(k < len(hidden))
        for stepper, units in zip(self.units, hidden, strict=False):
            stepper.show_number(units, 1, sizes.most_units)

    def _add_switch(self, name: str) -> None:
        def switch() -> None:
            self.bench.set_parameter(name, not self.bench.setup.parameters[name])

        button = self.switches[name] = Button(name, switch, style="chip")
        button.setCheckable(True)
        self._top.insertWidget(len(self.switches) - 1, button)

    def _hidden(self) -> list[int]:
        assert self._graph is not None
        return list(self.bench.setup.parameters[self._graph.sizes_parameter])

    def _set_hidden(self, hidden: list[int]) -> None:
        assert self._graph is not None
        self.bench.set_parameter(self._graph.sizes_parameter, tuple(hidden))

    def _step_layers(self, by: int) -> None:
        hidden = self._hidden()
        self._set_hidden(hidden[:-1] if by < 0 else hidden + (hidden[-1:] or [NEW_UNITS]))

    def _step_units(self, layer: int, by: int) -> None:
        hidden = self._hidden()
        hidden[layer] += by
        self._set_hidden(hidden)
