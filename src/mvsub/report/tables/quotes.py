"""Where a user's quoted scores stand in a table, and how they are marked."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from mvsub.report.cells import Cell, group_by, poses_problem
from mvsub.report.labels import Labeller
from mvsub.report.quoted import Quote, simplified
from mvsub.report.tables.table import TableEntry
from mvsub.report.words import RAISED_LETTERS, counted, value_words

MAX_NAMED_GAPS = 6
QUOTED_NOTE = (
    "Quoted figures were not measured here, and their data and protocol may differ. They take no "
    "part in ranks, in tests or in marking the best."
)


@dataclass(frozen=True)
class PlacedQuote:
    """A quote on the problem of the measured `cell`. `mark` leads to the note of its source."""

    quote: Quote
    cell: Cell
    metric: str
    method_label: str
    mark: str

    def entry(self, digits: int, std: bool) -> TableEntry:
        text = _with_at_most(digits, self.quote.mean)
        if std and self.quote.std is not None:
            text += f"±{_with_at_most(digits, self.quote.std)}"
        return TableEntry(text, self.mark)

    @property
    def note(self) -> str:
        return f"{self.mark} Quoted from {self.quote.source.removesuffix('.')}."


def place_quotes(
    quotes: Sequence[Quote], labeller: Labeller, metrics: Sequence[str]
) -> list[PlacedQuote]:
    """The quotes for which a table has the data set, the setting and the score."""
    problems = list({labeller.problem(cell): cell for cell in labeller.cells}.values())
    found: dict[tuple[str, Cell, str, str], Quote] = {}
    for quote in quotes:
        metric = next(filter(quote.names_metric, metrics), None)
        if metric and (cell := _only_fit(quote, problems, labeller)):
            earlier = found.setdefault(
                (simplified(quote.method), cell, metric, quote.source), quote
            )
            if earlier.mean != quote.mean:
                raise ValueError(
                    f"{earlier.origin} and {quote.origin} quote different values for the same "
                    "score. Remove one, or tell them apart by method, setting or source."
                )

    sources = dict.fromkeys(quote.source for quote in found.values())
    marks = {source: _raised_letters(index) for index, source in enumerate(sources)}
    placed = []
    for keys in group_by(found, lambda key: key[0]).values():
        # A method has one row, unless two sources quote it for the same entry.
        sources_clash = len({(cell, metric) for _, cell, metric, _ in keys}) < len(keys)
        label = f"{found[keys[0]].method} (quoted)"
        for key in keys:
            _, cell, metric, source = key
            own_label = label + marks[source] if sources_clash else label
            placed.append(PlacedQuote(found[key], cell, metric, own_label, marks[source]))
    return placed


def require_a_place(quotes: Sequence[Quote], cells: Sequence[Cell], metrics: Sequence[str]) -> None:
    """Refuse a file of which no table would show anything."""
    gaps = [_what_is_lacking(quote, cells, metrics) for quote in quotes]
    if gaps and all(gaps):
        datasets = dict.fromkeys(cell.title("dataset") for cell in cells)
        settings = dict.fromkeys(value_words(cell, "setting", ()) for cell in cells)
        raise ValueError(
            f"No quoted figure fits these runs: they lack {gaps[0]} ({quotes[0].origin}). "
            f"They have the data sets {', '.join(datasets)}; the settings {'; '.join(settings)}; "
            f"and the scores {', '.join(metrics)}."
        )


def unplaced_remarks(
    quotes: Sequence[Quote], cells: Sequence[Cell], metrics: Sequence[str]
) -> list[str]:
    """What a table lacks for the quotes that it leaves out, since one may be misspelt."""
    lacking = {quote: gap for quote in quotes if (gap := _what_is_lacking(quote, cells, metrics))}
    if not lacking:
        return []
    gaps = [
        f"{gap} ({found[0].origin})"
        for gap, found in group_by(lacking, lacking.__getitem__).items()
    ]
    if len(gaps) > MAX_NAMED_GAPS:
        gaps[MAX_NAMED_GAPS:] = ["more"]
    left_out = counted(len(lacking), "quoted figure")
    return [f"Left out: {left_out}, as this table lacks {'; '.join(gaps)}."]


def _what_is_lacking(quote: Quote, cells: Sequence[Cell], metrics: Sequence[str]) -> str | None:
    if not any(map(quote.names_dataset, cells)):
        return f"the data set '{quote.dataset}'"
    if not any(map(quote.fits, cells)):
        return f"the setting '{quote.setting or 'complete'}' on {quote.dataset}"
    if not any(map(quote.names_metric, metrics)):
        return f"the score '{quote.metric}'"
    return None


def _only_fit(quote: Quote, problems: list[Cell], labeller: Labeller) -> Cell | None:
    fits = list(filter(quote.fits, problems))
    if len(fits) < 2:
        return fits[0] if fits else None
    first, second = fits[:2]
    key = next(
        key
        for key in {**first.texts, **second.texts}
        if poses_problem(key) and first.texts.get(key) != second.texts.get(key)
    )
    names = [
        labeller.phrase(cell, filter(poses_problem, labeller.keys)) for cell in (first, second)
    ]
    raise ValueError(
        f"{quote.origin} fits both '{names[0]}' and '{names[1]}'. Say which in its setting, as in "
        f"{key}={first.texts.get(key, 'null')}."
    )


def _raised_letters(index: int) -> str:
    rounds, letter = divmod(index, len(RAISED_LETTERS))
    return RAISED_LETTERS[letter] * (rounds + 1)


def _with_at_most(digits: int, number: Decimal) -> str:
    """A quoted number is rounded to the table's decimals, but gains none that were not printed."""
    rounded = number.quantize(Decimal(1).scaleb(-digits), ROUND_HALF_UP)
    return min(f"{number:f}", f"{rounded:f}", key=len)
