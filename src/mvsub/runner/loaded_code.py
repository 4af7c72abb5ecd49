"""Whether the modules that this process has imported are still what their files say.

A record's checksum is made from the files. A notebook or a script may have imported them before
an edit, and must not store the old code's scores under the new code's checksum.
"""

import importlib.util
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from weakref import WeakKeyDictionary

import psutil

from mvsub.config.python_objects import live_code

# The sources that a module was found to agree with. It may change its own variables afterwards.
_AGREED: WeakKeyDictionary[ModuleType, list[bytes]] = WeakKeyDictionary()


def outdated_files(files: Mapping[str, Path]) -> list[Path]:
    """Those of these modules' files that would give other code than this process holds."""
    started = psutil.Process().create_time()
    outdated: list[Path] = []
    users: dict[str, Path] = {}
    in_doubt = False
    for name, path in files.items():
        is_ours = name.partition(".")[0] == "mvsub"
        since = sys.modules["mvsub"]._IMPORT_TIME if is_ours else started
        is_edited = _may_be_edited(path, since)
        if name in sys.modules and not is_ours:
            users[name] = path
            in_doubt |= is_edited
        elif name in sys.modules and is_edited:
            outdated.append(path)
    # One module may hold values that it imported from another, so any edit puts all in doubt.
    if in_doubt:
        sources = [path.read_bytes() for _, path in sorted(users.items())]
        for name, path in users.items():
            module = sys.modules[name]
            if _AGREED.get(module) == sources or _agrees(module, path):
                _AGREED[module] = sources
            else:
                outdated.append(path)
    return outdated


@contextmanager
def leaving_no_imports_from(folders: Sequence[Path]) -> Iterator[None]:
    """Forget these folders and what the block imports from them. The next run reads them anew."""
    before = set(sys.modules)
    added = {str(folder) for folder in folders} - set(sys.path)
    try:
        yield
    finally:
        sys.path[:] = [entry for entry in sys.path if entry not in added]
        for name in sys.modules.keys() - before:
            package = name.partition(".")[0]
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            homes = [folder / it for folder in folders for it in (package, f"{package}.py")]
            if (
                package not in before
                and package != "mvsub"
                and any(map(file.is_relative_to, homes))
            ):
                del sys.modules[name]


def _may_be_edited(path: Path, since: float) -> bool:
    """Also removes bytecode that predates the file, which Python tells by whole seconds only."""
    status, bytecode = path.stat(), Path(importlib.util.cache_from_source(str(path)))
    with suppress(OSError):
        if bytecode.stat().st_mtime < status.st_mtime:
            bytecode.unlink()
            return True
    return max(status.st_mtime, status.st_ctime) >= since


def _agrees(module: ModuleType, path: Path) -> bool:
    """Whether running the file anew defines the same classes, functions and values."""
    known = ("__name__", "__package__", "__file__", "__spec__", "__path__")
    fresh = {name: value for name, value in vars(module).items() if name in known}
    try:
        exec(compile(path.read_bytes(), path, "exec"), fresh)
        names = [name for name in fresh if not name.startswith("__")]
        old, new = (
            live_code([namespace[name] for name in names], in_full=module.__name__).digest
            for namespace in (vars(module), fresh)
        )
    except Exception:  # A user's module can raise anything, and hold what cannot be compared.
        return False
    return old == new
