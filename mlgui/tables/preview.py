"""Holds a table, and answers each set of choices about it with a preview."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from algorithms.core.data import Task
from algorithms.core.errors import InputError
from algorithms.core.scaling import badly_scaled
from algorithms.core.wording import count
from mlgui.document.points import MOST_CLASSES, Points, most_rows
from mlgui.files import load
from mlgui.tables.canvas import points_of, task_of, with_named_target
from mlgui.tables.categories import MOST_VALUES
from mlgui.tables.layout import Ambiguous, Several, TableLayout, quoted
from mlgui.tables.plan import Plan
from mlgui.tables.reading import read_table
from mlgui.tables.selection import Selection, plan_for
from mlgui.tables.table import Table, TableColumn

NO_COLUMN = 0
SHOWN_ROWS, SHOWN_COLUMNS = 40, 60
TEXT_OPTIONS = frozenset({"separator", "decimal", "header", "transposed"})

_FLAG = (
    r"--(?:columns|label|target|no-label|sample|separator|decimal|dates|header|sheet|variables|"
    r"encoding|na|missing|categories)\b"
)


@dataclass(frozen=True)
class Choices:
    """None means "work it out". Columns are positions in the file, or NO_COLUMN."""

    layout: TableLayout = field(default_factory=TableLayout)
    task: Task | None = None
    answer: int | None = None  # the label, or the target
    toggled: frozenset[int] = frozenset()  # the columns that the user has ticked or unticked
    fill: bool = False
    components: bool = False
    standardise: bool = False

    def without_columns(self) -> Self:
        return replace(self, answer=None, toggled=frozenset(), components=False)

    def with_answer(self, position: int) -> Self:
        task = self.task if self.task == "regress" else "classify" if position else "cluster"
        return replace(self, task=task, answer=position, toggled=self.toggled - {position})


@dataclass(frozen=True)
class PreviewRequest:
    source: Path | str | None  # None for the same one again
    choices: Choices
    mode: Task  # the window's, which decides where the table itself does not


@dataclass(frozen=True)
class Excerpt:
    position: int
    title: str
    numeric: bool
    usable: bool  # as an input: it holds numbers, or a few categories
    cells: tuple[str, ...]  # the first few; none for a column far to the right


@dataclass(frozen=True, eq=False)
class Preview:
    choices: Choices  # as they were worked out
    options: frozenset[str] = frozenset()  # the fields of Layout that matter to this file
    sheets: tuple[str, ...] = ()
    columns: tuple[Excerpt, ...] = ()
    places: tuple[object, ...] = ()  # of the rows shown, or their names
    inputs: frozenset[int] = frozenset()  # the columns in use
    features: int = 0  # how many columns of numbers they make
    gaps: bool = False
    points: Points | None = None
    sampled: bool = False
    badly_scaled: bool = False
    summary: str = ""
    notes: tuple[str, ...] = ()
    problem: str = ""
    question: str = ""  # the field of Layout that would settle the problem


class Previewer:
    def __init__(self) -> None:
        self._source: Path | bytes | str = b""
        self._read: tuple[TableLayout, Table] | None = None
        self._offered = Preview(Choices())  # so that a bad choice does not take the others away

    def preview(self, message: PreviewRequest) -> Preview:
        if message.source is not None:
            self._source, self._read, self._offered = message.source, None, Preview(Choices())
        try:
            preview = self._offered = _preview(self._table(message.choices.layout), message)
        except InputError as error:
            preview = _refused(self._unread(message.choices, error), error)
        except MemoryError:
            problem = "There is not enough memory to read this. Save fewer rows or columns."
            preview = Preview(message.choices, problem=problem)
        return preview

    def _table(self, layout: TableLayout) -> Table:
        if isinstance(self._source, Path):
            self._source = load(self._source)
        if self._read is None or self._read[0] != layout:
            self._read = None
            self._read = layout, read_table(self._source, layout)
        return self._read[1]

    def _unread(self, choices: Choices, error: InputError) -> Preview:
        options = self._offered.options
        if not options and re.search(_FLAG, str(error)):
            options = TEXT_OPTIONS | ({"encoding"} if isinstance(self._source, bytes) else set())
        given = {name for name, value in vars(choices.layout).items() if value is not None}
        if isinstance(error, Several):
            return Preview(choices, frozenset({"sheet", *given}), error.sheets)
        return Preview(choices, options | given, self._offered.sheets)


def for_window(text: str) -> str:
    """The reader's words without its command-line flags, whose place the controls take."""
    text = re.sub(rf" \({_FLAG}[^)]*\)", "", text)
    sentences = re.split(r"(?<=\.) (?=[A-Z])", text)
    return " ".join(sentence for sentence in sentences if not re.search(_FLAG, sentence))


def _preview(table: Table, ask: PreviewRequest) -> Preview:
    rows = range(min(len(table), SHOWN_ROWS))
    options = {name for name, value in vars(table.layout).items() if value is not None}
    options |= {name for name, value in vars(ask.choices.layout).items() if value is not None}
    if table.layout.separator is not None:
        options |= TEXT_OPTIONS
    elif table.layout.transposed is None:  # only a grid of cells can be with or without a header
        options.discard("header")
    preview = Preview(
        replace(ask.choices, layout=table.layout),
        frozenset(options),
        table.sheets,
        tuple(
            Excerpt(
                column.position,
                column.title,
                column.kind != "text",
                column.kind != "text" or len(column.classes) <= MOST_VALUES,
                tuple(_cell(column.text(n)) for n in rows if k < SHOWN_COLUMNS),
            )
            for k, column in enumerate(table.columns)
        ),
        tuple((table.row_names or table.places)[n] for n in rows),
    )
    try:
        choices = _with_answer(table, preview.choices, ask.mode)
        preview = replace(preview, choices=choices)
        if ask.choices.answer is None and choices.task == "classify":
            _ask_which_label(table)
        plan = _plan(table, choices)
        inputs = frozenset(column.position for column in plan.features)
        preview = replace(preview, inputs=inputs, features=len(plan.features))
        return _with_points(preview, plan)
    except InputError as error:
        return _refused(preview, error)


def _ask_which_label(table: Table) -> None:
    doubt = None
    with suppress(InputError):
        doubt = plan_for(table, Selection(), "classify").doubt
    if doubt is not None and "--label" in str(doubt):
        raise InputError(f"{str(doubt).split('. Say')[0]}. Choose it under Label.")


def _cell(text: str) -> str:
    return "" if text == "nan" else " ".join(text[:60].split())


def _refused(preview: Preview, error: InputError) -> Preview:
    question = error.option if isinstance(error, Ambiguous) else ""
    options = preview.options | ({question} if question else set())
    problem = for_window(str(error)) or str(error)
    return replace(preview, problem=problem, question=question, options=options)


def _with_answer(table: Table, choices: Choices, mode: Task) -> Choices:
    """Settles the mode, and the label or target."""
    task = choices.task
    if task is None:
        plan = with_named_target(plan_for(table, Selection()))
        task = task_of(plan)
        if (plan.answer is None and len(plan.features) > 1 and mode == "regress") or (
            plan.answer and _is_meant_as_target(plan.answer, table, mode)
        ):
            task = "regress"
        elif task == "classify" and plan.answer and len(plan.answer.classes) > MOST_CLASSES:
            task = "cluster"
    found = NO_COLUMN
    with suppress(InputError):  # the user is then asked to choose
        answer = plan_for(table, Selection(), task).answer
        found = answer.position if answer else NO_COLUMN
    return replace(choices, task=task, answer=found if choices.answer is None else choices.answer)


def _is_meant_as_target(answer: TableColumn, table: Table, mode: Task) -> bool:
    """Whole numbers that follow the points of an exercise, as in (1, 2) → 3."""
    several = sum(column.role == "answer" for column in table.columns) > 1
    varied = len(answer.classes) > max(2, len(table) / 2)
    return (
        answer.kind == "number" and bool(answer.role) and (mode == "regress" or several or varied)
    )


def _plan(table: Table, choices: Choices) -> Plan:
    columns = {column.position: column for column in table.columns}
    answer, regress = columns.get(choices.answer or NO_COLUMN), choices.task == "regress"
    if answer is None and regress:
        raise InputError("Regression needs two columns of numbers. Choose another mode.")
    name = answer.name if answer else None
    selection = Selection(target=name) if regress else Selection(label=name, no_label=not name)
    selection = replace(selection, fill=choices.fill)
    usual: set[int] = set()
    try:
        plan = plan_for(table, selection)
        usual = {column.position for column in plan.features}
    except InputError:
        if not choices.toggled:
            raise
    if choices.toggled:
        if not (ticked := sorted((usual ^ choices.toggled) & columns.keys())):
            raise InputError("No column is ticked. Tick one to learn from.")
        plan = plan_for(table, replace(selection, columns=tuple(columns[k].name for k in ticked)))
    return plan


def _with_points(preview: Preview, plan: Plan) -> Preview:
    choices, answer = preview.choices, plan.answer
    if answer is None and choices.task == "classify":
        raise InputError("A classifier needs classes. Choose the label column, or another mode.")
    if answer is not None and not plan.numeric and len(answer.classes) > MOST_CLASSES:
        raise InputError(
            f"{quoted(answer.name)} has {len(answer.classes):,} different values, and the canvas "
            f"can tell {MOST_CLASSES} classes apart. Choose another label, or another mode."
        )
    plan = replace(plan, doubt=None)  # the controls show which columns were chosen
    whole = replace(plan, notes=()).dataset()
    scales, gaps = whole.X, whole.original is not None or len(whole) < len(plan.table)
    if choices.components:
        plan = plan.with_components(choices.standardise)
        whole = replace(plan, notes=()).dataset()
    dataset = whole.sample(most_rows(len(whole.columns) + plan.numeric))
    sampled = len(dataset) < len(whole)
    points = points_of(plan, dataset, sampled)
    summary = "A sample of " * sampled + count(len(dataset), "point")
    summary += f" with {count(len(dataset.columns), 'input')}" * (
        len(dataset.columns) + plan.numeric != 2
    )
    if dataset.labels is not None:
        summary += f" in {count(len(set(dataset.labels)), 'class', 'classes')}"
    if dataset.skipped:
        summary += f"; {count(dataset.skipped, 'row')} skipped"
    notes = [f"Read as {plan.table.format}.", *filter(None, map(for_window, dataset.notes))]
    words_missing = answer is not None and any(
        label is None and answer.text(row) for row, label in enumerate(answer.labels)
    )
    return replace(
        preview,
        options=preview.options | ({"na"} if words_missing and not plan.numeric else set()),
        points=points,
        sampled=sampled,
        gaps=gaps,
        badly_scaled=len(points) > 3 and badly_scaled(scales),
        summary=summary,
        notes=tuple(notes),
    )
