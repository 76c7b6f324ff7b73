"""What only sparse tensors do, under the names of torch.sparse. All take every layout."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _native
from ._interop import as_tensor
from ._products import addmm, matmul
from ._reductions import sum
from ._types import DType, Number, choice, reduction_from

if TYPE_CHECKING:
    from ._tensor import Operand, Tensor

__all__ = [
    "addmm",
    "drop_zeros",
    "mm",
    "sampled_addmm",
    "softmax",
    "sum",
    "with_diagonal",
    "with_values",
]

# In the order of spg_semiring.
_SEMIRINGS = ("plus-times", "min-plus", "max-times", "or-and")


def mm(
    mat1: Tensor,
    mat2: Tensor,
    reduce: str = "sum",
    *,
    semiring: str = "plus-times",
    top: int | None = None,
    exclude: Tensor | None = None,
) -> Tensor:
    """mat1 @ mat2, which is sparse if both are.

    For a dense `mat2`, `reduce` may be "mean", "amax" or "amin", of the terms that a row's stored
    entries give. Instead, `semiring` may be "min-plus", "max-times" or "or-and".

    For two sparse matrices of any library, `top` keeps just the K largest entries that are not 0 in
    each row, as CSR, and never holds the whole product. The entries of `exclude` are left out
    first.
    """
    ring = choice("semiring", semiring, _SEMIRINGS)
    if top is not None or exclude is not None:
        if top is None or ring or reduce != "sum":
            raise ValueError("exclude needs top, and top goes with neither reduce nor semiring")
        mask = None if exclude is None else as_tensor(exclude)
        return _native.sparse_matmul_top(as_tensor(mat1), as_tensor(mat2), top, mask)
    if reduce != "sum":
        if ring:
            raise ValueError("reduce and semiring both say how terms are folded; give one")
        return _native.sparse_matmul_reduce(mat1, mat2, reduction_from(reduce))
    if ring:
        call = _native.sparse_matmul_semiring if mat2._is_dense else _native.sparse_matmul_sparse
        return call(mat1, mat2, ring)
    return matmul(mat1, mat2)


def sampled_addmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """beta * input + alpha * (mat1 @ mat2), at the input's stored entries only."""
    return _native.sparse_sampled_addmm(input, mat1, mat2, beta, alpha)


def softmax(input: Tensor, dim: int, *, dtype: DType = None) -> Tensor:
    """The softmax of the stored entries along `dim`; the others count as minus infinity."""
    return _native.sparse_softmax(input.to(dtype), dim)


def with_values(input: Tensor, values: Tensor) -> Tensor:
    """The same indices with other values, of any dtype. It copies neither."""
    return _native.sparse_with_values(input, values)


def with_diagonal(input: Tensor, diagonal: Operand, offset: int = 0) -> Tensor:
    """A tensor whose elements (i, i + offset) are all stored, and hold `diagonal`."""
    return _native.sparse_with_diagonal(input, offset, diagonal)


def drop_zeros(input: Tensor) -> Tensor:
    """Without the entries and blocks that are all zero."""
    return _native.sparse_drop_zeros(input)
