"""Personalised PageRank from each of many sources."""

from __future__ import annotations

import os
import pathlib
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np

from . import _flags, _native, _types
from ._flags import Flags, JobFlags
from ._graph import Graph, read_names
from ._interop import as_tensor
from ._jobs import _graph_from, _job, _kept_rows, _log
from ._node_sets import positions_of

if TYPE_CHECKING:
    from ._tensor import Tensor


class Rankings(NamedTuple):
    """A row for each source. `nodes` holds positions in `graph.nodes`."""

    nodes: Tensor
    ranks: Tensor
    error_bound: float


def _write(graph: Graph, sources: Tensor, found: Rankings, flags: Flags) -> None:
    def names_at(positions: Tensor) -> list[str]:
        return [str(graph.nodes[position]) for position in positions.tolist()]

    top = found.nodes.shape[1]
    cells = np.column_stack([np.ravel(found.nodes), np.ravel(found.ranks)])
    _native.write_table(
        os.fsencode(flags["output"]),
        as_tensor(cells, _types.float64),
        _native.names_from(name for name in names_at(sources) for _ in range(top)),
        _native.names_from(["node", "pagerank"]),
        None,
        flags.get("raw_names"),
        graph._names,
        b"source",
    )


def personalized_pagerank(
    graph: Any,
    sources: Any,
    *,
    top: int,
    damping: float = 0.85,
    tol: float = 1e-6,
    max_iterations: int = 1000,
    approximate: float | None = None,
    **flags: Unpack[JobFlags],
) -> Rankings:
    """For each of `sources`, the `top` nodes of `pagerank(graph, source=...)`, highest first.

    `sources` is a list of nodes, or a file of them. The result is (nodes, ranks, error_bound): two
    matrices with a row for each source, of positions in `graph.nodes` and of their ranks, and the
    largest proved L1 error. `only` names the nodes that may be listed.

    With `approximate`, a local push stops once each node holds back less than that for each
    out-edge, at a cost that does not grow with the graph. No rank is then above the exact one.
    """
    if approximate is not None and not approximate > 0:
        raise ValueError("approximate must be above 0; leave it out for exact ranks")
    if pathlib.Path(flags.get("output") or "").suffix.lower() in (".npy", ".npz", ".mtx"):
        raise ValueError("each row has two names, so the output is .tsv, .csv or .json")
    with _job(flags, JobFlags):
        made = _graph_from(graph, flags, nonnegative=True)
        if _flags.is_path(sources):
            positions = _native.names_locate(made._names, read_names(sources, made, flags))
        else:
            positions = positions_of(made, sources, "sources")
        rules = (damping, tol, max_iterations, approximate or 0.0, _kept_rows(made, None, flags))
        found = Rankings(*_native.personalized_pagerank(made._handle, positions, top, *rules))
        _log.info("PageRank from %d sources, L1 error at most %.1e", len(positions), found[2])
        if flags.get("output") is not None:
            _write(made, positions, found, flags)
        return found
