"""`mlgui`: opens the window."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mlgui.cli import options
from mlgui.cli.interrupts import ending_at_once
from mlgui.cli.scenes import described, named_scene
from mlgui.engine.trainer import Trainer
from mlgui.engine.worker import start_early
from mlgui.startup import starting_up


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data_arguments(parser)
    parser.add_argument("--algorithm", metavar="ID", help="the algorithm to start with")
    options.add_set_argument(parser)
    parser.add_argument("--play", action="store_true", help="start training at once")


@ending_at_once()  # until the window is there to take Ctrl+C itself
def run(args: Namespace) -> int:
    scene_file = named_scene(args, args.file, "algorithm")
    saved = scene_file or described(args, args.algorithm)

    with starting_up():
        start_early(Trainer)
        from mlgui.app.launch import run_until_closed, user_settings
        from mlgui.app.window import Window
        from mlgui.qt import application

        app = application()
        window = Window(saved.scene, settings=user_settings())
        window.show()
    if args.file is not None and Path(args.file).is_file():
        window.files.opened(saved, Path(args.file), as_scene=scene_file is not None)
    else:
        window.centre.tell(*saved.notes)
    asked_for = args.file or args.preset or args.algorithm or args.set or args.play
    window.files.find_unsaved(restore=not asked_for)
    if args.play:
        window.bench.player.play()
    elif scene_file is None and not window.centre.pane.banner.text():
        window.show_hint()
    return run_until_closed(app, window)
