"""`mlgui render --lab`: draws a lab."""

from argparse import Namespace

from algorithms.core.errors import InputError, unknown
from algorithms.registry import find, first_for
from mlgui.cli import options
from mlgui.course.labs import Lab, find_lab
from mlgui.document.scene import Scene

FOR_RUNS = ("algorithm", "file", "preset", "held_out", "select", "standardize", "columns", "label")


def lab_from(args: Namespace) -> Lab:
    if any(getattr(args, name) not in (None, False) for name in FOR_RUNS):
        raise InputError("A lab has no algorithm and no data. Give --lab alone, or with --set.")
    lab = find_lab(args.lab).with_values(options.settings(args))
    if args.step is not None:
        if lab.counter() is None:
            raise InputError(f"As it is set, the {lab.id} lab has no steps. Leave out --step.")
        lab = lab.with_values({lab.clock: args.step})
    if args.inside and args.inside not in lab.views():
        if not lab.views():
            raise InputError(f"As it is set, the {lab.id} lab has one view. Leave out --inside.")
        raise unknown("second view", args.inside, lab.views())
    return lab


def draw_lab(args: Namespace, size: tuple[int, int], ending: str) -> bytes:
    """The pictures and the numbers; with --window, the controls and the menus too."""
    lab = lab_from(args)

    from mlgui.app.launch import settle
    from mlgui.export.figure import Figure
    from mlgui.export.pictures import STILLS
    from mlgui.export.studio import studio

    if ending not in STILLS:
        raise InputError(f"A lab is drawn as a still. End the name in {', '.join(STILLS)}.")
    algorithm = first_for("classify")
    with studio(Scene.of_preset(find(algorithm).preset, algorithm), size) as window:
        window.labs.open(lab.id, lab.values())
        view = window.labs.view
        view.choose_view(args.inside or "")
        view.controls.setVisible(args.window)
        view.plots[0].clearFocus()
        if not args.window:
            view.clock.hide()
        settle(window)
        return STILLS[ending](Figure.of(window if args.window else view))
