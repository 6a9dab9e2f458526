"""Reads the data that a command line names."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from algorithms.core.data import Task
from algorithms.core.errors import InputError
from algorithms.core.parameters import Whole
from mlgui.cli import options
from mlgui.document.points import Points
from mlgui.document.presets import Preset, find_preset
from mlgui.files import MOST_BYTES
from mlgui.scenes import is_scene
from mlgui.tables.canvas import points_of, task_of, with_named_target
from mlgui.tables.cells import Heading, typed
from mlgui.tables.dataset import Dataset
from mlgui.tables.formats.delimited import split
from mlgui.tables.layout import DECIMAL_MARKS, SEPARATORS, TableLayout
from mlgui.tables.matching import read_like
from mlgui.tables.numbers import Cell
from mlgui.tables.plan import Plan
from mlgui.tables.reading import Source, read_table
from mlgui.tables.selection import Selection, plan_for
from mlgui.tables.table import Table

SAMPLE = Whole("The sample's size", least=1, help="How many rows to draw at random.")


def layout(args: Namespace) -> TableLayout:
    separator = "\t" if args.separator == "\\t" else SEPARATORS.get(args.separator, args.separator)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError(f"--separator takes {', '.join(SEPARATORS)}, or one other character.")
    decimal = DECIMAL_MARKS.get(args.decimal, args.decimal)
    if decimal not in (None, *DECIMAL_MARKS.values()):
        raise InputError("--decimal takes point or comma.")
    return TableLayout(
        encoding=args.encoding,
        separator=separator,
        decimal=decimal,
        dates=args.dates,
        header=args.header and args.header == "yes",
        sheet=args.sheet,
        transposed=args.variables and args.variables == "rows",
        na=None if args.na is None else tuple(filter(None, split(args.na, ","))),
    )


def plan(args: Namespace, task: Task | None) -> Plan:
    """How FILE or --preset becomes X and y. With no task, a label is taken if there is one."""
    if (args.file is None) == (args.preset is None):
        raise InputError("Give either a data file or --preset NAME. 'mlgui list' has the presets.")
    if (args.label is not None) + (args.target is not None) + args.no_label > 1:
        raise InputError("Give only one of --label, --target and --no-label.")
    selection = Selection(
        label=args.label,
        target=args.target,
        no_label=args.no_label,
        components=args.components,
        categories=args.categories,
        fill=args.missing == "fill",
        standardise=options.standardizes(args),
    )
    if args.file is not None and is_scene(Path(args.file)):
        raise InputError(
            f"{args.file} is a scene, not a data file. Open it with 'mlgui {args.file}', or train "
            f"it with 'mlgui run {args.file}'."
        )
    if args.preset is not None:
        table, selection = _preset(find_preset(args.preset), selection, task, args.columns is None)
    else:
        given = layout(args)
        with naming(args.file):
            table = read_table(_source(args.file), given)
    if args.columns is not None:
        selection = replace(selection, columns=_column_keys(args.columns, table))
    if args.target is not None:
        first, *others = _column_keys(args.target, table) or (args.target,)
        selection = replace(selection, target=first, extra_targets=tuple(others))
    with naming(args.file):
        return plan_for(table, selection, task)


def dataset(args: Namespace, plan: Plan) -> Dataset:
    size = None if args.sample is None else SAMPLE.clean("--sample", args.sample)
    with naming(args.file):
        whole = plan.dataset()
    return whole if size is None else whole.sample(size)


def dataset_like(args: Namespace, training: Plan, file: str) -> Dataset:
    """A test file. The training file's --sheet is not asked of it."""
    with naming(file):
        return read_like(training, _source(file), replace(layout(args), sheet=None))


def canvas_points(args: Namespace, task: Task | None) -> tuple[Points, Task, tuple[str, ...]]:
    """The table as the window holds it, the mode that suits it, and the notes."""
    planned = plan(args, task)
    if task is None and not (args.no_label or args.columns):
        planned = with_named_target(planned)
    shown = dataset(args, planned)
    with naming(args.file):
        points = points_of(planned, shown, args.sample is not None)
    return points, task or task_of(planned), shown.notes


def _source(file: str) -> Source:
    if file != "-":
        return Path(file)
    return b"" if sys.stdin is None else sys.stdin.buffer.read(MOST_BYTES + 1)


@contextmanager
def naming(file: str | None) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{file}: {error}" if file else str(error)) from error


def _column_keys(text: str, table: Table) -> tuple[str, ...]:
    """A name with a comma in it may be given alone, or in double quotes."""
    return (text,) if table.named(text) else tuple(split(text, ","))


def _preset(
    preset: Preset, selection: Selection, task: Task | None, as_shown: bool
) -> tuple[Table, Selection]:
    """A preset as a table, and by default the columns that the window would start with."""
    if task == "classify" and task not in preset.tasks and selection.label is None:
        raise InputError(
            f"The preset {preset.id} has no classes, and a classifier needs them. "
            "Choose another, such as moons or iris."
        )
    if preset.shape is None:
        table = replace(read_table(preset.path), notes=(f"{preset.title}. {preset.credit}",))
        others = dict(preset.other_values)
        named = (replace(c, other_value=others.get(c.name, "")) for c in table.columns)
        table = replace(table, columns=tuple(named))
        usual = not selection.components and (selection.label or selection.target) is None
        if as_shown and usual and preset.columns:
            x, y = preset.columns
            selection = replace(selection, columns=(x, y))
            if task == "regress" and not selection.no_label:
                selection = replace(selection, columns=(x,), target=y)
        if "classify" in preset.tasks and table.columns[-1].kind == "number":
            last = replace(table.columns[-1], role="answer")
            table = replace(table, columns=(*table.columns[:-1], last))
        return table, selection
    points = preset.recipe().points()
    cells: list[Sequence[Cell]] = points.values.T.tolist()
    *inputs, target = preset.names or ("x", "t")
    headings = [*map(Heading, inputs), Heading(target, role="" if task == "cluster" else "answer")]
    if "classify" in preset.tasks:
        headings = [*(Heading(f"x{k + 1}") for k in range(len(cells))), Heading("class")]
        cells.append([points.classes[k] for k in points.labels])
    table = Table(format="a preset", places=range(1, len(points) + 1))
    return typed(table, headings, cells), selection
