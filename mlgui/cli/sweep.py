"""`mlgui sweep`: training and cross-validated scores over a grid of parameters."""

import math
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from typing import Any

from algorithms.core.errors import InputError, unknown
from algorithms.registry import create
from mlgui.cli import cross_validation, options
from mlgui.cli.cross_validation import Folded, number, remark
from mlgui.cli.output import print_json, print_notes, print_table
from mlgui.code.files import algorithm_named
from mlgui.engine.studies.assessment import Result, leaders, score_in, verdict
from mlgui.engine.studies.fitting import AnyAlgorithm
from mlgui.engine.studies.grid import Grid, cells_of, idle_notes, read_values
from mlgui.engine.studies.validation import fold_notes

MOST_CELLS = 10_000


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "algorithm", metavar="ID", help="an algorithm from 'mlgui list', or a .py file"
    )
    options.add_data_arguments(parser)
    parser.add_argument(
        "--grid",
        action="append",
        required=True,
        metavar="NAME=V1,V2,...",
        help="a parameter and the values to try; repeat it for every combination",
    )
    options.add_set_argument(parser)
    cross_validation.add_folds_argument(parser)
    options.add_json_argument(parser)


def run(args: Namespace) -> int:
    fixed = options.settings(args)
    base = create(algorithm_named(args.algorithm), **fixed)
    grid = _grid(args.grid, base, fixed)
    data, cells = cross_validation.read_folded(args, base.task), cells_of(grid)
    algorithms = [create(base.id, **(fixed | cell)) for cell in cells]
    results = cross_validation.assess_all(algorithms, data, "cell")

    best, score = leaders(results), score_in(results.values())
    notes = [*data.notes, *fold_notes(data.sample, data.folds), *idle_notes(base, grid)]
    if reasons := [result.reason for result in results.values() if result.reason]:
        which = "" if len(reasons) == len(cells) else f"{len(reasons):,} of {len(cells):,} cells: "
        notes.append(f"{which}{reasons[0]} {options.UNDO_STANDARDISING}")
    notes.append(cross_validation.early_stopping_note(algorithms))
    if len(best) > 1:
        first = ", and the first is given" * args.json
        notes.append(f"{len(best):,} cells share the best score{first}.")
    notes.append(score.caution if score else "Every cell failed, so there is no best.")
    notes = list(filter(None, notes))

    if args.json:
        heads = [{"params": cell} for cell in cells]
        print_json({"algorithm": base.id} | cross_validation.report(heads, results, data, notes))
    else:
        _print_results(base, cells, results, data)
        print_notes(notes)
    return 0


def _grid(texts: list[str], base: AnyAlgorithm, fixed: Mapping[str, str]) -> Grid:
    grid: dict[str, tuple[Any, ...]] = {}
    for text in texts:
        name, equals, values = (part.strip() for part in text.partition("="))
        if not equals or not name:
            raise InputError(f"--grid takes NAME=V1,V2,..., such as rate=0.1,1, not {text!r}.")
        if name not in base.parameters():
            raise unknown(f"{base.id} parameter", name, base.parameters())
        if name in grid or name in fixed:
            raise InputError(f"{name} is given twice. Put all its values in one --grid.")
        grid[name] = read_values(name, base.parameters()[name], values)
    if (size := math.prod(map(len, grid.values()))) > MOST_CELLS:
        raise InputError(f"The grid has {size:,} cells. Give fewer values: at most {MOST_CELLS:,}.")
    return grid


def _print_results(
    base: AnyAlgorithm, cells: list[dict[str, Any]], results: Mapping[int, Result], data: Folded
) -> None:
    best, score = leaders(results), score_in(results.values())
    rows = [[*cells[0], "train", "validation", ""]]
    for k, result in results.items():
        values = [base.parameters()[name].text(value) for name, value in cells[k].items()]
        scores = map(number, (result.train, result.validation))
        rows.append([*values, *scores, remark(result, verdict(k, best))])
    print_table(cross_validation.heading(base.title, score, data), rows)
