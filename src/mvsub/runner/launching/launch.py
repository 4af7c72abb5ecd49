"""Handing batches of jobs to a launcher, until each job has a record."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from joblib import cpu_count, effective_n_jobs
from omegaconf import DictConfig

from mvsub.runner.experiment import Job
from mvsub.runner.launching.launcher import Batch, Death, Launcher
from mvsub.runner.launching.local import InProcess, Processes
from mvsub.runner.launching.plugin import HydraPlugin
from mvsub.runner.worker import Worker


@dataclass(frozen=True)
class Launch:
    """Runs jobs under the launcher that `config` chooses."""

    config: DictConfig
    worker: Worker

    def run(self, jobs: list[Job]) -> None:
        """If a process dies, find the job that killed it, record that, and go on without it."""
        cores = max(cpu_count() // max(job.experiment.config["threads"] for job in jobs), 1)
        launcher = self._launcher(cores)
        while jobs:
            suspects, jobs = self._attempt(launcher, in_batches(jobs, cores))
            singles = [[job] for job in suspects]
            for batches in [[it] for it in singles] if launcher.shares_memory else [singles]:
                self._attempt(launcher, batches, alone=True)

    def _attempt(
        self, launcher: Launcher, batches: list[Batch], *, alone: bool = False
    ) -> tuple[list[Job], list[Job]]:
        """Returns the jobs that may have died for another's fault, and those never reached."""
        suspects: list[Job] = []
        waiting: list[Job] = []
        for batch, death in zip(batches, launcher.run(batches) if batches else [], strict=True):
            left = [job for job in batch if not self.worker.has_ended(job)]
            if not left or death is None:
                continue
            was_running = self.worker.marker(left[0]).exists()
            if death.final or (left == batch and not was_running):
                self._fail(left, death)
            elif not was_running:
                waiting += left
            elif alone or (left == batch and not launcher.shares_memory):
                self._fail(left[:1], death)
                waiting += left[1:]
            else:
                suspects.append(left[0])
                waiting += left[1:]
        return suspects, waiting

    def _fail(self, jobs: list[Job], death: Death) -> None:
        for job in jobs:
            self.worker.fail(job, death.cause, death.log)

    def _launcher(self, cores: int) -> Launcher:
        settings = self.config.hydra.launcher
        match settings["_target_"].split(".")[-2:]:
            case ["basic_launcher", _]:
                # Only a process of its own can be stopped at a limit.
                return Processes(self.worker, 1) if self.worker.limits else InProcess(self.worker)
            case ["joblib_launcher", _]:
                asked = settings.n_jobs
                return Processes(self.worker, cores if asked == -1 else effective_n_jobs(asked))
            case ["submitit_launcher", kind]:
                from mvsub.runner.launching.slurm import Submitted  # An optional extra.

                return Submitted(self.worker, settings, on_slurm=kind == "SlurmLauncher")
        return HydraPlugin(self.worker, self.config)


def in_batches(jobs: Sequence[Job], at_least: int) -> list[Batch]:
    """Jobs grouped by the trial that they share, split further only to keep workers busy.

    The first repeat of everything comes first, so that an early table is already whole.
    """
    groups: dict[object, Batch] = {}
    for job in sorted(jobs, key=lambda job: job.repeat):
        groups.setdefault(job.trial_key, []).append(job)
    pieces = -(-at_least // len(groups))
    batches = itertools.product(groups.values(), range(pieces))
    return [group[start::pieces] for group, start in batches if start < len(group)]
