"""Writes the example deck, resources/example.mldeck. Run it as `python -m docs.make_deck`."""

from contextlib import closing
from dataclasses import replace

from PySide6.QtCore import QSize

from mlgui.decks.deck import Page
from mlgui.decks.file import deck_bytes
from mlgui.document.experiment import END
from mlgui.document.saved import SavedScene, ViewState
from mlgui.document.scene import Scene
from mlgui.engine.trace import Trace
from mlgui.export import layers
from mlgui.export.pictures import png
from mlgui.export.run_picture import RunPicture
from mlgui.locate import resource

PLAN = r"""
A classifier calls a point $x$ by the sign of $y(x)$. Where should $y(x) = 0$ lie?

1. The **perceptron** mends one mistake at a time.
2. Some points defeat every line.
3. A **kernel** bends the boundary.
4. A **network** learns how to bend it.

> F5 presents. Page Down, or a clicker, goes on.
"""
RULE = r"""
Pick a point with $t \, y(x) \le 0$, and turn the line towards it:

```
w += rate * t * x
b += rate * t
```
"""
QUESTION = r"""
The same rule, on other points.

- Vote before it plays.
- Can *any* line get them all right?
"""
KERNEL = r"""
$$y(x) = \sum_n a_n t_n k(x, x_n) + b$$

$$k(x, x') = e^{-\gamma \| x - x' \|^2}$$

- The hollow points are **held out** from training.
- Raise $\gamma$, and watch both scores.
- Drag a point with the Move tool (M).

Whatever you change is dropped when you leave the page.
"""
NETWORK = r"""
Each square is one unit's output over the plane. The first layer draws lines, and the second
combines them.
"""


def finished(scene: Scene) -> SavedScene:
    """With no saved state, which another computer's replay would not quite match."""
    trace = Trace(scene.experiments[0])
    trace.extend()
    return SavedScene(scene, trace.head, ViewState(keep_fitted=True))


def cover(scene: Scene) -> bytes:
    bare = frozenset([layers.AXES, layers.LEGEND, layers.SCORES])
    with closing(RunPicture(scene, QSize(440, 440), hidden=bare)) as picture:
        picture.show(END)
        return png(picture.figure(), 1.5)


def main() -> None:
    lines, spirals = Scene.of_preset("separable", "perceptron"), Scene.of_preset("spirals", "mlp")
    crossed = Scene.of_preset("xor", "perceptron", max_steps=200)
    kernel = Scene.of_preset("overlapping", "svc", C=10, gamma=0.1).holding_out(0.3)
    pages = (
        Page(SavedScene(lines), "Drawing a boundary", PLAN, cover(spirals), text_alone=True),
        Page(SavedScene(lines), "One mistake at a time", RULE, views=("This step",), steps=5),
        Page(
            SavedScene(crossed),
            "Will it converge?",
            QUESTION,
            views=("Progress",),
            steps=2,
            hide_future=True,
        ),
        Page(finished(kernel), "Bending the boundary", KERNEL, controls=("C", "gamma")),
        Page(
            SavedScene(spirals),
            "Learning the bends",
            NETWORK,
            controls=("rate",),
            views=("Inside",),
            inside="Network",
            large="Inside",
            steps=0,
        ),
    )
    deck = tuple(replace(page, text=page.text.strip()) for page in pages)
    resource("example.mldeck").write_bytes(deck_bytes(deck))


if __name__ == "__main__":
    main()
