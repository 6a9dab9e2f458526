"""`mlgui render --lab`: draws a lab."""

from argparse import Namespace

from algorithms.core.errors import InputError, unknown
from mlgui.cli import options
from mlgui.cli.scenes import suggested
from mlgui.course.labs.catalogue import find_lab
from mlgui.course.labs.lab import Lab

STEP_MS = 350


def asks_for_a_run(args: Namespace) -> bool:
    for_runs = "algorithm", "held_out", "select", "axes", *options.data_defaults()
    return any(getattr(args, name) not in (None, False) for name in for_runs)


def lab_from(args: Namespace) -> Lab:
    if asks_for_a_run(args):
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
    counter = lab.counter()
    if ending == ".gif" and counter is None:
        raise InputError(f"As it is set, the {lab.id} lab has no steps to animate. Draw a .png.")

    from mlgui.app.launch import settle
    from mlgui.app.offscreen import offscreen_window
    from mlgui.export.animation import LAST_MS, as_pillow, packed
    from mlgui.export.figure import Figure
    from mlgui.export.pictures import STILLS

    with offscreen_window(suggested(), size) as window:
        window.labs.open(lab.id, lab.values())
        view = window.labs.view
        view.choose_view(args.inside or "")
        view.controls.setVisible(args.window)
        view.plots[0].clearFocus()

        def figure() -> Figure:
            settle(window)
            return Figure.of(window if args.window else view)

        if counter is None or ending in STILLS:
            return STILLS[ending](figure())
        frames = []
        for count in range(counter.least, lab.values()[lab.clock] + 1):
            window.labs.set({lab.clock: count})
            frames.append(as_pillow(figure().image()))
        return packed(frames, [STEP_MS] * (len(frames) - 1) + [LAST_MS])
