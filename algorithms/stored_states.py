"""What each state is called in a scene file: its kind, and then key="field" for each part.

The kinds and the keys are the file format, and never change. Classes and fields may be renamed
freely, since only this table links the two.
"""

from typing import NamedTuple

from algorithms.core.arrays import Frozen
from algorithms.learners.adaboost import BoostState
from algorithms.learners.backprop.optimisers import Update
from algorithms.learners.backprop.state import BestEpoch, NetworkState
from algorithms.learners.bayes import BayesState
from algorithms.learners.dbscan import DensityState
from algorithms.learners.descent import DescentState
from algorithms.learners.em import MixtureState
from algorithms.learners.fisher import FisherState
from algorithms.learners.forest import ForestState
from algorithms.learners.gaussian import GaussianState
from algorithms.learners.gaussian_process import ProcessState
from algorithms.learners.hierarchical import HierarchyState
from algorithms.learners.kmeans import KMeansState
from algorithms.learners.lasso import LassoState
from algorithms.learners.multiclass import CommitteeState
from algorithms.learners.neighbours import NeighbourState
from algorithms.learners.pca import PCAState
from algorithms.learners.perceptron import PerceptronState
from algorithms.learners.rbf import RBFState
from algorithms.learners.rvm import RelevanceState
from algorithms.learners.smo.state import DualState
from algorithms.learners.tree import TreeState
from algorithms.numerics.polynomial import Polynomial
from algorithms.numerics.shrinking import Shrunk


class Form(NamedTuple):
    kind: str
    parts: dict[str, str]


def _form(kind: str, **parts: str) -> Form:
    return Form(kind, parts)


def _state(kind: str, **parts: str) -> Form:
    step = {"index": "index", "phase": "phase", "touched": "touched"}
    return Form(kind, step | {"status": "status", "message": "message", "notes": "notes"} | parts)


FORMS: dict[type[Frozen], Form] = {
    PerceptronState: _state(
        "perceptron",
        weights="weights",
        pocket="best",
        fewest_mistakes="fewest",
        since_best="since_best",
        updates="updates",
        cursor="cursor",
    ),
    DescentState: _state(
        "descent",
        weights="weights",
        best="best",
        lowest_loss="lowest",
        since_best="since_best",
        updates="updates",
        found="found",
    ),
    NetworkState: _state(
        "network",
        w="w",
        optimizer="optimizer",
        last="last",
        previous="previous",
        first_loss="first_loss",
        epoch="epoch",
        first_epoch="first_epoch",
        position="position",
        stage="stage",
        signal="signal",
        chosen="chosen",
        best="best",
        returning="returning",
    ),
    DualState: _state(
        "dual",
        a="a",
        errors="errors",
        working="working",
        effort="effort",
        cursor="cursor",
        sweep_all="sweep_all",
        earlier_violation="earlier_violation",
        stalled="stalled",
        setbacks="setbacks",
        shrunk="shrunk",
    ),
    RelevanceState: _state(
        "relevance",
        basis="basis",
        alpha="alpha",
        beta="beta",
        mean="mean",
        variances="variances",
        evidence="evidence",
    ),
    BayesState: _state(
        "bayes",
        priors="priors",
        means="means",
        covariances="covariances",
        ratios="ratios",
        done="done",
        given="given",
    ),
    FisherState: _state(
        "fisher",
        w="w",
        cut="cut",
        means="means",
        scatter="scatter",
        variance="variance",
        done="done",
        given="given",
    ),
    GaussianState: _state(
        "gaussian", seen="seen", origin="origin", shift="shift", scatter="scatter", guess="guess"
    ),
    KMeansState: _state("kmeans", centres="centres", clusters="clusters", due="due"),
    MixtureState: _state(
        "mixture",
        weights="weights",
        means="means",
        covariances="covariances",
        responsibilities="q",
        objective="objective",
        due="due",
    ),
    RBFState: _state(
        "rbf", centres="centres", w="w", b="b", clustering="clustering", filled="filled", row="row"
    ),
    CommitteeState: _state("committee", machines="machines", members="members", current="current"),
    NeighbourState: _state(
        "neighbours",
        query="query",
        rows="rows",
        distances="distances",
        answer="answer",
        left_out="left_out",
        misses="misses",
    ),
    TreeState: _state(
        "tree",
        given="given",
        made="made",
        pruned="pruned",
        node="node",
        column="column",
        threshold="threshold",
        gain="gain",
    ),
    ForestState: _state("forest", grown="grown", out_of_bag="out_of_bag", kept_out="kept_out"),
    BoostState: _state(
        "boosting",
        weights="weights",
        features="features",
        thresholds="thresholds",
        signs="signs",
        errors="errors",
        alphas="alphas",
        by_hand="by_hand",
        due="due",
    ),
    LassoState: _state(
        "lasso", coefficients="coefficients", summed="summed", weight="weight", passes="passes"
    ),
    ProcessState: _state(
        "process", seen="seen", mean="mean", variance="variance", log_density="log_density"
    ),
    PCAState: _state(
        "components",
        directions="directions",
        found="found",
        turns="turns",
        covariance_known="covariance_known",
    ),
    DensityState: _state(
        "density", counts="counts", clusters="clusters", frontier="frontier", joined="joined"
    ),
    HierarchyState: _state("hierarchy", merges="merges", heights="heights", level="level"),
    Polynomial: _form(
        "polynomial",
        degree="degree",
        coefficients="coefficients",
        centred="centred",
        origin="origin",
        scale="scale",
    ),
    Update: _form(
        "update",
        gradient="gradient",
        change="change",
        memory="memory",
        count="count",
        damping="damping",
        halvings="halvings",
        proposed="proposed",
    ),
    Shrunk: _form("shrunk", kept="kept", a="a", errors="errors"),
    BestEpoch: _form("best epoch", w="w", loss="loss", epoch="epoch", step="step"),
}
KINDS = {form.kind: kind for kind, form in FORMS.items()}
