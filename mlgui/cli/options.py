"""The arguments that several commands share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from algorithms.core.errors import InputError
from algorithms.core.parameters import AUTO, STANDARDIZE
from mlgui.tables.layout import DATE_ORDERS, SEPARATORS

UNDO_STANDARDISING = "--no-standardize trains on the numbers as they are."


def add_json_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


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
        if Path(output).exists() and Path(given).exists() and Path(output).samefile(given):
            raise InputError(f"{output} holds the data being read. Write to another file.")


def data_names() -> list[str]:
    """What `add_data_arguments` puts in the parsed arguments."""
    parser = ArgumentParser()
    add_data_arguments(parser)
    return list(vars(parser.parse_args([])))


def add_data_arguments(parser: ArgumentParser) -> None:
    """Adds the optional positional FILE (`args.file`), --preset and the flags for reading."""
    parser.add_argument("file", nargs="?", metavar="FILE", help="a data file, or - for input")
    add = parser.add_argument_group("data (a column is a name, or a position from 1)").add_argument
    add("--preset", metavar="NAME", help="ready-made data in place of FILE")
    add("--columns", metavar="A,B,...", help="the features; by default every column of numbers")
    add("--label", metavar="COLUMN", help="the column of classes")
    add("--target", metavar="COLUMN", help="the column of numbers to predict")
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
