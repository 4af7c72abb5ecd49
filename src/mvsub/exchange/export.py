"""Writing a protocol's random choices, so that a program elsewhere can run on the same ones."""

import hashlib
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel
from scipy.io import savemat

from mvsub.atomic import write_atomically, write_together
from mvsub.config.inputs import IN_MEMORY, protocol_key
from mvsub.data.containers import UNLABELLED
from mvsub.evaluation.draw import Task
from mvsub.evaluation.problems import RecognitionProblem
from mvsub.evaluation.protocol import Protocol, Trial
from mvsub.numerics.arrays import Indices, Mask
from mvsub.records.record import Record
from mvsub.records.store import parse_record
from mvsub.runner.experiment import Experiment
from mvsub.runner.planning import Plan
from mvsub.runner.sketches import Sketcher, summarise_data

SPLITS_FOLDER = "splits"
_METHOD_GROUPS = ("method", "preprocess", "impute", "tune")
_AMOUNTS = (("split", "label_ratio"), ("mask", "rate"), ("pairing", "rate"), ("noise", "rate"))
_DESCRIBED_KEYS = ("dataset", "split", "mask", "pairing", "noise", "max_samples", "seed")


class Manifest(BaseModel):
    """What it takes to make records for a protocol without its data."""

    # A record with all that the protocol settles, and no method.
    record: Record
    missing_rates: list[dict[str, float]]
    # Empty if there is neither a pairing nor noise.
    corruption_rates: list[dict[str, float]] = []
    sketched: list[int]


@dataclass(frozen=True)
class Export:
    """An exported protocol, read back. Its matrices have a row for each repeat."""

    name: str
    description: str
    manifest: Manifest
    train: Mask
    test: Mask
    order: Indices
    labels: Indices
    ids: list[str]
    class_names: list[str]

    @property
    def task(self) -> Task:
        return self.manifest.record.task

    @property
    def queried(self) -> Mask:
        """Whose predictions a record keeps: the test samples, or all that were clustered."""
        queried = self.test.copy()
        if self.task == "clustering":
            np.put_along_axis(queried, self.order, True, axis=1)
        return queried


def export_splits(plan: Plan) -> Iterator[Path]:
    """Export each protocol's splits and masks. Yields the files' paths without their suffixes."""
    by_repeats = sorted(plan.experiments, key=lambda experiment: experiment.repeats)
    for experiment in {protocol_key(it.config): it for it in by_repeats}.values():
        protocol = plan.inputs.protocol(experiment.config, experiment.task)
        yield _export_protocol(experiment, protocol, plan.settings.output_folder)


def _export_protocol(experiment: Experiment, protocol: Protocol, folder: Path) -> Path:
    """Export an experiment's protocol into an output folder. Returns the path without a suffix."""
    config = experiment.config
    identity = hashlib.sha256(protocol_key(config).encode()).hexdigest()[:8]
    name = "-".join([*_name_parts(experiment), identity])
    description = {"name": name, "id": identity, "data": experiment.data_checksum[:16]}
    description |= {key: config[key] for key in _DESCRIBED_KEYS}
    stem = folder / SPLITS_FOLDER / name
    manifest = _manifest(experiment, protocol)
    if protocol.pairing is not None or protocol.noise is not None:
        for repeat in range(experiment.repeats):
            _export_trial(protocol.trial(repeat), stem / f"repeat{repeat + 1}.mat")
    _export_draws(protocol, experiment.repeats, json.dumps(description), stem, manifest)
    return stem


def read_exports(folder: Path) -> list[Export]:
    """The protocols that an output folder has exported, each under its newest name."""
    paths = sorted((folder / SPLITS_FOLDER).glob("*.npz"), key=lambda path: path.stat().st_mtime)
    exports = {}
    for path in paths:
        if export := _read_export(path):
            identity = path.stem.rpartition("-")[2]
            exports[identity] = export
    if not exports:
        raise ValueError(
            f"{folder} has no exported protocol that can take results. Run its mvsub-run command "
            "with export_splits=true."
        )
    return sorted(exports.values(), key=lambda export: export.name)


def _export_draws(
    protocol: Protocol, repeats: int, description: str, stem: Path, manifest: Manifest
) -> None:
    """Write `stem`.npz, which counts from 0, and `stem`.mat, which counts from 1."""
    draws = [protocol.draw(repeat) for repeat in range(repeats)]
    data = protocol.data
    common: dict[str, Any] = {
        "train": np.stack([draw.train for draw in draws]),
        "test": np.stack([draw.test for draw in draws]),
        "protocol": description,
    }
    numbered = {"order": np.stack([draw.order for draw in draws])}
    if data.labels is not None:
        numbered["labels"] = data.labels
    texts = {"ids": data.ids, "class_names": data.class_names, "view_names": data.view_names}
    for_numpy: dict[str, Any] = common | numbered
    for_numpy |= {name: np.array(text, str) for name, text in texts.items()}
    for_matlab = common | {name: values + 1.0 for name, values in numbered.items()}
    for_matlab |= {name: np.array(text, object) for name, text in texts.items()}
    if folds := [draw.present for draw in draws if draw.present is not None]:
        for_numpy["folds"] = np.stack(folds)
        for_matlab["folds"] = _cell([present.astype(np.float64) for present in folds])
    if partners := [draw.partners for draw in draws if draw.partners is not None]:
        for_numpy["partners"] = np.stack(partners)
        for_matlab["partners"] = _cell([rows + 1.0 for rows in partners])
    if aligned := [draw.aligned for draw in draws if draw.aligned is not None]:
        for_numpy["aligned"] = for_matlab["aligned"] = np.stack(aligned)
    for_numpy["manifest"] = manifest.model_dump_json().encode()

    npz, mat = io.BytesIO(), io.BytesIO()
    np.savez_compressed(npz, **for_numpy)
    savemat(mat, for_matlab, do_compression=True, oned_as="column")
    files = {"npz": npz, "mat": mat}
    write_together({Path(f"{stem}.{suffix}"): file.getvalue() for suffix, file in files.items()})


def _export_trial(trial: Trial, path: Path) -> None:
    """The corrupted data of one repeat, row by row as the methods meet it. It counts from 1."""
    problem = trial.problem
    variables: dict[str, Any] = {"samples": trial.samples + 1.0}
    if isinstance(problem, RecognitionProblem):
        variables["X"] = np.vstack([problem.X, problem.queries])
    else:
        variables |= {"X": _cell(problem.Xs), "present": problem.present}
        if problem.aligned is not None:
            variables["aligned"] = problem.aligned
    file = io.BytesIO()
    savemat(file, variables, do_compression=True, oned_as="column")
    write_atomically(path, file.getvalue())


def _cell(matrices: list[Any]) -> Any:
    """A MATLAB cell of 1 × len(matrices)."""
    cell = np.empty((1, len(matrices)), object)
    for index, matrix in enumerate(matrices):
        cell[0, index] = matrix
    return cell


def _name_parts(experiment: Experiment) -> list[str]:
    config = experiment.config
    dataset = config["dataset"]["name"]
    if dataset in ("file", IN_MEMORY):
        dataset = re.sub(r"[^\w-]+", "_", experiment.titles["dataset"])[:60]
    parts = [dataset, config["split"]["name"], config["mask"]["name"]]
    parts += [
        config[group]["name"] for group in ("pairing", "noise") if "_target_" in config[group]
    ]
    amounts = [config[group].get(key) for group, key in _AMOUNTS] + [config["max_samples"]]
    return parts + [f"{amount:g}" for amount in amounts if isinstance(amount, int | float)]


def _manifest(experiment: Experiment, protocol: Protocol) -> Manifest:
    data = protocol.data
    methodless = replace(
        experiment,
        config=experiment.config | {it: {"name": "none"} for it in _METHOD_GROUPS} | {"view": None},
        changed=[key for key in experiment.changed if not key.startswith(_METHOD_GROUPS)],
        views=list(data.view_names) if experiment.single_view else experiment.views,
        single_view=False,
    )
    missing_rates, corruption_rates = [], []
    for repeat in range(experiment.repeats):
        trial = protocol.trial(repeat)
        missing_rates.append(trial.missing_rates)
        if trial.corruption_rates:
            corruption_rates.append(trial.corruption_rates)
    return Manifest(
        record=methodless.record(0, "", data=summarise_data(protocol)),
        missing_rates=missing_rates,
        corruption_rates=corruption_rates,
        sketched=Sketcher(protocol, protocol.trial(0)).samples.tolist(),
    )


def _read_manifest(text: bytes, path: Path) -> Manifest:
    fields = json.loads(text)
    return Manifest(**fields | {"record": parse_record(fields["record"], path)})


def _read_export(path: Path) -> Export | None:
    """None for a file of another kind, such as predictions that were saved beside the splits."""
    try:
        with np.load(path, allow_pickle=False) as arrays:
            if "manifest" not in arrays:
                return None
            return Export(
                name=path.stem,
                description=str(arrays["protocol"]),
                manifest=_read_manifest(arrays["manifest"].item(), path),
                labels=arrays.get("labels", np.full(len(arrays["ids"]), UNLABELLED)),
                **{name: arrays[name] for name in ("train", "test", "order")},
                **{name: arrays[name].tolist() for name in ("ids", "class_names")},
            )
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
        raise ValueError(f"{path} is damaged. Export it again with export_splits=true.") from None
