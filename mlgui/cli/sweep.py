"""`mlgui sweep`: training and cross-validated scores over a grid of parameters."""

import math
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from typing import Any

from algorithms.core.errors import InputError, unknown
from algorithms.core.wording import count
from algorithms.registry import create
from mlgui.cli import options, reading
from mlgui.cli.output import ProgressLine, print_json, print_notes, print_table
from mlgui.engine.studies.fitting import WATCHED_SHARE, AnyAlgorithm, Sample
from mlgui.engine.studies.grid import Grid, cells_of, idle_notes, read_values
from mlgui.engine.studies.sweep import Result, assess, leaders, score_in
from mlgui.engine.studies.validation import FOLDS, USUAL_FOLDS, fold_notes, folds_of

MOST_CELLS = 10_000


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("algorithm", metavar="ID", help="an algorithm from 'mlgui list'")
    options.add_data_arguments(parser)
    parser.add_argument(
        "--grid",
        action="append",
        required=True,
        metavar="NAME=V1,V2,...",
        help="a parameter and the values to try; repeat it for every combination",
    )
    options.add_set_argument(parser)
    parser.add_argument(
        "--folds", default=USUAL_FOLDS, metavar="K", help=f"{USUAL_FOLDS} unless given"
    )
    options.add_json_argument(parser)


def run(args: Namespace) -> int:
    fixed = options.settings(args)
    base = create(args.algorithm, **fixed)
    grid, folds = _grid(args.grid, base, fixed), FOLDS.clean("--folds", args.folds)
    dataset = reading.dataset(args, reading.plan(args, base.task))
    sample = Sample.of(base.task, dataset.X, dataset.y)
    if dataset.original is not None:
        sample = sample.made_from(dataset.original, dataset.components, dataset.categories)
    fold, cells = folds_of(sample, folds), cells_of(grid)
    algorithms = [create(base.id, **(fixed | cell)) for cell in cells]

    results: dict[int, Result] = {}
    with ProgressLine() as progress:

        def tick() -> None:
            if progress.due:
                progress.show(f"cell {len(results) + 1:,} of {len(cells):,}")

        for k, algorithm in enumerate(algorithms):
            results[k] = assess(algorithm, sample, fold, tick=tick)

    best, score = leaders(results), score_in(results.values())
    notes = [*dataset.notes, *fold_notes(sample, folds), *idle_notes(base, grid)]
    if reasons := [result.reason for result in results.values() if result.reason]:
        which = "" if len(reasons) == len(cells) else f"{len(reasons):,} of {len(cells):,} cells: "
        notes.append(f"{which}{reasons[0]} {options.UNDO_STANDARDISING}")
    if any(algorithm.watches_validation for algorithm in algorithms):
        notes.append(f"Early stopping watched 1 in {WATCHED_SHARE} of each fit's own points.")
    if len(best) > 1:
        notes.append(f"{len(best):,} cells share the best score, and the first is given.")
    notes.append(score.caution if score else "Every cell failed, so there is no best.")
    notes = list(filter(None, notes))

    if not args.json:
        _print_results(base, cells, results, folds)
        print_notes(notes)
        return 0
    entries = [_entry(cell, results[k]) for k, cell in enumerate(cells)]
    print_json(
        {
            "algorithm": base.id,
            "score": score and score.name,
            "better": score and score.better,
            "results": entries,
            "best": entries[best[0]] if best else None,
            "folds": fold,
            "notes": notes,
        }
    )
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


def _entry(cell: Mapping[str, Any], result: Result) -> dict[str, Any]:
    said = {"error": result.error, "note": result.note}
    entry = {"params": cell, "train": result.train, "validation": result.validation}
    return entry | {key: text for key, text in said.items() if text}


def _print_results(
    base: AnyAlgorithm, cells: list[dict[str, Any]], results: Mapping[int, Result], folds: int
) -> None:
    best, score = leaders(results)[:1], score_in(results.values())
    rows = [[*cells[0], "train", "validation", ""]]
    for k, result in results.items():
        values = [base.parameters()[name].text(value) for name, value in cells[k].items()]
        scores = ["-" if x is None else f"{x:.6g}" for x in (result.train, result.validation)]
        remark = ["best" * (k in best), result.error and f"failed: {result.error}", result.note]
        rows.append([*values, *scores, "; ".join(filter(None, remark))])
    measured = f": {score.label} ({score.better} is better)" if score else ""
    print_table(f"{base.title}{measured}, {count(folds, 'fold')}", rows)
