"""The config folders, and the options that each group offers."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypeAlias

from hydra import compose, initialize_config_dir
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from mvsub.config.keys import FILE_KEYS, GROUPS, MAYBE_FILE_KEYS
from mvsub.config.overrides import quote
from mvsub.data.locations import CONF_DIR

Config: TypeAlias = DictConfig


class ConfigOptions:
    """A context in which Hydra composes from the packaged configs and a user's folders."""

    def __init__(self, user_folders: Sequence[str] = ()) -> None:
        self.user_folders = tuple(Path(folder).expanduser().resolve() for folder in user_folders)
        for folder in self.user_folders:
            if not folder.is_dir():
                raise ValueError(f"--config-dir {folder} is not a folder. Check the path.")
        self._files = {group: self._find(group) for group in (*GROUPS, "experiment")}
        self._loaded: dict[tuple[str, str], dict[str, Any]] = {}

    def __enter__(self) -> Self:
        # A program that calls mvsub may be using Hydra itself.
        self._outer = GlobalHydra.instance().hydra
        GlobalHydra.instance().clear()
        self._hydra = initialize_config_dir(str(CONF_DIR), version_base="1.3")
        return self

    def __exit__(self, *exception: Any) -> None:
        self._hydra.__exit__(*exception)
        GlobalHydra.instance().hydra = self._outer

    def names(self, group: str) -> list[str]:
        return sorted(self._files[group])

    def own_names(self, group: str) -> list[str]:
        """The options that come from the user's folders."""
        return [name for name, path in self._files[group].items() if path.parents[1] != CONF_DIR]

    def load(self, group: str, name: str) -> dict[str, Any]:
        """An option's own keys, with interpolations left as they are."""
        if (group, name) not in self._loaded:
            path = self._files[group][name]
            with _reading(str(path)):
                node = OmegaConf.load(path)
            if not isinstance(node, DictConfig):
                raise ValueError(f"{path} must hold lines of the form key: value.")
            # Composing takes a tenth of a second, so it is kept for options that extend others.
            if "defaults" in node:
                node = self.compose([f"{group}={name}"])[group]
            self._loaded[group, name] = plain(node)
        return copy.deepcopy(self._loaded[group, name])

    def compose(self, overrides: Sequence[str] = ()) -> DictConfig:
        """The whole config, Hydra's own part included."""
        folders = ",".join(quote(f"file://{folder}") for folder in self.user_folders)
        with _reading("the config"):
            overrides = [*overrides, f"hydra.searchpath=[{folders}]"]
            return compose("config", overrides, return_hydra_config=True)

    def _find(self, group: str) -> dict[str, Path]:
        files: dict[str, Path] = {}
        for folder in (CONF_DIR, *self.user_folders):
            for path in sorted((folder / group).glob("*.yaml")):
                if path.stem in files:
                    raise ValueError(
                        f"{path} has the same name as {files[path.stem]}, which would hide it. "
                        "Rename your file."
                    )
                files[path.stem] = path
        return files


def for_launching(base: Config, threads: int, folder: Path) -> Config:
    """The config with the cores that a job takes, and a folder for the launcher's own files."""
    config = copy.deepcopy(base)
    config.threads = threads
    typed = config.hydra.overrides.hydra
    if not any(word.lstrip("+").startswith("hydra.sweep.dir=") for word in typed):
        config.hydra.sweep.dir = str(folder).replace("${", r"\${")
        typed.append(f"hydra.sweep.dir={quote(str(folder))}")  # A plugin composes each job anew.
    return config


def plain(node: DictConfig, *, resolve: bool = False) -> dict[str, Any]:
    """A config node as ordinary dicts and lists."""
    with _reading("the config"):
        container: Any = OmegaConf.to_container(node, resolve=resolve)
    return container


def interpolated(config: dict[str, Any], typed: dict[str, Any]) -> dict[str, Any]:
    """Resolve the ${…} of YAML files. The values of the dotted keys in `typed` stay as they are."""
    node = OmegaConf.create(config)
    for key, value in typed.items():
        if isinstance(value, str) and "${" in value:
            OmegaConf.update(node, key, value.replace("${", r"\${"))
    return plain(node, resolve=True)


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, YAMLError) as error:
        cause = str(error).split("Config search path:")[0].strip()
        raise ValueError(f"Cannot read {what}: {cause}") from None


def anchored(group: str, spec: dict[str, Any], config_folders: Sequence[Path]) -> dict[str, Any]:
    """The spec with each path that is found from a config folder made absolute."""
    found = dict(spec)
    for name, value in spec.items():
        key = f"{group}.{name}"
        if key in (*FILE_KEYS, *MAYBE_FILE_KEYS) and isinstance(value, str):
            found[name] = located(value, config_folders, group, may_be_folder=key in FILE_KEYS)
    return found


def located(
    path: str, config_folders: Sequence[Path], group: str = "", may_be_folder: bool = False
) -> str:
    """Where a path in a user's YAML file leads.

    It is sought in each config folder, beside its YAML files, and in its parent. One that is in
    none of these stays relative to the working folder.
    """
    if Path(path).is_absolute():
        return path
    for folder in config_folders:
        for base in (folder, folder / "experiment", folder / group, folder.parent):
            if (base / path).is_file() or (may_be_folder and (base / path).exists()):
                return str((base / path).resolve())
    return path
