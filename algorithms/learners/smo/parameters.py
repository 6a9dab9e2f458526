"""The settings of the solver, which all five machines have."""

from dataclasses import dataclass

from algorithms.core.parameters import SEED, Choice, Real, Whole, declare


@dataclass(frozen=True, kw_only=True)
class SolverSettings:
    solver: str = declare(
        "smo",
        Choice(
            "Solver",
            options={"smo": "SMO", "decomposition": "Decomposition", "chunking": "Chunking"},
            help="SMO moves two multipliers at a time. Decomposition solves a working set of fixed "
            "size. Chunking solves for all the support vectors and the worst violators.",
        ),
    )
    selection: str = declare(
        "second-order",
        Choice(
            "Pair rule",
            options={
                "second-order": "Second order",
                "most-violating": "Most violating pair",
                "platt": "Platt's heuristics",
                "random": "At random",
            },
            when={"solver": ("smo",)},
            help="How SMO chooses its pair. All reach the same optimum, in different numbers of "
            "steps.",
        ),
    )
    working_set: int = declare(
        10,
        Whole(
            "Working set",
            symbol="q",
            least=2,
            most=500,
            slider=(2, 50),
            when={"solver": ("decomposition", "chunking")},
            help="How many multipliers decomposition solves together, or how many violators "
            "chunking adds at each step.",
        ),
    )
    tol: float = declare(
        1e-3,
        Real(
            "Tolerance",
            least=0,
            below=1,
            rare=True,
            help="Stop when no pair violates the KKT conditions by more than this, measured "
            "against the margin or the spread of the targets.",
        ),
    )
    seed: int = declare(0, SEED)
