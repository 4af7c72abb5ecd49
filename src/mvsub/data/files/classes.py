"""From the names that a file gives classes and views to integer codes."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from mvsub.data.containers import UNLABELLED, Codes
from mvsub.data.files.request import LoadRequest
from mvsub.views.ids import settle_lookalikes
from mvsub.views.marks import unlabelled_marks
from mvsub.views.names import lookalike_key
from mvsub.views.vocabulary import natural_key

_WHOLE_WITH_POINT = re.compile(r"-?\d+[.,]0+|-?\d(\.\d+)?[eE]\+\d\d")


def encode_labels(
    labels: Sequence[str], request: LoadRequest
) -> tuple[Codes | None, tuple[str, ...]]:
    """Codes and class names; None and () if no sample has a label."""
    marks = unlabelled_marks(labels, request.rules, request.unlabelled)
    known = ["" if label in marks else label for label in labels]
    if known != list(labels):  # Without the marks, the rest may turn out to be whole numbers.
        known = without_points(known)
    codes, names = encode(known, "classes", request)
    if not names:
        request.note("There are no labels; dataset.labels=… names a variable, column or file.")
        return None, ()
    if len(names) == len(codes) > 2:
        request.caution("Every sample is in a class of its own. Check that these are the labels.")
    return codes, names


def encode(texts: Sequence[str], kind: str, request: LoadRequest) -> tuple[Codes, tuple[str, ...]]:
    """Each text's index among the names, which sort naturally; UNLABELLED for ""."""
    counts = Counter(text for text in texts if text)
    groups: dict[str, list[str]] = {}
    for text, _ in counts.most_common():
        groups.setdefault(lookalike_key(text), []).append(text)
    spelling = settle_lookalikes(list(groups.values()), kind, request.rules)
    names = sorted({spelling.get(text, text) for text in counts}, key=natural_key)
    code = {name: index for index, name in enumerate(names)} | {"": UNLABELLED}
    codes = np.array([code[spelling.get(text, text)] for text in texts], dtype=np.int64)
    return codes, tuple(names)


def without_points(texts: Sequence[str]) -> list[str]:
    """Undo a column of integers saved as floats: `2.0` is `2` and `nan` is empty; `007` stays."""
    distinct = set(texts) - {"", "nan", "NaN"}
    floats = {t: float(t.replace(",", ".")) for t in distinct if _WHOLE_WITH_POINT.fullmatch(t)}
    others_are_integers = all(re.fullmatch(r"-?\d+", text) for text in distinct - floats.keys())
    if not (distinct and others_are_integers and all(map(float.is_integer, floats.values()))):
        return list(texts)
    spelling = {text: str(int(value)) for text, value in floats.items()} | {"nan": "", "NaN": ""}
    return [spelling.get(text, text) for text in texts]
