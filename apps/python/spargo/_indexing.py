"""Reading and writing through tensors of indices. Formulas are for dim 0 of a matrix."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _native
from ._types import REDUCTIONS, Number, choice

if TYPE_CHECKING:
    from ._tensor import Operand, Tensor


def gather(input: Tensor, dim: int, index: Tensor) -> Tensor:
    """result[i][j] = input[index[i][j]][j]."""
    return _native.gather(input, dim, index)


def index_select(input: Tensor, dim: int, index: Tensor) -> Tensor:
    """result[i][j] = input[index[i]][j]."""
    call = _native.index_select if input._is_dense else _native.sparse_index_select
    return call(input, dim, index)


def scatter_(
    self: Tensor,
    dim: int,
    index: Tensor,
    src: Operand | None = None,
    *,
    value: Number | None = None,
) -> Tensor:
    """self[index[i][j]][j] = src[i][j], or a number. Where several meet, the last wins."""
    _native.scatter_into(self, dim, index, value if src is None else src)
    return self


def scatter_add_(self: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """self[index[i][j]][j] += src[i][j]."""
    _native.scatter_add_into(self, dim, index, src)
    return self


def scatter_reduce_(
    self: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    """Like `scatter_add_`, with "sum", "prod", "mean", "amax" or "amin"."""
    _native.scatter_reduce_into(
        self, dim, index, src, choice("reduce", reduce, REDUCTIONS), include_self
    )
    return self


def index_add_(
    self: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Number = 1
) -> Tensor:
    """self[index[i]][j] += alpha * source[i][j]."""
    _native.index_add_into(self, dim, index, source if alpha == 1 else source * alpha)
    return self


def scatter(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Operand | None = None,
    *,
    value: Number | None = None,
) -> Tensor:
    """`Tensor.scatter_` on a copy."""
    return scatter_(_native.clone(input), dim, index, src, value=value)


def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """`Tensor.scatter_add_` on a copy."""
    return scatter_add_(_native.clone(input), dim, index, src)


def scatter_reduce(
    input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    """`Tensor.scatter_reduce_` on a copy."""
    return scatter_reduce_(_native.clone(input), dim, index, src, reduce, include_self=include_self)


def index_add(
    input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Number = 1
) -> Tensor:
    """`Tensor.index_add_` on a copy."""
    return index_add_(_native.clone(input), dim, index, source, alpha=alpha)


def one_hot(tensor: Tensor, num_classes: int = -1) -> Tensor:
    """A new last dim that is 1 at each index. By default its size is the largest index plus 1."""
    return _native.one_hot(tensor, num_classes)


def nonzero(input: Tensor) -> Tensor:
    """A row of coordinates for each nonzero element."""
    return _native.nonzero(input)


def diagonal(input: Tensor, offset: int = 0) -> Tensor:
    """The elements (i, i + offset) of a matrix: a view of a dense one, a copy of a sparse one's."""
    return (_native.diagonal if input._is_dense else _native.sparse_diagonal)(input, offset)
