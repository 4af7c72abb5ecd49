"""Which labels are no class, but a mark for a sample whose class is not known."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Literal

from mvsub.views.names import lookalike_key
from mvsub.views.rules import DataError, Rules

UNLABELLED = -1

# What pandas, R, Excel and MATLAB write for a missing value.
_NEVER_A_CLASS = frozenset({"", "<NA>", "#N/A", "<undefined>", "<missing>"})
# "None" is not among them: it is a treatment or a finding as often as it is a gap.
_WORDS = frozenset(
    {"na", "nan", "null", "missing", "unk", "unknown", "tbd", "nolabel", "未知", "未标注"}
    | {"unlabelled", "unlabeled", "unassigned", "unannotated", "unclassified", "undetermined"}
    | {"notlabelled", "notlabeled", "notassigned", "notannotated", "notclassified", "notdetermined"}
    | {"notavailable", "notapplicable", "notknown", "notreported", "unspecified", "notspecified"}
    | {"undefined"}
)
_SIGNS = re.compile(r"[\s?？.]*|-+|-99+(\.0)?")
_CONTINENTS = frozenset({"AF", "AN", "AS", "EU", "OC", "SA", "APAC", "EMEA", "LATAM"})
_MINUS_ONE = frozenset({"-1", "-1.0"})
_NUMBER = re.compile(r"[-+]?\d+([.,]0+)?")


def unlabelled_marks(
    labels: Iterable[str], rules: Rules, stated: str | Literal[False] | None = None
) -> set[str]:
    """The labels that mean "unlabelled" in a data set, with a caution about the guessed ones.

    `stated` is the user's key: a further mark, or False if every label is a class.
    """
    counts = Counter(labels)
    certain = _NEVER_A_CLASS | ({stated} if stated else set())
    if stated is False:
        return set(certain)
    guessed = word_marks(counts.keys() - certain)
    classes = Counter({it: n for it, n in counts.items() if it not in certain | guessed})
    if _is_minus_one_a_mark(classes, counts[""], rules):
        guessed |= classes.keys() & _MINUS_ONE
    if guessed:
        rules.warn(
            f"{sum(counts[mark] for mark in guessed)} of {counts.total()} samples are unlabelled, "
            f"as their label is {' or '.join(sorted(guessed))}. If that is a class, "
            f"{rules.cure('unlabelled', 'false' if rules.is_file else False)}."
        )
    return guessed | certain


def word_marks(labels: Collection[str]) -> set[str]:
    """Those of these distinct labels that say in words or signs that the class is not known."""
    marks = {it for it in labels if _SIGNS.fullmatch(it) or _letters(it) in _WORDS}
    others = {it for it in labels if it not in marks and it not in _MINUS_ONE}
    if are_continents(others):
        marks.discard("NA")
    if "+" in others:
        marks -= {"-", "--"}
    return marks - {"Na"}  # sodium


def _letters(label: str) -> str:
    """The same for N/A, n.a. and [NA], but not for Na+."""
    return re.sub(r"(?<=\w)-(?=\w)|[\s_/.#<>()\[\]]", "", lookalike_key(label))


def are_continents(names: Collection[str]) -> bool:
    """Whether NA beside these is North America."""
    return bool(names) and _CONTINENTS.issuperset(names)


def _is_minus_one_a_mark(counts: Counter[str], n_blank: int, rules: Rules) -> bool:
    n_marked = sum(counts[mark] for mark in _MINUS_ONE)
    others = counts.keys() - _MINUS_ONE
    if not n_marked or not all(map(_NUMBER.fullmatch, others)):
        return bool(n_marked)
    numbers = {float(label.replace(",", ".")) for label in others}
    # A file that leaves its unlabelled samples blank has no need of another mark.
    if numbers == {1} or min(numbers, default=0) < 0 or n_blank > n_marked:
        return False
    # Only a file can mean a class by it here: in Python, -1 is scikit-learn's mark.
    if numbers == {0, 1} and rules.is_file and 2 * n_marked <= counts.total():
        raise DataError(
            "The labels are -1, 0 and 1, so -1 may be a class or mean unlabelled. Set "
            "dataset.unlabelled=false if it is a class, or dataset.unlabelled=-1."
        )
    return True
