"""Lets the API reference show the parameters of a class that is decorated with `@estimator`."""

from typing import Any

import griffe

_ESTIMATOR = "mvsub.methods.parameters.estimator"


class EstimatorsAreDataclasses(griffe.Extension):
    """The reference is made without running the code, and knows only the standard decorator."""

    def on_class_instance(self, *, cls: griffe.Class, **_: Any) -> None:
        for decorator in cls.decorators:
            if decorator.callable_path == _ESTIMATOR:
                dataclass = griffe.ExprName("dataclasses.dataclass")
                decorator.value = griffe.ExprCall(
                    dataclass, [griffe.ExprKeyword("kw_only", "True")]
                )
