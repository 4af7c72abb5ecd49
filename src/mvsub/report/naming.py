"""Labels that tell every cell of a table or figure from every other."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeAlias

from mvsub.report.cells import Cell, group_by, group_of, is_number, poses_problem

Label: TypeAlias = tuple[str, ...]

ORACLE_MARK = "†"
ROLE_RANKS = {"paper": 0, "user": 0, "variant": 1, "control": 2, "ours": 3}
METRIC_TITLES = {
    "accuracy": "Accuracy",
    "nmi": "NMI",
    "ari": "ARI",
    "f_score": "F-score",
    "precision": "Precision",
    "recall": "Recall",
    "purity": "Purity",
    "nmi_max": "NMI (max)",
    "macro_f1": "Macro-F1",
    "balanced_accuracy": "Balanced accuracy",
}
TASK_TITLES = {
    "recognition": "Recognition",
    "semi_supervised": "Semi-supervised classification",
    "clustering": "Clustering",
}
KEY_TITLES = {
    "dataset": "Data set",
    "split": "Split",
    "mask": "Mask",
    "noise": "Noise",
    "method": "Method",
    "metric": "Score",
    "views": "Views",
    "seed": "Seed",
    "data": "Data checksum",
    "split.label_ratio": "Label ratio",
    "mask.rate": "Missing rate",
    "noise.rate": "Noise rate",
    "method.n_components": "Dimension",
    "method.alpha": "α",
    "method.beta": "β",
    "method.lam": "λ",
    "method.mu": "μ",
}
# Settings that a reader does not care about unless nothing else separates two cells.
LAST_RESORT = ("views", "threads", "tune.oracle", "role", "task", "data", "code", "cell")


class Naming:
    """How to label `cells`, given the `keys` that the axes show.

    Any other difference is made visible. One in the problem becomes a further key, listed in
    `extra`. One in the method extends the method's label. What all cells share is the `caption`.
    """

    def __init__(self, cells: Sequence[Cell], keys: Iterable[str]) -> None:
        self.cells = cells
        self.keys = [key for key in keys if key != "metric"]
        self.extra = self._hidden_problem_keys()
        self.keys += self.extra
        self.methods = self._method_labels()
        self.hides_method = "method" not in self.keys and len(set(self.methods.values())) > 1
        self.caption = self._caption()

    def text(self, cell: Cell, key: str) -> str:
        return self.methods[cell] if key == "method" else cell.title(key)

    def label(self, cell: Cell, keys: Iterable[str]) -> Label:
        return tuple(self.text(cell, key) for key in keys)

    def phrase(self, cell: Cell, keys: Iterable[str]) -> str:
        """A label that needs no column heading, for a legend or the title of a panel."""
        return ", ".join(self._words(cell, key) for key in keys)

    def problem(self, cell: Cell) -> Label:
        """Equal for the cells that compete with each other."""
        return self.label(cell, filter(poses_problem, self.keys))

    def ranks(self, key: str) -> dict[str, int]:
        """The position of each label of a key: numbers ascend, the rest keep their order."""
        cells = list(self.cells)
        if key == "method":
            names = list(dict.fromkeys(cell.value(key) for cell in cells))
            cells.sort(key=lambda c: (role_rank(c), names.index(c.value(key)), len(c.oracles)))
        elif key not in cells[0].first.titles:
            cells.sort(key=lambda cell: _numbers_first(cell.value(key)))
        labels = dict.fromkeys(self.text(cell, key) for cell in cells)
        return {label: rank for rank, label in enumerate(labels)}

    def groups(self, keys: Sequence[str], cells: Iterable[Cell] | None = None) -> list[list[Cell]]:
        """The cells that share a label, for each label in order."""
        ranks = [self.ranks(key) for key in keys]
        groups = group_by(
            self.cells if cells is None else cells,
            lambda c: tuple(rank[self.text(c, key)] for key, rank in zip(keys, ranks, strict=True)),
        )
        return [groups[position] for position in sorted(groups)]

    def _words(self, cell: Cell, key: str) -> str:
        if names_itself(cell, key):
            return self.text(cell, key)
        if "." in key and key in KEY_TITLES:
            return f"{key_title(key).lower()} = {cell.title(key)}"
        return _assignment(cell, key)

    def _varies(self, key: str) -> bool:
        return _differ(self.cells, key)

    def _changed(self) -> list[str]:
        return list(dict.fromkeys(key for cell in self.cells for key in cell.changed))

    def _hidden_problem_keys(self) -> list[str]:
        shown = [key for key in self.keys if poses_problem(key)]
        # A failure may have come before the data were read, and then says nothing about them.
        worked = [cell for cell in self.cells if cell.finished]
        changed = self._changed()
        extra: list[str] = []
        for key in filter(self._varies, filter(poses_problem, _keys_of(self.cells, changed))):
            keys = shown + extra
            if key in keys:
                continue
            unannounced = key in changed and group_of(key) not in map(group_of, keys)
            rows = group_by(worked if key == "data" else self.cells, _titles(keys)).values()
            if unannounced or any(_differ(row, key) for row in rows):
                extra.append(key)
        return extra

    def _method_labels(self) -> dict[Cell, str]:
        hidden = {key for key in self._changed() if not poses_problem(key) and self._varies(key)}
        hidden -= {*self.keys, *LAST_RESORT, "method", "view", "impute", "tune"}
        details = {
            cell: self._steps(cell) + [_assignment(cell, k) for k in cell.changed if k in hidden]
            for cell in self.cells
        }

        def label(cell: Cell) -> str:
            suffix = f" ({', '.join(details[cell])})" if details[cell] else ""
            return cell.title("method") + suffix + ORACLE_MARK * bool(cell.oracles)

        place = _titles([key for key in self.keys if key != "method"])
        # An extended label may equal another cell's, so repeat until none is extended.
        while additions := [
            (cell, key)
            for namesakes in group_by(self.cells, label).values()
            for key in _separating_keys(list(group_by(namesakes, place).values()))
            for cell in namesakes
            if key in cell.settings and _assignment(cell, key) not in details[cell]
        ]:
            for cell, key in additions:
                details[cell].append(_assignment(cell, key))
        return {cell: label(cell) for cell in self.cells}

    def _steps(self, cell: Cell) -> list[str]:
        """What was done around the method, which its label always tells."""
        steps = []
        if cell.value("view") is not None and not {"view", "views"} & {*self.keys}:
            steps.append(cell.texts["view"])
        if cell.value("impute") not in (None, "none") and "impute" not in self.keys:
            steps.append(f"{cell.texts['impute']} fill")
        if "grid point" in cell.oracles:
            steps.append("best grid point")
        elif cell.value("tune") not in (None, "none") and "tune" not in self.keys:
            steps.append("tuned")
        return steps

    def _caption(self) -> str:
        cell = self.cells[0]
        protocol = [key for key in ("split", "mask", "noise") if cell.value(key) != "none"]
        amounts = [key for key in KEY_TITLES if group_of(key) in protocol]
        keys = [
            key
            for key in dict.fromkeys(["dataset", *amounts, *self._changed()])
            if key in cell.settings and key not in (*self.keys, "method", "view", *LAST_RESORT)
        ]
        shared = [key for key in _keys_of([cell], []) if key in keys and not self._varies(key)]
        if cell.value("split") == "label_ratio" and "split" in shared:
            shared.remove("split")  # The ratio itself says so.
        if "method" not in self.keys and not self.hides_method:
            shared.insert(0, "method")
        return self.phrase(cell, shared)


def role_rank(cell: Cell) -> int:
    return ROLE_RANKS[cell.first.role]


def key_title(key: str) -> str:
    return KEY_TITLES.get(key, key.removeprefix("method."))


def metric_title(metric: str) -> str:
    return METRIC_TITLES.get(metric, metric)


def names_itself(cell: Cell, key: str) -> bool:
    """Whether the label alone tells what it is, as "Task 1" does and "0.1" does not."""
    has_title = cell.first.titles.get(key, "none") not in ("none", cell.value(key))
    return has_title or key in ("dataset", "method", "metric")


def _assignment(cell: Cell, key: str) -> str:
    return f"{key.removeprefix('method.')}={cell.texts.get(key, cell.title(key))}"


def _titles(keys: Sequence[str]) -> Callable[[Cell], Hashable]:
    return lambda cell: tuple(cell.title(key) for key in keys)


def _differ(cells: Sequence[Cell], key: str) -> bool:
    first = cells[0].texts.get(key)
    return any(cell.texts.get(key) != first for cell in cells)


def _numbers_first(value: Any) -> tuple[bool, float]:
    return (False, value) if is_number(value) else (True, 0)


def _keys_of(cells: Iterable[Cell], changed: Sequence[str]) -> list[str]:
    """All keys, the most telling first: a group's name, then what was changed in it."""
    keys = list(dict.fromkeys(key for cell in cells for key in cell.settings))
    groups = list(dict.fromkeys(map(group_of, keys)))
    return sorted(
        keys,
        key=lambda key: (
            LAST_RESORT.index(key) if key in LAST_RESORT else -1,
            key.endswith("._target_"),
            groups.index(group_of(key)),
            "." in key,
            key not in changed,
        ),
    )


def _separating_keys(clashes: list[list[Cell]]) -> list[str]:
    """Keys that between them give each cell of every list a label of its own."""
    clashes = [cells for cells in clashes if len(cells) > 1]
    keys = []
    for key in _keys_of((cell for cells in clashes for cell in cells), []):
        if any(_differ(cells, key) for cells in clashes):
            keys.append(key)
            clashes = [part for cells in clashes for part in _split(cells, key) if len(part) > 1]
    return keys


def _split(cells: list[Cell], key: str) -> Iterable[list[Cell]]:
    return group_by(cells, lambda cell: cell.texts.get(key)).values()
