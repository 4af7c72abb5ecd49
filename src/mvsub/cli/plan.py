"""Everything that a command asks for, checked before any work starts."""

from dataclasses import dataclass

from mvsub.cli.options import Options, plain
from mvsub.cli.overrides import Overrides
from mvsub.cli.resolution import Resolver
from mvsub.cli.settings import RunSettings
from mvsub.cli.sweeps import compose_base, expand, run_settings
from mvsub.report.outputs import Output, parse_output
from mvsub.runs.components import add_import_folders
from mvsub.runs.experiment import Experiment
from mvsub.runs.inputs import Inputs
from mvsub.runs.planning import Planner
from mvsub.runs.worker import Job


@dataclass(frozen=True)
class PlannedPart:
    jobs: list[Job]
    outputs: list[Output]


@dataclass(frozen=True)
class Plan:
    settings: RunSettings
    inputs: Inputs
    parts: list[PlannedPart]
    # What the user should know about how the command was understood.
    remarks: list[str]

    @property
    def jobs(self) -> list[Job]:
        """Each job once, although several parts may need it."""
        return list({job.key: job for part in self.parts for job in part.jobs}.values())

    @property
    def experiments(self) -> list[Experiment]:
        return list({job.experiment.cell: job.experiment for job in self.jobs}.values())


def make_plan(options: Options, overrides: Overrides, multirun: bool) -> Plan:
    add_import_folders(options.user_folders)
    base = compose_base(options, overrides)
    settings = run_settings(base, overrides)
    parts = expand(options, base, overrides, multirun)
    inputs = Inputs(settings.data_folder)
    resolver = Resolver(options, plain(base.task_defaults), inputs)
    requests = [[resolver.request(point) for point in part.points] for part in parts]
    resolver.check_all_taken()

    planner, planned = Planner(inputs), []
    for part, part_requests in zip(parts, requests, strict=True):
        experiments = [found for request in part_requests for found in planner.plan(request)]
        jobs = [Job(it, repeat) for it in experiments for repeat in range(it.repeats)]
        outputs = [parse_output(spec) for spec in part.outputs]
        planned.append(PlannedPart(list({job.key: job for job in jobs}.values()), outputs))
    remarks = [
        f"{key} does not apply to {', '.join(takers)}."
        for key, takers in resolver.passed_over.items()
        if key in overrides.values
    ]
    return Plan(settings, inputs, planned, remarks)
