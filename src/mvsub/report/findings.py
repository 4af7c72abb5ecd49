"""What `mvsub fit` has found out about its result, as plain data for the terminal and the page."""

from dataclasses import dataclass, field
from statistics import median

import numpy as np
from numpy.typing import NDArray

STABLE, DOUBTFUL = 0.75, 0.6
SIGNIFICANT = 0.05
_STRONGEST = 5

MEASURES = {
    "probability": "the method's probability of the answer. For a cluster, that is its share of "
    "the sample's neighbours. The auto methods lower it for a sample that is unlike the others",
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

    @property
    def verdict(self) -> str:
        if self.stability is None:
            return "not measured"
        # As it is shown, so that 0.75 never has two verdicts.
        shown = round(self.stability, 2)
        return "stable" if shown >= STABLE else "doubtful" if shown >= DOUBTFUL else "unstable"


@dataclass(frozen=True)
class Refits:
    """How well refits on subsamples of this size agree with the whole fit."""

    n_samples: int
    ari: list[float]

    @property
    def summary(self) -> str:
        return (
            f"{counted(len(self.ari), 'refit')} on {self.n_samples:,} samples: median ARI "
            f"{median(self.ari):.2f} with the whole fit, from {min(self.ari):.2f} to "
            f"{max(self.ari):.2f}."
        )


@dataclass(frozen=True)
class ClusterCount:
    """How the number of clusters was chosen.

    Attributes:
        runner_up: The number that nearly tied with the chosen one, if any did.
        evidence: For each candidate, a value under each of the `headings`; NaN if not measured.
    """

    chosen: int
    runner_up: int | None
    chooser: str
    headings: list[str]
    evidence: dict[int, list[float]]

    @property
    def summary(self) -> str:
        choice = f"{self.chooser} chose {self.chosen} clusters"
        if self.runner_up is None:
            return f"{choice}."
        return (
            f"{choice}, and {self.runner_up} nearly tied. The data supports both; "
            f"method.n_clusters={self.runner_up} gives the other."
        )

    def remark(self, count: int) -> str:
        return {self.chosen: "chosen", self.runner_up: "nearly tied"}.get(count, "")


@dataclass(frozen=True)
class ColumnTest:
    """How a column of the sample table goes with the groups.

    Attributes:
        reading: Whether its values were read as "levels" or as "numbers".
        effect: From 0 for chance to 1 if the groups tell the column.
        p_value: Corrected for the number of columns.
        typical: For each group, its commonest level or its median, as text.
    """

    column: str
    reading: str
    effect: float
    p_value: float
    n_samples: int
    typical: list[str]

    @property
    def shown_p(self) -> str:
        return "< 0.001" if self.p_value < 0.001 else f"{self.p_value:.3f}"


@dataclass(frozen=True)
class Scorecard:
    """How well a method's answers agree with known labels.

    Attributes:
        description: Which samples were scored, and how, in whole sentences.
        scores: For the method and then each control, its value of each score.
        confusion: How many samples of each of the `labels` (rows) got each of the `answers`.
    """

    description: str
    scores: dict[str, dict[str, float]]
    labels: list[str]
    answers: list[str]
    confusion: list[list[int]]

    @property
    def headings(self) -> list[str]:
        return list(next(iter(self.scores.values())))

    @property
    def summary(self) -> str:
        """The method beside its first control."""
        sentences = []
        for name, scores in list(self.scores.items())[:2]:
            values = " and ".join(f"{heading} {value:.2f}" for heading, value in scores.items())
            sentences.append(f"{name} has {values}")
        return f"Against the labels, {'; '.join(sentences)}."


@dataclass(frozen=True)
class Distrusted:
    """One kind of thing that a method set aside.

    Attributes:
        kind: "cell", "sample", "pair" or "duplicate".
        places: The id, view and feature of each, or of the first many. What does not apply is "".
    """

    kind: str
    count: int
    places: list[tuple[str, str, str]]

    @property
    def summary(self) -> str:
        noun, what = {
            "cell": ("cell", "far outside the feature's range, and replaced"),
            "sample": ("sample", "like no other, and given no say in the groups"),
            "pair": ("row", "at odds with the sample's other views, and set aside"),
            "duplicate": ("sample", "copied from another, or nearly so, and not counted again"),
        }[self.kind]
        return f"{counted(self.count, noun)} {'was' if self.count == 1 else 'were'} {what}."


@dataclass(frozen=True, kw_only=True)
class Findings:
    """What every fit tells.

    Attributes:
        measure: What the confidence is: a key of MEASURES.
        tests: Those of the sample table's columns, by falling effect.
        untested: Its other columns, which are constant or name each sample.
    """

    are_clusters: bool
    groups: list[Group]
    measure: str
    count: ClusterCount | None = None
    refits: Refits | None = None
    tests: list[ColumnTest] = field(default_factory=list)
    untested: list[str] = field(default_factory=list)
    scorecard: Scorecard | None = None
    distrusted: list[Distrusted] = field(default_factory=list)

    @property
    def strongest(self) -> list[ColumnTest]:
        """The few columns that go with the groups most, and more than chance would."""
        return [test for test in self.tests if test.p_value < SIGNIFICANT][:_STRONGEST]

    @property
    def test_summary(self) -> str:
        nouns = "clusters" if self.are_clusters else "classes"
        if not self.strongest:
            return f"No column of the sample table goes with the {nouns} more than chance would."
        return f"The {nouns} follow these columns of the sample table, most closely first:"


@dataclass(frozen=True)
class ViewSummary:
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
class HeatRow:
    """A marker's mean z-score in each group; NaN in a group that lacks its view."""

    view: str
    feature: str
    means: list[float]


@dataclass(frozen=True)
class MappedSample:
    """A sample on the map. `group` counts through the groups of the findings."""

    id: str
    group: int
    confidence: float


@dataclass(frozen=True)
class MappedColumn:
    """A column of the sample table that can colour the map.

    Attributes:
        texts: Each mapped sample's value as it is shown, or None.
        numbers: Their values on a scale, with NaN for a gap. None if the values are levels.
    """

    name: str
    texts: list[str | None]
    numbers: NDArray[np.float64] | None


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """What the page adds to the findings.

    Attributes:
        points: The coordinates of the `samples` in the named `space`.
        colour_by: The one of the `columns` that colours the map at first, in place of the groups.
    """

    source: str
    method: str
    settings: dict[str, str]
    views: list[ViewSummary]
    samples: list[MappedSample]
    points: NDArray[np.float64]
    space: str
    columns: list[MappedColumn]
    colour_by: str | None
    markers: list[Marker]
    heat_map: list[HeatRow]
    notes: list[str]
    warnings: list[str]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
