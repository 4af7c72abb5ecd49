import numpy as np
import pytest
from scipy import sparse

from mvsub.views.kinds import infer_kind, is_mostly_zero, settle_kinds

RNG = np.random.default_rng(0)
FEATURES, WORDS = RNG.normal(size=(60, 60)), RNG.poisson(0.15, size=(60, 60)).astype(float)
DIRECTED = WORDS * (1 - np.eye(60))
CASES = {
    "measurements": (FEATURES[:, :7], "features"),
    "as many measurements as samples": (FEATURES, "features"),
    "the same in tiny units": (1e-12 * FEATURES, "features"),
    "words": (WORDS[:, :50], "counts"),
    "tf-idf": (0.37 * WORDS[:, :50], "counts"),
    "as many words as documents": (WORDS, "counts"),
    "links": (WORDS + WORDS.T, "graph"),
    "directed links": (DIRECTED, "graph"),
    "directed links with loops": (DIRECTED + np.eye(60), "graph"),
    "a kernel": (FEATURES @ FEATURES.T, "graph"),
}


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array], ids=["dense", "sparse"])
@pytest.mark.parametrize("case", CASES)
def test_the_rule_ignores_storage_and_absent_samples(case, store):
    X, kind = CASES[case]
    assert infer_kind(store(X)) == kind
    present = np.arange(60) % 3 == 0
    assert infer_kind(store(np.where(present[:, None], X, 0)), present) == kind


def test_text_stays_text_after_imputation():
    counts = WORDS[:50, :40].copy()
    counts[:20] = counts[20:].mean(axis=0)
    assert is_mostly_zero(counts)
    assert not is_mostly_zero(counts[:30])


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        (None, ("features", "counts")),
        ("counts", ("counts", "counts")),
        (["graph", None], ("graph", "counts")),
        ({"b": "features"}, ("features", "features")),
        (["graph"], "lists 1 for 2 views"),
        (["text", None], "holds 'text'"),
        ({"c": "graph"}, "view 'c'.*a, b"),
        ("graph", "view b a graph.*60×50"),
    ],
)
def test_a_choice_overrides_the_rule_or_is_refused(choice, expected):
    arguments = [FEATURES, WORDS[:, :50]], np.ones((60, 2), dtype=bool), choice, ("a", "b")
    if isinstance(expected, tuple):
        assert settle_kinds(*arguments) == expected
    else:
        with pytest.raises(ValueError, match=expected):
            settle_kinds(*arguments)
