import numpy as np
import pytest
from scipy import stats

from made_up_records import cell
from mvsub.report.cells import gather
from mvsub.report.figures.comparisons import cliques
from mvsub.report.significance import (
    compare,
    corrected_t_test,
    holm,
    rank_test,
)
from mvsub.report.tables.rankings import rank

A, B = [0.81, 0.84, 0.79, 0.88, 0.83], [0.78, 0.83, 0.80, 0.82, 0.79]


def test_without_a_split_the_test_is_the_paired_t_test():
    cells = gather(cell("a", A, {"split": "none"}) + cell("b", B, {"split": "none"}))
    assert compare(*cells, "accuracy").p_value == pytest.approx(stats.ttest_rel(A, B).pvalue)


def test_overlapping_splits_shrink_t_by_nadeau_and_bengios_factor():
    cells = gather(cell("a", A, n_train=50, n_test=150) + cell("b", B, n_train=50, n_test=150))
    t = stats.ttest_rel(A, B).statistic / np.sqrt(1 + 5 * 3)
    assert compare(*cells, "accuracy").p_value == pytest.approx(2 * stats.t.sf(t, 4))


def test_repeats_are_paired_by_number_when_one_is_missing():
    records = cell("a", [None, *A[1:]], {"split": "none"}) + cell("b", B, {"split": "none"})
    expected = stats.ttest_rel(A[1:], B[1:]).pvalue
    assert compare(*gather(records), "accuracy").p_value == pytest.approx(expected)


@pytest.mark.parametrize("settings", [{"seed": 1}, {"noise": "pixels"}, {"mask": "cells"}])
def test_different_problems_are_not_paired(settings):
    assert compare(*gather(cell("a", A) + cell("b", B, settings)), "accuracy") is None


def test_differences_without_spread():
    assert corrected_t_test([0, 0, 0], 1) == 1
    assert corrected_t_test([0.25, 0.25], 1) == 0


def test_one_difference_repeated_is_no_evidence():
    assert compare(*gather(cell("a", [0.97] * 5) + cell("b", [0.95] * 5)), "accuracy") is None


def test_holm_on_a_worked_case():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]


@pytest.mark.parametrize("k", [2, 3, 7])
def test_friedmans_statistic_equals_its_definition_with_ties(k):
    scores = np.random.default_rng(k).integers(4, size=(9, k)).astype(float)
    centred = np.sign(scores[:, None, :] - scores[:, :, None]).sum(axis=2) / 2
    statistic = (k - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum()
    found = rank_test(scores + 1e-13 * np.arange(k))
    assert found.average_ranks == pytest.approx(centred.mean(axis=0) + (k + 1) / 2)
    assert found.statistic == pytest.approx(statistic)
    assert found.p_value == pytest.approx(stats.chi2.sf(statistic, k - 1))


def test_methods_that_all_tie_do_not_differ():
    assert rank_test(np.ones((3, 2))).p_value == 1


def test_the_critical_difference_of_four_methods_on_fourteen_problems():
    # Nemenyi's q at 0.05 is 2.569 for four methods.
    expected = 2.569 * np.sqrt(4 * 5 / (6 * 14))
    assert rank_test(np.ones((14, 4))).critical_difference == pytest.approx(expected, rel=1e-4)


def test_bars_join_the_longest_runs_within_the_critical_difference():
    assert cliques([1, 1.5, 2.2, 2.4, 5], 1.3) == [(0, 2), (1, 3)]


def test_a_method_without_a_score_on_some_problem_is_named_and_not_ranked():
    scores = {"a": (0.9, 0.3), "b": (0.8, 0.2), "c": (1.0, None)}
    records = [
        record
        for method, pair in scores.items()
        for dataset, score in zip(("hw", "orl"), pair, strict=True)
        for record in cell(method, [score], {"dataset": dataset})
    ]
    ranking = rank(gather(records), "accuracy")
    assert ranking.best_first() == [("A", 1), ("B", 2)]
    assert ranking.notes == ["Left out, for lack of a score on some problem: C."]
