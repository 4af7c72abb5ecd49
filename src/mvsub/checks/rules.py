"""The checks. Each takes a seeded, unfitted method and raises a `BrokenRuleError` if it fails."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import joblib
import numpy as np
from scipy import sparse, stats
from sklearn.base import clone

from mvsub.checks.examples import N_CLASSES, N_SAMPLES, Example
from mvsub.model.file import ModelFileError, load_model, save_model

Rules: TypeAlias = dict[Callable[[Any], None], str]

_ORDER_TRIALS, _ORDER_GAP, _ORDER_CHANCE = 8, 0.02, 0.005


class BrokenRuleError(Exception):
    """The message names the cause and the cure."""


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
