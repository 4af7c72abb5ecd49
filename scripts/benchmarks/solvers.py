"""Every iterative method beside its literal transcription, on the same input."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

import mvsub
from benchmarks import inputs
from benchmarks.flops import product_flops
from benchmarks.inputs import Input
from benchmarks.measuring import gemm_rate, peak_gb, seconds
from literal import (
    amgl,
    clrs,
    dss_msc,
    fish_mml,
    imsl,
    latlrr,
    lmsc,
    lrcs,
    lrr,
    mlan,
    mvar,
    rmsl,
    smcc,
)
from literal.operators import polar, unit
from mvsub.numerics.arrays import Array

Literal = Callable[[Input, int], object]
P = 100
COLUMNS = (
    "Method",
    "Input",
    "Iterations",
    "Fit, s",
    "Literal, s",
    "Ratio",
    "Peak, GB",
    "Growth",
    "Of GEMM limit",
)


@dataclass(frozen=True)
class Case:
    """`sampled` holds two iteration counts; the literal time is then extrapolated from them."""

    method: Any
    data: str
    literal: Literal | None
    sampled: tuple[int, int] | None = None
    # The literal run's length, where the fast solver stops earlier than the authors' program.
    iterations: int | None = None
    count_flops: bool = False


def _rng() -> np.random.RandomState:
    return np.random.RandomState(0)


def _by_pose(data: Input) -> list[Array]:
    assert data.poses is not None
    return [data.dense[0][data.poses == pose].T for pose in np.unique(data.poses)]


def _imsl(**options: Any) -> Literal:
    def run(data: Input, k: int) -> object:
        assert data.poses is not None
        start = polar(_rng().normal(size=(data.Xs[0].shape[1], P)))
        return imsl.imsl(data.dense[0], data.labels, data.poses, start, k, **options)

    return run


def _lrcs(data: Input, k: int) -> object:
    return lrcs.lrcs(_by_pose(data), lrcs.principal_start(_by_pose(data), P), k)


def _rmsl(data: Input, k: int) -> object:
    assert data.poses is not None
    return rmsl.rmsl(
        data.dense[0].T, data.labels, data.poses, _rng().rand(data.Xs[0].shape[1], P), k
    )


def _clrs(data: Input, k: int) -> object:
    assert data.poses is not None
    labels = data.labels[np.argsort(data.poses, kind="stable")]
    return clrs.clrs(_by_pose(data), labels, clrs.random_start(_by_pose(data), P, _rng()), k)


def _dss_msc(data: Input, k: int) -> object:
    H, *Hs = (_rng().rand(rows, len(data.labels)) for rows in [30] + [80] * len(data.Xs))
    return dss_msc.dss_msc([unit(X.T) for X in data.dense], H, Hs, max_iter=k)


def _lmsc(data: Input, k: int) -> object:
    X = np.vstack([unit(X.T) for X in data.dense])
    return lmsc.lmsc(X, _rng().rand(100, X.shape[1]), max_iter=k)


def _labelled(solver: Callable[..., object]) -> Literal:
    return lambda data, k: solver(data.dense, data.labels, max_iter=k)


def _clustered(solver: Callable[..., object]) -> Literal:
    return lambda data, k: solver(data.dense, n_clusters=len(set(data.truth)), max_iter=k)


CASES = {
    "IMSL": Case(mvsub.IMSL(), "task1", _imsl(), (0, 2), count_flops=True),
    "IMSL from μ = 0.1": Case(mvsub.IMSL(mu=0.1), "task1", _imsl(mu=0.1), (0, 2)),
    "IMSL, five poses": Case(mvsub.IMSL(), "task9", None),
    "Stable IMSL": Case(mvsub.StableIMSL(), "task1", _imsl(stable=True), (0, 2)),
    "LatLRR": Case(
        mvsub.LatLRR(), "task1", lambda data, k: latlrr.latlrr(data.dense[0].T, k), (2, 8)
    ),
    "LRCS": Case(mvsub.LRCS(), "task1", _lrcs, (1, 3)),
    "RMSL": Case(mvsub.RMSL(), "task1", _rmsl, (1, 3)),
    "CLRS": Case(mvsub.CLRS(), "task1", _clrs, (1, 3)),
    "SMCC": Case(mvsub.SMCC(), "hw", _labelled(smcc.smcc)),
    "AMGL": Case(mvsub.AMGL(), "hw", _labelled(amgl.amgl)),
    "MLAN": Case(mvsub.MLAN(), "hw", _labelled(mlan.mlan)),
    "MVAR": Case(mvsub.MVAR(), "hw", _labelled(mvar.mvar), (1, 3)),
    "FISH-MML": Case(mvsub.FISHMML(), "hw", _labelled(fish_mml.fish_mml)),
    "DSS-MSC": Case(mvsub.DSSMSC(n_clusters=5), "bbcsport", _dss_msc, None, 100, count_flops=True),
    "DSS-MSC, float64, no early stop": Case(
        mvsub.DSSMSC(n_clusters=5, dtype="float64", change_tol=0), "bbcsport", _dss_msc, (5, 15)
    ),
    "DSS-MSC, six views": Case(mvsub.DSSMSC(n_clusters=10), "hw", None),
    "LMSC": Case(mvsub.LMSC(n_clusters=5), "bbcsport", _lmsc, (2, 8)),
    "LRR": Case(
        mvsub.LRR(n_clusters=5),
        "bbcsport",
        lambda data, k: lrr.lrr(unit(data.dense[0].T), max_iter=k),
        (2, 8),
    ),
    "AMGL clustering": Case(
        mvsub.AMGLClustering(n_clusters=10), "hw", _clustered(amgl.amgl), (1, 3)
    ),
    "MLAN clustering": Case(
        mvsub.MLANClustering(n_clusters=10), "hw", _clustered(mlan.mlan), (1, 3)
    ),
}


def measure(name: str) -> dict[str, str]:
    """One row of the table."""
    case = CASES[name]
    data, method = inputs.named(case.data), case.method.set_params(random_state=0)
    half = seconds(lambda: data.half().fit(method))
    fast = seconds(lambda: data.fit(method), enough=5)
    row = {
        "Method": name,
        "Input": f"{case.data}, n = {len(data.labels)}",
        "Iterations": str(method.n_iter_),
        "Fit, s": f"{fast:.2f}",
        "Peak, GB": f"{peak_gb():.2f}",
        "Growth": f"n^{math.log2(fast / half):.1f}",
    }
    if case.literal is not None:
        slow = _literal_seconds(case.literal, case.sampled, data, case.iterations or method.n_iter_)
        source = f" (from {case.sampled[1]})" if case.sampled else ""
        row |= {"Literal, s": f"{slow:.1f}{source}", "Ratio": f"{slow / fast:.1f}×"}
    if case.count_flops:
        rate = gemm_rate(getattr(method, "dtype", "float64"))
        flops = product_flops(lambda: data.fit(method))
        row["Of GEMM limit"] = (
            f"{flops / rate / fast:.0%} ({flops / 1e9:.0f} GFLOP at {rate / 1e9:.0f}/s)"
        )
    return row


def _literal_seconds(
    literal: Literal, sampled: tuple[int, int] | None, data: Input, total: int
) -> float:
    if sampled is None:
        return seconds(lambda: literal(data, total), enough=0)
    few, more = sampled
    first, second = (seconds(partial(literal, data, k), enough=0) for k in sampled)
    return first + (second - first) / (more - few) * (total - few)
