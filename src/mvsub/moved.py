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
    "mvsub.cli.launch": ("mvsub.experiments.launching.launch",),
    "mvsub.cli.options": ("mvsub.experiments.options.composing",),
    "mvsub.cli.plan": ("mvsub.experiments.planning",),
    "mvsub.cli.resolution": ("mvsub.experiments.resolving",),
    "mvsub.cli.settings": ("mvsub.experiments.settings",),
    "mvsub.cli.sweeps": ("mvsub.experiments.sweeps",),
    "mvsub.cli.values": ("mvsub.experiments.options.values",),
    "mvsub.data.files.array_files": ("mvsub.data.files.arrays.reader",),
    "mvsub.data.files.array_labels": ("mvsub.data.files.arrays.labels",),
    "mvsub.data.files.array_views": ("mvsub.data.files.arrays.views",),
    "mvsub.data.files.columns": ("mvsub.data.files.tables.columns",),
    "mvsub.data.files.folds": ("mvsub.data.files.arrays.folds",),
    "mvsub.data.files.headers": ("mvsub.data.files.tables.headers",),
    "mvsub.data.files.impostors": ("mvsub.kinds",),
    "mvsub.data.files.matching": ("mvsub.data.files.tables.matching",),
    "mvsub.data.files.matlab": ("mvsub.data.files.arrays.matlab",),
    "mvsub.data.files.npz": ("mvsub.data.files.arrays.npz",),
    "mvsub.data.files.numbers": ("mvsub.data.files.tables.numbers",),
    "mvsub.data.files.presence": ("mvsub.data.files.arrays.presence",),
    "mvsub.data.files.rows": ("mvsub.data.files.tables.rows",),
    "mvsub.data.files.table": ("mvsub.data.files.tables.table",),
    "mvsub.data.files.table_files": ("mvsub.data.files.tables.reader",),
    "mvsub.data.files.variables": ("mvsub.data.files.arrays.variables",),
    "mvsub.data.staging": ("mvsub.atomic",),
    "mvsub.methods.recognition.auto_features": ("mvsub.methods.recognition.auto.features",),
    "mvsub.methods.recognition.auto_gallery": ("mvsub.methods.recognition.auto.gallery",),
    "mvsub.methods.recognition.auto_patches": ("mvsub.methods.recognition.auto.patches",),
    "mvsub.methods.recognition.auto_repair": ("mvsub.methods.recognition.auto.repair",),
    "mvsub.methods.recognition.auto_selection": ("mvsub.methods.recognition.auto.selection",),
    "mvsub.methods.recognition.auto_synthesis": ("mvsub.methods.recognition.auto.synthesis",),
    "mvsub.methods.recognition.auto_vote": ("mvsub.methods.recognition.auto.vote",),
    "mvsub.methods.recognition.lrcs": ("mvsub.methods.recognition.lrcs_solver",),
    "mvsub.methods.recognition.rmsl": ("mvsub.methods.recognition.rmsl_solver",),
    "mvsub.numerics.concatenation": ("mvsub.kinds",),
    "mvsub.report.figures.scores": ("mvsub.report.figures.timing",),
    "mvsub.report.measured": ("mvsub.report.notes",),
    "mvsub.report.naming": ("mvsub.report.words",),
    "mvsub.report.plan": ("mvsub.report.figure_choice",),
    "mvsub.runs.files": ("mvsub.atomic",),
    "mvsub.runs.planning": ("mvsub.experiments.checking",),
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
