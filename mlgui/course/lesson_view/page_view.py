"""One page of a lesson: its text, its task with live ticks, and the controls the task needs."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from algorithms.core.parameters import Flag, Parameter
from algorithms.core.wording import unbroken
from algorithms.registry import find
from mlgui.course.answers import FORMS, number_in
from mlgui.course.lab_view.entries import lab_entry
from mlgui.course.lesson_view.prose_view import ProseView
from mlgui.course.lesson_view.runner import LessonRunner
from mlgui.course.lessons.lesson import BenchScene
from mlgui.course.lessons.prose import parse_prose
from mlgui.course.practice_view.widgets import Scroller, discard
from mlgui.panels.columns import ColumnsForm
from mlgui.panels.form import Form
from mlgui.panels.widgets import (
    Button,
    Chooser,
    ElidedLabel,
    Text,
    column,
    describe,
    row,
    scrolling,
)
from mlgui.session.typesetter import Typesetter

STANDARDISE = Flag("Standardise", help="Train on each column minus its mean, over its deviation.")
PLAIN_PRAISE = parse_prose("The task is met.")


class PageView(QWidget):
    def __init__(self, runner: LessonRunner, typesetter: Typesetter) -> None:
        super().__init__()
        self.runner = runner
        about = "Leave the lesson. Your drawing comes back."
        self.leave = Button("‹ Course", runner.leave, style="link", help=about)
        self.name, self.heading = ElidedLabel(), Text(style="title")
        self.text = ProseView(typesetter)
        self.slip = ProseView(typesetter, "A common slip.", "warning_wash")
        self.task = ProseView(typesetter, "Your turn.", "accent_wash")
        self.hint = ProseView(typesetter, "Hint.")
        self.done = ProseView(typesetter, "✓ Done.", "accent_wash")
        self.goals, self.remark = Text(), Text(style="alert")
        self.form = Form({})
        self.answer = QLineEdit()
        self.answer.setPlaceholderText("Your answer, such as 0.75 or 3/4")
        describe(self.answer, "Your answer", f"{FORMS} Enter checks it.")
        self.answer.returnPressed.connect(self._check)
        self.check = QPushButton("Check")
        self.check.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Enter in the box is the same
        self.check.clicked.connect(self._check)
        self.ask_hint = Button("Hint", self._reveal_hint, style="link")
        self.show_me = Button(
            "Show me", runner.demonstrate, style="link", help="Play a solution. It earns no tick."
        )
        self.again = Button("Start the page again", lambda: self.turn(0), style="link")
        self.back = Button("‹ Back", lambda: self.turn(-1), help="The page before (Ctrl+PgUp)")
        self.next = Button("Next ›", lambda: self.turn(1), help="The next page (Ctrl+PgDown)")
        self.pages = Chooser("Page", runner.turn)
        self.pages.setMinimumContentsLength(10)

        self.columns = ColumnsForm(runner.bench)
        self._body = column(
            *(self.heading, self.text, self.slip, self.task, self.goals),
            row(self.answer, self.check),
            *(self.columns, self.form, self.remark, self.hint, self.done),
            row(self.ask_hint, self.show_me, None, self.again, spacing=10),
            None,
            spacing=8,
            margin=10,
        )
        area = scrolling(self._body, "The page")
        self._scroller = Scroller(area)
        top = row(self.leave, self.name, spacing=10)
        top.setContentsMargins(9, 6, 9, 4)
        top.setStretch(1, 1)
        foot = row(self.back, None, self.pages, None, self.next, margin=5)
        self.setLayout(column(top, area, foot, spacing=0))
        runner.turned.connect(self._on_turn)
        runner.marked.connect(self._on_mark)

    def _on_turn(self) -> None:
        runner = self.runner
        if runner.lesson is None:
            return
        page = runner.page
        self.name.say(runner.lesson.title)
        self.heading.say(page.title)
        for view, prose in ((self.text, page.text), (self.slip, page.slip), (self.task, page.task)):
            view.show_prose(prose)
        self.hint.show_prose(())
        self.answer.clear()
        for widget in (self.answer, self.check):
            widget.setVisible(page.asks_for_a_number)
        self.back.setEnabled(runner.number > 0)
        self.next.setText("Finish" if page is runner.lesson.pages[-1] else "Next ›")
        self.next.setAccessibleName(self.next.text())
        self._use_form(Form(self._controls(), lab_entry))
        # A remark follows what it is about, so that it never pushes a slider from under the hand.
        self._body.removeWidget(self.remark)
        place = self._body.indexOf(self.form) + (not page.asks_for_a_number)
        self._body.insertWidget(place, self.remark)
        self._scroller.to_top()
        self._on_mark()

    def _controls(self) -> dict[str, Parameter]:
        scene = self.runner.page.scene
        if isinstance(scene, BenchScene):
            known = {**find(scene.setup.algorithm).parameters(), "standardise": STANDARDISE}
        else:
            known = dict(scene.lab.parameters())
        return {name: replace(known[name], rare=False) for name in scene.controls if name in known}

    def _values(self) -> Mapping[str, Any]:
        """Of the page's controls; none once the student has changed to another algorithm."""
        scene, setup, lab = self.runner.page.scene, self.runner.bench.setup, self.runner.labs.lab
        if not isinstance(scene, BenchScene):
            return lab.values() if lab else {}
        same = setup.algorithm == scene.setup.algorithm
        return {**setup.parameters, "standardise": setup.standardise} if same else {}

    def _use_form(self, form: Form) -> None:
        self._body.replaceWidget(self.form, form)
        discard(self.form)
        self.form = form
        form.edited.connect(self.runner.set)
        form.held.connect(self.runner.hold)

    def _on_mark(self) -> None:
        runner = self.runner
        assert runner.lesson is not None
        page, facts, values = runner.page, runner.facts, self._values()
        if "columns" in page.scene.controls and values:
            self.columns.show_setup(runner.bench.setup)
        else:
            self.columns.hide()
        self.form.setVisible(bool(values and self.form.entries))
        if values:
            self.form.show_values(values)
        if runner.shown and runner.typed:
            self.answer.setText(runner.typed)
        self.goals.say(
            "\n".join(f"{'✓' if g.holds(facts) else '○'}  {g.wording(facts)}" for g in page.goals)
        )
        self.goals.setAccessibleName(
            self.goals.text().replace("✓ ", "Met:").replace("○ ", "Not yet:")
        )
        self._offer_help()
        news = self.remark.text(), self.done.isHidden()
        self.remark.say(unbroken(self._remark()))
        self.done.show_prose((page.done or PLAIN_PRAISE) if runner.met and page.goals else ())
        if news != (self.remark.text(), self.done.isHidden()) and not runner.dragging:
            self._scroller.keep_in_sight(self.done if runner.met else self.remark, 40)
        done = runner.progress.pages_done(runner.lesson.id)
        titles = {
            k: f"Page {k + 1} of {len(runner.lesson.pages)}{' ✓' * (p.title in done)}"
            for k, p in enumerate(runner.lesson.pages)
        }
        self.pages.offer(titles, runner.number)

    def _remark(self) -> str:
        runner = self.runner
        if runner.fault:
            return runner.fault
        if runner.met:
            return "That was a demonstration. Start the page again to earn its tick." * runner.shown
        if runner.objection:
            return f"{runner.objection} Put it back, or start the page again."
        if runner.typed and number_in(runner.typed) is None:
            return f"That is not a number. {FORMS}"
        if runner.too_soon:
            return "This task is judged at the end of the run. Press End."
        answers = [
            c for g in runner.page.goals for c in g.conditions if c.quantity.name == "answer"
        ]
        missed = runner.typed and not all(condition.holds(runner.facts) for condition in answers)
        return runner.page.remark(runner.facts) or (f"{runner.typed} is not it." if missed else "")

    def _check(self) -> None:
        self.runner.answer(self.answer.text())
        if self.runner.met:
            self.runner.focus_scene()  # so that the keys that step reach the run

    def _offer_help(self) -> None:
        """First the hint and then the solution, for as long as the task is not met."""
        page, met = self.runner.page, self.runner.met
        hinting, asked = bool(page.hint) and not self.hint.prose, self.ask_hint.hasFocus()
        self.show_me.setVisible(bool(page.solution) and not hinting and not met)
        self.ask_hint.setVisible(hinting and not met)
        if asked and not hinting:
            # Not on to Show me, which a second press would then play.
            self.answer.setFocus() if self.answer.isVisible() else self.runner.focus_scene()

    def _reveal_hint(self) -> None:
        self.hint.show_prose(self.runner.page.hint)
        self._offer_help()
        self._scroller.keep_in_sight(self.hint, 40)

    def turn(self, by: int) -> None:
        runner = self.runner
        assert runner.lesson is not None
        if runner.number + by < len(runner.lesson.pages):
            runner.turn(runner.number + by)
        else:
            runner.leave()
