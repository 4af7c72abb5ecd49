"""Labels that tell every cell of a table or figure from every other."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeAlias

from mvsub.report.cells import Cell, group_by, group_of, is_number, poses_problem
from mvsub.report.words import KEY_TITLES, setting_words, value_words

Label: TypeAlias = tuple[str, ...]

ORACLE_MARK = "†"
IMPORTED_MARK = "§"
ROLE_RANKS = {"paper": 0, "variant": 1, "control": 2, "ours": 3, "user": 4}
# What is done around a method. A label tells it only where that separates the method's runs.
STEPS = ("preprocess", "impute", "tune")
# Settings that a reader does not care about unless nothing else separates two cells.
LAST_RESORT = ("views", "threads", "tune.oracle", "role", "task", "data", "code", "cell")


class Labeller:
    """How to label `cells`, given the `keys` that the axes show.

    Any other difference is made visible. One in the problem becomes a further key, listed in
    `extra`. One in the method extends the method's label. What all cells share is the `caption`.
    """

    def __init__(self, cells: Sequence[Cell], keys: Iterable[str]) -> None:
        self.cells = cells
        self.keys = [key for key in keys if key != "metric"]
        self.extra = self._hidden_problem_keys()
        self.keys += self.extra
        self._mixed_steps = self._find_mixed_steps()
        self.methods = self._method_labels()
        self.hides_method = "method" not in self.keys and len(set(self.methods.values())) > 1
        self.caption = self._caption()

    def text(self, cell: Cell, key: str) -> str:
        return self.methods[cell] if key == "method" else value_words(cell, key, self.keys)

    def heading(self, cell: Cell, key: str, starts: bool = True) -> str:
        """A text that says what it is with no heading above it."""
        if key == "method":
            return self.methods[cell]
        return setting_words(cell, key, self.keys, starts)

    def label(self, cell: Cell, keys: Iterable[str]) -> Label:
        return tuple(self.text(cell, key) for key in keys)

    def phrase(self, cell: Cell, keys: Iterable[str]) -> str:
        """A label that needs no column heading, for a legend or the title of a panel."""
        return ", ".join(self.heading(cell, key, not index) for index, key in enumerate(keys))

    def problem(self, cell: Cell) -> Label:
        """Equal for the cells that compete with each other."""
        return self.label(cell, filter(poses_problem, self.keys))

    def ranks(self, key: str) -> dict[str, int]:
        """The position of each label of a key: numbers ascend, the rest keep their order."""
        cells = list(self.cells)
        if key == "method":
            names = list(dict.fromkeys(cell.value(key) for cell in cells))
            cells.sort(key=lambda cell: (len(cell.oracles), cell.is_audit))
            cells.sort(key=lambda cell: (role_rank(cell), names.index(cell.value(key))))
        elif key == "order":
            cells.sort(key=lambda cell: cell.is_audit)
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

    def unlabelled(self, cell: Cell) -> list[str]:
        """The steps around a cell's method that neither its label nor an axis tells."""
        sentences = {
            "preprocess": f"With {self.heading(cell, 'preprocess', starts=False)}",
            "impute": f"Missing views get the {cell.value('impute')} fill",
            "tune": "Tuned on a grid, without test labels",
        }
        return [
            sentences[step]
            for step in STEPS
            if self._has_step(cell, step) and (_method_id(cell), step) not in self._mixed_steps
            if cell.started and not (step == "impute" and cell.borrows_fill)
        ]

    def _has_step(self, cell: Cell, step: str) -> bool:
        # A method's default preprocessing is a part of it.
        is_set = step in cell.changed if step == "preprocess" else cell.value(step) != "none"
        return is_set and step in cell.settings and step not in self.keys

    def _find_mixed_steps(self) -> set[tuple[Hashable, str]]:
        """The methods and steps for which some runs differ. Complete data need no fill."""
        runs = group_by(
            [(cell, step) for cell in self.cells for step in STEPS if _is_open(cell, step)],
            lambda run: (_method_id(run[0]), run[1]),
        )
        return {key for key, found in runs.items() if _differ([c for c, _ in found], key[1])}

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
            key = self._rate_or_option(key)
            if key in keys:
                continue
            unannounced = key in changed and group_of(key) not in map(group_of, keys)
            rows = group_by(worked if key == "data" else self.cells, _titles(keys)).values()
            if unannounced or any(_differ(row, key) for row in rows):
                extra.append(key)
        return extra

    def _rate_or_option(self, key: str) -> str:
        """Where one mask or noise stands beside none, its rate says more than its name."""
        rate = f"{key}.rate"
        others = [cell for cell in self.cells if cell.value(key) != "none"]
        has_rates = all(cell.settings.get(rate) for cell in others)
        return rate if has_rates and not _differ(others, key) and key not in self.keys else key

    def _method_labels(self) -> dict[Cell, str]:
        hidden = {key for key in self._changed() if not poses_problem(key) and self._varies(key)}
        hidden -= {*self.keys, *LAST_RESORT, "method", "view", "order", *STEPS}
        details = {
            cell: self._steps(cell) + [_assignment(cell, k) for k in cell.changed if k in hidden]
            for cell in self.cells
        }

        def label(cell: Cell) -> str:
            marks = ORACLE_MARK * bool(cell.oracles) + IMPORTED_MARK * bool(cell.first.imported)
            return _extended(cell.title("method"), details[cell]) + marks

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
        """What a label tells of the things that were done around its method."""
        steps = []
        if cell.value("view") is not None and not {"view", "views"} & {*self.keys}:
            steps.append(cell.texts["view"])
        for step in STEPS:
            is_told = self._has_step(cell, step) and (_method_id(cell), step) in self._mixed_steps
            if is_told and step == "preprocess":
                steps.append(_assignment(cell, step))
            elif is_told and not (step == "tune" and "grid point" in cell.oracles):
                steps.append(self.heading(cell, step, starts=False))
        steps += ["best grid point"] * ("grid point" in cell.oracles)
        return steps + ["audit: sorted by class"] * (cell.is_audit and "order" not in self.keys)

    def _caption(self) -> str:
        cell = self.cells[0]
        protocol = [key for key in ("split", "mask", "noise") if cell.value(key) != "none"]
        amounts = [key for key in KEY_TITLES if group_of(key) in protocol]
        silent = (*self.keys, "method", "view", "order", *STEPS, *LAST_RESORT)
        keys = [
            key
            for key in dict.fromkeys(["dataset", *amounts, *self._changed()])
            if key in cell.settings and key not in silent and not _reads_a_file(cell, key)
        ]
        shared = [key for key in _keys_of([cell], []) if key in keys and not self._varies(key)]
        if cell.value("split") == "label_ratio" and "split" in shared:
            shared.remove("split")  # The ratio itself says so.
        # The words for a mask or noise include its rate.
        shared = [key for key in shared if not (key.endswith(".rate") and group_of(key) in shared)]
        if "method" not in self.keys and not self.hides_method:
            shared.insert(0, "method")
        parts = [(cell, key) for key in shared]
        # A rate on an axis may start from the option none, and needs the other's name.
        for group in ("mask", "noise"):
            if f"{group}.rate" in self.keys and group not in (*self.keys, *shared):
                parts += [(c, group) for c in self.cells if c.value(group) != "none"][:1]
        return ", ".join(self.heading(*part, not index) for index, part in enumerate(parts))


def role_rank(cell: Cell) -> int:
    return ROLE_RANKS[cell.first.role]


def _method_id(cell: Cell) -> Hashable:
    return cell.value("method"), bool(cell.first.imported)


def _is_open(cell: Cell, step: str) -> bool:
    """Whether the step could have made a difference to the cell."""
    is_missing = cell.value("mask.rate") or cell.first.missing_rates.get("cells")
    return cell.started and (step != "impute" or bool(is_missing) or cell.value(step) != "none")


def _reads_a_file(cell: Cell, key: str) -> bool:
    """Whether a key only says where a user's data are, or how to read them."""
    return bool(cell.path) and key.startswith("dataset.") and key != "dataset.views"


def _extended(title: str, details: list[str]) -> str:
    """The details join a bracket that ends the title, such as "(ours)"."""
    if not details:
        return title
    opening = f"{title[:-1]}, " if title.endswith(")") and " (" in title else f"{title} ("
    return f"{opening}{', '.join(details)})"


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
