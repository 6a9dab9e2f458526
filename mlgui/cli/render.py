"""`mlgui render`: draws a step of a run, or the run as an animation, without a display."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from algorithms.core.errors import InputError, unknown
from algorithms.core.parameters import Whole
from mlgui.cli import options
from mlgui.cli.interrupts import ending_at_once
from mlgui.cli.lab_picture import draw_lab
from mlgui.cli.lesson_picture import draw_lesson
from mlgui.cli.output import Progress, print_notes, say_if_past_the_end
from mlgui.cli.scenes import named_scene, scene_from
from mlgui.document.experiment import END, HELD_OUT
from mlgui.document.scene import Scene
from mlgui.export.work import finish
from mlgui.files import write_whole

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from mlgui.app.window import Window
    from mlgui.export.figure import Figure

ENDINGS = (".png", ".svg", ".pdf", ".gif")
SIDE = Whole("Each side of the picture", least=400, most=6000, help="")
MOST_ANIMATED = 1920 * 1200  # pixels; every frame is held in memory


@dataclass(frozen=True)
class Subject:
    """What is to be drawn."""

    scene: Scene
    step: int | None = END  # unless --step is given; None for wherever `prepare` leaves the run
    # Opens whatever else belongs in the window. A widget it returns is drawn in the canvas's place.
    prepare: Callable[["Window"], "QWidget | None"] = lambda window: None


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("algorithm", nargs="?", metavar="ID", help="the algorithm, or a scene file")
    parser.add_argument("--lab", metavar="NAME", help="a lab in place of a run; see mlgui list")
    parser.add_argument(
        "--lesson", metavar="NAME", help="a lesson, or a lesson file, in its window"
    )
    parser.add_argument("--page", type=int, metavar="N", help="of the lesson, counting from 1")
    options.add_data_arguments(parser)
    options.add_set_argument(parser)
    parser.add_argument("--held-out", metavar="PERCENT", help="points kept from training")
    add = parser.add_argument_group("picture").add_argument
    add("-o", dest="output", metavar="OUT", required=True, help=f"ending in {', '.join(ENDINGS)}")
    add("--step", type=int, metavar="N", help="by default the last; a GIF runs from 0 to it")
    add("--window", action="store_true", help="draw the whole window")
    add("--inside", metavar="TITLE", help="an Inside view: alone, or in its place with --window")
    add("--select", type=int, metavar="N", help="select a point, counting from 1")
    add("--size", default="1440x900", metavar="WxH", help="of the window, in pixels")


def subject_of(args: Namespace) -> Subject:
    if args.algorithm is None:
        raise InputError(
            "Say what to draw: an algorithm, a scene file, --lab or --lesson. See 'mlgui list'."
        )
    if saved := named_scene(args, args.algorithm, "held_out"):
        from mlgui.app.filing.outlook import show_outlook

        print_notes(saved.notes)
        return Subject(saved.scene, saved.step, lambda window: show_outlook(window, saved.outlook))
    scene = scene_from(args, args.algorithm)
    if args.held_out is not None:
        held_out = HELD_OUT.clean("--held-out", args.held_out) / 100
        scene = scene.holding_out(held_out)
    return Subject(scene)


def run(args: Namespace) -> int:
    output = Path(args.output)
    ending = output.suffix.lower()
    if ending not in ENDINGS:
        raise InputError(
            f"Cannot tell a picture format from {output.name}. End it in .png, .svg, .pdf or .gif."
        )
    if args.step is not None and args.step < 0:
        raise InputError("--step counts from 0, the starting state. Give 0 or more.")
    width, _, height = args.size.lower().partition("x")
    size = SIDE.clean("--size", width), SIDE.clean("--size", height)
    if ending == ".gif" and size[0] * size[1] > MOST_ANIMATED:
        raise InputError("That is too large for an animation. Give --size 1920x1200 or less.")
    options.refuse_overwriting(args.output, args.file, args.algorithm)
    with ending_at_once():
        content = _picture(args, size, ending)
    write_whole(output, content)
    return 0


def _picture(args: Namespace, size: tuple[int, int], ending: str) -> bytes | str:
    if args.lesson is not None:
        return draw_lesson(args, size, ending)
    if args.page is not None:
        raise InputError("--page is for a lesson. Give --lesson too, or leave it out.")
    if args.lab is not None:
        return draw_lab(args, size, ending)
    return _draw(subject_of(args), args, size, ending)


def _draw(subject: Subject, args: Namespace, size: tuple[int, int], ending: str) -> bytes | str:
    from mlgui.export.animation import animation, captioned
    from mlgui.export.pictures import STILLS
    from mlgui.export.studio import studio

    with studio(subject.scene, size, docks=args.window) as window, Progress() as progress:
        widget = subject.prepare(window)
        _pose(window, args, subject.step)
        if ending in STILLS:
            return STILLS[ending](_figure(window, args, widget))

        def frame() -> "Figure":
            figure = _figure(window, args, widget)
            return figure if args.window else captioned(figure, window)

        work = animation(window, frame, window.bench.player.step)
        return finish(work, lambda text: progress.show(text) if progress.due else None)


def _pose(window: "Window", args: Namespace, usual_step: int | None) -> None:
    """Goes to the step, the Inside view and the point that were asked for."""
    from mlgui.export.studio import go_to

    bench = window.bench
    if args.inside:
        window.inside.choose(args.inside)
        window.docks["Inside"].show()
        window.centre.setVisible(args.window)
    step = next(s for s in (args.step, usual_step, bench.player.target) if s is not None)
    frame = go_to(window, step)
    if args.inside and args.inside not in frame.insides:
        raise unknown("Inside view", args.inside, frame.insides)
    if args.select is not None:
        if not 1 <= args.select <= len(bench.points):
            raise InputError(f"There is no point {args.select}. Give 1 to {len(bench.points)}.")
        bench.select([bench.points.ids[args.select - 1]])
        go_to(window, step)
    say_if_past_the_end(args.step, bench.player.step)


def _figure(window: "Window", args: Namespace, widget: "QWidget | None") -> "Figure":
    from mlgui.export.figure import Figure

    if args.window:
        return Figure.of(window)
    if args.inside:
        return Figure.of(window.inside.viewer).titled(args.inside)
    return Figure.of_canvases(window.centre) if widget is None else Figure.of(widget)
