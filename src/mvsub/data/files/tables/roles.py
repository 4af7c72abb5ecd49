"""What each table is: a view, a description of the samples, or a description of the features."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mvsub.data.errors import DataError
from mvsub.data.files.contents import NamedMatrix, Sheet
from mvsub.data.files.folders import FolderContents
from mvsub.data.files.request import LoadRequest
from mvsub.data.files.tables.headers import is_numeric_column, spread
from mvsub.data.files.tables.numbers import has_no_value
from mvsub.data.files.tables.orientation import (
    Edges,
    agree,
    check_orientations,
    edges_of,
    orient,
)
from mvsub.data.files.tables.sources import TableSource, stem_of, suffix_of
from mvsub.data.files.tables.table import RawTable, read_raw_table
from mvsub.data.files.tables.turning import turn
from mvsub.views.names import listing
from mvsub.views.vocabulary import (
    SURE,
    is_age_or_time,
    is_annotation_name,
    is_id_name,
    is_outcome_name,
    is_row_index,
    is_subject_name,
    names_feature_table,
    names_sample_table,
    plain,
)

# A table that `views` leaves out is opened to see if it describes the samples, unless it is larger.
_SPARE_BYTES = 2**25
# With more columns than this, and numbers in all, a table is a view whatever it is called.
_WIDE = 20


def sort_tables(
    contents: FolderContents, labels: RawTable | None, request: LoadRequest
) -> tuple[list[RawTable | NamedMatrix], list[RawTable]]:
    """The views and the sample tables, each with samples in rows."""
    own_request = request.for_descriptions()
    tables = [_open(source, request) for source in contents.tables]
    chosen = [_open(contents.samples, own_request)] if contents.samples else []
    sure = chosen + ([edges_of(labels, request)] if labels else [])
    views = tables if contents.are_chosen else _views_among(tables, contents.spare, request)
    opened = [each.table.path for each in views]
    spare = [source for source in contents.spare if source not in opened]
    guessed = [each for each in tables if each not in views]
    found = [
        *guessed,
        *(_open(source, own_request) for source in contents.descriptions),
        *(each for each in _open_spare(spare, request) if _describes(each, request)),
    ]

    named = [each for each in found if _has_usual_name(each, request) and each.leaning < SURE]
    orient(views, sure + named, [each for each in found if each not in named], request)
    about_features = _about_features(views, found, sure, request)
    views = [each for each in views if each not in about_features]
    found = [each for each in found if each not in about_features]
    check_orientations(views, sure + found, request)

    used = [each.table.path for each in found + about_features]
    unused = [source for source in spare if source not in used]
    _report([each for each in guessed if each in found], about_features, unused, request)
    return (
        [_in_rows(each, request) for each in views],
        [_description_in_rows(each, views, request) for each in chosen + found],
    )


def _open(source: TableSource | NamedMatrix, request: LoadRequest) -> Edges:
    table = source if isinstance(source, NamedMatrix) else read_raw_table(source, request)
    return edges_of(table, request)


def _open_spare(sources: Sequence[TableSource], request: LoadRequest) -> list[Edges]:
    tables = []
    for source in sources:
        is_large = isinstance(source, Path) and source.stat().st_size > _SPARE_BYTES
        if not is_large or names_sample_table(stem_of(source)):
            with suppress(DataError):  # Nothing was asked of it.
                tables.append(_open(source, request.for_descriptions()))
    return tables


def _views_among(
    tables: list[Edges], spare: Sequence[TableSource], request: LoadRequest
) -> list[Edges]:
    """Those that describe nothing. Without any, the next best: there is nothing to describe."""
    views = [each for each in tables if _is_encoded(each, request) or not _describes(each, request)]
    if views or not tables:
        return views
    if texts := [source for source in spare if suffix_of(source) == ".txt"]:
        return [_open(source, request) for source in texts]
    with_numbers = [each for each in tables if _has_numbers(each, request)] or tables
    return [each for each in with_numbers if not _has_usual_name(each, request)] or with_numbers


def _describes(table: Edges, request: LoadRequest) -> bool:
    """Whether it has a usual name for a sample table, or is mostly text."""
    if isinstance(table.table, NamedMatrix):
        return False
    if _has_usual_name(table, request):
        return True
    if request.categorical == "onehot" or not table.first_column:
        return False
    numbers, texts = _free_columns(table, request)
    if table.leaning >= SURE and sum(not is_annotation_name(name) for name in numbers) > 1:
        return False  # The text describes features, and the numbers are samples.
    if not numbers and not texts:  # It has ids and labels, or else a view that is missing.
        return not all(has_no_value(cell) for row in table.table.grid[1:] for cell in row[1:])
    # Outcomes count as text, and beside either, so do ages and times.
    measured = [name for name in numbers if not is_outcome_name(name)]
    if texts or measured != numbers:
        measured = [name for name in measured if not is_age_or_time(name)]
    return 2 * len(measured) < len(numbers) + len(texts)


def _has_usual_name(table: Edges, request: LoadRequest) -> bool:
    if not names_sample_table(stem_of(table.table.path)):
        return False
    return table.shape[1] <= _WIDE or bool(_free_columns(table, request)[1])


def _has_numbers(table: Edges, request: LoadRequest) -> bool:
    return bool(_free_columns(table, request)[0])


def _is_encoded(table: Edges, request: LoadRequest) -> bool:
    """Whether `categorical` names it or one of its columns. "onehot" covers a clinical table."""
    stem = stem_of(table.table.path)
    if request.categorical == "onehot":
        return bool(re.search("clinical|demographic|covariate", plain(stem)))
    listed = set(map(plain, request.categorical_names(stem)))
    if isinstance(request.categorical, dict) or not listed:
        return bool(listed)
    return not listed.isdisjoint(map(plain, [table.corner, *table.header, *table.first_column]))


def _free_columns(table: Edges, request: LoadRequest) -> tuple[list[str], list[str]]:
    """The names of the columns of numbers, and of text, among a sample of those without a role."""
    raw = table.table
    if isinstance(raw, NamedMatrix):
        return list(table.header), []
    header, *body = raw.grid
    factors = raw.path.factors if isinstance(raw.path, Sheet) else ()
    key_names, has_ids = request.key_names, False
    numbers: list[str] = []
    texts: list[str] = []
    for j in spread(range(len(header))):
        name, cells = header[j], [row[j] for row in spread(body)]
        is_numeric = is_numeric_column(cells) and name not in factors
        is_varied = not is_numeric and 2 * len(set(cells)) > len(cells)
        holds_ids = is_id_name(name) or is_subject_name(name) or (is_varied and not has_ids)
        has_ids = has_ids or holds_ids
        has_role = holds_ids or is_row_index(name) or plain(name) in key_names
        if not (has_role or request.ignores(name) or all(map(has_no_value, cells))):
            (numbers if is_numeric else texts).append(name)
    return numbers, texts


def _about_features(
    views: list[Edges], descriptions: list[Edges], sure: list[Edges], request: LoadRequest
) -> list[Edges]:
    """The tables whose rows are a view's features, and which say nothing of its samples."""

    def support(table: Edges) -> tuple[int, ...]:
        """How sure it is that the table is a view."""
        others = [each for each in views + descriptions + sure if each is not table]
        return (
            table in views and not all(map(is_annotation_name, table.header or [""])),
            any(agree(table.samples, each.samples) for each in others),
            not names_feature_table(stem_of(table.table.path)),
            -min(table.leaning, SURE),
        )

    def is_about_features(table: Edges) -> bool:
        others = [view for view in views if view is not table]
        described = [view for view in others if agree(table.side, view.features)]
        edges = (table.top, table.side)
        if not described or any(agree(edge, it.samples) for edge in edges for it in others):
            return False
        return support(table) < max(map(support, described))

    tables = [] if request.views else [it for it in views if isinstance(it.table, RawTable)]
    return list(filter(is_about_features, descriptions + tables))


def _report(
    guessed: Sequence[Edges],
    about_features: Sequence[Edges],
    unused: Sequence[TableSource],
    request: LoadRequest,
) -> None:
    for each in guessed:
        if not _has_usual_name(each, request) or _has_numbers(each, request):
            request.caution(
                f"{each.name} is taken to describe the samples, so no method sees it. To make it "
                f"a view, name {stem_of(each.table.path)} among dataset.views."
            )
    if about_features:
        names = listing(each.name for each in about_features)
        request.caution(f"Left out, as its rows are features and match no sample: {names}.")
    if unused:
        request.caution(f"Not used: {listing(source.name for source in unused)}.")


def _in_rows(view: Edges, request: LoadRequest) -> RawTable | NamedMatrix:
    if view.orientation != "columns":
        return view.table
    return view.table.turned() if isinstance(view.table, NamedMatrix) else turn(view.table, request)


def _description_in_rows(table: Edges, views: Sequence[Edges], request: LoadRequest) -> RawTable:
    assert isinstance(table.table, RawTable)
    raw, own_request = table.table, request.for_descriptions()
    if request.skip_rows:  # which is meant for the views
        raw = read_raw_table(raw.path, own_request)
    stated = own_request.orientation_of(stem_of(raw.path), table.name)
    is_across = not stated and any(
        agree(table.top, view.samples) and not table.side & view.samples for view in views
    )
    return turn(raw, own_request) if stated == "columns" or is_across else raw
