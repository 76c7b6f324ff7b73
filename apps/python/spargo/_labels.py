"""Labels and sets of nodes, from files or from Python's objects, as the library takes them."""

from __future__ import annotations

import os
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _flags, _native, _node_sets, _node_tables
from ._flags import Flags
from ._frames import Frame, frame_of, is_missing, listed
from ._graph import Graph, read_names
from ._interop import as_tensor
from ._matching import Keyed, find

if TYPE_CHECKING:
    from ._tensor import Tensor


@dataclass(frozen=True)
class Labels:
    """All that were given, for the nodes of `graph`, which files may have added to `bare_graph`."""

    values: Tensor
    classes: object
    graph: Graph
    bare_graph: Graph
    objects: Mapping[str, Hashable]  # the caller's own classes, by name
    flags: Flags
    tables: Sequence[Keyed]  # of the features and the labels

    def node_set(self, nodes: Any, what: str) -> Tensor | None:
        """A mask of the nodes that a path, a mask or a list names."""
        if nodes is None:
            return None
        mask = np.zeros(self.graph.num_nodes, bool)
        if _flags.is_path(nodes):
            names = read_names(nodes, self.graph, self.flags, of_a_split=True)
            _node_sets.refuse_numeric_mask(_native.names_to_list(names))
            positions: Any = _native.names_locate(self.graph._names, names)
        elif (positions := self._picked_by(nodes, what)) is None:
            items = listed(nodes)
            if _node_sets.is_mask(items):
                mask[_places(len(items), "bools", self.bare_graph, self.graph)] = items
                self._require_one_reading(items, mask, what)
                return as_tensor(mask)
            _node_sets.refuse_numeric_mask(items)
            positions = self.graph._locate(items)
        mask[np.asarray(positions)] = True
        return as_tensor(mask)

    def _require_one_reading(self, items: list[Any], mask: Any, what: str) -> None:
        """A bare mask may have been computed from a table, whose rows are in another order."""
        for frame, key in self.tables:
            positions = find(self.graph, key.values)
            if frame.length == len(items) and (mask[positions] != items)[positions >= 0].any():
                raise ValueError(
                    f"{what}: the bools may follow the nodes, or the rows of the table whose key "
                    f"is {key}; list the nodes, or give a Series with the nodes for its index"
                )

    def _picked_by(self, mask: Any, what: str) -> Any:
        graph = _graph_for(frame_of(mask), self.bare_graph, self.graph, self.tables)
        picked = _node_sets.labelled_mask(mask, graph, what, self.flags, self.tables)
        if picked is None or graph is self.graph:
            return picked
        return _places(graph.num_nodes, "bools", graph, self.graph)[picked]

    def keep(self, nodes: Tensor | None) -> tuple[Tensor, object]:
        """The labels of just these nodes, and their classes."""
        known, classes = _native.keep_labels(self.values, self.classes, nodes)
        if not _native.names_to_list(classes):
            raise ValueError("none of the training nodes has a label")
        return known, classes

    def objects_for(self, classes: object) -> tuple[Hashable, ...]:
        """A file's classes are ints if all are, as its nodes are."""
        names = _native.names_to_list(classes)
        if all(name.removeprefix("-").isdecimal() and str(int(name)) == name for name in names):
            return tuple(self.objects.get(name, int(name)) for name in names)
        return tuple(self.objects.get(name, name) for name in names)


def with_rows(graph: Graph, rows: object, count: int) -> Graph:
    """The graph with any isolated nodes that a file has brought."""
    if count == graph.num_nodes:
        return graph
    return Graph._wrap(_native.graph_with_nodes(graph._handle, rows))


def _places(count: int, what: str, bare_graph: Graph, graph: Graph) -> Any:
    """Where items go that come one for each node, with or without the nodes that files added."""
    if count == graph.num_nodes:
        return np.arange(count)
    if count == bare_graph.num_nodes:
        return np.asarray(_native.names_locate(graph._names, bare_graph._names))
    raise ValueError(f"there are {count} {what} for {graph.num_nodes} nodes")


def _graph_for(
    frame: Frame | None, bare_graph: Graph, graph: Graph, beside: Sequence[Keyed]
) -> Graph:
    """A Series with no labels may, like an array, leave out the nodes that other inputs added."""
    if frame is None or frame.index or not frame.is_series or frame.length != bare_graph.num_nodes:
        return graph
    return graph if any(other.length == frame.length for other, _ in beside) else bare_graph


def _is_label(item: object, unlabeled: object) -> bool:
    return not is_missing(item) and item not in ("", unlabeled)


def _distinct(column: Any) -> tuple[list[Any], Any]:
    """The distinct items of a column, and the position of each row's among them."""
    if hasattr(column, "__dlpack__") and not isinstance(column, np.ndarray):
        column = np.asarray(as_tensor(column).cpu())
    if isinstance(column, np.ndarray) and column.dtype != object:
        if column.size != len(column):
            raise ValueError("labels are one column, with each node's class; see argmax")
        items, positions = np.unique(column.ravel(), return_inverse=True)
        return items.tolist(), positions
    cells = listed(column)
    seen = {item: position for position, item in enumerate(dict.fromkeys(cells))}
    plain = [item.item() if isinstance(item, np.generic) else item for item in seen]
    return plain, np.fromiter(map(seen.__getitem__, cells), np.int64, len(cells))


def _from_frame(
    frame: Frame, bare_graph: Graph, grown: Graph | None, flags: Flags, beside: Sequence[Keyed]
) -> _node_tables.Labels:
    own = _graph_for(frame, bare_graph, grown or bare_graph, beside)
    found = _node_tables.labels(frame, own, grown is None, flags, beside)
    if grown is None or grown is own:
        return found
    places = _places(own.num_nodes, "labels", own, grown)[found.places]
    return found._replace(places=places, graph=grown)


def take(
    labels: Any, bare_graph: Graph, grown: Graph | None, flags: Flags, beside: Sequence[Keyed] = ()
) -> Labels:
    """`grown` has the nodes of the features, if there are any, and `beside` their table."""
    if _flags.is_path(labels):
        values, rows, classes = _native.read_labels(
            os.fsencode(labels),
            bare_graph._handle,
            grown and grown._names,
            *_flags.label_options(flags),
        )
        graph = grown or with_rows(bare_graph, rows, len(values))
        return Labels(values, classes, graph, bare_graph, {}, flags, beside)
    frame = frame_of(labels)
    unusable = {"label_header"} if frame else {"label_column", "label_header", "label_ids"}
    if misplaced := flags.keys() & unusable:
        raise TypeError(f"{min(misplaced)} is for labels that come from a file")
    if frame:
        labels, places, graph, keyed = _from_frame(frame, bare_graph, grown, flags, beside)
        beside = [*beside, *keyed]
    else:
        graph = grown or bare_graph
        places = _places(len(labels), "labels", bare_graph, graph)
    items, positions = _distinct(labels)
    numbers = [i if _is_label(item, flags.get("unlabeled")) else -1 for i, item in enumerate(items)]
    class_of = np.full(graph.num_nodes, -1, np.int64)
    class_of[places] = np.array(numbers, np.int64)[positions]
    classes = _native.names_from(map(str, items))
    objects = {str(item): item for item in items}
    return Labels(as_tensor(class_of), classes, graph, bare_graph, objects, flags, beside)
