"""Which rows of several tables are the same sample. Files and DataFrames are matched alike."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, permutations, takewhile
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from mvsub.numerics.arrays import Indices, Matrix
from mvsub.views.names import NOWHERE, are_names, id_key, listing
from mvsub.views.rules import DataError, Rules

# Each table's ids, by the title that messages give the table.
IdLists: TypeAlias = Mapping[str, Sequence[Any]]

_IDS_TO_COMPARE = 10
_PART = re.compile(r"\d+|[^\W\d_]+")
_NEEDLESS_MARK = re.compile(r"(?<!\d)\.|\.(?!\d)")  # Only between digits does it tell ids apart.
_FINAL_LETTER = re.compile(r"(?<=\d)\.?[a-z]$")


class AmbiguousIdsError(DataError):
    """Two tables have ids that may or may not be the same."""


@dataclass(frozen=True)
class Matching:
    """The ids of all samples, and for each table, the sample that each of its rows belongs to."""

    ids: list[Any]
    positions: Sequence[Indices]

    def place(self, table: int, X: Matrix) -> Matrix:
        """X with a row for every sample. One that it lacks is NaN, or empty if X is sparse."""
        rows, n_samples = self.positions[table], len(self.ids)
        if np.array_equal(rows, np.arange(n_samples)):
            return X
        if sparse.issparse(X):
            return sparse.eye_array(n_samples, format="csr")[:, rows] @ X
        placed = np.full((n_samples, X.shape[1]), np.nan, dtype=np.result_type(X, np.float32))
        placed[rows] = X
        return placed


def match_ids(id_lists: IdLists, rules: Rules, unnamed: Collection[str] = ()) -> Matching:
    """Match the rows of views. The samples take the order of the longest table, then the next.

    Args:
        id_lists: The ids of each table, by its title.
        rules: How ids are shortened, and what becomes of those that nearly match.
        unnamed: The tables whose ids have no heading, and so may be mere row numbers.

    Raises:
        DataError: Ids repeat, are unrelated, nearly match, or seem to have been renumbered.
    """
    _check_pattern(id_lists, rules)
    lists = {title: _distinct_ids(ids, title, rules) for title, ids in id_lists.items()}
    _check_row_numbers(lists, unnamed, rules)
    check_not_shuffled(lists, unnamed, rules)
    lists = _with_one_spelling(lists, rules)
    counts = Counter(chain(*sorted(lists.values(), key=len, reverse=True)))
    for title, ids in lists.items():
        if len(lists) > 1 and len(ids) > 2 and all(counts[each] == 1 for each in ids):
            raise _unrelated(title, ids, rules)

    position = {each: index for index, each in enumerate(counts)}
    rules.note("Rows are matched by id.")
    for title, ids in lists.items():
        if lacking := sorted(position.keys() - set(ids), key=position.__getitem__):
            rules.caution(
                f"{title} lacks {len(lacking)} of the {len(position)} ids "
                f"({listing(lacking, 4)}), so those samples miss that view."
            )
    positions = [np.array([position[each] for each in ids], np.intp) for ids in lists.values()]
    return Matching(list(position), positions)


def find_rows(ids: Sequence[Any], table_ids: Sequence[Any], title: str, rules: Rules) -> Indices:
    """Each sample's row in a table about the samples, such as their labels, or else NOWHERE."""
    lists = {"the data": shortened(ids, rules), title: _distinct_ids(table_ids, title, rules)}
    wanted, own = _with_one_spelling(lists, rules).values()
    row_of = {each: row for row, each in enumerate(own)}
    return np.array([row_of.get(each, NOWHERE) for each in wanted], np.intp)


def shortened(ids: Sequence[Any], rules: Rules) -> list[Any]:
    """The part of each id that `id_prefix` or `id_pattern` picks. One without it stays whole."""
    if rules.id_prefix:
        return [str(each)[: rules.id_prefix] for each in ids]
    if not rules.id_pattern:
        return list(ids)
    parts = []
    for text in map(str, ids):
        found = re.search(rules.id_pattern, text)
        parts.append(("-".join(found.groups("")) or found[0] or text) if found else text)
    return parts


def settle_lookalikes(groups: Sequence[Sequence[Any]], what: str, rules: Rules) -> dict[Any, Any]:
    """The spellings to replace, each by the first of its group."""
    clashes = [group for group in groups if len(group) > 1]
    if not clashes or rules.lookalikes == "keep":
        return {}
    found = _pairs_listing(clashes)
    if rules.lookalikes == "refuse":
        raise AmbiguousIdsError(
            f"Some {what} are spelled almost alike: {found}. If they are the same, "
            f"{rules.cure('lookalikes', 'merge')}; if they differ, "
            f"{rules.cure('lookalikes', 'keep')}."
        )
    rules.caution(f"Merged {what}: {found}.")
    return {text: group[0] for group in clashes for text in group}


def _check_pattern(id_lists: IdLists, rules: Rules) -> None:
    ids = list(chain(*id_lists.values())) if rules.id_pattern else []
    if ids and not any(re.search(rules.id_pattern or "", str(each)) for each in ids):
        raise DataError(
            f"{rules.key('id_pattern')} ({rules.id_pattern}) is found in no id "
            f"({listing(ids, 3)}). Correct it."
        )


def _distinct_ids(ids: Sequence[Any], title: str, rules: Rules) -> list[Any]:
    short = shortened(ids, rules)
    if len(set(short)) == len(short):
        return short
    repeated, count = Counter(short).most_common(1)[0]
    whole = [each for each, part in zip(ids, short, strict=True) if part == repeated]
    if len(set(whole)) > 1:
        key = rules.key("id_prefix" if rules.id_prefix else "id_pattern")
        raise DataError(
            f"{key} makes one id, {repeated!r}, of several rows of {title} ({listing(whole, 3)}). "
            "Keep more of each id, or keep one row for each sample."
        )
    raise DataError(
        f"There are duplicate ids in {title}: {repeated!r} comes {count} times. Give each sample "
        f"its own id, or {_by_position(rules)}."
    )


def _check_row_numbers(lists: IdLists, unnamed: Collection[str], rules: Rules) -> None:
    """Refuse row numbers beside other numbers that they do not cover, as after a reset index."""
    for title, other in _row_numbers_beside_others(lists, unnamed):
        beyond = set(_as_texts(lists[other])).difference(_as_texts(lists[title]))
        if beyond and not are_names(beyond):
            found = f"numbers that are not among them ({listing(sorted(beyond, key=int), 3)})"
            raise _renumbered(title, lists[title], f"{other} has {found}", rules)


def check_not_shuffled(lists: IdLists, unnamed: Collection[str], rules: Rules) -> None:
    """Refuse row numbers beside the same numbers in another order, as after a sort and a reset."""
    for title, other in _row_numbers_beside_others(lists, unnamed):
        own, theirs = _as_texts(lists[title]), _as_texts(lists[other])
        if own != theirs and sorted(own) == sorted(theirs):
            raise _renumbered(title, own, f"{other} has the same numbers in another order", rules)


def _row_numbers_beside_others(lists: IdLists, unnamed: Collection[str]) -> list[tuple[str, str]]:
    counting = [title for title in unnamed if count_rows(lists[title])]
    return [(title, other) for title in counting for other in lists if other != title]


def _as_texts(ids: Sequence[Any]) -> list[str]:
    return [str(each).removesuffix(".0") for each in ids]


def _renumbered(title: str, ids: Sequence[Any], found: str, rules: Rules) -> DataError:
    by_id = "name that index, as with .rename_axis('id')"
    return DataError(
        f"The ids of {title} only count its rows ({ids[0]}–{ids[-1]}), and {found}. If an index "
        "was reset, matching by id would pair the wrong rows. If the rows are in the same order, "
        f"{_by_position(rules)}. If the numbers of {title} are ids, "
        f"{'give their column a heading' if rules.is_file else by_id}."
    )


def count_rows(ids: Sequence[Any]) -> bool:
    """Whether the ids are 0, 1, 2… as pandas numbers rows, or 1, 2, 3… as R does."""
    if not ids or str(ids[0]) not in ("0", "1"):
        return False
    return all(str(each) == str(row) for row, each in enumerate(ids, start=int(ids[0])))


def _with_one_spelling(lists: IdLists, rules: Rules) -> dict[str, list[Any]]:
    """Settle the ids that tables write differently, which would pass for different samples."""
    spelling = settle_lookalikes(_respelled(lists), "ids", rules)
    lists = {title: [spelling.get(each, each) for each in ids] for title, ids in lists.items()}
    spelling = _settle_near_matches(lists, rules)
    return {title: [spelling.get(each, each) for each in ids] for title, ids in lists.items()}


def _respelled(lists: IdLists) -> list[list[Any]]:
    """Groups of ids that programs rewrote, as when 007 becomes 7, or T-1 becomes T.1 or T1."""
    id_sets = [set(ids) for ids in lists.values()]
    everywhere = set.intersection(*id_sets)
    groups = defaultdict(list)
    for each in dict.fromkeys(chain(*lists.values())):
        if each not in everywhere:
            groups[_NEEDLESS_MARK.sub("", id_key(str(each)))].append(each)
    # Two spellings within one table are two samples.
    return [g for g in groups.values() if all(len(ids.intersection(g)) < 2 for ids in id_sets)]


def _settle_near_matches(lists: IdLists, rules: Rules) -> dict[Any, Any]:
    if rules.lookalikes == "keep":
        return {}
    pairs = [pair for a, b in permutations(lists.values(), 2) for pair in _near_matches(a, b)]
    # Each pair is found from both sides, and by every two tables that have it.
    pairs = list({frozenset(pair): pair for pair in reversed(pairs)}.values())[::-1]
    if not pairs:
        return {}
    spelling = {long: short for short, long in pairs}
    is_one_to_one = spelling.keys().isdisjoint(spelling.values()) and all(
        len({spelling.get(each, each) for each in ids}) == len(set(ids)) for ids in lists.values()
    )
    if rules.lookalikes == "merge" and is_one_to_one and len(spelling) == len(pairs):
        rules.caution(f"Merged ids: {_pairs_listing(pairs)}.")
        return spelling
    raise AmbiguousIdsError(
        f"{len(pairs)} ids nearly match one in another table: {_pairs_listing(pairs)}. If they are "
        f"the same samples, {_by_part(pairs[0], rules)}. If they differ, "
        f"{rules.cure('lookalikes', 'keep')}."
    )


def _near_matches(ids: Sequence[Any], others: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
    """Unmatched ids, each with an unmatched other that adds to it or has another ending."""
    own, theirs = set(ids), set(others)
    unmatched = {id_key(str(each)): each for each in ids if each not in theirs}
    candidates = {id_key(it): it for it in others if isinstance(it, str) and it not in own}
    if not unmatched or not candidates:
        return
    for key, other in candidates.items():
        for part in _ends(key):
            if part in unmatched:
                yield unmatched[part], other
    # An ending counts if it tells a table's own samples apart, as in the wells 1A and 1B.
    for own_stems, their_stems in ((_by_stem(ids), _by_stem(others)), _by_head(ids, others)):
        for stem, each in own_stems.items():
            if stem in their_stems and each not in theirs and their_stems[stem] not in own:
                yield each, their_stems[stem]


def _ends(key: str) -> Iterator[str]:
    """Its starts and ends that split no number or word, so that s1 is no start of s10."""
    parts = list(_PART.finditer(key))
    yield from (key[: part.end()] for part in parts[:-1])
    yield from (key[part.start() :] for part in parts[1:])


def _by_stem(ids: Sequence[Any]) -> dict[str, Any]:
    """The ids that end in a digit and a letter, without the letter; none if it is needed."""
    lettered = {each: key for each in ids if _FINAL_LETTER.search(key := id_key(str(each)))}
    by_stem = {_FINAL_LETTER.sub("", key): each for each, key in lettered.items()}
    return by_stem if len(by_stem) == len(lettered) else {}


def _by_head(ids: Sequence[Any], others: Sequence[Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Each table's ids by their fewest leading fields that tell its samples apart.

    P-01-RNA and P-01-DNA then agree. Fields without a digit, such as surnames, may do so by chance.
    """
    tables = [{each: id_key(str(each)).split(".") for each in it} for it in (ids, others)]
    n_fields = max(len(fields) for table in tables for fields in table.values())
    for length in range(1, n_fields if min(map(len, tables)) >= _IDS_TO_COMPARE else 0):
        own, theirs = ({".".join(it[each][:length]): each for each in it} for it in tables)
        if [len(own), len(theirs)] == list(map(len, tables)):
            return {head: each for head, each in own.items() if re.search(r"\d", head)}, theirs
    return {}, {}


def _by_part(pair: tuple[Hashable, Hashable], rules: Rules) -> str:
    short, long = map(str, pair)
    length = len(short)
    if id_key(short) != id_key(long[:length]):
        alike = takewhile(lambda both: both[0] == both[1], zip(short, long, strict=False))
        length = len("".join(letter for letter, _ in alike).rstrip("-_. "))
    pattern = f"give the part that they share as a regular expression in {rules.key('id_pattern')}"
    if not re.search(r"\d", short[:length]) and length < len(short):
        return f"{rules.cure('lookalikes', 'merge')}, or {pattern}"
    return f"{rules.cure('id_prefix', length)} to compare that many characters, or {pattern}"


def _unrelated(title: str, ids: Sequence[Any], rules: Rules) -> DataError:
    if rules.is_file:
        choose = "Choose the id column with dataset.id_column=…"
        name = title.partition(".")[0]
        turn = f"set dataset.orientation={{{name}:columns}}"
        leave = f" To leave it out, set dataset.ignore=[{name}]."
    else:
        choose, turn, leave = "Give the views the same ids as their index", "turn it with .T", ""
    return DataError(
        f"No id of {title} ({listing(ids, 3)}) is in another view. {choose}, compare a part of "
        f"each id with {rules.key('id_prefix')} or {rules.key('id_pattern')}, or "
        f"{_by_position(rules)}. If its samples are columns, {turn}.{leave}"
    )


def _by_position(rules: Rules) -> str:
    if rules.is_file:
        return "match rows by their order with dataset.id_column=false"
    return "pair by position with .to_numpy()"


def _pairs_listing(groups: Sequence[Sequence[Any]]) -> str:
    return listing((" and ".join(map(repr, group)) for group in groups), 4)
