"""Machine learning one textbook step at a time.

    for step in algorithms.create("perceptron", order="cyclic").steps(X, y):
        print(step.index, step.touched, step.model.w)

The names in `__all__` are public. The modules beneath this package are internal.
"""

from algorithms.bayes.bayes import GaussianBayes
from algorithms.bayes.fisher import Fisher
from algorithms.bayes.gaussian_ml import GaussianML
from algorithms.core.algorithm import Step
from algorithms.core.errors import InputError, TrainingWarning
from algorithms.linear.logistic import LogisticRegression
from algorithms.linear.perceptron import Perceptron
from algorithms.linear.regression import LinearRegression
from algorithms.mixture.gmm import GaussianMixture
from algorithms.mixture.kmeans import KMeans
from algorithms.neural.mlp import MLP, MLPRegression
from algorithms.rbf.network import RBFNetwork
from algorithms.registry import create
from algorithms.rvm.machine import RVM, RVMRegression
from algorithms.svm.classification import SVC, NuSVC
from algorithms.svm.one_class import OneClassSVM
from algorithms.svm.regression import SVR, NuSVR

__all__ = [
    "MLP",
    "RVM",
    "SVC",
    "SVR",
    "Fisher",
    "GaussianBayes",
    "GaussianML",
    "GaussianMixture",
    "InputError",
    "KMeans",
    "LinearRegression",
    "LogisticRegression",
    "MLPRegression",
    "NuSVC",
    "NuSVR",
    "OneClassSVM",
    "Perceptron",
    "RBFNetwork",
    "RVMRegression",
    "Step",
    "TrainingWarning",
    "create",
]
