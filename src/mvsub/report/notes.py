"""What a reader must know before trusting a table or figure."""

import re
from collections.abc import Iterable, Sequence

from mvsub.records.record import Role
from mvsub.report.cells import Cell, group_by
from mvsub.report.labels import IMPORTED_MARK, ORACLE_MARK, Labeller
from mvsub.report.words import SUPERSCRIPTS, counted

DIVERGED_MARK = "‡"
MAX_FAILURE_NOTES = 5
MAX_FIGURE_REASONS = 3
MAX_NAMES = 8
# Their papers or programs leave parts unsaid, so their scores are not the authors' own.
RECONSTRUCTED = ("fish_mml", "fpmvs", "imvc_cbg", "smcc")
ROLE_PHRASES: dict[Role, str] = {
    "variant": "Variants by mvsub",
    "control": "Controls",
    "ours": "mvsub's own methods",
}


def table_notes(labeller: Labeller) -> list[str]:
    """The footnotes of a table of these cells."""
    cells = labeller.cells
    notes = role_notes(labeller) + label_notes(labeller, cells)
    if any(cell.diverged for cell in cells):
        notes.append(
            f"{DIVERGED_MARK} In at least one repeat the solver diverged or met non-finite values, "
            "and stopped early; the score is that of its last finite iterate."
        )
    if any(map(_lacks_repeats, cells)):
        notes.append("(k/n) Only k of the n repeats asked for gave a score.")
    notes += [f"{mark} Skipped: {reason}" for reason, mark in skip_marks(cells).items()]
    return notes + _failure_notes(labeller)


def label_notes(labeller: Labeller, cells: Sequence[Cell]) -> list[str]:
    """What the methods' labels leave out, and what their marks mean."""
    everyone = {cell.title("method") for cell in cells}
    notes = []
    steps = [(step, cell.title("method")) for cell in cells for step in labeller.untold_steps(cell)]
    for step, found in group_by(steps, lambda pair: pair[0]).items():
        methods = dict.fromkeys(method for _, method in found)
        notes.append(f"{step}." if methods.keys() == everyone else f"{step}: {', '.join(methods)}.")
    rebuilt = [c for c in cells if c.value("method") in RECONSTRUCTED and not c.first.imported]
    if rebuilt:
        notes.append(f"Reconstructed by mvsub: {_listed([c.title('method') for c in rebuilt])}.")
    if any(cell.first.imported for cell in cells):
        notes.append(f"{IMPORTED_MARK} Imported: run by another program, and scored here.")
    if any(cell.is_audit for cell in cells):
        notes.append(
            "Audit: samples sorted by class give the labels away to a method that uses their "
            "order. These runs are no results, and are never ranked or marked as best."
        )
    return notes + _about_each_set(cells, "caveats") + oracle_notes(cells)


def oracle_notes(cells: Sequence[Cell]) -> list[str]:
    choices = dict.fromkeys(choice for cell in cells for choice in cell.oracles)
    if not choices:
        return []
    return [
        f"{ORACLE_MARK} Oracle: the {' or '.join(choices)} with the best mean accuracy on the test "
        "labels, which no method could choose in practice."
    ]


def data_notes(cells: Sequence[Cell], always_named: bool = False) -> list[str]:
    """What the loaders said, with the data set's name if there are several."""
    return _about_each_set(cells, "notes", always_named)


def _about_each_set(cells: Sequence[Cell], field: str, always_named: bool = False) -> list[str]:
    several = always_named or len({cell.title("dataset") for cell in cells}) > 1
    notes = (
        f"{cell.title('dataset')}: {note}" if several else note
        for cell in cells
        for note in getattr(cell.first, field)
    )
    return list(dict.fromkeys(notes))


def repeats_phrase(cells: Sequence[Cell], std: bool = True) -> str:
    counts = {max(cell.n_repeats_asked, len(cell.records)) for cell in cells}
    if counts == {1}:
        return "one repeat"
    span = f"{min(counts)}" if len(counts) == 1 else f"{min(counts)} to {max(counts)}"
    return f"{'mean±std' if std else 'mean'} over {span} repeats"


def skip_reason(cell: Cell) -> str:
    """The first sentence of why a cell was skipped. The rest is advice for the one who ran it."""
    return re.split(r"(?<=\.)\s+(?=[A-Z])|\n", (cell.skipped or "").strip())[0]


def skip_marks(cells: Iterable[Cell]) -> dict[str, str]:
    """A footnote mark for each reason."""
    reasons = dict.fromkeys(skip_reason(cell) for cell in cells if cell.skipped)
    return {text: str(number).translate(SUPERSCRIPTS) for number, text in enumerate(reasons, 1)}


def unsound_marks(cell: Cell, n_scores: int) -> str:
    """The marks of a cell that diverged or lacks repeats."""
    marks = DIVERGED_MARK if cell.diverged else ""
    if n_scores < cell.n_repeats_asked:
        marks += f"({n_scores}/{cell.n_repeats_asked})"
    return marks


def _lacks_repeats(cell: Cell) -> bool:
    return 0 < len(cell.finished) < cell.n_repeats_asked


def unsound_notes(labeller: Labeller, cells: Sequence[Cell]) -> list[str]:
    """For figures, which have no room for marks: the methods whose runs were not all sound."""
    kinds = {
        "Failed, and not shown": [c for c in cells if not c.finished and not c.skipped],
        "Fewer repeats than asked for": list(filter(_lacks_repeats, cells)),
        "Stopped early by divergence": [cell for cell in cells if cell.diverged],
    }
    notes = [f"{kind}: {_runs_of(labeller, found)}." for kind, found in kinds.items() if found]
    skipped = group_by((cell for cell in cells if cell.skipped), skip_reason)
    reasons = [f"Skipped {_runs_of(labeller, found)}: {why}" for why, found in skipped.items()]
    if len(reasons) > MAX_FIGURE_REASONS:
        others = [cell for found in list(skipped.values())[MAX_FIGURE_REASONS:] for cell in found]
        reasons[MAX_FIGURE_REASONS:] = [
            f"Skipped for other reasons, which the table of scores gives: "
            f"{_runs_of(labeller, others)}."
        ]
    return notes + reasons


def role_notes(labeller: Labeller) -> list[str]:
    """Name the methods that are not from a paper, if others stand beside them."""
    roles = group_by(labeller.cells, lambda cell: cell.first.role)
    parts = [
        f"{phrase}: {_listed([cell.title('method') for cell in roles[role]])}."
        for role, phrase in ROLE_PHRASES.items()
        if role in roles
    ]
    return [" ".join(parts)] if parts and len(roles) > 1 else []


def _failure_notes(labeller: Labeller) -> list[str]:
    failures = [
        (labeller.methods[cell], record.failure.message.strip().partition("\n")[0])
        for cell in labeller.cells
        for record in cell.records
        if record.failure
    ]
    kinds = group_by(failures, lambda failure: failure)
    notes = [
        f"{method} failed in {counted(len(repeats), 'repeat')}: {message}"
        for (method, message), repeats in kinds.items()
    ]
    if len(notes) > MAX_FAILURE_NOTES:
        notes[MAX_FAILURE_NOTES:] = [f"And {len(notes) - MAX_FAILURE_NOTES} more kinds of failure."]
    return notes


def _runs_of(labeller: Labeller, cells: Sequence[Cell]) -> str:
    return f"some runs of {_listed([labeller.methods[cell] for cell in cells])}"


def _listed(names: Sequence[str]) -> str:
    unique = list(dict.fromkeys(names))
    more = f" and {len(unique) - MAX_NAMES} more" if len(unique) > MAX_NAMES else ""
    return ", ".join(unique[:MAX_NAMES]) + more
