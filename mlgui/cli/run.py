"""`mlgui run`: trains one algorithm to the end and reports the result."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from algorithms.core.algorithm import Algorithm, Step
from algorithms.core.errors import InputError
from algorithms.core.wording import count
from algorithms.registry import create
from mlgui.cli import options, reading, scene_runs
from mlgui.cli.output import Progress, as_json, brief, print_json, print_notes, print_table
from mlgui.cli.scenes import named_scene
from mlgui.cli.training import Units
from mlgui.document.saved import Saved
from mlgui.files.dataset import Dataset

Steps = Iterator[Step[Any, Any]]
HELD_OUT = "validation_"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "algorithm", metavar="ID", help="an algorithm from 'mlgui list', or a scene file"
    )
    options.add_data_arguments(parser)
    options.add_set_argument(parser)
    parser.add_argument(
        "--init", metavar="JSON", help="""starting values, such as '{"w": [1, 0], "b": 0}'"""
    )
    parser.add_argument("--test", metavar="FILE", help="also score and predict these points")
    parser.add_argument("--trace", metavar="OUT.jsonl", help="write one line of JSON for each step")
    parser.add_argument("--save", metavar="OUT.mlgui", help="save the finished run as a scene")
    options.add_json_argument(parser)


def run(args: Namespace) -> int:
    if saved := named_scene(args, args.algorithm, "init", "test", "trace", "save"):
        return _run_scene(saved, args.json)
    if args.trace and args.save and Path(args.trace).resolve() == Path(args.save).resolve():
        raise InputError(f"--trace and --save both name {args.save}. Give each its own file.")
    algorithm = create(args.algorithm, **options.settings(args))
    init = None if args.init is None else _starting_values(args.init)
    plan = reading.plan(args, algorithm.task)
    training = reading.dataset(args, plan)
    test = None if args.test is None else reading.dataset_like(args, plan, args.test)
    units = Units.of(training, algorithm.task, args.standardize)
    scored = test is not None and (test.y is not None or algorithm.task == "cluster")
    steps = algorithm.steps(
        units.X(training),
        units.y(training),
        init=init,
        validation=(units.X(test), units.y(test)) if test is not None and scored else None,
    )
    if args.save is not None:
        options.refuse_overwriting(args.save, args.file, args.test)
        experiment = scene_runs.experiment_of(args, algorithm, training, init)
    if args.trace is not None:
        options.refuse_overwriting(args.trace, args.file, args.test)
        steps = _traced(steps, Path(args.trace), units)
    last = _last(steps, units)
    report = _report(algorithm, last, units, training, test)
    if args.save is not None:
        report["notes"] += scene_runs.save(Path(args.save), experiment, last, scored)
    if args.json:
        print_json(report)
    else:
        _print_report(algorithm, report)
    return 0


def _run_scene(saved: Saved, as_object: bool) -> int:
    reports = []
    for experiment in saved.scene.experiments:
        end = scene_runs.ending(experiment, saved.notes)
        algorithm = create(end.setup.algorithm, **end.setup.parameters)
        reports.append(_report(algorithm, end.last, end.units, end.training, end.held_out))
        if not as_object:
            _print_report(algorithm, reports[-1])
    if as_object:
        print_json(reports[0] | ({"comparison": reports[1]} if len(reports) > 1 else {}))
    return 0


def _starting_values(text: str) -> dict[str, Any]:
    try:
        values = json.loads(text)
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, dict):
        raise InputError(
            "--init takes a JSON object of the model's fields. Put it in quotes, as in "
            """--init '{"w": [1, 0], "b": 0}'."""
        )
    return values


def _traced(steps: Steps, path: Path, units: Units) -> Steps:
    try:
        with path.open("w", encoding="utf-8") as trace:
            for step in steps:
                line = {
                    "index": step.index,
                    "phase": step.phase,
                    "touched": step.touched,
                    "status": step.status,
                    "message": step.message,
                    "metrics": units.metrics(step.metrics),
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


def _last(steps: Steps, units: Units) -> Step[Any, Any]:
    with Progress() as progress:
        for step in steps:
            if progress.due:
                metrics = units.metrics(step.metrics).items()
                shown = "  ".join(f"{name} {value:.5g}" for name, value in metrics)
                progress.show(f"step {step.index:,}  {shown}")
    return step


def _report(
    algorithm: Algorithm[Any, Any],
    last: Step[Any, Any],
    units: Units,
    training: Dataset,
    test: Dataset | None,
) -> dict[str, Any]:
    metrics = units.metrics(last.metrics)
    held_out = {name: metrics.pop(name) for name in list(metrics) if name.startswith(HELD_OUT)}
    notes = [*training.notes, *last.notes]
    report = {
        "algorithm": algorithm.id,
        "params": algorithm.values(),
        "status": last.status,
        "message": last.message,
        "notes": notes,
        "steps": last.index,
        "metrics": metrics,
        "model": last.model.fields(),
        "predictions": units.predictions(last.model, training),
    }
    if scaling := units.scaling():
        report["scaling"] = scaling
        notes.append("The model is in standardised units. Predictions are in the data's own.")
    if test is not None:
        report["test"] = {
            "metrics": {name.removeprefix(HELD_OUT): value for name, value in held_out.items()},
            "predictions": units.predictions(last.model, test),
        }
        notes += [f"Test file: {note}" for note in test.notes if note not in training.notes]
        if last.status == "stopped_early":
            notes.append("The test points chose when to stop, so their score is optimistic.")
    return report


def _print_report(algorithm: Algorithm[Any, Any], report: dict[str, Any]) -> None:
    ending = f"{report['status'].replace('_', ' ')} after {count(report['steps'], 'step')}"
    print_table(f"{algorithm.title}: {ending}", [[report["message"]]])
    sections = {
        "Training points": report["metrics"],
        "Test points": report.get("test", {}).get("metrics", {}),
        "Model, in standardised units" if "scaling" in report else "Model": report["model"],
        "Scaling": report.get("scaling", {}),
    }
    if "test" in report and not sections["Test points"]:
        sections["Test points"] = {"predictions": report["test"]["predictions"]}
    for title, values in sections.items():
        print_table(title, ([name, brief(value)] for name, value in values.items()))
    print_notes(report["notes"])
