"""The parameters that several kernel machines share."""

from dataclasses import dataclass, replace

from algorithms.core.algorithm import Algorithm, M, S
from algorithms.core.parameters import Choice, Real, Whole, declare
from algorithms.svm.kernels import Kernel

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
    when={"kernel": ("rbf", "poly")},
    help="A larger γ makes each point's Gaussian bump narrower. In the polynomial kernel it "
    "multiplies xᵀx′.",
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
    kernel: str = declare(
        "rbf",
        Choice(
            "Kernel",
            options={"linear": "Linear", "poly": "Polynomial", "rbf": "Gaussian (RBF)"},
            help="How alike two points are: xᵀx′, (γ xᵀx′ + c)^d or exp(−γ‖x − x′‖²).",
        ),
    )
    gamma: float = declare(0.5, GAMMA)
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

    @property
    def k(self) -> Kernel:
        if self.kernel == "poly":
            return Kernel("poly", self.gamma, self.degree, self.coef0)
        return Kernel("rbf", self.gamma) if self.kernel == "rbf" else Kernel("linear")
