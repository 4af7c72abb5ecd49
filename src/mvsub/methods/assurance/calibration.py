"""Probabilities that are right about as often as they say, and that change no decision."""

from collections.abc import Callable

import numpy as np
from scipy import optimize, special

from mvsub.methods.inputs.labels import UNLABELLED
from mvsub.numerics.arrays import Array, Indices

# The power of the propagated shares before any label is heard, and the deviation of its logarithm.
USUAL_POWER, _DEVIATION = 1.5, 0.3
_VOTE_POWER = 0.5
# No class is ruled out, so that a single mistake cannot decide the power.
_LEAST_SHARE, _LEAST_VOTE = 0.001, 0.05
_FOLDS = 4
_LEAD = 1e-6


def probabilities(spread: Array, votes: Array, power: float) -> Array:
    """In proportion to spread^power·√votes: the labels' shares, and the neighbours' classes.

    With very few labels the shares are nearly flat, and the votes carry the confidence.
    """
    return special.softmax(_logits(spread, votes, power), axis=1)


def fitted_power(
    labels: Indices, order: Array, propagate: Callable[[Indices], Array], votes: Array
) -> float:
    """The most probable power, given how labels that are hidden in turn are recovered.

    A class's only label is never hidden. Folds go by `order`, so that row order plays no part.
    """
    known = np.flatnonzero(labels != UNLABELLED)
    known = known[np.bincount(labels[known])[labels[known]] > 1]
    if not known.size:
        return USUAL_POWER
    known = known[np.lexsort((order[known], labels[known]))]
    spread = np.empty((len(known), votes.shape[1]))
    for fold in range(min(_FOLDS, len(known))):
        remaining, hidden = labels.copy(), known[fold::_FOLDS]
        remaining[hidden] = UNLABELLED
        spread[fold::_FOLDS] = propagate(remaining)[hidden]

    def surprise(shift: float) -> float:
        logits = _logits(spread, votes[known], USUAL_POWER * np.exp(shift))
        right = special.log_softmax(logits, axis=1)[np.arange(len(known)), labels[known]]
        return (shift / _DEVIATION) ** 2 / 2 - right.sum()

    return USUAL_POWER * float(np.exp(optimize.minimize_scalar(surprise, bounds=(-3, 3)).x))


def keeping_decisions(P: Array, decided: Indices) -> Array:
    """P, changed in place so that each row sums to 1 and its decided column is on top."""
    P[np.arange(len(P)), decided] = P.max(axis=1) + _LEAD
    P /= P.sum(axis=1, keepdims=True)
    return P


def _logits(spread: Array, votes: Array, power: float) -> Array:
    return power * np.log(spread + _LEAST_SHARE) + _VOTE_POWER * np.log(votes + _LEAST_VOTE)
