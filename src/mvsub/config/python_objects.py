"""Objects that were passed from Python, which a config can only refer to.

No file holds a class from a notebook or a script, so its code is digested from the object itself.
"""

import dis
import hashlib
import io
import itertools
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

_CACHED_FUNCTION = type(cache(print))
_GLOBAL_READS = ("LOAD_GLOBAL", "LOAD_NAME")
_ATTRIBUTE_READS = ("LOAD_ATTR", "LOAD_METHOD")


@dataclass(frozen=True)
class LiveCode:
    """A digest of an object and of all that it uses, but for what can be imported.

    Attributes:
        imports: The dotted names of what can be imported, whose files or versions stand for it.
        shipped: The modules that another process cannot import.
    """

    digest: str
    imports: frozenset[str]
    shipped: frozenset[str]


def live_code(value: Any, in_full: str | None = None) -> LiveCode:
    """Equal in any process for the same code, wherever its lines stand.

    The classes and functions of the module `in_full` are described although they can be imported.
    """
    content = io.BytesIO()
    describer = _Describer(content, in_full)
    describer.dump(value)
    digest = hashlib.sha256(content.getvalue()).hexdigest()
    return LiveCode(digest, frozenset(describer.imports), frozenset(describer.shipped))


def is_importable(value: Any) -> bool:
    """Whether a new process would find this class or function by its name."""
    found = sys.modules.get(value.__module__)
    for name in value.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is value and _is_on_the_path(value.__module__)


def _is_on_the_path(module: str) -> bool:
    top = module.partition(".")[0]
    specs = (finder.find_spec(top, None) for finder in sys.meta_path)
    found, loaded = next(filter(None, specs), None), getattr(sys.modules.get(top), "__spec__", None)
    return top != "__main__" and bool(found and loaded and found.origin == loaded.origin)


class _Describer(cloudpickle.Pickler):
    """Writes what classes and functions do, and not their addresses, files or line numbers."""

    def __init__(self, file: io.BytesIO, in_full: str | None) -> None:
        super().__init__(file)
        self._in_full = in_full
        self.fast = True  # Equal values must look alike whether or not they are one object.
        self.imports: set[str] = set()
        self.shipped: set[str] = set()
        self._met: dict[int, Any] = {}

    def persistent_id(self, value: Any) -> Any:
        match value:
            case ModuleType():
                self.imports.add(value.__name__)
                return value.__name__
            case type() | FunctionType():
                return self._definition(value)
            case CodeType():
                return value.co_code, value.co_consts, value.co_names, value.co_varnames
            case set() | frozenset():
                return sorted(value, key=repr)
            case cached_property():
                return [value.func]
        return [value.__wrapped__] if isinstance(value, _CACHED_FUNCTION) else None

    def _definition(self, value: Any) -> Any:
        module = value.__module__
        if module == "builtins" or (module != self._in_full and is_importable(value)):
            name = f"{module}.{value.__qualname__}"
            if not module.startswith("cloudpickle."):  # It only carries the object.
                self.imports.add(name)
            return name
        if id(value) in self._met:
            return value.__qualname__
        self._met[id(value)] = value
        if value.__module__ in sys.modules and not _is_on_the_path(value.__module__):
            self.shipped.add(value.__module__)
        if isinstance(value, type):
            # Python and scikit-learn keep caches among a class's attributes.
            own = {
                name: item
                for name, item in sorted(vars(value).items())
                if (callable(item) or not name.startswith("__")) and name != "_abc_impl"
            }
            return value.__qualname__, value.__bases__, own
        return self._function(value)

    def _function(self, function: FunctionType) -> Any:
        steps = list(_instructions(function.__code__))
        self.imports |= {step.argval for step in steps if step.opname == "IMPORT_NAME"}
        used = {}
        for step, following in itertools.pairwise(steps):
            if step.opname in _GLOBAL_READS and step.argval in function.__globals__:
                value = function.__globals__[step.argval]
                if value is sys.modules["mvsub"] and following.opname in _ATTRIBUTE_READS:
                    self.imports.add(f"mvsub.{following.argval}")  # And not all of mvsub.
                else:
                    used[step.argval] = value
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        return function.__code__, function.__defaults__, function.__kwdefaults__, cells, used


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """What a function does, in its inner functions too."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


@dataclass(frozen=True)
class PythonObjects:
    """Data sets, classes and parameter values, by the text that stands for each in a config."""

    objects: dict[str, Any] = field(default_factory=dict)
    # For the classes and values: what they compute with.
    code: dict[str, LiveCode] = field(default_factory=dict)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Let configs refer to these objects."""
        token = _IN_USE.set(self)
        try:
            yield
        finally:
            _IN_USE.reset(token)


_IN_USE: ContextVar[PythonObjects] = ContextVar("python_objects")
_NO_OBJECTS = PythonObjects()


def objects_in_use() -> PythonObjects:
    """The objects in use; none outside `PythonObjects.in_use`."""
    return _IN_USE.get(_NO_OBJECTS)
