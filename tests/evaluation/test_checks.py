"""A user's own mask, pairing and noise."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from datasets import paired_data, unpaired_data
from mvsub import NoSplit, PerClassAndView, SampleMask
from mvsub.evaluation.draw import ProtocolError
from mvsub.evaluation.protocol import Protocol

DATA = paired_data(widths=(4, 3))
ROWS = np.arange(60)
PAIRED = Protocol(task="clustering", data=DATA, data_name="x", seed=0, split=NoSplit())
UNPAIRED = Protocol(
    task="recognition", data=unpaired_data(), data_name="x", seed=0, split=PerClassAndView(3)
)


def returning(value):
    return lambda data, rng: value


def test_a_mask_may_depend_on_the_data_and_cannot_spoil_it():
    def hide_first_class(data, rng):
        data.present[data.labels == 0, 1] = False
        return data.present.astype(int)

    trial = replace(PAIRED, mask=hide_first_class).trial(0)
    assert DATA.present.all()
    np.testing.assert_array_equal(np.isnan(trial.problem.Xs[1]).all(axis=1), trial.truth == 0)


def test_a_noise_that_writes_into_its_input_spoils_neither_the_data_nor_the_mask():
    def overwrite(data, rng):
        for X in data.views:
            X[:] = 7
        return [sparse.csr_array(X) for X in data.views]

    replace(PAIRED, noise=overwrite).trial(0)
    assert not any((X == 7).any() for X in DATA.views)
    problem = replace(PAIRED, mask=SampleMask(0.5), noise=overwrite).trial(0).problem
    np.testing.assert_array_equal(problem.Xs[0][:, 0], np.where(problem.present[:, 0], 7, np.nan))


def test_recognition_takes_a_mask_of_the_training_samples_and_a_noise_of_all():
    clean = UNPAIRED.trial(0).problem
    own = {"mask": lambda data, rng: data.labels > 0, "noise": lambda data, rng: data.X + 1}
    problem = replace(UNPAIRED, **own).trial(0).problem
    np.testing.assert_array_equal(problem.X, clean.X[clean.labels > 0] + 1)
    np.testing.assert_array_equal(problem.queries, clean.queries + 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mask": returning(np.ones(60))}, r"shape \(60, 2\).* returned an array of shape \(60,\)"),
        ({"mask": returning(np.full((60, 2), 0.5))}, "true for what stays"),
        ({"mask": returning(np.c_[ROWS >= 0, ROWS < 0])}, "No sample is left with the view v1"),
        ({"pairing": returning(np.c_[ROWS, ROWS])}, r"must return \(partners, aligned\)"),
        ({"pairing": returning((np.c_[ROWS, ROWS + 1], None))}, "from 0 to 59"),
        ({"pairing": returning((np.c_[ROWS[::-1], ROWS], None))}, "first view in place"),
        ({"pairing": returning((np.c_[ROWS, ROWS[::-1]], ROWS > 5))}, "false for each row"),
        (
            {"pairing": returning((np.c_[ROWS, ROWS[::-1]], None)), "mask": SampleMask(0.5)},
            "moves a missing view",
        ),
        ({"noise": returning(None)}, r"list of matrices .* returned None"),
        ({"noise": returning([X[1:] for X in DATA.views])}, r"shapes \[\(59, 4\), \(59, 3\)\]"),
        ({"noise": returning([X * np.nan for X in DATA.views])}, "NaN or infinite values into"),
        ({"noise": lambda X, low_and_high, rng: X}, r"TypeError.* called as noise\(data, rng\)"),
    ],
)
def test_a_result_that_cannot_be_applied_is_refused(options, message):
    with pytest.raises(ProtocolError, match=message):
        replace(PAIRED, **options).trial(0)


def test_a_noise_for_paired_views_is_refused_in_recognition():
    with pytest.raises(ProtocolError, match=r"of the shape of data\.X"):
        replace(UNPAIRED, noise=lambda data, rng: [data.X]).trial(0)
