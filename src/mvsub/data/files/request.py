"""One call of `load`: its checked options, and the notes that the readers make on the way."""

import os
from collections.abc import Iterator, Mapping, Sequence
from io import BufferedIOBase
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from mvsub.data.errors import DataError
from mvsub.validation import explain
from mvsub.views.rules import BadCells, LabelCopies, Lookalikes, Rules, ZeroRows
from mvsub.views.vocabulary import ID_NAMES, LABEL_NAMES, VIEW_NAMES, plain, tidy

Orientation: TypeAlias = Literal["rows", "columns"]
DecimalMark: TypeAlias = Literal["point", "comma"]
Delimiter: TypeAlias = Literal["comma", "semicolon", "tab", "space", "bar"]
EmptyRows: TypeAlias = Literal["skip", "missing"]
FolderLevel: TypeAlias = Literal["view", "class"]
ImageFeature: TypeAlias = Literal["pixels", "lbp", "hog", "gabor", "colour", "dinov2"]

_MARKS = {".": "point", ",": "comma", ";": "semicolon", "\t": "tab", " ": "space", "|": "bar"}
MAX_GB = 8.0
_CHUNK_BYTES = 2**24


def _as_list(value: Any) -> Any:
    if value is None:
        return None
    return list(value) if isinstance(value, Sequence) and not isinstance(value, str) else [value]


def _as_text(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _as_columns(value: Any) -> Any:
    return value if isinstance(value, Mapping) or value == "onehot" else _as_list(value)


def _as_feature(name: Any) -> Any:
    return str(name).lower().replace("color", "colour")


_Features: TypeAlias = list[Annotated[ImageFeature, BeforeValidator(_as_feature)]]
_Sides: TypeAlias = Annotated[list[Annotated[int, Field(ge=1)]], Field(min_length=1, max_length=2)]
_OneOrMore = BeforeValidator(_as_list)
_ByName = BeforeValidator(lambda mark: _MARKS.get(str(mark), mark))
_NameOrOff: TypeAlias = Annotated[str | Literal[False] | None, BeforeValidator(_as_text)]


class LoadRequest(BaseModel):
    """The arguments of `load`, which documents them."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    path: Path
    views: Annotated[Annotated[list[str], Field(min_length=1)] | None, _OneOrMore] = None
    labels: _NameOrOff = None
    label_name: str | None = None
    unlabelled: str | Literal[False] | None = None
    label_copies: LabelCopies = "drop"
    samples: _NameOrOff = None
    batch: _NameOrOff = None
    ignore: Annotated[list[str] | None, _OneOrMore] = None
    id_column: _NameOrOff = None
    id_prefix: Annotated[int, Field(ge=1)] | None = None
    id_pattern: str | None = None
    view_column: _NameOrOff = None
    orientation: Orientation | dict[str, Orientation] | None = None
    presence: _NameOrOff = None
    zero_rows: ZeroRows = "auto"
    bad_cells: BadCells = "refuse"
    categorical: Annotated[
        Literal["onehot"] | list[str] | dict[str, list[str]] | None, BeforeValidator(_as_columns)
    ] = None
    features: Annotated[Annotated[_Features, Field(min_length=1)] | None, _OneOrMore] = None
    lookalikes: Lookalikes = "refuse"
    kinds: Any = None  # checked once the views are known
    allow_kernels: bool = False
    for_prediction: bool = False
    encoding: str = "utf-8-sig"
    delimiter: Annotated[Delimiter | None, _ByName] = None
    decimal: Annotated[DecimalMark | None, _ByName] = None
    header: bool | None = None
    skip_rows: Annotated[int, Field(ge=0)] = 0
    empty_rows: EmptyRows | None = None
    levels: Annotated[Annotated[list[FolderLevel], Field(min_length=1)] | None, _OneOrMore] = None
    image_size: Annotated[_Sides | None, _OneOrMore] = None
    colour: bool = False
    max_gb: Annotated[float, Field(gt=0)] = MAX_GB
    notes: list[str] = Field(default_factory=list)
    cautions: list[str] = Field(default_factory=list)
    orientations: dict[str, Orientation] = Field(default_factory=dict)  # found, by view
    met: set[tuple[str, str]] = Field(default_factory=set)  # (key, name), once it has named a thing

    @classmethod
    def checked(cls, arguments: dict[str, Any]) -> Self:
        """The request, or a DataError that names the first key with a wrong value."""
        try:
            request = cls(**arguments)
            "a".encode(request.encoding)
        except ValidationError as error:
            raise DataError(explain(error, prefix="dataset.")) from None
        except (LookupError, UnicodeError):
            raise DataError(
                f"dataset.encoding={arguments['encoding']} is not an encoding. Common ones are "
                "utf-8-sig, utf-16, gbk and cp1252."
            ) from None
        return request.model_copy(update={"path": existing_path(request.path)})

    @property
    def rules(self) -> Rules:
        """The keys that views from Python have too."""
        return Rules(
            bad_cells=self.bad_cells,
            zero_rows=self.zero_rows,
            lookalikes=self.lookalikes,
            label_copies=self.label_copies,
            id_prefix=self.id_prefix,
            id_pattern=self.id_pattern,
            caller="load",
            log=self,
        )

    def note(self, text: str) -> None:
        """Tell the user how something was understood."""
        if text not in self.notes:
            self.notes.append(text)

    def caution(self, text: str) -> None:
        """A note that bears on the result, which every command therefore shows."""
        if text not in self.notes:
            self.notes.append(text)
            self.cautions.append(text)

    def check_size(self, n_bytes: float) -> None:
        check_size(n_bytes, self.max_gb, self.path)

    def chunks_of(self, file: BufferedIOBase) -> Iterator[bytes]:
        """The bytes of a file as it is unpacked, since the size that it declares may be false."""
        while chunk := file.read(_CHUNK_BYTES):
            self.check_size(file.tell())
            yield chunk

    def for_descriptions(self) -> Self:
        """For labels and sample tables: without the keys that say how the views are laid out."""
        by_name = self.orientation if isinstance(self.orientation, dict) else None
        layout = {"header": None, "skip_rows": 0, "orientation": by_name, "decimal": None}
        return self.model_copy(update=layout | {"categorical": None})

    @property
    def key_names(self) -> set[str]:
        """The plain names of the columns that may hold ids, labels, views or batches."""
        given = [self.labels, self.label_name, self.id_column, self.view_column, self.batch]
        return {*ID_NAMES, *LABEL_NAMES, *VIEW_NAMES, *(plain(name) for name in given if name)}

    def categorical_names(self, view: str) -> list[str]:
        """The columns of this view that `categorical` lists."""
        if not isinstance(self.categorical, dict):
            return self.categorical if isinstance(self.categorical, list) else []
        by_view = {name.casefold(): columns for name, columns in self.categorical.items()}
        return self.categorical.get(view, by_view.get(view.casefold(), []))

    def ignores(self, name: str) -> bool:
        return self._meet("ignore", name) is not None

    def orientation_of(self, *names: str) -> Orientation | None:
        """What the key says of the table or variable that goes by these names."""
        if not isinstance(self.orientation, dict):
            return self.orientation
        found = [given for name in names if (given := self._meet("orientation", name))]
        return self.orientation[found[0]] if found else None

    def found_orientation(self, n_views: int) -> Orientation | dict[str, Orientation] | None:
        """The key that would read another file as this one was read; None if none is needed."""
        found = list(self.orientations.values())
        is_uniform = len(found) >= n_views and len(set(found)) == 1
        return found[0] if is_uniform else dict(self.orientations) or None

    def unmet(self, key: str) -> list[str]:
        """The names in `ignore` or `orientation` that nothing has had so far."""
        return [given for given in self._names_in(key) if (key, given) not in self.met]

    def _names_in(self, key: str) -> list[str]:
        value = getattr(self, key)
        return list(value) if isinstance(value, list | dict) else []

    def _meet(self, key: str, name: str) -> str | None:
        same = [g for g in self._names_in(key) if tidy(g).casefold() == tidy(name).casefold()]
        self.met.update((key, given) for given in same)
        return same[0] if same else None


def expand_home(path: str | Path) -> Path:
    """`~` expanded. Unlike `Path.expanduser`, this leaves a file called `~draft.mat` alone."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def existing_path(path: str | Path) -> Path:
    """The absolute path, which must exist."""
    found = Path(os.path.abspath(expand_home(path)))  # noqa: PTH100 (a link keeps its own name)
    if not os.path.exists(found):  # noqa: PTH110 (false, not an error, for an impossible name)
        raise DataError(f"There is no file or folder {found}. Check the path.")
    return found


def check_size(n_bytes: float, max_gb: float, path: Path) -> None:
    """Refuse a source that would take `n_bytes` of memory, if that is past the limit."""
    if n_bytes > max_gb * 1e9:
        raise DataError(
            f"{path.name} would take at least {n_bytes / 1e9:.3g} GB of memory, and the limit is "
            f"{max_gb:g} GB. If the machine has room, raise it with dataset.max_gb=…."
        )
