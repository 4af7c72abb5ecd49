"""Import paths of earlier releases, which lead to where their names live now."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# An old module, and the modules that hold its names. Keep it sorted.
MOVED: dict[str, tuple[str, ...]] = {
    "mvsub.data.staging": ("mvsub.atomic",),
    "mvsub.runs.files": ("mvsub.atomic",),
}


def forwarded(old: str) -> Callable[[str], Any]:
    """A module's `__getattr__` that finds the names that have left it."""

    def find(name: str) -> Any:
        if name == "__all__" and isinstance(sys.modules[old].__loader__, _OldPaths):
            return [key for new in MOVED[old] for key in dir(import_module(new)) if key[0] != "_"]
        for new in () if name.startswith("__") else map(import_module, MOVED[old]):
            if hasattr(new, name):
                return getattr(new, name)
        raise AttributeError(f"module '{old}' has no attribute '{name}'")

    return find


class _OldPaths(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = forwarded(module.__name__)


def keep_old_paths() -> None:
    """Let Python import the modules in `MOVED` whose files are gone."""
    sys.meta_path.append(_OldPaths())
