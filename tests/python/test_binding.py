"""What the binding itself answers for: errors, lifetimes, threads, signals and documentation."""

import copy
import gc
import inspect
import logging
import os
import pathlib
import pickle
import signal
import subprocess
import sys
import threading
import time
import weakref

import numpy as np
import pytest
import spargo

X = spargo.ones(2, 3)


@pytest.mark.parametrize(
    ("call", "exception", "words"),
    [
        (lambda: X + spargo.ones(4), ValueError, "broadcast"),
        (lambda: X[2], IndexError, "2"),
        (lambda: X.sum(-(2**31)), IndexError, "range"),
        (lambda: X.permute(2**32, 1), IndexError, "range"),
        (lambda: X.add("1"), TypeError, "a Tensor or a number, not str"),
        (lambda: X * 2**70, OverflowError, "too"),
        (lambda: X.to_sparse().exp(), TypeError, "to_dense"),
        (lambda: X.crow_indices(), TypeError, "to_sparse"),
        (lambda: X.to("mps"), ValueError, "cuda"),
        (lambda: spargo.zeros(2, dtype="float32"), TypeError, "dtype"),
        (lambda: spargo.zeros([1] * 17), ValueError, "16 dims"),
        (lambda: spargo.empty(2**60), MemoryError, "memory"),
        (lambda: spargo.tensor(["a"]), TypeError, "numbers"),
        (lambda: spargo.cat([X, None]), TypeError, "NoneType"),
        (lambda: spargo.sparse_coo_tensor([[5]], [1.0], (2,)), ValueError, "5"),
        (lambda: spargo.read_graph("absent.txt"), FileNotFoundError, "absent.txt"),
        (lambda: spargo.read_graph("a\0b"), ValueError, "null"),
        (lambda: spargo.set_backend("fast"), ValueError, "native"),
    ],
)
def test_errors(call, exception, words):
    with pytest.raises(exception, match=words):
        call()


def test_numpy_and_a_tensor_share_memory_both_ways():
    array = np.arange(12.0).reshape(3, 4)
    tensor = spargo.from_numpy(array[:, 1::2])
    tensor[0, 0] = -1
    np.asarray(tensor.t())[1, 2] = -2
    np.from_dlpack(tensor).sum()
    assert (array[0, 1], array[2, 3]) == (-1, -2)
    assert spargo.from_dlpack(array).data_ptr() == array.ctypes.data
    assert spargo.tensor(array).data_ptr() != array.ctypes.data


@pytest.mark.parametrize("borrow", [spargo.from_numpy, spargo.from_dlpack])
@pytest.mark.parametrize("lend", [np.asarray, np.from_dlpack, memoryview, spargo.Tensor.__dlpack__])
def test_memory_lives_exactly_as_long_as_its_last_user(borrow, lend):
    array = np.arange(5.0)
    alive = weakref.ref(array)
    user = lend(borrow(array)[1:])
    del array
    gc.collect()
    assert alive() is not None
    del user
    assert alive() is None


def test_read_only_memory_stays_so():
    tensor = spargo.from_numpy(np.frombuffer(bytes(8), np.int32))
    with pytest.raises(ValueError, match="read-only"):
        tensor[0] = 1
    with pytest.raises(BufferError):
        tensor.__dlpack__()
    assert not np.asarray(tensor).flags.writeable
    with pytest.raises(ValueError, match="read-only"):
        spargo.from_dlpack(tensor).zero_()


def test_a_capsule_is_used_once():
    capsule = X.__dlpack__()
    assert spargo.from_dlpack(capsule).data_ptr() == X.data_ptr()
    with pytest.raises(TypeError, match="unused"):
        spargo.from_dlpack(capsule)


@pytest.mark.parametrize(
    "array",
    [
        np.arange(4.0)[::-1],
        np.arange(4, dtype=">i4"),
        np.arange(4, dtype=np.uint32),
        np.frombuffer(bytes(17), np.int32, offset=1),
        np.ones(4, "i1,f4")["f1"],
    ],
)
def test_awkward_arrays_are_copied_or_refused(array):
    assert spargo.as_tensor(array).tolist() == array.tolist()
    with pytest.raises((TypeError, ValueError)):
        spargo.from_numpy(array)


def test_numpy_operands():
    assert (np.float32(2) * X + np.arange(3)).tolist() == [[2, 3, 4]] * 2
    assert (X * np.int64(2)).dtype is spargo.float32
    assert (X == None) is False  # noqa: E711


@pytest.mark.parametrize("tensor", [X.t(), X.bfloat16(), X.to_sparse(), X.to_sparse_bsc((1, 3))])
def test_pickles_and_copies(tensor):
    for twin in pickle.loads(pickle.dumps(tensor)), copy.deepcopy(tensor):
        assert (twin.dtype, twin.layout) == (tensor.dtype, tensor.layout)
        assert twin.to_dense().tolist() == tensor.to_dense().tolist()
        (twin if twin.layout is spargo.strided else twin.values()).zero_()
        assert tensor.sum() == 6


def test_typed_constructors():
    assert isinstance(spargo.Tensor([1, 2]), spargo.FloatTensor)
    assert not isinstance(X, spargo.LongTensor)
    assert spargo.IntTensor(2, 3).shape == (2, 3)


def test_random_tensors_follow_the_seed():
    draws = []
    for _ in range(2):
        spargo.manual_seed(7)
        draws += [spargo.rand(4).tolist(), spargo.rand(4).tolist()]
    assert draws[:2] == draws[2:]
    assert draws[0] != draws[1]


@pytest.fixture
def natively():
    spargo.set_backend("native")
    yield
    spargo.set_backend("auto")


def endless_pagerank():
    ring = spargo.Graph(spargo.stack([spargo.arange(20000), spargo.randperm(20000)]))
    return lambda: spargo.pagerank(ring, iterations=10**7)


def endless_dense_product():
    square = spargo.ones(1000, 1000)
    return lambda: square.expand(4000, -1, -1) @ square[:, :64]


def endless_sparse_product():
    square = spargo.ones(2500, 2500).to_sparse_csr()
    return lambda: square @ square


@pytest.mark.parametrize(
    "prepare", [endless_pagerank, endless_dense_product, endless_sparse_product]
)
def test_ctrl_c_stops_long_work(prepare, natively):
    work = prepare()
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread can run at all only because the work lets go of the GIL.
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    start = time.thread_time()
    with pytest.raises(KeyboardInterrupt):
        work()
    signal.signal(signal.SIGINT, previous)
    assert time.thread_time() - start < 4  # of CPU time, a fraction of what finishing takes
    assert X.sum() == 6


def test_products_of_several_rounds_are_whole(natively):
    spargo.manual_seed(0)
    x = spargo.randint(3, (700, 700)).float()
    sparse = x.to_sparse_csr()
    assert (sparse @ sparse).to_dense().equal(x @ x)
    assert (x.expand(30, -1, -1) @ x).equal((x @ x).expand(30, -1, -1))


def test_notes_are_logged(tmp_path, caplog):
    (tmp_path / "g.txt").write_text("1 2 0.5\n2 3 1.5\n")
    with caplog.at_level(logging.INFO, "spargo"):
        spargo.read_graph(tmp_path / "g.txt")
    assert "weight" in caplog.text


def test_importing_needs_only_numpy():
    code = "import spargo, sys; print({'torch', 'scipy', 'networkx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_all_that_is_public_is_documented():
    public = [
        getattr(module, name) for module in (spargo, spargo.sparse) for name in module.__all__
    ]
    for owner in spargo.Tensor, spargo.Graph:
        public += [member for name, member in vars(owner).items() if not name.startswith("_")]
    assert [each for each in public if not inspect.getdoc(each)] == []


def spell_out(name, thing):
    """Lines for a public name, with its parameters, and for a class's members."""
    if inspect.isclass(thing):
        yield name
        calls = ("__init__", "__call__") if thing in (spargo.Graph, spargo.Propagator) else ()
        for member, value in sorted(vars(thing).items()):
            if not member.startswith("_") or member in calls:
                yield from spell_out(f"{name}.{member}", value)
    elif inspect.isfunction(thing):
        parameters = inspect.signature(thing).parameters.values()
        bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
        yield f"{name}{bare}"
    else:
        yield name


def test_the_public_names_are_those_on_record():
    lines = [
        line
        for module in (spargo, spargo.sparse)
        for name in sorted(module.__all__)
        for line in spell_out(f"{module.__name__}.{name}", getattr(module, name))
    ]
    lines += [f"**{flag}" for flag in sorted(spargo._flags.JobFlags.__annotations__)]
    record = pathlib.Path(__file__).with_name("names.txt")
    if os.environ.get("SPARGO_RECORD"):
        record.write_text("\n".join(lines) + "\n")
    assert lines == record.read_text().splitlines()


def test_a_diagonal_is_a_view():
    x = spargo.zeros(2, 3)
    x.diagonal(1).fill_(1)
    x.t().diagonal()[1] = 7
    assert x.tolist() == [[0, 1, 0], [0, 7, 1]]


def test_numpy_accumulates_a_tensor_in_place():
    array = alias = np.zeros(3)
    array += spargo.ones(3)
    assert array is alias and array.tolist() == [1, 1, 1]
    assert isinstance(array + spargo.ones(3), spargo.Tensor)
    assert np.sqrt(spargo.tensor([4.0])).tolist() == [2]


def test_parts_of_a_shape_are_shapes():
    assert spargo.FloatTensor(X.shape[1:] + (4,)).shape == (3, 4)


@pytest.mark.parametrize(
    "call",
    [
        lambda: spargo.IntTensor([2**31]),
        lambda: spargo.tensor([1j], dtype=spargo.float32),
        lambda: spargo.zeros(2, dtype=spargo.int8).__setitem__([0], 300),
    ],
)
def test_a_number_that_does_not_fit_is_refused(call):
    with pytest.raises((OverflowError, TypeError)):
        call()


def test_slicing_a_huge_sparse_tensor_follows_its_entries():
    huge = spargo.sparse_coo_tensor([[1], [0]], [3.0], (2**31, 2**31))
    assert (huge[:2, :2] ** 2).to_dense().tolist() == [[0, 0], [9, 0]]
    assert huge[:2][..., 0].to_dense().tolist() == [0, 3]


def test_a_graph_survives_pickling():
    graph = spargo.Graph([(0, 0), "b"], ["b", 3], [2.0, 5.0], undirected=True)
    copied = pickle.loads(pickle.dumps(graph))
    assert copied.nodes == graph.nodes
    assert copied.adjacency.to_dense().tolist() == graph.adjacency.to_dense().tolist()
