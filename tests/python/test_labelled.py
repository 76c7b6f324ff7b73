"""Tables and dicts are matched to the nodes by label, as files are."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import spargo

NODE_SETS = [list("abcdef"), list(range(6)), list(range(1, 7)), [3, 10, 11, 40, 41, 99]]
SHUFFLE = [4, 0, 5, 2, 1, 3]
X = np.arange(12).reshape(6, 2) * 1.5 + 100.25
LABELS = ["red", "secret", "secret", "secret", "secret", "blue"]
TRAIN = np.array([1, 0, 0, 0, 0, 1], bool)


def path_of(nodes):
    return spargo.Graph(nodes[:-1], nodes[1:], undirected=True)


def table_of(nodes):
    columns = {"id": nodes, "p": X[:, 0], "q": X[:, 1], "label": LABELS, "known": TRAIN}
    return pd.DataFrame(columns).iloc[SHUFFLE]


def rows(graph, features, **keywords):
    return spargo.propagate(graph, features, hops=0, **keywords).tolist()


PATH = path_of(list("abcdef"))
FORMS = {
    "column": lambda table: table.reset_index(drop=True),
    "column beside old row numbers": lambda table: table,
    "reset index": lambda table: table.reset_index(),
    "last column": lambda table: table[[*table.columns[1:], "id"]].rename(columns={"id": "Node"}),
    "first column": lambda table: table.reset_index(drop=True).rename(columns={"id": "who"}),
    "index": lambda table: table.set_index("id").rename_axis(None),
    "named index": lambda table: table.set_index("id").rename_axis("who"),
    "nullable": lambda table: table.convert_dtypes(),
    "arrow-backed": lambda table: table.convert_dtypes(dtype_backend="pyarrow"),
    "categorical": lambda table: table.astype("category").set_index("id"),
    "text key": lambda table: table.astype({"id": str}),
    "polars": pl.from_pandas,
    "pyarrow": lambda table: pa.Table.from_pandas(table, preserve_index=False),
}


@pytest.mark.parametrize("nodes", NODE_SETS)
@pytest.mark.parametrize("form", FORMS)
def test_every_argument_goes_by_label(nodes, form):
    graph, table = path_of(nodes), table_of(nodes)

    def part(*columns):
        return FORMS[form](table[["id", *columns]])

    x = part("p", "label", "q")
    assert rows(graph, x) == X.tolist()
    assert spargo.Propagator(graph)(x).equal(spargo.Propagator(graph)(X))
    assert spargo.attention(graph, x, x, x).equal(spargo.attention(graph, X, X, X))
    ranks = spargo.pagerank(graph, personalize=part("p"))
    assert ranks.equal(spargo.pagerank(graph, personalize=X[:, 0]))
    assert spargo.subgraph(graph, part("known")).nodes == (nodes[0], nodes[5])
    found = spargo.classify(graph, x, part("label"), train=part("known"))
    assert found.classes == ("blue", "red")
    assert found.scores.equal(spargo.classify(graph, X, LABELS, train=TRAIN).scores)


@pytest.mark.parametrize("nodes", NODE_SETS)
@pytest.mark.parametrize("convert", [lambda series: series, pd.Series.to_dict])
def test_series_and_dicts(nodes, convert):
    graph, table = path_of(nodes), table_of(nodes).set_index("id").rename_axis(None)
    known = convert(table["known"])
    assert rows(graph, convert(table["p"])) == X[:, 0].tolist()
    found = spargo.label_propagate(graph, convert(table["label"]), train=known)
    assert found.labels == ["red"] * 3 + ["blue"] * 3
    assert spargo.bfs(graph, known).tolist() == [0, 1, 2, 2, 1, 0]
    assert spargo.pagerank(graph, source=known).equal(spargo.pagerank(graph, source=nodes[::5]))
    assert rows(graph, X, only=known) == X[TRAIN].tolist()
    assert spargo.k_hop_subgraph(graph, known, 0).nodes.tolist() == [0, 5]


def test_masks_may_be_filtered_or_have_gaps():
    mask = pd.Series([True, None, True], index=list("fba"), dtype="boolean")
    for each in mask, mask.astype(object), mask.dropna():
        assert spargo.label_propagate(PATH, LABELS, train=each).classes == ("blue", "red")
    assert spargo.subgraph(PATH, pd.Series(["c", "a"], index=[7, 3])).nodes == ("c", "a")
    with pytest.raises(ValueError, match="0s and 1s"):
        spargo.label_propagate(PATH, LABELS, train=dict(zip("abcdef", TRAIN * 1, strict=True)))


@pytest.mark.parametrize("nodes", NODE_SETS)
@pytest.mark.parametrize("form", ["column", "column beside old row numbers"])
def test_a_series_shares_the_key_column_of_its_table(nodes, form):
    graph, table = path_of(nodes), FORMS[form](table_of(nodes))
    expected = spargo.classify(graph, X, LABELS, train=TRAIN).scores
    x, y = table[["id", "p", "q"]], table[["id", "label"]]
    for pair in (x, table["label"]), (table[["p", "q"]], y):
        assert spargo.classify(graph, *pair, train=table["label"] != "secret").scores.equal(
            expected
        )
    assert spargo.label_propagate(graph, y, train=table["known"]).classes == ("blue", "red")


def test_a_key_column_outranks_the_named_index_that_a_series_shares():
    table = FORMS["column"](table_of(NODE_SETS[1])).rename_axis("row")
    found = spargo.label_propagate(path_of(NODE_SETS[1]), table, train=table["known"])
    assert found.classes == ("blue", "red")


def test_a_table_with_no_key_goes_by_position_beside_keyed_labels():
    found = spargo.classify(PATH, pd.DataFrame(X), table_of(list("abcdef")), train=["a", "f"])
    assert found.scores.equal(spargo.classify(PATH, X, LABELS, train=TRAIN).scores)


def test_a_mask_that_may_follow_either_order_is_refused():
    graph, table = path_of(NODE_SETS[1]), FORMS["column"](table_of(NODE_SETS[1]))
    polars = pl.from_pandas(table)
    for labels, mask in [
        (polars, polars["known"]),
        (table, pd.Series(TRAIN)),
        (table.set_index("id"), table["known"]),
        (table, table["known"].iloc[::-1]),
    ]:
        with pytest.raises(ValueError, match="column 'id'"):
            spargo.label_propagate(graph, labels, train=mask)
    ordered = polars.sort("id")
    assert spargo.label_propagate(graph, ordered, train=ordered["known"]).classes == ("blue", "red")


@pytest.mark.parametrize("count", [3, 4, 6, 20])
@pytest.mark.parametrize("nodes", [[0, 1, 2, 3], [1, 2, 3, 4], [0, 1, 5], [2, 3], [10, 20, 30]])
@pytest.mark.parametrize("declared", [False, True])
def test_a_default_index_is_a_file_without_one(tmp_path, count, nodes, declared):
    (tmp_path / "g.txt").write_text("".join(f"{nodes[0]} {node}\n" for node in nodes[1:]))
    table = pd.DataFrame({"p": np.arange(count) + 0.5, "q": 0.25})
    table.to_csv(tmp_path / "x.csv", index=False)
    keywords = {"nodes": nodes[::-1]} if declared else {}

    def outcome(features):
        try:
            return rows(tmp_path / "g.txt", features, **keywords)
        except ValueError:
            return "refused"

    assert outcome(table) == outcome(tmp_path / "x.csv")


def test_a_default_index_and_the_order_of_nodes():
    series = pd.Series([0.5, 1.5, 2.5])
    assert rows(nx.DiGraph([(2, 0), (0, 1)]), series) == [2.5, 0.5, 1.5]
    declared = pickle.loads(pickle.dumps(spargo.Graph([(3, 7)], nodes=[3, 5, 7])))
    assert rows(declared, series) == rows([("a", "b"), ("b", "c")], series) == series.tolist()
    assert rows(np.array([[0], [1]]), pd.Series(np.arange(9.0))) == list(range(9))


@pytest.mark.parametrize("nodes", NODE_SETS)
@pytest.mark.parametrize(
    "keywords",
    [{"missing_rows": "zero"}, {"missing_rows": "zero", "extra_rows": "drop", "columns": "Q,2"}],
)
def test_output_is_that_of_the_saved_table(tmp_path, nodes, keywords):
    table = table_of(nodes)[["id", "p", "q", "label"]].assign(town="Ely")
    table.to_csv(tmp_path / "x.csv", index=False)
    graph = spargo.Graph([(nodes[1], nodes[3]), (nodes[3], 1000 if nodes[0] != "a" else "z")])
    for features, name in (table, "table.csv"), (tmp_path / "x.csv", "file.csv"):
        spargo.aggregate(graph, features, output=tmp_path / name, dtype="float64", **keywords)
    assert (tmp_path / "table.csv").read_text() == (tmp_path / "file.csv").read_text()


def test_numbers_keep_their_precision():
    big = [1700000001, 1700000060]
    graph = spargo.Graph([("a", "b")])
    table = pd.DataFrame({"t": pd.array(big, "Int64"), "f": np.float32([1, 2])}, list("ab"))
    assert rows(graph, table) == [[big[0], 1], [big[1], 2]]
    assert spargo.propagate(graph, table[["f"]]).dtype is spargo.float32
    assert rows(graph, [float(each) for each in big]) == big
    assert rows(graph, {"b": [0.1, 2], "a": [0.3, 4]}) == [[0.3, 4], [0.1, 2]]
    ids = [2**53, 2**53 + 1]
    assert rows(path_of(ids), pl.DataFrame({"id": ids[::-1], "x": [0.5, 7]})) == [[7], [0.5]]


def test_missing_cells_and_rows_are_imputed():
    graph = path_of(list("abc"))
    table = pl.DataFrame({"node": ["b", "a"], "x": [None, 4]})
    expected = spargo.impute(graph, np.array([[4], [np.nan], [np.nan]]))
    assert spargo.impute(graph, table, missing_rows="impute").equal(expected)


def test_predictions_have_their_classes_as_headings():
    red = np.linspace(0.9, 0.1, 6)
    table = pd.DataFrame({"red": red, "blue": 1 - red}, list("abcdef")).iloc[SHUFFLE]
    found = spargo.correct_and_smooth(PATH, table, LABELS, train=["a", "f"])
    assert found.labels == ["red"] * 3 + ["blue"] * 3


def test_one_table_holds_features_and_labels():
    table = table_of(list("abcdef"))[["id", "p", "q"]].assign(
        y=np.array([0, 7, 7, 7, 7, 1])[SHUFFLE]
    )
    found = spargo.classify(PATH, table, table, label_column="y", train=["a", "f"])
    assert found.scores.equal(spargo.classify(PATH, X, [0, 7, 7, 7, 7, 1], train=TRAIN).scores)


def test_nodes_that_are_tuples_or_dates():
    for index in pd.MultiIndex.from_tuples([(0, 1), (0, 0)]), pd.date_range("2020", periods=2):
        graph = spargo.Graph([(index.tolist()[1], index.tolist()[0])])
        assert rows(graph, pd.Series([0.5, 7], index)) == [7, 0.5]


def test_a_ranking_is_drawn_under_its_labels(tmp_path):
    series = pd.Series(X[:, 0], list("abcdef")).iloc[SHUFFLE]
    spargo.plot_ranking(X[:, 0], tmp_path / "array.svg", graph=PATH)
    for graph in None, PATH:
        spargo.plot_ranking(series, tmp_path / "series.svg", graph=graph)
        assert (tmp_path / "series.svg").read_text() == (tmp_path / "array.svg").read_text()


def test_edge_columns_are_paired_by_index():
    table = pd.DataFrame({"u": list("abc"), "v": list("bca"), "w": [1.0, 2, 3]})
    expected = spargo.Graph(table["u"], table["v"], table["w"]).adjacency.to_dense()
    arrow, polars = pa.table(table), pl.from_pandas(table)
    for graph in [
        spargo.Graph(table["u"], table["v"].iloc[::-1], table["w"].iloc[[1, 2, 0]]),
        spargo.Graph(arrow["u"], arrow["v"], arrow["w"]),
        spargo.Graph(polars["u"], polars["v"], polars["w"]),
    ]:
        assert graph.nodes == ("a", "b", "c")
        assert graph.adjacency.to_dense().equal(expected)
    with pytest.raises(ValueError, match="indexes differ"):
        spargo.Graph(table["u"].iloc[:2], table["v"].iloc[1:])
    with pytest.raises(ValueError, match="missing"):
        spargo.Graph(pd.Series([1, None], dtype="int64[pyarrow]"), pd.Series([1, 2]))
    with pytest.raises(TypeError, match="give a table"):
        spargo.Graph(pl.Series([1, 2]))


ONES = pd.Series(1.0, list("abcdef"), name="x")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: rows(PATH, pd.concat([ONES, ONES[2:3]])), "'c' has more than one row"),
        (lambda: rows(PATH, ONES[1:]), "node 'a' has no row .* missing_rows='zero'"),
        (lambda: rows(PATH, ONES.where(ONES.index != "d")), "missing value for node 'd'"),
        (lambda: rows(PATH, ONES.set_axis(SHUFFLE)), "name none of the graph's nodes"),
        (lambda: rows(PATH, ONES.set_axis([None, *"bcdef"])), "row 0 .* has no name"),
        (lambda: rows(PATH, ONES.to_frame().assign(y=[*"12345?"])), "column 'y' must hold a"),
        (lambda: rows(PATH, ONES.to_frame(), columns="y"), "no column 'y'"),
        (lambda: rows(path_of(list("abc")), ONES, extra_rows="error"), "'d' is no node"),
        (lambda: spargo.pagerank(path_of(list("abc")), personalize=ONES), "'d' is no node"),
        (
            lambda: spargo.label_propagate(path_of(NODE_SETS[2]), pd.Series(LABELS).iloc[SHUFFLE]),
            "row numbers",
        ),
        (lambda: spargo.attention(PATH.adjacency.t(), *[ONES.to_frame()] * 3), "no names"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_a_bare_mask_beside_a_table_in_another_order_is_refused():
    graph = spargo.Graph(list("abcd"), list("bcda"))
    labels = pd.Series(list("xyxy"), index=list("dcba"))
    with pytest.raises(ValueError, match="bools may follow"):
        spargo.propagate(graph, labels=labels, train=labels.index.isin(["d", "c"]))


def test_old_row_numbers_do_not_outrank_a_column_of_ids():
    graph = spargo.Graph([0, 1, 2], [1, 2, 0])
    table = pd.DataFrame({"user_id": [2, 0, 1], "v": [30.0, 10, 20]}).sort_values("v")
    assert spargo.propagate(graph, table, hops=0).tolist() == [[10], [20], [30]]
    with pytest.raises(ValueError, match="both the index and"):
        spargo.propagate(graph, table.rename(columns={"user_id": "paper"}), hops=0)


def test_a_key_of_text_may_stand_anywhere():
    graph = spargo.Graph(list("abc"), list("bca"))
    table = pd.DataFrame({"v": [3.0, 1, 2], "person": list("cab")})
    assert spargo.propagate(graph, table, hops=0).tolist() == [[1], [2], [3]]


def test_the_flags_for_tables_are_keywords(tmp_path):
    path = tmp_path / "g.csv"
    path.write_text("user,item,lanes,km\n1,2,4,7\n2,NA,4,9\n2,1,4,8\n")
    found = spargo.sssp(path, 1, null_ids="drop", no_bipartite=True)
    assert found.tolist() == [0, 7]
    graph = spargo.Graph([0], [1])
    table = pd.DataFrame({"id": [0, 1], "who": [1, 0], "x": [5.0, 3]})
    table.to_csv(path, index=False)
    for features in table, path:
        found = spargo.propagate(graph, features, hops=0, node_column="who", columns="x")
        assert found.tolist() == [[3], [5]]
