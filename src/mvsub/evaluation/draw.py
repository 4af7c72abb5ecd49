"""The random choices of one repeat, and what the splits, masks, pairings and noises share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from mvsub.data.containers import find_names
from mvsub.data.errors import DataError
from mvsub.numerics.arrays import Indices, Mask

Task: TypeAlias = Literal["recognition", "semi_supervised", "clustering"]
PAIRED_TASKS: tuple[Task, ...] = ("semi_supervised", "clustering")

Rate: TypeAlias = Annotated[float, Field(ge=0, le=1)]
# Views by name, or by their number from 1.
ViewChoice: TypeAlias = str | int | Sequence[str | int]


class ProtocolError(ValueError):
    """A split, mask, pairing or noise does not suit the data. The message names the cure."""


@dataclass(frozen=True)
class Draw:
    """What one repeat chose for every method. The masks go over all n samples, in the data's order.

    Attributes:
        order: The samples that take part, in the order in which a method sees them. Unless
            `max_samples` leaves some out, it is a permutation of all.
        train: (n,); whose labels a method may use.
        test: (n,); who is scored.
        present: For paired data, (n, n_views); which views a method sees.
        partners: With a pairing, (n, n_views); row i shows view v of the sample `partners[i, v]`.
        aligned: If a pairing tells them, (n,); the rows that are known to be rightly paired.
    """

    order: Indices
    train: Mask
    test: Mask
    present: Mask | None = None
    partners: Indices | None = None
    aligned: Mask | None = None


def share(rate: float, n: int) -> int:
    """rate × n, with halves rounded up as MATLAB does."""
    return int(round(rate * n, 9) + 0.5)


def find_views(
    wanted: ViewChoice | Iterable[str | int], names: Sequence[str], key: str
) -> list[int]:
    """The index of each view that the setting `key` gives by its name or its number from 1."""
    by_number = {str(index + 1): name for index, name in enumerate(names)}
    words = [str(wanted)] if isinstance(wanted, str | int) else [str(word) for word in wanted]
    words = [word if word in names else by_number.get(word, word) for word in words]
    try:
        return find_names(words, names, "view")
    except DataError as error:
        raise ProtocolError(f"{key} does not fit the data. {error}") from None
