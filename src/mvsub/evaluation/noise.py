"""Corruption of images, before any preprocessing."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from mvsub.data.containers import UnpairedData
from mvsub.evaluation.draw import ProtocolError, Task
from mvsub.numerics.arrays import Array


@dataclass(frozen=True)
class PixelNoise:
    """round(`rate` × d) random pixels of every image, training and test, get random values."""

    tasks: ClassVar[tuple[Task, ...]] = ("recognition",)

    rate: Annotated[float, Field(ge=0, le=1)] = 0.1
    values: Literal["uniform", "salt_and_pepper"] = "uniform"

    def pixel_range(self, data: UnpairedData) -> tuple[float, float]:
        """The darkest and brightest pixel, or an error if the data are not images."""
        if data.value_range is None:
            raise ProtocolError(
                "noise=pixels needs images, and this data has none. Use noise=none."
            )
        return data.value_range

    def __call__(
        self, X: Array, pixel_range: tuple[float, float], rng: np.random.Generator
    ) -> Array:
        n, d = X.shape
        count = round(self.rate * d)
        hit = rng.permuted(np.broadcast_to(np.arange(d) < count, X.shape), axis=1)
        noisy = X.copy()
        if self.values == "uniform":
            noisy[hit] = rng.uniform(*pixel_range, size=n * count)
        else:
            noisy[hit] = rng.choice(pixel_range, size=n * count)
        return noisy
