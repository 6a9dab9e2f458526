"""`mlgui associate`: has the desktop open scenes with this copy of mlgui."""

from argparse import ArgumentParser, Namespace

from mlgui.file_type import associate


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="undo it")


def run(args: Namespace) -> int:
    print(associate(not args.remove))
    return 0
