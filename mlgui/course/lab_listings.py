"""What the labs are called, so that a menu can list them without importing them."""

from typing import NamedTuple


class Listing(NamedTuple):
    title: str
    summary: str


LISTINGS = {
    "projection": Listing(
        "Scalar product and projection",
        "Drag two vectors, and see how much of one lies along the other.",
    ),
    "linear-map": Listing(
        "Linear maps and eigenvectors",
        "The columns of a matrix are where the unit vectors go. The whole plane follows.",
    ),
    "gradient": Listing(
        "Gradient and Hessian",
        "Drag a point over a surface, and race four ways downhill from it.",
    ),
    "bayes": Listing(
        "Bayes' theorem",
        "Drag two likelihoods and their priors, then find the threshold that errs least.",
    ),
    "gaussian": Listing(
        "The Gaussian",
        "Shape a Gaussian by its mean and axes, map it, and see why sums become one.",
    ),
    "likelihood": Listing(
        "Maximum likelihood",
        "Fit a Gaussian by hand: move and widen it until the points are most probable.",
    ),
    "feature-space": Listing(
        "Feature space and kernels",
        "Lift two rings into 3-D, where a plane separates them and a kernel is a scalar product.",
    ),
}
