"""Every lab, with its default values."""

from algorithms.core.errors import unknown
from mlgui.course.labs.bayes import Bayes
from mlgui.course.labs.feature_space import FeatureSpace
from mlgui.course.labs.gaussian import Gaussian
from mlgui.course.labs.gradient import Gradient
from mlgui.course.labs.lab import Lab
from mlgui.course.labs.likelihood import Likelihood
from mlgui.course.labs.linear_map import LinearMap
from mlgui.course.labs.projection import Projection

_KINDS = Projection, LinearMap, Gradient, Bayes, Gaussian, Likelihood, FeatureSpace
LABS: dict[str, Lab] = {kind.id: kind() for kind in _KINDS}


def find_lab(id: str) -> Lab:
    if id not in LABS:
        raise unknown("lab", id, LABS)
    return LABS[id]
