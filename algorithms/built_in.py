"""Our own algorithms, and where each one's code is.

Loading them all would take a tenth of the launch, and most uses need one. So this list repeats the
little that a chooser shows, and the code is loaded when it is first wanted.
"""

from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from algorithms.core.data import Task


class BuiltIn(NamedTuple):
    id: str
    task: Task
    title: str
    place: str  # of its class, under `learners`

    @property
    def name(self) -> str:
        return self.place.rpartition(".")[2]

    def learner(self) -> Any:
        return _load("learners", self.place)

    def presenter(self) -> Any:
        return _load("presenters", PRESENTERS[self.place.partition(".")[0]])()


_ALL = (
    BuiltIn("perceptron", "classify", "Perceptron", "perceptron.Perceptron"),
    BuiltIn("mlp", "classify", "Neural network", "backprop.networks.MLP"),
    BuiltIn("svc", "classify", "Support vector machine", "smo.classification.SVC"),
    BuiltIn("nu-svc", "classify", "ν support vector machine", "smo.classification.NuSVC"),
    BuiltIn("rvm", "classify", "Relevance vector machine", "rvm.RVM"),
    BuiltIn("logistic", "classify", "Logistic regression", "logistic.LogisticRegression"),
    BuiltIn("gaussian-bayes", "classify", "Gaussian Bayes classifier", "bayes.GaussianBayes"),
    BuiltIn("fisher", "classify", "Fisher's discriminant", "fisher.Fisher"),
    BuiltIn("linear-regression", "regress", "Linear regression", "least_squares.LinearRegression"),
    BuiltIn("rbf-network", "regress", "RBF network", "rbf.RBFNetwork"),
    BuiltIn(
        "mlp-regression", "regress", "Neural network regression", "backprop.networks.MLPRegression"
    ),
    BuiltIn("svr", "regress", "Support vector regression", "smo.regression.SVR"),
    BuiltIn("nu-svr", "regress", "ν support vector regression", "smo.regression.NuSVR"),
    BuiltIn("rvm-regression", "regress", "Relevance vector regression", "rvm.RVMRegression"),
    BuiltIn("kmeans", "cluster", "k-means", "kmeans.KMeans"),
    BuiltIn("gmm", "cluster", "Gaussian mixture (EM)", "em.GaussianMixture"),
    BuiltIn("gaussian-ml", "cluster", "One Gaussian (maximum likelihood)", "gaussian.GaussianML"),
    BuiltIn("one-class", "cluster", "One-class SVM", "smo.one_class.OneClassSVM"),
    BuiltIn("knn", "classify", "Nearest neighbours", "neighbours.KNN"),
    BuiltIn("tree", "classify", "Decision tree", "tree.DecisionTree"),
    BuiltIn("forest", "classify", "Random forest", "forest.RandomForest"),
    BuiltIn("adaboost", "classify", "AdaBoost", "adaboost.AdaBoost"),
    BuiltIn(
        "knn-regression", "regress", "Nearest-neighbour regression", "neighbours.KNNRegression"
    ),
    BuiltIn("tree-regression", "regress", "Regression tree", "tree.RegressionTree"),
    BuiltIn("lasso", "regress", "Lasso", "lasso.Lasso"),
    BuiltIn("gp-regression", "regress", "Gaussian process", "gaussian_process.GaussianProcess"),
    BuiltIn("hierarchical", "cluster", "Hierarchical clustering", "hierarchical.Hierarchical"),
    BuiltIn("dbscan", "cluster", "DBSCAN", "dbscan.DBSCAN"),
    BuiltIn("pca", "cluster", "Principal components (PCA)", "pca.PCA"),
)
BUILT_IN = {entry.id: entry for entry in _ALL}

# For each module or package of `learners`, the class under `presenters` that shows it.
PRESENTERS = {
    "adaboost": "adaboost.AdaBoostPresenter",
    "backprop": "backprop.presenter.NetworkPresenter",
    "bayes": "bayes.GaussianBayesPresenter",
    "dbscan": "dbscan.DBSCANPresenter",
    "em": "em.GaussianMixturePresenter",
    "fisher": "fisher.FisherPresenter",
    "forest": "forest.ForestPresenter",
    "gaussian": "gaussian.GaussianMLPresenter",
    "gaussian_process": "gaussian_process.GaussianProcessPresenter",
    "hierarchical": "hierarchical.HierarchicalPresenter",
    "kmeans": "kmeans.KMeansPresenter",
    "lasso": "lasso.LassoPresenter",
    "least_squares": "least_squares.RegressionPresenter",
    "logistic": "logistic.LogisticPresenter",
    "neighbours": "neighbours.NeighboursPresenter",
    "pca": "pca.PCAPresenter",
    "perceptron": "perceptron.PerceptronPresenter",
    "rbf": "rbf.RBFPresenter",
    "rvm": "rvm.RVMPresenter",
    "smo": "smo.presenter.SVMPresenter",
    "tree": "tree.TreePresenter",
}

# How the chooser groups them. A mode lists its own, with the core of the syllabus first.
FAMILIES = {
    "Linear models": ("perceptron", "logistic", "linear-regression"),
    "Centres and mixtures": ("kmeans", "gmm"),
    "Gaussian models": ("gaussian-bayes", "fisher", "gaussian-ml"),
    "Networks": ("mlp", "rbf-network", "mlp-regression"),
    "Kernel machines": ("svc", "nu-svc", "rvm", "svr", "nu-svr", "rvm-regression", "one-class"),
    "Neighbours": ("knn", "knn-regression", "hierarchical", "dbscan"),
    "Trees and ensembles": ("tree", "tree-regression", "forest", "adaboost"),
    "Sparse and Bayesian": ("lasso", "gp-regression"),
    "Fewer dimensions": ("pca",),
}


@cache
def _load(package: str, place: str) -> Any:
    module, _, name = place.rpartition(".")
    return getattr(import_module(f"algorithms.{package}.{module}"), name)
