"""Each sparse operation beside PyTorch's, in every layout.

PyTorch has sparse kernels for only some layouts and dtypes. Where it has one, the result must match
it, layout and all; and every result must match what PyTorch gives for the dense tensors.
"""

import operator
from dataclasses import dataclass

import numpy as np
import pytest
import spargo
import torch
from hypothesis import assume, given
from hypothesis import strategies as st
from judge import DTYPES, SEEDED, Dense, assert_same, compare, dense, elements, name_of, run

cases = pytest.mark.parametrize
LAYOUTS = ["sparse_coo", "sparse_csr", "sparse_csc", "sparse_bsr", "sparse_bsc"]
ARRAYS = {
    "o": ["indices", "values"],
    "r": ["crow_indices", "col_indices", "values"],
    "c": ["ccol_indices", "row_indices", "values"],
}
WIDE = ["float32", "float64", "int64", "complex64"]
sides = st.sampled_from([4, 2, 6, 3, 1])
matrices = st.tuples(sides, sides)
stacks = matrices | st.tuples(st.integers(1, 2), sides, sides)


@dataclass
class Sparse:
    """A recipe for the same sparse tensor in either library."""

    base: np.ndarray
    dtype: str
    layout: str
    block: tuple | None
    repeated: bool

    def make(self, library):
        whole = Dense(self.base, self.dtype).make(library)
        tensor = whole.to_sparse(layout=getattr(library, self.layout), blocksize=self.block)
        if not self.repeated:
            return tensor
        indices, values = tensor.indices(), tensor.values()
        return library.sparse_coo_tensor(
            library.cat([indices, indices], 1), library.cat([values * 2, values * -1]), whole.shape
        )


@st.composite
def sparse(draw, shape=stacks, dtypes=WIDE, layouts=LAYOUTS):
    shape = shape if isinstance(shape, tuple) else draw(shape)
    dtype, layout = draw(st.sampled_from(dtypes)), draw(st.sampled_from(layouts))
    seed, density = draw(st.integers(0, 999)), draw(st.sampled_from([0.4, 0.1, 1, 0]))
    # PyTorch needs every batch to have equally many entries.
    stored = np.random.default_rng(seed).random(shape[-2:]) < density
    values = elements(seed, shape, dtype)
    block = tuple(draw(st.sampled_from([1, 2 - size % 2, size])) for size in shape[-2:])
    repeated = layout == "sparse_coo" and dtype in WIDE and draw(st.booleans())
    base = np.where(values == 0, 1, values) * stored
    return Sparse(base, dtype, layout, block if "_b" in layout else None, repeated)


def arrays_of(tensor):
    return [getattr(tensor, name)() for name in ARRAYS[name_of(tensor.layout)[-1]]]


def compare_with_dense(expression, *recipes, reference=None):
    """Failure and result are as for dense tensors, and a sparse result passes PyTorch's checks."""
    densified = [Dense(r.base, r.dtype) if isinstance(r, Sparse) else r for r in recipes]
    theirs, _ = run(torch, reference or expression, densified)
    ours, _ = run(spargo, expression, recipes)
    assert isinstance(ours, Exception) == isinstance(theirs, Exception), f"{theirs!r}, {ours!r}"
    if isinstance(ours, Exception):
        return
    assert_same(ours.to_dense(), theirs)
    if ours.layout not in (spargo.strided, spargo.sparse_coo):
        lent = ours.to_torch()
        torch.sparse_compressed_tensor(
            *arrays_of(lent), lent.shape, layout=lent.layout, check_invariants=True
        )


@SEEDED
@given(sparse(dtypes=DTYPES))
def test_storage(a):
    def facts(_, a):
        a = a.coalesce() if a.is_sparse else a
        return *arrays_of(a), a._nnz(), a.sparse_dim(), a.dense_dim(), a.is_sparse, a.to_dense()

    compare(facts, a)


@SEEDED
@given(dense(st.lists(st.integers(1, 3), min_size=1, max_size=4).map(tuple)), st.integers(0, 5))
def test_hybrid_coo(x, sparse_dims):
    assume(sparse_dims > 0)
    compare(lambda _, x: arrays_of(x.to_sparse(sparse_dims)), x)


@SEEDED
@given(
    sparse(dtypes=DTYPES), st.sampled_from(LAYOUTS), st.tuples(st.integers(1, 3), st.integers(1, 2))
)
def test_conversions(a, layout, block):
    def convert(library, a):
        return a.to_sparse(
            layout=getattr(library, layout), blocksize=block if "_b" in layout else None
        )

    compare(convert, a, lenient=True)
    compare_with_dense(convert, a, reference=lambda library, x: convert(library, x).to_dense())


@SEEDED
@given(
    sparse(matrices, layouts=LAYOUTS[1:]), st.integers(0, 1), st.integers(0, 9), st.integers(-1, 3)
)
def test_compressed_invariants(a, which, position, value):
    def rebuild(library, a):
        arrays = [array.clone() for array in arrays_of(a)]
        # PyTorch's own check crashes on an offset past the entries.
        if value <= a._nnz() > 0:
            arrays[which][position % len(arrays[which])] = value
        make = getattr(library, name_of(a.layout) + "_tensor")
        return make(*arrays, a.shape, check_invariants=True)

    compare(rebuild, a)


@SEEDED
@given(
    st.lists(st.tuples(st.integers(-1, 4), st.integers(0, 4)), min_size=1, max_size=6),
    st.none() | matrices,
)
def test_coo_invariants_and_coalescing(entries, size):
    def build(library):
        indices, values = np.transpose(entries).tolist(), list(range(len(entries)))
        a = library.sparse_coo_tensor(
            indices, values, *([size] if size else []), check_invariants=True
        )
        return a, a._indices(), a._values(), *arrays_of(a.coalesce())

    compare(build)


@cases("name", ["neg", "abs", "square", "clone", "double", "bool", "sum"])
@SEEDED
@given(sparse())
def test_methods_of_one_tensor(name, a):
    assume(name != "bool" or not a.repeated)
    compare(lambda _, a: getattr(a, name)(), a, lenient=True)
    compare_with_dense(lambda _, a: getattr(a, name)(), a)


@SEEDED
@given(sparse(dtypes=["float32", "int64"]))
def test_trunc_sqrt_and_zeros_like(a):
    compare_with_dense(lambda _, a: a.abs().sqrt(), a)
    compare_with_dense(lambda _, a: a.trunc(), a)
    compare(lambda library, a: library.zeros_like(a), a, lenient=True)


@cases("name", ["add", "sub", "mul"])
@SEEDED
@given(stacks, st.booleans(), st.data())
def test_arithmetic(name, shape, swapped, data):
    a = data.draw(sparse(shape))
    b = data.draw(sparse(shape) | sparse(shape[-2:]) | dense(shape, WIDE) | sparse() | st.just(2))
    function = getattr(operator, name)
    compare_with_dense(lambda _, a, b: function(b, a) if swapped else function(a, b), a, b)
    compare_with_dense(lambda _, a: a / 4, a)


@cases("name", ["sum", "mean", "amax", "amin"])
@SEEDED
@given(sparse(), st.lists(st.integers(-3, 2), min_size=1, max_size=2), st.booleans())
def test_reductions(name, a, dims, keepdim):
    compare_with_dense(lambda _, a: getattr(a, name)(tuple(dims), keepdim), a)


@SEEDED
@given(sparse(dtypes=["float32", "float64"], layouts=["sparse_coo"]), st.integers(-2, 1))
def test_torch_sparse_functions(a, dim):
    compare(lambda library, a: library.sparse.sum(a), a)
    compare(lambda library, a: library.sparse.sum(a, dim), a)
    compare(lambda library, a: library.sparse.softmax(a, dim), a)


@SEEDED
@given(
    sparse(),
    st.integers(-3, 2),
    st.integers(-3, 2),
    st.lists(st.integers(0, 4), min_size=1, max_size=4),
)
def test_structure(a, dim, other, index):
    compare_with_dense(lambda _, a: a.transpose(dim, other), a)
    compare(lambda _, a: a.transpose(-2, -1), a)
    compare_with_dense(lambda _, a: a.reshape(-1, index[0] + 1), a)
    compare_with_dense(lambda library, a: a.index_select(dim, library.tensor(index)), a)
    compare_with_dense(lambda _, a: a[dim], a)
    compare_with_dense(lambda _, a: a[1:, other], a)


@SEEDED
@given(sparse(matrices), st.integers(-2, 2))
def test_diagonals_and_zeros(a, offset):
    def filled(_, x):
        x.diagonal(offset).fill_(3)
        return x

    compare_with_dense(lambda _, a: a.diagonal(offset), a)
    compare(lambda _, a: a.to_dense().diagonal(offset), a)
    compare_with_dense(lambda _, a: spargo.sparse.with_diagonal(a, 3, offset), a, reference=filled)
    assert spargo.sparse.drop_zeros(a.make(spargo) * 0)._nnz() == 0


@SEEDED
@given(sides, sides, sides, st.sampled_from(WIDE), st.data())
def test_products(m, k, n, dtype, data):
    a = data.draw(sparse(st.sampled_from([(m, k), (2, m, k)]), [dtype]))
    right = dense(st.sampled_from([(k, n), (k,), (2, k, n), (n, k)]), [dtype]) | sparse(
        (k, n), [dtype]
    )
    compare_with_dense(lambda _, a, b: a @ b, a, data.draw(right))
    compare_with_dense(lambda _, x, a: x @ a, data.draw(dense((n, m), [dtype])), a)
    terms = [
        data.draw(each)
        for each in (dense((m, n), [dtype]), sparse((m, k), [dtype]), dense((k, n), [dtype]))
    ]
    compare_with_dense(lambda library, *terms: library.addmm(*terms, beta=2, alpha=3), *terms)
    compare(lambda library, *terms: library.sparse.addmm(*terms, beta=2), *terms, lenient=True)
    compare(lambda library, a, x: library.sparse.mm(a, x), *terms[1:], lenient=True)


@cases("reduce", ["sum", "mean", "amax", "amin"])
@SEEDED
@given(sides, sides, sides, st.data())
def test_products_that_reduce(reduce, m, k, n, data):
    a, x = (
        data.draw(sparse((m, k), ["float32"], ["sparse_csr"])),
        data.draw(dense((k, n), ["float32"])),
    )
    compare(lambda library, a, x: library.sparse.mm(a, x, reduce), a, x)


@SEEDED
@given(sides, sides, sides, st.data())
def test_sampled_products_and_masks(m, k, n, data):
    mask = data.draw(sparse((m, n), ["float64"], ["sparse_csr"]))
    x, y = data.draw(dense((m, k), ["float64"])), data.draw(dense((k, n), ["float64"]))
    compare(
        lambda library, *terms: library.sparse.sampled_addmm(*terms, beta=2, alpha=3), mask, x, y
    )
    compare(lambda _, mask, x, y: (x @ y).sparse_mask(mask), mask, x, y)


@SEEDED
@given(sides, sides, sides, st.data())
def test_semirings(m, k, n, data):
    a, x = (
        data.draw(sparse((m, k), ["float32"], LAYOUTS[:3])),
        data.draw(dense((k, n), ["float32"])),
    )

    def min_plus(_, a, x):
        return (torch.where(a != 0, a, torch.inf)[:, :, None] + x).amin(1)

    def or_and(_, a, x):
        return ((a != 0)[:, :, None] & (x != 0)).any(1)

    compare_with_dense(
        lambda _, a, x: spargo.sparse.mm(a, x, semiring="min-plus"), a, x, reference=min_plus
    )
    compare_with_dense(
        lambda _, a, x: spargo.sparse.mm(a, x, semiring="or-and"), a, x, reference=or_and
    )
