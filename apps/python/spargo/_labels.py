"""Labels and sets of nodes, from Python's objects, as the library takes them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _native, _node_sets, _node_tables, _types
from ._flags import Flags
from ._frames import Frame, frame_of, is_missing, listed
from ._graph import Graph
from ._interop import as_tensor
from ._matching import Keyed, find
from ._names import objects_of

if TYPE_CHECKING:
    from ._tensor import Tensor


class Labels(NamedTuple):
    """All that were given, for the nodes of `graph`."""

    values: Tensor
    classes: object
    graph: Graph
    objects: Mapping[str, Hashable]  # the caller's own classes, by name
    tables: Sequence[Keyed]  # of the features and the labels


class Splits(NamedTuple):
    """Reads sets of nodes. Features or labels may have added nodes to `bare_graph`."""

    graph: Graph
    bare_graph: Graph
    flags: Flags
    tables: Sequence[Keyed]

    def positions(self, nodes: Any, what: str) -> Tensor:
        """Of the nodes that a mask or a list names, each once."""
        if (positions := self._picked_by(nodes, what)) is not None:
            return as_tensor(np.unique(positions), _types.int64)
        items = listed(nodes)
        if not _node_sets.is_mask(items):
            _node_sets.refuse_numeric_mask(items)
            return as_tensor(np.unique(np.asarray(self.graph._locate(items))), _types.int64)
        mask = np.zeros(self.graph.num_nodes, bool)
        mask[_places(len(items), "bools", self.bare_graph, self.graph)] = items
        self._require_one_reading(items, mask, what)
        return as_tensor(np.flatnonzero(mask), _types.int64)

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


def objects_for(classes: object, objects: Mapping[str, Hashable]) -> tuple[Hashable, ...]:
    """The caller's own objects, where it gave any. A file's classes are ints if all are."""
    names = _native.names_to_list(classes)
    return tuple(map(objects.get, names, objects_of(classes)))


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
    return Labels(as_tensor(class_of), classes, graph, objects, beside)
