"""Every algorithm, with its presenter. Ours are in `ENTRIES`, and `register` adds others."""

from collections.abc import Iterable
from typing import Any

from algorithms.core.algorithm import Algorithm
from algorithms.core.data import Task
from algorithms.core.errors import InputError, unknown
from algorithms.core.given import GivenModel
from algorithms.core.marks import Mark
from algorithms.core.presenter import Presenter, StepContext
from algorithms.learners.adaboost import AdaBoost
from algorithms.learners.backprop.training import MLP, MLPRegression
from algorithms.learners.bayes import GaussianBayes
from algorithms.learners.dbscan import DBSCAN
from algorithms.learners.em import GaussianMixture
from algorithms.learners.fisher import Fisher
from algorithms.learners.forest import RandomForest
from algorithms.learners.gaussian import GaussianML
from algorithms.learners.gaussian_process import GaussianProcess
from algorithms.learners.hierarchical import Hierarchical
from algorithms.learners.kmeans import KMeans
from algorithms.learners.lasso import Lasso
from algorithms.learners.least_squares import LinearRegression
from algorithms.learners.logistic import LogisticRegression
from algorithms.learners.multiclass import Committee
from algorithms.learners.neighbours import KNN, KNNRegression
from algorithms.learners.pca import PCA
from algorithms.learners.perceptron import Perceptron
from algorithms.learners.rbf import RBFNetwork
from algorithms.learners.rvm import RVM, RVMRegression
from algorithms.learners.smo.classification import SVC, NuSVC
from algorithms.learners.smo.one_class import OneClassSVM
from algorithms.learners.smo.regression import SVR, NuSVR
from algorithms.learners.tree import DecisionTree, RegressionTree
from algorithms.presenters.adaboost import AdaBoostPresenter
from algorithms.presenters.backprop.presenter import NetworkPresenter
from algorithms.presenters.bayes import GaussianBayesPresenter
from algorithms.presenters.dbscan import DBSCANPresenter
from algorithms.presenters.default import DefaultPresenter
from algorithms.presenters.em import GaussianMixturePresenter
from algorithms.presenters.fisher import FisherPresenter
from algorithms.presenters.forest import ForestPresenter
from algorithms.presenters.gaussian import GaussianMLPresenter
from algorithms.presenters.gaussian_process import GaussianProcessPresenter
from algorithms.presenters.given import GivenPresenter
from algorithms.presenters.hierarchical import HierarchicalPresenter
from algorithms.presenters.kmeans import KMeansPresenter
from algorithms.presenters.lasso import LassoPresenter
from algorithms.presenters.least_squares import RegressionPresenter
from algorithms.presenters.logistic import LogisticPresenter
from algorithms.presenters.multiclass import CommitteePresenter
from algorithms.presenters.neighbours import NeighboursPresenter
from algorithms.presenters.pca import PCAPresenter
from algorithms.presenters.perceptron import PerceptronPresenter
from algorithms.presenters.rbf import RBFPresenter
from algorithms.presenters.rvm import RVMPresenter
from algorithms.presenters.smo.presenter import SVMPresenter
from algorithms.presenters.tree import TreePresenter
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
    (KNN, NeighboursPresenter()),
    (DecisionTree, TreePresenter()),
    (RandomForest, ForestPresenter()),
    (AdaBoost, AdaBoostPresenter()),
    (KNNRegression, NeighboursPresenter()),
    (RegressionTree, TreePresenter()),
    (Lasso, LassoPresenter()),
    (GaussianProcess, GaussianProcessPresenter()),
    (Hierarchical, HierarchicalPresenter()),
    (DBSCAN, DBSCANPresenter()),
    (PCA, PCAPresenter()),
)

# How the chooser groups them. A mode lists its own, with the core of the syllabus first.
FAMILIES: dict[str, tuple[type[Algorithm[Any, Any]], ...]] = {
    "Linear models": (Perceptron, LogisticRegression, LinearRegression),
    "Centres and mixtures": (KMeans, GaussianMixture),
    "Gaussian models": (GaussianBayes, Fisher, GaussianML),
    "Networks": (MLP, RBFNetwork, MLPRegression),
    "Kernel machines": (SVC, NuSVC, RVM, SVR, NuSVR, RVMRegression, OneClassSVM),
    "Neighbours": (KNN, KNNRegression, Hierarchical, DBSCAN),
    "Trees and ensembles": (DecisionTree, RegressionTree, RandomForest, AdaBoost),
    "Sparse and Bayesian": (Lasso, GaussianProcess),
    "Fewer dimensions": (PCA,),
}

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


def families(task: Task, *others: str) -> dict[str, list[str]]:
    """The ids of a mode's algorithms, under their families. The user's own come last."""
    family = {kind.id: title for title, kinds in FAMILIES.items() for kind in kinds}
    found: dict[str, list[str]] = {}
    for id in dict.fromkeys([*family, *ALGORITHMS, *others]):
        if find(id).task == task:
            found.setdefault(family.get(id, "Your own"), []).append(id)
    return found


def create(id: str, /, **parameters: Any) -> Algorithm[Any, Any]:
    """The algorithm with this id. Parameters left out keep their defaults."""
    return find(id)(**parameters)


def as_given(algorithm: Algorithm[Any, Any]) -> GivenModel:
    """What stands in for the algorithm when its starting values are to be kept as they are."""
    return GivenModel(learner=algorithm)


def presenter_for(algorithm: Algorithm[Any, Any]) -> Presenter[Any, Any, Any]:
    if isinstance(algorithm, Committee):
        return CommitteePresenter(presenter_for(algorithm.machine))
    if isinstance(algorithm, GivenModel):
        own = presenter_for(algorithm.learner)
        return GivenPresenter(own, CommitteePresenter(own))
    if isinstance(algorithm.id, Program):
        return ProgramPresenter()
    return _PRESENTERS.get(algorithm.id) or DefaultPresenter()


def marks_for(ctx: StepContext[Any, Any, Any]) -> Iterable[Mark]:
    """A presenter that was written for two columns gives way to the default one for others."""
    presenter = presenter_for(ctx.algorithm)
    able = presenter.any_columns or ctx.view.plane is None
    return (presenter if able else DefaultPresenter()).marks(ctx)
