"""The foundation labs. They need no Qt; `mlgui.course.lab_view` shows any of them.

What the menu says of them is here, so that their code is loaded only when one is opened.
"""

from typing import NamedTuple


class About(NamedTuple):
    title: str
    summary: str  # one sentence


ABOUT = {
    "projection": About(
        "Scalar product and projection",
        "Drag two vectors, and see how much of one lies along the other.",
    ),
    "linear-map": About(
        "Linear maps and eigenvectors",
        "The columns of a matrix are where the unit vectors go. The whole plane follows.",
    ),
    "gradient": About(
        "Gradient and Hessian", "Drag a point over a surface, and race four ways downhill from it."
    ),
    "bayes": About(
        "Bayes' theorem",
        "Drag two likelihoods and their priors, then find the threshold that errs least.",
    ),
    "gaussian": About(
        "The Gaussian",
        "Shape a Gaussian by its mean and axes, map it, and see why sums become one.",
    ),
    "likelihood": About(
        "Maximum likelihood",
        "Fit a Gaussian by hand: move and widen it until the points are most probable.",
    ),
    "feature-space": About(
        "Feature space and kernels",
        "Lift two rings into 3-D, where a plane separates them and a kernel is a scalar product.",
    ),
}
