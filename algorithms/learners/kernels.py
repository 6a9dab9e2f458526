"""The parameters that several kernel machines share."""

from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.learner import M, S
from algorithms.core.parameters import AUTO, Choice, Real, Whole, declare
from algorithms.core.scaling import scaling_advice
from algorithms.core.wording import show
from algorithms.numerics.kernels import Kernel

PENALTY = Real(
    "Penalty",
    symbol="C",
    least=1e-12,
    slider=(0.01, 1000),
    log=True,
    help="The price of each unit of slack, and so the largest that a multiplier may be. A high "
    "price fits the points closely; a low one gives a smoother model.",
)
PENALTY_OR_HARD = replace(
    PENALTY, infinite="Hard margin", help=f"{PENALTY.help} The hard margin (inf) allows no slack."
)
GAMMA = Real(
    "Kernel sharpness",
    symbol="γ",
    least=1e-30,
    most=1e30,
    slider=(0.01, 100),
    log=True,
    auto=lambda columns: 1 / max(columns, 2),
    when={"kernel": ("rbf", "poly")},
    help="A larger γ makes each point's Gaussian bump narrower. In the polynomial kernel it "
    "multiplies xᵀx′. auto is 1/p for p columns, and 0.5 for one.",
)


# A machine lists these last among its bases, which puts their fields first on its form.


@dataclass(frozen=True, kw_only=True)
class WithPenalty:
    C: float = declare(1.0, PENALTY)


@dataclass(frozen=True, kw_only=True)
class WithNu:
    nu: float = declare(
        0.3,
        Real(
            "Fraction",
            symbol="ν",
            least=1e-9,
            most=1,
            slider=(0.01, 1),
            help="At most this fraction of the points have slack, and at least this fraction are "
            "support vectors.",
        ),
    )


@dataclass(frozen=True, kw_only=True)
class WithEpsilon:
    epsilon: float = declare(
        0.2,
        Real(
            "Tube half-width",
            symbol="ε",
            least=0,
            most=1e100,
            slider=(0, 1),
            help="Errors smaller than this cost nothing. It is in the units of the target.",
        ),
    )


@dataclass(frozen=True, kw_only=True)
class KernelMachine(Algorithm[S, M]):
    conventions: ClassVar = {
        "Use the kernel (1 + xᵀx′)ᵈ": {"kernel": "poly", "gamma": 1.0, "coef0": 1.0}
    }

    kernel: str = declare(
        "rbf",
        Choice(
            "Kernel",
            options={"linear": "Linear", "poly": "Polynomial", "rbf": "Gaussian (RBF)"},
            help="How alike two points are: xᵀx′, (γ xᵀx′ + c)^d or exp(−γ‖x − x′‖²).",
        ),
    )
    gamma: float = declare(AUTO, GAMMA)
    degree: int = declare(
        3,
        Whole(
            "Degree",
            symbol="d",
            least=1,
            most=12,
            slider=(1, 8),
            when={"kernel": ("poly",)},
            help="The highest power in the polynomial.",
        ),
    )
    coef0: float = declare(
        1.0,
        Real(
            "Kernel constant",
            symbol="c",
            least=0,
            slider=(0, 5),
            when={"kernel": ("poly",)},
            help="The weight of the lower powers. With 0, only terms of degree d are left.",
        ),
    )

    def parameters_with_units(self) -> tuple[str, ...]:
        return () if self.kernel == "linear" else ("gamma",)

    @property
    def origin_matters(self) -> bool:
        return self.kernel != "rbf"

    def memorises(self, data: Data) -> str:
        if self.kernel != "rbf":
            return ""
        # A few points are seldom near one another, yet their bumps still meet between them.
        negligible = 0.02 if data.N >= 20 else 1e-6
        for every in (data.N // 100 + 1, 1):  # a sample of the neighbours rules most runs out
            find = partial(_neighbour_distance, data.X, data.X[::every])
            distance = data.cached(("neighbour distance", every), find)
            if (distance or every == 1) and self.gamma * distance**2 < -np.log(negligible):
                return ""
        remedy = scaling_advice(data.X) or f" Try a γ near {show(1 / distance**2, 1)} or below."
        return (
            f"The model can only memorise its points: at γ = {show(self.gamma)} a point's bump "
            f"does not reach its neighbours, so new points all get nearly the same y.{remedy}"
        )

    @property
    def k(self) -> Kernel:
        if self.kernel == "poly":
            return Kernel("poly", self.gamma, self.degree, self.coef0)
        return Kernel("rbf", self.gamma) if self.kernel == "rbf" else Kernel("linear")


def _neighbour_distance(X: Floats, among: Floats) -> float:
    """The median distance from a point to the nearest one elsewhere, over a sample of points."""
    nearest = []
    for x in X[:: len(X) // 50 + 1]:
        squares = ((among - x) ** 2).sum(axis=1)
        nearest.append(squares[squares > 0].min() if squares.any() else 0.0)
    return float(np.sqrt(np.median(nearest)))
