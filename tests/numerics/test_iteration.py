import numpy as np
import pytest

from mvsub.numerics.iteration import (
    Trace,
    iterate,
    objective_settled,
    objective_stopped_falling,
    residual_below,
)


def replay(name, values):
    remaining = iter(values)
    return lambda: {name: next(remaining)}


@pytest.mark.parametrize(
    ("max_iter", "expected"),
    [
        (0, Trace({}, 0, "max_iter")),
        (2, Trace({"residual": [4, 1]}, 2, "max_iter")),
        (3, Trace({"residual": [4, 1, 0.5]}, 3, "converged")),
        (9, Trace({"residual": [4, 1, 0.5]}, 3, "converged")),
    ],
)
def test_trace_says_how_far_it_got_and_why(max_iter, expected):
    assert iterate(replay("residual", [4, 1, 0.5, 0]), max_iter, residual_below(1)) == expected


@pytest.mark.parametrize(
    "failure",
    [
        lambda: np.nan,
        lambda: np.inf,
        lambda: np.exp(np.float64(1e4)),
        lambda: np.float64(1) / 0,
        lambda: np.linalg.inv(np.zeros((2, 2))),
    ],
)
def test_a_numerical_failure_keeps_the_finished_iterations(failure):
    steps = iter([lambda: 2.0, failure])
    trace = iterate(lambda: {"residual": next(steps)()}, 5, residual_below(1))
    assert trace == Trace({"residual": [2.0]}, 1, "non_finite")


def test_other_errors_are_not_swallowed():
    with pytest.raises(KeyError):
        iterate(lambda: {}["typo"], 5, residual_below(1))


@pytest.mark.parametrize(
    ("rule", "values", "n_iter"),
    [
        (objective_settled, [100, 50, 60, 59.9, 0], 4),
        (objective_settled, [-100, -100.5, 0], 2),
        (objective_stopped_falling, [100, 100, 50, 60, 0], 4),
        (objective_stopped_falling, [-1, -50, -100, -100.5, 0], 4),
    ],
)
def test_objective_rules_are_relative(rule, values, n_iter):
    trace = iterate(replay("objective", values), len(values), rule(0.01))
    assert (trace.n_iter, trace.stop_reason) == (n_iter, "converged")
