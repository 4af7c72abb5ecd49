"""Everything that a run asks for, checked before any work starts."""

from dataclasses import dataclass
from functools import cached_property

from mvsub.config.components import add_import_folders
from mvsub.config.composing import Config, Options, plain
from mvsub.config.overrides import Overrides
from mvsub.config.resolving import Resolver
from mvsub.config.settings import RunSettings
from mvsub.config.sweeps import compose_base, expand, run_settings
from mvsub.records.fingerprint import forget_sources
from mvsub.runner.checking import Planner, Verdict
from mvsub.runner.experiment import Experiment
from mvsub.runner.inputs import Inputs
from mvsub.runner.outputs import PlannedOutput
from mvsub.runner.worker import Job


@dataclass(frozen=True)
class PlannedPart:
    jobs: list[Job]
    outputs: list[PlannedOutput]


@dataclass(frozen=True)
class Plan:
    settings: RunSettings
    inputs: Inputs
    parts: list[PlannedPart]
    # What the user should know about how the command was understood.
    remarks: list[str]

    @cached_property
    def jobs(self) -> list[Job]:
        """Each job once, although several parts may need it."""
        return list({job.key: job for part in self.parts for job in part.jobs}.values())

    @property
    def experiments(self) -> list[Experiment]:
        """Those that can run."""
        runnable = (job.experiment for job in self.jobs if job.skipped is None)
        return list({experiment.cell: experiment for experiment in runnable}.values())


def make_plan(options: Options, overrides: Overrides, multirun: bool) -> Plan:
    """A pair that is unsuitable or too large is skipped, unless that leaves nothing to run."""
    add_import_folders(options.user_folders)
    forget_sources()
    base = compose_base(options, overrides)
    settings = run_settings(base, overrides)
    parts = expand(options, base, overrides, multirun)
    inputs = Inputs(settings.data_folder)
    resolver = Resolver(options, plain(base.task_defaults), inputs, plain(base.method_defaults))
    requests = [[resolver.request(point) for point in part.points] for part in parts]
    resolver.check_all_taken()

    planner = Planner(inputs, settings.limits, _runs_here(base, overrides))
    verdicts = [list(map(planner.examine, part_requests)) for part_requests in requests]
    refusals = [verdict.refusal for part_verdicts in verdicts for verdict in part_verdicts]
    if refusals[0] is not None and None not in refusals:
        raise refusals[0]
    planned = [
        PlannedPart(_jobs(part_verdicts), [PlannedOutput.of(spec) for spec in part.outputs])
        for part, part_verdicts in zip(parts, verdicts, strict=True)
    ]
    remarks = [
        f"{key} does not apply to {', '.join(takers)}."
        for key, takers in resolver.passed_over.items()
        if key in overrides.values
    ]
    for part in planned:
        remarks += [note for job in part.jobs for note in _notes(job.experiment, inputs)]
    return Plan(settings, inputs, planned, list(dict.fromkeys(remarks)))


def _notes(experiment: Experiment, inputs: Inputs) -> list[str]:
    """What bears on the results, of how the data was read and split."""
    notes = [*inputs.dataset(experiment.config["dataset"]).cautions, *experiment.caveats]
    return [f"{experiment.titles.get('dataset', 'data')}: {note}" for note in notes]


def _runs_here(base: Config, overrides: Overrides) -> bool:
    typed = dict(word.lstrip("+").split("=", 1) for word in overrides.for_hydra)
    launcher = typed.get("hydra/launcher", base.hydra.runtime.choices["hydra/launcher"])
    return launcher in ("basic", "joblib", "submitit_local")


def _jobs(verdicts: list[Verdict]) -> list[Job]:
    jobs = [
        Job(experiment, repeat, verdict.reason)
        for verdict in verdicts
        for experiment in verdict.experiments
        for repeat in range(experiment.repeats)
    ]
    return list({job.key: job for job in jobs}.values())
