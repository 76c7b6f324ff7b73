"""Typed graphs against products of SciPy's matrices."""

import duckdb
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import spargo
import torch
from torch_geometric.data import HeteroData
from torch_geometric.transforms import ToUndirected

SIZES = {"paper": 40, "author": 25, "venue": 4}
RELATIONS = [
    ("author", "writes", "paper"),
    ("venue", "prints", "paper"),
    ("paper", "cites", "paper"),
]
random = np.random.default_rng(0)
MATRICES = {
    name: scipy.sparse.random_array((SIZES[a], SIZES[b]), density=0.15, rng=random, format="coo")
    for a, name, b in RELATIONS
}
X = random.normal(size=(40, 3))
GRAPH = spargo.TypedGraph({"paper": X, **{key: MATRICES[key[1]] for key in RELATIONS}})


def mean_over(matrix):
    """From the rows to the columns."""
    sums = matrix.sum(axis=0)
    return matrix.toarray().T / np.where(sums > 0, sums, 1)[:, None]


def matrix_of(path, matrices=MATRICES):
    first, *words = path.split(",")
    product, named = np.eye(SIZES[first]), None
    for word in words:
        if word not in SIZES:
            named = word
            continue
        source, name, _ = next(key for key in RELATIONS if {key[0], key[2]} == {first, word})
        is_backwards = named.startswith("~") if named else source != first
        product = mean_over(matrices[name].T if is_backwards else matrices[name]) @ product
        first, named = word, None
    return product


@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(None, 1e-6), ("float16", 4e-3), ("bfloat16", 3e-2)]
)
def test_all_paths_to_a_type(dtype, tolerance):
    found = spargo.propagate(GRAPH, to="author", hops=3, dtype=dtype)
    assert len(found) == 15
    assert {
        "paper,author",
        "venue,paper,~cites,paper,author",
        "paper,venue,paper,author",
    } < found.keys()
    for path, product in found.items():
        expected = matrix_of(path) @ X if path.startswith("paper") else matrix_of(path)
        np.testing.assert_allclose(product.double(), expected, atol=tolerance, err_msg=path)
        assert spargo.equal(product, spargo.propagate(GRAPH, path=path, dtype=dtype))


@pytest.mark.parametrize(
    "path", ["paper", "paper,cites,paper", "paper,author,paper", "paper,cites,paper,~cites,paper"]
)
def test_up_to_two_steps_just_a_nodes_own_label_is_left_out(path):
    labels, train = np.arange(40) % 3, np.arange(30)
    found = spargo.propagate(GRAPH, path=path, labels=labels, train=train, dtype="float64")
    others = matrix_of(path) * (1 - np.eye(40))
    np.testing.assert_allclose(found, others[:, train] @ np.eye(3)[labels[train]], atol=1e-14)


@pytest.mark.parametrize("path", ["paper,author,paper", "paper,author,paper,cites,paper"])
def test_a_row_does_not_depend_on_its_own_label(path):
    labels, train = np.arange(40) % 3, np.arange(30)
    before = np.asarray(spargo.propagate(GRAPH, path=path, labels=labels, train=train))
    for node in range(3, 30, 4):
        changed = labels.copy()
        changed[node] = (labels[node] + 1) % 3
        after = np.asarray(spargo.propagate(GRAPH, path=path, labels=changed, train=train))
        np.testing.assert_allclose(after[node], before[node], atol=1e-6)
        assert not np.array_equal(after, before)


def test_hetero_data_counts_repeats_and_drops_reverse_relations():
    data = HeteroData(paper={"x": torch.tensor(X)}, author={"num_nodes": 25})
    ends = random.integers(25, size=(2, 200))
    data["author", "writes", "paper"].edge_index = torch.tensor(ends)
    counts = scipy.sparse.coo_array((np.ones(200), ends), shape=(25, 40))
    found = spargo.propagate(ToUndirected()(data), path="paper,author,paper")
    np.testing.assert_allclose(found, matrix_of("paper,author,paper", {"writes": counts}) @ X)


def test_tables_are_matched_by_id_within_each_type():
    writes = pd.DataFrame(
        {"paper_id": [7, 7, 9], "author_id": [7, 8, 8], "year": [2001, 2001, 2003]}
    )
    papers = pd.DataFrame({"pages": [30.0, 10.0, 5.0]}, index=pd.Index([9, 7, 11], name="paper_id"))
    entry = {"file": duckdb.from_df(writes), "time_column": "year"}
    graph = spargo.TypedGraph({"paper": papers, ("author", "writes", "paper"): entry})
    assert (list(graph.nodes("paper")), list(graph.nodes("author"))) == ([7, 9, 11], [7, 8])
    found = spargo.propagate(graph, path="paper,author", as_table=True).to_pandas()
    assert found.values.tolist() == [[7, 10], [8, 20]]
    assert spargo.propagate(graph, path="paper,author", only=[8]).tolist() == [[20]]
    rows = pd.DataFrame({"node": [8, 8], "year": [2003, 2004]})
    timed = spargo.aggregate(graph, path="paper,author", op="max", at=rows).to_pandas()
    assert timed["max_pages"].tolist() == [10, 30]
    with pytest.raises(ValueError, match="rename_axis"):
        spargo.TypedGraph(
            {"paper": papers.rename_axis(None), ("author", "writes", "paper"): writes}
        )
    with pytest.raises(ValueError, match=r"nodes\.paper.*has no row"):
        spargo.TypedGraph(
            {
                "paper": papers.head(1),
                ("author", "writes", "paper"): {"file": writes, "unweighted": True},
            }
        )


def test_a_relation_is_the_graph_of_any_job():
    np.testing.assert_array_equal(
        spargo.pagerank(GRAPH, relation="cites"), spargo.pagerank(MATRICES["cites"])
    )
    np.testing.assert_array_equal(
        spargo.propagate(GRAPH, relation="cites"), spargo.propagate(MATRICES["cites"], X)
    )


def test_aggregate_and_propagator_take_a_rectangular_matrix():
    matrix, x = MATRICES["writes"], X[:25]
    dense = matrix.toarray()
    messages = np.where(dense[:, :, None] > 0, dense[:, :, None] * x[:, None], -np.inf).max(axis=0)
    found = spargo.aggregate(matrix, x, op=["sum", "max"])
    np.testing.assert_allclose(
        found, np.hstack([dense.T @ x, np.where(messages > -np.inf, messages, 0)])
    )
    np.testing.assert_allclose(spargo.aggregate(matrix, X, op="sum", reverse=True), dense @ X)
    degrees = np.outer(dense.sum(axis=1), dense.sum(axis=0))
    symmetric = dense / np.sqrt(np.where(degrees > 0, degrees, 1))
    np.testing.assert_allclose(spargo.Propagator(matrix)(x), symmetric.T @ x, atol=1e-6)
    np.testing.assert_allclose(
        spargo.Propagator(matrix, transpose=True)(X), symmetric @ X, atol=1e-6
    )
    hop = spargo.Propagator(matrix, norm="mean", dtype=spargo.float64)
    np.testing.assert_allclose(hop @ x, mean_over(matrix) @ x)


def test_a_series_of_features_is_matched_by_its_index():
    pages = pd.Series([30.0, 10.0, 20.0], pd.Index([2, 0, 1], name="paper"))
    writes = pd.DataFrame({"author": [0, 1, 2], "paper": [0, 1, 2]})
    graph = spargo.TypedGraph({"paper": pages, ("author", "writes", "paper"): writes})
    assert spargo.propagate(graph, path="paper,author").tolist() == [[10], [20], [30]]
