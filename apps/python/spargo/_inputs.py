"""Converts the inputs that a job gets as Python objects.

The runner reads paths, and tables that name their nodes in a column. Rows that go by pandas's
index, by another argument's rows or by position are matched here, as Series and dicts are.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _flags, _labels, _matching, _native, _node_sets, _node_tables, _types
from ._flags import FileFlags, Flags, is_path
from ._frames import Frame, frame_of, listed
from ._graph import Graph, graph_from, read_by
from ._interop import as_operand, as_tensor, detached
from ._job import Job
from ._matching import Keyed
from ._streams import can_stream, is_table
from ._typed import TypedGraph, is_sparse

if TYPE_CHECKING:
    from ._tensor import Tensor

_FOR_FILES_ONLY = {"transpose_features", "feature_header", "feature_delimiter"}


def _has_keys(data: Any) -> bool:
    return is_path(data) or is_table(data) or frame_of(data) is not None


def _lists_nodes(data: Any) -> bool:
    """Whether it is a path, or a table that is no mask."""
    frame = frame_of(data) if is_table(data) else None
    is_mask = frame is not None and any(each.values.dtype == bool for each in frame.columns)
    return is_path(data) or (is_table(data) and not is_mask)


def _as_labels(groups: Any) -> Any:
    """NetworkX gives a grouping as a list of sets of nodes."""
    if isinstance(groups, (list, tuple)) and all(isinstance(each, Set) for each in groups):
        return {node: number for number, members in enumerate(groups) for node in members}
    return groups


def _is_edge_index(graph: Any) -> bool:
    layout = str(getattr(graph, "layout", "strided"))
    return hasattr(graph, "__dlpack__") and layout.endswith("strided")


class Inputs:
    """Gives a job all of its inputs, in the runner's order: graph, features, labels and lists."""

    graph: Graph  # with any isolated nodes that features or labels brought
    _bare_graph: Graph  # without them
    shown: object = None  # the names that stand for its nodes
    _labels_name = "labels"

    def __init__(self, job: Job, graph: Any, flags: Flags) -> None:
        for keyword in flags.keys() & {"groups", "initial"}:  # which are read as labels are
            self._labels_name, flags = keyword, {**flags, "labels": _as_labels(flags[keyword])}
        self._job, self._given, self._flags = job, graph, flags
        # An edge_index cannot show isolated last nodes, but data with a row for each node can.
        self._lacks_count = (
            _is_edge_index(graph) and "nodes" not in flags and not flags.get("bipartite")
        )
        self._table_flags = {"index_base": 0, **flags} if self._lacks_count else flags
        self._tables: Sequence[Keyed] = ()
        self.classes: Mapping[str, Hashable] = {}  # the caller's own objects, by name
        features, labels = flags.get("features", flags.get("predictions")), flags.get("labels")
        self._features_name = "predictions" if "predictions" in flags else "features"
        if features is not None:
            self._give_features(features, labels)
        else:
            self._give_graph(None if labels is None or _has_keys(labels) else len(labels))
        if labels is not None:
            self._give_labels(labels, features is not None)
        if _native.job_is_typed(job.handle):
            self.graph = Graph._wrap(_native.job_move_to_last_type(job.handle)[0])
        self._give_lists()

    def _give_graph(self, rows: int | None) -> None:
        if isinstance(self._given, TypedGraph):
            graph = Graph._wrap(_native.job_read_graph(self._job.handle)[0], is_declared=True)
        elif is_path(self._given) or is_table(self._given):
            graph = read_by(self._job, self._given, self._flags)
        else:
            flags = _flags.among(self._flags, FileFlags)
            if self._job.algorithm.ignores_weights and not isinstance(self._given, Graph):
                flags.setdefault("unweighted", True)
            if rows is not None and self._lacks_count:
                flags["nodes"] = rows
            graph = graph_from(self._given, flags)
        self._bare_graph = graph
        self._adopt(graph)

    def _adopt(self, graph: Graph) -> None:
        self.graph = graph
        labels = self._flags.get("labels")
        bare = self._bare_graph._handle if is_path(labels) or is_table(labels) else None
        _native.job_give_graph(self._job.handle, graph._handle, bare)

    def _is_for_the_runner(self, data: Any, keyed: Callable[[Graph], list[Keyed]]) -> bool:
        """Whether it is a table that a file could hold. Other inputs may then share its key."""
        if not is_table(data) or (frame := frame_of(data)) is None:
            return is_table(data)
        if frame.index or self.graph._objects is not None or not can_stream(data):
            return False
        found = keyed(self.graph)
        self._tables = [*self._tables, *found]
        return bool(found) or (
            not self._tables and _matching.has_column_of_nodes(frame, self.graph)
        )

    def _read(self, stage: Callable[[object], tuple[object, Any]], name: str, data: Any) -> None:
        self._job.lend(name, data)
        grown = Graph._wrap(stage(self._job.handle)[0])
        if grown.num_nodes != self.graph.num_nodes:
            self.graph = grown

    def _refuse(self, keywords: set[str]) -> None:
        if misplaced := self._flags.keys() & keywords:
            source = "a file" if min(misplaced) in _FOR_FILES_ONLY else "a file or a table"
            raise TypeError(f"{min(misplaced)} is for features that come from {source}")

    def _give_features(self, features: Any, labels: Any) -> None:
        if is_path(features):
            self._give_graph(None)
            self._read(_native.job_read_features, self._features_name, features)
            return
        self._refuse(_FOR_FILES_ONLY)
        if _has_keys(features):
            self._give_graph(None)
        keyed = functools.partial(_node_tables.keyed_features, features, self._table_flags)
        if self._is_for_the_runner(features, keyed):
            if features is labels:
                self._labels_name = self._features_name  # so that their column is set aside
                self._job.set("labels", self._labels_name)
            self._read(_native.job_read_features, self._features_name, features)
            return
        if frame := frame_of(features):
            values, columns = self._features_of_table(features, frame, labels)
        else:
            for_labels = {"index_base", "extra_rows"} if _has_keys(labels) else set()
            self._refuse(_node_tables.FEATURE_FLAGS - for_labels)
            # as_tensor would round Python's floats to float32, as PyTorch does.
            features = np.array(features) if isinstance(features, (list, tuple)) else features
            if "valid" in self._job.algorithm.options and "features" in self._flags:
                features = detached(features)  # a classifier is not differentiated
            values, columns = as_operand(features, _flags.feature_dtype(self._flags)), None
            self._give_graph(values.shape[0] if values.ndim > 0 else None)
        stays_sparse = self._job.algorithm.features_may_be_sparse and not values._is_dense
        pair = (None, values) if stays_sparse else (values.to_dense(), None)
        _native.job_give_features(self._job.handle, *pair, columns)

    def _features_of_table(self, data: Any, frame: Frame, labels: Any) -> tuple[Tensor, object]:
        column = self._flags.get("label_column")
        holds_labels = data is labels or any(
            each.is_headed(str(column).lower()) for each in frame.columns
        )
        values, graph, headings, self._tables = _node_tables.features(
            data,
            frame,
            self.graph,
            self._table_flags,
            label_column=column if holds_labels else None,
            allow_missing=self._job.algorithm.features_have_gaps,
            beside=_node_tables.keyed_labels(labels, self._flags, self.graph),
        )
        self._adopt(graph)
        columns = _native.names_from(headings) if headings else None
        return as_tensor(values, _flags.feature_dtype(self._flags)), columns

    def _give_labels(self, labels: Any, has_features: bool) -> None:
        flags = self._flags
        keyed = functools.partial(_node_tables.keyed_labels, labels, self._table_flags)
        if is_path(labels) or self._is_for_the_runner(labels, keyed):
            self._read(_native.job_read_labels, self._labels_name, labels)
        else:
            grown, flags = self.graph if has_features else None, self._table_flags
            found = _labels.take(labels, self._bare_graph, grown, flags, self._tables)
            self._tables, self.classes = found.tables, found.objects
            self._adopt(found.graph)
            _native.job_give_labels(self._job.handle, found.values, found.classes)
        splits = _labels.Splits(self.graph, self._bare_graph, flags, self._tables)
        for part in ("train", "valid", "test"):
            self._convert(part, functools.partial(splits.positions, what=part))

    def _convert(self, keyword: str, convert: Callable[[Any], Tensor]) -> None:
        data = self._flags.get(keyword)
        if data is not None and not is_path(data):
            self._give(keyword, self._read_list(keyword) if _lists_nodes(data) else convert(data))

    def _read_list(self, keyword: str) -> Tensor:
        data, is_split = self._flags[keyword], keyword in ("train", "valid", "test")
        return _native.job_read_positions(self._job.handle, self._job.lend(keyword, data), is_split)

    def _give(self, keyword: str, vector: Tensor) -> None:
        _native.job_give_vector(self._job.handle, keyword.encode(), vector)

    def _give_lists(self) -> None:
        graph, flags = self.graph, self._flags
        if "names" in flags:
            graph = Graph._wrap(graph._handle, graph._objects, graph._is_declared)
            self._job.lend("names", flags["names"])
            graph._shown = self.shown = _native.job_read_shown(self._job.handle)
        for end in flags.keys() & {"source", "target"}:
            self._give(end, _node_sets.sources_of(graph, flags[end]))
        self._give_sources(graph, flags.get("each_source"), flags.get("pairs"))
        if is_table(weights := flags.get("personalize")) and frame_of(weights) is None:
            self._read(_native.job_read_restart, "personalize", weights)
        elif weights is not None and not is_path(weights):
            self._give("personalize", self._restart_vector(weights))
        self._convert("only", lambda only: _node_sets.positions_among(graph, only, "only", flags))
        if "at" in flags:
            self._job.lend("at", flags["at"])
        if "with_" in flags and is_table(nodes := flags.get("nodes")) and can_stream(nodes):
            self._job.set("nodes", self._job.lend("nodes", nodes).decode())  # for its other columns
        if "only" not in flags and isinstance(self._given, Graph) and self._given is not self.graph:
            self._give("only", _native.names_locate(graph._names, self._given._names))

    def _give_sources(self, graph: Graph, sources: Any, pairs: Any) -> None:
        if _lists_nodes(sources):
            self._job.lend("each_source", sources)
        elif is_sparse(sources):
            _native.job_give_queries(self._job.handle, as_operand(sources))
        elif isinstance(sources, Mapping) and not all(
            isinstance(x, (bool, np.bool_)) for x in sources.values()
        ):
            raise TypeError("queries are a table of query, node and weight, or a sparse matrix")
        elif sources is not None:
            self._give("source", _node_sets.positions_of(graph, sources, "sources"))
        if is_path(pairs) or is_table(pairs):
            self._job.lend("pairs", pairs)
        elif pairs is not None:
            if getattr(pairs, "shape", None) == (2, 2):
                raise ValueError("these pairs may be rows or columns; give a list of tuples")
            is_edge_index = getattr(pairs, "shape", (0,))[0] == 2
            rows = list(listed(pairs.T if is_edge_index else pairs))
            self._give("source", graph._locate([source for source, _ in rows]))
            self._give("target", graph._locate([target for _, target in rows]))

    def _restart_vector(self, personalize: Any) -> Tensor:
        if isinstance(personalize, Mapping):
            weights = as_tensor(list(personalize.values()), _types.float64)
            nodes = self.graph._locate(personalize)
            return weights.new_zeros(self.graph.num_nodes).index_add_(0, nodes, weights)
        if frame := frame_of(personalize):
            personalize = _node_tables.weights(frame, self.graph, "personalize")
        return as_operand(personalize, _types.float64)
