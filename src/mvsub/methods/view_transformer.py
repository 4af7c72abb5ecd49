"""The base class of the steps that come before a method for paired views."""

from typing import Any, ClassVar, Self

from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from mvsub.methods.parameters import check_parameters
from mvsub.numerics.arrays import Matrix
from mvsub.views.views import Layout, Views, check_new_views, check_views


class ViewTransformer(TransformerMixin, BaseEstimator):
    """Maps paired views to paired views, and passes on what is known about them.

    A subclass implements `_fit` and `_transform`.
    """

    tasks: ClassVar[tuple[str, ...]] = ("semi_supervised", "clustering")

    view_layout_: Layout | None = None

    def fit(self, Xs: Any, y: Any = None, present: Any = None) -> Self:
        check_parameters(type(self), self.get_params(deep=False))
        views = check_views(Xs, present)
        self._fit(views)
        self.view_widths_, self.view_layout_ = views.widths, views.layout()
        return self

    def transform(self, Xs: Any, present: Any = None) -> list[Matrix]:
        check_is_fitted(self)
        views = check_new_views(Xs, present, self.view_widths_, self.view_layout_)
        return self._transform(views).as_list()

    def fit_transform(self, Xs: Any, y: Any = None, present: Any = None) -> list[Matrix]:
        return self.fit(Xs, present=present).transform(Xs, present)

    def _fit(self, views: Views) -> None:
        raise NotImplementedError

    def _transform(self, views: Views) -> Views:
        """`dataclasses.replace(views, ...)` with new matrices, and new kinds if they change."""
        raise NotImplementedError
