"""The flags that the jobs share, as keywords, and their spelling as the library's arguments."""

from __future__ import annotations

import math
import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

from . import _native, _types
from ._types import DType, Path, choice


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


class FileFlags(GraphFlags, total=False):
    """How a graph's file is read."""

    format: str
    source_column: str | int
    target_column: str | int
    weight_column: str | int
    header: bool
    delimiter: str
    comment: str
    encoding: str
    decimal_comma: bool
    mmap: bool
    no_bipartite: bool
    null_ids: Literal["error", "drop", "keep"]
    node_column: str | int


class JobFlags(FileFlags, total=False):
    """How a job runs, and what becomes of its result."""

    only: Iterable[Hashable] | Path
    output: Path
    raw_names: bool
    backend: str
    threads: int


class RowFlags(JobFlags, total=False):
    """What features and labels share. All but `dtype` are for a file."""

    dtype: _types.dtype | str
    index_base: Literal[0, 1]
    extra_rows: Literal["keep", "drop", "error"]


class FeatureFlags(RowFlags, total=False):
    """How a file of features is read."""

    columns: str | Sequence[str | int]
    transpose_features: bool
    feature_header: bool
    feature_delimiter: str
    feature_ids: bool
    missing_rows: Literal["error", "zero", "impute"]


class LabelFlags(RowFlags, total=False):
    """Which labels a job sees, and how a file of them is read."""

    train: Any
    unlabeled: Hashable
    label_column: str | int
    label_header: bool
    label_ids: bool


class NodeDataFlags(FeatureFlags, LabelFlags, total=False):
    """For a job that takes features and labels."""


Flags: TypeAlias = Mapping[str, Any]


def require_known(flags: Flags, kind: type) -> None:
    if unknown := flags.keys() - kind.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")


def among(flags: Flags, kind: type) -> dict[str, Any]:
    return {keyword: flags[keyword] for keyword in flags.keys() & kind.__annotations__.keys()}


def is_path(data: object) -> bool:
    return isinstance(data, (str, os.PathLike))


def _text(value: object) -> bytes | None:
    return None if value is None else str(value).encode()


def _yes_or_no(answer: bool | str | None) -> int:
    """An spg_choice."""
    return 0 if answer is None else 1 if not answer or answer == "no" else 2


def graph_options(flags: Flags) -> tuple[object, ...]:
    return (
        *(flags.get(switch) for switch in ("undirected", "reverse", "unweighted", "bipartite")),
        choice(
            "duplicates",
            flags.get("duplicates"),
            (None, "sum", "first", "min", "max", "error", "keep"),
        ),
        choice("symmetrize", flags.get("symmetrize"), ("max", "sum", "mean", "min", None)),
        flags.get("min_weight", -math.inf),
    )


def text_options(
    flags: Flags, header: bool | None = None, delimiter: str | None = None
) -> tuple[object, ...]:
    """Comments and the encoding hold for every file, but a header or a delimiter for only one."""
    comment = flags.get("comment")
    return (
        _yes_or_no(header),
        _text({"tab": "\t", "space": " "}.get(delimiter or "", delimiter)),
        _text("" if comment == "none" else comment),
        _text(flags.get("encoding")),
        bool(flags.get("decimal_comma")),
        _text(flags.get("node_column")),
    )


def file_options(
    flags: Flags, lengths: bool = False, nonnegative: bool = False
) -> tuple[object, ...]:
    return (
        choice("format", flags.get("format", "auto"), _native.FORMATS),
        *(_text(flags.get(f"{role}_column")) for role in ("source", "target", "weight")),
        *graph_options(flags),
        *text_options(flags, flags.get("header"), flags.get("delimiter")),
        bool(flags.get("mmap")),
        bool(flags.get("no_bipartite")),
        choice("null_ids", flags.get("null_ids", "error"), ("error", "drop", "keep")),
        lengths,
        nonnegative,
    )


def feature_dtype(flags: Flags) -> DType:
    if flags.get("dtype") is None:
        return None
    name = getattr(flags["dtype"], "__name__", str(flags["dtype"])).rpartition(".")[2]
    return (_types.float32, _types.float64)[choice("dtype", name, ("float32", "float64"))]


def _extra_rows(flags: Flags) -> int:
    return choice("extra_rows", flags.get("extra_rows", "keep"), ("keep", "drop", "error"))


def norm_option(keyword: str, norm: str) -> int:
    return choice(keyword, norm, ("sym", "mean", "walk", "none"))


def label_column(flags: Flags) -> bytes | None:
    return _text(flags.get("label_column"))


def label_options(flags: Flags) -> tuple[object, ...]:
    return (
        _yes_or_no(flags.get("label_ids")),
        _extra_rows(flags),
        flags.get("index_base", -1),
        label_column(flags),
        _text(flags.get("unlabeled")),
        *text_options(flags, flags.get("label_header")),
    )


def feature_options(flags: Flags) -> tuple[object, ...]:
    columns = flags.get("columns")
    return (
        feature_dtype(flags),
        _yes_or_no(flags.get("feature_ids")),
        _extra_rows(flags),
        choice("missing_rows", flags.get("missing_rows", "error"), ("error", "zero", "impute")),
        flags.get("index_base", -1),
        flags.get("transpose_features"),
        _text(",".join(map(str, columns)) if isinstance(columns, (list, tuple)) else columns),
        *text_options(flags, flags.get("feature_header"), flags.get("feature_delimiter")),
    )
