"""The size limit, which readers check against declared sizes before they allocate."""

from pathlib import Path

from mvsub.data.errors import DataError

MAX_GB = 8.0


def check_size(n_bytes: float, max_gb: float, path: Path) -> None:
    """Refuse a source that would take `n_bytes` of memory, if that is past the limit."""
    if n_bytes > max_gb * 1e9:
        raise DataError(
            f"{path.name} would take at least {n_bytes / 1e9:.3g} GB of memory, and the limit is "
            f"{max_gb:g} GB. If the machine has room, raise it with dataset.max_gb=…."
        )
