"""`mvsub predict`: apply a saved model to new data."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="a model that `mvsub fit` saved")
    add("path", metavar="PATH", help="new data, in the form that the model was fitted on")
    add("overrides", nargs="*", metavar="dataset.key=value", help="how to read PATH")
    add("--out", type=Path, help="the CSV of labels (default: <file>_predicted.csv)")
    add("--overwrite", action="store_true", help="replace that file if it exists")
    add("--config-dir", action="append", default=[], metavar="DIR", help="your own methods")


def run(args: argparse.Namespace) -> int:
    from mvsub.cli.applying import predict_file  # `--help` need not wait for it.

    return predict_file(args)
