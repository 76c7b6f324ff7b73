"""spargo's sparse product inside PyTorch's autograd. Importing this module imports PyTorch."""

from __future__ import annotations

from typing import Any

import torch

from . import _native
from ._interop import as_tensor, from_dlpack
from ._tensor import Tensor
from ._types import reduction_from

__all__ = ["spmm"]


class _Product(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, a: Any, x: torch.Tensor, reduction: int) -> Any:
        # Autograd sums a gradient's repeated entries, so each entry must have its gradient once.
        matrix = from_dlpack(a, share_indices=True) if isinstance(a, torch.Tensor) else as_tensor(a)
        context.matrix, context.reduction = matrix.coalesce(), reduction
        # Saving the operands has autograd notice if either is changed before the backward pass.
        context.save_for_backward(x, *([a] if isinstance(a, torch.Tensor) else []))
        return _native.sparse_matmul_reduce(context.matrix, from_dlpack(x), reduction).to_torch()

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[Any, ...]:
        if torch.is_grad_enabled():
            raise RuntimeError("spmm has no second derivative")
        x = from_dlpack(context.saved_tensors[0])
        gradients = _native.sparse_matmul_backward(
            context.matrix,
            x,
            context.reduction,
            from_dlpack(gradient),
            *context.needs_input_grad[:2],
        )
        return *(
            None if each is None else each.to_torch(share_indices=True) for each in gradients
        ), None


def spmm(a: torch.Tensor | Tensor, x: torch.Tensor, reduce: str = "sum") -> torch.Tensor:
    """a @ x, for a sparse `a` in any layout and a dense `x`, with gradients for both.

    `reduce` is "sum", "mean", "amax" or "amin", of the terms that a row's stored entries give; a
    row with none gives 0. The gradient of `a` has its layout and its entries.

    A torch tensor's indices are checked at every call. Where `a` needs no gradient, pass
    `spargo.as_tensor(a)` to have that done once.
    """
    product: torch.Tensor = _Product.apply(a, x, reduction_from(reduce))
    return product
