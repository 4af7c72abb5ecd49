"""`mvsub fit`: label or cluster a file's samples, and save the model."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", metavar="PATH", help="a data file or folder")
    add("overrides", nargs="*", metavar="key=value", help="method=NAME, and keys as for mvsub-run")
    add("--method", help="the same as method=NAME")
    add("--out", type=Path, help="the CSV of labels (default: <file>_<method>.csv)")
    add("--model", type=Path, help="the saved model (default: as --out, with .mvsub)")
    add("--report", type=Path, metavar="FILE", help="an HTML page that explains the result")
    add(
        "--colour-by",
        "--color-by",
        metavar="COLUMN",
        help="open the report's map in the colours of this column of the sample table",
    )
    add(
        "--refits",
        type=int,
        metavar="N",
        help="refits on subsamples, which measure each cluster's stability (default: 10); "
        "0 skips them, and a classifier's cross-validation",
    )
    add("--overwrite", action="store_true", help="replace these files if they exist")
    add("--config-dir", action="append", default=[], metavar="DIR", help="your own methods")


def run(args: argparse.Namespace) -> int:
    from mvsub.cli.applying import fit_file  # `--help` need not wait for it.

    return fit_file(args)
