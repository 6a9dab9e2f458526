"""The examiner as a service, since one step of a large run may take a while."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.marks import Box
from algorithms.core.scaling import Scaling
from algorithms.core.state import State
from mlgui.course.practice.next_step import Examiner, HiddenStep
from mlgui.document.experiment import Setup
from mlgui.engine.stage import Stage
from mlgui.engine.worker import Service


@dataclass(frozen=True, eq=False)
class Pose:
    setup: Setup
    scaling: Scaling | None
    state: State
    box: Box
    scale: Floats


Picked = tuple[int, ...]  # ids, to be judged against the step last posed
Reply = HiddenStep | str | None  # the questions, the objection to a pick, or a failure


class Examining(Service):
    _examiner: Examiner

    def answer(self, message: tuple[int, Pose | Picked]) -> Iterator[tuple[int, Reply]]:
        ticket, request = message
        reply: Reply
        try:
            with np.errstate(all="ignore"):
                reply = self._reply(request)
        except Exception:  # the trainer reports it, if the user goes on to that step
            reply = None
        yield ticket, reply

    def _reply(self, request: Pose | Picked) -> Reply:
        if not isinstance(request, Pose):
            return self._examiner.objection(request)
        stage = Stage.of(request.setup, request.scaling)
        self._examiner = Examiner(stage, request.state, request.box, request.scale)
        return self._examiner.hidden_step()
