"""What `mvsub fit` prints of its clusters."""

from collections.abc import Iterable, Iterator, Sequence

from mvsub.report.findings import Choice, Findings


def cluster_lines(findings: Findings) -> Iterator[str]:
    """The evidence for each number of clusters, if one was chosen, and a row for each cluster."""
    if findings.choice:
        yield from _choice_lines(findings.choice)
    headings = ["cluster", "samples", "confidence"] + ["stability"] * bool(findings.refits)
    rows = (
        (
            [group.name, f"{group.size:,}", _figure(group.confidence), _figure(group.stability)],
            group.verdict * bool(findings.refits),
        )
        for group in findings.groups
    )
    yield from _table(headings, rows)
    if findings.refits:
        yield findings.refits.summary


def _choice_lines(choice: Choice) -> Iterator[str]:
    rows = (
        ([str(count), *(f"{value:.3f}" for value in values)], "chosen" * (count == choice.count))
        for count, values in choice.evidence.items()
    )
    yield from _table(["clusters", *choice.headings], rows)
    yield choice.summary
    yield ""


def _table(headings: list[str], rows: Iterable[tuple[Sequence[str], str]]) -> Iterator[str]:
    """Each row's cells under the headings, and then its remark."""
    yield "  ".join(headings)
    for cells, remark in rows:
        pairs = zip(cells, headings, strict=False)
        yield "  ".join([*(cell.rjust(len(heading)) for cell, heading in pairs), remark]).rstrip()


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"
