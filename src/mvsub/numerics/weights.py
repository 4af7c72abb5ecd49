"""Self-learned view weights."""

import numpy as np
from scipy.special import softmax

from mvsub.numerics.arrays import EPS, Array


def power_weights(losses: Array, r: float) -> Array:
    """The w on the simplex that minimises Σ_v w_v^r·h_v for r > 1: w_v ∝ h_v^(1/(1−r))."""
    return softmax(np.log(losses + EPS) / (1 - r))


def root_weights(losses: Array) -> Array:
    """w_v = 1/(2√h_v), the slope of √h_v: lowering Σ_v w_v·h_v then lowers Σ_v √h_v."""
    return 1 / (2 * np.sqrt(np.maximum(losses, EPS**2)))
