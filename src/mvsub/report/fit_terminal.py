"""What `mvsub fit` and `mvsub predict` print of their results."""

from collections.abc import Iterator, Sequence
from math import isnan

from mvsub.report.findings import SIGNIFICANT, ClusterCount, Distrusted, Findings, Scorecard

_LONGEST_NAME = 32
# A larger confusion matrix would wrap in a terminal.
_MOST_GROUPS = 15
_EXAMPLES = 3


def fit_text(findings: Findings) -> str:
    """A paragraph for each finding, and an empty line after each."""
    paragraphs = [
        list(_count_lines(findings.count)) if findings.count else [],
        list(_cluster_lines(findings)) if findings.are_clusters else [],
        list(_scorecard_lines(findings.scorecard)) if findings.scorecard else [],
        [_distrust_line(each) for each in findings.distrusted],
        list(_test_lines(findings)) if findings.tests else [],
    ]
    return "".join("\n".join(lines) + "\n\n" for lines in paragraphs if lines)


def scorecard_text(scorecard: Scorecard) -> str:
    return "\n".join(_scorecard_lines(scorecard)) + "\n\n"


def _count_lines(count: ClusterCount) -> Iterator[str]:
    rows = [
        [str(candidate), *(_figure(value, 3) for value in values), count.remark(candidate)]
        for candidate, values in count.evidence.items()
    ]
    yield from _table(["clusters", *count.headings, ""], rows, texts=[-1])
    yield count.summary


def _cluster_lines(findings: Findings) -> Iterator[str]:
    headings = ["cluster", "samples", "confidence"]
    rows = [[it.name, f"{it.size:,}", _figure(it.confidence)] for it in findings.groups]
    if findings.refits is None:
        yield from _table(headings, rows, texts=[])
        return
    for row, group in zip(rows, findings.groups, strict=True):
        row += [_figure(group.stability), group.verdict]
    yield from _table([*headings, "stability", ""], rows, texts=[-1])
    yield findings.refits.summary


def _scorecard_lines(card: Scorecard) -> Iterator[str]:
    yield card.description
    rows = [[name, *map(_figure, scores.values())] for name, scores in card.scores.items()]
    yield from _table(["", *card.headings], rows, texts=[0])
    if max(len(card.labels), len(card.answers)) <= _MOST_GROUPS:
        counts = zip(card.labels, card.confusion, strict=True)
        rows = [[label, *(f"{count:,}" for count in row)] for label, row in counts]
        yield ""
        yield from _table(["label \\ answer", *card.answers], rows, texts=[0])


def _distrust_line(distrusted: Distrusted) -> str:
    ids = list(dict.fromkeys(sample for sample, _, _ in distrusted.places))
    return f"{distrusted.summary} See {_examples(ids)}."


def _test_lines(findings: Findings) -> Iterator[str]:
    yield findings.test_summary
    if not findings.strongest:
        return
    rows = [[it.column, _figure(it.effect), it.shown_p] for it in findings.strongest]
    yield from _table(["column", "effect", "corrected p"], rows, texts=[0])
    if others := [it.column for it in findings.tests if it.p_value >= SIGNIFICANT]:
        yield f"Chance could explain how they go with {_examples(others)}."


def _examples(names: list[str]) -> str:
    more = " and others" if len(names) > _EXAMPLES else ""
    return ", ".join(map(_short, names[:_EXAMPLES])) + more


def _table(headings: list[str], rows: list[list[str]], texts: Sequence[int]) -> Iterator[str]:
    """Columns are aligned right, but for those at the positions `texts`."""
    lines = [list(map(_short, line)) for line in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    aligns = [str.rjust] * len(headings)
    for position in texts:
        aligns[position] = str.ljust
    for line in lines:
        cells = zip(aligns, line, widths, strict=True)
        yield "  ".join(align(cell, width) for align, cell, width in cells).rstrip()


def _short(text: str) -> str:
    """A user's text on one line, without the characters that would steer a terminal."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…"


def _figure(value: float | None, decimals: int = 2) -> str:
    return "" if value is None or isnan(value) else f"{value:.{decimals}f}"
