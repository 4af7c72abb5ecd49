"""Parameter types. An estimator's annotations state its ranges, and are checked before a fit."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, TypeAlias, TypeVar, dataclass_transform, get_type_hints

import numpy as np
from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from mvsub.validation import explain

Count: TypeAlias = Annotated[int, Field(ge=1)]
CountOrZero: TypeAlias = Annotated[int, Field(ge=0)]
Positive: TypeAlias = Annotated[float, Field(gt=0, allow_inf_nan=False)]
NonNegative: TypeAlias = Annotated[float, Field(ge=0, allow_inf_nan=False)]
AboveOne: TypeAlias = Annotated[float, Field(gt=1, allow_inf_nan=False)]
Fraction: TypeAlias = Annotated[float, Field(ge=0, le=1)]
Seed: TypeAlias = Annotated[int, Field(ge=0, lt=2**32)] | np.random.RandomState | None

_Class = TypeVar("_Class")

# The default `n_clusters`. It is built, so that `is` tells it from an "auto" that a user gives: an
# experiment replaces the default by the number of classes, and keeps what was asked for.
AUTO: Any = "AUTO".lower()


@dataclass_transform(eq_default=False, kw_only_default=True)
def estimator(cls: type[_Class]) -> type[_Class]:
    """Give a class the `__init__` that scikit-learn expects, from its annotated fields.

    The parameters are keyword-only, and are checked against their annotations before each fit.

    Examples:
        >>> import mvsub
        >>> @mvsub.estimator
        ... class Mine(mvsub.Clusterer):
        ...     n_clusters: int = 3
        ...     strength: float = 0.5
        >>> Mine(strength=2.0).get_params()
        {'n_clusters': 3, 'strength': 2.0}
    """
    return dataclass(eq=False, repr=False, kw_only=True)(cls)


def is_auto(value: Any) -> bool:
    """Whether a parameter is left for the method to choose."""
    return isinstance(value, str) and value == "auto"


def check_parameters(cls: type, values: dict[str, Any]) -> None:
    """Raise a ValueError for the first value that does not fit its annotation in `cls`.

    The parameters that the class lists as `automatic` may also be "auto".
    """
    automatic = getattr(cls, "automatic", ())
    for name, adapter in _adapters(cls).items():
        if name not in values or (name in automatic and is_auto(values[name])):
            continue
        value = values[name]
        try:
            adapter.validate_python(value.item() if isinstance(value, np.generic) else value)
        except ValidationError as error:
            fault = explain(error, prefix=name, skip=len(error.errors()[0]["loc"]))
            if name in automatic:
                fault = fault.replace(", but is", " or 'auto', but is", 1)
            raise ValueError(f"{cls.__name__}: {fault}") from None


@cache
def _adapters(cls: Any) -> dict[str, TypeAdapter[Any]]:
    config = ConfigDict(strict=True, arbitrary_types_allowed=True)
    hints = get_type_hints(cls.__init__, include_extras=True)
    return {name: TypeAdapter(hint, config=config) for name, hint in hints.items()}
