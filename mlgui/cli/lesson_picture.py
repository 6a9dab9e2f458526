"""`mlgui render --lesson`: draws a page of a lesson beside its scene."""

from argparse import Namespace

from algorithms.core.errors import InputError
from mlgui.cli import options
from mlgui.cli.lab_picture import asks_for_a_run
from mlgui.cli.output import say_if_past_the_end
from mlgui.cli.scenes import suggested


def draw_lesson(args: Namespace, size: tuple[int, int], ending: str) -> bytes:
    """Always the whole window, since the page is a part of it."""
    from mlgui.course.lessons.lesson import LabScene
    from mlgui.course.lessons.reading import find_lesson

    if asks_for_a_run(args) or args.lab or args.inside or options.settings(args):
        raise InputError(
            "A lesson sets its own scene. Give --lesson alone, or with --page or --step."
        )
    lesson = find_lesson(args.lesson)
    number = 1 if args.page is None else args.page
    if not 1 <= number <= len(lesson.pages):
        raise InputError(f"There is no page {number}. Give --page from 1 to {len(lesson.pages)}.")
    if args.step is not None and isinstance(lesson.pages[number - 1].scene, LabScene):
        raise InputError("This page shows a lab, not a run. Leave out --step.")

    from mlgui.app.launch import settle
    from mlgui.app.offscreen import go_to, offscreen_window
    from mlgui.export.figure import Figure
    from mlgui.export.pictures import STILLS

    if ending not in STILLS:
        raise InputError(f"A lesson is drawn as a still. End the name in {', '.join(STILLS)}.")
    with offscreen_window(suggested(), size, docks=True) as window:
        window.course.start(lesson, number - 1)
        settle(window)
        if fault := window.course.panel.runner.fault:
            raise InputError(fault)
        if args.step is not None:
            go_to(window, args.step)
            say_if_past_the_end(args.step, window.bench.player.step)
        return STILLS[ending](Figure.of(window))
