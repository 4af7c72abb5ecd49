"""The variables of DSS-MSC's solver. Samples are columns, and multipliers are kept as Y/μ."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mvsub.numerics.arrays import Array
from mvsub.numerics.latent_solves import Complement, solves_directly
from mvsub.numerics.spectral import coefficient_affinity
from mvsub.numerics.thin_product import ThinProduct
from mvsub.numerics.warm_threshold import WarmThreshold

_FIRST_MU = 1e-4
# The relative accuracy asked of the iterative inner solves, by bytes per number.
_LATENT_ACCURACY = {4: 1e-4, 8: 1e-10}
_THRESHOLD_ACCURACY = {4: 1e-3, 8: 1e-10}
# Conjugate gradients may also stop once their step is below this share of the B_v that they update,
# but not before this μ: the errors of the first iterations grow several times more than later ones.
_SLACK, _SLACK_FROM_MU = {4: 1e-3, 8: 0.0}, 0.01


@dataclass
class ViewState:
    """What belongs to one view. Z and U3 are n×n; the others but X have the rows of B."""

    X: Array
    B: Array  # [H; H_v]
    PX: Array
    E1: Array
    E2: Array
    U1: Array
    U2: Array
    Z: Array  # Z_v
    U3: Array
    complement: Complement  # T_v = I − Z − Z_v
    BT: Array  # B·T_v, which the Z steps give for free
    axes: Array | None = None  # if the view is narrow, B holds axesᵀ·H_v in place of H_v
    # Z_v and U³ with all their n columns, while the solver works in a span.
    full_Z: ThinProduct | None = None
    full_U3: ThinProduct | None = None

    def restored(self, R: Array) -> Array:
        """A matrix with the rows of B, in the paper's latent features."""
        if self.axes is None:
            return R
        n_shared = len(R) - self.axes.shape[1]
        return np.vstack([R[:n_shared], self.axes @ R[n_shared:]])

    def error_input(self) -> Array:
        """[P_vX_v − B_v + U¹; B_vT_v + U²]."""
        return np.vstack([self.PX - self.B + self.U1, self.BT + self.U2])


@dataclass
class State:
    """The views' variables and the shared ones."""

    views: list[ViewState]
    n_shared: int  # D, the rows of H on top of each B
    Z: Array
    Uz: Array
    scratch: Array
    threshold: WarmThreshold
    accuracy: float
    mu: float = _FIRST_MU
    span: Array | None = None  # the basis that the variables are expressed in, if any

    @property
    def n_specific(self) -> int:
        first = self.views[0]
        return len(first.B) - self.n_shared if first.axes is None else len(first.axes)

    @property
    def slack(self) -> float:
        return _SLACK[self.Z.itemsize] if self.mu >= _SLACK_FROM_MU else 0.0

    @property
    def H(self) -> Array:
        return self.views[0].B[: self.n_shared]

    def affinity(self) -> Array:
        """W = (1/V)·Σ_v (|Z + Z_v| + |Z + Z_v|ᵀ)."""
        total = np.zeros(self.Z.shape)
        for view in self.views:
            total += np.abs(self.Z + view.Z)
        return coefficient_affinity(total / len(self.views))


def random_start(
    n_samples: int, n_views: int, n_shared: int, n_specific: int, rng: np.random.RandomState
) -> tuple[Array, list[Array]]:
    """H and each H_v, uniform on [0, 1)."""
    H = rng.random_sample((n_shared, n_samples))
    return H, [rng.random_sample((n_specific, n_samples)) for _ in range(n_views)]


def initial_state(Xs: Sequence[Array], H: Array, Hs: Sequence[Array], dtype: str) -> State:
    """Everything but H and the H_v starts at zero.

    The first P_v puts the columns of H_v in the range of H_v·X_vᵀ, and no step takes them out. So
    a view with fewer features than H_v has rows needs only that many.
    """
    n, itemsize = H.shape[1], np.dtype(dtype).itemsize

    def view_state(X: Array, Hv: Array) -> ViewState:
        axes = None
        if len(X) < len(Hv):
            axes = np.linalg.qr(Hv @ X.T)[0]
            Hv, axes = axes.T @ Hv, axes.astype(dtype)
        B = np.vstack([H, Hv], dtype=dtype)
        PX, E1, E2, U1, U2 = (np.zeros_like(B) for _ in range(5))
        Z, U3 = (np.zeros((n, n), dtype) for _ in range(2))
        T = Complement(np.eye(n, dtype=dtype))
        return ViewState(X.astype(dtype), B, PX, E1, E2, U1, U2, Z, U3, T, B.copy(), axes)

    views = [view_state(X, Hv) for X, Hv in zip(Xs, Hs, strict=True)]
    Z, Uz, scratch = (np.zeros((n, n), dtype) for _ in range(3))
    return State(views, len(H), Z, Uz, scratch, new_threshold(Z.dtype), _LATENT_ACCURACY[itemsize])


def new_threshold(dtype: np.dtype) -> WarmThreshold:
    """The operator of the J step."""
    return WarmThreshold(_THRESHOLD_ACCURACY[dtype.itemsize])


def peak_bytes(n: int, widths: Sequence[int], n_latent: int, dtype: str) -> float:
    """The state, the temporaries of a step, and a full decomposition in double precision."""
    itemsize = np.dtype(dtype).itemsize
    per_view = 4 if solves_directly(n, _LATENT_ACCURACY[itemsize]) else 3
    squares = itemsize * (per_view * len(widths) + 4) + 8 * 5
    data = sum((8 + itemsize) * min(width, n) for width in widths)
    return squares * n**2 + (data + 16 * itemsize * n_latent * len(widths)) * n
