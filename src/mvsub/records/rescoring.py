"""New scores from stored predictions, with no refit."""

import pkgutil
import runpy
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from mvsub.records.record import Record

# From the true classes and the predictions of the scored samples to a fraction; higher is better.
Score: TypeAlias = Callable[[Any, Any], float]


def own_scores(metrics: Iterable[Any]) -> tuple[list[Any], dict[str, Score]]:
    """The name of each metric, and the functions among them by name.

    A function is given as itself, as `module.function`, or as `file.py:function`.
    """
    names = []
    functions: dict[str, Score] = {}
    for metric in metrics:
        is_reference = isinstance(metric, str) and bool({".", ":"} & {*metric})
        if not is_reference and not callable(metric):
            names.append(metric)
            continue
        function = _load(metric) if is_reference else metric
        names.append(_name_of(metric))
        if functions.setdefault(names[-1], function) is not function:
            raise ValueError(f"Two scores are called '{names[-1]}'. Give each a name of its own.")
    return names, functions


def rescored(
    records: Sequence[Record], wanted: Iterable[str], functions: Mapping[str, Score]
) -> list[Record]:
    """The records with a score from each function, and with the `wanted` ones that they lack."""
    built_in = set(wanted) - functions.keys()
    scored = [record for record in records if record.scores]
    for name in functions:
        if any(name in record.scores for record in scored):
            raise ValueError(f"There already is a score '{name}'. Give your function another name.")
    if functions and scored and not any(record.predictions for record in scored):
        raise ValueError("These records kept no predictions to score. Run their command again.")
    updated = [_rescored(record, built_in, functions) for record in records]
    _warn_of_lacking_scores(updated, built_in)
    return updated


def _warn_of_lacking_scores(records: Sequence[Record], wanted: set[str]) -> None:
    """Name the scores that a task has, but that its records without predictions cannot get."""
    known = {(record.task, name) for record in records for name in wanted & record.scores.keys()}
    lacking = set()
    for record in records:
        if record.scores and not record.predictions:
            lacking |= {name for task, name in known if task == record.task} - record.scores.keys()
    if lacking:
        warnings.warn(
            f"Some records kept no predictions to give {', '.join(sorted(lacking))}. "
            "Run their command again.",
            stacklevel=1,
        )


def _rescored(record: Record, built_in: set[str], functions: Mapping[str, Score]) -> Record:
    lacks_some = not built_in <= record.scores.keys()
    if not (record.scores and record.truth and record.predictions and (lacks_some or functions)):
        return record
    truth, predicted = np.array(record.truth), np.array(record.predictions)
    truth, predicted = truth[truth >= 0], predicted[truth >= 0]
    scores = dict(record.scores)
    if lacks_some:
        from mvsub.evaluation.scores import task_scores  # Most reports need no scikit-learn.

        scores = scores | task_scores(record.task, truth, predicted) | scores
    for name, function in functions.items():
        try:
            scores[name] = float(function(truth.copy(), predicted.copy()))
        except Exception as error:  # A user's function can raise anything.
            raise ValueError(
                f"The score {name} failed on {record.titles.get('method')}, repeat {record.repeat} "
                f"({type(error).__name__}: {error}). It must take the true classes and the "
                "predictions, and return one number."
            ) from error
    return record.model_copy(update={"scores": scores})


def _name_of(metric: Any) -> str:
    if isinstance(metric, str):
        return metric.replace(":", ".").rpartition(".")[2]
    name = getattr(getattr(metric, "func", metric), "__name__", type(metric).__name__)
    return "score" if name == "<lambda>" else name


def _load(reference: str) -> Score:
    file, _, name = reference.rpartition(":")
    try:
        if file.endswith(".py"):
            function = runpy.run_path(str(Path(file).expanduser()))[name]
        else:
            function = pkgutil.resolve_name(reference)
    except Exception as error:  # Importing a user's module can raise anything.
        raise ValueError(
            f"Cannot load the score {reference} ({type(error).__name__}: {error}). "
            "Name it as module.function or as file.py:function."
        ) from error
    if not callable(function):
        raise ValueError(f"The score {reference} is no function. Name one, as module.function.")
    return function
