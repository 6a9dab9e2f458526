"""What `sweep` and `compare` share: the rows, the folds, and the words about them."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from algorithms.core.arrays import Ints
from algorithms.core.data import Task
from mlgui.cli import reading
from mlgui.cli.output import ProgressLine
from mlgui.engine.studies.assessment import Result, assess
from mlgui.engine.studies.fitting import WATCHED_SHARE, AnyAlgorithm, Sample
from mlgui.engine.studies.validation import FOLDS, USUAL_FOLDS, folds_of


class Folded(NamedTuple):
    sample: Sample
    fold: Ints
    notes: Sequence[str]  # on how the file was read

    @property
    def folds(self) -> int:
        return int(self.fold.max()) + 1


def add_folds_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--folds", default=USUAL_FOLDS, metavar="K", help=f"{USUAL_FOLDS} unless given"
    )


def read_folded(args: Namespace, task: Task) -> Folded:
    folds = FOLDS.clean("--folds", args.folds)
    dataset = reading.dataset(args, reading.plan(args, task))
    sample = Sample.of(task, dataset.X, dataset.y)
    if dataset.original is not None:
        sample = sample.made_from(dataset.original, dataset.components, dataset.categories)
    return Folded(sample, folds_of(sample, folds), dataset.notes)


def assess_all(
    algorithms: Sequence[AnyAlgorithm], data: Folded, noun: str, balanced: bool = False
) -> dict[int, Result]:
    results: dict[int, Result] = {}
    with ProgressLine() as progress:

        def tick() -> None:
            if progress.due:
                progress.show(f"{noun} {len(results) + 1:,} of {len(algorithms):,}")

        for k, algorithm in enumerate(algorithms):
            results[k] = assess(algorithm, data.sample, data.fold, tick=tick, balanced=balanced)
    return results


def early_stopping_note(algorithms: Iterable[AnyAlgorithm]) -> str:
    note = f"Early stopping watched 1 in {WATCHED_SHARE} of each fit's own points."
    return note * any(algorithm.watches_validation for algorithm in algorithms)


def entry(result: Result) -> dict[str, Any]:
    said = {"error": result.error, "note": result.note}
    scores = {"train": result.train, "validation": result.validation}
    return scores | {key: text for key, text in said.items() if text}


def number(value: float | None) -> str:
    return "-" if value is None else f"{value:.6g}"


def remark(result: Result, verdict: str) -> str:
    return "; ".join(
        filter(None, [verdict, result.error and f"failed: {result.error}", result.note])
    )
