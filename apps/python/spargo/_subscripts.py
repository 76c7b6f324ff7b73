"""tensor[key]. Ints, slices, None and ... give views; lists, masks and tensors of indices copy."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

from . import _native, _types
from ._interop import as_operand, as_tensor

if TYPE_CHECKING:
    from ._tensor import Tensor

_END = 2**63 - 1


def _slice(tensor: Tensor, dim: int, part: slice) -> Tensor:
    start, stop, step = part.start, part.stop, part.step
    if tensor.ndim == 0:
        raise IndexError("a tensor of no dims cannot be sliced")
    return _native.slice(
        tensor,
        dim,
        0 if start is None else start,
        _END if stop is None else stop,
        1 if step is None else step,
    )


def _parse(part: Any) -> Any:
    """Leaves an int, a slice, None or ..., or makes a tensor of one or more dims."""
    if part is None or part is Ellipsis or type(part) in (int, slice):
        return part
    index = as_tensor(part)
    if index.numel() == 0 and isinstance(part, (list, tuple)):
        return index.long()
    if index.dtype.is_floating_point or index.dtype.is_complex:
        raise IndexError(f"an index holds integers or bools, not {index.dtype}")
    if index.ndim > 0:
        return index.bool() if index.dtype is _types.uint8 else index
    if index.dtype is _types.bool_:
        raise IndexError("a single bool is no index; use None for a new dim")
    return index.item()


def _dims_taken(part: Any) -> int:
    if isinstance(part, _native.TensorBase) and part._dtype_code == _types.bool_._code:
        return part.ndim
    return 0 if part is None or part is Ellipsis else 1


def _coordinates(tensor: Tensor, dim: int, index: Tensor) -> list[Tensor]:
    """The positions that an index names in each dim that it takes, counted from the first."""
    if index.dtype is _types.bool_:
        covered = tensor._shape[dim : dim + index.ndim]
        if index._shape != covered:
            raise IndexError(f"a mask of shape {index._shape} does not fit sizes {covered}")
        return list(index.nonzero().t())
    index, size = index.long(), tensor._shape[dim]
    for extreme in (int(index.amin()), int(index.amax())) if index.numel() else ():
        if not -size <= extreme < size:
            raise IndexError(f"index {extreme} is out of range for a dim of size {size}")
    return [_native.where(index < 0, index + size, index)]


def _narrow(tensor: Tensor, key: Any) -> tuple[Tensor, dict[int, Tensor]]:
    """The view that the plain parts of a key give, and the indices left for some of its dims."""
    parts, spare = [], tensor.ndim
    for part in key if isinstance(key, tuple) else (key,):
        if type(part) is int or type(part) is slice:
            spare -= 1
        else:
            part = _parse(part)
            spare -= _dims_taken(part)
        parts.append(part)
    if spare < 0:
        raise IndexError(f"too many indices for a tensor of {tensor.ndim} dims")
    dim, indices = 0, {}
    for part in parts:
        if type(part) is int:
            tensor = _native.select(tensor, dim, part)
        elif type(part) is slice:
            tensor, dim = _slice(tensor, dim, part), dim + 1
        elif part is None:
            tensor, dim = _native.unsqueeze(tensor, dim), dim + 1
        elif part is Ellipsis:
            dim, spare = dim + spare, 0
        else:
            for coordinate in _coordinates(tensor, dim, part):
                indices[dim] = coordinate
                dim += 1
    return tensor, indices


def _line_up(view: Tensor, indices: dict[int, Tensor]) -> tuple[Tensor, int, Tensor]:
    """Brings the indexed dims together, so that one index can stand for all.

    Gives the rearranged view, the first of those dims, and row-major positions among them. As in
    NumPy, they stay where they are if they are adjacent, and otherwise go first.
    """
    dims = list(indices)
    positions = indices[dims[0]]
    for dim in dims[1:]:
        positions = positions * view._shape[dim] + indices[dim]
    if dims[-1] - dims[0] < len(dims):
        return view, dims[0], positions
    return view.permute(dims + [dim for dim in range(view.ndim) if dim not in dims]), 0, positions


def get_item(self: Tensor, key: Any) -> Tensor:
    if not self._is_dense:
        return _sparse_rows(self, key)
    if type(key) is int:
        return _native.select(self, 0, key)
    if type(key) is slice:
        return _slice(self, 0, key)
    view, indices = _narrow(self, key)
    if not indices:
        return view
    view, dim, positions = _line_up(view, indices)
    lined_up = view.flatten(dim, dim + len(indices) - 1)
    chosen = lined_up.index_select(dim, positions.ravel())
    return chosen.view(chosen._shape[:dim] + positions._shape + chosen._shape[dim + 1 :])


def _sparse_rows(tensor: Tensor, key: Any) -> Tensor:
    """Takes ints, slices and `...`. The result is dense once no sparse dim is left."""
    parts = key if isinstance(key, tuple) else (key,)
    dim, spare = 0, tensor.ndim - len(parts) + 1
    for part in parts:
        if dim >= tensor.ndim and part is not Ellipsis:
            raise IndexError("too many indices for the tensor")
        if part is Ellipsis:
            dim += spare
        elif isinstance(part, slice):
            if part != slice(None):
                start, stop, step = part.indices(tensor._shape[dim])
                if step < 0:
                    raise ValueError("a slice's step must be positive")
                kept = _native.arange(None, start, max(start, stop), step)
                tensor = tensor.index_select(dim, kept)
            dim += 1
        else:
            shape = tensor._shape[:dim] + tensor._shape[dim + 1 :]
            position = _native.full(None, (1,), operator.index(part))
            tensor = tensor.index_select(dim, position).reshape(shape)
    return tensor if tensor.sparse_dim() > 0 else tensor.to_dense()


def _fitted(value: Any, dtype: _types.dtype, ndim: int) -> Tensor:
    """Assignment lets a value have more dims than its place, if they lead and have size 1."""
    source = as_operand(value, dtype)
    while source.ndim > ndim and source._shape[0] == 1:
        source = source[0]
    return source


def set_item(self: Tensor, key: Any, value: Any) -> None:
    view, indices = (_native.select(self, 0, key), None) if type(key) is int else _narrow(self, key)
    if indices:
        _put(view, indices, value)
    elif isinstance(value, (int, float, complex)):
        _native.fill_into(view, value)
    else:
        _native.copy_into(view, _fitted(value, view.dtype, view.ndim))


def _put(view: Tensor, indices: dict[int, Tensor], value: Any) -> None:
    view, dim, positions = _line_up(view, indices)
    lined_up = view.flatten(dim, dim + len(indices) - 1)
    before, after = lined_up._shape[:dim], lined_up._shape[dim + 1 :]
    place, lined_place = before + positions._shape + after, (*before, positions.numel(), *after)
    source = _fitted(value, view.dtype, len(place)).expand(place).reshape(lined_place)
    index = positions.reshape(positions.numel(), *[1] * len(after)).expand(lined_place)
    lined_up.scatter_(dim, index, source)
    if lined_up._address != view._address:  # flattening had to copy
        view.copy_(lined_up.view(view._shape))
