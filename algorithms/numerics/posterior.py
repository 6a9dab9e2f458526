"""The RVM's posterior over its weights, worked out so that stiff problems keep their digits."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.progress import report_progress
from algorithms.textbook import rvm


@dataclass(frozen=True, eq=False)
class Posterior:
    """N(mean, Σ). The three log terms add up to the log evidence."""

    mean: Floats  # M
    root: Floats  # M × M, with Σ = root · rootᵀ
    fit: float  # ln p(t | mean)
    size: float  # ½ meanᵀ A mean
    occam: float  # ½ ln(|A| |Σ|), which is never positive

    @property
    def variances(self) -> Floats:
        return np.asarray(np.einsum("ij,ij->i", self.root, self.root))

    @property
    def evidence(self) -> float:
        return self.fit - self.size + self.occam


def for_regression(Phi: Floats, t: Floats, alpha: Floats, beta: float) -> Posterior:
    """Σ = (A + βΦᵀΦ)⁻¹ and m = βΣΦᵀt."""
    root = _root(Phi * np.sqrt(beta), alpha)
    mean = rvm.posterior_mean(root, Phi, t, beta)
    # Nearly noiseless targets make the system very stiff. One refinement wins the digits back.
    mean += root @ (root.T @ (beta * ((t - Phi @ mean) @ Phi) - alpha * mean))
    fit = len(t) * np.log(beta / (2 * np.pi)) / 2 - beta * np.sum((t - Phi @ mean) ** 2) / 2
    return _posterior(mean, root, float(fit), alpha)


def for_classification(Phi: Floats, t: Floats, alpha: Floats, guess: Floats) -> Posterior:
    """Laplace's approximation: the mode by Newton's method, and Σ = (A + ΦᵀBΦ)⁻¹ there."""

    def fit(w: Floats) -> float:
        return -float(np.logaddexp(0, -t * (Phi @ w)).sum())

    def height(w: Floats) -> float:
        return fit(w) - float(alpha @ w**2) / 2

    def newton_step(w: Floats, root: Floats) -> Floats | None:
        """A higher place, or None at the top."""
        whitened = root.T @ rvm.posterior_gradient(w, Phi, t, alpha)
        if whitened @ whitened < 1e-12:
            return None
        step, here = root @ whitened, height(w)
        return next(
            (w + s * step for s in 0.5 ** np.arange(30) if height(w + s * step) > here), None
        )

    # With many weights Σ costs far more than a step, so each Σ serves for several.
    uses = 1 if len(alpha) < 100 else 30
    w = max(guess, np.zeros(len(alpha)), key=height)
    for turn in range(1, 101):
        report_progress(f"round {turn} of Newton's method, on {len(alpha):,} weights")
        y, begun = Phi @ w, w
        root = _root(Phi * np.sqrt(rvm.point_curvatures(y))[:, None], alpha)
        for _ in range(uses):
            if (higher := newton_step(w, root)) is None:
                break
            w = higher
        if w is begun:
            break
    return _posterior(w, root, fit(w), alpha)


def _posterior(mean: Floats, root: Floats, fit: float, alpha: Floats) -> Posterior:
    occam = np.log(np.sqrt(alpha) * np.abs(root.diagonal())).sum()  # `root` is triangular
    return Posterior(mean, root, fit, float(alpha @ mean**2) / 2, float(occam))


def _root(weighted: Floats, alpha: Floats) -> Floats:
    """An upper triangular R with R Rᵀ = (A + weightedᵀ weighted)⁻¹."""
    from scipy.linalg.lapack import dpotrf, dtrtri

    M = len(alpha)
    if M == 0:
        return np.zeros((0, 0))
    # These matrices may hold millions of numbers each, so they are worked on in place.
    deviations = alpha**-0.5
    scaled = weighted * deviations  # in units of each prior's deviation, A is I
    product = scaled.T @ scaled
    if product.trace() < 1e9:
        product[np.diag_indices(M)] += 1
        upper = dpotrf(product.T, overwrite_a=True)[0]  # Cholesky's factor
    else:  # I would be lost in the rounding of the product
        upper = np.linalg.qr(np.vstack([scaled, np.eye(M)]), mode="r")
    root: Floats = np.asarray(dtrtri(upper, overwrite_c=True)[0])
    root *= deviations[:, None]
    return root
