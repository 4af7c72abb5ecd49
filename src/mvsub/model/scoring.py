"""How good a model is, where labels can tell: by cross-validation, or on new samples."""

import warnings
from dataclasses import replace

import numpy as np
from sklearn.cluster import KMeans
from sklearn.linear_model import RidgeClassifierCV
from sklearn.model_selection import StratifiedKFold

from mvsub.data.containers import UNLABELLED, Dataset
from mvsub.diagnostics.sampling import some_rows
from mvsub.evaluation.scores import classification_scores, clustering_scores
from mvsub.methods.concatenation import concatenate_scaled
from mvsub.methods.imputation import ViewImputer
from mvsub.model.model import Model
from mvsub.numerics.arrays import Indices, Matrix
from mvsub.report.findings import Scorecard, counted

_FOLDS = 5
# These bound the cost of the refits and of the controls.
_MOST_LABELLED, _MOST_UNLABELLED = 3000, 10_000
_PENALTIES = np.logspace(-3, 5, 9)


def cross_validate(model: Model, data: Dataset, seed: int) -> Scorecard | None:
    """Hide each fold of the labels in turn, and let a refit and the controls find them again.

    The samples stay, as the unlabelled ones of the fit do. None if no class has two labels.
    """
    assert data.labels is not None
    is_known = data.labels != UNLABELLED
    rows = np.union1d(some_rows(is_known, _MOST_LABELLED), some_rows(~is_known, _MOST_UNLABELLED))
    part, labels = data.take(rows) if len(rows) < data.n_samples else data, data.labels[rows]
    folds = _folds(labels, seed)
    if not folds:
        return None

    features = _plain_features(part)
    by_method, by_ridge, by_majority = [], [], []
    for fold in folds:
        shown = labels.copy()
        shown[fold] = UNLABELLED
        train = np.flatnonzero(shown != UNLABELLED)
        with warnings.catch_warnings(action="ignore"):  # The whole fit has given them already.
            by_method.append(model.refit(replace(part, labels=shown))[fold])
            ridge = RidgeClassifierCV(_PENALTIES).fit(features[train], shown[train])
        by_ridge.append(ridge.predict(features[fold]))
        by_majority.append(np.full(len(fold), np.bincount(shown[train]).argmax()))

    truth = labels[np.concatenate(folds)]
    description = (
        f"Cross-validation in {len(folds)} folds: each of {len(truth):,} labelled samples is "
        "answered by a fit that was not given its label."
    )
    if is_known.sum() > _MOST_LABELLED:
        description += f" They are a random part of all {is_known.sum():,}."
    if n_lone := int((labels != UNLABELLED).sum()) - len(truth):
        description += f" {counted(n_lone, 'label')} could not be hidden, being alone in a class."
    answers = {
        model.name: np.concatenate(by_method),
        "ridge regression (control)": np.concatenate(by_ridge),
        "commonest class (control)": np.concatenate(by_majority),
    }
    return _class_scorecard(description, truth, answers, data.class_names)


def score_clusters(model: Model, data: Dataset, found: Indices, seed: int) -> Scorecard | None:
    """The clusters of a fit against its file's labels, beside those of k-means."""
    if data.labels is None or not (is_known := data.labels != UNLABELLED).any():
        return None
    rows = np.union1d(some_rows(is_known, _MOST_LABELLED), some_rows(~is_known, _MOST_LABELLED))
    kmeans = KMeans(len(np.unique(found)), n_init=10, random_state=seed)
    with warnings.catch_warnings(action="ignore"):
        control = kmeans.fit_predict(_plain_features(data.take(rows)))
    scored = rows[is_known[rows]]
    answers = {model.name: found[scored], "k-means (control)": control[is_known[rows]]}
    description = f"The clusters of {len(scored):,} samples against their labels."
    if is_known.sum() > _MOST_LABELLED:
        description += f" They are a random part of all {is_known.sum():,} with a label."
    return _cluster_scorecard(description, data.labels[scored], answers, data.class_names)


def score_predictions(model: Model, data: Dataset, found: Indices) -> Scorecard | None:
    """A model's answers for new samples against their labels. Classes are matched by name."""
    if data.labels is None or not (is_known := data.labels != UNLABELLED).any():
        return None
    truth, answers = data.labels[is_known], {model.name: found[is_known]}
    description = f"The answers for the {counted(len(truth), 'sample')} with a label."
    if not model.class_names:
        return _cluster_scorecard(description, truth, answers, data.class_names)

    codes = {name.casefold(): code for code, name in enumerate(model.class_names)}
    codes |= {name: code for code, name in enumerate(model.class_names)}
    names, recoded = list(model.class_names), np.empty_like(truth, dtype=int)
    for label in np.unique(truth):
        name = data.class_names[label]
        code = codes.get(name, codes.get(name.casefold(), len(names)))
        if code == len(names):
            names.append(name)
        recoded[truth == label] = code
    if n_foreign := int((recoded >= len(model.class_names)).sum()):
        description += f" The fit never saw the class of {n_foreign:,}, which count as wrong."
    return _class_scorecard(description, recoded, answers, tuple(names))


def _folds(labels: Indices, seed: int) -> list[Indices]:
    """The rows of each fold. A class's only label is in none, or no fit would know the class."""
    known = np.flatnonzero(labels != UNLABELLED)
    sizes = np.bincount(labels[known])
    rows = known[sizes[labels[known]] > 1]
    if not rows.size:
        return []
    splitter = StratifiedKFold(min(_FOLDS, sizes.max()), shuffle=True, random_state=seed)
    with warnings.catch_warnings(action="ignore"):  # A small class is absent from some folds.
        return [rows[fold] for _, fold in splitter.split(rows, labels[rows])]


def _plain_features(data: Dataset) -> Matrix:
    """The scaled views side by side, with a missing view at its mean."""
    views = data.as_views()
    seen = views.select(np.flatnonzero(views.present.sum(axis=0)).tolist())
    filled = ViewImputer().fit_transform(seen.as_list())
    return concatenate_scaled(filled, seen.kinds)


def _class_scorecard(
    description: str, truth: Indices, answers: dict[str, Indices], names: tuple[str, ...]
) -> Scorecard:
    scores = {}
    for name, found in answers.items():
        values = classification_scores(truth, found)
        scores[name] = {
            "accuracy": values["accuracy"],
            "balanced accuracy": values["balanced_accuracy"],
        }
    own = next(iter(answers.values()))
    rows, columns = np.unique(truth), np.union1d(truth, own)
    labels, answered = [names[row] for row in rows], [names[column] for column in columns]
    return Scorecard(description, scores, labels, answered, _confusion(truth, own, rows, columns))


def _cluster_scorecard(
    description: str, truth: Indices, answers: dict[str, Indices], names: tuple[str, ...]
) -> Scorecard:
    scores = {}
    for name, found in answers.items():
        values = clustering_scores(truth, found)
        scores[name] = {"ARI": values["ari"], "accuracy": values["accuracy"]}
    own = next(iter(answers.values()))
    rows, columns = np.unique(truth), np.unique(own)
    labels, clusters = [names[row] for row in rows], list(map(str, columns))
    return Scorecard(description, scores, labels, clusters, _confusion(truth, own, rows, columns))


def _confusion(truth: Indices, found: Indices, rows: Indices, columns: Indices) -> list[list[int]]:
    """The count of each pair of a label in `rows` and an answer in `columns`, which are sorted."""
    counts = np.zeros((len(rows), len(columns)), dtype=int)
    np.add.at(counts, (np.searchsorted(rows, truth), np.searchsorted(columns, found)), 1)
    return counts.tolist()
