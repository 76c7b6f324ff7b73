"""Features, weights and labels from a table: which columns hold them, in the nodes' order."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _matching, _types
from ._flags import Flags
from ._frames import Array, Column, Frame, chosen_column, frame_of
from ._graph import Graph
from ._interop import as_operand
from ._matching import Keyed, Rules
from ._messages import log

if TYPE_CHECKING:
    from ._tensor import Tensor

FEATURE_FLAGS = {"columns", "feature_ids", "missing_rows", "extra_rows", "index_base"}
_LABEL_WORDS = ("label", "class")
_NUMERAL = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")


class Features(NamedTuple):
    values: Array
    graph: Graph  # with any nodes that the rows added
    headings: list[str] | None
    keyed: list[Keyed]


class Labels(NamedTuple):
    values: Array  # those that are not missing
    places: Array  # the positions of their nodes
    graph: Graph
    keyed: list[Keyed]


def _answer(flag: bool | str | None) -> bool | None:
    return None if flag is None else bool(flag) and flag != "no"


def _word(flags: Flags, keyword: str, words: Sequence[str]) -> str:
    """The first word is the default."""
    return words[_types.choice(keyword, flags.get(keyword, words[0]), words)]


def _is_text(column: Column) -> bool:
    """Whether the column holds names, dates or the like, and nothing that reads as a number."""
    if column.values.dtype != object:
        return False
    cells = column.values[~column.missing]
    if isinstance(cells[0], (list, np.ndarray)):
        return False
    return not any(map(_NUMERAL.fullmatch, set(map(str, cells))))


def _numbers(column: Column, what: str) -> Array:
    """The column in its own dtype, or in float64 if it has to hold NaN or be parsed."""
    values, missing = column.values, column.missing
    if values.dtype == object:
        try:
            if len(present := values[~missing]) and isinstance(present[0], (list, np.ndarray)):
                gap = np.full(len(present[0]), np.nan, np.float32)
                return np.stack([gap if cell is None else cell for cell in values])
            return np.where(missing, np.nan, values).astype(np.float64)
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"{what}: {column} must hold a number, or a list of one length, in each row "
                f"({error}); mend it, or leave it out"
            ) from None
    return np.where(missing, np.nan, values) if missing.any() else values


def _data_columns(frame: Frame, key: Column | None) -> list[Column]:
    indexes = _matching.index_columns(frame)[: len(frame.columns) - 1]
    return [column for column in frame.columns[len(indexes) :] if column is not key]


def _feature_columns(frame: Frame, key: Column | None, labels: Column | None) -> list[Column]:
    if frame.is_series:
        return frame.columns
    kept = [
        column
        for column in _data_columns(frame, key)
        if column is not labels and not column.is_headed(*_LABEL_WORDS) and not _is_text(column)
    ]
    used = {key, *kept}
    if aside := [column.heading for column in frame.columns if column not in used]:
        log.info("set aside the columns %s", aside)
    return kept


def _gather(values: Array, rows: Array, filler: float) -> Array:
    """values[rows], with the filler for a row of -1."""
    if np.array_equal(rows, np.arange(len(values))):
        return values
    if (rows >= 0).all():
        return values[rows]
    dtype = np.float64 if filler != 0 and values.dtype.kind != "f" else values.dtype
    gathered = np.full((len(rows), *values.shape[1:]), filler, dtype)
    gathered[rows >= 0] = values[rows[rows >= 0]]
    return gathered


def _values_of(data: Any, frame: Frame, columns: list[Column], what: str) -> Array:
    if isinstance(data, Mapping):
        with contextlib.suppress(ValueError):
            if (values := np.array(list(data.values()))).dtype.kind in "biufc":
                return values
        raise ValueError(f"{what}: a dict gives each node a number, or a vector of one length")
    if not columns:
        raise ValueError(f"{what}: no column holds numbers to use; see feature_ids and columns")
    arrays = [_numbers(column, what) for column in columns]
    return arrays[0] if frame.is_series else np.column_stack(arrays)


def _require_rows(rows: Array, graph: Graph, what: str, remedy: str) -> None:
    if lacking := np.count_nonzero(rows < 0):
        raise ValueError(
            f"{what}: node {graph.nodes[int(np.argmin(rows))]!r} has no row ({lacking} of the "
            f"{len(rows)} nodes lack one); {remedy}"
        )


def _require_cells(columns: list[Column], rows: Array, graph: Graph, what: str) -> None:
    for column in columns:
        if column.missing.any() and (lacks := column.missing[rows] & (rows >= 0)).any():
            raise ValueError(
                f"{what}: {column} has a missing value for node "
                f"{graph.nodes[int(np.argmax(lacks))]!r}; impute it first, or leave the column out"
            )


def _feature_rules(flags: Flags) -> Rules:
    ids, base = _answer(flags.get("feature_ids")), flags.get("index_base")
    may_lack_rows = flags.get("missing_rows", "error") != "error"
    return Rules("features", ids, base, may_lack_rows, node_column=flags.get("node_column"))


def features(
    data: Any,
    frame: Frame,
    graph: Graph,
    flags: Flags,
    *,
    what: str = "features",
    label_column: object = None,
    allow_missing: bool = False,
    beside: Sequence[Keyed] = (),
) -> Features:
    """`frame` is `frame_of(data)`."""
    missing_rows = _word(flags, "missing_rows", ("error", "zero", "impute")[: 2 + allow_missing])
    rules = _feature_rules(flags)._replace(what=what, beside=beside)
    key = _matching.choose_key(frame, graph, rules)
    if (wanted := flags.get("columns")) is not None:
        wanted = wanted.split(",") if isinstance(wanted, str) else wanted
        columns = [chosen_column(frame, "columns", choice) for choice in wanted]
    else:
        labels = (
            None if label_column is None else chosen_column(frame, "label_column", label_column)
        )
        columns = _feature_columns(frame, key, labels)
    found = _matching.match(frame, key, graph, rules)
    extra_rows = _word(flags, "extra_rows", ("keep", "drop", "error"))
    graph, rows = _matching.place_extra_rows(found, graph, extra_rows, what)
    if missing_rows == "error":
        option = f", or pass missing_rows={'impute' if allow_missing else 'zero'!r}"
        _require_rows(rows, graph, what, f"add the rows{option if what == 'features' else ''}")
    values = _values_of(data, frame, columns, what)
    if not allow_missing and not isinstance(data, Mapping):
        _require_cells(columns, rows, graph, what)
    has_lists = values.ndim == 2 and values.shape[1] != len(columns)
    headings = [each.heading for each in columns] if frame.has_headings and not has_lists else None
    return Features(
        _gather(values, rows, np.nan if missing_rows == "impute" else 0),
        graph,
        headings,
        _matching.keyed(frame, found.key),
    )


def operand(data: Any, graph: Graph | None, what: str) -> Tensor:
    """A row for each node. No `graph` means a matrix, whose rows have no names to match."""
    if (frame := frame_of(data)) is None:
        return as_operand(data)
    if graph is not None:
        return as_operand(features(data, frame, graph, {"extra_rows": "drop"}, what=what).values)
    if frame.index or any(column.is_headed(*_matching.KEY_WORDS) for column in frame.columns):
        raise ValueError(
            f"{what}: the rows have labels, but a matrix has no names to match them with; pass a "
            "Graph, or an array in the matrix's order"
        )
    return as_operand(_values_of(data, frame, _feature_columns(frame, None, None), what))


def value_column(frame: Frame, key: Column | None, what: str) -> Column:
    """The only column of numbers, or the one headed "weight"."""
    columns = _feature_columns(frame, key, None)
    if len(columns) != 1:
        columns = [column for column in columns if column.is_headed("weight")]
    if len(columns) != 1:
        raise ValueError(f'{what}: keep one column of numbers, or head the one to use "weight"')
    return columns[0]


def weights(frame: Frame, graph: Graph, what: str) -> Array:
    """A number for each node, which is 0 for one with no row."""
    rules = Rules(what, may_lack_rows=True)
    key = _matching.choose_key(frame, graph, rules)
    found = _matching.match(frame, key, graph, rules)
    rows = _matching.place_extra_rows(found, graph, "error", what)[1]
    column = value_column(frame, key, what)
    _require_cells([column], rows, graph, what)
    return _gather(_numbers(column, what), rows, 0)


def ranking(frame: Frame, graph: Graph | None) -> tuple[Array, Array | None]:
    """Values to draw, and their labels. With no labels, they are in node order."""
    keyed = (column for column in frame.columns if column.is_headed(*_matching.KEY_WORDS))
    key = frame.index if frame.is_series else next(keyed, frame.index)
    if graph is not None and (key := _matching.choose_key(frame, graph, Rules("values"))) is None:
        return weights(frame, graph, "values"), None
    return _numbers(value_column(frame, key, "values"), "values"), key.values if key else None


def _headed_labels(frame: Frame, flags: Flags) -> Column | None:
    if flags.get("label_column") is not None:
        return chosen_column(frame, "label_column", flags["label_column"])
    headed = (column for column in frame.columns if column.is_headed(*_LABEL_WORDS))
    return next(headed, frame.columns[0] if len(frame.columns) == 1 else None)


def _deduced_labels(frame: Frame, key: Column | None) -> Column:
    """The only column besides the key and any index, or else the only one of text."""
    columns = _data_columns(frame, key)
    if len(columns) > 1 and key:
        columns = list(filter(_is_text, columns))
    if len(columns) != 1:
        raise ValueError("labels: several columns may hold them; choose one with label_column")
    return columns[0]


def _label_rules(frame: Frame, flags: Flags, beside: Sequence[Keyed] = ()) -> Rules:
    reserved, last = _headed_labels(frame, flags), frame.columns[-1:]
    if not reserved and len(frame.columns) == 2 and not last[0].is_headed(*_matching.KEY_WORDS):
        reserved = last[0]
    ids, base = _answer(flags.get("label_ids")), flags.get("index_base")
    return Rules("labels", ids, base, True, reserved, beside, flags.get("node_column"))


def keyed_features(data: Any, flags: Flags, graph: Graph) -> list[Keyed]:
    """The features, if they are a table whose key may name the rows of other inputs too."""
    if (frame := frame_of(data)) is None:
        return []
    return _matching.keyed(frame, _matching.choose_key(frame, graph, _feature_rules(flags)))


def keyed_labels(data: Any, flags: Flags, graph: Graph) -> list[Keyed]:
    """The labels, if they are a table whose key may name the rows of the features too."""
    if (frame := frame_of(data)) is None:
        return []
    return _matching.keyed(frame, _matching.choose_key(frame, graph, _label_rules(frame, flags)))


def labels(
    frame: Frame, graph: Graph, may_grow: bool, flags: Flags, beside: Sequence[Keyed]
) -> Labels:
    """Without `may_grow`, the features have decided the nodes, and other rows are dropped."""
    rules = _label_rules(frame, flags, beside)
    key = _matching.choose_key(frame, graph, rules)
    column = _headed_labels(frame, flags) or _deduced_labels(frame, key)
    extra_rows = _word(flags, "extra_rows", ("keep", "drop", "error"))
    extra_rows = "drop" if extra_rows == "keep" and not may_grow else extra_rows
    found = _matching.match(frame, key, graph, rules)
    graph, rows = _matching.place_extra_rows(found, graph, extra_rows, "labels")
    places = np.flatnonzero(rows >= 0)
    places = places[~column.missing[rows[places]]]
    return Labels(column.values[rows[places]], places, graph, _matching.keyed(frame, found.key))
