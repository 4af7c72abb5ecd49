"""What `mvsub fit` has found out about its result, as plain data for the terminal and the page."""

from dataclasses import dataclass, field
from statistics import median

import numpy as np
from numpy.typing import NDArray

STABLE, DOUBTFUL = 0.75, 0.6

MEASURES = {
    "probability": "the method's probability of the answer. For a cluster, that is its share of "
    "the sample's neighbours",
    "lead": "the best class score's share of the best two, so 0.5 is a tie",
    "centrality": "the sample's place between the nearest rival group's centre (0) and its own "
    "group's (1), so 0.5 is half-way",
}


@dataclass(frozen=True)
class Group:
    """A class or cluster. `confidence` is the mean over the samples whose label was not given."""

    name: str
    size: int
    n_given: int
    confidence: float | None
    stability: float | None = None
    # For clusters in a file with labels: the commonest one, and its share of those there are.
    label: tuple[str, float] | None = None

    @property
    def verdict(self) -> str:
        if self.stability is None:
            return "not measured"
        # As it is shown, so that 0.75 never has two verdicts.
        shown = round(self.stability, 2)
        return "stable" if shown >= STABLE else "doubtful" if shown >= DOUBTFUL else "unstable"


@dataclass(frozen=True)
class Refits:
    n_samples: int
    ari: list[float]

    @property
    def summary(self) -> str:
        return (
            f"{len(self.ari)} refit{'s' * (len(self.ari) > 1)} on {self.n_samples:,} samples: "
            f"median ARI {median(self.ari):.2f} with the whole fit, from {min(self.ari):.2f} to "
            f"{max(self.ari):.2f}."
        )


@dataclass(frozen=True)
class Choice:
    """How the number of clusters was chosen. `evidence` has a row of values for each candidate."""

    count: int
    chooser: str
    headings: list[str]
    evidence: dict[int, list[float]]

    @property
    def summary(self) -> str:
        return f"{self.chooser} chose {self.count} clusters, the candidate with the best score."


@dataclass(frozen=True)
class Findings:
    """What every fit tells. `measure` is a key of MEASURES."""

    are_clusters: bool
    groups: list[Group]
    measure: str
    choice: Choice | None = None
    refits: Refits | None = None


@dataclass(frozen=True)
class View:
    name: str
    kind: str
    width: int
    n_present: int
    weight: float | None


@dataclass(frozen=True)
class Marker:
    """A feature that sets a group apart. `effect` is Cohen's d."""

    group: str
    view: str
    feature: str
    effect: float
    mean_inside: float
    mean_outside: float


@dataclass(frozen=True)
class Sample:
    """A sample on the map. `group` counts through the groups of the findings."""

    id: str
    group: int
    confidence: float


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """What the page adds to the findings. `points` are the `samples` in the named `space`."""

    source: str
    method: str
    settings: dict[str, str]
    views: list[View]
    samples: list[Sample]
    points: NDArray[np.float64]
    space: str
    markers: list[Marker]
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
