"""`mlgui data`: shows what a file is understood to hold."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from dataclasses import replace

from algorithms.core.data import sort_classes
from algorithms.core.scaling import Scaling, badly_scaled
from algorithms.core.wording import count
from mlgui.cli import options, reading
from mlgui.cli.output import brief, print_json, print_notes, print_table
from mlgui.tables.dataset import Dataset
from mlgui.tables.layout import listed
from mlgui.tables.table import Table

SHOWN_ROWS, SHOWN_COLUMNS = 8, 8


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data_arguments(parser)
    options.add_json_argument(parser)


def run(args: Namespace) -> int:
    plan = reading.plan(args, None)
    dataset = reading.dataset(args, plan)
    scaling = Scaling.of(dataset.X, dataset.targets) if args.standardize else None
    if scaling is not None:
        targets = None if dataset.targets is None else scaling.apply_to_target(dataset.targets)
        dataset = replace(dataset, X=scaling.apply(dataset.X), targets=targets)
        dataset = dataset.noting("The values shown are standardised.")
    elif len(dataset) > 1 and badly_scaled(dataset.X):
        dataset = dataset.noting(
            "The features are far from unit size. An algorithm whose defaults need it will "
            "standardise them, and --standardize makes any algorithm do so."
        )
    if not args.json:
        _print_reading(plan.table, dataset)
        return 0
    report = {
        "columns": dataset.columns,
        "X": dataset.X,
        "y": dataset.y,
        "skipped": dataset.skipped,
        "notes": dataset.notes,
    }
    print_json(report | ({"scaling": scaling.fields()} if scaling else {}))
    return 0


def _print_reading(table: Table, dataset: Dataset) -> None:
    y, columns = dataset.y, dataset.columns
    more = ["..."] * (len(columns) > SHOWN_COLUMNS)
    rows = [[*columns[:SHOWN_COLUMNS], *more]]
    rows += [[*map(brief, x), *more] for x in dataset.X[:SHOWN_ROWS, :SHOWN_COLUMNS]]
    if y is not None:
        answers = [dataset.answer, *map(brief, y[:SHOWN_ROWS])]
        rows = [[*row, "|", answer] for row, answer in zip(rows, answers, strict=True)]
    if len(dataset) > SHOWN_ROWS:
        rows.append(["..."] + [""] * (len(rows[0]) - 1))
    marks = ", with decimal commas" if table.layout.decimal == "," else ""
    size = f"{count(len(dataset), 'point')} with {count(len(columns), 'feature')}"
    print_table(f"{size}, from {table.format}{marks}", rows)
    if dataset.labels is not None:
        sizes = Counter(dataset.labels)
        classes = [f"{name[:30]} ({sizes[name]:,})" for name in sort_classes(sizes)]
        print_table(count(len(sizes), "class", "classes"), [[listed(classes, 16)]])
    print_notes(dataset.notes)
