"""Runs one expression on PyTorch and on spargo, and compares all that a caller can see."""

import math
import os
from dataclasses import dataclass

import numpy as np
import spargo
import torch
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

# Derandomised, so that every run draws the same cases. SPARGO_EXAMPLES digs deeper.
SEEDED = settings(
    max_examples=int(os.environ.get("SPARGO_EXAMPLES", "60")),
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)

INTEGERS = ["uint8", "int8", "int16", "int32", "int64"]
FLOATS = ["float16", "bfloat16", "float32", "float64"]
COMPLEX = ["complex64", "complex128"]
DTYPES = ["float32", "float64", "bool", *INTEGERS, "float16", "bfloat16", *COMPLEX]
TOLERANCES = {"float16": 4e-3, "bfloat16": 3e-2, "float32": 3e-5, "complex64": 3e-5}
REFUSALS = (IndexError, OverflowError, RuntimeError, TypeError, ValueError)

sizes = st.sampled_from([2, 3, 1, 4, 5, 0])
shapes = st.lists(sizes, max_size=3).map(tuple)


def name_of(constant):
    return str(constant).rpartition(".")[2]


def elements(seed, shape, dtype):
    """Small multiples of a half, which every dtype holds exactly; many are equal or zero."""
    random = np.random.default_rng(seed)
    whole = random.integers(0 if dtype in ("bool", "uint8") else -4, 5, shape)
    if dtype in COMPLEX:
        return np.asarray(whole / 2 + 1j * random.integers(-2, 3, shape))
    return np.asarray(whole / 2 if dtype in FLOATS else whole % 2 if dtype == "bool" else whole)


@dataclass
class Dense:
    """A recipe for the same strided tensor in either library."""

    base: np.ndarray
    dtype: str
    cut: tuple = ()
    order: tuple = ()

    def make(self, library):
        tensor = library.tensor(self.base).to(getattr(library, self.dtype))[self.cut]
        return tensor.permute(self.order) if self.order else tensor


@st.composite
def dense(draw, shape=shapes, dtypes=DTYPES):
    """A tensor whose dims are permuted, offset and stepped at random."""
    shape = shape if isinstance(shape, tuple) else draw(shape)
    dtype = draw(st.sampled_from(dtypes))
    order = tuple(draw(st.permutations(range(len(shape)))))
    cut = tuple(slice(draw(st.integers(0, 1)), None, draw(st.integers(1, 2))) for _ in shape)
    stored = [part.start + part.step * shape[order.index(dim)] for dim, part in enumerate(cut)]
    return Dense(elements(draw(st.integers(0, 999)), stored, dtype), dtype, cut, order)


def as_array(tensor):
    tensor = tensor.to_dense()
    if name_of(tensor.dtype) == "bfloat16":
        tensor = tensor.float()
    return np.asarray(tensor.tolist(), name_of(tensor.dtype)).reshape(tuple(tensor.shape))


def assert_same(ours, theirs, tolerance=0.0):
    if isinstance(theirs, torch.Tensor):
        assert isinstance(ours, spargo.Tensor)
        assert name_of(ours.dtype) == name_of(theirs.dtype)
        assert name_of(ours.layout) == name_of(theirs.layout)
        assert tuple(ours.shape) == tuple(theirs.shape)
        if theirs.is_floating_point() or theirs.is_complex():
            tolerance = max(tolerance, TOLERANCES.get(name_of(theirs.dtype), 1e-12))
            np.testing.assert_allclose(as_array(ours), as_array(theirs), tolerance, tolerance)
        else:
            np.testing.assert_array_equal(as_array(ours), as_array(theirs))
    elif isinstance(theirs, (tuple, list)):
        for mine, reference in zip(ours, theirs, strict=True):
            assert_same(mine, reference, tolerance)
    else:
        assert type(ours) is type(theirs)
        assert ours == theirs or (math.isnan(ours) and math.isnan(theirs))


def aliases(result, argument):
    """Whether a dense result starts within the memory that a dense argument spans."""
    if name_of(getattr(result, "layout", None)) != "strided" or not result.numel():
        return False
    if name_of(getattr(argument, "layout", None)) != "strided" or not argument.numel():
        return False
    last = sum(
        (size - 1) * step for size, step in zip(argument.shape, argument.stride(), strict=True)
    )
    return 0 <= result.data_ptr() - argument.data_ptr() <= last * argument.element_size()


def run(library, expression, recipes):
    arguments = [each.make(library) if hasattr(each, "make") else each for each in recipes]
    try:
        return expression(library, *arguments), arguments
    except REFUSALS as refusal:
        return refusal, arguments


def compare(expression, *recipes, lenient=False):
    """Checks values, dtypes, layouts, aliasing, changes to the arguments, and which calls fail.

    Where PyTorch merely has no kernel, spargo may succeed. `lenient` is for the cases in which the
    manual says that one of them refuses what the other takes.
    """
    theirs, their_arguments = run(torch, expression, recipes)
    ours, our_arguments = run(spargo, expression, recipes)
    if isinstance(theirs, Exception) or isinstance(ours, Exception):
        both = isinstance(theirs, Exception) and isinstance(ours, Exception)
        no_kernel = isinstance(theirs, NotImplementedError) and "not implemented for" in str(theirs)
        assert both or no_kernel or lenient, f"PyTorch gave {theirs!r}, spargo {ours!r}"
        return
    # A result is no more exact than its least exact argument.
    slack = max((TOLERANCES.get(getattr(each, "dtype", ""), 0.0) for each in recipes), default=0.0)
    assert_same(ours, theirs, slack)
    for mine, reference in zip(our_arguments, their_arguments, strict=True):
        if isinstance(reference, torch.Tensor):
            assert_same(mine, reference, slack)
            assert aliases(ours, mine) == aliases(theirs, reference)
