"""The fingerprint of the code that computes a record.

Start at the classes that a config names, and follow every name that they use:

- mvsub counts definition by definition, so an edit to a function that is not used changes nothing.
- A user's module counts whole, with all that it imports, since importing it may do anything.
- An installed library counts by its version.

Comments, docstrings, layout and the texts of errors and warnings never count.
"""

import ast
import hashlib
import importlib.util
import platform
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.metadata import Distribution, distributions, version
from pathlib import Path

# Of the libraries that mvsub itself uses, only these compute. The others move data about.
_NUMERICAL = ("numpy", "scipy", "sklearn", "torch")
_ALWAYS_USED = ("numpy", "scipy", "sklearn")
# These modules refuse a fit, warn of it or measure it, and never change its numbers.
_ONLY_WATCHING = (
    "mvsub.diagnostics.drift.",
    "mvsub.methods.memory.",
    "mvsub.runner.limits.",
    "mvsub.validation.",
)
# Stands for a module's statements that define nothing, which run whatever is imported from it.
_OTHER_STATEMENTS = ""
# The fields in which a statement holds other statements.
_BLOCKS = ("body", "orelse", "handlers", "finalbody", "cases")


@dataclass(frozen=True)
class Fingerprint:
    """A checksum, and what it covers: the version of each library, and each module's file."""

    checksum: str
    libraries: dict[str, str]
    files: dict[str, Path]


@cache
def library_versions() -> dict[str, str]:
    """The versions that every record and saved model states."""
    names = ("mvsub", "numpy", "scipy", "scikit-learn")
    return {"python": platform.python_version()} | {name: version(name) for name in names}


@cache
def fingerprint(targets: frozenset[str], also_used: frozenset[str] = frozenset()) -> Fingerprint:
    """The fingerprint of some dotted names.

    The packages of the `targets` are read even if they are installed, since a method that is
    being developed is installed again and again under one version.
    """
    read_anyway = ({_package(name) for name in targets} | {"mvsub"}) - set(_NUMERICAL)
    code: dict[str, object] = {}
    libraries: dict[str, str] = {}
    files: dict[str, Path] = {}
    seen: set[str] = set()
    pending = {*targets, *also_used, *_ALWAYS_USED}
    while pending:
        seen.add(name := pending.pop())
        package = _package(name)
        if package not in read_anyway and (installed := _installed(package)):
            libraries |= installed
        elif found := _locate(name):
            module, path, attribute = found
            files[module] = path
            if package == "mvsub" and attribute:
                key, part = f"{module}.{attribute}", _read(module, path).definition(attribute)
            else:
                key, part = module, _read(module, path).whole()
            code[key] = part.text, sorted(part.uses)
            pending |= {it for it in part.uses - seen if package != "mvsub" or _computes(it)}
    described = repr((sorted(code.items()), sorted(libraries.items())))
    checksum = hashlib.sha256(described.encode()).hexdigest()
    return Fingerprint(checksum, dict(sorted(libraries.items())), files)


def forget_sources() -> None:
    """Read the files again, for a process that has outlived an edit."""
    importlib.invalidate_caches()
    for cached in (fingerprint, _installed, _find, _read):
        cached.cache_clear()


def _package(name: str) -> str:
    return name.partition(".")[0]


def _computes(name: str) -> bool:
    return _package(name) in ("mvsub", *_NUMERICAL) and not name.startswith(_ONLY_WATCHING)


@cache
def _find(module: str) -> ModuleSpec | None:
    """Where a module is, found without importing it. Python's own modules do not count."""
    parent, _, name = module.rpartition(".")
    if parent:
        folders = getattr(_find(parent), "submodule_search_locations", None)
        return PathFinder.find_spec(name, list(folders)) if folders else None
    if module in sys.stdlib_module_names or module == "__main__":
        return None
    if module in sys.modules:
        return getattr(sys.modules[module], "__spec__", None)
    return importlib.util.find_spec(module)


def _locate(name: str) -> tuple[str, Path, str] | None:
    """The module that holds a dotted name, its file, and the name's first part inside it."""
    module, *rest = name.split(".")
    while rest and _find(f"{module}.{rest[0]}"):
        module += f".{rest.pop(0)}"
    spec = _find(module)
    if spec is None or not spec.origin or not Path(spec.origin).is_file():
        return None
    return module, Path(spec.origin), rest[0] if rest else ""


@cache
def _installed(package: str) -> dict[str, str]:
    """The versions of the distributions that installed a package; none if it is a user's code.

    An installer leaves its metadata beside the package, however Python then finds that folder.
    """
    spec = _find(package)
    if spec is None:
        return {}
    places = [Path(it) for it in spec.submodule_search_locations or [spec.origin or ""] if it]
    for place in [*places, *(place.resolve() for place in places)]:
        folder = [str(place.parent)]
        # Most distributions are named like their package, which spares reading all the others.
        for candidates in (distributions(name=package, path=folder), distributions(path=folder)):
            if owners := {it.name: it.version for it in candidates if _owns(it, place)}:
                return owners
    return {}


def _owns(distribution: Distribution, place: Path) -> bool:
    if (listing := distribution.read_text("RECORD")) is not None:
        return any(f"\n{place.name}{end}" in f"\n{listing}" for end in "/,")
    # A system's installer keeps no list of files. Nor does a checkout, which is a user's code.
    if place.parent.name not in ("site-packages", "dist-packages"):
        return False
    packages = distribution.read_text("top_level.txt") or distribution.name or ""
    return _package(place.name) in packages.split()


@dataclass(frozen=True)
class _Code:
    """Statements in a normal form, and the dotted names that they use."""

    text: str
    uses: frozenset[str]


@cache
def _read(module: str, path: Path) -> "_Module":
    # Our own __init__ imports lazily what its stub lists.
    content = (path.with_suffix(".pyi") if module == "mvsub" else path).read_bytes()
    if path.suffix != ".py":  # A compiled module.
        content = repr(hashlib.sha256(content).digest()).encode()
    return _parse(module, path.name == "__init__.py", content)


@cache
def _parse(module: str, is_package: bool, content: bytes) -> "_Module":
    try:
        tree = ast.parse(content)
    except SyntaxError:  # It may never be imported. If it is, that fit fails and says why.
        tree = ast.parse(repr(content))
    return _Module(module, module if is_package else module.rpartition(".")[0], tree)


class _Module:
    """A module's statements, by the name that each defines."""

    def __init__(self, name: str, package: str, tree: ast.Module) -> None:
        self._name, self._tree = name, tree
        # What each imported name stands for, and the modules that are imported for it.
        self._aliases: dict[str, set[str]] = defaultdict(set)
        self._imported: set[str] = set()
        for alias, meaning, imported in _imports(self._tree, package):
            self._aliases[alias].add(meaning)
            self._imported.add(imported)
        self._statements: dict[str, list[ast.stmt]] = defaultdict(list)
        for statement in self._tree.body:
            for defined in _defined_names(statement):
                self._statements[defined].append(statement)
        self._definitions: dict[str, _Code] = {}

    def definition(self, name: str) -> _Code:
        if name not in self._definitions:
            statements = self._statements.get(name, []) + self._statements[_OTHER_STATEMENTS]
            self._definitions[name] = self._code(statements, self._aliases.get(name, set()))
        return self._definitions[name]

    def whole(self) -> _Code:
        # `import mvsub` alone uses nothing of it. Importing a module also runs its package.
        imported = self._imported - self._aliases.get("mvsub", set())
        parent = self._name.rpartition(".")[0]
        if parent and _package(parent) != "mvsub":
            imported.add(parent)
        return self._code(self._tree.body, imported)

    def _code(self, statements: list[ast.stmt], imported: set[str]) -> _Code:
        tree = _WithoutProse().visit(ast.Module(list(statements), type_ignores=[]))
        uses = set(imported)
        for name in _dotted_names(tree):
            head, dot, tail = name.partition(".")
            uses |= {meaning + dot + tail for meaning in self._aliases.get(head, ())}
            if head in self._statements:
                uses.add(f"{self._name}.{head}")
        return _Code(ast.unparse(tree), frozenset(uses))


class _WithoutProse(ast.NodeTransformer):
    """Removes docstrings, and the messages of errors and warnings."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        if isinstance(node.value, ast.Constant) and isinstance(node.value.value, str):
            return None
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        called = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        if called == "warn" and node.args:
            node.args[0] = ast.Constant("")
        return self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        # Another exception, such as StopIteration, may carry a result.
        if isinstance(node.exc, ast.Call) and ast.unparse(node.exc.func).endswith("Error"):
            node.exc.args = []
        return self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        node.msg = None
        return self.generic_visit(node)


def _imports(tree: ast.Module, package: str) -> Iterator[tuple[str, str, str]]:
    """For each import anywhere in a module: the name that it binds, its meaning, and its target."""
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        for block in _BLOCKS:
            pending += getattr(node, block, ())
        if isinstance(node, ast.Import):
            for it in node.names:
                meaning = it.name if it.asname else _package(it.name)
                yield it.asname or meaning, meaning, it.name
        elif isinstance(node, ast.ImportFrom) and node.level <= len(package and package.split(".")):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            for it in node.names:
                meaning = module if it.name == "*" else f"{module}.{it.name}"
                yield it.asname or it.name, meaning, meaning


def _defined_names(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Import() | ast.ImportFrom():
            return []
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return [name]
    return [_OTHER_STATEMENTS]


def _dotted_names(tree: ast.AST) -> Iterator[str]:
    """Each name that code mentions, with the attributes that follow it, as in np.linalg.norm."""
    pending = [tree]
    while pending:
        node, attributes = pending.pop(), ""
        while isinstance(node, ast.Attribute):
            attributes = f".{node.attr}{attributes}"
            node = node.value
        if isinstance(node, ast.Name):
            yield node.id + attributes
        else:
            pending += ast.iter_child_nodes(node)
