"""From the names that a file gives classes and views to integer codes."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from mvsub.data.containers import UNLABELLED, Codes
from mvsub.data.errors import DataError
from mvsub.data.files.names import listing, natural_key
from mvsub.data.files.request import LoadRequest
from mvsub.views.categories import lookalike_key

_NEVER_A_CLASS = frozenset({"<NA>", "#N/A", "<undefined>", "<missing>"})  # R, Excel and MATLAB
_MISSING_MARKS = frozenset({"?", "na", "n/a", "nan", "null", *map(str.casefold, _NEVER_A_CLASS)})
_OFTEN_UNKNOWN = _MISSING_MARKS | {"-1", "-", "none", "unknown", "unlabelled", "unlabeled"}
_WHOLE_WITH_POINT = re.compile(r"-?\d+[.,]0+|-?\d(\.\d+)?[eE]\+\d\d")


def encode_labels(
    labels: Sequence[str] | None, request: LoadRequest
) -> tuple[Codes | None, tuple[str, ...]]:
    """Codes and class names; None and () if no sample has a label."""
    known = ["" if label == request.unlabelled else label for label in labels or []]
    codes, names = encode(_without_missing_marks(known, request), "classes", request)
    if not names:
        request.note("There are no labels; dataset.labels=… names a variable, column or file.")
        return None, ()
    if len(names) == len(codes) > 2:
        request.caution("Every sample is in a class of its own. Check that these are the labels.")
    for code, name in enumerate(names):
        if name.casefold() in _OFTEN_UNKNOWN and names != ("-1", "1"):
            request.caution(
                f"'{name}' is read as a class, with {(codes == code).sum()} of {len(codes)} "
                f"samples. If it means unlabelled, set dataset.unlabelled={name}."
            )
    return codes, names


def _without_missing_marks(labels: list[str], request: LoadRequest) -> list[str]:
    """Among numbers, NA and its like can be no class. Among words, NA may be North America."""
    marks = {label for label in set(labels) if label.casefold() in _MISSING_MARKS}
    others = set(without_points([label for label in labels if label not in marks]))
    if not all(re.fullmatch(r"-?\d+|", label) for label in others):
        marks &= _NEVER_A_CLASS
    if not marks:
        return labels
    request.caution(
        f"{sum(label in marks for label in labels)} of {len(labels)} samples are unlabelled, as "
        f"their label is {' or '.join(sorted(marks))}."
    )
    return without_points(["" if label in marks else label for label in labels])


def encode(texts: Sequence[str], kind: str, request: LoadRequest) -> tuple[Codes, tuple[str, ...]]:
    """Each text's index among the names, which sort naturally; UNLABELLED for ""."""
    counts = Counter(text for text in texts if text)
    groups: dict[str, list[str]] = {}
    for text, _ in counts.most_common():
        groups.setdefault(lookalike_key(text), []).append(text)
    spelling = settle_lookalikes(list(groups.values()), kind, request)
    names = sorted({spelling.get(text, text) for text in counts}, key=natural_key)
    code = {name: index for index, name in enumerate(names)} | {"": UNLABELLED}
    codes = np.array([code[spelling.get(text, text)] for text in texts], dtype=np.int64)
    return codes, tuple(names)


def settle_lookalikes(groups: list[list[str]], kind: str, request: LoadRequest) -> dict[str, str]:
    """The spellings to replace, each by the first of its group."""
    clashes = [group for group in groups if len(group) > 1]
    if not clashes or request.lookalikes == "keep":
        return {}
    found = listing((" and ".join(map(repr, group)) for group in clashes), 4)
    if request.lookalikes == "refuse":
        raise DataError(
            f"Some {kind} are spelled almost alike: {found}. Set dataset.lookalikes=merge if they "
            "are the same, or dataset.lookalikes=keep if they differ."
        )
    request.caution(f"Merged {kind}: {found}.")
    return {text: group[0] for group in clashes for text in group}


def without_points(texts: Sequence[str]) -> list[str]:
    """Undo a column of integers saved as floats: `2.0` is `2` and `nan` is empty; `007` stays."""
    distinct = set(texts) - {"", "nan", "NaN"}
    floats = {t: float(t.replace(",", ".")) for t in distinct if _WHOLE_WITH_POINT.fullmatch(t)}
    others_are_integers = all(re.fullmatch(r"-?\d+", text) for text in distinct - floats.keys())
    if not (distinct and others_are_integers and all(map(float.is_integer, floats.values()))):
        return list(texts)
    spelling = {text: str(int(value)) for text, value in floats.items()} | {"nan": "", "NaN": ""}
    return [spelling.get(text, text) for text in texts]
