"""The arguments that several commands share, and the data that they name."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from algorithms.core.data import Task
from algorithms.core.errors import InputError
from mlgui.document.points import Points
from mlgui.document.presets import find_preset
from mlgui.files.dataset import Dataset
from mlgui.files.reading import read_csv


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
    """The --set pairs, as text for the parameters' declarations to read."""
    found = {}
    for setting in args.set:
        name, equals, value = setting.partition("=")
        if not equals or not name.strip():
            raise InputError(f"--set takes NAME=VALUE, such as rate=0.5, not {setting!r}.")
        found[name.strip()] = value.strip()
    return found


def refuse_overwriting(output: str, *inputs: str | None) -> None:
    for given in filter(None, inputs):
        if Path(output).exists() and Path(given).exists() and Path(output).samefile(given):
            raise InputError(f"{output} holds the data being read. Write to another file.")


def add_data_arguments(parser: ArgumentParser) -> None:
    """Adds the optional positional FILE (`args.file`), --preset and the flags for reading."""
    parser.add_argument("file", nargs="?", metavar="FILE", help="a data file")
    parser.add_argument("--preset", metavar="NAME", help="ready-made data in place of FILE")
    parser.add_argument(
        "--standardize", action="store_true", help="train on columns of mean 0 and deviation 1"
    )


def dataset(args: Namespace, task: Task | None) -> Dataset:
    """The data that FILE or --preset names. With no task, a label is taken if there is one."""
    if (args.file is None) == (args.preset is None):
        raise InputError("Give either a data file or --preset NAME. 'mlgui list' has the presets.")
    if args.file is not None:
        return read_csv(Path(args.file), task)
    points = find_preset(args.preset).recipe().points()
    if task == "regress":
        return Dataset(columns=("x",), X=points.xy[:, :1], answer="t", targets=points.xy[:, 1])
    labels = tuple(points.classes[k] for k in points.labels)
    return Dataset(columns=("x1", "x2"), X=points.xy, answer="class", labels=labels)


def test_dataset(args: Namespace, file: str, training: Dataset) -> Dataset:
    return read_csv(Path(file), "classify" if training.targets is None else "regress")


def canvas_points(args: Namespace, task: Task | None) -> Points:
    """The points of FILE or --preset as the canvas shows them."""
    if args.preset is not None and args.file is None:
        return find_preset(args.preset).recipe().points()
    return dataset(args, task).points()
