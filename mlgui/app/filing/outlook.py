"""How a scene is being looked at: read from the window for saving, and put back on opening."""

from typing import TYPE_CHECKING

from mlgui.document.saved import Outlook
from mlgui.session.player import AUTO, SPEEDS

if TYPE_CHECKING:
    from mlgui.app.window import Window


def outlook_of(window: "Window") -> Outlook:
    bench, canvas = window.bench, window.centre.canvas
    if bench.loan.active:  # what is on screen is a lesson's view, not the user's
        return Outlook()
    return Outlook(
        box=None if window.centre.fitted else canvas.box,
        equal_scales=canvas.square,
        focus=bench.focus,
        inside=bench.lane.wish.inside or "",
        speed=bench.player.speed,
        keep_fitted=bench.keep_fitted,
    )


def show_outlook(window: "Window", outlook: Outlook) -> None:
    bench = window.bench
    bench.set_focus(outlook.focus)
    bench.player.set_speed(outlook.speed if outlook.speed in SPEEDS else AUTO)
    window.inside.choose(outlook.inside)
    if outlook.keep_fitted:  # from the next edit on, so that the saved step stays on screen
        bench.keep_fitted = True
        bench.changed.emit()
    if outlook.box is not None:
        window.centre.show_box(outlook.box, outlook.equal_scales)
