"""From a command to its jobs, each checked against its data before any work starts."""

import itertools
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.model_selection import ParameterGrid

from mvsub.config.components import (
    ConfigError,
    Spec,
    add_import_folders,
    build,
    parameters,
    suggestion,
    target,
)
from mvsub.config.composing import Config, ConfigOptions, located, plain
from mvsub.config.inputs import Inputs, data_checksum, protocol_key
from mvsub.config.keys import RunSettings
from mvsub.config.overrides import Overrides
from mvsub.config.resolving import (
    NONE,
    ResolvedConfig,
    Resolver,
    imputation,
    takes_gaps,
    with_cluster_count,
)
from mvsub.config.suitability import UnsuitableError, task_of
from mvsub.config.sweeps import compose_base, expand, run_settings, unused_keys
from mvsub.data.containers import Dataset, PairedData
from mvsub.data.locations import resolve_data_dir
from mvsub.evaluation.draw import Draw, ProtocolError, Task
from mvsub.evaluation.masks import FoldMask
from mvsub.evaluation.protocol import Protocol
from mvsub.methods.parameters import is_auto
from mvsub.records.fingerprint import forget_sources
from mvsub.report.document import require_latex
from mvsub.report.quoted import Quote
from mvsub.report.specs import ScoresOutput
from mvsub.runner.experiment import Experiment, Job, config_fingerprint
from mvsub.runner.limits import Limits
from mvsub.runner.outputs import PlannedOutput, names_quotes, read_quotes
from mvsub.runner.tuning import validation_folds

_PAPERS_REPEATS: dict[Task, int] = {"recognition": 5, "semi_supervised": 10, "clustering": 10}


@dataclass(frozen=True)
class CheckedPoint:
    """A point's experiments: one, or one per view for a single-view method."""

    experiments: list[Experiment]
    # Why they cannot run.
    refusal: Exception | None = None

    @property
    def reason(self) -> str | None:
        """The refusal for a skipped cell. Its first sentence serves as a table's footnote."""
        if self.refusal is None:
            return None
        brief = "Too large" if isinstance(self.refusal, MemoryError) else "Not applicable"
        return f"{brief}. {str(self.refusal).splitlines()[0]}"


@dataclass
class Planner:
    """Turns configs into experiments, and finds the errors that their runs would meet."""

    inputs: Inputs
    limits: Limits = field(default_factory=Limits)
    # On a cluster, this machine's free memory says nothing.
    runs_here: bool = True
    _found_to_fit: set[tuple[type, float]] = field(default_factory=set)
    _draws: dict[str, list[Draw]] = field(default_factory=dict)

    def examine(self, resolved: ResolvedConfig) -> CheckedPoint:
        """Raises only for what is wrong on any data, such as a parameter out of range."""
        config, task = dict(resolved.config), task_of(resolved.config["method"])
        protocol = self.inputs.protocol(config, task)
        data = protocol.data
        repeats = resolved.repeats or _default_repeats(protocol)
        seen, refusal = list(data.view_names), None
        try:
            resolved.check()
            config["method"] = with_cluster_count(config["method"], data)
            method = build(config["method"])
            draws = self._first_draws(config, protocol, repeats)
            seen = _views_seen(data, draws[0])
            config["impute"] = _imputation_run(resolved, method, draws)
            self._check_size(config, method, data, draws[0])
            _check_tuning(config, data, draws[0])
        except (UnsuitableError, ProtocolError, MemoryError) as error:
            refusal = error
        single_view = getattr(target(config["method"]), "single_view", False)
        code = config_fingerprint(config)
        caveats = [] if refusal else [*protocol.caveats(), *_count_caveats(config["method"])]
        views_of_each = [[name] for name in seen] if single_view else [seen]
        experiments = [
            Experiment(
                config=config | {"view": views[0] if single_view else None},
                data_checksum=data_checksum(protocol),
                code_checksum=code.checksum,
                libraries=code.libraries,
                task=task,
                titles=resolved.titles,
                changed=[key for key in resolved.changed if _is_set(config, key)],
                role=resolved.role,
                cite=resolved.cite,
                views=views,
                single_view=single_view,
                repeats=repeats,
                notes=list(data.notes),
                caveats=caveats,
            )
            for views in views_of_each
        ]
        return CheckedPoint(experiments, refusal)

    def _check_size(self, config: dict[str, Any], method: Any, data: Dataset, draw: Draw) -> None:
        size = _size(config, method, data, draw)
        needed, limit = method.memory_needed(*size) / 1e9, self.limits.memory_limit
        if limit and needed > limit:
            raise MemoryError(
                f"{type(method).__name__} needs about {needed:,.2g} GB, and memory_limit is "
                f"{limit:g}. Raise that, or use {method.scalable_alternative}."
            )
        # Asking the system takes a millisecond, which a sweep need not spend on every point.
        need = type(method), needed
        if self.runs_here and need not in self._found_to_fit:
            method.check_memory(*size)
            self._found_to_fit.add(need)
        count = config["method"].get("n_clusters", 2)
        if not is_auto(count) and (isinstance(count, str) or not 2 <= count < len(draw.order)):
            raise UnsuitableError(
                f"method.n_clusters must be at least 2 and below the {len(draw.order)} samples, "
                f"or auto, but is {count}."
            )

    def _first_draws(self, config: dict[str, Any], protocol: Protocol, count: int) -> list[Draw]:
        draws = self._draws.setdefault(protocol_key(config), [])
        for repeat in range(len(draws), count):
            # Only a whole trial shows whether the noise suits the data, and one is enough.
            tries_noise = protocol.noise is not None and repeat == 0
            draws.append(protocol.trial(repeat).draw if tries_noise else protocol.draw(repeat))
        return draws[:count]


def _count_caveats(method: Spec) -> list[str]:
    chosen = "auto_cluster chose the number of clusters in each repeat, without labels."
    return [chosen] if is_auto(method.get("n_clusters")) else []


def _default_repeats(protocol: Protocol) -> int:
    if isinstance(protocol.mask, FoldMask):
        return len(protocol.mask.folds)
    return _PAPERS_REPEATS[protocol.task]


def _is_set(config: dict[str, Any], key: str) -> bool:
    group, _, parameter = key.partition(".")
    return parameter in config[group] if parameter else config[group] != NONE


def _imputation_run(resolved: ResolvedConfig, method: Any, draws: list[Draw]) -> Spec:
    """The imputation that really runs, so that a record never names one that did nothing."""
    if not any(map(_lacks_views, draws)):
        return NONE
    spec = imputation(resolved, method)
    if spec == NONE and not takes_gaps(method):
        raise UnsuitableError(
            f"method={resolved.config['method']['name']} needs complete views, and some are "
            f"missing. Use impute=mean or impute=regression, or {method.scalable_alternative}."
        )
    return spec


def _lacks_views(draw: Draw) -> bool:
    if draw.present is None or draw.present.all():
        return False
    return not draw.present[draw.order].all()


def _views_seen(data: Dataset, draw: Draw) -> list[str]:
    if isinstance(data, PairedData):
        return list(data.view_names)
    return [data.view_names[view] for view in np.unique(data.views[draw.train])]


def _size(config: dict[str, Any], method: Any, data: Dataset, draw: Draw) -> tuple[int, list[int]]:
    """The number of samples and the widths of the views that the method will get."""
    if not isinstance(data, PairedData):
        width = min(data.X.shape[1], config["preprocess"].get("n_axes", data.X.shape[1]))
        return int(draw.train.sum()), [width]
    widths = [X.shape[1] for X in data.views]
    return len(draw.order), [max(widths)] if method.single_view else widths


def _check_tuning(config: dict[str, Any], data: Dataset, draw: Draw) -> None:
    search = build(config["tune"])
    if search is None:
        return
    known = parameters(config["method"])
    grid = getattr(search, "grid", {})  # A user's own search need not have one.
    for name in grid.keys() - known.keys():
        raise ConfigError(f"The grid names '{name}', not a parameter. {suggestion(name, known)}")
    for params in ParameterGrid(grid):
        build(config["method"], **params)
    if hasattr(search, "folds") and data.labels is not None and draw.train.any():
        validation_folds(data.labels[draw.train], search.folds, np.random.default_rng(0))


@dataclass(frozen=True)
class PlannedPart:
    jobs: list[Job]
    outputs: list[PlannedOutput]

    @property
    def has_table_of_scores(self) -> bool:
        """A part without outputs prints one."""
        return not self.outputs or any(isinstance(it.output, ScoresOutput) for it in self.outputs)


@dataclass(frozen=True)
class Plan:
    settings: RunSettings
    # What Hydra composed, which holds the launcher's settings.
    base: Config
    user_folders: tuple[Path, ...]
    inputs: Inputs
    parts: list[PlannedPart]
    # What the user should know about how the command was understood.
    remarks: list[str]
    # The figures of the file `published`.
    quotes: list[Quote]

    @cached_property
    def jobs(self) -> list[Job]:
        """Each job once, although several parts may need it."""
        return list({job.key: job for part in self.parts for job in part.jobs}.values())

    @property
    def experiments(self) -> list[Experiment]:
        """Those that can run."""
        runnable = (job.experiment for job in self.jobs if job.skipped is None)
        return list({experiment.cell: experiment for experiment in runnable}.values())


def make_plan(options: ConfigOptions, overrides: Overrides, multirun: bool) -> Plan:
    """A pair that is unsuitable or too large is skipped, unless that leaves nothing to run."""
    add_import_folders(options.user_folders)
    forget_sources()
    base = compose_base(options, overrides, multirun)
    settings = run_settings(base, overrides)
    if settings.pdf:
        require_latex()
    quotes: list[Quote] = []
    if settings.published is not None:
        quotes = read_quotes(located(settings.published, options.user_folders))
    parts = expand(options, base, overrides, multirun)
    inputs = Inputs(resolve_data_dir(settings.data_dir or None))
    resolver = Resolver(options, plain(base.task_defaults), inputs)
    configs = [[resolver.resolve(point) for point in part.points] for part in parts]
    resolver.check_all_taken()

    planner = Planner(inputs, Limits.of(settings), _runs_here(base))
    checked = [list(map(planner.examine, part_configs)) for part_configs in configs]
    refusals = [point.refusal for part_points in checked for point in part_points]
    if refusals[0] is not None and None not in refusals:
        raise refusals[0]
    planned = [
        PlannedPart(_jobs(part_points), _outputs(part.outputs, options))
        for part, part_points in zip(parts, checked, strict=True)
    ]
    remarks = unused_keys(base) + resolver.remarks(overrides.values)
    for point in itertools.chain.from_iterable(checked):
        remarks += _notes(point.experiments[0], inputs)
    if quotes and not any(part.has_table_of_scores for part in planned):
        raise ConfigError("published needs a table of scores, and this preset makes none.")
    remarks = list(dict.fromkeys(remarks))
    return Plan(settings, base, options.user_folders, inputs, planned, remarks, quotes)


def _outputs(specs: list[dict[str, Any]], options: ConfigOptions) -> list[PlannedOutput]:
    planned = []
    for spec in specs:
        if isinstance(file := spec.get("published"), str) and names_quotes(file):
            spec = spec | {"published": located(file, options.user_folders)}
        planned.append(PlannedOutput.of(spec))
    return planned


def _notes(experiment: Experiment, inputs: Inputs) -> list[str]:
    """What bears on the results, of how the data was read and split."""
    notes = [*inputs.dataset(experiment.config["dataset"]).cautions, *experiment.caveats]
    return [f"{experiment.titles.get('dataset', 'data')}: {note}" for note in notes]


def _runs_here(base: Config) -> bool:
    return base.hydra.runtime.choices["hydra/launcher"] in ("basic", "joblib", "submitit_local")


def _jobs(checked: list[CheckedPoint]) -> list[Job]:
    jobs = [
        Job(experiment, repeat, point.reason)
        for point in checked
        for experiment in point.experiments
        for repeat in range(experiment.repeats)
    ]
    return list({job.key: job for job in jobs}.values())
