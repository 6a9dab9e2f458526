"""Every algorithm, with its presenter. A new one needs a line in `ENTRIES` and nothing else."""

from typing import Any

from algorithms.bayes.bayes import GaussianBayes
from algorithms.bayes.bayes_presenter import GaussianBayesPresenter
from algorithms.bayes.fisher import Fisher
from algorithms.bayes.fisher_presenter import FisherPresenter
from algorithms.bayes.gaussian_ml import GaussianML
from algorithms.bayes.gaussian_ml_presenter import GaussianMLPresenter
from algorithms.core.algorithm import Algorithm
from algorithms.core.data import Task
from algorithms.core.errors import unknown
from algorithms.core.presenter import Presenter
from algorithms.linear.logistic import LogisticRegression
from algorithms.linear.logistic_presenter import LogisticPresenter
from algorithms.linear.perceptron import Perceptron
from algorithms.linear.perceptron_presenter import PerceptronPresenter
from algorithms.linear.regression import LinearRegression
from algorithms.linear.regression_presenter import RegressionPresenter
from algorithms.mixture.gmm import GaussianMixture
from algorithms.mixture.gmm_presenter import GaussianMixturePresenter
from algorithms.mixture.kmeans import KMeans
from algorithms.mixture.kmeans_presenter import KMeansPresenter
from algorithms.multiclass.committee import Committee
from algorithms.multiclass.committee_presenter import CommitteePresenter
from algorithms.neural.mlp import MLP, MLPRegression
from algorithms.neural.mlp_presenter import NetworkPresenter
from algorithms.rbf.network import RBFNetwork
from algorithms.rbf.presenter import RBFPresenter
from algorithms.rvm.machine import RVM, RVMRegression
from algorithms.rvm.presenter import RVMPresenter
from algorithms.svm.classification import SVC, NuSVC
from algorithms.svm.one_class import OneClassSVM
from algorithms.svm.presenter import SVMPresenter
from algorithms.svm.regression import SVR, NuSVR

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


def find(id: str) -> type[Algorithm[Any, Any]]:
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
    return dict(ENTRIES)[type(algorithm)]
