"""A graph's columns go wherever its rows go, and kinds reach the method, in every layer."""

from dataclasses import replace
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.preprocessing import FunctionTransformer

from datasets import paired_data
from mvsub import AutoClassifier, Clusterer, DataError, ViewImputer, ViewScaler, load
from mvsub.evaluation.masks import SampleMask
from mvsub.evaluation.problems import Steps
from mvsub.evaluation.protocol import Protocol
from mvsub.evaluation.splits import NoSplit
from mvsub.numerics.arrays import dense
from synthetic import few_labels, links

BASE = paired_data(widths=(6, 4))
GRAPH = links(BASE.labels)
stored = pytest.mark.parametrize("store", [np.asarray, sparse.csr_array], ids=["dense", "sparse"])


def with_graph(graph=GRAPH):
    return replace(BASE, views=[graph, BASE.views[1]], kinds=())


def trial(data, mask=None):
    protocol = Protocol(task="clustering", data=data, data_name="", seed=0, split=NoSplit())
    return replace(protocol, mask=mask).trial(0)


def spoiled(absent, value):
    graph = GRAPH.copy()
    graph[absent], graph[:, absent] = 7, value
    return graph


class Witness(Clusterer):
    n_clusters, random_state = 3, 0
    handles_missing_views: ClassVar[bool] = True

    def _fit(self, views, rng):
        self.views_ = views
        return np.zeros(views.n_samples, dtype=int)


def witnessed(problem, steps=None):
    problem.prepare(steps or Steps()).solve(method := Witness())
    return method.views_


@stored
def test_the_runner_shuffles_both_axes(store):
    shuffled = trial(with_graph(store(GRAPH)))
    views, order = witnessed(shuffled.problem), shuffled.draw.order
    assert views.kinds == ("graph", "features")
    np.testing.assert_array_equal(dense(views.matrices[0]), GRAPH[np.ix_(order, order)])


@stored
@pytest.mark.parametrize("impute", [None, "mean", "regression"])
def test_a_masked_sample_reaches_no_method_through_its_row_or_column(store, impute):
    data, mask = with_graph(store(GRAPH)), SampleMask(0.5)
    absent = ~trial(data, mask).draw.present[:, 0]
    other = replace(data, views=[store(spoiled(absent, 5)), data.views[1]])
    steps = Steps(ViewScaler(), impute and ViewImputer(strategy=impute))
    first, second = (witnessed(trial(each, mask).problem, steps) for each in (data, other))
    assert absent.any()
    assert first.kinds == ("graph", "features")
    np.testing.assert_equal(*([*map(dense, views.matrices)] for views in (first, second)))


@stored
@pytest.mark.parametrize("value", [5, np.nan])
def test_present_hides_the_column_in_a_fit_and_from_new_samples(store, value):
    present = np.c_[np.arange(60) % 5 > 0, np.ones(60, dtype=bool)]
    found = []
    for graph in (GRAPH, spoiled(~present[:, 0], value)):
        Xs = [store(graph), BASE.views[1]]
        model = AutoClassifier().fit(Xs, few_labels(BASE.labels), present=present)
        found.append([model.label_scores_, model.predict_proba([X[1:5] for X in Xs])])
    np.testing.assert_equal(*found)
    with pytest.raises(ValueError, match="column for each fitted sample"):
        model.predict([GRAPH[:5, :5], BASE.views[1][:5]])


def test_an_overridden_kind_reaches_the_method_through_every_step():
    class Doubling(FunctionTransformer):
        def fit_transform(self, Xs, present):
            return [2 * X for X in Xs]

    data = with_graph().with_kinds(["features", "counts"])
    problem = trial(data, SampleMask(0.5)).problem
    assert witnessed(problem, Steps(Doubling(), ViewImputer())).kinds == ("features", "counts")
    assert witnessed(problem, Steps(None, ViewImputer(), view=1)).kinds == ("counts",)
    assert Witness().fit(data.views).views_.kinds == ("features", "counts")
    assert isinstance(problem.Xs, list)


def test_only_an_overridden_kind_changes_the_checksum():
    data = with_graph()
    assert data.with_kinds({"v0": "graph"}).checksum == data.checksum
    assert data.with_kinds({"v0": "counts"}).checksum != data.checksum


def test_kinds_follow_the_views_that_are_selected_or_replaced():
    data = with_graph()
    assert data.select_views(["v1", "v0"]).kinds == ("features", "graph")
    assert replace(data, views=[GRAPH[:, :50], data.views[1]]).kinds == ("counts", "features")
    with pytest.raises(DataError, match="lists 1 for 2 views"):
        replace(data, kinds=("graph",))


def test_a_sample_that_the_loader_drops_loses_its_column(tmp_path):
    features, graph, kept = BASE.views[1].copy(), GRAPH.copy(), np.arange(60) != 3
    features[3, 0] = graph[8] = graph[:, 8] = np.nan
    np.savez(tmp_path / "a.npz", X1=graph, X2=features)
    data = load(tmp_path / "a.npz", bad_cells="drop")
    graph[np.arange(60) != 8, 8] = 0
    assert data.kinds == ("graph", "features")
    np.testing.assert_array_equal(data.views[0], graph[np.ix_(kept, kept)])
    assert load(tmp_path / "a.npz", bad_cells="zero", kinds={"X1": "counts"}).kinds[0] == "counts"
    with pytest.raises(DataError, match=r"dataset\.kinds makes view X2 a graph"):
        load(tmp_path / "a.npz", kinds="graph", bad_cells="zero")


@pytest.mark.parametrize("is_headed_by_ids", [True, False])
def test_a_table_of_links_is_lined_up_with_the_other_tables(tmp_path, is_headed_by_ids):
    ids = pd.Index([f"S-{row}" for row in range(60)], name="id")
    pd.DataFrame(BASE.views[1], ids, [*"abcd"]).to_csv(tmp_path / "a.csv")
    order = np.random.default_rng(0).permutation(np.arange(1, 60))
    table = pd.DataFrame(GRAPH, ids, ids).iloc[order, order]
    table = table.iloc[:, ::-1] if is_headed_by_ids else table.add_prefix("to_")
    table.to_csv(tmp_path / "b.csv")
    data = load(tmp_path)
    assert (data.ids, data.kinds) == (tuple(ids), ("features", "graph"))
    np.testing.assert_array_equal(data.views[1][1:], np.c_[np.zeros(59), GRAPH[1:, 1:]])
