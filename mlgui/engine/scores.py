"""A frame's scores and values in words."""

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.rounding import snap_to_zero
from algorithms.core.wording import show
from algorithms.registry import presenter_for
from mlgui.document.experiment import Setup
from mlgui.engine.messages import Frame


def scores(frame: Frame, setup: Setup) -> list[str]:
    """The training score, then the held-out one."""
    held = np.count_nonzero(setup.held)
    sets = [("", "", len(setup.points) - held), ("validation_", f"{frame.held_out}: ", held)]
    words = []
    for prefix, name, size in sets:
        metrics = {
            key.removeprefix(prefix): v
            for key, v in frame.metrics.items()
            if key.startswith(prefix)
        }
        curve = next((curve for curve in frame.curves if curve.metric in metrics), None)
        if "errors" in metrics:
            words.append(f"{name}{int(metrics['errors']):,} of {size:,} wrong")
        elif "rmse" in metrics:
            rmse = float(
                snap_to_zero(metrics["rmse"], np.abs(setup.points.xy[:, 1]).max(initial=0))
            )
            words.append(f"{name}RMSE {show(rmse)}")
        elif curve is not None:
            units = " (standardised)" if setup.standardise else ""
            words.append(f"{name}{curve.label} {show(metrics[curve.metric], 5)}{units}")
    return words


def readout(frame: Frame, setup: Setup, xy: Floats) -> str:
    """The model's value at a place on the canvas."""
    if frame.model is None or frame.algorithm is None or frame.wish.veiled:
        return ""
    x = frame.scaling.apply(xy)[None]
    with np.errstate(all="ignore"):
        if frame.algorithm.task != "regress":
            text = presenter_for(frame.algorithm).readout(frame.model, x)
            return text + (" (standardised)" if setup.standardise and "=" in text else "")
        y = frame.scaling.undo(np.array([0.0, frame.model.output(x[:, :1])[0]]))[1]
    return f"y(x) = {show(y)}"
