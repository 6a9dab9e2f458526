"""The arguments that several commands share."""

import json
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from algorithms.core.errors import InputError
from algorithms.core.parameters import AUTO, STANDARDIZE
from mlgui.files import load
from mlgui.tables.layout import DATE_ORDERS, SEPARATORS

UNDO_STANDARDISING = "--no-standardize trains on the numbers as they are."
INIT_EXAMPLE = '{"w": [1, 0], "b": 0}'


def add_json_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def add_trust_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--trust-code", action="store_true", help="run the code in a scene; it is not sandboxed"
    )


def add_set_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a parameter of the algorithm; may be repeated",
    )


def settings(args: Namespace) -> dict[str, str]:
    """The --set pairs and the standardising flags, as text for the declarations to read."""
    found = {}
    for setting in args.set:
        name, equals, value = setting.partition("=")
        if not equals or not name.strip():
            raise InputError(f"--set takes NAME=VALUE, such as rate=0.5, not {setting!r}.")
        found[name.strip()] = value.strip()
    return found | _standardizing(args, found.get("standardize"))


def add_init_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--init",
        metavar="JSON",
        help=f"starting values, such as {INIT_EXAMPLE}, or a file that holds them",
    )


def starting_values(args: Namespace) -> dict[str, Any] | None:
    """What --init gives. Every shell has its own way with quotes, but all can name a file."""
    if args.init is None:
        return None
    text: str | bytes = args.init
    problem = "Put it in a file and name that, or quote it for your shell."
    if not args.init.lstrip().startswith(("{", "[")):
        try:
            text = load(Path(args.init))
        except InputError as error:
            raise InputError(
                f"--init takes a JSON object, or a file that holds one. {args.init}: {error}"
            ) from None
        problem = f"{args.init} does not hold one."
    try:
        values = json.loads(text)  # which also reads the UTF-16 that PowerShell writes
    except json.JSONDecodeError as error:
        values, place = None, f"line {error.lineno}, column {error.colno}"
        problem += f" It goes wrong at {place}."
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, dict):
        raise InputError(
            f"--init takes a JSON object of the model's fields, such as {INIT_EXAMPLE}. {problem}"
        )
    return values


def standardizes(args: Namespace) -> bool:
    """Whether standardising was asked for, rather than refused or left to the algorithm."""
    given = settings(args) if "set" in args else _standardizing(args, None)
    return STANDARDIZE.clean("standardize", given.get("standardize", AUTO)) is True


def _standardizing(args: Namespace, by_set: str | None) -> dict[str, str]:
    flags = ["true"] * args.standardize + ["false"] * args.no_standardize
    if len(flags) + (by_set is not None) > 1:
        raise InputError("Give only one of --standardize, --no-standardize and --set standardize.")
    return {"standardize": flags[0]} if flags else {}


def refuse_overwriting(output: str, *inputs: str | None) -> None:
    for given in filter(None, inputs):
        # JSON given in place of a file may be too long for a name, and Path.exists would raise.
        if all(map(os.path.exists, (output, given))) and Path(output).samefile(given):
            raise InputError(f"{output} holds the data being read. Write to another file.")


def data_defaults() -> dict[str, Any]:
    """What `add_data_arguments` puts in the parsed arguments when none is given."""
    parser = ArgumentParser()
    add_data_arguments(parser)
    return vars(parser.parse_args([]))


def add_data_arguments(parser: ArgumentParser) -> None:
    """Adds the optional positional FILE (`args.file`), --preset and the flags for reading."""
    parser.add_argument("file", nargs="?", metavar="FILE", help="a data file, or - for input")
    add = parser.add_argument_group("data (a column is a name, or a position from 1)").add_argument
    add("--preset", metavar="NAME", help="ready-made data in place of FILE")
    add("--columns", metavar="A,B,...", help="the features; by default every column of numbers")
    add("--label", metavar="COLUMN", help="the column of classes")
    add("--target", metavar="COLUMN", help="the column of numbers to predict; A,B for a network")
    add("--no-label", action="store_true", help="take no column as a label")
    add("--standardize", action="store_true", help="give each column mean 0 and deviation 1")
    add("--no-standardize", action="store_true", help="never do so, even where a default needs it")
    add("--components", action="store_true", help="use the first two principal components")
    add("--categories", action="store_true", help="also use text with few values, as 0/1 columns")
    add(
        "--missing",
        choices=("skip", "fill"),
        help="skip rows with gaps (the default), or fill them",
    )
    add("--sample", metavar="N", help="use N random rows, the same ones each time")
    add = parser.add_argument_group("layout of the file (worked out unless given)").add_argument
    add("--separator", metavar="MARK", help=f"{', '.join(SEPARATORS)}, or any one character")
    add("--decimal", metavar="MARK", help="the decimal mark: point or comma")
    add("--dates", choices=DATE_ORDERS, help="how to read 01/02/2024")
    add("--header", choices=("yes", "no"), help="whether the table has a row of names")
    add("--sheet", metavar="NAME", help="one of a file's tables, by name or position")
    add("--variables", choices=("columns", "rows"), help="rows, if each line holds one variable")
    add("--na", metavar="WORD,...", help="the words for a missing value, in place of the usual")
    add("--encoding", metavar="NAME", help="such as utf-8, cp1252 or shift_jis")
