"""Machine learning one textbook step at a time.

    for step in algorithms.create("perceptron", order="cyclic").steps(X, y):
        print(step.index, step.touched, step.model.w)

The names in `__all__` are public. The modules beneath this package are internal.
"""

from typing import TYPE_CHECKING

from algorithms.built_in import BUILT_IN
from algorithms.core.errors import InputError, TrainingWarning
from algorithms.core.step import Step
from algorithms.interop import estimator
from algorithms.registry import create

if TYPE_CHECKING:
    from algorithms.learners.adaboost import AdaBoost
    from algorithms.learners.backprop.networks import MLP, MLPRegression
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
    from algorithms.learners.neighbours import KNN, KNNRegression
    from algorithms.learners.pca import PCA
    from algorithms.learners.perceptron import Perceptron
    from algorithms.learners.rbf import RBFNetwork
    from algorithms.learners.rvm import RVM, RVMRegression
    from algorithms.learners.smo.classification import SVC, NuSVC
    from algorithms.learners.smo.one_class import OneClassSVM
    from algorithms.learners.smo.regression import SVR, NuSVR
    from algorithms.learners.tree import DecisionTree, RegressionTree
else:

    def __getattr__(name: str) -> object:
        """A learner is loaded when it is first named."""
        for entry in BUILT_IN.values():
            if entry.name == name:
                return entry.learner()
        raise AttributeError(f"module 'algorithms' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "DBSCAN",
    "KNN",
    "MLP",
    "PCA",
    "RVM",
    "SVC",
    "SVR",
    "AdaBoost",
    "DecisionTree",
    "Fisher",
    "GaussianBayes",
    "GaussianML",
    "GaussianMixture",
    "GaussianProcess",
    "Hierarchical",
    "InputError",
    "KMeans",
    "KNNRegression",
    "Lasso",
    "LinearRegression",
    "LogisticRegression",
    "MLPRegression",
    "NuSVC",
    "NuSVR",
    "OneClassSVM",
    "Perceptron",
    "RBFNetwork",
    "RVMRegression",
    "RandomForest",
    "RegressionTree",
    "Step",
    "TrainingWarning",
    "create",
    "estimator",
]
