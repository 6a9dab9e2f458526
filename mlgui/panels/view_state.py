"""How a scene is being looked at: read from the window for saving, and put back on opening."""

from typing import NamedTuple

from mlgui.document.saved import ViewState
from mlgui.panels.centre import Centre
from mlgui.panels.inside.panel import InsidePanel
from mlgui.session.player import AUTO, SPEEDS


class SceneView(NamedTuple):
    centre: Centre
    inside: InsidePanel

    def state(self) -> ViewState:
        """Of the user's own scene, which is not the one on screen during a lesson."""
        return ViewState() if self.centre.bench.stashed else self.on_screen()

    def on_screen(self) -> ViewState:
        bench, canvas = self.centre.bench, self.centre.canvas
        return ViewState(
            box=None if self.centre.fitted else canvas.box,
            equal_scales=canvas.square,
            focus=bench.focus,
            inside=self.inside.chosen,
            speed=bench.player.speed,
            keep_fitted=bench.keep_fitted,
            axes=bench.view.axes.keys if len(bench.setup.columns) != 2 else (),
            judging=bench.judging,
        )

    def restore(self, view_state: ViewState) -> None:
        bench = self.centre.bench
        bench.set_focus(view_state.focus)
        bench.set_axes(view_state.axes)
        bench.player.set_speed(view_state.speed if view_state.speed in SPEEDS else AUTO)
        self.inside.choose(view_state.inside)
        bench.set_judging(view_state.judging)
        if view_state.keep_fitted:  # from the next edit on, so that the saved step stays on screen
            bench.keep_fitted = True
            bench.changed.emit()
        if view_state.box is not None:
            self.centre.show_box(view_state.box, view_state.equal_scales)
