"""Counts spargo-mpi's memory and traffic as ranks grow, with and without METIS's order.

These are counts and not timings, so the ranks may outnumber the cores of one machine. The
environment's OMPI_MCA_* settings reach mpirun.
"""

import argparse
import json
import math
import subprocess
import tempfile
from pathlib import Path
from typing import Any

GRAPHS = "communities", "kronecker", "grid"
HEADINGS = "Graph", "Job", "Order", "Ranks", "Peak MB", "Sent MB", "All sent", "In products"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--graphs", nargs="+", choices=GRAPHS, default=GRAPHS)
    parser.add_argument("--scale", type=int, default=18, help="about 2**SCALE nodes")
    parser.add_argument("--columns", type=int, default=32)
    parser.add_argument("--ranks", type=int, nargs="+", default=[1, 2, 4, 8])
    return parser.parse_args()


def run(*words: object) -> None:
    subprocess.run([*map(str, words), "--quiet"], check=True)


def measure(build: Path, scratch: Path, ranks: int, *job: object) -> list[Any]:
    """What each rank held and sent."""
    stats = scratch / "stats.json"
    launcher = ["mpirun", "--oversubscribe", "-n", ranks, build / "spargo-mpi"]
    run(*launcher, *job, "-o", scratch / "y.npy", "--stats", stats)
    return list(json.loads(stats.read_text())["ranks"])


def megabytes(ranks: list[Any]) -> list[str]:
    """The highest peak and traffic of any rank, and then sums over all of them."""
    counts = [
        max(rank["peak_bytes"] for rank in ranks),
        max(rank["sent_bytes"] for rank in ranks),
        sum(rank["sent_bytes"] for rank in ranks),
        sum(rank["product_bytes"] for rank in ranks),
    ]
    return [f"{count / 1e6:.1f}" for count in counts]


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    arguments = parse_arguments()
    build, spargo = arguments.build, arguments.build / "spargo"
    side = math.isqrt(2**arguments.scale)
    graphs = {
        "communities": (2**arguments.scale, "--nodes", 2**arguments.scale),
        "kronecker": (2**arguments.scale, "--scale", arguments.scale),
        "grid": (side * side, "--rows", side),
    }
    print_row(*HEADINGS)
    print_row(*["---"] * len(HEADINGS))
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        features = scratch / "x.npy"
        stored = {"as made": scratch / "g.spg", "metis": scratch / "ordered.spg"}
        jobs: dict[str, list[object]] = {
            "propagate": ["--features", features, "--hops", 2],
            "pagerank": [],
        }
        for name in arguments.graphs:
            nodes, *flags = graphs[name]
            shape = ["--nodes", nodes, "--columns", arguments.columns]
            run(spargo, "generate", "features", *shape, "-o", features)
            run(spargo, "generate", name, *flags, "-o", stored["as made"])
            run(spargo, "convert", stored["as made"], stored["metis"], "--reorder", "metis")
            for job, job_flags in jobs.items():
                for order, graph in stored.items():
                    for ranks in arguments.ranks:
                        usage = measure(build, scratch, ranks, job, graph, *job_flags)
                        print_row(name, job, order, ranks, *megabytes(usage))


if __name__ == "__main__":
    main()
