from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from datasets import paired_data
from mvsub import MismatchedPairing, SampleMask, UnalignedPairing, ViewImputer, ViewScaler
from mvsub.evaluation.draw import ProtocolError
from mvsub.evaluation.pairing import likely_partners, paired_with
from mvsub.evaluation.problems import Steps
from mvsub.evaluation.protocol import Protocol
from mvsub.evaluation.splits import NoSplit
from synthetic import links

DATA = paired_data(per_class=40)
ROWS = np.arange(DATA.n_samples)
CLEAN = Protocol(task="clustering", data=DATA, data_name="x", seed=0, split=NoSplit())
UNALIGNED = replace(CLEAN, pairing=UnalignedPairing(0.5))


@pytest.mark.parametrize(("rate", "count"), [(0, 0), (0.25, 30), (1, 120)])
def test_each_later_view_is_permuted_among_an_exact_count_of_rows(rate, count):
    partners, aligned = UnalignedPairing(rate)(DATA, np.random.default_rng(0))
    assert (~aligned).sum() == count
    assert (partners[:, 0] == ROWS).all()
    assert (partners[aligned] == ROWS[aligned, None]).all()
    assert (np.sort(partners, axis=0) == ROWS[:, None]).all()
    assert (partners[:, 1] != partners[:, 2]).sum() >= 0.8 * count


def test_mismatched_is_the_same_shuffle_untold():
    told, untold = UNALIGNED.trial(0), replace(CLEAN, pairing=MismatchedPairing(0.5)).trial(0)
    np.testing.assert_array_equal(np.hstack(told.problem.Xs), np.hstack(untold.problem.Xs))
    assert (told.problem.aligned.sum(), untold.problem.aligned) == (60, None)
    assert (UNALIGNED.draw(1).aligned != told.draw.aligned).any()


def test_rows_show_their_partners_and_carry_the_first_views_label():
    trial = UNALIGNED.trial(0)
    shown = trial.draw.partners[trial.samples]
    for X, clean, rows in zip(trial.problem.Xs, DATA.views, shown.T, strict=True):
        np.testing.assert_array_equal(X, clean[rows])
    np.testing.assert_array_equal(trial.truth, DATA.labels[shown[:, 0]])
    assert trial.corruption_rates == {"wrong_pairs": np.mean(np.ptp(shown, axis=1) > 0)}


@pytest.mark.parametrize("views", ["V2", 3, ["3"]])
def test_only_the_named_view_is_shuffled(views):
    partners, _ = MismatchedPairing(0.5, views)(DATA, np.random.default_rng(0))
    assert (partners != ROWS[:, None]).any(axis=0).tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("data", "views", "message"),
    [
        (DATA, "v0", "names the first view"),
        (DATA, ["v1", "sound"], "no view 'sound'. Choose from: v0, v1, v2"),
        (DATA.select_views(["v0"]), None, "two or more views"),
    ],
)
def test_views_that_cannot_be_shuffled_are_refused(data, views, message):
    with pytest.raises(ProtocolError, match=message):
        replace(CLEAN, data=data, pairing=UnalignedPairing(0.5, views)).draw(0)


def test_with_a_mask_each_row_keeps_its_gaps_and_the_first_view_that_it_has():
    masked = replace(CLEAN, mask=SampleMask(0.6))
    trial = replace(masked, pairing=UnalignedPairing(0.5)).trial(0)
    draw = trial.draw
    np.testing.assert_array_equal(draw.present, masked.draw(0).present)
    np.testing.assert_array_equal(draw.aligned, UNALIGNED.draw(0).aligned)
    assert (draw.partners[ROWS, draw.present.argmax(axis=1)] == ROWS).all()
    has_numbers = np.column_stack([np.isfinite(X).all(axis=1) for X in trial.problem.Xs])
    np.testing.assert_array_equal(has_numbers, trial.problem.present)


def test_a_graphs_columns_move_with_its_rows():
    data = replace(DATA, views=[*DATA.views[:2], sparse.csr_array(links(DATA.labels))], kinds=())
    trial = replace(UNALIGNED, data=data).trial(0)
    rows = trial.draw.partners[trial.samples, 2]
    assert (trial.problem.Xs[2] != data.views[2][np.ix_(rows, rows)]).nnz == 0


@pytest.mark.parametrize("kind", ["features", "counts", "graph"])
def test_pairing_again_finds_partners_of_the_same_class(kind):
    rng = np.random.default_rng(0)
    words = rng.poisson(rng.gamma(0.1, 3, (3, 200))[DATA.labels]).astype(float)
    second = {"features": DATA.views[1], "counts": sparse.csr_array(words)}
    Xs, kinds = [DATA.views[0], second.get(kind, links(DATA.labels))], ["features", kind]
    shuffle, aligned = UnalignedPairing(0.5)(DATA.select_views(["v0", "v1"]), rng)
    found = likely_partners(paired_with(Xs, kinds, shuffle), kinds, DATA.present[:, :2], aligned)
    assert (found[aligned] == ROWS[aligned, None]).all()
    assert (np.sort(found, axis=0) == ROWS[:, None]).all()
    assert np.mean(DATA.labels[shuffle[found[:, 1], 1]] == DATA.labels) > 0.95


def test_pairing_again_finds_the_very_partners_if_one_view_determines_the_other():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 10))
    Xs, kinds = [X, X @ rng.normal(size=(10, 30))], ["features"] * 2
    shuffle, aligned = UnalignedPairing(0.3)(DATA.select_views(["v0", "v1"]), rng)
    found = likely_partners(paired_with(Xs, kinds, shuffle), kinds, DATA.present[:, :2], aligned)
    np.testing.assert_array_equal(shuffle[found[:, 1], 1], ROWS)


def test_without_any_known_pair_the_rows_stay_as_they_are():
    problem = replace(CLEAN, pairing=UnalignedPairing(1)).trial(0).problem
    paired_again = problem.prepare(Steps(realign=True))
    np.testing.assert_array_equal(np.hstack(paired_again.Xs), np.hstack(problem.Xs))


def test_a_method_that_is_told_keeps_the_shuffled_rows_and_gets_everyones_fill():
    problem = replace(UNALIGNED, mask=SampleMask(0.4)).trial(0).problem
    scaled = problem.prepare(Steps(ViewScaler()))
    told, others = (
        problem.prepare(Steps(ViewScaler(), ViewImputer(strategy="regression"), realign=realign))
        for realign in (False, True)
    )
    assert (told.aligned is problem.aligned, others.aligned) == (True, None)
    for view, has in enumerate(problem.present.T):
        np.testing.assert_allclose(told.Xs[view][has], scaled.Xs[view][has], atol=1e-9)
        np.testing.assert_array_equal(told.Xs[view][~has], others.Xs[view][~has])
