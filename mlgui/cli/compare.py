"""`mlgui compare`: several algorithms, cross-validated on the same folds."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping

from algorithms.core.errors import InputError
from algorithms.registry import create
from mlgui.cli import cross_validation, options
from mlgui.cli.cross_validation import Folded, number, remark
from mlgui.cli.output import print_json, print_notes, print_table
from mlgui.code.files import algorithm_named
from mlgui.engine.studies.assessment import Result, leaders, score_in, verdict
from mlgui.engine.studies.comparison import comparison_notes
from mlgui.engine.studies.fitting import AnyAlgorithm

DOES = {"classify": "classifies", "regress": "predicts a number", "cluster": "takes no labels"}


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data_arguments(parser)
    parser.add_argument(
        "--algorithms",
        required=True,
        metavar="A,B,...",
        help="algorithms from 'mlgui list' or .py files, all for one task; each has its defaults",
    )
    cross_validation.add_folds_argument(parser)
    options.add_json_argument(parser)
    parser.set_defaults(set=[])


def run(args: Namespace) -> int:
    names = dict(enumerate(_names(args.algorithms)))
    algorithms = [
        create(algorithm_named(name), **options.settings(args)) for name in names.values()
    ]
    _refuse_mixed_tasks(algorithms)
    data = cross_validation.read_folded(args, algorithms[0].task)
    results = cross_validation.assess_all(algorithms, data, "algorithm", balanced=True)

    notes = [*data.notes, *comparison_notes(data.sample, data.fold, results, names)]
    if scaled := [names[k] for k, result in results.items() if result.reason]:
        notes.append(
            f"Standardised within each fit, to suit the defaults: {', '.join(scaled)}. "
            f"{options.UNDO_STANDARDISING}"
        )
    notes.append(cross_validation.early_stopping_note(algorithms))
    if all(result.error for result in results.values()):
        notes.append("Every algorithm failed, so there is no best.")
    notes = list(filter(None, notes))

    if args.json:
        heads = [{"algorithm": name} for name in names.values()]
        print_json(cross_validation.report(heads, results, data, notes))
    else:
        _print_results(names, results, data)
        print_notes(notes)
    return 0


def _names(text: str) -> list[str]:
    if names := list(dict.fromkeys(filter(None, map(str.strip, text.split(","))))):
        return names
    raise InputError("--algorithms is empty. Give some from 'mlgui list', such as logistic,svc.")


def _refuse_mixed_tasks(algorithms: list[AnyAlgorithm]) -> None:
    first = algorithms[0]
    for other in algorithms:
        if other.task != first.task:
            raise InputError(
                f"{first.id} {DOES[first.task]}, but {other.id} {DOES[other.task]}, so their "
                "scores cannot be compared. Give algorithms for one task; 'mlgui list' has them."
            )


def _print_results(names: Mapping[int, str], results: Mapping[int, Result], data: Folded) -> None:
    best, score = leaders(results), score_in(results.values())
    balanced = any(result.balanced is not None for result in results.values())
    rows = [["algorithm", "train", "validation", *["balanced"] * balanced, ""]]
    for k, result in results.items():
        scores = [result.train, result.validation, *[result.balanced] * balanced]
        said = result.score.label if result.score and not score else verdict(k, best)
        rows.append([names[k], *map(number, scores), remark(result, said)])
    print_table(cross_validation.heading("Cross-validation", score, data), rows)
