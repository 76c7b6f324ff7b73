"""One hop of propagation, prepared once."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from . import _native, _types
from ._context import running_with
from ._graph import graph_from
from ._node_tables import operand
from ._types import choice

if TYPE_CHECKING:
    from ._tensor import Tensor


class Propagator:
    """The normalised adjacency matrix S of `propagate`, ready to be applied again and again.

        hop = spargo.Propagator(graph)
        h = hop(hop(x) @ w)

    `dtype` is that of the results, float32 or float64. With `transpose` it is S's transpose, which
    carries gradients back through S. It stays on the back end that it was made on.
    """

    __module__ = "spargo"

    def __init__(
        self,
        graph: Any,
        *,
        norm: Literal["sym", "mean", "walk", "none"] = "sym",
        add_loops: Literal["missing", "all", "none"] = "missing",
        dtype: _types.dtype | None = None,
        transpose: bool = False,
        backend: str | None = None,
    ) -> None:
        rules = (
            choice("norm", norm, ("sym", "mean", "walk", "none")),
            choice("add_loops", add_loops, (None, "missing", "all", "none")),
        )
        self.graph = graph_from(graph, {})
        with running_with(None, backend):
            self._handle = _native.propagator_create(self.graph._handle, *rules, dtype, transpose)

    def __call__(self, features: Any, hops: int = 1, *, out: Tensor | None = None) -> Tensor:
        """S^hops times an array with a row for each node, or a table. `out` receives it."""
        rows = operand(features, self.graph, "features").to_dense()
        result = _native.propagator_apply(self._handle, rows, hops, out)
        return result if out is None else out

    def __matmul__(self, features: Any) -> Tensor:
        return self(features)

    def __repr__(self) -> str:
        return f"<spargo.Propagator over {self.graph.num_nodes} nodes>"
