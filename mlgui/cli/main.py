"""The entry point: finds the command, runs it, and turns refusals into exit codes."""

import argparse
import errno
import io
import os
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, NoReturn

from mlgui import __version__
from mlgui.cli.interrupts import INTERRUPTED, ending_at_once
from mlgui.startup import starting_up

REFUSED, PIPE_CLOSED = 2, 141


class Subcommand(NamedTuple):
    """A module of this package with `add_arguments(parser)` and `run(args) -> int`."""

    module: str  # imported only when the command is used, so that the others start quickly
    summary: str


DEFAULT = "window"  # the command that runs when none is named
COMMANDS = {
    DEFAULT: Subcommand("window", "open the window"),
    "list": Subcommand("listing", "list the algorithms, presets and the course's parts"),
    "data": Subcommand("data", "show how a data file is read"),
    "run": Subcommand("run", "train an algorithm and print the result"),
    "solve": Subcommand("solve", "write out a run's whole worked solution"),
    "sweep": Subcommand("sweep", "cross-validate an algorithm over a grid of parameters"),
    "compare": Subcommand("compare", "cross-validate several algorithms on the same folds"),
    "render": Subcommand("render", "draw a step of a run as a picture, without a display"),
    "exercise": Subcommand("exercise", "write the starter file of a coding exercise"),
    "check": Subcommand("check", "mark your code, or a folder of files, against an exercise"),
    "associate": Subcommand("associate", "have a double-clicked scene open in this mlgui"),
    "self-test": Subcommand("self_test", "check that this copy of mlgui works"),
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(REFUSED, f"mlgui: {message}. See '{self.prog} --help'.\n")


def main(argv: Sequence[str] | None = None) -> int:
    _guard_streams()
    # Read when numpy loads. Our matrices are small, and threads only fight over them.
    for library in ("OPENBLAS_NUM", "OMP_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
        os.environ.setdefault(f"{library}_THREADS", "1")
    try:
        code = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _fail("Interrupted.", INTERRUPTED)
    except MemoryError:
        return _fail("There is not enough memory for this. Use fewer points or columns.")
    except OSError as error:
        closed = _is_closed_pipe(error)
        _drop_output()
        if closed:
            return PIPE_CLOSED
        return _fail(f"Cannot use {error.filename or 'the output'}: {error.strerror or error}.")
    return code


def _dispatch(words: list[str]) -> int:
    if words[:1] == ["--version"]:
        print(f"mlgui {__version__}")
        return 0
    name = words.pop(0) if words and words[0] in COMMANDS.keys() - {DEFAULT} else DEFAULT
    if name == DEFAULT and (meant := _misspelt_command(words)):
        return _fail(f"There is no command or file {words[0]!r}. Did you mean 'mlgui {meant}'?")
    if any(word.removeprefix("--init=").startswith("'{") for word in words):
        return _fail(
            "Single quotes do not hold JSON together in this shell. Put the JSON in a file, and "
            "give the file's name in its place."
        )
    parser = _parser(name)
    with ending_at_once(), starting_up():
        from algorithms.core.errors import InputError

        module = import_module(f"mlgui.cli.{COMMANDS[name].module}")
    module.add_arguments(parser)
    try:
        args = parser.parse_intermixed_args(words)
    except SystemExit as stop:  # how argparse ends after --help or a mistake
        return int(stop.code or 0)
    try:
        return int(module.run(args))
    except InputError as error:
        return _fail(str(error))


def _parser(name: str) -> Parser:
    if name != DEFAULT:
        return Parser(prog=f"mlgui {name}", description=COMMANDS[name].summary, allow_abbrev=False)
    others = [f"  {n:<11}{command.summary}" for n, command in COMMANDS.items() if n != DEFAULT]
    parser = Parser(
        prog="mlgui",
        description="Learn machine learning by hand. With no command, the window opens.",
        epilog="\n".join(["commands (each has its own --help):", *others]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"mlgui {__version__}")
    return parser


def _misspelt_command(words: list[str]) -> str | None:
    if not words or not words[0].replace("-", "").isalpha() or words[0].startswith("-"):
        return None
    near = get_close_matches(words[0], COMMANDS.keys() - {DEFAULT}, n=1)
    return near[0] if near and not Path(words[0]).exists() else None


def _guard_streams() -> None:
    """A windowed build has no streams, and a legacy console cannot show every symbol."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            # Windows would write to a file or a pipe in an old code page, which has no Greek.
            settled = stream.isatty() or os.getenv("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if settled else "utf-8", errors="backslashreplace")


def _is_closed_pipe(error: OSError) -> bool:
    """Windows calls it an invalid argument."""
    if os.name == "nt" and error.errno == errno.EINVAL and error.filename is None:
        return stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    return isinstance(error, BrokenPipeError)


def _drop_output() -> None:
    """Python flushes standard output as it exits, and would fail on it a second time."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, code: int = REFUSED) -> int:
    from mlgui.cli.output import printable

    with suppress(OSError):
        print(f"mlgui: {printable(message)}", file=sys.stderr)
    return code


if __name__ == "__main__":
    sys.exit(main())
