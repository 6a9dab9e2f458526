"""The Gaussian in two dimensions: its shape, its own distance, and its image under a matrix."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arithmetic import exp, inverse, num, sqrt
from algorithms.core.arrays import Floats, random_stream
from algorithms.core.marks import Box, Dots, Ellipse, Handle, Mark, Role
from algorithms.core.parameters import SEED, Choice, Whole, declare
from algorithms.core.rounding import snap_to_zero
from algorithms.core.views import Plot, Surface, View
from algorithms.core.wording import show, show_point, subscript
from mlgui.course.labs.drawing import (
    arrow,
    close_stage,
    mesh,
    paper,
    segment,
    show_matrix,
    stage,
    tag,
)
from mlgui.course.labs.eigen import determinant, eigen
from mlgui.course.labs.lab import UNDEFINED, Lab, LabExplanation, product, worked
from mlgui.course.labs.sums import Sums
from mlgui.course.labs.vectors import Covariance, Numbers, Rows, Square, Vector, with_column

TOPICS = {
    "distance": "Shape and distance",
    "image": "The image under Ax",
    "sums": "Sums of samples",
}
PLANE, SUMS = {"topic": ("distance", "image")}, {"topic": ("sums",)}


def principal_axes(C: Floats) -> tuple[Floats, Floats]:
    """Unit eigenvectors as columns, and the deviation along each; the longer comes first."""
    e = eigen(C)
    s = e.S[:, 0] / np.hypot(*e.S[:, 0])
    deviations = np.sqrt(np.maximum([value.real for value in e.values], 0))
    return np.array([[s[0], -s[1]], [s[1], s[0]]]), deviations


@dataclass(frozen=True)
class Gaussian(Lab):
    id = "gaussian"
    clock = "throws"
    picture_share = 0.68

    topic: str = declare("distance", Choice("Look at", options=TOPICS, help="What is shown."))
    m: Vector = declare((1.0, 0.0), Numbers("Mean", symbol="m", when=PLANE, help="The centre."))
    C: Rows = declare(
        ((5.0, 2.0), (2.0, 2.0)),
        Covariance("Covariance", symbol="C", when=PLANE, least=-25, most=25, help="Its shape."),
    )
    x: Vector = declare(
        (-2.0, 1.0),
        Numbers("Point", symbol="x", when={"topic": ("distance",)}, help="The point to measure."),
    )
    A: Rows = declare(
        ((-1.0, 1.0), (1.0, 0.0)),
        Square("Matrix", symbol="A", when={"topic": ("image",)}, help="Each sample goes to Ax."),
    )
    samples: int = declare(
        200, Whole("Samples", most=2000, slider=(0, 1000), when=PLANE, help="How many are drawn.")
    )
    die: Vector = declare(
        (8.0, 3.0, 1.0, 1.0, 2.0, 5.0),
        Numbers("Weights of the faces", count=6, least=0, most=10, when=SUMS, help="From 1 to 6."),
    )
    throws: int = declare(
        3,
        Whole(
            "Throws", symbol="n", least=1, most=40, slider=(1, 40), when=SUMS, help="In each sum."
        ),
    )
    seed: int = declare(0, SEED)

    @property
    def heading(self) -> str:
        return "The samples x" * (self.topic == "image")

    @property
    def sums(self) -> Sums:
        return Sums(self.die, self.throws, self.seed)

    @property
    def _root(self) -> Floats:
        """The symmetric root of C, under which the samples move smoothly as C changes."""
        U, deviations = principal_axes(np.array(self.C))
        return U * deviations @ U.T

    @property
    def _image(self) -> tuple[Floats, Floats]:
        A = np.array(self.A)
        C = product(product(A, np.array(self.C)), A.T)
        return product(A, np.array(self.m)), (C + C.T) / 2

    def drawn(self) -> Floats:
        return self.m + random_stream(self.seed).standard_normal((self.samples, 2)) @ self._root

    def _squared_distance(self, x: Floats) -> Floats:
        offset = x - self.m
        squared: Floats = (offset @ np.linalg.inv(self.C) * offset).sum(axis=-1)
        return squared

    def readings(self) -> dict[str, float]:
        C, x, (_, image) = np.array(self.C), np.array(self.x), self._image
        det, (long, short) = determinant(C), principal_axes(C)[1].tolist()
        squared = float(self._squared_distance(x)) if det > 0 else UNDEFINED
        density = np.exp(-squared / 2) / (2 * np.pi * det**0.5) if det > 0 else UNDEFINED
        return {
            "mahalanobis": squared**0.5,
            "euclidean": float(np.hypot(*(x - self.m))),
            "density": float(density),
            "determinant": det,
            "correlation": _correlation(C),
            "long_axis": long,
            "short_axis": short,
            "image_variance_1": float(image[0, 0]),
            "image_variance_2": float(image[1, 1]),
            "image_correlation": _correlation(image),
            "image_determinant": determinant(np.array(self.A)) ** 2 * det,
            "skewness": self.sums.skewness(),
            "gap": self.sums.gap(),
        }

    def pulled(self, key: str, xy: Floats) -> Mapping[str, Any]:
        if key in ("m", "x"):
            return {key: xy.round(1)}
        kind, k = key.split()[0], int(key[-1]) - 1
        if kind == "face":
            return {"die": (*self.die[:k], round(xy[1] * 2) / 2, *self.die[k + 1 :])}
        if kind == "column":
            return {"A": with_column(np.array(self.A), k, xy)}
        # One axis points at the handle, and the other keeps its length and its right angle.
        arm, (_, deviations) = xy - self.m, principal_axes(np.array(self.C))
        length, other = np.clip([np.hypot(*arm), deviations[1 - k]], 0.15, 5)
        angle = np.arctan2(arm[1], arm[0])
        u = np.array([np.cos(angle), np.sin(angle)])
        return {"C": (other**2 * np.eye(2) + (length**2 - other**2) * np.outer(u, u)).round(2)}

    def picture(self) -> Plot:
        if self.topic == "sums":
            return self.sums.picture()
        m, x, root = np.array(self.m), np.array(self.x), self._root
        U, deviations = principal_axes(np.array(self.C))
        ends = m + (U * deviations).T
        marks: list[Mark] = [
            Dots(self.drawn(), size=5, role=0, opacity=0.5, legend="samples"),
            Ellipse(m, root, (1, 2, 3), role=0, legend="1, 2 and 3 deviations out"),
            *(segment(m, end, width=1.8) for end in ends),
            tag(m, "m"),
            *(tag(end, f"√λ{subscript(k)}") for k, end in enumerate(ends, 1)),
            Handle(m, "the mean", key="m"),
            Handle(ends[0], "the long axis", key="axis 1"),
            Handle(ends[1], "the short axis", key="axis 2"),
        ]
        if self.topic == "distance":
            if (d := self.readings()["mahalanobis"]) > 0:
                legend = "as far out as x"
                marks.append(Ellipse(m, root, (d,), role=Role.ACTIVE, dash="dashed", legend=legend))
            marks += [segment(m, x, role=Role.ACTIVE), tag(x, "x", Role.ACTIVE)]
            marks.append(Handle(x, "x", key="x"))
        marks.sort(key=lambda mark: isinstance(mark, Handle))
        return Plot((*paper(self._box), *marks), self._box, "x₁", "x₂", square=True)

    @property
    def _box(self) -> Box:
        """It holds the outer ellipse, and that of the image too, so that the two compare."""
        if self.topic == "image":
            return stage(8.5, self.A, _extent(self.m, self.C), _extent(*self._image))
        return close_stage(5, np.vstack([_extent(self.m, self.C), self.x]))

    def _image_plot(self) -> Plot:
        m, A = np.array(self.m), np.array(self.A)
        marks: list[Mark] = [
            Dots(self.drawn() @ A.T, size=5, role=1, opacity=0.6, legend="each sample's Ax"),
            Ellipse(A @ m, A @ self._root, (1, 2, 3), role=1, legend="N(Am, ACAᵀ)"),
            Dots((A @ m)[None], "plus", 18, ("Am",), width=2),
        ]
        for k, column in enumerate(A.T, 1):
            marks.append(arrow(column, Role.GUIDE, f"Ae{subscript(k)}", width=1.5))
            marks.append(Handle(column, f"column {k} of A", key=f"column {k}"))
        return Plot((*paper(self._box), *marks), self._box, "x₁", "x₂", square=True)

    def views(self) -> dict[str, View]:
        if self.topic == "sums":
            return {"One throw": self.sums.die()}
        if self.topic == "image":
            return {"The image": self._image_plot()}
        det = determinant(np.array(self.C))
        if det <= 0:
            return {}
        ground = self.m + mesh(stage(3.3), 27) @ self._root
        height = np.exp(-self._squared_distance(ground) / 2)[..., None]
        hill = np.concatenate([ground, height / (2 * np.pi * det**0.5)], axis=-1)
        caption = "The ellipses are this hill's contours. Drag to turn it."
        labels = "x₁", "x₂", "p(x)"
        return {"The density": Surface(hill, 0.15 + 0.85 * height, (0,), labels, caption=caption)}

    def account(self) -> LabExplanation:
        if self.topic == "sums":
            return self.sums.account()
        return self._image_account() if self.topic == "image" else self._distance_account()

    def _distance_account(self) -> LabExplanation:
        C, r = np.array(self.C), self.readings()
        det, d = r["determinant"], r["mahalanobis"]
        offset = snap_to_zero(np.subtract(self.x, self.m), np.abs(self.m))
        figures = {
            "Mahalanobis distance d": show(d),
            "Ordinary distance": show(r["euclidean"]),
            "Density p(x)": show(r["density"]),
            "Deviations along the axes": f"{show(r['long_axis'])}, {show(r['short_axis'])}",
            "Correlation": show(r["correlation"]),
        }
        working = [
            worked("x - m", "", num(self.x) - self.m, offset),
            worked(r"\det\,C", "", num(C[0, 0]) * C[1, 1] - num(C[0, 1]) ** 2, det),
        ]
        if det <= 0:
            text = f"C is singular: every sample lies on one {'line' if C.any() else 'point'}. "
            text += "With no C⁻¹ there is no d and no density."
            return LabExplanation(text, figures, tuple(working))
        formula = r"(x - m)^\top C^{-1} (x - m)"
        working.append(worked("d^2", formula, num(offset) @ (inverse(C) @ offset), d**2))
        numbers = exp(-(num(d**2) / 2)) / (2 * num(np.pi) * sqrt(det)) if d < 30 else None
        formula = r"\frac{\exp(-d^2 / 2)}{2 \pi \sqrt{\det\,C}}"
        working.append(worked("p(x)", formula, numbers, r["density"]))
        text = (
            "The axes are C's eigenvectors, each √λ long. The distance d counts standard "
            f"deviations towards x. A share exp(−d²/2) = {show(np.exp(-(d**2) / 2))} of all "
            "samples lies further out."
        )
        return LabExplanation(text, figures, tuple(working))

    def _image_account(self) -> LabExplanation:
        A, (mean, C), r = np.array(self.A), self._image, self.readings()
        text = "Ax is Gaussian too. Its mean is mapped once and its covariance twice, by A and Aᵀ."
        text += " Here ACAᵀ is singular, so the image has no width." * (r["image_determinant"] <= 0)
        figures = {"Mean Am": show_point(mean), "Covariance ACAᵀ": show_matrix(C)}
        if self.samples > 1:
            images = self.drawn() @ A.T
            figures["Mean of the images"] = show_point(snap_to_zero(images.mean(axis=0), 100))
            figures["Their covariance"] = show_matrix(
                snap_to_zero(np.cov(images.T, bias=True), 100)
            )
        working = (
            worked("Am", "", num(A) @ self.m, mean),
            worked(r"A C A^\top", "", num(A) @ self.C @ A.T, C),
        )
        return LabExplanation(text, figures, working)


def _extent(m: ArrayLike, C: ArrayLike) -> Floats:
    """Two corners of the box round the ellipse at three deviations."""
    return np.asarray(np.outer([-3, 3], np.sqrt(np.abs(np.diagonal(C)))) + m)


def _correlation(C: Floats) -> float:
    return float(C[0, 1] / np.sqrt(C[0, 0] * C[1, 1])) if C.diagonal().min() > 0 else UNDEFINED
