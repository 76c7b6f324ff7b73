"""Each dense operation beside PyTorch's, over random shapes, strides and dtypes.

A case that is left out or compared leniently is a difference that docs/dense.md lists.
"""

import math
import operator

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from judge import COMPLEX, DTYPES, FLOATS, INTEGERS, SEEDED, Dense, compare, dense, shapes, sizes

cases = pytest.mark.parametrize
dims = st.sampled_from([0, -1, 1, 0, -1, 2, -2, 3, -4])
numbers = st.sampled_from([2, 0.5, -3, 0, True, 1.5j, -1.0])
REAL = [dtype for dtype in DTYPES if dtype not in COMPLEX]


def method(name, *arguments, **keywords):
    return lambda _, tensor, *rest: getattr(tensor, name)(*rest, *arguments, **keywords)


def is_empty(*recipes):
    return any(isinstance(each, Dense) and each.base[each.cut].size == 0 for each in recipes)


def is_complex(operand):
    return isinstance(operand, complex) or getattr(operand, "dtype", "") in COMPLEX


@st.composite
def shapes_near(draw, shape):
    """Mostly a shape that broadcasts to the given one."""
    tail = shape[draw(st.integers(0, len(shape))) :]
    return tuple(draw(st.sampled_from([size] * 6 + [1, 1, 2])) for size in tail)


@st.composite
def operands(draw, dtypes=DTYPES):
    shape = draw(shapes)
    first, second = draw(dense(shape, dtypes)), draw(dense(shapes_near(shape), dtypes) | numbers)
    assume(not (first.dtype == "float16" and is_complex(second)))  # PyTorch's complex32
    assume(not (getattr(second, "dtype", "") == "float16" and is_complex(first)))
    return first, second


@cases(
    "name",
    [
        "neg",
        "abs",
        "trunc",
        "square",
        "sqrt",
        "exp",
        "log",
        "clone",
        "contiguous",
        "ravel",
        "t",
        "nonzero",
        "squeeze",
        "flatten",
        "tolist",
        "item",
        "numel",
        "dim",
        "size",
        "zero_",
        "bool",
        "int",
        "long",
        "float",
        "double",
        "half",
        "bfloat16",
        "cfloat",
    ],
)
@SEEDED
@given(dense())
def test_methods_of_one_tensor(name, x):
    compare(method(name), x)


@cases("name", ["add", "sub", "mul", "truediv", "eq", "ne", "lt", "le", "gt", "ge"])
@SEEDED
@given(operands(), st.booleans())
def test_operators(name, pair, swapped):
    # Complex infinities follow C, and PyTorch lets an empty tensor of any dtype through.
    assume(name != "truediv" or not any(map(is_complex, pair)))
    function = getattr(operator, name)
    compare(
        lambda _, a, b: function(b, a) if swapped else function(a, b),
        *pair,
        lenient=is_empty(*pair),
    )


@cases("name", ["add_", "sub_", "mul_", "div_", "copy_"])
@SEEDED
@given(operands())
def test_methods_in_place(name, pair):
    assume(name != "div_" or not any(map(is_complex, pair)))
    assume(name != "copy_" or (isinstance(pair[1], Dense) and pair[0].dtype != "uint8"))
    compare(method(name), *pair, lenient=is_empty(*pair))


@SEEDED
@given(dense(dtypes=COMPLEX), st.sampled_from([2, 1.5j, -1 + 1j]))
def test_complex_division(x, divisor):
    compare(lambda _, x: (x / divisor, divisor / (x + 7)), x)


@cases("name", ["pow", "pow_"])
@SEEDED
@given(operands([*FLOATS, *INTEGERS]))
def test_pow(name, pair):
    assume(not isinstance(pair[1], (bool, complex)))
    compare(method(name), *pair, lenient=is_empty(*pair))


@SEEDED
@given(operands(REAL), st.sampled_from([None, 1, 1.5]))
def test_clamp(pair, high):
    x, low = pair
    assume(x.dtype != "bool" and not isinstance(low, (bool, complex)))
    assume(x.dtype != "uint8" or isinstance(low, Dense) or low >= 0)
    compare(lambda _, x, low: x.clamp(low, None if isinstance(pair[1], Dense) else high), x, low)


@SEEDED
@given(operands(), st.data())
def test_where(pair, data):
    assume(pair[0].dtype != "uint8" or isinstance(pair[1], Dense))
    condition = data.draw(dense(shapes.map(lambda shape: shape[:1]), ["bool"]))
    compare(lambda library, *arguments: library.where(*arguments), condition, *pair)


@cases(
    "name", ["sum", "prod", "mean", "var", "std", "amax", "amin", "argmax", "argmin", "max", "min"]
)
@SEEDED
@given(dense(), st.none() | dims, st.booleans())
def test_reductions(name, x, dim, keepdim):
    assume(name != "prod" or x.dtype not in ("float16", "bfloat16", "complex64"))
    compare(
        method(name) if dim is None else method(name, dim=dim, keepdim=keepdim),
        x,
        lenient=is_empty(x),
    )


@cases("name", ["sum", "mean", "var", "amax"])
@SEEDED
@given(dense(dtypes=["float32", "int32"]), st.lists(dims, min_size=1, max_size=3), st.booleans())
def test_reductions_over_several_dims(name, x, dim, keepdim):
    compare(method(name, dim=tuple(dim), keepdim=keepdim), x, lenient=is_empty(x))


@SEEDED
@given(dense(), st.sampled_from([2, 1, 0, 3, math.inf, -math.inf]), st.none() | dims)
def test_norm(x, p, dim):
    compare(method("norm", p=p, dim=dim), x, lenient=is_empty(x))


@SEEDED
@given(dense(), dims)
def test_median_and_softmax(x, dim):
    assume(not is_empty(x))
    compare(method("median"), x)
    compare(lambda _, x: x.median(dim).values, x)
    compare(lambda _, x: x.gather(dim, x.median(dim, True).indices), x)
    compare(method("softmax", dim), x)


@SEEDED
@given(dense(dtypes=REAL), dims, st.booleans(), st.integers(0, 3))
def test_sorting(x, dim, descending, k):
    compare(method("sort", dim=dim, descending=descending, stable=True), x)
    compare(method("argsort", dim=dim, descending=descending, stable=True), x)
    assume(x.dtype != "bool" and (k or x.base.ndim))
    compare(lambda _, x: x.topk(k, dim, descending).values, x)


@SEEDED
@given(dense(), dims, dims, st.integers(-3, 3))
def test_views_along_dims(x, dim, other, index):
    compare(method("transpose", dim, other), x)
    compare(method("flatten", dim, other), x)
    compare(method("squeeze", dim), x)
    compare(method("unsqueeze", dim), x)
    compare(method("select", dim, index), x)


@cases("name", ["view", "reshape", "expand", "permute"])
@SEEDED
@given(shapes, st.data())
def test_views_by_shape(name, shape, data):
    likely = {
        "expand": st.just((2, *(3 if size == 1 else -1 for size in shape))),
        "permute": st.permutations(range(len(shape))),
    }.get(name, st.permutations([*shape, 1]) | st.just((-1, *shape[-1:])) | st.just((-1,)))
    compare(method(name, tuple(data.draw(likely | shapes))), data.draw(dense(shape)))


bounds = st.none() | st.integers(-5, 5)
plain_parts = (
    st.integers(-3, 3)
    | st.none()
    | st.builds(slice, bounds, bounds, st.sampled_from([None, 1, 2, -1]))
)


@st.composite
def keys(draw, parts):
    key = draw(st.lists(parts, max_size=3))
    if draw(st.booleans()):
        key.insert(draw(st.integers(0, len(key))), ...)
    return key[0] if len(key) == 1 and draw(st.booleans()) else tuple(key)


any_keys = keys(plain_parts) | keys(st.sampled_from([slice(None), [0, -1], [1], [True, False], 0]))


@SEEDED
@given(dense(), any_keys)
def test_subscripts(x, key):
    compare(lambda _, x: x[key], x, lenient=is_empty(x))


@SEEDED
@given(dense(dtypes=["float32", "int64"]), any_keys, st.booleans())
def test_assignment(x, key, from_tensor):
    def assign(library, x):
        place = x[key]
        x[key] = place.clone() * 2 + 1 if from_tensor else 7

    compare(assign, x, lenient=is_empty(x))


@SEEDED
@given(dense(dtypes=["float32", "int16"]))
def test_masks(x):
    assume(x.base.ndim > 0)
    compare(lambda _, x: x[x > 0], x)
    compare(lambda _, x: operator.setitem(x, x > 0, -1), x)


@cases("name", ["cat", "stack"])
@SEEDED
@given(shapes, dims, st.data())
def test_joins(name, shape, dim, data):
    dtypes = [dtype for dtype in DTYPES if dtype != "float16"]
    parts = data.draw(
        st.lists(dense(shape, dtypes) | dense(shapes, dtypes), min_size=1, max_size=3)
    )
    compare(
        lambda library, *parts: getattr(library, name)(parts, dim), *parts, lenient=is_empty(*parts)
    )


@st.composite
def indexed(draw, vector=False):
    """A tensor, a dim, an index along it that now and then strays, and a source to go with them."""
    shape = draw(st.lists(st.integers(1, 4), min_size=1, max_size=3).map(tuple))
    x, dim = draw(dense(shape)), draw(st.integers(0, len(shape) - 1))
    place = (*shape[:dim], draw(st.integers(1, 5)), *shape[dim + 1 :])
    random = np.random.default_rng(draw(st.integers(0, 99)))
    index = random.integers(
        0, shape[dim] + draw(st.sampled_from([0, 0, 0, 1])), place[dim] if vector else place
    )
    return x, dim, Dense(index, "int64"), draw(dense(place, [x.dtype] * 5 + ["int8"]))


@SEEDED
@given(indexed())
def test_gather_and_scatter(case):
    compare(method("gather"), *case[:3])
    compare(method("scatter", 1), *case[:3])
    for name in ["scatter", "scatter_", "scatter_add", "scatter_add_"]:
        compare(method(name), *case)


@cases("reduce", ["sum", "prod", "mean", "amax", "amin"])
@SEEDED
@given(indexed(), st.sampled_from(["scatter_reduce", "scatter_reduce_"]), st.booleans())
def test_scatter_reduce(reduce, case, name, include_self):
    compare(method(name, reduce, include_self=include_self), *case)


@SEEDED
@given(indexed(vector=True), st.integers(-1, 5))
def test_rows_by_index(case, classes):
    compare(method("index_select"), *case[:3])
    compare(method("index_add"), *case)
    compare(method("index_add_"), *case)
    compare(
        lambda library, index: (
            library.nn.functional if hasattr(library, "nn") else library
        ).one_hot(index, classes),
        case[2],
    )


@SEEDED
@given(sizes, sizes, sizes, st.sampled_from(DTYPES), st.data())
def test_products(m, k, n, dtype, data):
    def tensor(*choices):
        return data.draw(dense(st.sampled_from(choices), [dtype] * 9 + ["int8"]))

    lenient = 0 in (m, k, n)
    compare(method("mm"), tensor((m, k)), tensor((k, n), (n, k)), lenient=lenient)
    compare(method("mv"), tensor((m, k)), tensor((k,), (n,)), lenient=lenient)
    compare(method("dot"), tensor((k,)), tensor((k,), (n,)), lenient=lenient)
    a, b = tensor((k,), (m, k), (2, m, k), (3, 1, m, k)), tensor((k,), (k, n), (2, k, n))
    compare(lambda _, a, b: a @ b, a, b, lenient=lenient)
    terms = tensor((m, n), (n,), ()), tensor((m, k)), tensor((k, n))
    compare(method("addmm", beta=2, alpha=3), *terms, lenient=lenient)


@SEEDED
@given(
    dense(), shapes, st.none() | st.sampled_from(DTYPES), st.sampled_from([1, 0.5, True, 300, 2j])
)
def test_factories(x, shape, dtype, value):
    def make(library, x):
        typed = {"dtype": dtype and getattr(library, dtype)}
        return [
            library.zeros(shape, **typed),
            library.ones(shape, **typed),
            library.zeros_like(x, **typed),
            library.ones_like(x, **typed),
            x.new_zeros(shape, **typed),
            x.new_ones(shape, **typed),
            x.new_tensor([1, 0], **typed),
            library.empty(shape, **typed).fill_(1),
            library.tensor(x.tolist()),
            library.eye(len(shape), 2, **typed),
            library.FloatTensor([1, 2]),
            library.IntTensor(2, 3).zero_(),
            library.LongTensor([[1]]),
        ]

    compare(make, x)
    compare(
        lambda library: library.full(shape, value, dtype=dtype and getattr(library, dtype)),
        lenient=0 in shape or math.prod(shape) == 1,
    )


@SEEDED
@given(*[st.sampled_from([0, 1, 5, -3, 0.5, 2.25])] * 3, st.integers(-1, 7))
def test_ranges(start, end, step, steps):
    compare(lambda library: library.arange(start, end, step))
    compare(lambda library: library.linspace(start, end, steps))
    compare(lambda library: library.logspace(start, end, steps, base=2))


@SEEDED
@given(shapes, st.none() | st.sampled_from(DTYPES))
def test_random_tensors_agree_in_all_but_values(shape, dtype):
    def typed(library):
        return {"dtype": dtype and getattr(library, dtype)}

    compare(lambda library: library.rand(shape, **typed(library)).zero_(), lenient=0 in shape)
    compare(lambda library: library.randn(shape, **typed(library)).zero_(), lenient=0 in shape)
    compare(lambda library: library.randint(1, 2, shape, **typed(library)), lenient=0 in shape)
    compare(lambda library: library.randperm(len(shape)).sort().values)
    compare(lambda library: library.normal(2.0, 0.0, shape))
    compare(lambda library: library.normal(library.ones(shape), 0.0))


@SEEDED
@given(dense())
def test_printing(x):
    compare(lambda _, x: repr(x).replace("torch.", "spargo.").split(), x)
