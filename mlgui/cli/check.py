"""`mlgui check`: marks a student's file, or a folder of them, against an exercise."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from algorithms.core.errors import InputError
from algorithms.exercises.checking import EXERCISES, Difference, check
from algorithms.programs.learner import inputs
from mlgui.cli.options import add_json_argument
from mlgui.cli.output import brief, print_json, print_table, printable
from mlgui.code.checking import passed
from mlgui.code.files import read_source
from mlgui.document.exercises import exercise_in, find_exercise

FAILED = 1


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "This runs each file with your own rights. It is no sandbox."
    parser.add_argument("paths", nargs="+", metavar="FILE.py", help="or a folder of such files")
    parser.add_argument(
        "--exercise", metavar="NAME", help="by default, the one that the file names"
    )
    add_json_argument(parser)


def run(args: Namespace) -> int:
    exercise, paths = args.exercise and find_exercise(args.exercise).id, list(map(Path, args.paths))
    if len(paths) == 1 and not paths[0].is_dir():
        return _one(paths[0], exercise, args.json)
    if not exercise:
        raise InputError("Say which exercise these files answer, with --exercise.")
    files = [file for path in paths for file in _files_in(path)]
    results: list[dict[str, Any]] = []
    for file in files:
        try:
            difference = check(read_source(file), exercise)
        except InputError as error:  # one file that cannot be read must not hold up the rest
            difference = Difference(str(error))
        results.append({"file": str(file)} | _report(difference))
        if not args.json:
            why = f"{difference.finding} {difference.hint}".strip() if difference else ""
            print(
                printable(f"{'FAILED' if why else 'passed':<8}{file}  {why}".rstrip()), flush=True
            )
    passes = sum(result["passed"] for result in results)
    if args.json:
        print_json({"exercise": exercise, "passed": passes == len(files), "results": results})
    else:
        print(f"{passes:,} of {len(files):,} passed.")
    return FAILED * (passes < len(files))


def _files_in(path: Path) -> list[Path]:
    """Not those in hidden folders, such as .venv, nor the copies that a Mac adds to an archive."""
    if not path.is_dir():
        return [path]
    found = [
        file
        for file in sorted(path.rglob("*.py"))
        if not any(part.startswith((".", "__MACOSX")) for part in file.relative_to(path).parts)
    ]
    if not found:
        raise InputError(f"There is no .py file in {path}. Check the folder's name.")
    return found


def _one(path: Path, exercise: str | None, as_object: bool) -> int:
    source = read_source(path)
    if not (exercise := exercise or exercise_in(source.text)):
        raise InputError(f"Say which exercise {path} answers, with --exercise. See 'mlgui list'.")
    difference = check(source, exercise)
    if as_object:
        print_json({"exercise": exercise} | _report(difference))
    elif difference is None:
        print(printable(f"{path} passes. {passed(exercise)}"))
    else:
        _print_difference(path, exercise, difference)
    return FAILED * (difference is not None)


def _report(difference: Difference | None) -> dict[str, Any]:
    if difference is None:
        return {"passed": True, "difference": None}
    case = {"case": difference.case and difference.case.name}
    keys = "step", "field", "index", "expected", "got", "hint"
    return {"passed": False, "difference": case | {key: getattr(difference, key) for key in keys}}


def _print_difference(path: Path, exercise: str, difference: Difference) -> None:
    lines = filter(None, (difference.finding, difference.hint))
    print_table(f"{path} does not pass", ([line] for line in lines))
    if (case := difference.case) is not None:
        data = case.data(EXERCISES[exercise].task)
        facts = {**inputs(data), **case.parameters}
        if difference.field:
            facts |= {f"your {difference.field}": difference.got, "expected": difference.expected}
        texts = {name: brief(value) for name, value in facts.items() if value is not None}
        rows = ([name, text.replace("None", "not finite")] for name, text in texts.items())
        print_table("That case, as train is given it", rows)
