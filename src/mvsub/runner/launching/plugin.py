"""Any other launcher that Hydra has a plugin for, such as Ray."""

from dataclasses import dataclass
from functools import partial

from hydra._internal.callbacks import Callbacks
from hydra.core.global_hydra import GlobalHydra
from hydra.core.plugins import Plugins
from hydra.core.utils import setup_globals
from hydra.types import HydraContext
from omegaconf import DictConfig

from mvsub.runner.launching.launcher import Batch, Death, LauncherError, pack, run_packed
from mvsub.runner.worker import Worker


@dataclass(frozen=True)
class HydraPlugin:
    """Runs each batch as one Hydra job."""

    worker: Worker
    config: DictConfig
    shares_memory = False

    def run(self, batches: list[Batch]) -> list[Death | None]:
        setup_globals()
        overrides = [[f"+batch={index}"] for index in range(len(batches))]
        try:
            launcher = Plugins.instance().instantiate_launcher(
                hydra_context=HydraContext(GlobalHydra.instance().config_loader(), Callbacks()),
                task_function=partial(_run_batch, pack(self.worker), batches),
                config=self.config,
            )
            for result in launcher.launch(overrides, initial_job_idx=0):
                _ = result.return_value  # Raises what the job raised, such as a full disk.
        except OSError:
            raise
        except Exception as error:  # Each launcher has errors of its own.
            raise LauncherError(str(error)) from error
        return [None] * len(batches)


def _run_batch(worker: bytes, batches: list[Batch], config: DictConfig) -> None:
    run_packed(worker, batches[config.batch])
