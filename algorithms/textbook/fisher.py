"""Fisher's discriminant: project two classes onto the direction that parts them best.

    maximise  J(w) = (wᵀ(m₂ − m₁))² / wᵀS_W w,    which gives  w = S_W⁻¹(m₂ − m₁)

The class means m and the direction w hold p numbers. The class covariances C and the
within-class scatter S_W are p × p.
"""

import numpy as np
from numpy import ndarray


def within_scatter(C_1: ndarray, C_2: ndarray) -> ndarray:
    """S_W = C₁ + C₂."""
    return C_1 + C_2


def direction(S_W: ndarray, m_1: ndarray, m_2: ndarray) -> ndarray:
    """w = S_W⁻¹(m₂ − m₁). Any multiple of it has the same J."""
    return np.linalg.solve(S_W, m_2 - m_1)


def criterion(w: ndarray, S_W: ndarray, m_1: ndarray, m_2: ndarray) -> float:
    """J(w): the squared gap between the projected means, over the spread about them."""
    return float((w @ (m_2 - m_1)) ** 2 / (w @ S_W @ w))


def projected_variance(w: ndarray, C: ndarray) -> float:
    """The variance of z = wᵀx, where x has the covariance C."""
    return float(w @ C @ w)


def threshold(gap: float, variance: float, N_1: float, N_2: float) -> float:
    """How far beyond halfway between the projected means the classes are equally probable.

    On the line they are two Gaussians, `gap` apart and with one variance. The larger class pushes
    the threshold away from itself.
    """
    return float(np.log(N_1 / N_2)) * variance / gap
