"""Writing a protocol's splits and masks, so that a program elsewhere can run on the same ones."""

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

from mvsub.atomic import write_together
from mvsub.config.inputs import IN_MEMORY, protocol_key
from mvsub.data.containers import UNLABELLED
from mvsub.evaluation.draw import Task
from mvsub.evaluation.masks import missing_rates
from mvsub.evaluation.protocol import Protocol
from mvsub.numerics.arrays import Indices, Mask
from mvsub.records.record import Record
from mvsub.records.store import parse_record
from mvsub.runner.experiment import Experiment
from mvsub.runner.planning import Plan
from mvsub.runner.sketches import Sketcher, summarise_data

SPLITS_FOLDER = "splits"
_METHOD_GROUPS = ("method", "preprocess", "impute", "tune")
_AMOUNTS = (("split", "label_ratio"), ("mask", "rate"), ("noise", "rate"))


class Manifest(BaseModel):
    """What it takes to make records for a protocol without its data."""

    # A record with all that the protocol settles, and no method.
    record: Record
    missing_rates: list[dict[str, float]]
    sketched: list[int]


@dataclass(frozen=True)
class Export:
    """An exported protocol, read back. Its matrices are repeats × samples."""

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


def export_splits(plan: Plan) -> Iterator[Path]:
    """Export each protocol's splits and masks. Yields the files' paths without their suffixes."""
    by_repeats = sorted(plan.experiments, key=lambda experiment: experiment.repeats)
    for experiment in {protocol_key(it.config): it for it in by_repeats}.values():
        protocol = plan.inputs.protocol(experiment.config, experiment.task)
        yield export_protocol(experiment, protocol, plan.settings.output_folder)


def export_protocol(experiment: Experiment, protocol: Protocol, folder: Path) -> Path:
    """Export an experiment's protocol into an output folder. Returns the path without a suffix."""
    config = experiment.config
    identity = hashlib.sha256(protocol_key(config).encode()).hexdigest()[:8]
    dataset = config["dataset"]["name"]
    if dataset in ("file", IN_MEMORY):
        dataset = re.sub(r"[^\w-]+", "_", experiment.titles["dataset"])[:60]
    amounts = [f"{config[group][key]:g}" for group, key in _AMOUNTS if key in config[group]]
    name = "-".join([dataset, config["split"]["name"], config["mask"]["name"], *amounts, identity])
    description = {"name": name, "id": identity, "data": experiment.data_checksum[:16]}
    description |= {group: config[group] for group in ("dataset", "split", "mask", "seed")}
    stem = folder / SPLITS_FOLDER / name
    manifest = _manifest(experiment, protocol)
    export_draws(protocol, experiment.repeats, json.dumps(description), stem, manifest)
    return stem


def read_exports(folder: Path) -> list[Export]:
    """The protocols that an output folder has exported, each under its newest name."""
    paths = sorted((folder / SPLITS_FOLDER).glob("*.npz"), key=lambda path: path.stat().st_mtime)
    exports = {path.stem.rpartition("-")[2]: it for path in paths if (it := _read_export(path))}
    if not exports:
        raise ValueError(
            f"{folder} has no exported protocol that can take results. Run its mvsub-run command "
            "with export_splits=true."
        )
    return sorted(exports.values(), key=lambda export: export.name)


def export_draws(
    protocol: Protocol, repeats: int, description: str, stem: Path, manifest: Manifest | None = None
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
    for_numpy: dict[str, Any] = (
        common | numbered | {name: np.array(text, str) for name, text in texts.items()}
    )
    for_matlab = common | {name: values + 1.0 for name, values in numbered.items()}
    for_matlab |= {name: np.array(text, object) for name, text in texts.items()}
    if folds := [draw.present for draw in draws if draw.present is not None]:
        for_numpy["folds"] = np.stack(folds)
        cell = for_matlab["folds"] = np.empty((1, repeats), object)
        for repeat, present in enumerate(folds):
            cell[0, repeat] = present.astype(np.float64)

    if manifest:
        for_numpy["manifest"] = manifest.model_dump_json().encode()

    npz, mat = io.BytesIO(), io.BytesIO()
    np.savez_compressed(npz, **for_numpy)
    savemat(mat, for_matlab, do_compression=True, oned_as="column")
    files = {"npz": npz, "mat": mat}
    write_together({Path(f"{stem}.{suffix}"): file.getvalue() for suffix, file in files.items()})


def _manifest(experiment: Experiment, protocol: Protocol) -> Manifest:
    data = protocol.data
    methodless = replace(
        experiment,
        config=experiment.config | {it: {"name": "none"} for it in _METHOD_GROUPS} | {"view": None},
        changed=[key for key in experiment.changed if not key.startswith(_METHOD_GROUPS)],
        views=list(data.view_names) if experiment.single_view else experiment.views,
        single_view=False,
    )
    return Manifest(
        record=methodless.record(0, "", data=summarise_data(data)),
        missing_rates=[missing_rates(data, protocol.draw(r)) for r in range(experiment.repeats)],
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
