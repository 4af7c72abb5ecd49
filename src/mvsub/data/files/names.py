"""What people call things, and how names are compared, sorted and listed."""

import re
import unicodedata

from mvsub.views.names import id_key as id_key
from mvsub.views.names import listing as listing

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
AXIS_NAMES = frozenset(  # what stands in the corner, beside features that go by numbers
    {"gene", "genes", "entrez", "probe", "otu", "protein", "feature", "features", "variable"}
    | {"wavelength", "wavenumber", "nm", "cm1", "mz", "ppm", "ramanshift", "波长"}
)
_SUBJECT_NAMES = frozenset(
    {"patient", "subject", "participant", "donor", "specimen", "individual", "person", "case"}
    | {"sample", "no", "nr", "pid", "uid", "barcode", "患者", "样本"}
)
_MARKS = re.compile(r"[\W_]+")


def plain(name: str) -> str:
    """A name without case, spaces or punctuation, so that `True_Label` is `truelabel`."""
    return _MARKS.sub("", unicodedata.normalize("NFKC", name).casefold())


def name_stem(name: str) -> str:
    """The same for `patient`, `Patient No` and `patient_id`."""
    return re.sub(r"(?<=.)(id|no|nr|num|number|code|name)$", "", plain(name))


def is_id_name(name: str) -> bool:
    return plain(name) in ID_NAMES or bool(re.search(r"[\W_](?i:id)$|[a-z]I[dD]$", name))


def is_subject_name(name: str) -> bool:
    """Whether it says who a row is about. Such a word may also head a feature, as a term does."""
    return plain(name) in _SUBJECT_NAMES or name_stem(name) in _SUBJECT_NAMES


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
