"""What each stored order costs, and what it saves on later jobs. The peer is the plain .spg."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from graphs import Graph, four_graphs, spargo, timed_phases
from measure import Comparison, Settings, race, require_agreement

HOPS, COLUMNS = 4, 64
# METIS needs minutes for the graph with hubs beyond this scale.
LARGEST_SCALE_WITH_HUBS = 17


def result_of(settings: Settings, job: list[object]) -> object:
    path = settings.scratch / "result.npy"
    spargo(settings, *job, "-o", path)
    result = np.load(path)
    path.unlink()
    return result


def compare(
    settings: Settings, work: str, subject: str, job: list[object], stored: dict[str, Path]
) -> Comparison:
    ours, plain = ([job[0], stored[name], *job[1:]] for name in ("ordered", "plain"))
    require_agreement("node order", result_of(settings, ours), result_of(settings, plain), 1e-5)
    one_node = settings.scratch / "one.txt"
    one_node.write_text("0\n")
    output = ["--only", one_node, "-o", settings.scratch / "result.npy"]
    timers = [timed_phases(settings, ["compute"], *each, *output) for each in (ours, plain)]
    return race(settings, work, subject, timers[0], {"node order": timers[1]})


def measure(settings: Settings, graph: Graph, orders: list[str]) -> Iterator[Comparison | str]:
    nodes, features = graph.in_edges.shape[0], settings.scratch / "x.npy"
    np.save(features, np.random.default_rng(0).random((nodes, COLUMNS), dtype=np.float32))
    jobs: dict[str, list[object]] = {
        "PageRank": ["pagerank"],
        f"{HOPS} hops": ["propagate", "--features", features, "--hops", HOPS],
    }
    stored = {name: settings.scratch / f"{name}.spg" for name in ("plain", "ordered")}
    spargo(settings, "convert", graph.stored, stored["plain"], "--unweighted")
    subject = f"{graph.name}, {nodes:,} nodes"
    for order in orders:
        stats = spargo(settings, "convert", stored["plain"], stored["ordered"], "--reorder", order)
        cost = stats["seconds"]["compute"]
        repaid = []
        for name, job in jobs.items():
            row = compare(settings, f"{name}, {order} order", subject, job, stored)
            saved = row.peer_seconds["node order"] - row.seconds
            repaid.append(f"{name} {f'after {cost / saved:.0f} runs' if saved > 0 else 'never'}")
            yield row
        yield f"{order} order of {subject}: {cost:.2f} s, repaid by {' and by '.join(repaid)}"


def run(settings: Settings) -> Iterator[Comparison | str]:
    for graph in four_graphs(settings):
        too_slow = graph.name == "kronecker" and settings.scale > LARGEST_SCALE_WITH_HUBS
        yield from measure(settings, graph, ["degree", "rcm"] + ([] if too_slow else ["metis"]))
    if settings.scale > LARGEST_SCALE_WITH_HUBS:
        folder = settings.scratch / "hubs"
        folder.mkdir()
        smaller = dataclasses.replace(settings, scale=LARGEST_SCALE_WITH_HUBS, scratch=folder)
        yield from measure(smaller, next(four_graphs(smaller)), ["metis"])
