"""Running the checks on a user's method, and reporting all that they find."""

import traceback
import warnings
from pathlib import Path
from typing import Any

from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from mvsub.checks.examples import N_CLASSES, N_SAMPLES, WIDTHS
from mvsub.checks.rules import ADVISED, BASIC, REQUIRED, BrokenRuleError, Rules
from mvsub.diagnostics.evidence import NoEvidenceWarning
from mvsub.methods.base import Method


class EstimatorCheckError(AssertionError):
    """A method breaks a promise that the runner relies on."""


class EstimatorCheckWarning(UserWarning):
    """A method runs, but has a flaw that its author should know of."""


def check_estimator(method: Any) -> None:
    """Try a method, or its class, on small made-up data. The method itself is left unfitted.

    It warns of a method that depends on the order of the samples, fails on sparse or awkward
    views, predicts a sample differently alone, or cannot be saved.

    Raises:
        EstimatorCheckError: The method cannot be cloned or fitted, gives a malformed result,
            changes its input, is not repeatable, or reads views that are missing.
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
