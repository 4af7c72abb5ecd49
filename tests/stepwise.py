"""Comparing one step of a solver with its literal version, from a state that they share."""

import numpy as np


def assert_same_state(found, expected, tolerance):
    """Each iterate agrees to this share of its largest entry, or of 1 if that is larger."""
    for name, value in vars(expected).items():
        atol = tolerance * max(np.abs(value).max(), 1)
        np.testing.assert_allclose(getattr(found, name), value, rtol=0, atol=atol, err_msg=name)
