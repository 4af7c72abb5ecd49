"""Probabilities that are right about as often as they say, and that change no decision.

They are in proportion to spreadᵃ·votesᵇ. `spread` is a sample's share of each class's propagated
labels, and `votes` its neighbours' classes. With very few labels the shares are nearly flat, and
the votes carry the confidence. With more, b fades, and a is fitted to labels hidden in turn.
"""

from collections.abc import Callable

import numpy as np
from scipy import optimize, special

from mvsub.numerics.arrays import Array, Indices
from mvsub.views.marks import UNLABELLED

# a + b before any label is hidden, and the prior deviation of ln a.
_POWERS, _DEVIATION = 2.0, 0.3
# b with no label to hide, and the number of labels that halves it.
_VOTE_POWER, _HALVING = 0.5, 30
# No class is ruled out, so that a single mistake cannot decide the power.
_LEAST_SHARE, _LEAST_VOTE = 0.001, 0.05
_FOLDS = 4
_LEAD = 1e-6


def calibrated(
    spread: Array,
    votes: Array,
    labels: Indices,
    order: Array,
    propagate: Callable[[Indices], Array],
) -> Array:
    """The probabilities. `propagate` gives the spread of other labels.

    A class's only label is never hidden. Folds go by `order`, so that row order plays no part.
    """
    spare = np.flatnonzero(labels != UNLABELLED)
    spare = spare[np.bincount(labels[spare])[labels[spare]] > 1]
    spare = spare[np.lexsort((order[spare], labels[spare]))]
    vote_power = _VOTE_POWER * _HALVING / (_HALVING + len(spare))
    power, offsets = _POWERS - vote_power, vote_power * np.log(votes + _LEAST_VOTE)
    logs = np.log(spread + _LEAST_SHARE)
    if spare.size:
        hidden = _logs_when_hidden(logs, labels, spare, propagate)
        power *= _best_factor(power * hidden, offsets[spare], labels[spare])
    return special.softmax(power * logs + offsets, axis=1)


def keeping_decisions(P: Array, decided: Indices) -> Array:
    """P, changed in place so that each row sums to 1 and its decided column is on top."""
    P[np.arange(len(P)), decided] = P.max(axis=1) + _LEAD
    P /= P.sum(axis=1, keepdims=True)
    return P


def _logs_when_hidden(
    logs: Array, labels: Indices, spare: Indices, propagate: Callable[[Indices], Array]
) -> Array:
    """Fewer labels give flatter shares, so a fold's are stretched to the whole fit's contrast."""
    found, is_open = np.empty((len(spare), logs.shape[1])), labels == UNLABELLED
    for fold in range(min(_FOLDS, len(spare))):
        remaining, hidden = labels.copy(), spare[fold::_FOLDS]
        remaining[hidden] = UNLABELLED
        flatter = np.log(propagate(remaining) + _LEAST_SHARE)
        whole, part = (each[is_open].std(axis=1).sum() for each in (logs, flatter))
        found[fold::_FOLDS] = flatter[hidden] * (whole / part if whole and part else 1)
    return found


def _best_factor(logits: Array, offsets: Array, truth: Indices) -> float:
    """The most probable factor for the logits, under a log-normal prior around 1."""

    def surprise(shift: float) -> float:
        logs = special.log_softmax(np.exp(shift) * logits + offsets, axis=1)
        return (shift / _DEVIATION) ** 2 / 2 - logs[np.arange(len(truth)), truth].sum()

    return float(np.exp(optimize.minimize_scalar(surprise, bounds=(-3, 3)).x))
