"""Where data sets and derived arrays are kept."""

import os
from pathlib import Path
from typing import TypeAlias

from platformdirs import user_cache_path

Folder: TypeAlias = str | os.PathLike[str] | None

_PROJECT_ROOT = Path(__file__).resolve().parents[3]
_PACKAGED_CONF = Path(__file__).parents[1] / "conf"
CONF_DIR = _PACKAGED_CONF if _PACKAGED_CONF.is_dir() else _PROJECT_ROOT / "conf"


def cache_dir() -> Path:
    """MVSUB_CACHE_DIR, or else the user's cache folder."""
    if chosen := os.environ.get("MVSUB_CACHE_DIR"):
        return Path(chosen).expanduser()
    return user_cache_path("mvsub", appauthor=False)


def fallback_data_dir() -> Path:
    """Where downloads go outside a checkout, or when the data folder is read-only."""
    return cache_dir() / "data"


def default_data_dir() -> Path:
    """MVSUB_DATA_DIR, or else data/ in a checkout, or else a folder in the user's cache."""
    if chosen := os.environ.get("MVSUB_DATA_DIR"):
        return Path(chosen).expanduser()
    if (_PROJECT_ROOT / "pyproject.toml").is_file() and (_PROJECT_ROOT / "src/mvsub").is_dir():
        return _PROJECT_ROOT / "data"
    return fallback_data_dir()


def resolve_data_dir(data_dir: Folder) -> Path:
    """The absolute path of `data_dir`, or of the default if it is None."""
    return (default_data_dir() if data_dir is None else Path(data_dir).expanduser()).absolute()
