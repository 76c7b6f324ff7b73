"""The keywords that every job has, for the functions that are written by hand."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Mapping, MutableMapping
from typing import Any, Literal, TypeAlias, TypedDict, TypeGuard

from . import _types
from ._types import DType, Path


class GraphFlags(TypedDict, total=False):
    """How edges become a graph."""

    undirected: bool
    reverse: bool
    unweighted: bool
    bipartite: bool
    nodes: int | Iterable[Hashable] | Path
    min_weight: float
    duplicates: Literal["sum", "first", "min", "max", "error", "keep"]
    symmetrize: Literal["max", "sum", "mean", "min"]


class TableFlags(GraphFlags, total=False):
    """How a table's rows become edges."""

    source_column: str | int
    target_column: str | int
    weight_column: str | int
    time_column: str | int
    time_format: str
    edge_features: str | Iterable[str]
    no_bipartite: bool
    null_ids: Literal["error", "drop", "keep"]
    node_column: str | int


class FileFlags(TableFlags, total=False):
    """How a graph's file is read."""

    format: str
    header: bool
    delimiter: str
    comment: str
    encoding: str
    decimal_comma: bool
    mmap: bool


class RunFlags(FileFlags, total=False):
    """How a job runs."""

    relation: str
    largest_component: bool
    backend: str
    threads: int
    stats: MutableMapping[str, Any] | Path
    quiet: bool


class JobFlags(RunFlags, total=False):
    """What becomes of a job's result."""

    only: Iterable[Hashable] | Path
    output: Path
    names: Any
    raw_names: bool


Flags: TypeAlias = Mapping[str, Any]

# These go with a graph that is already made, too. The last two then choose among its columns.
FOR_ANY_TABLE = {
    "comment",
    "encoding",
    "decimal_comma",
    "node_column",
    "time_format",
    "time_column",
    "edge_features",
}


def require_known(flags: Flags, kind: type) -> None:
    if unknown := flags.keys() - kind.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")


def among(flags: Flags, kind: type) -> dict[str, Any]:
    return {keyword: flags[keyword] for keyword in flags.keys() & kind.__annotations__.keys()}


def is_path(data: object) -> TypeGuard[Path]:
    return isinstance(data, (str, os.PathLike))


def feature_dtype(flags: Flags) -> DType:
    """The library casts to a half itself, since it checks the range."""
    return {"float32": _types.float32, "float64": _types.float64}.get(
        dtype_name(flags.get("dtype"))
    )


def dtype_name(dtype: object) -> str:
    """Of any library's dtype, or of a word."""
    return getattr(dtype, "__name__", str(dtype)).rpartition(".")[2]
