"""Distances, components, clustering and communities, as LDBC Graphalytics defines them."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Unpack

from . import _flags, _native
from ._flags import FileFlags, Flags, JobFlags
from ._graph import Graph
from ._jobs import _deliver, _graph_from, _job, _kept_rows, _log
from ._node_sets import sources_of

if TYPE_CHECKING:
    from ._tensor import Tensor

__all__ = ["bfs", "clustering_coefficient", "communities", "components", "sssp", "triangle_count"]


class _CountFlags(FileFlags, total=False):
    backend: str
    threads: int


def _structure_of(graph: Any, flags: Flags) -> Graph:
    """Skips the weights of a graph that is still to be built, so that no fault in them matters."""
    stored = _flags.is_path(graph) and os.fspath(graph).lower().endswith(".spg")
    built = stored or isinstance(graph, Graph)
    return _graph_from(graph, flags if built else {"unweighted": True, **flags})


def _analyse(
    graph: Graph, work: Callable[[object], Tensor], heading: str, flags: Flags, groups: bool = False
) -> Tensor:
    rows = _kept_rows(graph, None, flags)
    column = _native.names_from([heading])
    return _deliver(
        work(graph._handle), graph, column, rows, flags, graph._names if groups else None
    )


def bfs(graph: Any, source: Any, **flags: Unpack[JobFlags]) -> Tensor:
    """The fewest edges from `source` to each node: float64 in node order, inf where unreachable.

    `graph` is a Graph, anything that makes one, or a path. `source` is a node, or a list of nodes
    of which the nearest counts.
    """
    with _job(flags, JobFlags):
        made = _structure_of(graph, flags)
        sources = sources_of(made, source)
        return _analyse(made, lambda handle: _native.bfs(handle, sources), "depth", flags)


def sssp(graph: Any, source: Any, **flags: Unpack[JobFlags]) -> Tensor:
    """The least sum of weights from `source` to each node; otherwise as `bfs`.

    No weight may be negative, and an unweighted edge weighs 1. Of repeated edges, and of the two
    directions of an undirected one, the shortest counts.
    """
    with _job(flags, JobFlags):
        made = _graph_from(graph, flags, lengths=True, nonnegative=True)
        sources = sources_of(made, source)
        return _analyse(made, lambda handle: _native.sssp(handle, sources), "distance", flags)


def components(graph: Any, *, strong: bool = False, **flags: Unpack[JobFlags]) -> Tensor:
    """For each node, the position in `graph.nodes` of its component's first node, as int64.

    Direction is ignored, unless `strong` asks for a path each way. `graph` is as for `bfs`.
    """
    with _job(flags, JobFlags):
        made = _structure_of(graph, flags)
        return _analyse(
            made, lambda handle: _native.components(handle, strong), "component", flags, groups=True
        )


def clustering_coefficient(graph: Any, **flags: Unpack[JobFlags]) -> Tensor:
    """For each node, the share of the possible edges between its neighbours that exist, as float64.

    A neighbour is at the other end of an in-edge or an out-edge, and d of them have room for
    d(d - 1) directed edges. For an undirected graph that is NetworkX's `clustering`.
    """

    def measure(handle: object) -> Tensor:
        coefficients, triangles = _native.clustering_coefficient(handle)
        _log.info("%d triangles", triangles)
        return coefficients

    with _job(flags, JobFlags):
        return _analyse(_structure_of(graph, flags), measure, "coefficient", flags)


def triangle_count(graph: Any, **flags: Unpack[_CountFlags]) -> int:
    """The number of sets of three nodes that edges join in pairs, in whichever direction."""
    with _job(flags, _CountFlags):
        return _native.clustering_coefficient(_structure_of(graph, flags)._handle)[1]


def communities(graph: Any, *, iterations: int = 10, **flags: Unpack[JobFlags]) -> Tensor:
    """For each node, the position in `graph.nodes` of the node whose label it ends with, as int64.

    In each iteration all nodes take the commonest label at the far ends of their in-edges and
    out-edges, and of several the first in node order. `graph` is as for `bfs`.
    """
    with _job(flags, JobFlags):
        made = _structure_of(graph, flags)
        return _analyse(
            made,
            lambda handle: _native.communities(handle, iterations),
            "community",
            flags,
            groups=True,
        )
