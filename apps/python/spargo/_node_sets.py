"""Sets of nodes from Python's objects: a node, a list of nodes, or a mask."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _matching, _types
from ._flags import Flags
from ._frames import Array, Column, Frame, frame_of, listed
from ._graph import Graph
from ._interop import as_tensor

if TYPE_CHECKING:
    from ._tensor import Tensor


def is_mask(items: list[Any]) -> bool:
    return bool(items) and all(isinstance(item, (bool, np.bool_)) for item in items)


def refuse_numeric_mask(nodes: list[Any]) -> None:
    """A mask's 0s and 1s would pass for two nodes, each listed many times."""
    if len(nodes) > 2 and all(node in (0, 1, "0", "1") for node in nodes):
        raise ValueError("this looks like a mask of 0s and 1s; give bools, or list the nodes")


def _mask_column(data: Any, frame: Frame, what: str) -> Column | None:
    """None for a Series or a dict that lists nodes."""
    masks = [column for column in frame.columns if column.values.dtype == bool]
    if len(masks) == 1:
        return masks[0]
    if not frame.is_series:
        raise ValueError(
            f"{what}: a table needs exactly one column of bools; or pass the column of nodes"
        )
    if isinstance(data, Mapping) and not frame.columns[0].missing.all():
        refuse_numeric_mask(frame.columns[0].values.tolist())
    return None


def labelled_mask(
    data: Any, graph: Graph, what: str, flags: Flags, beside: Sequence[_matching.Keyed] = ()
) -> Array | None:
    """The positions that a Series, a dict or a table of bools picks; None for anything else.

    A node with no row, or with a missing value, is not picked.
    """
    frame = frame_of(data)
    if frame is None or (column := _mask_column(data, frame, what)) is None:
        return None
    rules = _matching.Rules(what, None, flags.get("index_base"), True, column, beside)
    found = _matching.match(frame, _matching.choose_key(frame, graph, rules), graph, rules)
    picked = _matching.Match(found.keys[column.values], found.positions[column.values])
    extra_rows = "drop" if flags.get("extra_rows") == "drop" else "error"
    return np.flatnonzero(_matching.place_extra_rows(picked, graph, extra_rows, what)[1] >= 0)


def positions_among(graph: Graph, nodes: Any, what: str, flags: Flags) -> Tensor:
    """For several nodes, in their order, or a mask."""
    if (picked := labelled_mask(nodes, graph, what, flags)) is not None:
        return as_tensor(picked, _types.int64)
    nodes = listed(nodes)
    if not is_mask(nodes):
        return graph._locate(nodes)
    if len(nodes) != graph.num_nodes:
        raise ValueError(f"a mask has an element for each of the {graph.num_nodes} nodes")
    return as_tensor(np.flatnonzero(nodes), _types.int64)


def positions_of(graph: Graph, nodes: Any, what: str = "nodes") -> Tensor:
    """For one node, several, or a mask."""
    if not isinstance(graph, Graph):
        raise TypeError("expected a Graph; make it once, with spargo.Graph or spargo.read_graph")
    nodes = nodes.tolist() if getattr(nodes, "ndim", None) == 0 else nodes
    # A collection may be one node, as the tuples of NetworkX's grids are.
    is_one = (
        isinstance(nodes, Hashable) and graph._objects is not None and nodes in graph._positions
    )
    if (
        is_one
        or isinstance(nodes, (str, bytes))
        or not (isinstance(nodes, Iterable) or frame_of(nodes))
    ):
        return graph._locate([nodes])
    return positions_among(graph, nodes, what, {})


def sources_of(graph: Graph, source: Any) -> Tensor:
    """As `positions_of`, but a tuple is always one node."""
    return (
        graph._locate([source])
        if isinstance(source, tuple)
        else positions_of(graph, source, "source")
    )
