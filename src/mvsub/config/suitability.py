"""Whether a method suits its data, and would meet every option that its config names."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, get_args

from mvsub.config.components import ConfigError, Spec, target
from mvsub.config.composing import ConfigOptions
from mvsub.config.keys import GROUPS
from mvsub.data.containers import Dataset, PairedData
from mvsub.evaluation.draw import Task

# The groups that a task has no step for. Their only option there is `none`.
_UNUSED_GROUPS: dict[Task, tuple[str, ...]] = {
    "recognition": ("impute", "pairing"),
    "semi_supervised": ("classifier",),
    "clustering": ("split", "classifier"),
}
_TASK_WORDS = {"recognition": "recognition", "semi_supervised": "semi-supervised classification"}


class UnsuitableError(ConfigError):
    """A method does not suit a data set or an option, although each is valid."""


def task_of(method: Spec) -> Task:
    task: Any = getattr(target(method), "task", None) if "_target_" in method else None
    if task not in get_args(Task):
        raise ConfigError(
            f"The method '{method['name']}' names no task. Its _target_ must be a subclass of "
            "mvsub.Recognizer, mvsub.SemiSupervisedClassifier or mvsub.Clusterer."
        )
    return task


def check_suitable(
    config: dict[str, Any], changed: Sequence[str], data: Dataset, options: ConfigOptions
) -> None:
    """Raise an UnsuitableError if a table of this config would name something that was not done.

    `changed` holds the keys that are not at their defaults.
    """
    method, task = config["method"], task_of(config["method"])
    if not _suits(task, data):
        raise UnsuitableError(_explain_data(config, data, task, options))
    for group in GROUPS[2:]:
        if not _serves(group, config[group], task):
            raise UnsuitableError(_explain_option(config, group, task, options))
    if config["shuffle_labels"] and task != "recognition":
        raise UnsuitableError("shuffle_labels is a control for recognition only. Leave it out.")
    of_classifier = [key for key in changed if key.partition(".")[0] == "classifier"]
    if of_classifier and getattr(target(method), "has_own_classifier", False):
        raise UnsuitableError(
            f"method={method['name']} has a classifier of its own, so {of_classifier[0]} would "
            "have no effect. Leave it out."
        )
    if task == "clustering" and "tune.folds" in changed:
        raise UnsuitableError(
            "Clustering is tuned without labels, so tune.folds would have no effect. Leave it out."
        )


def _suits(task: Task, data: Dataset) -> bool:
    return isinstance(data, PairedData) == (task != "recognition")


def _serves(group: str, spec: Spec, task: Task) -> bool:
    """Whether a task would apply an option. Its class may list the `tasks` that it is made for."""
    if group in _UNUSED_GROUPS[task]:
        return spec["name"] == "none"
    if spec["name"] == "none" and "_target_" not in spec:
        return group != "classifier"
    return task in getattr(target(spec), "tasks", (task,))


def _explain_data(config: dict[str, Any], data: Dataset, task: Task, options: ConfigOptions) -> str:
    from mvsub.data.files.images import PAIRED_HINT  # Only this message needs the image reader.

    methods = []
    for name in options.names("method"):
        with suppress(ValueError):  # A broken option of the user's must not hide this message.
            if _suits(task_of({"name": name} | options.load("method", name)), data):
                methods.append(name)
    # A packaged data set is unpaired exactly if it names its own split.
    datasets = [
        name
        for name in options.names("dataset")
        if name != "file" and ("split" in options.load("dataset", name)) == (task == "recognition")
    ]
    kind = "paired" if isinstance(data, PairedData) else "unpaired"
    cure = f" {PAIRED_HINT}" if getattr(data, "image_size", None) else ""
    return (
        f"method={config['method']['name']} is for {_TASK_WORDS.get(task, task)}, which does not "
        f"suit the {kind} views of dataset={config['dataset']['name']}.{cure}\n"
        f"Methods for this data: {', '.join(methods)}.\n"
        f"Data for this method: {', '.join(datasets)}."
    )


def _explain_option(config: dict[str, Any], group: str, task: Task, options: ConfigOptions) -> str:
    specs = [{"name": name} | options.load(group, name) for name in options.names(group)]
    suited = [spec["name"] for spec in specs if _serves(group, spec, task)]
    cure = f"Choose from: {', '.join(suited)}." if suited else "Leave it out."
    return (
        f"{group}={config[group]['name']} does not suit {_TASK_WORDS.get(task, task)}, the task of "
        f"method={config['method']['name']}. {cure}"
    )
