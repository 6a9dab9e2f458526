"""`mlgui solve`: a run's whole worked solution, as text, JSON or a document."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import numpy as np

from algorithms.core import answers
from algorithms.core.arrays import as_numbers
from algorithms.core.errors import InputError
from algorithms.core.explanation import Working
from algorithms.core.parameters import read_number
from algorithms.core.plain_text import plain
from algorithms.core.tables import Table
from algorithms.core.wording import count
from algorithms.registry import create, presenter_for
from mlgui.cli import options, reading, scene_runs
from mlgui.cli.output import print_json, print_notes, print_table, printable
from mlgui.cli.run import scene_report
from mlgui.cli.scenes import named_scene
from mlgui.code.files import algorithm_named
from mlgui.document.experiment import END, KEEP, Experiment, Setup
from mlgui.document.points import Points
from mlgui.engine.solution import Document, SolutionWriter
from mlgui.engine.trace import Trace
from mlgui.files import write_whole
from mlgui.tables.canvas import points_of

ENDINGS = (".pdf", ".html", ".tex")
MOST_TRIED = 8  # inputs, and classes, of a model that comes with no points


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "algorithm", metavar="ID", help="an algorithm from 'mlgui list', or a scene file"
    )
    options.add_data_arguments(parser)
    options.add_set_argument(parser)
    options.add_init_argument(parser)
    parser.add_argument(
        "--at",
        action="append",
        default=[],
        metavar="X1,X2,...",
        help="work out the prediction here; may be repeated",
    )
    parser.add_argument("-o", dest="output", metavar="OUT", help=f"ending in {', '.join(ENDINGS)}")
    options.add_json_argument(parser)
    options.add_trust_argument(parser)


def run(args: Namespace) -> int:
    if args.output is not None:
        if Path(args.output).suffix.lower() not in ENDINGS:
            raise InputError(
                f"Cannot tell a format from {args.output}. End it in .pdf, .html or .tex."
            )
        options.refuse_overwriting(args.output, args.file, args.algorithm, args.init)
    if saved := named_scene(args, args.algorithm, "init"):
        experiment, notes = saved.scene.experiments[saved.view_state.focus], saved.notes
    else:
        experiment, notes = _described(args)
    places = [_place(text, experiment.setup_at(END).p) for text in args.at]
    trace = scene_runs.finished(experiment)
    writer = SolutionWriter(trace)
    with np.errstate(all="ignore"):
        if args.output is not None:
            _write(Path(args.output), experiment, places)
        if args.json:
            print_json(_report(writer, notes, places))
        elif args.output is None:
            _print(writer.document(places))
            print_notes(notes)
    return 0


def _described(args: Namespace) -> tuple[Experiment, tuple[str, ...]]:
    algorithm = create(algorithm_named(args.algorithm), **options.settings(args))
    init = options.starting_values(args)
    if args.file is None and args.preset is None and init is not None:
        return _without_points(algorithm.id, options.settings(args), init), ()
    plan = reading.plan(args, algorithm.task)
    dataset = reading.dataset(args, plan)
    training, _ = algorithm.begin(dataset.X, dataset.y, init=init)  # which refuses what `run` does
    points = points_of(plan, dataset, args.sample is not None)
    setup = Setup.of(points, algorithm.id, **training.algorithm.values())
    reason = [f"{training.reason} {options.UNDO_STANDARDISING}"] * bool(training.reason)
    return Experiment(setup, init), (*dataset.notes, *reason)


def _without_points(id: str, given: Mapping[str, str], init: dict[str, Any]) -> Experiment:
    """The values' own shapes tell how many inputs and classes there are."""
    task, refusals = create(id).task, []
    named = [tuple(map(str, init["classes"]))] if isinstance(init.get("classes"), list) else []
    lettered = [
        tuple(ascii_uppercase[:K]) for K in range(2, MOST_TRIED if task == "classify" else 3)
    ]
    for classes in named or lettered:
        for p in range(1, MOST_TRIED + 1):
            points = Points.of(np.empty((0, p + (task == "regress"))), classes=classes)
            experiment = Experiment(Setup.of(points, id, **given), {**init, KEEP: True})
            segment, _, step = Trace(experiment).at(0)
            if step is not None:
                return experiment
            refusals.append(segment.refusal)
    likeliest = min(refusals[:MOST_TRIED], key=refusals.count)
    raise InputError(f"With no data file, --init must give the whole model. {likeliest}")


def _place(text: str, p: int) -> list[float]:
    try:
        place: list[float] = as_numbers(
            [*map(read_number, text.strip("()[] ").split(","))], "--at"
        ).tolist()
    except ValueError:
        place = []
    if len(place) != p:
        example = ",".join(["1.5", *["0"] * (min(p, 3) - 1)]) + ",..." * (p > 3)
        raise InputError(
            f"--at takes {count(p, 'number')} here, as in --at={example}, not {text!r}."
        )
    return place


def _write(path: Path, experiment: Experiment, places: list[list[float]]) -> None:
    from mlgui.export.solution import SolutionJob, written
    from mlgui.export.work import finish

    document = finish(SolutionJob(experiment, places=places).document())
    write_whole(path, finish(written(document, path.suffix.lower())))


def _report(
    writer: SolutionWriter, notes: tuple[str, ...], places: list[list[float]]
) -> dict[str, Any]:
    ctx, earlier = writer.at(writer.trace.head)
    end = scene_runs.ending(writer.trace, notes)
    with answers.on_paper(earlier, ctx.exact):
        equation = answers.written_equation(
            ctx, presenter_for(ctx.algorithm).solution, answers.A_DOCUMENT
        )
    return scene_report(end) | {
        "equation": equation.text(),
        "exact": _as_text(ctx.exact, ctx.model.fields()),
        "at": end.last.model.answers(np.reshape(places, (-1, ctx.data.p))),
    }


def _as_text(exact: Any, fields: Any) -> Any:
    if isinstance(fields, Mapping):
        return {name: _as_text(exact[name], own) for name, own in fields.items() if name in exact}
    if isinstance(fields, tuple):
        return [_as_text(*pair) for pair in zip(exact, fields, strict=True)]
    return np.asarray(exact, dtype=object).astype(str).tolist()


def _print(document: Document) -> None:
    print(document.title)
    for section in document.sections:
        print(f"\n{printable(section.title)}")
        for block in section.blocks:
            if isinstance(block, Table):
                rows = [*[block.headings] * any(block.headings), *block.rows]
                print_table(block.caption, rows)
            else:
                print(
                    f"  {plain(block.latex())}" if isinstance(block, Working) else printable(block)
                )
