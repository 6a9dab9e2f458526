"""Makes questions in a worker, since one step of a large run may take a while."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.scaling import Scaling
from algorithms.core.state import State
from algorithms.core.viewport import Viewport
from mlgui.course.practice.next_step import HiddenStep, QuestionMaker
from mlgui.document.experiment import Setup
from mlgui.engine.prepared import PreparedRun
from mlgui.engine.worker import Service


@dataclass(frozen=True, eq=False)
class QuestionRequest:
    setup: Setup
    scaling: Scaling | None
    state: State
    shown: Viewport
    scale: Floats


Picked = tuple[int, ...]  # ids, to be judged against the step last posed
Reply = HiddenStep | str | None  # the questions, the objection to a pick, or a failure


class QuestionService(Service):
    _maker: QuestionMaker

    def answer(self, message: tuple[int, QuestionRequest | Picked]) -> Iterator[tuple[int, Reply]]:
        ticket, request = message
        reply: Reply
        try:
            with np.errstate(all="ignore"):
                reply = self._reply(request)
        except Exception:  # the trainer reports it, if the user goes on to that step
            reply = None
        yield ticket, reply

    def _reply(self, request: QuestionRequest | Picked) -> Reply:
        if not isinstance(request, QuestionRequest):
            return self._maker.objection(request)
        prepared = PreparedRun.of(request.setup, request.scaling)
        self._maker = QuestionMaker(prepared, request.state, request.shown, request.scale)
        return self._maker.hidden_step()
