"""The My code panel: the editor, with Run, Stop and Check, and what the step on screen did."""

from collections.abc import Callable
from time import monotonic

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QButtonGroup, QSplitter, QStackedWidget, QWidget

from algorithms.core.state import BAD_ENDINGS
from algorithms.exercises.checking import Difference, find_exercise
from algorithms.programs.model import ProgramModel
from algorithms.programs.program import Program
from algorithms.programs.source import CodeError, Source
from mlgui.code.checking import Checker, case_scene, passed
from mlgui.code.editor import Editor
from mlgui.code.pages import ExercisePage, Page, step_html
from mlgui.document.exercises import exercise_in, exercises
from mlgui.document.experiment import END
from mlgui.document.presets import find_preset
from mlgui.document.scene import Scene
from mlgui.engine.messages import Frame
from mlgui.keyboard import native_keys
from mlgui.panels.dock import Panel
from mlgui.panels.widgets import Button, ElidedLabel, Text, column, row
from mlgui.session.link import ServiceLink
from mlgui.session.programs import run_program, stop_programs
from mlgui.session.workbench import Workbench

GRACE = 0.5  # seconds after Stop for the worker to answer, before it is ended
WAITING = (
    "This code is not running. It is no sandbox: Run gives it all your own rights on this "
    "computer, so read it first if it is not yours."
)
PRESS_RUN = native_keys("Press Run (Ctrl+Enter)")
EDITED = f"The canvas does not show this version yet. {PRESS_RUN}."


class MyCodePanel(Panel):
    title = "My code"
    exercise_passed = Signal(str)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.name, self.folder = "mine.py", ""
        self.editor, self.file_name = Editor(), ElidedLabel()
        self.heading_extra = self.file_name
        self.run_button = _labelled("Run", self.run, "play", "Train with this code (Ctrl+Enter).")
        self.stop_button = _labelled("Stop", self.stop, "stop", "Stop it, whatever it is doing.")
        self.check_button = _labelled("Check", self.check, "check", "Compare it with the textbook.")
        self.open_button, self.save_button = Button("Open…"), Button("Save")
        self.verdict, self.status = Text(style="note"), Text(style="quiet")
        self.back = Button("Back to my points", self._leave_case, style="link")
        self.reload = Button("It has changed on disk too. Load that version", style="link")
        self.reload.hide()
        self.step_page, self.exercise = Page("Variables"), ExercisePage()
        self._lay_out()

        self._marked: tuple[str, int] = "", 0  # the text that the verdict is on, and a faulty line
        self._case: Scene | None = None  # on the canvas in place of the user's points
        self.link = ServiceLink(Checker, bench.runner, self)
        self.link.replied.connect(lambda reply: self._on_checked(*reply))
        self.link.lost.connect(lambda: self._say("The check was ended by the system.", True))
        self.editor.run_asked.connect(self.run)
        for signal in (bench.framed, bench.changed, bench.runs.slow, self.editor.textChanged):
            signal.connect(self.stale)

    @property
    def source(self) -> Source:
        return Source(self.name, self.editor.text, self.folder)

    def load(self, source: Source) -> None:
        """Another file altogether. It is not run."""
        self._leave_case(rerun=False)
        self.name, self.folder = source.name, source.folder
        self.editor.setPlainText(source.text)
        self.exercise.choose(exercise_in(source.text))
        self.tabs.button(bool(self.exercise.id)).click()
        self._say("")

    def run(self) -> None:
        id, bench = self.exercise.id, self.bench
        try:
            program = Program(self.source, task=find_exercise(id).task if id else None)
        except CodeError as error:
            self._say(str(error), True, error.line)
            return
        self._say("")
        first = not any(str(run.setup.algorithm) == self.name for run in bench.scene.experiments)
        if first and id and bench.scene.recipe:  # a preset is nobody's work
            bench.set_algorithm(program)
            bench.use_recipe(find_preset(exercises()[id].preset).recipe())
        run_program(bench, program)

    def stop(self) -> None:
        """The steps so far stay, unless the code is stuck in the next and has to be ended."""
        if self.link.runner is not None:
            self.link.reset()
            self._say("The check was stopped.")
        self.bench.player.pause()
        QTimer.singleShot(round(1100 * GRACE), self, self._end_if_stuck)

    def check(self) -> None:
        self.exercise.choose(self.exercise.id or exercise_in(self.editor.text))
        if not self.exercise.id:
            self.tabs.button(1).click()
            self._say("Choose the exercise below, then press Check again.")
            return
        self.link.reset()
        self._say("Checking…")
        self.link.send((self.source, self.exercise.id))

    def refresh(self) -> None:
        frame, text = self._frame(), self.editor.text
        model = frame.model if frame and isinstance(frame.model, ProgramModel) else None
        current = model is not None and model.source.text == text
        failed = frame is not None and frame.status in BAD_ENDINGS
        if self._marked[0] == text and self._marked[1]:
            self.editor.light(self._marked[1], mistake=True)
        else:
            self.editor.light(model.line if model and current else 0, failed)
        self.step_page.show_html(step_html(model))
        self.status.say(*self._status(frame, current))
        self.back.setVisible(self.in_case)

    def _lay_out(self) -> None:
        self._pages, self.tabs = QStackedWidget(), QButtonGroup(self)
        for number, (title, page) in enumerate(
            [("Variables", self.step_page), ("Exercise", self.exercise)]
        ):
            tab = Button(title, style="side")
            tab.setCheckable(True)
            tab.setChecked(not number)
            self.tabs.addButton(tab, number)
            self._pages.addWidget(page)
        self.tabs.idClicked.connect(self._pages.setCurrentIndex)
        below, split = QWidget(), QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        tabs = row(*self.tabs.buttons(), None, self.back)
        below.setLayout(column(self.verdict, self.status, tabs, self._pages, spacing=4))
        split.addWidget(self.editor)
        split.addWidget(below)
        split.setSizes([1000, 900])
        doing = self.run_button, self.stop_button, self.check_button
        buttons = row(*doing, None, self.open_button, self.save_button, spacing=2)
        self.setLayout(column(buttons, self.reload, split, spacing=3, margin=6))

    def _side(self) -> int | None:
        """The run of this file, whichever side is in focus."""
        ids = [run.setup.algorithm for run in self.bench.scene.experiments]
        own = [k for k, id in enumerate(ids) if isinstance(id, Program) and str(id) == self.name]
        return self.bench.focus if self.bench.focus in own else next(iter(own), None)

    def _frame(self) -> Frame | None:
        side = self._side()
        return None if side is None else self.bench.clients[side].frame

    def _status(self, frame: Frame | None, current: bool) -> tuple[str, str]:
        if (side := self._side()) is None:
            return (
                f"{PRESS_RUN} to train with this code." * self.verdict.isHidden(),
                "quiet",
            )
        program, client = self.bench.setup_of(side).algorithm, self.bench.clients[side]
        if isinstance(program, Program) and not program.allowed:
            return WAITING, "note"
        if frame is None or monotonic() - (client.waiting_since or monotonic()) > GRACE:
            return "Running… Press Stop if it takes too long.", "quiet"
        if frame.problem:
            return frame.problem, "alert"
        if not current:
            return EDITED * self.verdict.isHidden(), "quiet"
        if frame.message in self.verdict.text() and self.verdict.text():
            return "", "quiet"
        said = frame.message or (frame.explanation.text if frame.explanation else "")
        return f"Step {frame.step:,}. {said}", "alert" if frame.status in BAD_ENDINGS else "quiet"

    def _say(self, text: str, warning: bool = False, line: int = 0) -> None:
        self._marked = self.editor.text, line
        self.verdict.say(text, "alert" if warning else "note")
        self.refresh()

    def _end_if_stuck(self) -> None:
        asked = [client.waiting_since for client in self.bench.clients if client.waiting_since]
        if asked and monotonic() - min(asked) > GRACE and stop_programs(self.bench):
            self._say("Stopped. It was taking a long time to reach its next yield.")

    @property
    def in_case(self) -> bool:
        return self._case is not None and self.bench.stashed

    def forget_case(self) -> None:
        """A lesson has taken the canvas over."""
        self._case = None
        self.stale()

    def _leave_case(self, rerun: bool = True) -> None:
        if self.in_case:
            self._case = None
            self.bench.unstash()
            if rerun:
                self.run()

    def _on_checked(self, source: Source, exercise: str, difference: Difference | None) -> None:
        self.link.reset()
        if difference is None:
            self._leave_case(rerun=False)
            if source == self.source:
                self.run()
            self._say(f"Passed. {passed(exercise)}")
            self.exercise_passed.emit(exercise)
            return
        if difference.case is not None:
            self._case = case_scene(source, exercise, difference.case, difference.step or 0)
            self.bench.stash_and_show(self._case)
            self.bench.set_focus(0)
            self.bench.player.seek(difference.step or END)
            self.tabs.button(0).click()
        line = difference.line * (source.text == self.editor.text and not difference.numbers)
        self._say(f"{difference.finding}\n{difference.hint}".strip(), True, line)


def _labelled(name: str, act: Callable[[], object], symbol: str, help: str) -> Button:
    button = Button(name, act, symbol, help=help)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button
