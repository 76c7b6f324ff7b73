"""Repeated edges, against plain loops over the rows of the file."""

import collections
import math
import random
import re
import statistics

from harness import ROOT, CommandTest, npy

NODES = 12
OPS = {
    "sum": sum,
    "mean": statistics.fmean,
    "min": min,
    "max": max,
    "std": statistics.pstdev,
    "median": statistics.median_low,
}
FEATURES = [node - 4.5 for node in range(NODES)]


def draw_edges(seed):
    rng = random.Random(seed)
    ring = [(u, (u + 1) % NODES, 50 + rng.random()) for u in range(NODES)]
    return ring + [
        (rng.randrange(NODES), rng.randrange(NODES), 9 * rng.random()) for _ in range(150)
    ]


def group(edges):
    groups = collections.defaultdict(list)
    for u, v, weight in edges:
        groups[u, v].append(weight)
    return groups


def mirrored(edges):
    return edges + [(v, u, weight) for u, v, weight in edges if u != v]


def heavier_direction(edges):
    listed = group(edges)
    return [
        (u, v, weight)
        for u, v in group(mirrored(edges))
        for weight in max(listed.get((u, v), []), listed.get((v, u), []), key=sum)
    ]


def distances(edges):
    found = [0] + [math.inf] * (NODES - 1)
    for _ in range(NODES):
        for u, v, length in edges:
            found[v] = min(found[v], found[u] + length)
    return found


class Repeats(CommandTest):
    def setUp(self):
        super().setUp()
        self.listed = draw_edges(1)
        self.put("g.txt", "".join(f"{u} {v} {weight!r}\n" for u, v, weight in self.listed))
        self.put("x.npy", npy("<f8", (NODES, 1), FEATURES))
        self.put("nodes.txt", "".join(f"{node}\n" for node in reversed(range(NODES))))
        self.put("x.csv", "node,x\n" + "".join(f"{i},{x}\n" for i, x in enumerate(FEATURES)))

    def routes(self, flags):
        """The ways in which g.txt with these flags can reach a job."""
        yield f"g.txt {flags}"
        for more in ("", "--reorder degree", "--nodes nodes.txt"):
            self.spargo(f"convert g.txt g.spg {flags} {more}")
            yield "g.spg"
        if "--unweighted" not in flags:
            yield "g.spg --min-weight -1"  # which builds it again
        self.spargo("convert g.spg turned.spg --reverse")
        yield "turned.spg --reverse"
        self.spargo(f"convert - g.spg {flags} --nodes nodes.txt --memory 80M", stdin=self.text())
        yield "g.spg"
        self.spargo("convert g.txt plain.spg")
        yield f"plain.spg {flags}"

    def text(self):
        return (self.folder / "g.txt").read_bytes()

    def assert_messages(self, graph, messages, more=""):
        rows = self.rows(f"aggregate {graph} --features x.csv --op {','.join(OPS)} {more}")
        for node in range(NODES):
            arriving = [weight * FEATURES[u] for u, v, weight in messages if v == node]
            for found, (name, op) in zip(rows[str(node)], OPS.items(), strict=True):
                self.assertAlmostEqual(found, op(arriving), 3, f"{name} of {graph}")

    def assert_lengths(self, graph, edges):
        rows = self.rows(f"sssp {graph} --source 0")
        self.assertEqual([rows[str(node)][0] for node in range(NODES)], distances(edges), graph)

    def check(self, flags, messages, lengths):
        for graph in self.routes(flags):
            self.assert_messages(graph, messages)
            self.assert_lengths(graph, lengths)

    def test_directed(self):
        self.check("", self.listed, self.listed)
        turned = [(v, u, weight) for u, v, weight in self.listed]
        self.check("--reverse", turned, turned)

    def test_undirected_takes_the_heavier_direction_and_the_shortest_edge(self):
        self.check("--undirected", heavier_direction(self.listed), mirrored(self.listed))

    def test_keep_takes_both_directions_too(self):
        self.check("--undirected --duplicates keep", mirrored(self.listed), mirrored(self.listed))

    def test_keep_counts_unweighted_repeats(self):
        ones = [(u, v, 1) for u, v, _ in self.listed]
        self.check("--unweighted --duplicates keep", ones, ones)
        self.check("--unweighted --duplicates keep --undirected", mirrored(ones), mirrored(ones))
        once = list(set(ones))
        self.check("--unweighted", once, once)

    def test_a_merge_that_was_asked_for_holds_for_every_job(self):
        summed = [(u, v, sum(weights)) for (u, v), weights in group(self.listed).items()]
        self.check("--duplicates sum", summed, summed)
        self.check("--duplicates sum --undirected", heavier_direction(summed), mirrored(summed))
        shortest = [(u, v, min(weights)) for (u, v), weights in group(self.listed).items()]
        for graph in self.routes("--undirected --symmetrize max"):
            self.assert_lengths(graph, heavier_direction(shortest))

    def test_pagerank_and_propagation_add_the_weights(self):
        for job in ("pagerank {}", "propagate {} --features x.npy"):
            self.assertEqual(
                self.rows(job.format("g.txt")), self.rows(job.format("g.txt --duplicates sum"))
            )

    def test_repeats_in_a_matrix_are_one_message(self):
        self.put("m.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 10\n1 2 30\n")
        self.put("one.csv", "node,x\n1,1\n2,1\n")
        self.spargo("convert m.mtx m.spg")
        for graph in ("m.mtx", "m.spg", "m.spg --min-weight 0"):
            self.assertEqual(self.rows(f"aggregate {graph} --features one.csv --op max")["2"], [40])
            self.assertEqual(self.rows(f"sssp {graph} --source 1")["2"], [10])

    def test_an_edge_list_is_written_with_its_repeats(self):
        lines = self.spargo("convert g.txt -").splitlines()[1:]
        written = [(int(u), int(v), float(weight)) for u, v, weight in map(str.split, lines)]
        self.assertEqual(group(written), group(self.listed))
        self.spargo("convert g.txt index.npy --unweighted --duplicates keep")
        ones = [(u, v, 1) for u, v, _ in self.listed]
        self.assert_messages("index.npy --duplicates keep", ones)

    def test_unweighted_repeats_that_count_survive_an_edge_list(self):
        self.spargo("convert g.txt kept.csv --unweighted --duplicates keep")
        self.assert_messages("kept.csv", [(u, v, 1) for u, v, _ in self.listed])

    def test_sums_of_finite_weights_that_overflow_are_refused(self):
        self.refused("degree -", "overflow", stdin=b"from to w\na b 1e308\na b 1e308\n")
        self.refused("sssp - --source a", "overflow", stdin=b"from to w\na b 1e308\nb c 1e308\n")

    def test_another_back_end_gives_the_same_messages(self):
        if not re.search("graphblas +usable", self.spargo("backends")):
            self.skipTest("GraphBLAS is not installed")
        self.assert_messages("g.txt", self.listed, "--backend graphblas")

    def test_a_file_without_repeats_is_stored_without_a_table(self):
        self.put("once.txt", "0 1 2\n1 0 2\n1 2 3\n")
        self.spargo("convert once.txt default.spg --undirected")
        self.spargo("convert once.txt merged.spg --undirected --duplicates sum --symmetrize max")
        stored = [(self.folder / name).read_bytes() for name in ("default.spg", "merged.spg")]
        self.assertEqual(*stored)

    def test_the_stored_sample_of_version_2(self):
        sample = ROOT / "tests/io/data/version-2.spg"
        self.assertEqual(self.rows(f"sssp {sample} --source a"), {"a": [0], "b": [13], "c": [90]})
        self.put("one.csv", "node,x\na,1\nb,1\nc,1\n")
        rows = self.rows(f"aggregate {sample} --features one.csv --op min,sum")
        self.assertEqual(rows, {"a": [13, 35], "b": [13, 112], "c": [77, 77]})
        rows = self.rows(f"aggregate {sample} --edge-features fee --op sum")
        self.assertEqual(rows, {"a": [57], "b": [365], "c": [308]})
        timed = self.spargo(f"aggregate {sample} --at-edges source --op count")
        self.assertEqual(timed.splitlines()[-1].split("\t")[-1], "2")
