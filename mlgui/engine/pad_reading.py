"""What a model makes of a picture drawn on the pad."""

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.model import Classifier, Clusterer
from algorithms.core.wording import shortened, show, subscript
from algorithms.programs.outline import CodeError
from mlgui.engine.messages import Frame

RUNNERS_UP = 3


def reading(frame: Frame, x: Floats) -> tuple[str, str]:
    """What the model makes of one point, and the scores behind that."""
    assert frame.model is not None
    model = frame.model.for_user(frame.model_scaling, ())
    if hasattr(model, "transform"):  # it gives coordinates, and has no clusters
        z = model.transform(x)[0, :RUNNERS_UP]
        lines = (f"z{subscript(k)} = {show(own)}" for k, own in enumerate(z, 1))
        return "Its coordinates", "\n".join(lines)
    with np.errstate(all="ignore"):
        try:
            called, y = model.predict(x)[0], model.decision(x)[0]
        except CodeError as error:
            return "", str(error)
        shares = getattr(model, "probabilities", lambda x: None)(x)
    if not isinstance(model, Classifier | Clusterer):
        return f"y(x) = {show(y)}", ""
    names = model.classes if isinstance(model, Classifier) else range(1, np.size(y) + 1)
    if isinstance(model, Classifier):
        verdict = f"It reads {shortened(called, 20)}"
    else:
        verdict = "In no cluster" if called < 0 else f"Cluster {called + 1}"
    if shares is None and not np.ndim(y):
        return verdict, f"y(x) = {show(y)}"
    scores, kind = (y, "score") if shares is None else (shares[0], "probability")
    best = np.argsort(-scores, kind="stable")[:RUNNERS_UP].tolist()
    return verdict, "\n".join(f"{shortened(names[k], 12)}: {kind} {show(scores[k])}" for k in best)
