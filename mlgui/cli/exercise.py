"""`mlgui exercise`: writes an exercise's starter file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from algorithms.core.errors import InputError
from mlgui.document.exercises import find_exercise
from mlgui.files import write_whole


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="an exercise from 'mlgui list'")
    parser.add_argument(
        "-o", dest="output", metavar="OUT.py", help="a new file; else it is printed"
    )
    parser.add_argument("--hints", action="store_true", help="add the hints, as comments")
    parser.add_argument("--solution", action="store_true", help="a solution, not the starter")


def run(args: Namespace) -> int:
    exercise = find_exercise(args.name)
    text = exercise.file(exercise.solution if args.solution else exercise.starter)
    if args.hints:
        text += "\n\n" + "".join(
            f"# Hint {k}: {hint}\n" for k, hint in enumerate(exercise.hints, 1)
        )
    if args.output is None:
        print(text, end="")
        return 0
    path = Path(args.output)
    if path.is_file() and path.stat().st_size:
        raise InputError(f"{path} exists, and may hold your work. Give another name, or delete it.")
    write_whole(path, text)
    print(f"Wrote {path}. Watch it with 'mlgui {path}', and mark it with 'mlgui check {path}'.")
    return 0
