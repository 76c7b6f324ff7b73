"""Tensors and graphs to and from files."""

from __future__ import annotations

import os
from typing import (
    TYPE_CHECKING,
    Any,
    Unpack,
)

from . import _native

if TYPE_CHECKING:
    pass

from . import _flags
from ._flags import FileFlags
from ._graph import Graph, with_listed_nodes
from ._interop import as_tensor
from ._types import Path


def load(path: Path, **flags: Unpack[FileFlags]) -> Any:
    """What a file holds, with every value kept: a dense or sparse Tensor, or a Graph.

    The keywords are those of `read_graph`, and matter only for a graph.
    """
    _flags.require_known(flags, FileFlags)
    dense, sparse, graph = _native.read_file(os.fsencode(path), False, *_flags.file_options(flags))
    if graph is not None:
        return with_listed_nodes(graph, flags)
    return sparse if dense is None else dense


def save(obj: Any, path: Path) -> None:
    """Writes a Graph, or any library's tensor, in the format that the path's extension names.

    The file appears whole or not at all.
    """
    if isinstance(obj, Graph):
        _native.write_graph(os.fsencode(path), obj._handle)
    else:
        tensor = as_tensor(obj)
        (_native.write_tensor if tensor._is_dense else _native.write_sparse)(
            os.fsencode(path), tensor
        )
