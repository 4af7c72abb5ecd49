"""What all methods share, whatever their task."""

import warnings
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from mvsub.diagnostics.drift import Extent, extents, warn_if_far
from mvsub.methods.memory import available_bytes
from mvsub.methods.parameters import check_parameters
from mvsub.numerics.iteration import Trace
from mvsub.views.checking import check_views
from mvsub.views.names import as_names
from mvsub.views.schema import Schema
from mvsub.views.views import Views


class Method(BaseEstimator):
    """A scikit-learn estimator that belongs to one task.

    An iterative method also has `history_`, `n_iter_` and `stop_reason_` once it is fitted.
    """

    task: ClassVar[str]
    scalable_alternative: ClassVar[str]

    # Where the fitted samples lie, if the method takes new ones.
    extents_: list[Extent | None] | None = None

    def check_params(self) -> None:
        """Raise a ValueError if a parameter has the wrong type or is out of range."""
        check_parameters(type(self), self.get_params(deep=False))

    def memory_needed(self, n_samples: int, widths: Sequence[int]) -> float:
        """The peak bytes of a fit on views of these widths; 0 if it is of the data's own order."""
        return 0

    def check_memory(self, n_samples: int, widths: Sequence[int]) -> None:
        """Raise a MemoryError if a fit of this size would not fit in the free memory."""
        needed, available = self.memory_needed(n_samples, widths), available_bytes()
        if needed > available:
            raise MemoryError(
                f"{type(self).__name__} needs about {needed / 1e9:,.1f} GB for {n_samples:,} "
                f"samples, and {available / 1e9:,.1f} GB is free. Use "
                f"{self.scalable_alternative}, whose memory grows linearly, or fewer samples."
            )

    def _keep_trace(self, trace: Trace) -> None:
        self.history_ = trace.history
        self.n_iter_ = trace.n_iter
        self.stop_reason_ = trace.stop_reason
        if trace.stop_reason != "non_finite":
            return
        problem = f"{type(self).__name__} met non-finite values in iteration {trace.n_iter + 1}"
        cure = "Scale the data, for example to unit length, or lower the method's weights."
        if trace.n_iter == 0:
            raise FloatingPointError(f"{problem}. {cure}")
        warnings.warn(f"{problem} and stopped there. {cure}", ConvergenceWarning, stacklevel=2)


class PairedMethod(Method):
    """A method for paired views: a list or dict of matrices with a row per sample, or a MultiView.

    Attributes:
        schema_: What the fit saw of its views, to which new samples are matched.
        ids_: If views were DataFrames, the ids of the fitted samples, in the order of the results.
    """

    single_view: ClassVar[bool] = False
    handles_missing_views: ClassVar[bool] = False
    # If so, it reads `views.aligned`, and takes rows whose views may be of different samples.
    handles_unaligned: ClassVar[bool] = False
    # If so, it gets its views uncopied: see `check_views`.
    reads_in_batches: ClassVar[bool] = False

    ids_: NDArray[Any] | None = None

    def _training_views(self, Xs: Any, present: Any, aligned: Any = None) -> Views:
        self.check_params()
        return self._remembered(self._checked_views(Xs, present, aligned))

    def _checked_views(self, Xs: Any, present: Any, aligned: Any) -> Views:
        return check_views(
            Xs, present, aligned, lean=self.reads_in_batches, takes_gaps=self.handles_missing_views
        )

    def _remembered(self, views: Views) -> Views:
        """The views of a fit, once it is clear that they suit the method."""
        self._accepted(views)
        if not self.handles_unaligned and views.aligned is not None and not views.aligned.all():
            raise ValueError(
                f"{type(self).__name__} takes each row's views to belong to one sample, but "
                f"aligned is False for {(~views.aligned).sum()} rows. Pair those rows first, or "
                "use a method whose `handles_unaligned` is True."
            )
        if self.single_view and len(views.matrices) > 1:
            raise ValueError(
                f"{type(self).__name__} works on one view, but got {len(views.matrices)}. "
                "Fit it on each view in turn."
            )
        self.check_memory(views.n_samples, views.widths)
        self.schema_ = Schema.of(views)
        self.ids_ = _as_plain_array(views.ids)
        if hasattr(self, "predict"):
            self.extents_ = extents(views.matrices, views.present, views.kinds)
        return views

    def _new_views(self, Xs: Any, present: Any) -> Views:
        check_is_fitted(self)
        views = self._accepted(self.schema_.match(Xs, present, lean=self.reads_in_batches))
        if self.extents_:
            titles = [views.title(view) for view in range(len(views.matrices))]
            warn_if_far(self.extents_, views.matrices, views.present, titles)
        return views

    def _accepted(self, views: Views) -> Views:
        if not self.handles_missing_views and not views.present.all():
            raise ValueError(
                f"{type(self).__name__} needs complete views, but "
                f"{(~views.present).any(axis=1).sum()} samples have a missing view (a row of NaN "
                "or of zeros). Fill them first with mvsub.ViewImputer, or use "
                f"{self.scalable_alternative}, which takes missing views. If the zeros are data, "
                f"{views.rules.cure('zero_rows', 'keep')}."
            )
        return views

    def _check_neighbours(self, n_samples: int, n_neighbors: int) -> None:
        """An adaptive graph needs the sample itself, its neighbours and one more."""
        if n_samples < n_neighbors + 2:
            raise ValueError(
                f"{type(self).__name__} with n_neighbors={n_neighbors} needs at least "
                f"{n_neighbors + 2} samples, but got {n_samples}. Lower n_neighbors."
            )


def _as_plain_array(ids: Any) -> NDArray[Any] | None:
    """Numbers, or else text, which a saved model can hold."""
    if ids is None:
        return None
    return np.asarray(ids) if ids.dtype.kind in "iuf" else np.array(as_names(ids))
