"""Writing a protocol's splits and masks, so that a program elsewhere can run on the same ones."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import savemat

from mvsub.atomic import write_atomically
from mvsub.evaluation.protocol import Protocol


def export_draws(protocol: Protocol, repeats: int, description: str, stem: Path) -> None:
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

    npz, mat = io.BytesIO(), io.BytesIO()
    np.savez_compressed(npz, **for_numpy)
    savemat(mat, for_matlab, do_compression=True, oned_as="column")
    write_atomically(stem.with_name(f"{stem.name}.npz"), npz.getvalue())
    write_atomically(stem.with_name(f"{stem.name}.mat"), mat.getvalue())
