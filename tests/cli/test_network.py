"""Communities, centralities, cores, routes and metrics."""

import json
import re

from harness import CommandTest

# Two triangles that one edge joins, and a lone pair.
EDGES = "source,target\na,b\nb,c\nc,a\nc,d\nd,e\ne,f\nf,d\nx,y\n"


class Network(CommandTest):
    def setUp(self):
        super().setUp()
        self.put("g.csv", EDGES)

    def cells(self, line, **options):
        return [row.split("\t") for row in self.spargo(line, **options).splitlines()]

    def test_communities_and_their_modularity(self):
        self.spargo("communities g.csv -o c.csv --stats s.json")
        self.assertEqual("".join(row[-1] for row in self.text_of("c.csv").split()[1:]), "aaadddxx")
        modularity = 7 / 8 - (7**2 + 7**2 + 2**2) / 16**2
        self.assertAlmostEqual(json.loads(self.text_of("s.json"))["modularity"], modularity)
        self.assertEqual(self.rows("modularity g.csv --groups c.csv"), {"modularity": [modularity]})
        self.assertEqual(
            self.spargo("communities g.csv --initial c.csv"), self.spargo("communities g.csv")
        )

    def test_iterations_alone_mean_label_propagation(self):
        for flags, method in ("", "label propagation"), ("--method leiden", "Leiden"):
            self.spargo(f"communities g.csv --iterations 2 {flags}")
            self.assertIn(method, self.messages)
        self.refused("communities g.csv --iterations 2 --resolution 2", "--method leiden", status=2)

    def test_a_long_path_and_a_large_star_are_ordinary(self):
        count = 200_000
        for ends, least_modularity in (lambda i: i, 0.99), (lambda i: 0, 0):
            self.put("big.txt", "".join(f"{ends(i)} {i + 1}\n" for i in range(count)))
            self.spargo("metrics big.txt --with community,core -o m.npy --stats s.json")
            stats = json.loads(self.text_of("s.json"))
            self.assertEqual(stats["degeneracy"], 1)
            self.assertGreaterEqual(stats["modularity"], least_modularity)

    def test_a_diverging_katz_series_is_refused_with_an_alpha_that_works(self):
        job = "centrality g.csv --undirected --kind katz"
        self.refused(f"{job} --alpha 0.5", "diverges", "2.41421")
        alpha = re.search(r"--alpha (\S+)", self.messages)[1]
        self.assertGreater(float(alpha), 0.41)
        self.assertEqual(len(self.rows(f"{job} --alpha {alpha}")), 8)

    def test_a_result_that_has_not_converged_is_still_written(self):
        for kind in "eigenvector", "katz", "hits":
            line = f"centrality g.csv --undirected --kind {kind},closeness --max-iterations 2"
            self.assertEqual(len(self.rows(line, status=3)), 8)
            self.assertIn("has not converged", self.messages)

    def test_what_has_no_value_is_refused(self):
        self.put("e.csv", "source,target,weight\na,b,0\nb,c,1\n")
        self.refused("centrality e.csv --kind eigenvector", "no cycle", "--undirected")
        self.refused("centrality e.csv --kind betweenness --lengths", '"a" to "b" has length 0')
        self.refused("centrality e.csv --kind between", "betweenness", status=2)
        self.refused("centrality e.csv --kind katz --samples 5", "--samples", status=2)
        self.put("e.csv", "source,target,weight\na,b,-1\n")
        for job in "communities e.csv", "centrality e.csv --kind hits":
            self.refused(job, "line 2")

    def test_lengths_never_serve_as_weights_unasked(self):
        self.put("e.csv", "source,target,weight,distance\na,b,1,4\nb,a,2,4\n")
        self.assertEqual(self.rows("metrics e.csv --with harmonic --lengths")["a"], [0.25])
        self.refused("metrics e.csv --with harmonic,pagerank --lengths", "--weight-column")

    def test_a_route_and_predecessors(self):
        self.assertEqual(
            self.rows("path g.csv --source b --target e"), {"b": [0], "c": [1], "d": [2], "e": [3]}
        )
        self.assertEqual(self.rows("path g.csv --source b --target b"), {"b": [0]})
        self.refused(
            "path g.csv --source e --target b", 'no path leads from "e" to "b"', "--undirected"
        )
        rows = self.cells("bfs g.csv --source c --predecessors")
        self.assertEqual(
            rows[:4],
            [["node", "depth", "predecessor"], ["a", "1", "c"], ["b", "2", "a"], ["c", "0", ""]],
        )
        self.assertEqual(rows[-1], ["y", "inf", ""])

    def test_metrics_are_those_of_their_commands_after_the_columns_of_the_nodes(self):
        self.put("n.csv", "name,team\n" + "".join(f"{name},t{name}\n" for name in "yxfedcba"))
        jobs = {
            "community": "communities",
            "degree": "degree",
            "pagerank": "pagerank",
            "component": "components",
            "coefficient": "clustering-coefficient",
        }
        expected = [row.split(",") for row in self.text_of("n.csv").replace("name", "node").split()]
        for job in jobs.values():
            for row, own in zip(expected, self.cells(f"{job} g.csv --nodes n.csv"), strict=True):
                row += own[1:]
        line = f"metrics g.csv --nodes n.csv --with {','.join(jobs)}"
        self.assertEqual(self.cells(line), expected)
        self.assertEqual(self.cells(f"{line} --top 1")[1][:2], ["d", "td"])
        self.put("n.txt", "\n".join(["New York", *"abcdefxy"]))
        self.assertEqual(
            self.cells("metrics g.csv --nodes n.txt --with core")[1], ["New York", "0"]
        )

    def test_the_largest_component_for_every_kind_of_command(self):
        self.put("h.csv", EDGES.replace("x,y\n", ""))
        for name, nodes in ("g", "xyabcdef"), ("h", "abcdef"):
            self.put(f"{name}-x.csv", "node,x\n" + "".join(f"{u},{ord(u)}\n" for u in nodes))
            self.put(f"{name}-y.csv", "node,label\n" + "".join(f"{u},{u < 'd'}\n" for u in nodes))
            self.put(f"{name}-some.txt", "\n".join(u for u in nodes if u in "xaf"))
        for job in [
            "pagerank G.csv --personalize G-x.csv --only G-some.txt",
            "pagerank G.csv --each-source G-some.txt --top 2",
            "propagate G.csv --features G-x.csv --memory 200M --names G-x.csv",
            "label-propagate G.csv --labels G-y.csv --train G-some.txt",
            "components G.csv --strong",
            "info G.csv --json",
            "convert G.csv -",
        ]:
            self.assertEqual(
                self.spargo(job.replace("G", "g") + " --largest-component"),
                self.spargo(job.replace("G", "h")),
            )
        self.refused("bfs g.csv --source x --largest-component", '"x" is outside')

    def test_info_counts_components_and_undirected_edges(self):
        facts = json.loads(self.spargo("info g.csv --undirected --json"))
        keys = "edges", "undirected_edges", "components", "largest_component", "density"
        self.assertEqual([facts[key] for key in keys], [16, 8, 2, 6, round(8 / 28, 9)])
        self.assertRegex(self.spargo("info g.csv --undirected"), "edges +8 undirected")

    def test_a_community_may_be_named_like_a_missing_value(self):
        self.put("g.csv", EDGES.replace("\na,", "\nNAN,").replace(",a\n", ",NAN\n"))
        self.spargo("metrics g.csv --null-ids keep --with core,community -o m.csv --stats s.json")
        [modularity] = self.rows("modularity g.csv --null-ids keep --groups m.csv")["modularity"]
        self.assertAlmostEqual(modularity, json.loads(self.text_of("s.json"))["modularity"])
