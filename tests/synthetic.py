"""Small seeded data sets for the tests."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

WIDTH = 100


def unpaired(n_classes=4, n_views=2, per_cell=6, n_features=20, noise=0.3, seed=0):
    """X with unit rows, classes and views, shuffled."""
    rng = np.random.default_rng(seed)
    cells = rng.permutation(np.repeat(np.arange(n_classes * n_views), per_cell))
    labels, views = np.divmod(cells, n_views)
    X = rng.normal(size=(n_classes, n_features))[labels]
    X += 0.5 * rng.normal(size=(n_views, n_features))[views]
    X += noise * rng.normal(size=X.shape)
    return X / np.linalg.norm(X, axis=1, keepdims=True), labels, views


def paired(n_classes=3, per_class=20, widths=(12, 8, 5), noise=0.5, seed=0):
    """A list of views and their classes, shuffled."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.repeat(np.arange(n_classes), per_class))
    return [
        rng.normal(size=(n_classes, width))[labels] + noise * rng.normal(size=(len(labels), width))
        for width in widths
    ], labels


def links(labels, seed=0):
    """A symmetric graph of 0 and 1, whose links lie mostly within classes."""
    chances = np.where(labels[:, None] == labels, 0.4, 0.02)
    upper = np.triu(np.random.default_rng(seed).random(chances.shape) < chances, 1)
    return (upper | upper.T).astype(float)


def few_labels(labels, per_class=3):
    """The first labels of each class, and -1 for the rest."""
    partial = np.full_like(labels, -1)
    for label in np.unique(labels):
        partial[np.flatnonzero(labels == label)[:per_class]] = label
    return partial


def smooth(count, rng):
    """One-dimensional images of unit variance."""
    X = gaussian_filter1d(rng.normal(size=(count, WIDTH)), 2, mode="wrap")
    return X / X.std()


def images(seed, n_classes=20, per_cell=4, variation=0.4):
    """Pixels in 0–255. View 1 shows a class shifted by three pixels."""
    classes, rng = smooth(n_classes, np.random.default_rng(0)), np.random.default_rng(seed)
    labels, views = np.divmod(rng.permutation(np.repeat(np.arange(2 * n_classes), per_cell)), 2)
    X = classes[labels] + variation * smooth(len(labels), rng)
    X[views == 1] = np.roll(X[views == 1], 3, axis=1) + 3 * np.sin(np.arange(WIDTH) / 5)
    return np.clip(128 + 25 * X, 0, 255), labels, views


def incomplete_images(**sizes):
    X, labels, views = images(seed=1, **sizes)
    kept = (labels >= 4) | (views == 0)
    return X[kept], labels[kept], views[kept]


def corrupt(X, rate, top=255):
    rng = np.random.default_rng(2)
    return np.where(rng.random(X.shape) < rate, top * rng.random(X.shape), X).astype(X.dtype)


def gappy(widths=(12, 9, 10), complete_share=0.4, **sizes):
    """Views with absent rows of zeros, which samples have each, and their classes."""
    Xs, labels = paired(widths=widths, **sizes)
    rng = np.random.default_rng(1)
    lost = rng.integers(1, len(widths), size=(len(labels), 1))
    lost[: round(complete_share * len(labels))] = 0
    present = rng.permuted(np.arange(len(widths)) >= lost, axis=1)
    return [X * rows[:, None] for X, rows in zip(Xs, present.T, strict=True)], present, labels
