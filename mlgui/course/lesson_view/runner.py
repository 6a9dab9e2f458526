"""Runs a lesson: sets each page's scene, watches it, and says when the task is met."""

from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from algorithms.core.errors import InputError, unknown
from mlgui.course.answers import number_in
from mlgui.course.lab_view.feature import Labs
from mlgui.course.lessons.conditions import Facts
from mlgui.course.lessons.facts import facts_of, facts_of_lab
from mlgui.course.lessons.lesson import BenchScene, LabScene, Lesson, Page
from mlgui.course.lessons.script import Action
from mlgui.course.progress import CourseProgress
from mlgui.document.experiment import END
from mlgui.panels.view_state import SceneView

PACE_MS = 700  # between the actions of a demonstration


class LessonRunner(QObject):
    turned = Signal()  # to another page, or out of the lesson
    started = Signal()
    marked = Signal()

    def __init__(self, view: SceneView, labs: Labs, progress: CourseProgress) -> None:
        super().__init__(labs)
        self.labs, self.progress, self._inside = labs, progress, view.inside
        self._centre, self.bench = view.centre, view.centre.bench
        self._tool_state = view.centre.tool_state
        self.lesson: Lesson | None = None
        self.number = 0  # of the page, from 0
        self.facts: Facts = {}
        self.typed = ""
        self.objection = ""
        self.fault = ""  # of the lesson's file, found only once its scene ran
        self.met = self.dragging = self.too_soon = False
        self.shown = False  # the solution was demonstrated, so it earns no tick
        self._vetted = self._turning = self._took_lab = False
        self._own: tuple[dict[str, Any], bool] | None = None  # the tool, and Keep fitted
        self._script: list[Action] = []
        self.clock = QTimer(self, interval=PACE_MS)
        self.clock.timeout.connect(self._act)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._mark)
        self._again = QTimer(self, singleShot=True, interval=100)
        self._again.timeout.connect(self._mark)
        bench = self.bench
        for signal in (bench.framed, bench.changed, bench.player.changed, labs.changed):
            signal.connect(self._on_news)

    @property
    def page(self) -> Page:
        assert self.lesson is not None
        return self.lesson.pages[self.number]

    def start(self, lesson: Lesson, number: int | None = None) -> None:
        """By default at the first page not yet done."""
        if number is None:
            done = self.progress.pages_done(lesson.id)
            number = next((k for k, page in enumerate(lesson.pages) if page.title not in done), 0)
        if self._own is None:
            tool_state = self._tool_state
            self._own = {"tool": tool_state.tool, "snap": tool_state.snap}, self.bench.keep_fitted
        self.started.emit()
        self.lesson = lesson
        self.turn(number)

    def turn(self, number: int) -> None:
        self.clock.stop()
        self.number, self.facts = number, {}
        self.typed = self.objection = self.fault = ""
        self.met = self.shown = self.too_soon = self._vetted = False
        self._turning = True
        scene = self.page.scene
        if isinstance(scene, BenchScene):
            self._close_lab()
            self._set_bench(scene)
        else:
            self.labs.open(scene.lab.id, scene.lab.values())
            self._took_lab = True
            self.labs.view.controls.hide()  # the page has the ones that it needs
            self.labs.view.account.show()
        self._turning = False
        self.turned.emit()
        self.focus_scene()
        self._on_news()

    def leave(self) -> None:
        if self.lesson is None or self._own is None:
            return
        self.clock.stop()
        ours = self._on_screen()
        (tool_state, keep_fitted), self._own, self.lesson = self._own, None, None
        self._close_lab() if ours else self._free_lab()
        if self.bench.stashed:
            self.bench.unstash()
            self.bench.set_keep_fitted(keep_fitted)
        self._tool_state.set(**tool_state)
        self.turned.emit()

    def demonstrate(self) -> None:
        """Plays the recorded solution from the page's start."""
        self.turn(self.number)
        self.shown = True
        self._script = [action for action in self.page.solution if action.verb != "expect"]
        self.clock.start()

    # What a script, or the panel, may do.

    def set(self, name: str, value: Any) -> None:
        if isinstance(self.page.scene, LabScene):
            self.labs.set({name: value})
        elif name == "standardise":
            self.bench.set_standardise(bool(value))
        else:
            self.bench.set_parameter(name, value)

    def answer(self, text: str) -> None:
        self.typed = text.strip()
        self._mark()

    def focus_scene(self) -> None:
        in_lab = self.labs.lab is not None
        (self.labs.view if in_lab else self._centre.canvas).setFocus()

    def hold(self, pressed: bool) -> None:
        if isinstance(self.page.scene, BenchScene):
            self.bench.hold(pressed)

    def _close_lab(self) -> None:
        self._free_lab()
        self.labs.close()

    def _free_lab(self) -> None:
        if self._took_lab:
            self._took_lab = False
            self.labs.view.controls.show()
            self.labs.view.account.show()

    def _set_bench(self, scene: BenchScene) -> None:
        self.bench.stash_and_show(scene.scene)
        self.bench.set_axes(scene.axes)
        self.bench.set_keep_fitted(scene.keep_fitted)
        self.bench.player.seek(END if scene.keep_fitted else scene.step)
        self._tool_state.set(tool=scene.tool, snap=scene.snap)
        self._inside.choose(scene.inside)
        self.bench.set_judging(scene.judging)
        self._centre.pane.clear_message()
        if scene.view is not None:
            canvas = self._centre.canvas
            canvas.set_box(scene.view, scene.setup.task != "regress")
            canvas.navigated.emit()

    def _act(self) -> None:
        if not self._script:
            self.clock.stop()
        elif self.bench.player.settled:
            try:
                self._script.pop(0).perform(self)
            except InputError as error:
                self.clock.stop()
                self._blame("solution", error)
                self.marked.emit()

    def _on_news(self) -> None:
        if self.lesson is not None and not self._turning:
            self._soon.start()

    def _mark(self) -> None:
        if self.lesson is None:
            return
        page, bench, lab = self.page, self.bench, self.labs.lab
        if not self._on_screen():  # the user has gone to a file, a lab or the workbench
            self.leave()
            return
        if isinstance(page.scene, LabScene):
            assert lab is not None
            readings, objection, still = facts_of_lab(lab), page.scene.objection(lab), True
        elif bench.frame is not None and bench.client.current:
            readings = facts_of(bench.frame, bench.client.experiment, page.scene.setup.points)
            objection, still = page.scene.objection(bench.setup), bench.player.settled
        else:
            return
        # Passing through the answer in mid-drag or mid-run is not finding it.
        self.dragging = bench.player.held or bool(QGuiApplication.mouseButtons())
        if self.dragging:
            self._again.start()  # letting go brings no news of its own
        self.facts = {**readings, "answer": number_in(self.typed)}
        self.objection = "" if page.on_paper else objection
        if still and not self._vetted:
            self._vet()
        self.too_soon = (
            still
            and page.too_soon(self.facts)
            and all(goal.holds(self.facts) for goal in page.goals)
        )
        fair = page.on_paper or (still and not self.dragging and not self.objection)
        if fair and not self.met and page.met(self.facts):
            self.met = True
            if not self.shown:
                self.progress.finish_page(self.lesson.id, page.title)
        self.marked.emit()

    def _on_screen(self) -> bool:
        scene, lab = self.page.scene, self.labs.lab
        if isinstance(scene, LabScene):
            return lab is not None and lab.id == scene.lab.id
        return lab is None and self.bench.stashed

    def _vet(self) -> None:
        """Which quantities there are is known only once the page's scene has run."""
        self._vetted = True
        frame, scene = self.bench.frame, self.page.scene
        try:
            if isinstance(scene, BenchScene) and frame is not None:
                if frame.refusal:
                    self._blame("scene", InputError(frame.refusal))
                if frame.problem or self.bench.scene is not scene.scene:
                    return
                if scene.inside not in ("", *frame.insides):
                    self._blame("scene", unknown("Inside view", scene.inside, frame.insides))
            for condition in self.page.conditions:
                condition.check_names(self.facts)
        except InputError as error:
            self._blame("goals", error)

    def _blame(self, key: str, error: InputError) -> None:
        assert self.lesson is not None
        self.fault = f"{self.lesson.place(self.page)}, {key}: {error}"
