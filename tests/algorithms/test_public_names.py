"""What people script against. These lists may grow, but nothing in them may change or go."""

import inspect
import re
from pathlib import Path
from typing import get_args

import pytest

import algorithms
from algorithms.core.state import Status
from algorithms.registry import ALGORITHMS
from tests.support.runs import preset_data

DOCS = Path(__file__).parents[2] / "docs"

# A parameter is written name=default, with its other options after bars.
STEPS = "max_steps=100000"
ORDER = "order=random|cyclic"
KERNEL = "kernel=rbf|linear|poly gamma=auto degree=3 coef0=1"
SVM = (
    f"{KERNEL} solver=smo|decomposition|chunking selection=second-order|most-violating|platt|random"
    " working_set=10 tol=0.001 seed=0 max_steps=1000000"
)
NETWORK = (
    "hidden=8x8 activation=tanh|sigmoid|relu|linear output=linear|sigmoid|tanh rate=0.02"
    " optimizer=momentum|sgd|adam|newton|quickprop bias=true|false|fixed"
    " batch=16 detail=epoch|batch|layer early_stopping=false patience=20 epochs=300 penalty=0"
    f" momentum=0.9 damping=1 {ORDER} tol=0.0001 seed=0 max_steps=1000000000"
    " squares=false products=false sines=false l1=0 dropout=0"
)
GAUSSIANS = f"covariance=full|isotropic|shared|diagonal floor=0 {STEPS}"
RELEVANCE = f"{KERNEL} tol=0.01 max_steps=10000"
DUAL = "dual primal violation support_vectors"
NU = f"{DUAL} slack_fraction support_fraction"
NEIGHBOURS = f"k=3 distance=euclidean|manhattan weighting=uniform|distance {STEPS}"
TESTS = "neighbour vote leave-out score"
TREE = f"max_depth=100 min_leaf=1 pruning=0 detail=column|threshold|split multiway=true {STEPS}"
NODES = "features thresholds branches sizes values impurities splits"

# id: class, parameters, model members, metrics beyond the task's, phases of the default run
PUBLIC = {
    "perceptron": (
        "Perceptron",
        f"rate=1 {ORDER}|batch pocket=false patience=300 tol=0 seed=0 {STEPS}"
        " tie=mistake|positive|negative bias=true",
        "w b",
        "mistakes criterion",
        "update",
    ),
    "logistic": (
        "LogisticRegression",
        f"solver=newton|gd|sgd degree=1 penalty=0.5 rate=0.5 {ORDER} tol=0.0001 seed=0 {STEPS}",
        "w b probabilities",
        "loss",
        "newton",
    ),
    "gaussian-bayes": (
        "GaussianBayes",
        f"{GAUSSIANS} priors=data|equal unbiased=false",
        "priors means covariances probabilities",
        "",
        "count means covariances rule",
    ),
    "fisher": (
        "Fisher",
        f"multiclass=ovo|ovr floor=0 unbiased=false {STEPS}",
        "w b",
        "criterion",
        "means scatter direction project threshold",
    ),
    "mlp": (
        "MLP",
        f"{NETWORK} loss=squared|cross-entropy",
        "weights biases activation",
        "loss",
        "epoch",
    ),
    "mlp-regression": (
        "MLPRegression",
        f"{NETWORK} loss=squared",
        "weights biases activation",
        "loss",
        "epoch",
    ),
    "svc": ("SVC", f"{SVM} C=1 multiclass=ovo|ovr", "support a b w", DUAL, "pair"),
    "nu-svc": ("NuSVC", f"{SVM} nu=0.3 multiclass=ovo|ovr", "support a b w rho", NU, "pair"),
    "one-class": ("OneClassSVM", f"{SVM} nu=0.3", "support a b w", NU, "pair"),
    "svr": ("SVR", f"{SVM} C=1 epsilon=0.2", "support a b w epsilon", DUAL, "pair"),
    "nu-svr": ("NuSVR", f"{SVM} C=100 nu=0.3", "support a b w epsilon", NU, "pair"),
    "rvm": (
        "RVM",
        RELEVANCE,
        "support w b alpha alpha_b probabilities",
        "log_evidence relevance_vectors",
        "re-estimate",
    ),
    "rvm-regression": (
        "RVMRegression",
        RELEVANCE,
        "support w b alpha alpha_b beta deviation",
        "log_evidence relevance_vectors",
        "re-estimate",
    ),
    "linear-regression": (
        "LinearRegression",
        f"solver=exact|gd|sgd degree=1 penalty=0 rate=0.1 {ORDER} tol=1e-06 seed=0 {STEPS}",
        "coefficients",
        "loss",
        "means sums solve",
    ),
    "rbf-network": (
        "RBFNetwork",
        "centres=6 sigma=auto basis=gaussian|inverse-multiquadric|multiquadric|thin-plate penalty=0"
        f" tol=0 seed=0 {STEPS}",
        "centres w b",
        "loss sse",
        "seed assign update design solve",
    ),
    "gaussian-ml": (
        "GaussianML",
        f"unbiased=false floor=0 {STEPS}",
        "mean covariance",
        "log_likelihood mean_log_likelihood",
        "point",
    ),
    "kmeans": (
        "KMeans",
        f"k=3 seeding=kmeans++|random tol=0 seed=0 {STEPS}",
        "centres",
        "sse",
        "seed assign update",
    ),
    "gmm": (
        "GaussianMixture",
        f"{GAUSSIANS} k=3 seeding=kmeans++|random hard=false tol=1e-09 seed=0",
        "weights means covariances probabilities",
        "log_likelihood",
        "E M",
    ),
    "knn": ("KNN", NEIGHBOURS, "k query probabilities", "loo_errors", TESTS),
    "knn-regression": ("KNNRegression", NEIGHBOURS, "k query", "loo_rmse", TESTS),
    "tree": (
        "DecisionTree",
        f"criterion=entropy|gini {TREE}",
        f"{NODES} probabilities",
        "impurity leaves",
        "sweep split",
    ),
    "tree-regression": (
        "RegressionTree",
        f"criterion=squared {TREE}",
        NODES,
        "impurity leaves",
        "sweep split",
    ),
    "forest": (
        "RandomForest",
        f"trees=40 max_depth=100 features=0 criterion=entropy|gini min_leaf=1 seed=0 {STEPS}",
        "importances probabilities",
        "oob_error",
        "resample tree",
    ),
    "adaboost": (
        "AdaBoost",
        f"rounds=30 criterion=error|gini multiclass=ovo|ovr {STEPS}",
        "alphas features thresholds signs",
        "loss",
        "stump reweight",
    ),
    "lasso": (
        "Lasso",
        f"penalty=1 degree=1 tol=1e-10 {STEPS}",
        "coefficients",
        "loss nonzero",
        "sums coordinate",
    ),
    "gp-regression": (
        "GaussianProcess",
        f"{KERNEL} noise=0.1 {STEPS}",
        "support c noise deviation",
        "log_evidence",
        "point",
    ),
    "pca": (
        "PCA",
        f"components=1 tol=1e-10 {STEPS}",
        "mean directions variances transform inverse_transform",
        "explained reconstruction_error",
        "covariance multiply deflate",
    ),
    "dbscan": (
        "DBSCAN",
        f"radius=0.5 min_points=4 {STEPS}",
        "radius cores clusters",
        "noise_fraction core_fraction clusters",
        "core seed grow noise",
    ),
    "hierarchical": (
        "Hierarchical",
        f"k=3 linkage=average|single|complete|ward distance=euclidean|manhattan {STEPS}",
        "merges heights clusters",
        "height sse clusters",
        "merge cut",
    ),
}
TASK_METRICS = {"classify": {"errors", "accuracy"}, "regress": {"rmse"}, "cluster": set()}
every_algorithm = pytest.mark.parametrize("id", ALGORITHMS)


def test_the_package_offers_these_names_and_the_manual_lists_them():
    names = {name for name, *_ in PUBLIC.values()}
    names |= {"create", "estimator", "Step", "InputError", "TrainingWarning"}
    assert set(algorithms.__all__) == names
    assert names <= set(re.findall(r"`(\w+)", (DOCS / "library.md").read_text("utf-8")))
    assert issubclass(algorithms.InputError, ValueError)
    assert issubclass(algorithms.TrainingWarning, UserWarning)
    statuses = "running converged limit stopped_early diverged infeasible failed"
    assert set(get_args(Status)) == set(statuses.split())


@every_algorithm
def test_constructors_and_their_methods(id):
    name, parameters, *_ = PUBLIC[id]
    kind = getattr(algorithms, name)
    promised = dict(p.split("=") for p in f"{parameters} standardize=auto".split())
    assert algorithms.create(id) == kind()
    assert set(inspect.signature(kind).parameters) == set(promised)
    for name, parameter in kind.parameters().items():
        default, *others = promised[name].split("|")
        assert parameter.text(getattr(kind(), name)) == default
        assert set(map(parameter.text, getattr(parameter, "options", ()))) | {default} == {
            default,
            *others,
        }
    for method in (kind().steps, kind().fit):
        signature = inspect.signature(method)
        bare = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
        assert str(inspect.Signature(bare)) == (
            "(X, y=None, *, init=None, choices=None, validation=None, ids=None)"
        )


@every_algorithm
def test_steps_models_and_metrics(id):
    _, _, members, metrics, phases = PUBLIC[id]
    algorithm = algorithms.create(id, max_steps=60, **{"radius": 2} if id == "dbscan" else {})
    steps = list(algorithm.steps(*preset_data(algorithm.task, algorithm.preset, 20)))
    last = steps[-1]
    assert isinstance(last, algorithms.Step)
    for name in ("index", "phase", "touched", "metrics", "status", "message", "notes", "model"):
        assert hasattr(last, name)
    exact_end = ["solve"] * ("pair" in phases and last.status == "converged")
    assert {step.phase for step in steps} == {"start", *phases.split(), *exact_end}
    assert set(last.metrics) == TASK_METRICS[algorithm.task] | set(metrics.split())

    members = members.split() + ["classes"] * (algorithm.task == "classify")
    assert set(last.model.fields()) <= set(members)
    for name in (*members, "predict", "decision"):
        assert hasattr(last.model, name)


@pytest.mark.parametrize("id", ["perceptron", "fisher", "svc", "nu-svc", "rvm"])
def test_more_classes_are_held_in_machines(id):
    model = next(algorithms.create(id).steps(*preset_data("classify", "blobs", 21))).model
    assert set(model.fields()) == {"classes", "multiclass", "machines"}
    assert [len(machine.classes) for machine in model.machines] == [2, 2, 2]
