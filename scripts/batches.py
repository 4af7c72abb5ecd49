"""Measure the correction of batches on made-up groups. Prints the table in docs/batches.md."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

import mvsub
from mvsub.numerics.arrays import Array, Indices, Matrix, dense

N_SAMPLES, REPEATS = 450, 3
# For each of three batches, the shares of three groups.
SHARES = {
    "equal": np.ones((3, 3)) / 3,
    "80/10/10": (7 * np.eye(3) + 1) / 10,
    "50/50/0": (1 - np.eye(3)) / 2,
}

Study = tuple[Sequence[Matrix], Sequence[Matrix]]


def shifted(groups: Indices, batches: Indices, rng: np.random.Generator) -> Study:
    """Two Gaussian views, and the same with each feature of each batch shifted by about 1 SD."""
    clean, seen = [], []
    for width in (20, 30):
        X = 0.5 * rng.normal(size=(3, width))[groups] + rng.normal(size=(len(groups), width))
        clean.append(X)
        seen.append(X + X.std(axis=0) * rng.normal(size=(3, width))[batches])
    return clean, seen


def counted(groups: Indices, batches: Indices, rng: np.random.Generator) -> Study:
    """Two sparse views of counts, and the same with each log rate shifted by about 1."""
    clean, seen = [], []
    for width in (400, 600):
        log_rates = rng.normal(-3, 1, width) + 0.5 * rng.normal(size=(3, width))[groups]
        effects = rng.normal(size=(3, width))[batches]
        clean.append(sparse.csr_array(rng.poisson(np.exp(log_rates))))
        seen.append(sparse.csr_array(rng.poisson(np.exp(log_rates + effects))))
    return clean, seen


def centred(X: Matrix, batches: Indices) -> Array:
    X = dense(X)
    return X - np.array([X[batches == batch].mean(axis=0) for batch in range(3)])[batches]


def accuracies(make: Callable[..., Study], shares: Array, seed: int) -> list[float]:
    rng, batches = np.random.default_rng(seed), np.arange(N_SAMPLES) % 3
    groups = np.array([rng.choice(3, p=shares[batch]) for batch in batches])
    clean, seen = make(groups, batches, rng)
    inputs = [
        clean,
        seen,
        [centred(X, batches) for X in seen],
        mvsub.MultiView(seen, batch=batches),
    ]
    found = [mvsub.AutoClusterer(n_clusters=3, random_state=0).fit(Xs).labels_ for Xs in inputs]
    return [100 * mvsub.clustering_scores(groups, labels)["accuracy"] for labels in found]


def main() -> None:
    warnings.simplefilter("ignore", mvsub.NoEvidenceWarning)
    print("| Views | Shares | No batch effect | Uncorrected | Centred | `batch` |")
    print("|---|---|---|---|---|---|")
    for views, make in (("Dense", shifted), ("Sparse counts", counted)):
        for name, shares in SHARES.items():
            means = np.mean([accuracies(make, shares, seed) for seed in range(REPEATS)], axis=0)
            print(f"| {views} | {name} | " + " | ".join(f"{mean:.1f}" for mean in means) + " |")


if __name__ == "__main__":
    main()
