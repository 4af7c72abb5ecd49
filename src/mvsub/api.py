"""Running experiments: `mvsub.run`, and the steps that `mvsub-run` shares with it."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from mvsub.config.components import ConfigError, add_import_folders
from mvsub.config.composing import ConfigOptions
from mvsub.config.python_overrides import PythonOverrides
from mvsub.records.record import Record
from mvsub.runner.executing import Listener, execute
from mvsub.runner.experiment import Job
from mvsub.runner.loaded_code import leaving_no_imports_from
from mvsub.runner.planning import Plan, make_plan
from mvsub.runner.results import Results

_log = logging.getLogger("mvsub")


def run(
    datasets: Any = None,
    methods: Any = None,
    overrides: Mapping[str, Any] | None = None,
    *,
    config_dirs: Sequence[str | PathLike[str]] = (),
    **keys: Any,
) -> Results:
    """Run every method on every data set, as `mvsub-run -m` does, and resume what is stored.

    Args:
        datasets: Names, paths or loaded data (see `load` and `paired_data`): one, a list, or a
            dict by title.
        methods: Names or estimators, likewise. An estimator is copied and seeded for each repeat.
            If its `n_clusters` is at the default, it gets the number of classes.
        overrides: Any keys of `mvsub-run`, such as `{"mask": "samples", "mask.rate": [0.1, 0.5]}`.
            A list is swept; a tuple is one value with several items.
        config_dirs: Folders with options and presets of your own.
        **keys: Keys without a dot, such as `repeats`, `seed`, `output_dir` and `experiment`.

    Returns:
        One record for each data set, method, point of the sweep and repeat.

    Raises:
        ValueError: Before any work, if a key is wrong or no method suits any data set.
        RuntimeError: If every fit failed. Otherwise failures are logged, and marked in tables.

    Examples:
        >>> import mvsub, numpy as np, tempfile
        >>> y = np.repeat([0, 1, 2], 20)
        >>> rng = np.random.default_rng(0)
        >>> Xs = [rng.normal(10 * y[:, None], size=(60, width)) for width in (4, 6)]
        >>> data, methods = mvsub.paired_data(Xs, y), ["nemo", mvsub.ConcatKMeans(n_init=5)]
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     here = {"hydra/launcher": "basic"}
        ...     results = mvsub.run(data, methods, here, repeats=2, output_dir=folder)
        >>> len(results.records)
        4
        >>> results.frame.query("metric == 'accuracy'").groupby("method").value.mean().to_dict()
        {'concat_kmeans': 1.0, 'nemo': 1.0}
    """
    chosen = {"dataset": datasets, "method": methods}
    asked = {key: value for key, value in chosen.items() if value is not None}
    for key, value in [*(overrides or {}).items(), *keys.items()]:
        if key in asked:
            raise ConfigError(f"{key} is given twice. To sweep it, give it once with a list.")
        asked[key] = value
    folders = [config_dirs] if isinstance(config_dirs, str | PathLike) else config_dirs
    options = ConfigOptions(list(map(str, folders)))
    with options, leaving_no_imports_from(options.user_folders):
        add_import_folders(options.user_folders)
        reader = PythonOverrides(options)
        read = reader.overrides(asked)
        with reader.python_objects.in_use():
            plan = make_plan(options, read, multirun=True)
            remarks = [] if "method.n_clusters" in asked else list(dict.fromkeys(reader.remarks))
            call = f"mvsub.run({', '.join(f'{key}={_shown(v)}' for key, v in asked.items())})"
            plan = replace(plan, remarks=remarks + plan.remarks)
            results = carry_out(plan, call, _Logged())
    failures = [record.failure for record in results.records if record.failure]
    if failures and not any(record.succeeded for record in results.records):
        raise RuntimeError(f"No fit succeeded. {failures[0].message}\n\n{failures[0].traceback}")
    return results


def carry_out(plan: Plan, command: str, listener: Listener) -> Results:
    """Tell the plan's remarks, export its splits if it asks for that, and execute it."""
    for remark in plan.remarks:
        listener.warn(f"note: {remark}")
    if plan.settings.export_splits:
        from mvsub.exchange.export import export_splits  # Most runs need no MATLAB writer.

        for path in export_splits(plan):
            listener.say(f"Wrote {path}.mat and .npz")
    return execute(plan, command, listener)


class _Logged(Listener):
    def say(self, text: str) -> None:
        _log.info(text)

    def finished(self, job: Job, record: Record) -> None:
        super().finished(job, record)
        _log.info("%s, repeat %d: %s", job.experiment.name, job.repeat, record.scores)

    def progressed(self, running: list[tuple[Job, str]]) -> None:
        for job, text in running:
            _log.debug("%s, repeat %d: %s", job.experiment.name, job.repeat, text)

    def warn(self, text: str) -> None:
        _log.warning(text)


def _shown(value: Any) -> str:
    """A value for the record of the call, in which loaded data is only named."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_shown, value))}]"
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{key!r}: {_shown(item)}' for key, item in value.items())}}}"
    return f"<{value.n_samples} samples>" if hasattr(value, "view_names") else repr(value)
