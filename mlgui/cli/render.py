"""`mlgui render`: draws a step of a run without a display."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from algorithms.core.errors import InputError, unknown
from algorithms.core.parameters import Whole
from mlgui.cli import options
from mlgui.cli.scenes import scene_from
from mlgui.document.experiment import END, HELD_OUT
from mlgui.engine.worker import Inline

SIDE = Whole("Each side of the picture", least=400, most=6000, help="")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("algorithm", metavar="ID", help="the algorithm")
    options.add_data_arguments(parser)
    options.add_set_argument(parser)
    parser.add_argument("-o", dest="output", metavar="OUT", required=True, help="the picture")
    parser.add_argument("--step", type=int, default=END, metavar="N", help="by default, the last")
    parser.add_argument("--window", action="store_true", help="draw the whole window")
    parser.add_argument("--inside", metavar="TITLE", help="the Inside view for --window to show")
    parser.add_argument(
        "--held-out", default="0", metavar="PERCENT", help="points kept from training"
    )
    parser.add_argument(
        "--size", default="1440x900", metavar="WxH", help="of the window, in pixels"
    )


def run(args: Namespace) -> int:
    output = Path(args.output)
    if output.suffix.lower() != ".png":
        raise InputError(f"Cannot tell a picture format from {output.name}. End it in .png.")
    if args.step < 0:
        raise InputError("--step counts from 0, the starting state. Give 0 or more.")
    width, _, height = args.size.lower().partition("x")
    size = SIDE.clean("--size", width), SIDE.clean("--size", height)
    held_out = HELD_OUT.clean("--held-out", args.held_out) / 100
    scene = scene_from(args, args.algorithm).restarted(lambda s: replace(s, held_out=held_out))

    from mlgui.app.launch import application, settle
    from mlgui.app.window import Window

    application(offscreen=True)
    window = Window(scene, Inline)
    try:
        window.centre.set_gliding(False)
        window.resize(*size)
        window.arrange_docks()
        if not args.window:
            for dock in window.docks.values():
                dock.hide()
        window.show()
        window.inside.choose(args.inside or "")
        window.bench.player.seek(args.step)
        settle(window)
        frame = window.bench.frame
        assert frame is not None
        if frame.problem:
            raise InputError(frame.problem + frame.details)
        if frame.step < args.step < END:
            raise InputError(
                f"This run ends at step {frame.step}. Give --step {frame.step} or less."
            )
        if args.inside and args.inside not in frame.insides:
            raise unknown("Inside view", args.inside, frame.insides)
        if not (window if args.window else window.centre.pane).grab().save(str(output)):
            raise InputError(
                f"Cannot write {output}. Check that its folder exists and is writable."
            )
    finally:
        window.close()
    return 0
