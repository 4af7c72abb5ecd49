"""The synthetic data sets in their containers."""

import numpy as np

from mvsub.data.containers import PairedData, UnpairedData, row_numbers
from synthetic import paired, unpaired


def unpaired_data(**sizes):
    X, labels, views = unpaired(**sizes)
    return UnpairedData(
        X=X,
        labels=labels,
        class_names=tuple(f"class {label}" for label in range(labels.max() + 1)),
        views=views,
        view_names=tuple(f"v{view}" for view in range(views.max() + 1)),
        ids=row_numbers(len(X)),
        value_range=(-1.0, 1.0),
    )


def paired_data(labels=None, **sizes):
    if labels is None:
        Xs, labels = paired(**sizes)
    else:
        Xs = paired(n_classes=1, per_class=len(labels), **sizes)[0]
    return PairedData(
        views=Xs,
        view_names=tuple(f"v{view}" for view in range(len(Xs))),
        present=np.ones((len(labels), len(Xs)), dtype=bool),
        labels=labels,
        class_names=tuple(f"class {label}" for label in range(labels.max() + 1)),
        ids=row_numbers(len(labels)),
    )
