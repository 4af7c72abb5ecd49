"""`mvsub inspect`: how a file or folder is understood."""

import argparse
import inspect
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.table import Table

from mvsub.data.errors import DataError

if TYPE_CHECKING:
    from mvsub.data.containers import Dataset, PairedData, UnpairedData

_CLASSES_SHOWN = 20
_VALUES_SHOWN = 4
_LONGEST_VALUE = 24


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path",
        metavar="PATH",
        help="a file or a folder of tables, arrays, R files, single-cell files or images",
    )
    parser.add_argument(
        "settings",
        metavar="KEY=VALUE",
        nargs="*",
        help="keys of dataset=file, such as labels=gnd or dataset.orientation=columns",
    )


def run(args: argparse.Namespace) -> int:
    from mvsub.data.containers import PairedData
    from mvsub.data.files.loading import load

    keys = [key for key in inspect.signature(load).parameters if key != "path"]
    data = load(args.path, **_options(args.settings, keys))
    console = Console(markup=False, emoji=False, highlight=False)
    if isinstance(data, PairedData):
        summary, table = _paired_summary(data), _paired_views(data)
    else:
        summary, table = _unpaired_summary(data), _unpaired_views(data)
    for line in [args.path, *summary, *_label_summary(data)]:
        console.print(_printable(line), soft_wrap=True)
    console.print("", table, sep="\n")
    if data.samples is not None:
        console.print("", "Sample table, which no method sees:", _columns(data.samples), sep="\n")
    console.print("", "Notes:", sep="\n")
    for note in data.notes:
        console.print(_printable(f"- {note}"), soft_wrap=True)
    return 0


def _options(settings: Sequence[str], keys: Collection[str]) -> dict[str, Any]:
    from mvsub.config.overrides import parse_value

    options = {}
    for setting in settings:
        key, equals, text = setting.partition("=")
        key = key.removeprefix("dataset.")
        if not equals:
            raise DataError(f"'{setting}' is not KEY=VALUE. Quote a path that has spaces in it.")
        if key not in keys:
            hints = [f" Did you mean {close}?" for close in get_close_matches(key, keys, 1)]
            raise DataError(f"There is no key '{key}'.{''.join(hints)} Keys: {', '.join(keys)}.")
        options[key] = parse_value(text)
    return options


def _paired_summary(data: "PairedData") -> list[str]:
    incomplete = ~data.present.all(axis=1)
    return [
        "Paired views, for clustering and semi-supervised classification",
        f"Samples: {data.n_samples}",
        f"Views: {len(data.views)}",
        f"Incomplete samples: {_share(incomplete.sum(), data.n_samples)}",
        f"Missing rows over all views: {_share((~data.present).sum(), data.present.size)}",
    ]


def _unpaired_summary(data: "UnpairedData") -> list[str]:
    from mvsub.data.files.images import PAIRED_HINT

    return [
        "Unpaired views, for recognition" + (f". {PAIRED_HINT}" if data.image_size else ""),
        f"Samples: {data.n_samples}",
        f"Views: {len(data.view_names)}",
        f"Features: {data.X.shape[1]}",
    ]


def _label_summary(data: "Dataset") -> list[str]:
    import numpy as np

    from mvsub.data.containers import UNLABELLED
    from mvsub.views.names import listing

    if data.labels is None:
        return ["Classes: none, as there are no labels"]
    known = data.labels[data.labels != UNLABELLED]
    sizes = zip(data.class_names, np.bincount(known, minlength=len(data.class_names)), strict=True)
    return [
        f"Classes: {len(data.class_names)}",
        f"Class sizes: {listing((f'{name} ({size})' for name, size in sizes), _CLASSES_SHOWN)}",
        f"Unlabelled samples: {_share(data.n_samples - len(known), data.n_samples)}",
    ]


def _paired_views(data: "PairedData") -> Table:
    from scipy import sparse

    rows = []
    views = zip(data.view_names, data.kinds, data.views, data.present.T, strict=True)
    for name, kind, X, present in views:
        storage = "sparse" if sparse.issparse(X) else "dense"
        rows.append((name, kind, X.shape[1], storage, _share((~present).sum(), data.n_samples)))
    return _table(("View", "Kind", "Features", "Storage", "Missing"), rows)


def _unpaired_views(data: "UnpairedData") -> Table:
    from mvsub.data.containers import UNLABELLED

    rows = []
    for code, name in enumerate(data.view_names):
        seen = data.views == code
        classes = set() if data.labels is None else set(data.labels[seen].tolist()) - {UNLABELLED}
        absent = _share(len(data.class_names) - len(classes), len(data.class_names))
        rows.append((name, seen.sum(), len(classes), absent))
    return _table(("View", "Samples", "Classes", "Missing classes"), rows)


def _columns(samples: Any) -> Table:
    from mvsub.views.names import listing

    rows = []
    for name, column in samples.items():
        counts = column.value_counts()
        if column.dtype.kind in "iuf" and len(counts) > _VALUES_SHOWN:
            values = f"numbers from {column.min():g} to {column.max():g}"
        else:
            shown = (f"{_cut(str(value))} ({n})" for value, n in counts.items() if n)
            values = listing(shown, _VALUES_SHOWN)
        rows.append((name, _share(column.isna().sum(), len(column)), values))
    table = _table(("Column", "Missing", "Values"), rows)
    table.columns[-1].justify = "left"
    return table


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    table = Table(box=None, pad_edge=False)
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*(_printable(str(cell)) for cell in row))
    return table


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 1]}…"


def _share(count: int, total: int) -> str:
    return f"{count} ({count / max(total, 1):.1%})"


def _printable(text: str) -> str:
    """Control characters spelled out, so that a name cannot restyle the terminal."""
    return "".join(repr(char)[1:-1] if char < " " or char == "\x7f" else char for char in text)
