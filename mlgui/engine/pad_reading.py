"""What a model makes of a picture drawn on the pad."""

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.programs.source import CodeError
from mlgui.engine.messages import Frame


def reading(frame: Frame, x: Floats) -> tuple[str, str]:
    """What the model makes of one point, and the scores behind that."""
    assert frame.model is not None
    model = frame.model.for_user(frame.model_scaling, ())
    with np.errstate(all="ignore"):
        try:
            return model.answer_in_words(x)
        except CodeError as error:
            return "", str(error)
