"""What the Points table says of the held-out points, which no presenter is asked about."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from algorithms.core.model import Classifier
from algorithms.core.tables import numbered
from algorithms.core.views import Column
from mlgui.engine.canvas_marks import Context, outputs
from mlgui.engine.prepared import PreparedRun


def with_held_out(
    columns: Iterable[Column], ctx: Context, prepared: PreparedRun
) -> Iterator[Column]:
    """The columns that hold predictions get those points' too, and one is added if none does."""
    held, N = ctx.data.validation, ctx.data.N
    if held is None:
        yield from columns
        return
    y = outputs(ctx)
    known = (
        {"y(x)": y[N:], "t·y(x)": held.t * y[N:], "t − y": held.t - y[N:]} if y.ndim == 1 else {}
    )
    own = list(columns)
    if ctx.data.task != "regress":
        known["called"] = known["cluster"] = ctx.model.winners(y)[N:]
    if isinstance(ctx.model, Classifier) and hasattr(ctx.model, "probabilities"):
        posteriors = zip(ctx.data.classes, ctx.model.probabilities(held.X).T, strict=True)
        known |= {f"P[{name} | x]": column for name, column in posteriors}
    if held.targets is not None:
        known = numbered("y", ctx.model.predict(held.X).T)
    if isinstance(ctx.model, Classifier) and all(column.title != "called" for column in own):
        help, names = "The class the model gives this point", tuple(map(str, ctx.data.classes))
        own.append(Column("called", help, ctx.data.ids, ctx.model.winners(y)[:N], names))
    for column in own:
        if column.title in known:
            ids = np.r_[column.ids, prepared.setup.points.ids[prepared.setup.held]]
            order = np.argsort(ids)
            column = replace(
                column, ids=ids[order], values=np.r_[column.values, known[column.title]][order]
            )
        yield column
