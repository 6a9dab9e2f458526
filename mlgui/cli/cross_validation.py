"""What `sweep` and `compare` share: the rows, the folds, and the words about them."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from algorithms.core.arrays import Ints
from algorithms.core.data import Task
from algorithms.core.metrics import Score
from algorithms.core.wording import count
from mlgui.cli import reading
from mlgui.cli.output import ProgressLine
from mlgui.engine.studies.assessment import Result, assess, leaders, score_in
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
    own = scores | {key: text for key, text in said.items() if text}
    return own if result.balanced is None else own | {"balanced_accuracy": result.balanced}


def report(
    heads: Sequence[dict[str, Any]], results: Mapping[int, Result], data: Folded, notes: list[str]
) -> dict[str, Any]:
    """For --json. Each of `heads` says what a result is of."""
    best, score = leaders(results), score_in(results.values())
    entries = [heads[k] | entry(result) for k, result in results.items()]
    return {
        "score": score and score.name,
        "better": score and score.better,
        "results": entries,
        "best": entries[best[0]] if best else None,
        "folds": data.fold,
        "notes": notes,
    }


def heading(title: str, score: Score | None, data: Folded) -> str:
    measured = f": {score.label} ({score.better} is better)" if score else ""
    return f"{title}{measured}, {count(data.folds, 'fold')}"


def number(value: float | None) -> str:
    return "-" if value is None else f"{value:.6g}"


def remark(result: Result, verdict: str) -> str:
    return "; ".join(
        filter(None, [verdict, result.error and f"failed: {result.error}", result.note])
    )
