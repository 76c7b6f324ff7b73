"""The files and the objects of NetworkX, igraph and PyTorch Geometric."""

import os
import subprocess

import igraph
import networkx as nx
import numpy as np
import pytest
import spargo
import torch
from torch_geometric.data import Data

NAMES = ["a & b", '"quoted"', "<é>", "tab\there", "two\nlines", " padded ", "007", "]]>", "🙂"]


def edges_of(graph):
    cells = np.asarray(graph.adjacency.to_dense())
    return {(graph.nodes[u], graph.nodes[v]): cells[u, v] for u, v in np.argwhere(cells)}


def drawn(names, is_directed):
    graph = nx.gnm_random_graph(len(names) - 1, 14, seed=1, directed=is_directed)
    graph.add_edge(2, 2)
    graph.add_node(len(names) - 1)
    for number, (_, _, data) in enumerate(graph.edges(data=True)):
        data.update(weight=number + 0.5, km=2 * number + 1)
    return nx.relabel_nodes(graph, dict(enumerate(names)))


@pytest.mark.parametrize("is_directed", [False, True])
@pytest.mark.parametrize("write", [nx.write_graphml, nx.write_gml, nx.write_pajek])
def test_files_of_networkx(tmp_path, write, is_directed):
    names = [f"node é{i}" for i in range(9)] if write is nx.write_pajek else NAMES
    graph, path = drawn(names, is_directed), tmp_path / "unnamed"
    write(graph, path)
    assert spargo.read_graph(path).nodes == tuple(graph)
    assert edges_of(spargo.read_graph(path)) == edges_of(spargo.Graph(graph))
    if write is not nx.write_pajek:
        lengths = spargo.Graph(graph, weights="km")
        assert edges_of(spargo.read_graph(path, weight_column="km")) == edges_of(lengths)
        assert spargo.sssp(path, names[0]).tolist() == spargo.sssp(lengths, names[0]).tolist()


@pytest.mark.parametrize("is_directed", [False, True])
@pytest.mark.parametrize("kind", ["graphml", "gml", "pajek"])
def test_files_and_objects_of_igraph(tmp_path, kind, is_directed):
    graph = drawn([f"a & {i}" for i in range(9)], is_directed)
    other = igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")
    other.write(str(tmp_path / "unnamed"), kind)
    for ours in (spargo.read_graph(tmp_path / "unnamed"), spargo.Graph(other)):
        assert (ours.nodes, edges_of(ours)) == (tuple(graph), edges_of(spargo.Graph(graph)))


def test_parallel_edges_of_igraph_count():
    graph = igraph.Graph(4, [(0, 1), (0, 1), (0, 2), (2, 0)], directed=True)
    assert spargo.pagerank(graph).tolist() == pytest.approx(graph.pagerank(), abs=1e-6)


def test_data_of_pytorch_geometric():
    data = Data(x=torch.ones(4, 2), edge_index=torch.tensor([[0, 1], [1, 2]]))
    assert spargo.Graph(data).num_nodes == 4
    data.edge_weight, data.edge_attr = torch.tensor([2.0, 3.0]), torch.tensor([[5.0], [7.0]])
    assert edges_of(spargo.Graph(data)) == {(0, 1): 2, (1, 2): 3}
    assert edges_of(spargo.Graph(data, weights="edge_attr")) == {(0, 1): 5, (1, 2): 7}


@pytest.mark.parametrize("is_directed", [False, True])
def test_our_graphml_opens_in_both(tmp_path, is_directed):
    graph, stored, path = drawn(NAMES, is_directed), tmp_path / "g.spg", tmp_path / "g.graphml"
    spargo.save(spargo.Graph(graph), stored)
    rows = 'who,zip,"a<b",n,ok\n007,02134,1.5,NA,True\n<é>,10001,2,7,false\n'
    (tmp_path / "nodes.csv").write_text(rows)
    flags = ["--attributes", tmp_path / "nodes.csv"]
    subprocess.run([os.environ["SPARGO"], "convert", stored, path, *flags], check=True)
    expected = edges_of(spargo.Graph(graph))
    first, second = nx.read_graphml(path), igraph.Graph.Read_GraphML(str(path))
    assert first.is_directed() == second.is_directed() == is_directed
    assert first.number_of_edges() == second.ecount() == graph.number_of_edges()
    for theirs in (spargo.Graph(first), spargo.Graph(second), spargo.read_graph(path)):
        assert (theirs.nodes, edges_of(theirs)) == (tuple(graph), expected)
    assert first.nodes["007"] == {"name": "007", "zip": "02134", "a<b": 1.5, "ok": True}
    assert second.vs.find("<é>")["n"] == 7
