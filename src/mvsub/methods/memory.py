"""How much memory a fit may use."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

_MEMBERSHIP = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")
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


def available_bytes() -> int:
    """Free memory, or what a container, a SLURM job or `ulimit` leaves, if that is less."""
    return max(min([psutil.virtual_memory().available, *_under_limits()]), 0)


def _under_limits() -> Iterator[int]:
    process = psutil.Process()
    if hasattr(process, "rlimit"):
        used = process.memory_info()
        for resource, taken in [(psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)]:
            if (limit := process.rlimit(resource)[0]) != psutil.RLIM_INFINITY:
                yield limit - taken
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else ():
        _, controllers, group = line.split(":", 2)
        for controller in _VERSIONS.keys() & controllers.split(","):
            yield from _in_groups(Path(group.lstrip("/")), *_VERSIONS[controller])


def _in_groups(
    group: Path, root: str, limit: str, use: str, cache: tuple[str, ...]
) -> Iterator[int]:
    """The room in a control group and in each above it, where SLURM and containers set limits."""
    for folder in (_GROUPS / root / level for level in (group, *group.parents)):
        # A level may be hidden, or have the limit "max".
        with suppress(OSError, ValueError):
            room = int((folder / limit).read_text())
            with suppress(OSError):
                stat = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                room -= int((folder / use).read_text()) - sum(int(stat.get(k, 0)) for k in cache)
            yield room
