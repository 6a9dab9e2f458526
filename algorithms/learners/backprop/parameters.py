"""The parameters of the two networks."""

from dataclasses import dataclass

from algorithms.core.parameters import SEED, Choice, Flag, Layers, Real, Whole, declare
from algorithms.learners.backprop.optimisers import MOST_NEWTON_WEIGHTS
from algorithms.textbook.backprop import EXTRA_INPUTS

STOCHASTIC = ("sgd", "momentum", "adam")  # the optimisers that learn from batches

CLASSIFICATION_LOSS = Choice(
    "Loss",
    options={"squared": "Squared error", "cross-entropy": "Cross-entropy"},
    help="Squared error pulls each output towards its target. Cross-entropy reads the outputs "
    "as log odds, and gives probabilities.",
)
REGRESSION_LOSS = Choice(
    "Loss",
    options={"squared": "Squared error"},
    rare=True,
    help="Regression minimises the squared error.",
)


@dataclass(frozen=True, kw_only=True)
class NetworkSettings:
    hidden: tuple[int, ...] = declare(
        (8, 8),
        Layers(
            "Hidden layers",
            help="The number of units in each hidden layer, such as 8x8. End with a layer of two, "
            "as in 8x2, to see it bend the plane.",
        ),
    )
    activation: str = declare(
        "tanh",
        Choice(
            "Activation",
            symbol="h",
            options={"tanh": "tanh", "sigmoid": "Sigmoid", "relu": "ReLU", "linear": "Linear"},
            help="What a hidden unit does to its weighted sum.",
        ),
    )
    loss: str = declare("squared", CLASSIFICATION_LOSS)
    optimizer: str = declare(
        "momentum",
        Choice(
            "Optimiser",
            options={
                "sgd": "Gradient descent (SGD)",
                "momentum": "Momentum",
                "adam": "Adam",
                "newton": "Damped Newton",
                "quickprop": "Quickprop",
            },
            help="How a gradient becomes a step. Newton and quickprop use curvature, and all the "
            f"points at once. Newton takes networks of up to {MOST_NEWTON_WEIGHTS} weights.",
        ),
    )
    rate: float = declare(
        0.02,
        Real(
            "Learning rate",
            symbol="η",
            above=0,
            most=1e6,
            slider=(0.001, 3),
            log=True,
            when={"optimizer": (*STOCHASTIC, "quickprop")},
            help="The size of a step against the batch's mean gradient. Quickprop uses it only "
            "to get a weight moving.",
        ),
    )
    batch: int = declare(
        16,
        Whole(
            "Batch size",
            symbol="B",
            least=1,
            slider=(1, 512),
            log=True,
            when={"optimizer": STOCHASTIC},
            help="The points behind each update. 1 learns point by point; the number of points "
            "or more is plain gradient descent.",
        ),
    )
    detail: str = declare(
        "epoch",
        Choice(
            "One step is",
            options={"epoch": "An epoch", "batch": "A batch", "layer": "A layer"},
            help="How finely the run is cut. By layer, a point goes forward and its errors come "
            "back. The result is the same.",
        ),
    )
    early_stopping: bool = declare(
        False,
        Flag(
            "Early stopping",
            help="Stop when the held-out loss no longer falls, and return to the epoch where it "
            "was lowest. Those points then steer training, so their score is called validation.",
        ),
    )
    output: str = declare(
        "linear",
        Choice(
            "Output units",
            options={"linear": "Linear", "sigmoid": "Sigmoid", "tanh": "tanh"},
            rare=True,
            when={"loss": ("squared",)},
            help="What an output unit does to its weighted sum. Classes then have the targets 0 "
            "and 1 for the sigmoid, or ±1 for tanh.",
        ),
    )
    bias: bool | str = declare(
        True,
        Choice(
            "Biases",
            options={True: "Learnt", False: "None", "fixed": "Fixed"},
            rare=True,
            help="Whether the units have biases, and whether training changes them.",
        ),
    )
    squares: bool = declare(
        False, Flag("Squares as inputs", rare=True, help="Also feed in each column's square.")
    )
    products: bool = declare(
        False,
        Flag("Products as inputs", rare=True, help="Also feed in the product of each two columns."),
    )
    sines: bool = declare(
        False,
        Flag("Sines as inputs", rare=True, help="Also feed in each column's sine, in radians."),
    )
    patience: int = declare(
        20,
        Whole(
            "Patience",
            least=1,
            rare=True,
            when={"early_stopping": (True,)},
            help="Stop after this many epochs without a new lowest held-out loss.",
        ),
    )
    epochs: int = declare(
        300,
        Whole(
            "Epochs",
            least=1,
            slider=(1, 10_000),
            log=True,
            rare=True,
            help="The most passes through the points.",
        ),
    )
    penalty: float = declare(
        0.0,
        Real(
            "Weight decay",
            symbol="λ",
            least=0,
            slider=(0, 2),
            rare=True,
            help="Adds (λ/2)‖W‖² to the summed loss, which keeps the weights small and the model "
            "smooth. Biases are not penalised.",
        ),
    )
    l1: float = declare(
        0.0,
        Real(
            "L1 penalty",
            symbol="λ₁",
            least=0,
            slider=(0, 5),
            rare=True,
            when={"optimizer": STOCHASTIC},
            help="Adds λ₁‖W‖₁ to the summed loss, which sets the least useful weights to exactly "
            "zero. Biases are not penalised.",
        ),
    )
    dropout: float = declare(
        0.0,
        Real(
            "Dropout",
            symbol="p",
            least=0,
            below=1,
            slider=(0, 0.8),
            rare=True,
            when={"optimizer": STOCHASTIC},
            help="The chance that a hidden unit is switched off for a point in training. "
            "Predictions use every unit.",
        ),
    )
    momentum: float = declare(
        0.9,
        Real(
            "Momentum",
            symbol="α",
            least=0,
            below=1,
            slider=(0, 0.99),
            rare=True,
            when={"optimizer": ("momentum",)},
            help="The share of the last step that is added to the next.",
        ),
    )
    damping: float = declare(
        1.0,
        Real(
            "First damping",
            symbol="μ",
            least=1e-12,
            slider=(1e-6, 100),
            log=True,
            rare=True,
            when={"optimizer": ("newton",)},
            help="Added to the Hessian's diagonal at the first step. It is then quartered after "
            "each step, and quadrupled until the step lowers the loss.",
        ),
    )
    order: str = declare(
        "random",
        Choice(
            "Order of points",
            options={"random": "Shuffled each epoch", "cyclic": "In order, cycling"},
            rare=True,
            when={"optimizer": STOCHASTIC},
            help="How the points are dealt into batches. Exercises usually take them in order.",
        ),
    )
    tol: float = declare(
        1e-4,
        Real(
            "Tolerance",
            least=0,
            rare=True,
            help="Stop after an epoch if no slope of the mean loss, over all the points, is "
            "steeper than this.",
        ),
    )
    seed: int = declare(0, SEED)

    @property
    def extra_inputs(self) -> tuple[str, ...]:
        return tuple(name for name in EXTRA_INPUTS if getattr(self, name))

    @property
    def l1_in_use(self) -> float:
        """Newton and quickprop need a smooth loss, which stays the same from step to step."""
        return self.l1 if self.optimizer in STOCHASTIC else 0.0

    @property
    def dropout_in_use(self) -> float:
        return self.dropout if self.optimizer in STOCHASTIC and self.hidden else 0.0
