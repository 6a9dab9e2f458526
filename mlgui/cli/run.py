"""`mlgui run`: trains one algorithm to the end and reports the result."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from algorithms.core.errors import InputError
from algorithms.core.metrics import VALIDATION
from algorithms.core.step import Step
from algorithms.core.wording import count
from algorithms.programs.learner import ProgramState
from algorithms.programs.program import Program
from algorithms.registry import create, find
from mlgui.cli import options, reading, scene_runs
from mlgui.cli.output import ProgressLine, as_json, brief, print_json, print_notes, print_table
from mlgui.cli.scenes import named_scene
from mlgui.code.files import algorithm_named
from mlgui.document.saved import SavedScene
from mlgui.engine.studies.fitting import WATCHED_SHARE, Sample
from mlgui.tables.dataset import Dataset

Steps = Iterator[Step[Any, Any]]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "algorithm", metavar="ID", help="an algorithm from 'mlgui list', a .py file, or a scene"
    )
    options.add_data_arguments(parser)
    options.add_set_argument(parser)
    options.add_trust_argument(parser)
    options.add_init_argument(parser)
    parser.add_argument("--test", metavar="FILE", help="also score and predict these points")
    parser.add_argument("--trace", metavar="OUT.jsonl", help="write one line of JSON for each step")
    parser.add_argument("--save", metavar="OUT.mlgui", help="save the finished run as a scene")
    options.add_json_argument(parser)


def run(args: Namespace) -> int:
    if saved := named_scene(args, args.algorithm, "init", "test", "trace", "save"):
        return _run_scene(saved, args.json)
    if args.trace and args.save and Path(args.trace).resolve() == Path(args.save).resolve():
        raise InputError(f"--trace and --save both name {args.save}. Give each its own file.")
    algorithm = create(algorithm_named(args.algorithm), **options.settings(args))
    init = options.starting_values(args)
    plan = reading.plan(args, algorithm.task)
    training = reading.dataset(args, plan)
    test = None if args.test is None else reading.dataset_like(args, plan, args.test)
    scored = test is not None and (test.y is not None or algorithm.task == "cluster")
    X, y = training.X, training.y
    validation = (test.X, test.y) if test is not None and scored else None
    if algorithm.watches_validation:  # which would make the test points' score optimistic
        sample = Sample.of(algorithm.task, X, y).watching()
        assert sample.watched is not None
        X, y, validation = sample.X, sample.y, (sample.watched.X, sample.watched.y)
        training = training.noting(
            f"Early stopping watched 1 in {WATCHED_SHARE} of the rows, which were not trained on. "
            "Their scores are called validation."
        )
    traced = args.trace is not None
    prepared, states = algorithm.begin(X, y, init=init, validation=validation, every_step=traced)
    steps: Steps = map(prepared.step, states)
    if args.save is not None:
        options.refuse_overwriting(args.save, args.file, args.test, args.algorithm, args.init)
        experiment = scene_runs.experiment_of(prepared.algorithm, training, init)
    if args.trace is not None:
        options.refuse_overwriting(args.trace, args.file, args.test, args.algorithm, args.init)
        steps = _traced(steps, Path(args.trace))
    last = _last(steps)
    report = _report(last, training)
    if test is not None:
        _add_test(report, last, test, training, scored)
    if args.save is not None:
        report["notes"] += scene_runs.save(Path(args.save), experiment, last, bool(validation))
    if args.json:
        print_json(report)
    else:
        _print_report(report)
    return 0


def _run_scene(saved: SavedScene, as_object: bool) -> int:
    reports = []
    for experiment in saved.scene.experiments:
        report = scene_report(scene_runs.ending(scene_runs.finished(experiment), saved.notes))
        reports.append(report)
        if not as_object:
            _print_report(report)
    if as_object:
        print_json(reports[0] | ({"comparison": reports[1]} if len(reports) > 1 else {}))
    return 0


def scene_report(end: scene_runs.FinishedRun) -> dict[str, Any]:
    report = _report(end.last, end.training)
    if end.held_out is not None:
        _add_test(report, end.last, end.held_out, end.training, scored=not end.validated)
    if end.validated:
        report["notes"].append("Early stopping watched them, so their scores are validation.")
    return report


def _traced(steps: Steps, path: Path) -> Steps:
    try:
        with path.open("w", encoding="utf-8") as trace:
            for step in steps:
                line = {
                    "index": step.index,
                    "phase": step.phase,
                    "touched": step.touched,
                    "status": step.status,
                    "message": step.message,
                    "metrics": step.metrics,
                    "model": step.model.fields(),
                }
                trace.write(as_json(line) + "\n")
                yield step
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"Cannot write the trace to {path}: {error.strerror}. Choose another place."
        ) from None


def _last(steps: Steps) -> Step[Any, Any]:
    with ProgressLine() as progress:
        for step in steps:
            if progress.due:
                metrics = step.metrics.items()
                shown = "  ".join(f"{name} {value:.5g}" for name, value in metrics)
                progress.show(f"step {step.index:,}  {shown}")
    return step


def _report(last: Step[Any, Any], training: Dataset) -> dict[str, Any]:
    assert last.training is not None
    if last.status == "failed" and not last.index:  # a user's code, with no step to report
        raise InputError(last.message)
    algorithm, scaling = last.training.algorithm, last.training.scaling
    notes = [*training.notes, *last.state.notes]
    report = {
        "algorithm": algorithm.id,
        "params": algorithm.values(),
        "status": last.status,
        "message": last.message,
        "notes": notes,
        "steps": last.index,
        "metrics": last.metrics,
        "model": last.model.fields(),
        "predictions": last.model.answers(training.X),
    }
    if isinstance(last.state, ProgramState) and last.state.printed:
        report["printed"] = last.state.printed
    if last.training.reason:
        notes.append(f"{last.training.reason} {options.UNDO_STANDARDISING}")
    if scaling is not None:
        report["scaling"] = scaling.fields()
        notes.append("The model is in standardised units. Predictions are in the data's own.")
    return report


def _add_test(
    report: dict[str, Any], last: Step[Any, Any], test: Dataset, training: Dataset, scored: bool
) -> None:
    report["test"] = {
        "metrics": last.scores_on(test.X, test.y) if scored else {},
        "predictions": last.model.answers(test.X),
    }
    if scored and not last.algorithm.watches_validation:  # they would only repeat those
        report["metrics"] = _without_validation(report["metrics"])
    report["notes"] += [f"Test file: {note}" for note in test.notes if note not in training.notes]


def _without_validation(metrics: dict[str, float]) -> dict[str, float]:
    return {name: value for name, value in metrics.items() if not name.startswith(VALIDATION)}


def _print_report(report: dict[str, Any]) -> None:
    ending = f"{report['status'].replace('_', ' ')} after {count(report['steps'], 'step')}"
    if isinstance(report["algorithm"], Program):  # whose loop may have merely run out
        ending = ending.replace("converged", "finished")
    print_table(f"{find(report['algorithm']).title}: {ending}", [[report["message"]]])
    metrics = report["metrics"]
    own = _without_validation(metrics)
    model = {name: value for name, value in report["model"].items() if name != "scaling"}
    sections = {
        "Training points": own,
        "Validation points": {
            name.removeprefix(VALIDATION): metrics[name] for name in metrics if name not in own
        },
        "Test points": report.get("test", {}).get("metrics", {}),
        "Model, in standardised units" if "scaling" in report else "Model": model,
        "Scaling": report.get("scaling", {}),
    }
    if "test" in report and not sections["Test points"]:
        sections["Test points"] = {"predictions": report["test"]["predictions"]}
    for title, values in sections.items():
        print_table(title, ([name, brief(value)] for name, value in values.items()))
    print_table("Printed", ([line] for line in report.get("printed", "").splitlines()))
    print_notes(report["notes"])
