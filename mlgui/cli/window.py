"""`mlgui`: opens the window."""

from argparse import ArgumentParser, Namespace

from mlgui.cli import options
from mlgui.cli.scenes import described, named_scene


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data_arguments(parser)
    parser.add_argument("--algorithm", metavar="ID", help="the algorithm to start with")
    options.add_set_argument(parser)
    parser.add_argument("--play", action="store_true", help="start training at once")


def run(args: Namespace) -> int:
    scene_file = named_scene(args, args.file, "algorithm")
    saved = scene_file or described(args, args.algorithm)

    from mlgui.app.filing.outlook import show_outlook
    from mlgui.app.launch import application, user_settings
    from mlgui.app.window import Window

    app = application()
    window = Window(saved.scene, settings=user_settings())
    window.show()
    window.bench.player.jump(saved.step)
    show_outlook(window, saved.outlook)
    if args.play:
        window.bench.player.play()
    else:
        window.show_hint()
    return app.exec()
