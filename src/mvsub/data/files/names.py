"""What people call things, and how names are compared, sorted and listed."""

import re
import unicodedata
from collections.abc import Iterable

LABEL_NAMES = frozenset(
    {"label", "labels", "class", "classes", "classid", "classlabel", "classname", "category"}
    | {"y", "ytrue", "gt", "gnd", "truth", "groundtruth", "truelabel", "truelabels"}
    | {"target", "targets", "标签", "类别"}
)
ID_NAMES = frozenset(
    {"id", "ids", "sample", "sampleid", "sampleids", "samplename", "name", "names"}
    | {"file", "filename", "filenames", "编号"}
)
VIEW_NAMES = frozenset({"view", "views", "viewid", "pose", "poses", "camera", "视角", "视图"})


def plain(name: str) -> str:
    """A name without case, spaces or punctuation, so that `True_Label` is `truelabel`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def tidy(text: str) -> str:
    """Text without padding, and with accents composed, which macOS stores apart."""
    return unicodedata.normalize("NFC", text.replace("\0", "").strip())


def natural_key(name: str) -> tuple[int, float, list[str | tuple[int, str]], str]:
    """Sorts numbers by value and `s2` before `s10`."""
    if re.fullmatch(r"-?\d+(\.\d+)?", name):
        return 0, float(name), [], name
    pieces = re.split(r"(\d+)", name.casefold())
    digits = [piece.lstrip("0") for piece in pieces]
    key = [(len(digits[i]), digits[i]) if i % 2 else piece for i, piece in enumerate(pieces)]
    return 1, 0.0, key, name


def listing(items: Iterable[object], limit: int = 8) -> str:
    """The first few items, for a message."""
    texts = [str(item) for item in items]
    more = f" and {len(texts) - limit} more" if len(texts) > limit else ""
    return ", ".join(texts[:limit]) + more
