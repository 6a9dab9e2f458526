"""`mlgui`: opens the window."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from algorithms.core.errors import InputError
from algorithms.programs.source import CodeError
from algorithms.registry import find
from mlgui.cli import options
from mlgui.cli.interrupts import ending_at_once
from mlgui.cli.scenes import described, named_deck, named_scene
from mlgui.code.files import algorithm_named, is_code
from mlgui.engine.services import trainer
from mlgui.engine.worker import start_early
from mlgui.file_type import FROM_DESKTOP
from mlgui.startup import starting_up
from mlgui.tables.layout import Ambiguous, Several

if TYPE_CHECKING:
    from mlgui.app.window import Window

CHOOSING = "columns", "label", "target", "no_label", "categories", "sample"


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data_arguments(parser)
    parser.add_argument("--algorithm", metavar="ID", help="an algorithm, or a .py file")
    options.add_set_argument(parser)
    options.add_trust_argument(parser)
    parser.add_argument("--play", action="store_true", help="start training at once")
    parser.add_argument(
        FROM_DESKTOP, action="store_true", help="if FILE is refused, say so in the window"
    )


@ending_at_once()  # until the window is there to take Ctrl+C itself
def run(args: Namespace) -> int:
    refusal, deck, code = None, None, _code_in(args)
    try:
        deck = named_deck(args, args.file, "algorithm", "play", waits=True)
        scene_file = named_scene(args, args.file, "algorithm", waits=True)
        saved = scene_file or described(_without_data(args) if deck else args, args.algorithm)
    except InputError as error:
        unheard = args.from_desktop or sys.__stderr__ is None
        if not (unheard or _is_question(error, args)):
            raise
        scene_file, saved, refusal = None, described(_without_data(args), args.algorithm), error

    with starting_up():
        start_early(trainer)
        from mlgui.app.launch import run_until_closed, user_settings
        from mlgui.app.window import Window
        from mlgui.qt import application

        app = application()
        window = Window(saved.scene, settings=user_settings())
        window.show()
    if refusal is not None:
        _take_up(refusal, args, window)
    elif deck is not None:
        window.deck_files.show(deck[0], Path(args.file), deck[1])
    elif args.file is not None and Path(args.file).is_file():
        window.files.opened(saved, Path(args.file), as_scene=scene_file is not None)
    else:
        window.centre.tell(*saved.notes)
    if code is not None:
        window.my_code.open(code.absolute())
    asked_for = code or args.file or args.preset or args.algorithm or args.set or args.play
    window.files.find_unsaved(restore=not asked_for)
    if args.play and refusal is None:
        window.bench.player.jump(0 if code else window.bench.player.step)
        window.bench.player.play()
    elif not (scene_file or refusal or code or deck) and not window.centre.pane.banner.text():
        window.show_hint()
    return run_until_closed(app, window)


def _code_in(args: Namespace) -> Path | None:
    """A .py file is the algorithm. One that cannot run is still opened, to be mended."""
    if is_code(args.file):
        if args.algorithm:
            raise InputError(f"{args.file} is an algorithm. Leave out --algorithm.")
        args.file, args.algorithm = None, args.file
    if not is_code(args.algorithm):
        return None
    path = Path(args.algorithm)
    try:
        algorithm_named(args.algorithm)
    except CodeError:
        args.algorithm, args.set = None, []
    return path


def _is_question(error: InputError, args: Namespace) -> bool:
    """Whether the preview could settle it. A mistake in the flags is for the command line."""
    from mlgui.qt import has_display
    from mlgui.tables.preview import for_window

    if args.file is None or not Path(args.file).is_file() or not has_display():
        return False
    if isinstance(error.__cause__, Ambiguous | Several):
        return True
    flagged = any(getattr(args, name) for name in options.data_defaults() if name != "file")
    return not flagged and error.__cause__ is not None and for_window(str(error)) != str(error)


def _without_data(args: Namespace) -> Namespace:
    return Namespace(**vars(args) | options.data_defaults())


def _take_up(refusal: InputError, args: Namespace, window: "Window") -> None:
    from mlgui.cli.reading import layout
    from mlgui.tables.preview import Choices, for_window

    if not _is_question(refusal, args):
        window.centre.warn(for_window(str(refusal)) or str(refusal))
        return
    choices = Choices(
        layout(args),
        find(algorithm_named(args.algorithm)).task if args.algorithm else None,
        fill=args.missing == "fill",
        components=args.components,
        standardise=options.standardizes(args),
    )
    importer = window.files.importer
    importer.preview(Path(args.file).absolute(), choices)
    if importer.dialog is None:  # it has already said why it cannot read the file
        return
    if unused := ["--" + name.replace("_", "-") for name in CHOOSING if getattr(args, name)]:
        window.centre.warn(f"The preview's choices take the place of {', '.join(unused)}.")
    if args.play:
        importer.dialog.taken.connect(lambda _: window.bench.player.play())
