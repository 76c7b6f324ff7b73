"""Partitions, orders and pictures from Python."""

import os
import pickle
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
import spargo

SPARGO = os.environ.get("SPARGO", "spargo")
HAS_METIS = "metis       usable" in subprocess.check_output([SPARGO, "backends"], text=True)
needs_metis = pytest.mark.skipif(not HAS_METIS, reason="METIS is not installed")
EDGES = np.random.default_rng(0).integers(0, 200, (2, 900))


def labels(path):
    return [each.text for each in ElementTree.parse(path).iter() if each.tag.endswith("}text")]


@needs_metis
def test_partition_is_the_commands(tmp_path):
    spargo.save(spargo.Graph(EDGES), path := tmp_path / "g.spg")
    stats = {}
    parts = spargo.partition(EDGES, 3, balance="edges", seed=4, stats=stats).numpy()
    flags = ["--parts", "3", "--balance", "edges", "--seed", "4"]
    lines = subprocess.check_output([SPARGO, "partition", path, *flags], text=True).splitlines()
    assert [int(line.split()[1]) for line in lines[1:]] == parts.tolist()
    assert stats["cut"] == len({frozenset(e) for e in EDGES.T if parts[e[0]] != parts[e[1]]})
    with pytest.raises(ValueError, match=r"nodes\|edges"):
        spargo.partition(EDGES, 3, balance="weight")
    with pytest.raises(ValueError, match="at least 1"):
        spargo.partition(EDGES, 0)


@pytest.mark.parametrize(
    "order", ["none", "degree", "rcm", pytest.param("metis", marks=needs_metis)]
)
def test_an_order_does_not_show(order):
    plain = spargo.Graph(
        [(u, "x") for u in EDGES[0].tolist()], [(v, "x") for v in EDGES[1].tolist()]
    )
    features = np.random.default_rng(1).random((plain.num_nodes, 3))
    reordered = spargo.reorder(plain, order)
    for graph in (reordered, pickle.loads(pickle.dumps(reordered))):
        assert graph.nodes == plain.nodes
        assert spargo.equal(graph.adjacency.to_dense(), plain.adjacency.to_dense())
        assert spargo.allclose(spargo.propagate(graph, features), spargo.propagate(plain, features))
        assert list(spargo.pagerank(graph, top=5)) == list(spargo.pagerank(plain, top=5))


def test_plot_takes_graphs_matrices_and_files(tmp_path):
    picture, text = tmp_path / "p.svg", tmp_path / "g.txt"
    text.write_text("a b\nb c\n")
    for subject, flags, size in (
        (text, {}, "3 nodes, 2 edges"),
        (text, {"undirected": True}, "3 nodes, 4 edges"),
        (np.array([[0, 1], [1, 4]]), {}, "5 nodes, 2 edges"),
        (np.eye(3, 5), {}, "3 × 5, 3 entries"),
        (spargo.eye(4).to_sparse_bsr((2, 2)), {}, "4 × 4, 8 entries"),
    ):
        spargo.plot(subject, picture, title="<T>", **flags)
        assert {"<T>", size} <= set(labels(picture))
    with pytest.raises(ValueError, match="only a matrix"):
        spargo.plot(np.ones((2, 2, 2)), picture)


def test_a_ranking_is_drawn_highest_first_with_its_names_as_text(tmp_path):
    picture = tmp_path / "p.svg"
    spargo.plot_ranking({"<b>&": 2, "bell\a": 3, "x" * 5000: 1}, picture, label="votes")
    shown = labels(picture)
    assert shown.index("bell\ufffd") < shown.index("<b>&")
    assert "votes" in shown
    assert max(map(len, shown)) < 50

    graph = spargo.Graph(["a", "b"], ["c", "c"])
    spargo.plot_ranking(spargo.pagerank(graph), picture, graph=graph, top=2)
    assert [name for name in labels(picture) if name in "abc"] == ["c", "a"]
    spargo.plot_ranking({"&" * 900 + str(i): i for i in range(1000)}, picture)
    assert picture.stat().st_size < 150_000
