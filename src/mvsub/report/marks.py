"""Marks for the entries of a table that differ significantly from a chosen method."""

import re
from collections.abc import Sequence

from mvsub.report.cells import Cell, group_by
from mvsub.report.grid import Grid, Position
from mvsub.report.naming import Naming
from mvsub.report.significance import ALPHA, Comparison, compare, holm

BETTER_MARK = "↑"
WORSE_MARK = "↓"


def significance_marks(grid: Grid, against: str) -> tuple[dict[Position, str], list[str]]:
    """The marks, and the notes that explain them. Each problem and score is one Holm family."""
    naming = grid.naming
    labels = _labels_of(naming, against)
    if not labels:
        return {}, [f"No significance marks: {against} is not in this table."]
    if len(labels) > 1:
        return {}, [f"No significance marks: name one run of {against}, such as '{labels[0]}'."]
    (label,) = labels
    references = group_by(
        (c for c in naming.cells if naming.methods[c] == label and not c.is_audit),
        lambda cell: cell.problem,
    )
    comparisons: dict[Position, Comparison] = {}
    untested = 0
    for position, slot in grid.slots.items():
        if not slot.cell.competes or naming.methods[slot.cell] == label:
            continue
        reference = _counterpart(naming, slot.cell, references.get(slot.cell.problem, []))
        if reference and (comparison := compare(slot.cell, reference, slot.metric)):
            comparisons[position] = comparison
        elif slot.cell.scores(slot.metric):
            untested += 1

    marks = {}
    families = group_by(
        comparisons, lambda at: (grid.slots[at].cell.problem, grid.slots[at].metric)
    )
    for family in families.values():
        adjusted = holm([comparisons[position].p_value for position in family])
        for position, p_value in zip(family, adjusted, strict=True):
            if p_value < ALPHA:
                marks[position] = (
                    BETTER_MARK if comparisons[position].difference > 0 else WORSE_MARK
                )
    return marks, _notes(naming, label, len(comparisons), untested)


def _labels_of(naming: Naming, method: str) -> list[str]:
    """The labels that `method` can mean: it is a whole label, a title, or a method's name."""
    if method in naming.methods.values():
        return [method]
    # A label leaves out a fill or tuning that all of its method's runs share.
    method = re.sub(r" \((\w+ fill|tuned|\w+ fill, tuned)\)$", "", method)
    named = [
        cell for cell in naming.cells if method in (cell.value("method"), cell.title("method"))
    ]
    plain = [cell for cell in named if naming.methods[cell] == cell.title("method")]
    return list(dict.fromkeys(naming.methods[cell] for cell in plain or named if cell.competes))


def _counterpart(naming: Naming, cell: Cell, references: Sequence[Cell]) -> Cell | None:
    """The only reference on the cell's problem, or the one with the cell's other settings."""
    if len(references) > 1:
        keys = [key for key in naming.keys if key != "method"]
        references = [r for r in references if naming.label(r, keys) == naming.label(cell, keys)]
    return references[0] if references else None


def _notes(naming: Naming, label: str, tested: int, untested: int) -> list[str]:
    is_split = any(cell.value("split") != "none" and cell.first.n_train for cell in naming.cells)
    test = "corrected resampled t-test" if is_split else "paired t-test"
    notes = []
    if tested:
        notes.append(
            f"{BETTER_MARK} better, {WORSE_MARK} worse than {label} at p < {ALPHA} ({test}, "
            "Holm-corrected over the methods on each problem and score)."
        )
    if untested:
        notes.append(
            f"Entries not tested, as they share fewer than two repeats with {label} or differ "
            f"from it by the same amount in each: {untested}."
        )
    return notes
