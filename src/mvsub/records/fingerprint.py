"""The checksum of the code that computes a record."""

import ast
import hashlib
import importlib.util
import platform
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from importlib.machinery import PathFinder
from importlib.metadata import version
from pathlib import Path

_NUMERICAL_LIBRARIES = ("numpy", "scipy", "scikit-learn")
_LIBRARY_FOLDERS = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]


@cache
def library_versions() -> dict[str, str]:
    names = ("mvsub", *_NUMERICAL_LIBRARIES)
    return {"python": platform.python_version()} | {name: version(name) for name in names}


@cache
def code_checksum(modules: frozenset[str]) -> str:
    """A digest of these modules, all that they import, and the numerical libraries' versions."""
    libraries = [library_versions()[name] for name in _NUMERICAL_LIBRARIES]
    return hashlib.sha256(repr((sorted(sources(modules).items()), libraries)).encode()).hexdigest()


def forget_sources() -> None:
    """Read the files again, for a process that has outlived an edit."""
    code_checksum.cache_clear()
    _source_file.cache_clear()


def is_own(module: str) -> bool:
    """Whether a module is mvsub's or the user's, and not an installed library's."""
    path = _source_file(module)
    return path is not None and (module.partition(".")[0] == "mvsub" or not _is_library(path))


def sources(modules: frozenset[str]) -> dict[str, str]:
    """The code of these modules and their imports, without comments, docstrings or layout.

    Imports are followed within the modules' own packages, and through any code that is not an
    installed library.
    """
    packages = {name.partition(".")[0] for name in modules}
    found: dict[str, str] = {}
    pending = list(modules)
    while pending:
        name = pending.pop()
        path = _source_file(name)
        if name in found or path is None:
            continue
        if name.partition(".")[0] in packages or not _is_library(path):
            found[name], imported = _read(name, path, path.read_bytes())
            pending += imported
    return found


def _is_library(path: Path) -> bool:
    return any(path.is_relative_to(folder) for folder in _LIBRARY_FOLDERS)


@cache
def _source_file(name: str) -> Path | None:
    """Where a module's source is, found without importing it."""
    top, *rest = name.split(".")
    if top in sys.stdlib_module_names or top == "__main__":
        return None
    spec = importlib.util.find_spec(top)
    for part in rest:
        if spec is None or spec.submodule_search_locations is None:
            return None
        spec = PathFinder.find_spec(part, list(spec.submodule_search_locations))
    return Path(spec.origin) if spec and spec.origin and spec.origin.endswith(".py") else None


@cache
def _read(name: str, path: Path, content: bytes) -> tuple[str, list[str]]:
    """A module's code in a normal form, and the names that it imports."""
    # Our own __init__ imports lazily what its stub lists.
    tree = ast.parse(path.with_suffix(".pyi").read_bytes() if name == "mvsub" else content)
    package = name if path.name == "__init__.py" else name.rpartition(".")[0]
    imported = list(_imports(tree, package))
    # A package's __init__ runs too. Ours only lists the public names.
    if "." in name and not name.startswith("mvsub."):
        imported.append(name.rpartition(".")[0])
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            node.body = node.body[1:]
    return ast.unparse(tree), imported


def _imports(tree: ast.Module, package: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield module
            yield from (f"{module}.{alias.name}" for alias in node.names)
