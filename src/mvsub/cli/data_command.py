"""`mvsub data`: list the named data sets, or download or verify some of them."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

    from mvsub.data.catalogue import NamedSet
    from mvsub.data.containers import Dataset

_ACTIONS = {
    "download": "fetch data sets that are absent, and check them",
    "verify": "check the copies on disk, without downloading",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's actions and options."""
    _add_data_dir(parser, default=None)
    actions = parser.add_subparsers(dest="data_action", title="actions", metavar="ACTION")
    listing = actions.add_parser("list", help="show each data set and its status (the default)")
    # Suppressed defaults let --data-dir stand before or after the action.
    _add_data_dir(listing, default=argparse.SUPPRESS)
    for name, summary in _ACTIONS.items():
        action = actions.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        action.add_argument("names", nargs="+", metavar="NAME", help="as listed by `mvsub data`")
        _add_data_dir(action, default=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> int:
    """Carry out the action. A DataError is left for the caller to print."""
    from rich.console import Console

    from mvsub.data.catalogue import find_set, named_sets
    from mvsub.data.locations import resolve_data_dir

    console = Console(markup=False, emoji=False, highlight=False)
    data_dir = resolve_data_dir(args.data_dir)
    if args.data_action in _ACTIONS:
        sets = [find_set(name) for name in args.names]
        _check_each(console, sets, data_dir, download=args.data_action == "download")
    else:
        _print_catalogue(console, named_sets(), data_dir)
    return 0


def _add_data_dir(parser: argparse.ArgumentParser, default: str | None) -> None:
    parser.add_argument(
        "--data-dir",
        default=default,
        metavar="FOLDER",
        help="the data folder (default: MVSUB_DATA_DIR, data/ in a checkout, or the user's cache)",
    )


def _print_catalogue(console: "Console", sets: Sequence["NamedSet"], data_dir: Path) -> None:
    from rich import box
    from rich.table import Column, Table

    counts = [Column(title, justify="right") for title in ("Samples", "Classes", "Views")]
    table = Table("Name", "Title", "Kind", *counts, "Status", box=box.SIMPLE_HEAD, pad_edge=False)
    for named in sets:
        sizes = map(str, (named.n_samples, named.n_classes, named.n_views))
        kind = "paired" if named.is_paired else "unpaired"
        table.add_row(named.name, named.title, kind, *sizes, named.status(data_dir))
    console.print(f"Data folder: {data_dir}", soft_wrap=True)
    console.print(table)
    console.print("`mvsub data download NAME` fetches a set.")
    console.print("`mvsub data verify NAME` checks it, and shows its credit, terms and caveats.")


def _check_each(
    console: "Console", sets: Sequence["NamedSet"], data_dir: Path, download: bool
) -> None:
    """Describe each sound set, and then raise one DataError for all the others."""
    from mvsub.data.errors import DataError

    faults = []
    for named in sets:
        try:
            data = named.load(data_dir) if download else named.verify(data_dir)
        except DataError as error:
            faults.append(str(error))
            continue
        console.print(
            f"{named.name}: OK, {data.n_samples} samples in {len(data.class_names)} classes",
            f"  From:   {named.path(data_dir) or 'scikit-learn'}",
            f"  Views:  {_views(data)}",
            f"  Credit: {named.credit}",
            f"  Terms:  {named.terms}",
            *(f"  Note:   {note}" for note in data.notes),
            sep="\n",
            soft_wrap=True,
        )
    if faults:
        raise DataError("\n".join(faults))


def _views(data: "Dataset") -> str:
    if not hasattr(data, "kinds"):
        return ", ".join(data.view_names)
    described = zip(data.view_names, data.kinds, strict=True)
    return ", ".join(f"{name} ({kind})" for name, kind in described)
