"""Graphs, files and jobs from Python, beside the command."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import spargo

DATA = Path(__file__).parents[2] / "apps/examples/data"
RIVERS, WATER = DATA / "rivers.csv", DATA / "water.csv"
EDGES = np.array([[0, 1, 2, 2], [1, 2, 0, 1]])


def command(*arguments):
    return subprocess.check_output(
        [os.environ.get("SPARGO", "spargo"), *map(str, arguments)], text=True
    )


def test_a_memory_budget_changes_no_bit(tmp_path):
    graph, features, output = (tmp_path / name for name in ("g.spg", "x.npy", "y.npy"))
    spargo.save(spargo.Graph(EDGES), graph)
    np.save(features, np.arange(12.0).reshape(3, 4))
    for job, keywords in [
        (spargo.propagate, {"method": "sign", "row_normalize": True}),
        (spargo.aggregate, {"op": "max,std", "columns": [3, 1]}),
    ]:
        assert job(graph, features, memory=2**40, output=output, **keywords) is None
        assert np.load(output).tolist() == job(graph, features, **keywords).tolist()
        with pytest.raises(MemoryError, match="would do"):
            job(graph, features, memory=1, output=output)
        with pytest.raises(ValueError, match="convert"):
            job(graph, features, memory=2**40, output=output, undirected=True)


@pytest.mark.parametrize(
    ("job", "keywords"),
    [
        ("pagerank", {}),
        ("pagerank", {"damping": 0.5, "source": "Tarn", "undirected": True, "top": 3}),
        ("pagerank", {"iterations": 2, "unweighted": True, "reverse": True, "min_weight": 2}),
        ("propagate", {"features": WATER}),
        ("propagate", {"features": WATER, "feature_delimiter": ",", "feature_header": "yes"}),
        ("propagate", {"features": WATER, "method": "sign", "hops": 3, "dtype": "float64"}),
        ("propagate", {"features": WATER, "method": "appnp", "restart": 0.3, "norm": "walk"}),
        ("propagate", {"features": WATER, "add_loops": "all", "row_normalize": True}),
        ("aggregate", {"features": WATER, "op": "max,weighted-mean", "columns": "2", "threads": 1}),
    ],
)
def test_keywords_do_what_flags_do(job, keywords, tmp_path):
    flags = [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in keywords.items()
    ]
    getattr(spargo, job)(RIVERS, **keywords, output=tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_text() == command(job, RIVERS, *flags, "--quiet")


def test_choosing_rows(tmp_path):
    graph = spargo.read_graph(RIVERS)
    ranks = dict(zip(graph.nodes, spargo.pagerank(graph).tolist(), strict=True))
    assert list(spargo.pagerank(graph, top=2)) == sorted(ranks, key=ranks.get, reverse=True)[:2]
    (tmp_path / "only.txt").write_text("Tarn\nBrook\n")
    for only in ["Tarn", "Brook"], tmp_path / "only.txt":
        assert spargo.pagerank(graph, only=only).tolist() == [ranks["Tarn"], ranks["Brook"]]
    assert spargo.pagerank(graph, only=["Tarn", "Brook"], top=1) == {"Brook": ranks["Brook"]}


def test_each_way_to_restart(tmp_path):
    (tmp_path / "restart.csv").write_text("node,weight\n1,3\n")
    expected = spargo.pagerank(EDGES, source=1)
    assert not expected.allclose(spargo.pagerank(EDGES))
    for personalize in {1: 2.0}, np.array([0, 5, 0]), tmp_path / "restart.csv":
        assert spargo.pagerank(EDGES, personalize=personalize).allclose(expected)
    assert spargo.pagerank(EDGES, source=np.array([1])).allclose(expected)


def test_falling_short_warns_and_still_answers():
    with pytest.warns(RuntimeWarning):
        ranks = spargo.pagerank(RIVERS, tol=1e-12, max_iterations=1)
    assert float(ranks.sum()) == pytest.approx(1)


def test_columns_of_names():
    graph = spargo.Graph(["b", ("x", 1)], np.array(["a", "b"]), [2, 3])
    assert graph.nodes == ("b", "a", ("x", 1))
    assert graph.adjacency.to_dense().tolist() == [[0, 2, 0], [0, 0, 0], [3, 0, 0]]
    for column in list, np.array, spargo.tensor:
        numbered = spargo.Graph(column([10, 2]), column([2, 1]))
        assert numbered.nodes == (1, 2, 10)
        assert numbered.adjacency.to_dense().nonzero().tolist() == [[1, 0], [2, 1]]
    assert spargo.Graph(["a"], ["b"], nodes=["c", "b", "a"], undirected=True).num_edges == 2
    assert spargo.Graph(["a"], ["a"], bipartite=True).nodes == ("L:a", "R:a")


def test_isolated_nodes(tmp_path):
    assert spargo.Graph(EDGES, nodes=5).nodes == (0, 1, 2, 3, 4)
    assert spargo.Graph([[], []], nodes=2).num_edges == 0
    assert spargo.aggregate(EDGES, np.ones(4), op="sum").tolist() == [1, 2, 1, 0]
    (tmp_path / "x.csv").write_text("node,v\n0,1\n1,2\n2,3\n9,4\n")
    assert len(spargo.aggregate(EDGES, tmp_path / "x.csv")) == 4
    assert len(spargo.aggregate(spargo.Graph(EDGES), tmp_path / "x.csv")) == 3


@pytest.mark.parametrize(
    ("call", "exception", "words"),
    [
        (lambda: spargo.Graph(np.eye(3)), ValueError, "to_sparse"),
        (lambda: spargo.Graph([1], [2, 3]), ValueError, "targets"),
        (lambda: spargo.Graph(["a"], [None]), ValueError, "missing"),
        (lambda: spargo.Graph(["a"], ["b"], nodes=["a"]), ValueError, "'b'"),
        (lambda: spargo.pagerank(EDGES, source=7), KeyError, "no node 7"),
        (lambda: spargo.pagerank(EDGES, dampin=0.5), TypeError, "dampin"),
        (lambda: spargo.pagerank(spargo.Graph(EDGES), reverse=True), TypeError, "reverse"),
        (lambda: spargo.propagate(EDGES, np.ones(3), norm="row"), ValueError, "sym.mean"),
        (lambda: spargo.propagate(spargo.Graph(EDGES), np.ones(2)), ValueError, "2"),
    ],
)
def test_refusals(call, exception, words):
    with pytest.raises(exception, match=words):
        call()


def test_a_job_leaves_the_settings_as_they_were():
    before = spargo.get_num_threads(), spargo.get_backend()
    spargo.pagerank(EDGES, threads=before[0] + 1, backend="native")
    assert (spargo.get_num_threads(), spargo.get_backend()) == before


@pytest.mark.parametrize("extension", ["npy", "mtx", "npz"])
@pytest.mark.parametrize(
    "store", [spargo.Tensor.to_dense, spargo.Tensor.to_sparse, spargo.Tensor.to_sparse_csc]
)
def test_tensors_come_back_from_files(extension, store, tmp_path):
    tensor = spargo.tensor([[0, 0.1, 0], [-2, 0, 1e30]], dtype=spargo.float64)
    spargo.save(store(tensor), tmp_path / f"t.{extension}")
    assert spargo.load(tmp_path / f"t.{extension}").to_dense().equal(tensor)


@pytest.mark.parametrize("extension", ["csv", "tsv"])
def test_dense_tensors_come_back_from_tables(extension, tmp_path):
    tensor = spargo.randn(12, 2, dtype=spargo.float64)
    spargo.save(tensor, tmp_path / f"t.{extension}")
    assert spargo.load(tmp_path / f"t.{extension}").equal(tensor)
    assert len(spargo.load(WATER, format="table")) == spargo.read_graph(RIVERS).num_nodes


@pytest.mark.parametrize("extension", ["csv", "mtx", "npz", "spg"])
def test_graphs_come_back_from_files(extension, tmp_path):
    graph = spargo.read_graph(RIVERS)
    spargo.save(graph, tmp_path / f"g.{extension}")
    twin = spargo.read_graph(tmp_path / f"g.{extension}")
    assert spargo.pagerank(twin, top=99) == pytest.approx(spargo.pagerank(graph, top=99), abs=1e-6)


@pytest.mark.parametrize("dtype", ["float16", spargo.bfloat16])
def test_half_precision_comes_only_on_request(dtype, tmp_path):
    x = np.arange(6, dtype=np.float16).reshape(3, 2)
    exact = spargo.propagate(EDGES, x)
    assert exact.dtype is spargo.float32
    (tmp_path / "x.csv").write_text("node,a,b\n0,0,1\n1,2,3\n2,4,5\n")
    for features in x, x.astype(float), tmp_path / "x.csv":
        found = spargo.propagate(EDGES, features, dtype=dtype, output=tmp_path / "y.npy")
        assert str(found.dtype).endswith(str(dtype))
        assert found.float().allclose(exact, rtol=3 * 2**-8)
        assert np.load(tmp_path / "y.npy").tolist() == found.tolist()
    with pytest.raises(ValueError, match="dtype takes one of float32"):
        spargo.aggregate(EDGES, x, dtype=dtype)
    with pytest.raises(ValueError, match="dtype='bfloat16'"):
        spargo.propagate(EDGES, 1e5 * x.astype(float), dtype="float16")


def test_float16_divides_before_it_rounds_and_guards_each_column(tmp_path):
    x = np.array([[1e-9, 3e-9], [1e5, 3e5], [1.0003, -1]])
    np.save(tmp_path / "x.npy", x)
    for features in x, tmp_path / "x.npy":
        found = spargo.propagate(EDGES, features, dtype="float16", hops=0, row_normalize=True)
        assert found.tolist() == (x / x.sum(1, keepdims=True)).astype(np.float16).tolist()
    with pytest.raises(ValueError, match="a feature overflows float16"):
        spargo.propagate(EDGES, np.array([[1, 7e4], [np.nan, 1], [1, 1]]), dtype="float16")
    with pytest.raises(ValueError, match="column of the features lies wholly below"):
        spargo.propagate(EDGES, np.full(3, 1e-50), dtype="float16")
    light = spargo.Graph(EDGES, weights=np.full(4, 1e-3))
    with pytest.raises(ValueError, match="column of the result lies wholly below"):
        spargo.propagate(light, np.ones(3), dtype="float16", norm="none", add_loops="none")
