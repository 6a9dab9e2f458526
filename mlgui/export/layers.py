"""The layers of a picture, which are named as its legend names them."""

from collections.abc import Collection, Iterable, Sequence

from algorithms.core.marks import Field, Handle, Mark, Role, Tint

POINTS, SHADING, OTHER = "points", "shading", "other marks"
AXES, LEGEND, SCORES, TITLE = "axes", "legend", "scores", "title"


def layer_named(legend: str) -> str:
    """Without the part that changes from step to step, such as an arrow's scale."""
    return legend.split(" (")[0]


def layers_of(marks: Sequence[Mark]) -> list[str]:
    """One for each mark. A mark with no name goes with a named one that looks the same."""

    def appearance(mark: Mark) -> tuple[object, ...]:
        return type(mark), mark.role, getattr(mark, "dash", ""), getattr(mark, "shape", "")

    named = {appearance(mark): mark.legend for mark in marks if mark.legend}
    active = next(
        (mark.legend for mark in marks if mark.legend and mark.role is Role.ACTIVE), OTHER
    )
    layers = []
    for mark in marks:
        if isinstance(mark, Field | Tint):
            layers.append(SHADING if isinstance(mark, Field) else POINTS)
        else:
            otherwise = active if mark.role is Role.ACTIVE else OTHER
            layers.append(layer_named(mark.legend or named.get(appearance(mark), otherwise)))
    return layers


def drawn(marks: Iterable[Mark]) -> list[Mark]:
    return [mark for mark in marks if not isinstance(mark, Handle)]


def without(marks: Sequence[Mark], hidden: Collection[str]) -> tuple[Mark, ...]:
    pairs = zip(marks, layers_of(marks), strict=True)
    return tuple(mark for mark, layer in pairs if layer not in hidden)
