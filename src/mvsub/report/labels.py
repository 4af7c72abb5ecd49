"""Labels that tell every cell of a table or figure from every other."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeAlias

from mvsub.report.cells import CORRUPTIONS, Cell, group_by, group_of, poses_problem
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
    `extra_keys`. One in the method extends the method's label. What all cells share is the
    `caption`.
    """

    def __init__(self, cells: Sequence[Cell], keys: Iterable[str]) -> None:
        self.cells = cells
        self._texts: dict[tuple[Cell, str], str] = {}
        self.keys = [key for key in keys if key != "metric"]
        self.extra_keys = self._hidden_problem_keys()
        self.keys += self.extra_keys
        self._mixed_steps = self._find_mixed_steps()
        self.methods = self._method_labels()
        self.hides_method = "method" not in self.keys and len(set(self.methods.values())) > 1
        self.caption = self._caption()

    def text(self, cell: Cell, key: str) -> str:
        if key == "method":
            return self.methods[cell]
        if (cell, key) not in self._texts:  # A large table asks for each many times.
            self._texts[cell, key] = value_words(cell, key, self.keys)
        return self._texts[cell, key]

    def heading(self, cell: Cell, key: str, starts: bool = True) -> str:
        """A text that says what it is with no heading above it."""
        if key == "method":
            return self.methods[cell]
        return setting_words(cell, key, self.keys, starts)

    def label(self, cell: Cell, keys: Iterable[str]) -> Label:
        return tuple(self.text(cell, key) for key in keys)

    def phrase(self, cell: Cell, keys: Iterable[str]) -> str:
        """A label that needs no column heading, for a legend or the title of a panel."""
        return self._joined_headings([(cell, key) for key in keys])

    def problem(self, cell: Cell) -> Label:
        """Equal for the cells that compete with each other."""
        return self.label(cell, filter(poses_problem, self.keys))

    def order(self, key: str) -> dict[str, int]:
        """The position of each label of a key: numbers ascend, the rest keep their order."""
        cells = list(self.cells)
        if key == "method":
            names = list(dict.fromkeys(cell.value(key) for cell in cells))
            cells.sort(key=lambda cell: (len(cell.oracles), cell.is_audit))
            cells.sort(key=lambda cell: (role_rank(cell), names.index(cell.value(key))))
        elif key == "order":
            cells.sort(key=lambda cell: cell.is_audit)
        elif key == "setting":
            cells.sort(key=_least_corrupted_first)
        elif key in CORRUPTIONS:
            cells.sort(key=lambda cell: key in cell.corruptions)
        elif key not in cells[0].first.titles:
            cells.sort(key=lambda cell: _numbers_first(cell.value(key)))
        labels = dict.fromkeys(self.text(cell, key) for cell in cells)
        return {label: position for position, label in enumerate(labels)}

    def groups(self, keys: Sequence[str], cells: Iterable[Cell] | None = None) -> list[list[Cell]]:
        """The cells that share a label, for each label in order."""
        orders = {key: self.order(key) for key in keys}
        groups = group_by(
            self.cells if cells is None else cells,
            lambda cell: tuple(orders[key][self.text(cell, key)] for key in keys),
        )
        return [groups[position] for position in sorted(groups)]

    def untold_steps(self, cell: Cell) -> list[str]:
        """The steps around a cell's method that neither its label nor an axis tells."""
        if not cell.started:
            return []
        sentences = {
            "preprocess": f"With {self.heading(cell, 'preprocess', starts=False)}",
            "impute": f"Missing views get the {cell.value('impute')} fill",
            "tune": "Tuned on a grid, without test labels",
        }
        if cell.borrows_fill:
            del sentences["impute"]
        untold = [
            sentence
            for step, sentence in sentences.items()
            if self._has_step(cell, step) and not self._label_tells(cell, step)
        ]
        if any(record.realigned for record in cell.records):
            untold.append("Unaligned rows get the shared re-pairing")
        return untold

    def _joined_headings(self, parts: Sequence[tuple[Cell, str]]) -> str:
        headings = [self.heading(*part, starts=index == 0) for index, part in enumerate(parts)]
        return ", ".join(headings)

    def _label_tells(self, cell: Cell, step: str) -> bool:
        return self._has_step(cell, step) and (_method_id(cell), step) in self._mixed_steps

    def _has_step(self, cell: Cell, step: str) -> bool:
        # A method's default preprocessing is a part of it.
        is_set = step in cell.changed if step == "preprocess" else cell.value(step) != "none"
        return is_set and step in cell.settings and step not in self.keys

    def _find_mixed_steps(self) -> set[tuple[Hashable, str]]:
        """The methods and steps for which some runs differ. Complete data need no fill."""
        mixed = set()
        for method, runs in group_by(self.cells, _method_id).items():
            for step in STEPS:
                if _differ([cell for cell in runs if _could_matter(step, cell)], step):
                    mixed.add((method, step))
        return mixed

    def _varies(self, key: str) -> bool:
        return _differ(self.cells, key)

    def _changed(self) -> list[str]:
        return list(dict.fromkeys(key for cell in self.cells for key in cell.changed))

    def _hidden_problem_keys(self) -> list[str]:
        """The keys that it takes, beyond those shown, to tell the cells' problems apart."""
        keys = [key for key in self.keys if poses_problem(key)]
        n_shown = len(keys)
        changed = self._changed()
        varying = [it for it in _keys_of(self.cells, changed) if poses_problem(it)]
        varying = list(filter(self._varies, varying))
        # A failure may have come before the data were read, and then says nothing about them.
        worked = [cell for cell in self.cells if cell.finished]
        for key in varying:
            key = self._clearest_key(key)
            if key in keys:
                continue
            is_untold = key in changed and group_of(key) not in _groups_told_by(keys)
            rows = group_by(worked if key == "data" else self.cells, _titles(keys)).values()
            if is_untold or key == "setting" or any(_differ(row, key) for row in rows):
                keys.append(key)
        return keys[n_shown:]

    def _clearest_key(self, key: str) -> str:
        """The key under which a difference in a mask, pairing or noise reads best."""
        group = group_of(key)
        if group not in CORRUPTIONS or key not in (group, f"{group}.rate", f"{group}.rates"):
            return key
        if "setting" in self.keys or self._mixes_corruptions():
            return "setting"
        # Where one option stands beside none, its rate says more than its name.
        rate = f"{key}.rate"
        others = [cell for cell in self.cells if cell.value(key) != "none"]
        has_rates = all(cell.settings.get(rate) for cell in others)
        return rate if has_rates and not _differ(others, key) and key not in self.keys else key

    def _mixes_corruptions(self) -> bool:
        """Whether several of mask, pairing and noise vary, and none of them has an axis."""
        if set(CORRUPTIONS) & set(map(group_of, self.keys)):
            return False
        varying = [it for it in CORRUPTIONS if self._varies(it) or self._varies(f"{it}.rate")]
        return len(varying) > 1

    def _method_labels(self) -> dict[Cell, str]:
        hidden = {key for key in self._changed() if not poses_problem(key) and self._varies(key)}
        hidden -= {*self.keys, *LAST_RESORT, "method", "view", "order", *STEPS}
        details = {cell: self._told_steps(cell) for cell in self.cells}
        for cell in self.cells:
            details[cell] += [_assignment(cell, key) for key in cell.changed if key in hidden]
        # An extended label may equal another cell's, so repeat until none is extended.
        while additions := self._details_that_separate(details):
            for cell, detail in additions:
                details[cell].append(detail)
        return {cell: _method_label(cell, details[cell]) for cell in self.cells}

    def _details_that_separate(self, details: dict[Cell, list[str]]) -> list[tuple[Cell, str]]:
        """Further details for the cells that would share both a label and a place."""
        place = _titles([key for key in self.keys if key != "method"])
        by_label = group_by(self.cells, lambda cell: _method_label(cell, details[cell]))
        additions = []
        for namesakes in by_label.values():
            for key in _separating_keys(list(group_by(namesakes, place).values())):
                additions += [(it, _assignment(it, key)) for it in namesakes if key in it.settings]
        return [(cell, detail) for cell, detail in additions if detail not in details[cell]]

    def _told_steps(self, cell: Cell) -> list[str]:
        """What a label tells of the things that were done around its method."""
        is_grid_oracle = "grid point" in cell.oracles
        steps = []
        if cell.value("view") is not None and not {"view", "views"} & {*self.keys}:
            steps.append(cell.texts["view"])
        if self._label_tells(cell, "preprocess"):
            steps.append(_assignment(cell, "preprocess"))
        if self._label_tells(cell, "impute"):
            steps.append(self.heading(cell, "impute", starts=False))
        if is_grid_oracle:
            steps.append("best grid point")
        elif self._label_tells(cell, "tune"):
            steps.append(self.heading(cell, "tune", starts=False))
        if cell.is_audit and "order" not in self.keys:
            steps.append("audit: sorted by class")
        return steps

    def _caption(self) -> str:
        cell = self.cells[0]
        shared = self._shared_keys()
        if "method" not in self.keys and not self.hides_method:
            shared.insert(0, "method")
        parts = [(cell, key) for key in shared]
        # A rate on an axis may start from the option none, and needs the other's name.
        for group in CORRUPTIONS:
            if f"{group}.rate" in self.keys and group not in (*self.keys, *shared):
                parts += [(it, group) for it in self.cells if it.value(group) != "none"][:1]
        return self._joined_headings(parts)

    def _shared_keys(self) -> list[str]:
        """The settings worth telling on which all cells agree."""
        cell = self.cells[0]
        protocol = [group for group in ("split", *CORRUPTIONS) if cell.value(group) != "none"]
        amounts = [key for key in KEY_TITLES if group_of(key) in protocol]
        worth_telling = {"dataset", *amounts, *self._changed()}
        worth_telling -= {*self.keys, "method", "view", "order", *STEPS, *LAST_RESORT}
        # A mask, pairing or noise at the rate 0 did nothing.
        idle = set(CORRUPTIONS).difference(*(it.corruptions for it in self.cells))
        worth_telling = {key for key in worth_telling if group_of(key) not in idle}
        if cell.value("split") == "label_ratio":
            worth_telling.discard("split")  # The ratio itself says so.
        shared = [
            key
            for key in _keys_of([cell], [])
            if key in worth_telling and not _reads_a_file(cell, key) and not self._varies(key)
        ]
        # The words for a mask, pairing or noise include its rate.
        rates = tuple(f"{group}.rate" for group in CORRUPTIONS if group in shared)
        return [key for key in shared if not key.startswith(rates)]


def role_rank(cell: Cell) -> int:
    return ROLE_RANKS[cell.first.role]


def _method_id(cell: Cell) -> Hashable:
    return cell.value("method"), bool(cell.first.imported)


def _could_matter(step: str, cell: Cell) -> bool:
    """Whether the step could have made a difference to the cell."""
    is_missing = "mask" in cell.corruptions or cell.first.missing_rates.get("cells")
    return cell.started and (step != "impute" or bool(is_missing) or cell.value(step) != "none")


def _groups_told_by(keys: Sequence[str]) -> set[str]:
    groups = set(map(group_of, keys))
    return groups | set(CORRUPTIONS) if "setting" in groups else groups


def _reads_a_file(cell: Cell, key: str) -> bool:
    """Whether a key only says where a user's data are, or how to read them."""
    changes_the_data = key in ("dataset.views", "dataset.batch")
    return bool(cell.path) and key.startswith("dataset.") and not changes_the_data


def _method_label(cell: Cell, details: list[str]) -> str:
    label = _extended(cell.title("method"), details)
    if cell.oracles:
        label += ORACLE_MARK
    if cell.first.imported:
        label += IMPORTED_MARK
    return label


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
    return len({cell.texts.get(key) for cell in cells}) > 1


def _numbers_first(value: Any) -> tuple[bool, float]:
    """Numbers ascend, and a switch that is off comes before one that is on."""
    return (False, value) if isinstance(value, int | float) else (True, 0)


def _least_corrupted_first(cell: Cell) -> tuple[object, ...]:
    groups = [CORRUPTIONS.index(group) for group in cell.corruptions]
    rates = [_numbers_first(cell.rate(group)) for group in cell.corruptions]
    return len(groups), groups, rates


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
