"""Personalised PageRank, and the building blocks of graph neural networks."""

from ._attention import attention, edge_softmax
from ._personal import personalized_pagerank
from ._propagator import Propagator
from ._subgraphs import k_hop_subgraph, sample_neighbors, subgraph

__all__ = [
    "Propagator",
    "attention",
    "edge_softmax",
    "k_hop_subgraph",
    "personalized_pagerank",
    "sample_neighbors",
    "subgraph",
]
