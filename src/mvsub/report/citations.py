"""The BibTeX keys of the methods, and the bibliography that has the packaged ones."""

import re
from functools import cache
from importlib.resources import files

from mvsub.report.cells import Cell
from mvsub.report.naming import Naming

BIBLIOGRAPHY = "mvsub.bib"


def citations(naming: Naming) -> dict[str, str]:
    """The key of each method label that has one."""
    return {label: key for cell, label in naming.methods.items() if (key := _key(cell))}


@cache
def bibliography() -> str:
    return files("mvsub.report").joinpath(BIBLIOGRAPHY).read_text("utf-8")


def _key(cell: Cell) -> str | None:
    record = cell.first
    is_packaged = record.role != "user" and not record.imported
    return record.cite or (packaged_keys().get(cell.value("method")) if is_packaged else None)


@cache
def packaged_keys() -> dict[str, str]:
    """The key of each packaged method. An entry's first field names the methods that it is for."""
    entries = re.findall(r"@\w+\{(\w+),\s*mvsub = \{(.*?)\}", bibliography())
    return {method: key for key, methods in entries for method in methods.split(", ")}
