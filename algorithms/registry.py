"""Every algorithm, with its presenter. Ours are in `ENTRIES`, and `register` adds others."""

from collections.abc import Iterable
from typing import Any

from algorithms.core.algorithm import Algorithm
from algorithms.core.data import Task
from algorithms.core.errors import InputError, unknown
from algorithms.core.marks import Mark
from algorithms.core.presenter import Presenter, StepContext
from algorithms.learners.backprop.training import MLP, MLPRegression
from algorithms.learners.bayes import GaussianBayes
from algorithms.learners.em import GaussianMixture
from algorithms.learners.fisher import Fisher
from algorithms.learners.gaussian import GaussianML
from algorithms.learners.kmeans import KMeans
from algorithms.learners.least_squares import LinearRegression
from algorithms.learners.logistic import LogisticRegression
from algorithms.learners.multiclass import Committee
from algorithms.learners.perceptron import Perceptron
from algorithms.learners.rbf import RBFNetwork
from algorithms.learners.rvm import RVM, RVMRegression
from algorithms.learners.smo.classification import SVC, NuSVC
from algorithms.learners.smo.one_class import OneClassSVM
from algorithms.learners.smo.regression import SVR, NuSVR
from algorithms.presenters.backprop.presenter import NetworkPresenter
from algorithms.presenters.bayes import GaussianBayesPresenter
from algorithms.presenters.default import DefaultPresenter
from algorithms.presenters.em import GaussianMixturePresenter
from algorithms.presenters.fisher import FisherPresenter
from algorithms.presenters.gaussian import GaussianMLPresenter
from algorithms.presenters.kmeans import KMeansPresenter
from algorithms.presenters.least_squares import RegressionPresenter
from algorithms.presenters.logistic import LogisticPresenter
from algorithms.presenters.multiclass import CommitteePresenter
from algorithms.presenters.perceptron import PerceptronPresenter
from algorithms.presenters.rbf import RBFPresenter
from algorithms.presenters.rvm import RVMPresenter
from algorithms.presenters.smo.presenter import SVMPresenter
from algorithms.programs.learner import Program
from algorithms.programs.presenter import ProgramPresenter

ENTRIES: tuple[tuple[type[Algorithm[Any, Any]], Presenter[Any, Any, Any]], ...] = (
    (Perceptron, PerceptronPresenter()),
    (MLP, NetworkPresenter()),
    (SVC, SVMPresenter()),
    (NuSVC, SVMPresenter()),
    (RVM, RVMPresenter()),
    (LogisticRegression, LogisticPresenter()),
    (GaussianBayes, GaussianBayesPresenter()),
    (Fisher, FisherPresenter()),
    (LinearRegression, RegressionPresenter()),
    (RBFNetwork, RBFPresenter()),
    (MLPRegression, NetworkPresenter()),
    (SVR, SVMPresenter()),
    (NuSVR, SVMPresenter()),
    (RVMRegression, RVMPresenter()),
    (KMeans, KMeansPresenter()),
    (GaussianMixture, GaussianMixturePresenter()),
    (GaussianML, GaussianMLPresenter()),
    (OneClassSVM, SVMPresenter()),
)

ALGORITHMS = {algorithm.id: algorithm for algorithm, _ in ENTRIES}
_PRESENTERS = {algorithm.id: presenter for algorithm, presenter in ENTRIES}


def register(
    algorithm: type[Algorithm[Any, Any]], presenter: Presenter[Any, Any, Any] | None = None
) -> None:
    """Adds a learner in this process, in place of any earlier one of the user's with its id."""
    if any(algorithm.id == own.id for own, _ in ENTRIES):
        raise InputError(f"{algorithm.id!r} is a built-in algorithm. Give yours another id.")
    ALGORITHMS[algorithm.id] = algorithm
    _PRESENTERS[algorithm.id] = presenter or DefaultPresenter()


def find(id: str) -> type[Algorithm[Any, Any]]:
    if isinstance(id, Program):
        return id.learner
    if id not in ALGORITHMS:
        raise unknown("algorithm", id, ALGORITHMS)
    return ALGORITHMS[id]


def first_for(task: Task) -> str:
    """The id of the algorithm that a mode starts with."""
    return next(id for id, algorithm in ALGORITHMS.items() if algorithm.task == task)


def create(id: str, /, **parameters: Any) -> Algorithm[Any, Any]:
    """The algorithm with this id. Parameters left out keep their defaults."""
    return find(id)(**parameters)


def presenter_for(algorithm: Algorithm[Any, Any]) -> Presenter[Any, Any, Any]:
    if isinstance(algorithm, Committee):
        return CommitteePresenter(presenter_for(algorithm.machine))
    if isinstance(algorithm.id, Program):
        return ProgramPresenter()
    return _PRESENTERS.get(algorithm.id) or DefaultPresenter()


def marks_for(ctx: StepContext[Any, Any, Any]) -> Iterable[Mark]:
    """A presenter that was written for two columns gives way to the default one for others."""
    presenter = presenter_for(ctx.algorithm)
    able = presenter.any_columns or ctx.view.plane is None
    return (presenter if able else DefaultPresenter()).marks(ctx)
