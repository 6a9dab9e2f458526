"""`mlgui render`: draws a step of a run, or the run as an animation, without a display."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from algorithms.core.errors import InputError, unknown
from algorithms.core.parameters import Whole
from mlgui.cli import options
from mlgui.cli.interrupts import ending_at_once
from mlgui.cli.lab_picture import draw_lab
from mlgui.cli.lesson_picture import draw_lesson
from mlgui.cli.output import ProgressLine, print_notes, say_if_past_the_end
from mlgui.cli.scenes import described, named_deck, named_scene
from mlgui.document.axes import named
from mlgui.document.experiment import END, HELD_OUT
from mlgui.document.points import Points
from mlgui.document.saved import SavedScene
from mlgui.export.work import ExportTask, finish
from mlgui.files import write_whole

ENDINGS = (".png", ".svg", ".pdf", ".gif", ".html")
SIDE = Whole("Each side of the picture", least=400, most=6000, help="")
MOST_ANIMATED = 1920 * 1200  # pixels; every frame is held in memory
CHROME = 24, 132  # pixels of a window, across and down, that are not its canvas's


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "algorithm", nargs="?", metavar="ID", help="an algorithm, .py file, scene or deck"
    )
    parser.add_argument("--lab", metavar="NAME", help="a lab in place of a run; see mlgui list")
    parser.add_argument(
        "--lesson", metavar="NAME", help="a lesson, or a lesson file, in its window"
    )
    parser.add_argument("--page", type=int, metavar="N", help="of the lesson, counting from 1")
    options.add_data_arguments(parser)
    options.add_set_argument(parser)
    options.add_trust_argument(parser)
    parser.add_argument("--held-out", metavar="PERCENT", help="points kept from training")
    add = parser.add_argument_group("picture").add_argument
    add("-o", dest="output", metavar="OUT", required=True, help=f"ending in {', '.join(ENDINGS)}")
    add(
        "--step", type=int, metavar="N", help="by default the last; a GIF or HTML runs from 0 to it"
    )
    add("--window", action="store_true", help="draw the whole window")
    add("--inside", metavar="TITLE", help="an Inside view: alone, or in its place with --window")
    add("--axes", metavar="A,B", help="two columns to draw, or pc1,pc2, or fisher1,fisher2")
    add("--select", type=int, metavar="N", help="select a point, counting from 1")
    add("--size", default="1440x900", metavar="WxH", help="of the window, in pixels")


def subject_of(args: Namespace) -> SavedScene:
    """What is to be drawn, at the step to draw."""
    if args.algorithm is None:
        raise InputError(
            "Say what to draw: an algorithm, a scene file, --lab or --lesson. See 'mlgui list'."
        )
    if saved := named_scene(args, args.algorithm, "held_out"):
        print_notes(saved.notes)
        if args.step is None and Path(args.output).suffix.lower() in (".gif", ".html"):
            return replace(saved, step=END)  # the whole run, as from the window
        return saved if args.step is None else replace(saved, step=args.step)
    scene = described(args, args.algorithm).scene
    if args.held_out is not None:
        scene = scene.holding_out(HELD_OUT.clean("--held-out", args.held_out) / 100)
    return SavedScene(scene, END if args.step is None else args.step)


def run(args: Namespace) -> int:
    output = Path(args.output)
    ending = output.suffix.lower()
    if ending not in ENDINGS:
        raise InputError(
            f"Cannot tell a picture format from {output.name}. End it in .png, .svg, .pdf, .gif or "
            ".html."
        )
    if args.step is not None and args.step < 0:
        raise InputError("--step counts from 0, the starting state. Give 0 or more.")
    width, _, height = args.size.lower().partition("x")
    size = SIDE.clean("--size", width), SIDE.clean("--size", height)
    if ending == ".gif" and size[0] * size[1] > MOST_ANIMATED:
        raise InputError("That is too large for an animation. Give --size 1920x1200 or less.")
    if ending == ".html" and (args.lab or args.lesson or args.window or args.inside):
        raise InputError(
            "The HTML player shows a run. Leave out --lab, --lesson, --window and --inside, or "
            "choose a picture format."
        )
    options.refuse_overwriting(args.output, args.file, args.algorithm)
    with ending_at_once():
        content = _picture(args, size, ending)
    write_whole(output, content)
    return 0


def _picture(args: Namespace, size: tuple[int, int], ending: str) -> bytes | str:
    if deck := named_deck(args, args.algorithm, "held_out", "step", "page", "axes", "select"):
        from mlgui.decks.web import deck_page

        if ending != ".html":
            raise InputError("A deck is exported as a web page. End the name in .html.")
        return _finished(deck_page(deck[0], Path(args.algorithm).stem))
    if args.lesson is not None:
        return draw_lesson(args, size, ending)
    if args.page is not None:
        raise InputError("--page is for a lesson. Give --lesson too, or leave it out.")
    if args.lab is not None:
        return draw_lab(args, size, ending)
    draw = _draw_window if args.window or args.inside else _draw_canvas
    saved = subject_of(args)
    if args.axes is not None:
        setup = saved.scene.experiments[0].setup
        from mlgui.tables.formats.delimited import split

        axes = named(setup, split(args.axes, ","))
        saved = replace(saved, view_state=replace(saved.view_state, axes=axes, box=None))
    return draw(saved, args, size, ending)


def _draw_canvas(
    saved: SavedScene, args: Namespace, size: tuple[int, int], ending: str
) -> bytes | str:
    from PySide6.QtCore import QSize

    from mlgui.export.animation import animation_of
    from mlgui.export.pictures import STILLS
    from mlgui.export.run_picture import RunPicture
    from mlgui.export.web_page import page_of, picture_size

    room = QSize(*size) - QSize(*CHROME)
    if ending == ".html":
        room = QSize(*picture_size(len(saved.scene.experiments)))
    with closing(RunPicture(saved.scene, room, saved.view_state.axes)) as picture:
        if saved.view_state.box is not None:
            picture.view = saved.view_state.box, saved.view_state.equal_scales
        picture.show(saved.step)
        picture.require_models()
        if args.select is not None:
            picture.select(_selection(args.select, picture.plots[0].setup.points))
            picture.show(saved.step)
        say_if_past_the_end(args.step, picture.step)
        print_notes(frame.message for frame in picture.frames if frame.status == "failed")
        if ending in STILLS:
            return STILLS[ending](picture.figure())
        return _finished(page_of(picture) if ending == ".html" else animation_of(picture))


def _draw_window(
    saved: SavedScene, args: Namespace, size: tuple[int, int], ending: str
) -> bytes | str:
    """The whole window, or its Inside view alone."""
    from mlgui.app.offscreen import go_to, offscreen_window, seek
    from mlgui.export.animation import animation, captioned
    from mlgui.export.figure import Figure
    from mlgui.export.pictures import STILLS

    with offscreen_window(saved.scene, size, docks=args.window) as window:
        bench = window.bench
        window.view.restore(saved.view_state)
        if args.inside:
            window.inside.choose(args.inside)
            window.layouts.reveal("Inside")
            window.centre.setVisible(args.window)
        frame = go_to(window, saved.step)
        if args.inside and args.inside not in frame.insides:
            raise unknown("Inside view", args.inside, frame.insides)
        if args.select is not None:
            bench.select(_selection(args.select, bench.points))
            go_to(window, saved.step)
        say_if_past_the_end(args.step, bench.player.step)

        def figure() -> Figure:
            if args.window:
                return Figure.of(window)
            view = Figure.of(window.inside.viewer).titled(args.inside)
            frames = [client.frame for client in bench.clients]
            return view if ending in STILLS else captioned(view, bench.player.step, frames)

        if ending in STILLS:
            return STILLS[ending](figure())
        plots = [pane.canvas for pane in window.centre.panes]
        return _finished(animation(plots, partial(seek, window), figure, bench.player.step))


def _selection(number: int, points: Points) -> frozenset[int]:
    if not 1 <= number <= len(points):
        raise InputError(f"There is no point {number}. Give 1 to {len(points)}.")
    return frozenset([int(points.ids[number - 1])])


def _finished(work: ExportTask) -> bytes | str:
    with ProgressLine() as progress:
        return finish(work, lambda text: progress.show(text) if progress.due else None)
