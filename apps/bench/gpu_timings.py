"""The jobs on a GPU, beside torch.sparse. Each is timed from host arrays to a host result."""

import functools
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import spargo
import torch
from measure import Settings, race, require_agreement, timed

COLUMNS, HOPS, RESTART = 64, 10, 0.1
DAMPING, TOLERANCE = 0.85, 1e-6
SPEED_AIM, BANDWIDTH_AIM = 1.5, 0.6


def sum_of_rows(matrix: Any) -> Any:
    return matrix @ torch.ones(matrix.shape[1], dtype=matrix.dtype, device=matrix.device)


def torch_appnp(in_edges: Any, features: Any) -> Any:
    """With A + I, and the normalisation folded into the values once."""
    a, x = in_edges.cuda(), features.cuda()
    scales = (sum_of_rows(a) + 1).rsqrt()
    offsets, columns = a.crow_indices(), a.col_indices()
    values = scales.repeat_interleave(offsets.diff()) * scales[columns]
    s = torch.sparse_csr_tensor(offsets, columns, values, a.shape)
    loops, restart, h = scales.square()[:, None] * (1 - RESTART), RESTART * x, x
    for _ in range(HOPS):
        h = torch.addmm(torch.addcmul(restart, loops, h), s, h, alpha=1 - RESTART)
    return h.cpu()


def torch_pagerank(in_edges: Any) -> Any:
    """Power iteration, to the same proved bound."""
    a = in_edges.cuda().double()
    nodes = a.shape[0]
    degrees = torch.bincount(a.col_indices(), minlength=nodes).double()
    dangling, inverses = (degrees == 0).double(), 1 / degrees.clamp(min=1)
    ranks = torch.full_like(degrees, 1 / nodes)
    while True:
        restart = (DAMPING * ranks.dot(dangling) + 1 - DAMPING) / nodes
        ranks, before = DAMPING * (a @ (ranks * inverses)) + restart, ranks
        if (ranks - before).abs().sum() * DAMPING / (1 - DAMPING) <= TOLERANCE:
            return ranks.cpu()


def best_seconds(settings: Settings, work: Callable[[], object]) -> float:
    return min(timed(work)() for _ in range(settings.repeats))


def copy_bandwidth(settings: Settings) -> float:
    """Bytes read and written in a second."""
    source, target = torch.zeros(2, 1 << 26, device="cuda")
    copies = 20

    def copy() -> None:
        for _ in range(copies):
            target.copy_(source)
        torch.cuda.synchronize()

    return float(2 * copies * source.nbytes / best_seconds(settings, copy))


def spmv_bandwidth(settings: Settings, graph: spargo.Graph) -> float:
    """The bytes of A, x and y over the time that one more hop adds to a job."""
    zeros, hops = spargo.zeros(graph.num_nodes), 500

    def seconds(count: int) -> float:
        return best_seconds(
            settings,
            lambda: spargo.propagate(graph, zeros, hops=count, norm="none", add_loops="none"),
        )

    bytes_a_hop = 8 * graph.num_edges + 12 * graph.num_nodes
    return bytes_a_hop * hops / (seconds(hops + 2) - seconds(2))


def compare(settings: Settings, name: str, graph: spargo.Graph, peak: float) -> None:
    in_edges = graph.adjacency.t().float().to_torch()
    features = torch.rand(graph.num_nodes, COLUMNS)
    jobs: dict[str, tuple[Callable[[], Any], Callable[[], Any]]] = {
        "APPNP": (
            lambda: spargo.propagate(
                graph, features, method="appnp", hops=HOPS, restart=RESTART, add_loops="all"
            ),
            functools.partial(torch_appnp, in_edges, features),
        ),
        "PageRank": (
            lambda: spargo.pagerank(graph, damping=DAMPING, tol=TOLERANCE),
            functools.partial(torch_pagerank, in_edges),
        ),
    }
    for work, (ours, theirs) in jobs.items():
        require_agreement("torch.sparse", ours(), theirs(), 1e-4)
        result = race(settings, work, name, timed(ours), {"torch.sparse": timed(theirs)})
        print(
            f"{name:12} {work:9} {result.seconds:.4f} s, {result.ratio:.2f} times the speed of "
            f"torch.sparse (the aim is {SPEED_AIM})"
        )
    share = spmv_bandwidth(settings, graph) / peak
    print(f"{name:12} SpMV      {share:.0%} of the copy bandwidth (the aim is {BANDWIDTH_AIM:.0%})")


def report(build: Path, scale: int) -> None:
    if not torch.cuda.is_available():
        raise SystemExit("The checks passed, but nothing was timed: this PyTorch has no CUDA")
    spargo.set_backend("cuda")
    sizes = {
        "kronecker": ["--scale", scale],
        "communities": ["--nodes", 2**scale],
        "grid": ["--rows", 2 ** (scale // 2)],
    }
    with tempfile.TemporaryDirectory() as scratch:
        settings = Settings(build, Path(scratch), spargo.get_num_threads(), 5, scale)
        peak = copy_bandwidth(settings)
        print(f"{torch.cuda.get_device_name()} copies {peak / 1e9:.0f} GB/s")
        for name, flags in sizes.items():
            stored = settings.scratch / f"{name}.spg"
            generate = [build / "spargo", "generate", name, *flags, "-o", stored, "--quiet"]
            subprocess.run([str(word) for word in generate], check=True)
            compare(settings, name, spargo.read_graph(stored), peak)
