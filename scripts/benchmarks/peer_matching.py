"""Our solvers with a peer's settings, and from its start: how far apart are the results?

Each function takes the views and the peer's answer, and gives relative differences by name.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.preprocessing import normalize

import mvsub
from mvsub.methods.clustering import daimc, ee_imvc, nemo, pimvc
from mvsub.methods.clustering.observed import standardised_views, unit_views
from mvsub.numerics.arrays import Array
from mvsub.numerics.iteration import iterate, objective_settled, objective_steady
from mvsub.numerics.kernels import snf_kernel, squared_distances
from mvsub.views.views import Views

Answer = dict[str, Any]


def _difference(ours: Array, theirs: Array) -> float:
    return float(np.linalg.norm(ours - theirs) / np.linalg.norm(theirs))


def _coreg(views: Views, k: int, theirs: Answer) -> dict[str, float]:
    """Inner products, because eigenvectors are defined only up to sign."""
    model = mvsub.CoReg(n_clusters=k, lam=2.0, max_iter=9, tol=0.0, random_state=0)
    U, V = normalize(model.fit(views.matrices).embedding_), theirs["embedding"]
    return {"embedding": _difference(U @ U.T, V @ V.T)}


def _snf(views: Views, k: int, theirs: Answer) -> dict[str, float]:
    """The networks have other diagonals and scales, so each row's shares are compared."""
    kernels = np.array([snf_kernel(squared_distances(X), 20) for X in views.matrices])
    fused = mvsub.SNF(n_clusters=k).fit(views.matrices).affinity_, theirs["affinity"]
    shares = [normalize(W - np.diag(W.diagonal()), norm="l1") for W in fused]
    return {"kernels": _difference(kernels, theirs["kernels"]), "network": _difference(*shares)}


def _nemo(views: Views, k: int, theirs: Answer) -> dict[str, float]:
    counts = [round(n / 6) for n in views.present.sum(axis=0)]
    affinity = nemo.average_similarity(standardised_views(views), counts)
    return {"affinity": _difference(affinity, theirs["affinity"])}


def _daimc(views: Views, k: int, theirs: Answer) -> dict[str, float]:
    ((U, H, B),) = theirs["start"]
    state, observed = daimc.State(H, U, B), unit_views(views)
    iterate(lambda: daimc.step(state, observed, 1.0, 1.0), 30, objective_settled(1e-4))
    return {"embedding": _difference(state.H, theirs["embedding"])}


def _ee_imvc(views: Views, k: int, theirs: Answer) -> dict[str, float]:
    (bases, W), prior = theirs["start"]
    beta = np.full(len(views.matrices), len(views.matrices) ** -0.5)
    bases, W = (list(np.moveaxis(A, 2, 0)) for A in (bases, W))
    state = ee_imvc.State(prior, prior, bases, W, beta)
    iterate(lambda: ee_imvc.step(state, views.present, 1.0), 101, objective_settled(1e-4))
    return {"embedding": _difference(normalize(state.H), theirs["embedding"])}


def _pimvc(views: Views, k: int, theirs: Answer) -> dict[str, float]:
    observed = unit_views(views)
    state = pimvc.start(observed, k, 3)
    pairs = zip(state.P, theirs["start"], strict=True)
    state.P = [P * np.sign(np.vecdot(P.T, axes.T)) for P, axes in pairs]
    iterate(lambda: pimvc.step(state, observed, 1e5, 1.0), 100, objective_steady(1e-5, 4))
    return {"embedding": _difference(state.Y, theirs["embedding"])}


MATCHED: dict[str, Callable[[Views, int, Answer], dict[str, float]]] = {
    "CoReg": _coreg,
    "SNF": _snf,
    "NEMO": _nemo,
    "DAIMC": _daimc,
    "EEIMVC": _ee_imvc,
    "PIMVC": _pimvc,
}
