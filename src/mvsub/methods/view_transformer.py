"""The base class of the steps that come before a method for paired views."""

from typing import Any, ClassVar, Self

from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from mvsub.methods.memory import explaining_memory
from mvsub.methods.parameters import check_parameters
from mvsub.numerics.arrays import Matrix
from mvsub.views.checking import check_views
from mvsub.views.schema import Schema
from mvsub.views.views import Views


class ViewTransformer(TransformerMixin, BaseEstimator):
    """Maps paired views to paired views, and passes on what is known about them.

    A subclass implements `_fit` and `_transform`.

    Attributes:
        schema_: What the fit saw of its views, to which new samples are matched.
    """

    tasks: ClassVar[tuple[str, ...]] = ("semi_supervised", "clustering")

    def fit(self, Xs: Any, y: Any = None, present: Any = None) -> Self:
        """Learn from (n_samples, n_features) views. y is not used."""
        self._fitted_views(Xs, present)
        return self

    def transform(self, Xs: Any, present: Any = None) -> list[Matrix]:
        """One matrix for each view. A missing view is NaN in a dense one."""
        check_is_fitted(self)
        with explaining_memory(self, Xs):
            return self._transform(self.schema_.match(Xs, present)).as_list()

    def fit_transform(self, Xs: Any, y: Any = None, present: Any = None) -> list[Matrix]:
        """Fit, and transform the same samples."""
        views = self._fitted_views(Xs, present)
        with explaining_memory(self, Xs):
            return self._transform(views.handled()).as_list()

    def _fitted_views(self, Xs: Any, present: Any) -> Views:
        check_parameters(type(self), self.get_params(deep=False))
        with explaining_memory(self, Xs):
            views = check_views(Xs, present)
            self._fit(views)
            self.schema_ = Schema.of(views)
        return views

    def _fit(self, views: Views) -> None:
        raise NotImplementedError

    def _transform(self, views: Views) -> Views:
        """`dataclasses.replace(views, ...)` with new matrices, and new kinds if they change."""
        raise NotImplementedError
