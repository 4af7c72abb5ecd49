import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mvsub.diagnostics.associations import associations

GROUPS = np.arange(120) % 4


def by_column(**columns):
    return {each.column: each for each in associations(pd.DataFrame(columns), GROUPS)}


def test_columns_are_ranked_by_how_closely_they_follow_the_groups():
    rng = np.random.default_rng(0)
    found = by_column(
        noise=rng.normal(size=120),
        age=GROUPS + 2 * rng.normal(size=120),
        site=np.array(list("abcd"))[GROUPS],
    )
    assert list(found) == ["site", "age", "noise"]
    assert found["site"].effect == pytest.approx(1)
    assert found["age"].p_value < 0.01 < found["noise"].p_value


def test_the_p_values_are_scipys_corrected_for_the_number_of_columns():
    rng = np.random.default_rng(1)
    age, ill = rng.normal(GROUPS, 5), rng.random(120) < 0.35 + 0.1 * GROUPS
    raw = [
        stats.kruskal(*age.reshape(-1, 4).T).pvalue,
        stats.chi2_contingency(pd.crosstab(ill, GROUPS)).pvalue,
    ]
    found = by_column(age=age, ill=ill)
    expected = stats.false_discovery_control(raw)
    np.testing.assert_allclose([found["age"].p_value, found["ill"].p_value], expected)


def test_many_small_levels_are_not_taken_for_a_strong_effect():
    rng = np.random.default_rng(0)
    family = rng.permutation(np.arange(120) // 3).astype(str)
    plain = stats.contingency.association(pd.crosstab(family, GROUPS))
    (found,) = by_column(family=family).values()
    assert found.effect < 0.25 < 0.5 < plain
    assert found.p_value > 0.05


def test_numbers_that_are_codes_are_read_as_levels():
    # The groups have equal mean ranks, so only the levels tell them apart.
    codes = np.where(np.arange(120) < 60, GROUPS, 7 - GROUPS)
    found = by_column(plate=codes)["plate"]
    assert (found.reading, found.p_value < 0.001) == ("levels", True)


def test_gaps_dates_and_columns_that_say_nothing():
    found = by_column(
        id=[f"s{row}" for row in range(120)],
        constant=1,
        empty=np.nan,
        one_group=np.where(GROUPS == 0, np.arange(120), np.nan),
        stage=pd.Categorical(np.where(np.arange(120) < 20, None, np.array(list("aabb"))[GROUPS])),
        count=pd.array([None, *(100 * GROUPS + np.arange(120) // 4)[1:]], dtype="Int64"),
        day=pd.to_datetime(100 * GROUPS + np.arange(120) // 4, unit="D"),
    )
    assert {name: each.n_samples for name, each in found.items()} == {
        "stage": 100,
        "count": 119,
        "day": 120,
    }
    assert min(each.effect for each in found.values()) > 0.95
