"""Handing batches of jobs to one of Hydra's launchers."""

import itertools
from collections.abc import Sequence
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import partial

from hydra._internal.callbacks import Callbacks
from hydra.core.global_hydra import GlobalHydra
from hydra.core.plugins import Plugins
from hydra.core.utils import setup_globals
from hydra.types import HydraContext
from joblib import cpu_count
from omegaconf import DictConfig

from mvsub.runs.worker import Job, Worker

_DIED = (
    "The process died, most often for lack of memory. Try fewer at once: hydra.launcher.n_jobs=1."
)


@dataclass(frozen=True)
class Launch:
    """Runs jobs under the launcher of `config`, each batch as one Hydra job."""

    config: DictConfig
    worker: Worker

    def run(self, jobs: list[Job]) -> None:
        """If a local worker process dies, find the job that killed it, and go on without it."""
        while jobs:
            try:
                self._launch(jobs)
                return
            except BrokenProcessPool:
                suspects = [job for job in jobs if self.worker.marker(job).exists()]
                if not suspects:
                    raise
            for job in suspects:
                self._run_alone(job)
            store = self.worker.store
            jobs = [job for job in jobs if job not in suspects and not store.has_result(*job.key)]

    def _run_alone(self, job: Job) -> None:
        try:
            self._launch([job])
        except BrokenProcessPool:
            self.worker.fail(job, _DIED)

    def _launch(self, jobs: list[Job]) -> None:
        workers = max(cpu_count() // max(job.experiment.config["threads"] for job in jobs), 1)
        settings = self.config.hydra.launcher
        if settings.get("n_jobs") == -1:
            settings.n_jobs, settings.batch_size = workers, "1"
        batches = in_batches(jobs, workers)
        setup_globals()
        launcher = Plugins.instance().instantiate_launcher(
            hydra_context=HydraContext(GlobalHydra.instance().config_loader(), Callbacks()),
            task_function=partial(_run_batch, self.worker, batches),
            config=self.config,
        )
        overrides = [[f"+batch={index}"] for index in range(len(batches))]
        for result in launcher.launch(overrides, initial_job_idx=0):
            _ = result.return_value  # Raises what the job raised, such as a full disk.


def in_batches(jobs: Sequence[Job], at_least: int) -> list[list[Job]]:
    """Jobs grouped by the trial that they share, split further only to keep workers busy.

    The first repeat of everything comes first, so that an early table is already whole.
    """
    groups: dict[object, list[Job]] = {}
    for job in sorted(jobs, key=lambda job: job.repeat):
        groups.setdefault(job.trial_key, []).append(job)
    pieces = -(-at_least // len(groups))
    batches = itertools.product(groups.values(), range(pieces))
    return [group[start::pieces] for group, start in batches if start < len(group)]


def _run_batch(worker: Worker, batches: list[list[Job]], config: DictConfig) -> None:
    worker.run(batches[config.batch])
