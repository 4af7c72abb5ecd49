"""Handing batches of jobs to a launcher, until each job has a record."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from joblib import cpu_count, effective_n_jobs
from omegaconf import DictConfig

from mvsub.runner.experiment import Job
from mvsub.runner.launching.launcher import Batch, Death, InProcess, Launcher
from mvsub.runner.worker import Worker


@dataclass(frozen=True)
class Launch:
    """Runs jobs under the launcher that `config` chooses."""

    config: DictConfig
    worker: Worker
    # Whether even the basic launcher must not fit in this process.
    needs_new_process: bool = False

    def run(self, jobs: list[Job]) -> None:
        """If a process dies, find the job that killed it, record that, and go on without it."""
        cores = max(cpu_count() // max(job.experiment.config["threads"] for job in jobs), 1)
        launcher = self._launcher(jobs, cores)
        while jobs:
            suspects, jobs = self._attempt(launcher, in_batches(jobs, cores))
            singles = [[job] for job in suspects]
            # Where processes share memory, only a job that dies by itself is at fault.
            rounds = [[single] for single in singles] if launcher.shares_memory else [singles]
            for batches in rounds:
                self._attempt(launcher, batches, alone=True)

    def _attempt(
        self, launcher: Launcher, batches: list[Batch], *, alone: bool = False
    ) -> tuple[list[Job], list[Job]]:
        """Returns the jobs that may have died for another's fault, and those never reached."""
        suspects: list[Job] = []
        waiting: list[Job] = []
        deaths = launcher.run(batches) if batches else []
        for batch, death in zip(batches, deaths, strict=True):
            left = [job for job in batch if not self.worker.end_marker(job).exists()]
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

    def _launcher(self, jobs: list[Job], cores: int) -> Launcher:
        # Each kind is imported when it is asked for. Some are slow to import, or optional.
        settings = self.config.hydra.launcher
        module, kind = settings["_target_"].split(".")[-2:]
        if module == "basic_launcher" and not self.needs_new_process:
            return InProcess(self.worker)
        worker = self.worker.for_other_processes(jobs)
        if module in ("basic_launcher", "joblib_launcher"):
            from mvsub.runner.launching.local import Processes

            asked = settings.get("n_jobs", 1)
            return Processes(worker, cores if asked == -1 else effective_n_jobs(asked))
        if module == "submitit_launcher":
            from mvsub.runner.launching.slurm import Submitted

            return Submitted(worker, settings, on_slurm=kind == "SlurmLauncher")
        from mvsub.runner.launching.plugin import HydraPlugin

        return HydraPlugin(worker, self.config)


def in_batches(jobs: Sequence[Job], at_least: int) -> list[Batch]:
    """Jobs grouped by the trial that they share, split further only to keep workers busy.

    The first repeat of everything comes first, so that an early table is already whole.
    """
    groups: dict[object, Batch] = {}
    for job in sorted(jobs, key=lambda job: job.repeat):
        groups.setdefault(job.trial_key, []).append(job)
    pieces = math.ceil(at_least / len(groups))
    batches = itertools.product(groups.values(), range(pieces))
    return [group[start::pieces] for group, start in batches if start < len(group)]
