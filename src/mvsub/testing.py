"""`check_estimator`: trying a user's method on small made-up data, and reporting each fault.

A rule takes a seeded, unfitted method, and raises a `BrokenRuleError` if the method fails it.
"""

import tempfile
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeAlias

import joblib
import numpy as np
from scipy import sparse, stats
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize

from mvsub.data.containers import UNLABELLED
from mvsub.diagnostics.evidence import NoEvidenceWarning
from mvsub.evaluation.problems import NearestNeighbours
from mvsub.evaluation.scores import classification_scores, clustering_scores
from mvsub.methods.base import Method
from mvsub.model.file import ModelFileError, load_model, save_model
from mvsub.numerics.arrays import Array, Indices, Mask, Matrix, dense

Rules: TypeAlias = dict[Callable[[Any], None], str]

N_SAMPLES, N_CLASSES, WIDTHS = 72, 3, (20, 12, 8)
_LABELLED_SHARE = 1 / 6
# Plain methods get about two samples in three right, so that a change shows in their labels.
_NOISE = 3.0
_ORDER_TRIALS, _ORDER_GAP, _ORDER_CHANCE = 8, 0.02, 0.005


class EstimatorCheckError(AssertionError):
    """A method breaks a promise that the runner relies on."""


class EstimatorCheckWarning(UserWarning):
    """A method runs, but has a flaw that its author should know of."""


class BrokenRuleError(Exception):
    """The message names the cause and the cure."""


def check_estimator(method: Any) -> None:
    """Try a method, or its class, on small made-up data. The method itself is left unfitted.

    It warns of a method that depends on the order of the samples, fails on sparse or awkward
    views, predicts a sample differently alone, or cannot be saved.

    Raises:
        EstimatorCheckError: The method cannot be cloned or fitted, gives a malformed result,
            changes its input, is not repeatable, or reads views that are missing.

    Examples:
        >>> import mvsub
        >>> mvsub.check_estimator(mvsub.KNN)  # It is silent if all is well.
    """
    name = getattr(method, "__name__", type(method).__name__)
    try:
        method = _seeded(method)
    except BrokenRuleError as error:
        raise EstimatorCheckError(f"{name}: {error}") from None
    faults = _broken(method, BASIC)
    if not faults:
        faults = _broken(method, REQUIRED)
        for flaw, _ in _broken(method, ADVISED):
            warnings.warn(f"{name}: {flaw}", EstimatorCheckWarning, stacklevel=2)
    if faults:
        texts, causes = zip(*faults, strict=True)
        raise EstimatorCheckError("\n".join(f"{name}: {text}" for text in texts)) from causes[0]


def _seeded(method: Any) -> Any:
    cls = method if isinstance(method, type) else type(method)
    if not (issubclass(cls, Method) and hasattr(cls, "task")):
        raise BrokenRuleError(
            "It names no task. Subclass mvsub.Recognizer, mvsub.SemiSupervisedClassifier or "
            "mvsub.Clusterer."
        )
    try:
        method = clone(cls() if method is cls else method)
    except (TypeError, AttributeError, RuntimeError) as error:
        raise BrokenRuleError(
            f"It cannot be built from its parameters ({error}). Give each a default, or pass an "
            "instance. __init__ must only store each parameter, unchanged, under its own name."
        ) from None
    fixed = {"random_state": 0} | ({"n_clusters": N_CLASSES} if cls.task == "clustering" else {})
    params = method.get_params(deep=False)
    if fixed.keys() - params.keys() - {"random_state"}:
        raise BrokenRuleError("A clustering method needs a parameter called n_clusters.")
    return method.set_params(**{name: value for name, value in fixed.items() if name in params})


def _broken(method: Any, rules: Rules) -> list[tuple[str, Exception | None]]:
    """What each broken rule says, and the method's own error if there was one."""
    found: list[tuple[str, Exception | None]] = []
    for rule, activity in rules.items():
        with warnings.catch_warnings():
            # The data is made to be hard.
            warnings.simplefilter("ignore", ConvergenceWarning)
            warnings.simplefilter("ignore", NoEvidenceWarning)
            warnings.filterwarnings("ignore", "No label reaches")
            try:
                rule(clone(method))
            except BrokenRuleError as error:
                found.append((str(error), None))
            except Exception as error:  # A user's code can raise anything.
                found.append((_describe(error, activity, type(method)), error))
    return found


def _describe(error: Exception, activity: str, cls: type) -> str:
    own = {getattr(member, "__code__", None) for member in vars(cls).values()}
    frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    places = [f" at {Path(code.co_filename).name}:{line}" for code, line in frames if code in own]
    return (
        f"It raises {type(error).__name__}{''.join(places[-1:])} when {activity}: "
        f"{str(error).rstrip('.')}. The data has {N_SAMPLES} samples of {N_CLASSES} "
        f"classes, and views of up to {max(WIDTHS)} features."
    )


@dataclass(frozen=True)
class Example:
    """Samples of one task, and how to give them to a method.

    Attributes:
        views: For recognition, a single matrix, with each sample's view in `poses`.
        shown: Whose labels the method gets. A recogniser is fitted on these samples alone.
    """

    task: str
    views: list[Matrix]
    truth: Indices
    shown: Mask
    poses: Indices
    present: Mask | None = None

    @classmethod
    def draw(cls, method: Any, seed: int = 0) -> Self:
        """Three overlapping classes, shuffled. Paired views hold no negative value."""
        rng = np.random.default_rng(seed)
        truth, rank = np.divmod(rng.permutation(N_SAMPLES), N_SAMPLES // N_CLASSES)
        poses, per_class = rank % 2, N_SAMPLES // N_CLASSES
        views: list[Matrix] = [
            rng.normal(size=(N_CLASSES, d))[truth] + _NOISE * rng.normal(size=(N_SAMPLES, d))
            for d in WIDTHS
        ]
        if method.task == "recognition":
            X = normalize(views[0] + rng.normal(size=(2, WIDTHS[0]))[poses])
            return cls(method.task, [X], truth, rank < per_class / 2, poses)
        views = [X - X.min() for X in (views[:1] if method.single_view else views)]
        share = _LABELLED_SHARE if method.task == "semi_supervised" else 0
        return cls(method.task, views, truth, rank < share * per_class, poses)

    def sorted_by_class(self) -> Self:
        order = np.argsort(self.truth, kind="stable")
        arrays = {name: getattr(self, name)[order] for name in ("truth", "shown", "poses")}
        return replace(self, views=[X[order] for X in self.views], **arrays)

    def arguments(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """Fresh copies of what the runner would pass to `fit`."""
        if self.task == "recognition":
            X, y, poses = (each[self.shown] for each in (self.views[0], self.truth, self.poses))
            return (X, y), {"views": poses}
        Xs = [X.copy() for X in self.views]
        gaps = {} if self.present is None else {"present": self.present.copy()}
        if self.task == "clustering":
            return (Xs,), gaps
        return (Xs, np.where(self.shown, self.truth, UNLABELLED)), gaps

    def fit(self, method: Any) -> Any:
        positional, named = self.arguments()
        method.fit(*positional, **named)
        return method

    def new_samples(self, rows: slice = slice(None)) -> Any:
        """What `predict` takes: samples whose labels the method has not seen."""
        views = [X[~self.shown][rows] for X in self.views]
        return views[0] if self.task == "recognition" else views

    def labels(self, fitted: Any) -> Indices:
        """The method's labels for the samples that are not shown, as the runner reads them."""
        if self.task != "recognition":
            found = fitted.labels_ if self.task == "clustering" else fitted.transduction_
            return np.asarray(found)[~self.shown]
        if fitted.has_own_classifier:
            return fitted.predict(self.new_samples())
        gallery, queries = map(fitted.transform, (self.views[0][self.shown], self.new_samples()))
        return NearestNeighbours()(gallery, self.truth[self.shown], queries)

    def accuracy(self, fitted: Any) -> float:
        scores = clustering_scores if self.task == "clustering" else classification_scores
        return scores(self.truth[~self.shown], self.labels(fitted))["accuracy"]

    def results(self, fitted: Any) -> dict[str, Array]:
        """The labels, and whatever finer numbers the method shows."""
        found: dict[str, Any] = {"labels": self.labels(fitted)}
        for name in ("label_scores_", "affinity_", "embedding_"):
            if hasattr(value := getattr(fitted, name, None), "shape"):
                found[name] = dense(value) if hasattr(value, "toarray") else np.asarray(value)
        if self.task == "recognition":
            name = "predict_proba" if fitted.has_own_classifier else "transform"
            if hasattr(fitted, name):
                found[name] = getattr(fitted, name)(self.new_samples())
        return found


def gives_a_result(method: Any) -> None:
    example = Example.draw(method)
    positional, named = example.arguments()
    before, params = joblib.hash((positional, named)), joblib.hash(method.get_params())
    if method.fit(*positional, **named) is not method:
        raise BrokenRuleError("fit must return self.")
    if joblib.hash((positional, named)) != before:
        raise BrokenRuleError("fit changes its input in place. Work on a copy.")
    if joblib.hash(method.get_params()) != params:
        raise BrokenRuleError("fit changes a parameter. Keep what it finds in attributes_.")
    _check_result(method, example)


def is_repeatable(method: Any) -> None:
    example, used = Example.draw(method), Example.draw(method, seed=1).fit(clone(method))
    state = _global_random_state()
    first = example.results(example.fit(clone(method)))
    if _global_random_state() != state:
        raise BrokenRuleError(
            "It draws from or seeds NumPy's global generator. Take a random_state parameter, and "
            "pass it on to everything that is random."
        )
    if not _differences(first, example.results(example.fit(used))):
        return
    if changed := _differences(first, example.results(example.fit(method))):
        raise BrokenRuleError(
            f"Two fits with one seed differ in {changed}. Take a random_state parameter, and pass "
            "it on to everything that is random, the start of an eigensolver included."
        )
    raise BrokenRuleError("A fit depends on the fit before it. Start each from scratch.")


def hides_missing_views(method: Any) -> None:
    if not getattr(method, "handles_missing_views", False) or method.single_view:
        return
    example = Example.draw(method)
    present = np.arange(N_SAMPLES)[:, None] % 7 != np.arange(len(example.views))
    blanked = [np.where(present[:, [view]], X, np.nan) for view, X in enumerate(example.views)]
    marked = replace(example, present=present)
    _check_result(fitted := replace(marked, views=blanked).fit(clone(method)), example)
    if _differences(example.results(fitted), example.results(marked.fit(method))):
        raise BrokenRuleError(
            "Its result depends on rows that `present` marks as missing. Go by `present`, since "
            "a sparse view has no NaN."
        )


def ignores_the_order(method: Any) -> None:
    pairs = []
    for seed in range(_ORDER_TRIALS):
        shuffled = Example.draw(method, seed)
        examples = shuffled.sorted_by_class(), shuffled
        pairs.append([each.accuracy(each.fit(clone(method))) for each in examples])
        gaps = np.subtract(*np.transpose(pairs))
        if len(gaps) == 2 and np.abs(gaps).max() < _ORDER_GAP:
            return
    # A random start also moves with the order, but to no side: a paired t-test tells them apart.
    by_chance = stats.t.isf(_ORDER_CHANCE / 2, len(gaps) - 1) * stats.sem(gaps)
    if abs(gaps.mean()) > max(_ORDER_GAP, by_chance):
        in_order, out_of_order = np.mean(pairs, axis=0)
        raise BrokenRuleError(
            f"Its result depends on the order of the samples: it scores {in_order:.0%} on samples "
            f"sorted by class and {out_of_order:.0%} on the same ones shuffled. Benchmark files "
            "are sorted, so their order gives the labels away; mvsub always shuffles. Look for a "
            "step that runs along the samples, or that starts from the first ones."
        )


def takes_awkward_views(method: Any) -> None:
    _fit_awkward_views(method, np.asarray)


def takes_sparse_views(method: Any) -> None:
    _fit_awkward_views(method, sparse.csr_array)


def predicts_alike_alone_and_saved(method: Any) -> None:
    example = Example.draw(method)
    example.fit(method)
    if hasattr(method, "predict"):
        together = method.predict(example.new_samples())
        alone = [method.predict(example.new_samples(slice(row, row + 1)))[0] for row in range(6)]
        if not np.array_equal(alone, together[: len(alone)]):
            raise BrokenRuleError(
                "A sample's prediction depends on the others in its batch. Scale new samples with "
                "the statistics of the fit."
            )
    with tempfile.TemporaryDirectory() as folder:
        try:
            save_model(method, path := Path(folder, "model.mvsub"))
            loaded = load_model(path, trusted=[type(method)])
        except ModelFileError as error:
            raise BrokenRuleError(f"`mvsub fit` cannot use it. {error}") from None
    is_whole = vars(loaded).keys() == vars(method).keys()
    if not is_whole or _differences(example.results(loaded), example.results(method)):
        raise BrokenRuleError("A saved model gives other results. Keep all its state in self.")


# Each rule with what it was doing, should the method raise. Without the required ones, a table
# would be wrong or could not be made. All others presume the basic one.
BASIC: Rules = {
    gives_a_result: "fitted on clean data",
}
REQUIRED: Rules = {
    is_repeatable: "fitted twice",
    hides_missing_views: "fitted with missing views, as handles_missing_views promises",
}
ADVISED: Rules = {
    ignores_the_order: "fitted on samples sorted by class",
    takes_awkward_views: "fitted on integers with duplicates, zeros and a constant feature",
    takes_sparse_views: "fitted on sparse views, such as BBCSport's (X.toarray() makes one dense)",
    predicts_alike_alone_and_saved: "predicting new samples or being saved",
}


def _check_result(fitted: Any, example: Example) -> None:
    if example.task != "recognition":
        name = "labels_" if example.task == "clustering" else "transduction_"
        if (shape := np.shape(getattr(fitted, name, []))) != (N_SAMPLES,):
            found = f"has shape {shape}" if hasattr(fitted, name) else "is not set"
            raise BrokenRuleError(
                f"{name} must hold one label for each of the {N_SAMPLES} samples, but {found}. "
                "Samples are rows, and _fit returns the result."
            )
    results = example.results(fitted)
    if broken := [name for name, values in results.items() if not np.isfinite(values).all()]:
        raise BrokenRuleError(f"There is NaN or infinity in {broken[0]}. Guard the divisions.")
    if not np.isin(results["labels"], range(N_CLASSES)).all():
        raise BrokenRuleError(
            f"With {N_CLASSES} classes or clusters its labels must be 0 to {N_CLASSES - 1}, but "
            f"they are {np.unique(results['labels']).tolist()}."
        )


def _fit_awkward_views(method: Any, store: Callable[[Any], Any]) -> None:
    example = Example.draw(method)
    if example.task == "recognition":
        return
    views = [(10 * X).astype(np.uint8) for X in example.views]
    for X in views:
        X[10:22], X[:, 0], X[30] = X[9], 7, 0
    _check_result(replace(example, views=[store(X) for X in views]).fit(method), example)


def _differences(first: dict[str, Any], second: dict[str, Any]) -> str:
    """The names of the results that differ by more than the order of a parallel sum explains."""
    return " and ".join(
        name
        for name, values in first.items()
        if values.shape != second[name].shape
        or not np.allclose(values, second[name], rtol=0, atol=1e-7 * np.abs(values).max())
    )


def _global_random_state() -> str:
    return joblib.hash(np.random.get_state())  # noqa: NPY002
