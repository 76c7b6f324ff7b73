"""The jobs. Rank and features flow along edges: v gathers from u where u -> v."""

from __future__ import annotations

import contextlib
import logging
import math
import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Unpack, get_args, overload

import numpy as np

from . import _flags, _labels, _native, _node_sets, _node_tables, _types
from ._context import running_with
from ._flags import FeatureFlags, FileFlags, Flags, JobFlags, LabelFlags, NodeDataFlags
from ._frames import frame_of
from ._graph import Graph, read_for_job, read_names
from ._interop import as_operand, as_tensor, require_no_gradient
from ._matching import Keyed
from ._types import Path, choice

if TYPE_CHECKING:
    from ._tensor import Tensor

_log = logging.getLogger("spargo")

Method = Literal["sgc", "sign", "appnp", "ssgc", "heat"]
Norm = Literal["sym", "mean", "walk", "none"]


class _Features(NamedTuple):
    values: Tensor
    graph: Graph  # with a node for each row, which a file or a table may have added
    columns: object  # their names, if a file or a table gave them
    bare_graph: Graph  # before any nodes were added
    keyed: Sequence[Keyed] = ()


@contextlib.contextmanager
def _job(flags: Flags, kind: type) -> Iterator[None]:
    """Refuses bad keywords and a bad output before any work, and sets the threads and back end."""
    _flags.require_known(flags, kind)
    if flags.get("output") is not None:
        _native.check_table_path(os.fsencode(flags["output"]))
    with running_with(flags.get("threads"), flags.get("backend")):
        yield


def _graph_from(
    graph: Any, flags: Flags, lengths: bool = False, nonnegative: bool = False
) -> Graph:
    reading = _flags.among(flags, FileFlags)
    if _flags.is_path(graph):
        return read_for_job(graph, reading, lengths, nonnegative)
    for_any_file = ("comment", "encoding", "decimal_comma", "node_column")
    reading = {key: value for key, value in reading.items() if key not in for_any_file}
    if not isinstance(graph, Graph):
        return Graph(graph, **reading)
    if reading:
        raise TypeError(f"{min(reading)} is for making a graph, and this one is already made")
    return graph


def _lacks_node_count(graph: Any, flags: Flags) -> bool:
    """An edge_index cannot show isolated last nodes, but data with a row for each node can."""
    is_edge_index = hasattr(graph, "__dlpack__") and str(
        getattr(graph, "layout", "strided")
    ).endswith("strided")
    return is_edge_index and "nodes" not in flags and not flags.get("bipartite")


def _graph_with_rows(graph: Any, rows: int | None, flags: Flags) -> Graph:
    if rows is not None and _lacks_node_count(graph, flags):
        flags = {"nodes": rows, **flags}
    return _graph_from(graph, flags)


def _table_flags(graph: Any, flags: Flags) -> Flags:
    """An edge_index counts its nodes from 0, and so do a table's rows beside it."""
    return {"index_base": 0, **flags} if _lacks_node_count(graph, flags) else flags


def _require_usable(flags: Flags, usable: Iterable[str]) -> None:
    if misplaced := flags.keys() - {*JobFlags.__annotations__, "dtype", *usable}:
        source = "a file or a table" if min(misplaced) in _node_tables.FEATURE_FLAGS else "a file"
        raise TypeError(f"{min(misplaced)} is for features that come from {source}")


def _inputs_from(
    graph: Any,
    features: Any,
    flags: Flags,
    *,
    label_column: bytes | None = None,
    allow_missing: bool = False,
    keep_sparse: bool = False,
    to_aggregate: bool = False,
    beside: Callable[[Graph], Sequence[Keyed]] = lambda _: (),
) -> _Features:
    if _flags.is_path(features):
        made = _graph_from(graph, flags)
        options = (*_flags.feature_options(flags), label_column, allow_missing, keep_sparse)
        in_full = to_aggregate or allow_missing  # impute gives the known cells back as they were
        read = _native.read_features_to_aggregate if in_full else _native.read_raw_features
        values, rows, columns, sparse = read(os.fsencode(features), made._handle, *options)
        grown = _labels.with_rows(made, rows, len(values))
        return _Features(values if sparse is None else sparse, grown, columns, made)
    if frame := frame_of(features):
        _require_usable(flags, _node_tables.FEATURE_FLAGS)
        made = _graph_from(graph, flags)
        array, grown, headings, keyed = _node_tables.features(
            features,
            frame,
            made,
            _table_flags(graph, flags),
            label_column=label_column and label_column.decode(),
            allow_missing=allow_missing,
            beside=beside(made),
        )
        columns = headings and _native.names_from(headings)
        return _Features(as_tensor(array, _flags.feature_dtype(flags)), grown, columns, made, keyed)
    _require_usable(flags, ())
    # as_tensor would round Python's floats to float32, as PyTorch does.
    features = np.array(features) if isinstance(features, (list, tuple)) else features
    values = as_operand(features, _flags.feature_dtype(flags))
    values = values if keep_sparse else values.to_dense()
    made = _graph_with_rows(graph, values.shape[0] if values.ndim > 0 else None, flags)
    return _Features(values, made, None, made)


def _labels_from(graph: Any, labels: Any, flags: Flags) -> _labels.Labels:
    """For a job with no features."""
    if _flags.is_path(labels):
        return _labels.take(labels, _graph_from(graph, flags), None, flags)
    is_table = frame_of(labels) is not None
    made = _graph_with_rows(graph, None if is_table else len(labels), flags)
    return _labels.take(labels, made, None, _table_flags(graph, flags))


def _features_or_labels(
    graph: Any,
    features: Any,
    labels: Any,
    own_label: str | None,
    flags: Flags,
    *,
    to_aggregate: bool = False,
) -> tuple[_Features, tuple[object, ...] | None]:
    """Where own labels are to be removed, also the arguments of the job that does so."""
    if (features is None) == (labels is None):
        raise TypeError("give either features or labels")
    _flags.require_known(flags, FeatureFlags if labels is None else LabelFlags)
    if labels is None:
        if own_label is not None:
            raise TypeError("own_label needs labels")
        return _inputs_from(graph, features, flags, to_aggregate=to_aggregate), None
    given = _labels_from(graph, labels, flags)
    known, classes = given.keep(given.node_set(flags.get("train"), "train"))
    count = len(_native.names_to_list(classes))
    dtype = _flags.feature_dtype(flags) or (_types.float64 if to_aggregate else None)
    own_label = own_label or ("keep" if flags.get("train") is None else "remove")
    removes = choice("own_label", own_label, ("keep", "remove"))
    one_hot = _native.encode_labels(known[:0] if removes else known, count, dtype)
    inputs = _Features(one_hot, given.graph, classes, given.bare_graph)
    return inputs, (known, count, dtype) if removes else None


def _propagation(
    method: str,
    hops: int,
    restart: float,
    time: float,
    norm: str,
    add_loops: str | None,
    row_normalize: bool,
) -> tuple[object, ...]:
    require_no_gradient(restart, time)
    return (
        choice("method", method, get_args(Method)),
        _flags.norm_option("norm", norm),
        choice("add_loops", add_loops, (None, "missing", "all", "none")),
        *(row_normalize, hops, restart, time),
    )


def _in_panels(
    graph: Any, features: Any, labels: Any, memory: int, flags: Flags
) -> tuple[object, ...]:
    """The arguments that the jobs within a budget share."""
    only = flags.get("only")
    files: list[Any] = [graph, features, flags.get("output"), *([] if only is None else [only])]
    if labels is not None or not all(map(_flags.is_path, files)):
        raise TypeError("with memory, the graph, the features, output and only must be paths")
    _flags.require_known(flags, FeatureFlags)
    if reading := _flags.among(flags, FileFlags):
        raise ValueError(f"with memory, give {min(reading)} to `spargo convert` instead")
    if memory < 1:
        raise ValueError(f"memory is a number of bytes, not {memory}")
    paths = [*map(os.fsencode, files), None]
    options = _flags.feature_options(flags)[:7]  # the others are for text
    return (*paths[:2], *options, *paths[2:4], flags.get("raw_names"), memory)


def _kept_rows(graph: Graph, given: Any, flags: Flags) -> Tensor | None:
    """The positions of the rows to deliver; None for all. A Graph gets rows for its own nodes."""
    only = flags.get("only")
    if only is None:
        grew = isinstance(given, Graph) and given is not graph
        return _native.names_locate(graph._names, given._names) if grew else None
    if _flags.is_path(only):
        return _native.names_locate(graph._names, read_names(only, graph, flags))
    return _node_sets.positions_among(graph, only, "only", flags)


def _deliver(
    values: Tensor,
    graph: Graph,
    columns: object,
    rows: Tensor | None,
    flags: Flags,
    categories: object = None,
) -> Tensor:
    if flags.get("output") is not None:
        _native.write_table(
            os.fsencode(flags["output"]),
            values,
            graph._names,
            columns,
            rows,
            flags.get("raw_names"),
            categories,
            None,
        )
    return values if rows is None else values.index_select(0, rows)


def _side_by_side(features: _Features, prefixes: Iterable[str], flags: Flags) -> object:
    """Names the columns of a result that holds several of the features' width, if it is written."""
    if flags.get("output") is None:
        return None
    if features.columns is None:
        names = [f"x{column}" for column in range(math.prod(features.values.shape[1:]))]
    else:
        names = _native.names_to_list(features.columns)
    return _native.names_from(f"{prefix}_{name}" for prefix in prefixes for name in names)


def _restart_vector(graph: Graph, source: Any, personalize: Any, flags: Flags) -> Tensor | None:
    if source is not None and personalize is not None:
        raise ValueError("source and personalize both set the restart vector; give one")
    if source is not None:
        sources = _node_sets.sources_of(graph, source)
        return _native.zeros(_types.float64, (graph.num_nodes,)).scatter_(0, sources, 1.0)
    if isinstance(personalize, Mapping):
        weights = as_tensor(list(personalize.values()), _types.float64)
        return weights.new_zeros(graph.num_nodes).index_add_(0, graph._locate(personalize), weights)
    if _flags.is_path(personalize):
        return _read_restart_vector(personalize, graph, flags)
    if frame := frame_of(personalize):
        personalize = _node_tables.weights(frame, graph, "personalize")
    return None if personalize is None else as_operand(personalize, _types.float64)


def _read_restart_vector(path: Path, graph: Graph, flags: Flags) -> Tensor:
    rules = {"dtype": "float64", "feature_ids": True, "extra_rows": "error", "missing_rows": "zero"}
    values, _, columns = _native.read_features(
        os.fsencode(path),
        graph._handle,
        *_flags.feature_options({**flags, **rules, "node_column": None}),
        True,
    )
    column = 0 if values.shape[1] == 1 else _native.names_find(columns, b"weight")
    if column < 0:
        raise ValueError(f'{path}: several columns hold numbers; head the one to use "weight"')
    return values[:, column]


@overload
def pagerank(
    graph: Any,
    *,
    damping: float = ...,
    tol: float = ...,
    max_iterations: int = ...,
    iterations: int | None = ...,
    source: Any = ...,
    personalize: Any = ...,
    top: None = ...,
    **flags: Unpack[JobFlags],
) -> Tensor: ...
@overload
def pagerank(
    graph: Any,
    *,
    damping: float = ...,
    tol: float = ...,
    max_iterations: int = ...,
    iterations: int | None = ...,
    source: Any = ...,
    personalize: Any = ...,
    top: int,
    **flags: Unpack[JobFlags],
) -> dict[Hashable, float]: ...
def pagerank(
    graph: Any,
    *,
    damping: float = 0.85,
    tol: float = 1e-6,
    max_iterations: int = 1000,
    iterations: int | None = None,
    source: Any = None,
    personalize: Any = None,
    top: int | None = None,
    **flags: Unpack[JobFlags],
) -> Tensor | dict[Hashable, float]:
    """PageRank as NetworkX defines it: a float64 vector in node order, summing to 1.

    `graph` is a Graph, anything that makes one, or a path. `tol` is a proved bound on the L1
    error; if `max_iterations` do not reach it, the result comes with a RuntimeWarning.
    `iterations` instead takes exactly that many plain steps. Walks restart at `source`, a node or
    a list of nodes, or by `personalize`: a weight for each node, a dict, a table or a file.
    With `top`, the result is a dict of that many nodes and their ranks, highest first.
    """
    if (iterations is not None and iterations < 0) or (top is not None and top < 1):
        raise ValueError("iterations must be at least 0, and top at least 1")
    with _job(flags, JobFlags):
        made = _graph_from(graph, flags, nonnegative=True)
        rows = _kept_rows(made, None, flags)
        restart = _restart_vector(made, source, personalize, flags)
        steps = -1 if iterations is None else iterations
        ranks, taken, bound = _native.pagerank(
            made._handle, damping, tol, max_iterations, steps, restart
        )
        _log.info("PageRank in %d iterations, L1 error at most %.1e", taken, bound)
        column = _native.names_from(["pagerank"])
        if top is None:
            return _deliver(ranks, made, column, rows, flags)
        candidates = ranks if rows is None else ranks[rows]
        best = candidates.topk(min(top, len(candidates))).indices
        rows = best if rows is None else rows[best]
        highest = _deliver(ranks, made, column, rows, flags).tolist()
        return {made.nodes[row]: rank for row, rank in zip(rows.tolist(), highest, strict=True)}


@overload
def propagate(
    graph: Path,
    features: Path,
    *,
    method: Method = ...,
    hops: int = ...,
    restart: float = ...,
    time: float = ...,
    norm: Norm = ...,
    add_loops: Literal["missing", "all", "none"] | None = ...,
    row_normalize: bool = ...,
    memory: int,
    **flags: Unpack[NodeDataFlags],
) -> None: ...
@overload
def propagate(
    graph: Any,
    features: Any = ...,
    *,
    labels: Any = ...,
    own_label: Literal["remove", "keep"] | None = ...,
    method: Method = ...,
    hops: int = ...,
    restart: float = ...,
    time: float = ...,
    norm: Norm = ...,
    add_loops: Literal["missing", "all", "none"] | None = ...,
    row_normalize: bool = ...,
    memory: None = ...,
    **flags: Unpack[NodeDataFlags],
) -> Tensor: ...
def propagate(
    graph: Any,
    features: Any = None,
    *,
    labels: Any = None,
    own_label: Literal["remove", "keep"] | None = None,
    method: Method = "sgc",
    hops: int = 2,
    restart: float = 0.1,
    time: float = 5,
    norm: Norm = "sym",
    add_loops: Literal["missing", "all", "none"] | None = None,
    row_normalize: bool = False,
    memory: int | None = None,
    **flags: Unpack[NodeDataFlags],
) -> Tensor | None:
    """Smooths features X over the graph. The defaults give PyTorch Geometric's results.

    With S the normalised adjacency matrix, "sgc" is S^hops X; "sign" is X, SX and so on, side by
    side; "appnp" repeats H = (1 - restart) S H + restart X; "ssgc" is restart X plus 1 - restart
    times the mean of SX to S^hops X; and "heat" is exp(-time (I - S)) X. `add_loops` is "missing"
    by default, but "none" for "sign". `row_normalize` first divides each row of X by its sum.

    `graph` is a Graph, anything that makes one, or a path. `features` is any library's array with
    a row for each node; or a path, a dict or a table, whose rows are matched to the nodes by name.
    The result is float64 if they are, or if an integer or a number in text needs it, and else
    float32. In their place `labels`, as `label_propagate` takes them, give a one-hot column for
    each class. With `train`, a node's own label is kept out of its row, unless `own_label` is
    "keep".

    With `memory`, the process stays within that many bytes: the job goes from a .spg and a .npy
    to the file `output`, a few columns at a time, and returns nothing.
    """
    options = _propagation(method, hops, restart, time, norm, add_loops, row_normalize)
    with _job(flags, NodeDataFlags):
        if memory is not None:
            _native.propagate_bounded(*_in_panels(graph, features, labels, memory, flags), *options)
            return None
        inputs, known = _features_or_labels(graph, features, labels, own_label, flags)
        rows = _kept_rows(inputs.graph, graph, flags)
        job = _native.propagate_labels if known else _native.propagate
        result = job(inputs.graph._handle, *(known or [inputs.values]), *options)
        columns = inputs.columns
        if method == "sign":
            columns = _side_by_side(inputs, (f"hop{hop}" for hop in range(hops + 1)), flags)
        return _deliver(result, inputs.graph, columns, rows, flags)


@overload
def aggregate(
    graph: Path,
    features: Path,
    *,
    op: str | Sequence[str] = ...,
    memory: int,
    **flags: Unpack[NodeDataFlags],
) -> None: ...
@overload
def aggregate(
    graph: Any,
    features: Any = ...,
    *,
    labels: Any = ...,
    own_label: Literal["remove", "keep"] | None = ...,
    op: str | Sequence[str] = ...,
    memory: None = ...,
    **flags: Unpack[NodeDataFlags],
) -> Tensor: ...
def aggregate(
    graph: Any,
    features: Any = None,
    *,
    labels: Any = None,
    own_label: Literal["remove", "keep"] | None = None,
    op: str | Sequence[str] = "mean",
    memory: int | None = None,
    **flags: Unpack[NodeDataFlags],
) -> Tensor | None:
    """Reduces the messages, weight * features[u], that reach each node. None give 0.

    `op` is one or more of "sum", "mean", "min", "max", "var", "std", "median" and "weighted-mean",
    as a list or with commas between. Their results lie side by side. `graph`, `features`, `labels`,
    `own_label` and `memory` are as for `propagate`. The result is float64, unless the features are
    binary floats of at most 32 bits.
    """
    names = op.split(",") if isinstance(op, str) else op
    ops = [choice("op", name, _native.AGGREGATIONS) for name in names]
    with _job(flags, NodeDataFlags):
        if memory is not None:
            _native.aggregate_bounded(*_in_panels(graph, features, labels, memory, flags), ops)
            return None
        inputs, known = _features_or_labels(
            graph, features, labels, own_label, flags, to_aggregate=True
        )
        rows = _kept_rows(inputs.graph, graph, flags)
        job = _native.aggregate_labels if known else _native.aggregate
        result = job(inputs.graph._handle, *(known or [inputs.values]), ops)
        columns = _side_by_side(inputs, names, flags) if len(ops) > 1 else inputs.columns
        return _deliver(result, inputs.graph, columns, rows, flags)
