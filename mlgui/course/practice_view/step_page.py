"""The Next step page: one question at a time about the run on screen."""

from algorithms.core.errors import InputError
from algorithms.core.explanation import Working
from mlgui.course.answers import places_for, precision
from mlgui.course.practice.next_step import Compute, HiddenStep, Pick, Place, Prompt
from mlgui.course.practice_view.predictor import WAITING, Predictor
from mlgui.course.practice_view.widgets import NumberBoxes, PracticePage, discard
from mlgui.panels.form import check_box
from mlgui.panels.widgets import Button, Text, column, row, scrolling
from mlgui.panels.working import WorkingView
from mlgui.session.typesetter import Typesetter

ABOUT = (
    "The next step of the run is hidden until you have predicted it. Move along the timeline, or "
    "change the algorithm or the points, to be asked about another."
)
KEYS = "Or move a cursor with Shift and the arrow keys, and press Enter."


class StepPage(PracticePage):
    def __init__(self, predictor: Predictor, typesetter: Typesetter) -> None:
        super().__init__(self._act)
        self.predictor, self._centre = predictor, predictor.centre
        self.heading, self.sentence = Text(style="title"), Text()
        self.units, self.verdict = Text(style="quiet"), Text(style="note")
        self.prompt, self.complaint = Text(style="heading"), Text(style="warning")
        self.keys = Text(KEYS, "quiet")
        self.tally = Text(style="quiet")
        self.done, self.givens, self.posed = (WorkingView(typesetter) for _ in range(3))
        self.given = Text(style="heading")
        self.entry: NumberBoxes | None = None
        self.hint = Button("Put the numbers in", self._give_hint, style="link")
        self.give_up = Button("Show the step", predictor.reveal, style="link")
        about = "Recall each one, from its name and givens."
        self.from_memory = check_box("Hide the formulas", about)
        self.from_memory.toggled.connect(lambda: self.refresh())
        self.precision = Text(style="small")
        self._slot = column()
        self._ask: Prompt | None = None
        self._hinted = False
        self._leading = False  # whether the user is waiting on this page, so it may take the focus
        said = (self.heading, self.sentence, self.units, self.done, self.verdict)
        posed = (self.given, self.givens, self.prompt, self.keys, self.posed)
        buttons = row(self.main, self.hint, None, self.give_up, spacing=10)
        answer = (self._slot, self.precision, self.complaint, buttons)
        page = column(
            *said, *posed, *answer, self.tally, self.from_memory, None, spacing=8, margin=9
        )
        self._area = scrolling(page, "The working")
        self._area.verticalScrollBar().rangeChanged.connect(self._keep_in_view)
        self.setLayout(column(self._area))
        predictor.changed.connect(self.refresh)
        self._centre.tool_state.changed.connect(self._show_prompt)
        self.refresh()

    def lead(self) -> None:
        """Puts the focus where the answer goes, now or as soon as there is a question."""
        predictor = self.predictor
        self._leading = predictor.prediction.hidden is None and predictor.notice == WAITING
        if isinstance(predictor.prediction.ask, Pick | Place):
            self._centre.canvas.setFocus()
        elif not self._leading:
            (self.entry.boxes[0] if self.entry else self.main).setFocus()

    def refresh(self) -> None:
        predictor, frame = self.predictor, self._centre.bench.frame
        prediction = predictor.prediction
        hidden, ask = prediction.hidden, prediction.ask
        fresh = ask is not self._ask
        if fresh:
            self._take_up(ask)
        heading, sentence, done = self._story(hidden) if hidden else ("", predictor.notice[0], ())
        self.heading.say(heading)
        self.sentence.say(sentence)
        self.units.say(frame.units if frame and hidden else "")
        self.done.show_working(done)
        self.done.setVisible(bool(done))
        self.verdict.say(prediction.verdict, "alert" if prediction.verdict[:1] == "✗" else "note")
        self._show_prompt()

        self.posed.setVisible(isinstance(ask, Compute))
        formula = not self.from_memory.isChecked()
        self.posed.show_working(
            [ask.posed(self._hinted, formula)] if isinstance(ask, Compute) else ()
        )
        self.precision.say(precision(places_for(ask.value)) if isinstance(ask, Compute) else "")
        givens = ask.givens() if isinstance(ask, Compute) else ()
        self.given.say("Given" * bool(givens))
        self.givens.setVisible(bool(givens))
        self.givens.show_working(givens)
        self.hint.setVisible(bool(givens) and not self._hinted)
        self.give_up.setVisible(ask is not None)
        self.main.setText(self._main_text())
        self.main.setVisible(bool(self.main.text()))
        tally = predictor.tally
        self.tally.say(f"{sum(tally)} of {len(tally)} right so far" if tally else ABOUT)
        if self._leading or prediction.revealed or (fresh and prediction.results):
            self.lead()

    def _story(self, hidden: HiddenStep) -> tuple[str, str, tuple[Working, ...]]:
        """The heading, the sentence, and the working that is no longer secret."""
        predictor, told = self.predictor, hidden.explanation
        heading = f"Step {predictor.step:,}: {told.title}"
        if predictor.prediction.revealed:
            return heading, told.text, told.working
        if isinstance(predictor.prediction.ask, Pick):  # the title may name the points
            return f"Step {predictor.step:,}", "", ()
        if not hidden.asks:
            return heading, "Nothing in this step can be worked out by hand from here.", ()
        answered = hidden.asks[: len(predictor.prediction.results)]
        lines = tuple(ask.line for ask in answered if isinstance(ask, Compute))
        return heading, "", lines

    def _main_text(self) -> str:
        predictor = self.predictor
        if predictor.prediction.hidden is None:
            return predictor.notice[1]
        if predictor.prediction.ask is None:
            return "Next step" if predictor.prediction.revealed else "Show the step"
        return "Check" if self.entry else ""

    def _take_up(self, ask: Prompt | None) -> None:
        self._ask, self._hinted = ask, False
        self.complaint.say("")
        if self.entry is not None:
            discard(self.entry)
        self.entry = NumberBoxes("Answer", ask.value.shape) if isinstance(ask, Compute) else None
        if self.entry is not None:
            self._slot.addWidget(self.entry)
            self.entry.show()

    def _show_prompt(self) -> None:
        ask = self._ask
        tool = " Take the Choose tool first." * (self._centre.tool_state.tool != "choose")
        self.keys.setVisible(isinstance(ask, Pick | Place))
        if isinstance(ask, Pick):
            self.prompt.say(ask.prompt + tool)
        elif isinstance(ask, Place):
            self.prompt.say(f"Click where {ask.name} will be after this step.{tool}")
        else:
            self.prompt.say("Work out" if ask else "")

    def _act(self) -> None:
        predictor = self.predictor
        if self.entry is not None:
            try:
                predictor.type_in(self.entry.read())
            except InputError as error:
                self.complaint.say(str(error))
        elif predictor.prediction.hidden and not predictor.prediction.revealed:
            predictor.reveal()
        else:
            predictor.go_on()
            self.lead()
            self._leading |= not (predictor.prediction.hidden or predictor.bench.client.arrived)

    def _give_hint(self) -> None:
        self._hinted = True
        self.refresh()
        self.lead()

    def _keep_in_view(self, _: int, bottom: int) -> None:
        """The working grows downwards, and what is being asked is below it."""
        self._area.verticalScrollBar().setValue(bottom)
