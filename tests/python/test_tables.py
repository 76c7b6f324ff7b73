"""Columnar tables, in files and in memory, against the same rows as text."""

import datetime
import decimal
import os
import shlex
import subprocess
import sys
import uuid
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import spargo
from pyarrow import feather

SPARGO = Path(os.environ["SPARGO"])
READS_COLUMNS = any(
    SPARGO.with_name(name).exists() for name in ("spargo_arrow.so", "spargo-python")
)
COMMAND = [SPARGO] if READS_COLUMNS else [sys.executable, "-m", "spargo"]

SOURCES, TARGETS, WEIGHTS = [3, 1, 2, 3, 9], [1, 2, 3, 2, 3], [1.5, 2, 4, 8, 0.25]
EDGES = dict(zip(zip(SOURCES, TARGETS, strict=True), WEIGHTS, strict=True))
LIBRARIES = {
    "pyarrow": lambda table: table,
    "reader": lambda table: table.to_reader(max_chunksize=2),
    "pandas": lambda table: table.to_pandas(),
    "polars": pl.DataFrame,
    "duckdb": lambda table: duckdb.connect().from_arrow(table),
}


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(line, status=0, stdin=b""):
    done = subprocess.run([*COMMAND, *shlex.split(line)], capture_output=True, input=stdin)
    assert done.returncode == status, done.stderr
    return (done.stderr if status else done.stdout).decode()


def edges_of(graph):
    cells = np.asarray(graph.adjacency.to_dense())
    return {(graph.nodes[u], graph.nodes[v]): cells[u, v] for u, v in np.argwhere(cells)}


def edge_table(ids=None, **more):
    ends = {"source": pa.array(SOURCES), "target": pa.array(TARGETS)}
    ends = {name: column.cast(ids) if ids else column for name, column in ends.items()}
    return pa.table({**ends, "weight": WEIGHTS, **more})


def write(table, path):
    if path.endswith(".parquet"):
        pq.write_table(table, path, row_group_size=2)
    elif path.endswith(".arrows"):
        with pa.ipc.new_stream(path, table.schema) as writer:
            writer.write_table(table, 2)
    else:
        feather.write_feather(table, path, chunksize=2)
    return path


NUMBERS = [
    *(pa.type_for_alias(f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)),
    pa.float32(),
    pa.float64(),
    pa.decimal128(38, 0),
]
STRINGS = [pa.string(), pa.large_string(), pa.binary()]


@pytest.mark.parametrize("kind", NUMBERS + STRINGS, ids=str)
def test_ids_come_back_in_their_type(kind):
    table = edge_table(pa.string() if kind in STRINGS else None)
    table = table.cast(pa.schema({"source": kind, "target": kind, "weight": pa.float64()}))
    command(f"components {write(table, 'g.parquet')} -o groups.parquet")
    command("convert g.parquet g.spg")
    command("pagerank g.spg --top 3 -o ranks.arrow")
    for result in (pq.read_table("groups.parquet"), feather.read_table("ranks.arrow")):
        assert result["node"].type == kind
        assert set(result["node"].to_pylist()) <= set(table["source"].to_pylist())
    assert pq.read_table("groups.parquet")["component"].type == kind
    assert pa.table(spargo.pagerank(table, as_table=True))["node"].type == kind


@pytest.mark.parametrize("path", ["g.parquet", "g.arrow", "g.arrows"])
def test_each_format_gives_what_text_gives(path):
    edge_table().to_pandas().to_csv("g.csv", index=False)
    Path(write(edge_table(), path)).rename("unnamed")
    assert command("pagerank unnamed") == command("pagerank g.csv")
    assert edges_of(spargo.read_graph("unnamed")) == EDGES


@pytest.mark.parametrize("library", LIBRARIES)
def test_columns_are_chosen_as_in_a_file(library):
    times = [datetime.datetime(2024, 5, day) for day in range(1, 6)]
    columns = {"trip_id": range(901, 906), "at": times, "to_stop": TARGETS, "from_stop": SOURCES}
    table = pa.table({**columns, "km": WEIGHTS, "tags": [["a"]] * 5})
    make = LIBRARIES[library]
    assert edges_of(spargo.Graph(make(table))) == dict.fromkeys(EDGES, 1)
    assert edges_of(spargo.Graph(make(table), weight_column="km")) == EDGES
    assert spargo.sssp(make(table), 9).tolist() == [1.75, 3.75, 0.25, 0]


@pytest.mark.parametrize(
    "encode",
    [
        lambda names: names.cast(pa.string_view()),
        lambda names: names.dictionary_encode(),
        lambda names: names.dictionary_encode().cast(pa.dictionary(pa.uint16(), pa.large_string())),
    ],
)
def test_string_layouts_with_chunks_offsets_and_nulls(encode):
    draw = np.random.default_rng(1)
    words = np.array([None, "007", "7", "7.0", " é ", *(f"a name, number {i}" for i in range(300))])
    ends = draw.choice(words, (2, 50_000))
    columns = [encode(pa.array(end, pa.string())) for end in ends]
    whole = pa.table(columns, ["source", "target"])
    table = pa.concat_tables([whole.slice(3, 10), whole.slice(13, 0), whole.slice(13)])
    pairs = [pair for pair in zip(*ends[:, 3:], strict=True) if None not in pair]
    graph = spargo.Graph(table, null_ids="drop")
    assert graph.nodes == tuple(dict.fromkeys(end for pair in pairs for end in pair))
    assert edges_of(graph) == dict.fromkeys(pairs, 1)


def test_large_and_late_ids():
    sources = np.arange(100_000, dtype=np.uint64)
    sources[-1] = 2**64 - 1
    graph = spargo.Graph(pa.table({"source": sources, "target": sources // 2}))
    assert graph.nodes == (*range(99_999), 2**63 - 1, 2**64 - 1)
    assert pa.table(spargo.degree(graph, as_table=True))["node"][-1].as_py() == 2**64 - 1
    with pytest.raises(ValueError, match="row 2: the id .* has lost digits"):
        spargo.Graph(pa.table({"source": [1.0, 2.0**60], "target": [2.0, 3.0]}))


@pytest.mark.parametrize(
    "weights",
    [
        pa.array(np.array(WEIGHTS, np.float16)),
        pa.array(list(map(str, WEIGHTS))),
        pa.array([datetime.timedelta(seconds=weight) for weight in WEIGHTS]),
        *(
            pa.array(list(map(decimal.Decimal, WEIGHTS)), kind)
            for kind in (pa.decimal32(5, 2), pa.decimal128(20, 10), pa.decimal256(76, 45))
        ),
    ],
    ids=lambda weights: str(weights.type),
)
def test_weights_of_any_type(weights):
    assert edges_of(spargo.Graph(edge_table().set_column(2, "weight", weights))) == EDGES


def test_uuids_join_back():
    ids = pa.array([uuid.UUID(int=7**40 + i).bytes for i in range(10)], pa.uuid())
    write(pa.table({"src": ids.take(SOURCES), "dst": ids.take(TARGETS)}), "g.parquet")
    write(pa.table({"page": ids, "title": list("abcdefghij")}), "pages.parquet")
    command("pagerank g.parquet --nodes pages.parquet -o ranks.parquet")
    joined = "select title from 'ranks.parquet' join 'pages.parquet' on node = page"
    assert duckdb.sql(f"{joined} order by pagerank desc").fetchall()[0] == ("d",)
    assert len(duckdb.sql(joined)) == 10
    assert str(uuid.UUID(int=7**40 + 3)) in command("pagerank g.parquet --top 1")


def test_a_pandas_index_is_a_column_only_if_named_or_asked_for():
    frame = pd.DataFrame({"a": SOURCES, "b": TARGETS}, index=[50, 40, 10, 20, 35])
    frame.to_parquet("g.parquet")
    for graph in (spargo.Graph(frame), spargo.read_graph("g.parquet")):
        assert edges_of(graph) == dict.fromkeys(EDGES, 1)
    assert (50, 1) in edges_of(spargo.Graph(frame, source_column="index", target_column="b"))
    assert edges_of(spargo.Graph(edge_table().to_pandas().set_index("source"))) == EDGES


def test_two_columns_of_strings():
    frame = pd.DataFrame({"a": ["3", "NA", "1"], "b": ["1", "3", "3"], "w": [1, 2, 3]})
    expected = {("3", "1"): 1, ("NA", "3"): 2, ("1", "3"): 3}
    for table in (frame, frame.astype({"a": "category"}), pl.DataFrame(frame), pa.table(frame)):
        graph = spargo.Graph(table["a"], table["b"], table["w"])
        assert (graph.nodes, edges_of(graph)) == (("3", "1", "NA"), expected)


NODE_TABLE = pa.table(
    {
        "age": pa.array([30, 90, 10, 20], pa.uint8()),
        "user_id": [3, 9, 1, 2],
        "vector": pa.array([[3, 4], [9, 10], [1, 2], [2, 3]], pa.list_(pa.float32())),
        "fixed": pa.array([[3], [9], [1], [2]], pa.list_(pa.int16(), 1)),
        "active": [True, False, False, True],
        "place": [{"x": 1}] * 4,
        "title": ["c", "i", "a", "b"],
        "label": ["1", None, "2", "1"],
    }
)
FEATURES = [[10, 1, 2, 1, 0], [20, 2, 3, 2, 1], [30, 3, 4, 3, 1], [90, 9, 10, 9, 0]]


@pytest.mark.parametrize("library", [*LIBRARIES, "file"])
def test_every_argument_takes_a_table(library):
    make = LIBRARIES.get(library, lambda table: write(table, f"{id(table)}.parquet"))
    graph, nodes = spargo.Graph(edge_table()), NODE_TABLE.select(["title", "user_id"])
    result = spargo.propagate(graph, make(NODE_TABLE), hops=0, as_table=True)
    assert result.columns == ["node", "age", "vector_0", "vector_1", "fixed", "active"]
    assert result.to_pandas().drop(columns="node").to_numpy().tolist() == FEATURES
    known = nodes.slice(0, 3)
    found = spargo.label_propagate(graph, labels=make(NODE_TABLE), train=make(known))
    assert found.classes == ("1", "2")
    assert spargo.Graph(edge_table(), nodes=make(nodes)).nodes == (3, 9, 1, 2)
    shown = spargo.degree(graph, names=make(nodes), only=make(known), as_table=True)
    assert shown["node"].tolist() == ["c", "i", "a"]
    restart = pa.table({"node": [9], "weight": [2.0]})
    ranks = spargo.pagerank(graph, personalize=make(restart))
    assert ranks.tolist() == spargo.pagerank(graph, source=9).tolist()
    best = spargo.personalized_pagerank(graph, make(known), top=1, as_table=True)
    assert best["source"].tolist() == [3, 9, 1]


def test_features_by_an_index_or_by_position():
    graph = spargo.Graph(edge_table())
    frame = NODE_TABLE.select(["user_id", "age", "vector"]).to_pandas().set_index("user_id")
    frame.rename_axis(None).to_parquet("x.parquet")
    expected = [row[:3] for row in FEATURES]
    for features in (frame, "x.parquet"):
        assert spargo.propagate(graph, features, hops=0).tolist() == expected


def test_only_the_columns_in_use_are_decoded():
    table = edge_table(blob=[[index] * 50 for index in range(5)])
    pq.write_table(table, "g.parquet")
    blob = pq.read_metadata("g.parquet").row_group(0).column(3)
    with Path("g.parquet").open("r+b") as file:
        file.seek(blob.dictionary_page_offset)
        file.write(b"\xff" * blob.total_compressed_size)
    assert edges_of(spargo.read_graph("g.parquet")) == EDGES
    assert command("convert g.parquet -").count("\n") == 6
    assert "cannot be decoded" in command("propagate g.parquet --features g.parquet", 1)


def test_parts():
    Path("edges/day=2").mkdir(parents=True)
    write(edge_table(pa.int32()).slice(0, 2), "edges/part-9.parquet")
    write(edge_table().slice(0, 0), "edges/part-10.parquet")
    write(edge_table().slice(2), "edges/day=2/part-0.parquet")
    Path("edges/_SUCCESS").touch()
    Path("edges/.part-9.parquet.crc").write_text("crc")
    assert edges_of(spargo.read_graph("edges")) == EDGES
    assert len(edges_of(spargo.read_graph("edges/*.parquet"))) == 2
    assert "is an input too" in command("pagerank edges -o edges/part-10.parquet", 1)
    write(pa.table({"source": [1, 2], "target": [2, None], "weight": [1, 1]}), "edges/z.parquet")
    assert 'edges/z.parquet, row 2: in column "target"' in command("pagerank edges", 1)
    for other, words in [
        (edge_table(pa.string()), '"source" holds numbers and text'),
        (edge_table().select([1, 0, 2]), 'column 1 is "source" and "target"'),
        (edge_table(extra=SOURCES), "they have 3 and 4 columns"),
    ]:
        write(other, "edges/z.parquet")
        message = command("pagerank edges", 1)
        assert "part-0.parquet and edges/z.parquet differ" in message and words in message


def test_refusals_name_the_place():
    write(edge_table(at=[{"x": 1}] * 5), "g.parquet")
    message = command("pagerank g.parquet --weight-column at", 1)
    assert 'g.parquet, row 1: column "at" holds structs' in message
    whole = Path("g.parquet").read_bytes()
    assert "from a pipe" in command("pagerank -", 1, whole)
    Path("cut.parquet").write_bytes(whole[:-20])
    assert "cut.parquet: the file cannot be decoded" in command("pagerank cut.parquet", 1)
    gap = edge_table().set_column(2, "weight", pa.array([1, 2, None, 4, 5]))
    with pytest.raises(ValueError, match='row 3: in column "weight", the weight "" is missing'):
        spargo.Graph(gap)
    uneven = pa.table({"node": [1, 2, 3, 9], "v": [[1, 2], [1, 2], [1], [1, 2]]})
    with pytest.raises(ValueError, match='row 3: the list in column "v" has 1 numbers'):
        spargo.propagate(edge_table(), uneven)


def test_a_graph_is_written_as_a_typed_edge_list():
    spargo.save(spargo.Graph(edge_table(pa.int16())), "g.parquet")
    assert pq.read_schema("g.parquet") == edge_table(pa.int16()).schema
    assert edges_of(spargo.read_graph("g.parquet")) == EDGES


def test_a_table_has_the_columns_of_the_command():
    Path("g.csv").write_text("source,target\n=1+1,007\n007,<b>\n<b>,=1+1\n007,=1+1\n")
    Path("labels.csv").write_text("node,label\n007,x\n")
    for name, keywords, flags in [
        ("pagerank", {"top": 2}, "--top 2"),
        ("components", {}, ""),
        ("degree", {}, ""),
        ("label_propagate", {"labels": "labels.csv"}, "--labels labels.csv"),
        (
            "aggregate",
            {"labels": "labels.csv", "op": "sum,max"},
            "--labels labels.csv --op sum,max",
        ),
    ]:
        table = getattr(spargo, name)("g.csv", as_table=True, **keywords)
        spargo.save(table, "saved.tsv")
        assert Path("saved.tsv").read_text() == command(f"{name.replace('_', '-')} g.csv {flags}")
        assert table.to_polars().to_dict(as_series=False) == table.to_dict()
        assert table.to_pandas().to_dict("list") == table.to_dict()
    assert "&lt;b&gt;" in table._repr_html_() and "=1+1" in repr(table)
    assert duckdb.from_arrow(table).fetchall()[1][0] == "007"
    facts = spargo.info("g.csv", as_table=True).to_dict()
    assert facts["value"][facts["fact"].index("edges")] == 4


def test_a_named_index_comes_first():
    frame = pd.DataFrame({"page": SOURCES, "link": TARGETS, "n": WEIGHTS})
    for indexed in (frame.set_index("page"), frame.groupby(["page", "link"]).sum()):
        indexed.to_parquet("g.parquet")
        for table in (indexed, pa.table(indexed)):
            assert edges_of(spargo.Graph(table)) == EDGES
        assert edges_of(spargo.read_graph("g.parquet")) == EDGES


def test_parts_of_pandas_with_and_without_an_index():
    frame = edge_table().to_pandas()
    frame.iloc[:2].to_parquet("part-0.parquet")
    frame.iloc[[4, 2, 3]].to_parquet("part-1.parquet")
    assert edges_of(spargo.read_graph("part-*")) == EDGES


@pytest.mark.parametrize("key", ["source", "weight"])
def test_a_column_that_only_the_folders_hold(key):
    pq.write_to_dataset(edge_table(), "edges", [key])
    assert f'"{key}" may be needed' in command("pagerank edges", 1)
