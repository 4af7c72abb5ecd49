"""How much memory a fit may use, and what is said when it runs out."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

# By a line's controller: the folder, the files of the limit and the use, and the use's file cache.
_VERSIONS = {
    "": ("", "memory.max", "memory.current", ("active_file", "inactive_file")),
    "memory": (
        "memory",
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        ("total_active_file", "total_inactive_file"),
    ),
}


class OutOfMemoryError(MemoryError):
    """The message names the method, the size of the data and the cure."""


@contextmanager
def explaining_memory(estimator: Any, X: Any) -> Iterator[None]:
    """Turn an allocation that fails while the estimator works on X into an `OutOfMemoryError`."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # PyTorch reports it as a RuntimeError.
        is_other = isinstance(error, RuntimeError) and "can't allocate memory" not in str(error)
        if is_other or isinstance(error, OutOfMemoryError):
            raise
        name = type(estimator).__name__
        cure = "Give it fewer samples or features, or more memory"
        alternative = getattr(estimator, "scalable_alternative", name)
        if name not in alternative:
            cure += f"; or use {alternative}, whose memory grows linearly"
        cause = f" ({str(error).rstrip('.')})" if str(error) else ""
        raise OutOfMemoryError(f"{name} ran out of memory on {_size(X)}{cause}. {cure}.") from error


def _size(X: Any) -> str:
    """The numbers of samples and features in one matrix, or in paired views of any form."""
    views = getattr(X, "matrices", X)
    if isinstance(views, Mapping):
        views = list(views.values())
    parts = views if isinstance(views, list | tuple) else [views]
    shapes = [part.shape for part in parts if getattr(part, "ndim", 0) == 2]
    if not shapes:
        return f"{len(X):,} samples"
    rows, widths = zip(*shapes, strict=True)
    return f"{max(rows):,} samples with {sum(widths):,} features"


def available_bytes(root: Path = Path("/")) -> int:
    """Free memory, or what a container, a SLURM job or `ulimit` leaves, if that is less.

    `root` is the folder that holds the system's proc and sys.
    """
    return max(min([psutil.virtual_memory().available, *_under_limits(root)]), 0)


def _under_limits(root: Path) -> Iterator[int]:
    process = psutil.Process()
    if hasattr(process, "rlimit"):
        used = process.memory_info()
        for resource, taken in [(psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)]:
            if (limit := process.rlimit(resource)[0]) != psutil.RLIM_INFINITY:
                yield limit - taken
    membership = root / "proc/self/cgroup"
    for line in membership.read_text().splitlines() if membership.exists() else ():
        _, controllers, group = line.split(":", 2)
        for controller in _VERSIONS.keys() & controllers.split(","):
            folder, limit_file, use_file, cache = _VERSIONS[controller]
            top = root / "sys/fs/cgroup" / folder
            yield from _in_groups(top, Path(group.lstrip("/")), limit_file, use_file, cache)


def _in_groups(
    top: Path, group: Path, limit: str, use: str, cache: tuple[str, ...]
) -> Iterator[int]:
    """The room in a control group and in each above it, where SLURM and containers set limits."""
    for folder in (top / level for level in (group, *group.parents)):
        # A level may be hidden, or have the limit "max".
        with suppress(OSError, ValueError):
            room = int((folder / limit).read_text())
            with suppress(OSError):
                stat = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                room -= int((folder / use).read_text()) - sum(int(stat.get(k, 0)) for k in cache)
            yield room
