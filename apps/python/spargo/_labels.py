"""Labels and sets of nodes, from files or from Python's objects, as the library takes them."""

from __future__ import annotations

import os
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _flags, _native
from ._flags import Flags
from ._graph import Graph, listed, read_names
from ._interop import as_tensor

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

    def node_set(self, nodes: Any) -> Tensor | None:
        """A mask of the nodes that a path, a mask or a list names."""
        if nodes is None:
            return None
        mask = np.zeros(self.graph.num_nodes, bool)
        if _flags.is_path(nodes):
            names = read_names(nodes, self.flags, of_a_split=True)
            _refuse_mask(_native.names_to_list(names))
            positions = _native.names_locate(self.graph._names, names)
        else:
            items = listed(nodes)
            if items and all(isinstance(item, (bool, np.bool_)) for item in items):
                mask[_places(len(items), "bools", self.bare_graph, self.graph)] = items
                return as_tensor(mask)
            _refuse_mask(items)
            positions = self.graph._locate(items)
        mask[np.asarray(positions)] = True
        return as_tensor(mask)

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
        return slice(None)
    if count == bare_graph.num_nodes:
        return np.asarray(_native.names_locate(graph._names, bare_graph._names))
    raise ValueError(f"there are {count} {what} for {graph.num_nodes} nodes")


def _refuse_mask(nodes: list[Any]) -> None:
    """A mask's 0s and 1s would pass for two nodes, each listed many times."""
    if len(nodes) > 2 and all(node in (0, 1, "0", "1") for node in nodes):
        raise ValueError("this looks like a mask of 0s and 1s; give bools, or list the nodes")


def _is_label(item: object, unlabeled: object) -> bool:
    """None, NaN, pandas's NA and empty text are missing."""
    return item is not None and (item == item) is True and item not in ("", unlabeled)


def _keyed_by_index(labels: Any, graph: Graph) -> Any:
    """A pandas Series, as a dict where its index has names. Shuffled numbers may be either."""
    if not (hasattr(labels, "to_dict") and getattr(labels, "ndim", None) == 1):
        return labels
    index = listed(labels.index)
    if index in (list(range(len(index))), list(graph.nodes)):
        return labels
    if all(isinstance(key, str) for key in index) and len(set(index)) == len(index):
        return labels.to_dict()
    raise ValueError(
        "the labels' index may name the nodes or not; pass labels.to_dict() if it does, and "
        "labels.to_numpy() if they are in node order"
    )


def _distinct(column: Any) -> tuple[list[Any], Any]:
    """The distinct items of a column, and the position of each row's among them."""
    if hasattr(column, "__dlpack__") and not isinstance(column, np.ndarray):
        column = np.asarray(as_tensor(column).cpu())
    if isinstance(column, np.ndarray) and column.dtype != object:
        if column.size != len(column):
            raise ValueError("labels are one column, with each node's class; see argmax")
        items, positions = np.unique(column.ravel(), return_inverse=True)
        return items.tolist(), positions
    seen: dict[Any, int] = {}
    plain = (item.item() if isinstance(item, np.generic) else item for item in listed(column))
    positions = np.array([seen.setdefault(item, len(seen)) for item in plain], np.int64)
    return list(seen), positions


def take(labels: Any, bare_graph: Graph, grown: Graph | None, flags: Flags) -> Labels:
    """`grown` has the nodes of the features, if there are any."""
    if _flags.is_path(labels):
        values, rows, classes = _native.read_labels(
            os.fsencode(labels),
            bare_graph._handle,
            grown and grown._names,
            *_flags.label_options(flags),
        )
        graph = grown or with_rows(bare_graph, rows, len(values))
        return Labels(values, classes, graph, bare_graph, {}, flags)
    if misplaced := flags.keys() & {"label_column", "label_header", "label_ids"}:
        raise TypeError(f"{min(misplaced)} is for labels that come from a file")
    graph = grown or bare_graph
    labels = _keyed_by_index(labels, bare_graph)
    if isinstance(labels, Mapping):
        places, labels = np.asarray(graph._locate(labels)), list(labels.values())
    else:
        places = _places(len(labels), "labels", bare_graph, graph)
    items, positions = _distinct(labels)
    numbers = [i if _is_label(item, flags.get("unlabeled")) else -1 for i, item in enumerate(items)]
    class_of = np.full(graph.num_nodes, -1, np.int64)
    class_of[places] = np.array(numbers, np.int64)[positions]
    classes = _native.names_from(map(str, items))
    objects = {str(item): item for item in items}
    return Labels(as_tensor(class_of), classes, graph, bare_graph, objects, flags)
