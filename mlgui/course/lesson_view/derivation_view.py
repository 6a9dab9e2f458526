"""A derivation, line by line, with the numbers of the scene beside it."""

import random
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from algorithms.core.explanation import Working
from algorithms.core.wording import count, unbroken
from mlgui.course.algebra.evaluation import Values
from mlgui.course.algebra.spelling import as_shown
from mlgui.course.algebra.tree import Node
from mlgui.course.answers import Verdict, written
from mlgui.course.derivations.derivation import Derivation
from mlgui.course.derivations.exercise import Exercise, levels_of
from mlgui.course.derivations.live import MOST_POINTS, live_stages, numbers_of, value_of
from mlgui.course.lesson_view.runner import LessonRunner
from mlgui.course.lessons.lesson import BenchScene, Lesson
from mlgui.course.practice.kinds.derive import algebra_part
from mlgui.course.practice_view.algebra_field import AlgebraField
from mlgui.course.practice_view.widgets import PracticePage, Scroller, discard
from mlgui.panels.widgets import Button, Chooser, ElidedLabel, Text, column, row, scrolling
from mlgui.panels.working import WorkingView
from mlgui.session.typesetter import Typesetter

CALM_MS = 150  # between two workings-out of the numbers during a drag
MOST_SHOWN = 8  # entries of a symbol's value
LIVE = (
    "The numbers come from the scene, so drag it or step through it. What a line solves for, or "
    "assumes, holds in the lines below it."
)
NO_NUMBERS = (
    "As it stands, the scene lacks something that the lines need, or has over "
    f"{MOST_POINTS} points. Undo, or go to another step, to see the numbers."
)


class LineView(QWidget):
    def __init__(
        self, why: str, line: Working, typesetter: Typesetter, pick: Callable[[], object] | None
    ) -> None:
        super().__init__()
        self.working, self.value = WorkingView(typesetter), Text(style="note")
        self.working.show_working([line])
        self.button = Button("This one", pick, style="side", help=line.latex())
        self.value.setMaximumWidth(170)
        self.value.setAccessibleDescription("Its value in the scene")
        formula = row(self.working, self.value, self.button, spacing=10)
        formula.setContentsMargins(14, 0, 0, 0)
        formula.setStretch(0, 1)
        self.setLayout(column(Text(unbroken(why), "quiet"), formula, spacing=3))
        self.button.setVisible(pick is not None)

    def show_value(self, text: str) -> None:
        self.value.setWordWrap(len(text) > 22)
        self.value.say(text)


class DerivationView(PracticePage):
    exercise: Exercise  # from `start` on

    def __init__(self, runner: LessonRunner, typesetter: Typesetter) -> None:
        super().__init__(self._act)
        self.runner, self._typesetter = runner, typesetter
        self._lesson: Lesson | None = None
        self.lines: dict[int, LineView] = {}  # those that are settled
        self.choices: dict[int, LineView] = {}
        self.field: AlgebraField | None = None
        self._seed = random.randrange(1000)
        about = "Leave the derivation. Your drawing comes back."
        self.leave = Button("‹ Course", runner.leave, style="link", help=about)
        self.name = ElidedLabel()
        self.levels = Chooser("Level", self.begin)
        self.levels.setMinimumContentsLength(17)
        self.aim, self.prompt, self.ending = Text(), Text(style="heading"), Text(style="note")
        self.verdict, self.symbols, self.source = Text(style="note"), Text(), Text(style="small")
        self.give_up = Button(
            "Show this line", self._give_up, style="link", help="It earns no tick."
        )
        self._settled, self._asked = column(spacing=9), column(spacing=9)
        self._buttons = QWidget()
        self._buttons.setLayout(row(self.main, self.give_up, None, spacing=10))
        body = column(
            *(self.aim, self._settled, self.prompt, self._asked, self.ending, self.verdict),
            *(self._buttons, Text("Symbols", "heading"), self.symbols, self.source, None),
            spacing=9,
            margin=10,
        )
        area = scrolling(body, "The derivation")
        self._scroller = Scroller(area)
        top = row(self.leave, self.name, self.levels, spacing=10)
        top.setContentsMargins(9, 6, 9, 4)
        top.setStretch(1, 1)
        self.setLayout(column(top, area, spacing=0))
        self._soon = QTimer(self, singleShot=True, interval=CALM_MS)
        self._soon.timeout.connect(self.show_numbers)
        runner.marked.connect(lambda: self._soon.isActive() or self._soon.start())

    @property
    def active(self) -> bool:
        return self._lesson is not None and self.runner.lesson is self._lesson

    def start(self, derivation: Derivation) -> None:
        """At the first level not yet done."""
        done = self.runner.progress.pages_done(derivation.lesson.id)
        self._lesson, self.exercise = derivation.lesson, Exercise(derivation, "read")
        self.runner.start(derivation.lesson)
        if self.runner.labs.lab is not None:
            self.runner.labs.view.account.hide()  # its working would give the lines away
        self.name.say(derivation.lesson.title)
        self.aim.say(unbroken(derivation.aim))
        self.begin(
            next((level for level in levels_of(derivation.has_slips) if level not in done), "read")
        )

    def begin(self, level: str) -> None:
        self._seed += 1
        self.exercise = Exercise(self.exercise.derivation, level, self._seed)
        self.verdict.say("")
        self._lay_out()
        self._scroller.to_top()

    def show_numbers(self) -> None:
        if not self.active:
            return
        derivation, stages = self.exercise.derivation, self._stages()
        for number, view in self.lines.items():
            view.show_value(
                _shown(stages[number], derivation.lines[number].right) if stages else ""
            )
        legend = derivation.legend()
        for key, symbol in derivation.offered.items():
            if stages and not symbol.parameters and "identity" not in symbol.quality:
                node = Node("symbol", text=key, index=symbol.letters)
                if value := _shown(stages[0], node, symbol.letters):
                    legend[key] += f";  {as_shown(symbol.name)} = {value}"
        self.symbols.say("\n".join(legend.values()))
        self.source.say(LIVE if stages or not self.runner.facts else NO_NUMBERS)

    def _stages(self) -> list[Values]:
        bench, scene, setup = self.runner.bench, self.runner.page.scene, None
        if isinstance(scene, BenchScene):
            setup = bench.setup
            if setup.algorithm != scene.setup.algorithm:
                return []
        numbers = numbers_of(self.runner.facts, setup, bench.frame)
        return live_stages(self.exercise.derivation, numbers)

    def _lay_out(self) -> None:
        exercise, lines = self.exercise, self.exercise.derivation.lines
        for old in filter(None, (*self.lines.values(), *self.choices.values(), self.field)):
            discard(old)
        self.lines, self.choices, self.field = {}, {}, None
        for k in range(0 if exercise.hunting else exercise.number):
            shown = lines[k].shown(exercise.written.get(k))
            self.lines[k] = LineView(f"{k + 1}. {lines[k].why}", shown, self._typesetter, None)
            self._settled.addWidget(self.lines[k])
        for k in exercise.choices:
            why = f"{k + 1}. {lines[k].why}" * exercise.hunting
            shown = lines[k].shown(exercise.written.get(k), whole=True)
            self.choices[k] = LineView(why, shown, self._typesetter, partial(self._pick, k))
            self._asked.addWidget(self.choices[k])
        if not (exercise.finished or self.choices):
            part = algebra_part(
                exercise.derivation, exercise.number, in_gap=exercise.level == "gaps"
            )
            self.field = AlgebraField(part, self._typesetter)
            self._asked.addWidget(self.field)
        self._show_words(exercise)
        for widget in filter(None, (*self.lines.values(), *self.choices.values(), self.field)):
            widget.show()
        first = next(iter(self.choices.values()), None)
        (self.field or (first.button if first else self.main)).setFocus()
        self.show_numbers()
        self._scroller.keep_in_sight(self._buttons, 20)

    def _show_words(self, exercise: Exercise) -> None:
        derivation, progress = exercise.derivation, self.runner.progress
        if exercise.finished and not exercise.shown:
            progress.finish_page(derivation.lesson.id, exercise.level)
        done, levels = progress.pages_done(derivation.lesson.id), levels_of(derivation.has_slips)
        self.levels.offer(
            {id: title + " ✓" * (id in done) for id, title in levels.items()}, exercise.level
        )
        prompt = "" if exercise.finished else f"{exercise.number + 1}. {exercise.line.why}"
        prompt += " Which line is that?" * bool(self.choices)
        self.prompt.say(
            "One of these lines is wrong. Which?" if exercise.hunting else unbroken(prompt)
        )
        self.ending.say(unbroken(derivation.ending) * exercise.finished)
        onward = f"Next: {levels[level].lower()}" if (level := self._next_level()) else "Finish"
        self.main.setText(onward if exercise.finished else "Check")
        self.main.setVisible(not self.choices)
        self.give_up.setText("Show the slip" if exercise.hunting else "Show this line")
        self.give_up.setVisible(not exercise.finished)

    def _next_level(self) -> str:
        levels = [*levels_of(self.exercise.derivation.has_slips), ""]
        return levels[levels.index(self.exercise.level) + 1]

    def _act(self) -> None:
        if self.field is not None:
            self._tell(self.exercise.type_in(self.field.box.text()))
        elif following := self._next_level():
            self.begin(following)
        else:
            self.runner.leave()

    def _pick(self, number: int) -> None:
        self._tell(self.exercise.pick(number))

    def _give_up(self) -> None:
        number, typed = self.exercise.number, self.exercise.line.answer
        self.exercise.give_away()
        self.verdict.say(
            f"Line {number + 1} can be typed as  {typed}\n{self._summary()}".strip(), "note"
        )
        self._lay_out()

    def _tell(self, verdict: Verdict) -> None:
        if verdict.outcome == "right":
            self.verdict.say(f"✓ {verdict.words or 'Right.'} {self._summary()}".strip(), "note")
            self._lay_out()
        else:
            self.verdict.say("✗ " * (verdict.outcome == "wrong") + verdict.words, "alert")
            self._scroller.keep_in_sight(self._buttons, 20)

    def _summary(self) -> str:
        exercise = self.exercise
        if not exercise.finished:
            return ""
        if exercise.level == "slip":
            return f"The slip: {exercise.diagnosis}"
        lines = count(len(exercise.derivation.lines), "line")
        again = " Do it again with no line shown, to earn its tick." * bool(exercise.shown)
        return f"{exercise.first_time} of {lines} at the first try.{again}"


def _shown(values: Values, node: Node, letters: tuple[str, ...] = ()) -> str:
    value = value_of(values, node, letters)
    return "" if value is None or value.size > MOST_SHOWN else written(value)
