"""partition, and convert --reorder."""

import json
import random
import subprocess
import unittest

from harness import SPARGO, CommandTest, npy

HAS_METIS = "metis       usable" in subprocess.check_output([SPARGO, "backends"], text=True)
ORDERS = ["degree", "rcm"] + ["metis"] * HAS_METIS


def random_edges(names, weighted):
    draw = random.Random(len(names))
    ring = zip(names, names[1:] + names[:1], strict=True)
    edges = [*ring, *((draw.choice(names[:9]), draw.choice(names)) for _ in range(70))]
    draw.shuffle(edges)
    return "".join(f"{u} {v} {draw.randint(1, 9) / 4 if weighted else ''}\n" for u, v in edges)


class Reordering(CommandTest):
    """Whatever a plain .spg gives, a reordered one has to."""

    def store(self, names, weighted=True, flags=""):
        self.put("g.txt", random_edges(names, weighted))
        self.spargo(f"convert g.txt plain.spg {flags}")
        for order in ORDERS:
            self.spargo(f"convert g.txt {order}.spg --reorder {order} {flags}")

    def same_text(self, line, *files):
        def outcome(graph):
            printed = self.spargo(line.format(graph))
            return printed, [(self.folder / name).read_bytes() for name in files]

        expected = outcome("plain.spg")
        for order in ORDERS:
            self.assertEqual(outcome(f"{order}.spg"), expected, f"{line} in {order} order")

    def same_numbers(self, line):
        expected = self.rows(line.format("plain.spg"))
        for order in ORDERS:
            found = self.rows(line.format(f"{order}.spg"))
            self.assertIn("reordered", self.messages)
            self.assertEqual(list(found), list(expected), line)
            for node, row in expected.items():
                for ours, theirs in zip(found[node], row, strict=True):
                    self.assertAlmostEqual(ours, theirs, delta=1e-5 * abs(theirs), msg=line)

    def test_jobs_with_keyed_features_and_other_nodes(self):
        for names in ([f"n{i}" for i in range(30)], [str(7 * i) for i in range(30)]):
            self.store(names)
            listed = random.Random(1).sample([*names, "5", "1000"], 32)
            self.put("nodes.txt", "\n".join(listed))
            self.put("only.txt", "\n".join(names[20:5:-3]))
            self.put("names.csv", "".join(f"{name},Name {name}\n" for name in names))
            self.put("w.csv", f"node,weight\n{names[3]},1\n{names[20]},3\n")
            rows = (f"{name},{i + 1},{i * i % 11}\n" for i, name in enumerate(listed))
            self.put("x.csv", "node,a,b\n" + "".join(rows))
            for job in (
                "pagerank {} --tol 1e-9 --top 7 --names names.csv",
                "pagerank {} --tol 1e-9 --nodes nodes.txt --personalize w.csv",
                f"pagerank {{}} --tol 1e-9 --source {names[4]} --only only.txt",
                "propagate {} --features x.csv --method sign",
                "propagate {} --features x.csv --method appnp --norm walk --extra-rows drop",
                "aggregate {} --features x.csv --op mean,max,median --nodes nodes.txt",
            ):
                self.same_numbers(job)
            self.same_text("degree {} --nodes nodes.txt")
            self.same_text("degree {} --top 12")

    def test_discrete_results(self):
        self.store([f"n{i}" for i in range(60)])
        jobs = ["bfs {} --source n7", "sssp {} --source n7", "components {} --strong"]
        jobs += ["communities {}", "clustering-coefficient {}"]
        for job in jobs + ["partition {} --parts 4 --minimize weight"] * HAS_METIS:
            self.same_text(job)

    def test_positional_features_with_isolated_nodes_among_and_after(self):
        self.store([str(i) for i in range(30) if i % 7 != 3], flags="--undirected")
        self.put("x.npy", npy("<f4", (33, 2), range(1, 67)))
        self.same_numbers("propagate {} --features x.npy")

    def test_description_and_every_conversion(self):
        for weighted, flags in ((True, ""), (False, "--undirected")):
            self.store([f"n{i}" for i in range(30)], weighted, flags)
            self.same_text("info {} --json")
            self.same_text("convert {} -")
            self.same_text("convert {} back.spg --reorder none", "back.spg")
            for name in ("g.mtx", "g.npz", *([] if weighted else ["g.npy"])):
                self.same_text("convert {} " + name, name, name + ".nodes.txt")
            for change in ("--reverse", "--undirected", "--unweighted", "--bipartite"):
                self.same_text("convert {} - " + change)

    def test_a_copy_keeps_the_order(self):
        self.store(list("abcdefghijkl"))
        self.spargo("convert rcm.spg copy.spg")
        self.spargo("convert degree.spg again.spg --reorder rcm")
        stored = {(self.folder / f"{name}.spg").read_bytes() for name in ("rcm", "copy", "again")}
        self.assertEqual(len(stored), 1)

    def test_graphs_with_next_to_nothing(self):
        for size in ("0 0 0", "1 1 0", "5 5 0", "2 2 1\n2 2"):
            self.put("g.mtx", f"%%MatrixMarket matrix coordinate pattern general\n{size}\n")
            for order in ORDERS:
                self.spargo(f"convert g.mtx g.spg --reorder {order}")
                self.assertEqual(self.rows("degree g.spg"), self.rows("degree g.mtx"))

    def test_only_a_spg_has_an_order(self):
        self.put("g.txt", "a b\n")
        self.refused("convert g.txt g.mtx --reorder rcm", ".spg", status=2)


@unittest.skipUnless(HAS_METIS, "METIS is not installed")
class Partition(CommandTest):
    def test_two_cliques_and_their_statistics(self):
        cliques = [f"{s}{u} {s}{v} -2.5\n" for s in "ab" for u in range(6) for v in range(u + 1)]
        self.put("g.txt", "".join(cliques) + "a0 b0 1e30\nb0 a0 0\n")
        parts = self.rows("partition g.txt --parts 2 --stats s.json")
        self.assertIn("weights ignored", self.messages)
        self.assertEqual(len({(name[0], *part) for name, part in parts.items()}), 2)
        self.assertNotEqual(parts["a0"], parts["b0"])
        stats = json.loads(self.text_of("s.json"))
        self.assertEqual((stats["cut"], stats["imbalance"]), (1, 1))
        self.refused("partition g.txt --parts 2 --minimize weight", "line 1", "negative")

    def test_a_star_leaves_no_part_empty_and_no_complaint_in_the_result(self):
        self.put("g.txt", "".join(f"0 {leaf}\n" for leaf in range(1, 600)))
        for balance in ("nodes", "edges"):
            for count in (2, 16, 590):
                parts = self.rows(f"partition g.txt --parts {count} --balance {balance}")
                self.assertEqual(len(parts), 600)
                self.assertEqual({part for (part,) in parts.values()}, set(range(count)))

    def test_a_hub_with_half_of_all_edge_ends_gets_a_part_to_itself(self):
        self.put("g.txt", "".join(f"0 {leaf}\n" for leaf in range(1, 300)))
        for count in (2, 3, 4):
            self.spargo(f"partition g.txt --parts {count} --balance edges --stats s.json")
            self.assertLess(json.loads(self.text_of("s.json"))["imbalance"], 1.05 * count / 2)

    def test_edges_are_balanced_on_request(self):
        self.spargo("generate kronecker --scale 11 --degree 4 -o g.spg")
        degrees = self.rows("degree g.spg --undirected")

        def heaviest(balance):
            loads = [0] * 4
            for node, (part,) in self.rows(
                f"partition g.spg --parts 4 --balance {balance}"
            ).items():
                loads[int(part)] += degrees[node][0]
            return max(loads) * 4 / sum(loads)

        self.assertLess(heaviest("edges"), 1.06)
        self.assertGreater(heaviest("nodes"), 1.5)

    def test_usage(self):
        self.put("g.txt", "a b\n")
        self.refused("partition g.txt", "--parts", status=2)
        self.refused("partition g.txt --parts 0", "--parts", status=2)
        self.assertEqual(self.rows("partition g.txt --parts 5"), {"a": [0], "b": [1]})
        self.assertIn("more parts than nodes", self.messages)
