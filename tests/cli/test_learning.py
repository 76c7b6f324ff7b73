"""Labels in their many forms, and the commands that learn from them."""

import json
import math
import random
import resource
import unittest

from harness import CommandTest, is_sanitized, npy

# With no hops, propagate prints the labels as it read them.
SHOW = "propagate g.txt --hops 0 --labels"
CAT_DOG = "node\tcat\tdog\n0\t0\t1\n1\t0\t0\n2\t1\t0\n3\t0\t1\n"
NINE_TEN = CAT_DOG.replace("cat\tdog", "9\t10")

TWINS = [
    (CAT_DOG, "y.csv", "node,label\n3,dog\n0,dog\n2,cat\n", ""),
    (
        CAT_DOG,
        "y.csv",
        "\ufeffAnimals\r\n\r\nid;kind\r\n0;dog\r\n1;\r\n2; cat\r\n3;dog\r\n;\r\n",
        "",
    ),
    (CAT_DOG, "y.csv", "class,age,name\ndog,5,3\ndog,5,0\ncat,2,2\nNA,1,1\n", ""),
    (CAT_DOG, "y.csv", "node,label\n0,dog\n1,#N/A\n2,cat\n3,dog\n", ""),
    (CAT_DOG, "y.csv", ",label\n0,dog\n1,\n2,cat\n3,dog\n", ""),
    (CAT_DOG, "y.csv", ",pet,kind\n0,3,dog\n1,2,cat\n2,0,dog\n", ""),
    (CAT_DOG, "y.csv", "age,label\n50,dog\n50,\n20,cat\n70,dog\n", ""),
    (CAT_DOG, "y.csv", "id,a,b\n0,x,dog\n2,y,cat\n3,z,dog\n", "--label-column b"),
    (CAT_DOG, "y.txt", "3 0.5 1 dog\n0 0.5 0 dog\n2 1.5 1 cat\n", ""),
    (CAT_DOG, "y.txt", "label\ndog\nNA\ncat\ndog\n", ""),
    (CAT_DOG, "y.txt", "dog\n\ncat\ndog\n", ""),
    (CAT_DOG, "y.txt", "kind\ndog\n?\ncat\ndog\n", "--unlabeled ? --label-header yes"),
    (CAT_DOG.replace("dog", "hot dog"), "y.txt", "hot dog\nnull\ncat\nhot dog\n", ""),
    (NINE_TEN, "y.txt", "1 unknown\n0 10\n2 9\n3 10\n", "--unlabeled unknown"),
    (NINE_TEN, "y.txt", "1.0e+01\n-1.0e+00\n9.0e+00\n10\n", "--unlabeled -1"),
    (NINE_TEN, "y.npy", npy("<i8", (4,), [10, -1, 9, 10]), "--unlabeled -1"),
    (NINE_TEN, "y.npy", npy("<f4", (4, 1), [10, math.nan, 9, 10]), ""),
]

REFUSALS = [
    ("y.csv", "node,label\n0,a\n1,b\n0,b\n", ["line 4", "more than one row"]),
    ("y.csv", "node,label\n0,a\n1,b,c\n", ["line 3", "3 cells"]),
    ("y.csv", "node,a,b\n0,x,y\n", ["--label-column"]),
    ("y.csv", "x,a\ny,b\nz,a\n", ["none of the graph's nodes"]),
    ("y.csv", "node,label\n0,\n1,NA\n", ["none of the graph's nodes has a label"]),
    ("y.csv", "node,label\n", ["no labels"]),
    ("y.csv", '"","x"\n"1","a"\n"2","b"\n"3","a"\n"4","b"\n', ["--label-ids"]),
    ("y.txt", "kind\na\nb\na\nb\n", ["line 1", "--label-header"]),
    ("y.txt", "a\nb\na\n", ["3 labels", "4 nodes"]),
    ("y.npy", npy("<f4", (4,), [0, 1, 0.5, 1]), ["row 3", "whole numbers"]),
    ("y.npy", npy("<i4", (4, 2), [0, 1] * 4), ["argmax"]),
]


class ReadingLabels(CommandTest):
    def setUp(self):
        super().setUp()
        self.put("g.txt", "0 1\n1 2\n2 3\n")

    def test_every_form_gives_the_same_labels(self):
        for expected, name, contents, flags in TWINS:
            with self.subTest(contents):
                self.put(name, contents)
                self.assertEqual(self.spargo(f"{SHOW} {name} {flags}"), expected)

    def test_refusals_name_their_cause(self):
        for name, contents, words in REFUSALS:
            with self.subTest(contents):
                self.put(name, contents)
                self.refused(f"{SHOW} {name}", name, *words)
        self.refused(f"{SHOW} y.csv --features y.csv", "not both", status=2)
        self.refused("aggregate g.txt --features y.csv --train y.txt", "--labels", status=2)
        self.refused("classify g.txt --features y.csv", "--labels", status=2)

    def test_a_table_of_splits_is_no_list_of_nodes(self):
        self.put("y.txt", "a\nb\na\nb\n")
        for heading in ["Split", "train_mask"]:
            self.put("s.csv", f"node,{heading}\n0,train\n1,train\n2,test\n")
            self.refused("label-propagate g.txt --labels y.txt --train s.csv", f'"{heading}"')
        self.assertEqual(len(self.rows("degree g.txt --only s.csv")), 3)

    def test_a_mask_is_no_list_of_nodes(self):
        self.put("y.txt", "a\nb\na\nb\n")
        self.put("mask.txt", "0\n0\n1\n1\n")
        self.put("two.txt", "0\n1\n")
        for flag in ["--train", "--valid", "--test"]:
            self.refused(f"label-propagate g.txt --labels y.txt {flag} mask.txt", "0s and 1s")
        self.assertEqual(self.rows(f"{SHOW} y.txt --train two.txt --own-label keep")["1"], [0, 1])

    def test_a_header_of_unknown_words_above_named_nodes(self):
        self.put("g.txt", "ann bob\n")
        self.put("y.csv", "user,role\nbob,admin\nann,guest\n")
        self.assertEqual(self.rows(f"{SHOW} y.csv"), {"ann": [0, 1], "bob": [1, 0]})
        self.assertIn("line 1 taken for a header", self.messages)

    def test_classes_that_look_alike_are_pointed_out(self):
        self.put("y.csv", "node,label\n0,cat\n1,dog\n2,Cat.\n")
        self.assertEqual(self.rows(f"{SHOW} y.csv")["2"], [1, 0, 0])
        self.assertIn('"cat" and "Cat." are different classes', self.messages)

    def test_a_label_with_no_edge_is_an_isolated_node_unless_features_decide(self):
        self.put("y.csv", "node,label\n7,a\n0,b\n")
        self.put("x.txt", "1\n2\n3\n4\n")
        self.assertEqual(list(self.rows(f"{SHOW} y.csv")), ["0", "1", "2", "3", "7"])
        self.assertEqual(self.rows(f"{SHOW} y.csv --extra-rows drop")["0"], [1])
        self.refused(f"{SHOW} y.csv --extra-rows error", "line 2", '"7"')
        self.assertNotIn("7", self.spargo("classify g.txt --features x.txt --labels y.csv"))
        self.assertIn("dropped 1", self.messages)

    def test_positions_do_not_follow_the_order_in_which_names_appear(self):
        self.put("g.txt", "b a\n")
        self.put("x.csv", "node,x\na,1\nb,2\n")
        self.put("y.txt", "1\n2\n")
        self.refused("classify g.txt --features x.csv --labels y.txt", "--nodes")


class Jobs(CommandTest):
    NODES = 90

    def setUp(self):
        super().setUp()
        draw = random.Random(1)
        nodes = range(1, self.NODES + 1)
        edges = [(u, draw.randrange(u % 3 or 3, self.NODES + 1, 3)) for u in nodes for _ in "abc"]
        self.words = sorted(
            {(u, draw.randrange(u % 3 * 30, u % 3 * 30 + 60) + 1) for u in nodes for _ in "abc"}
        )
        self.put("g.txt", "".join(f"{u} {v}\n" for u, v in edges))
        self.put_matrix("x.mtx", (self.NODES, 120), self.words)
        self.put_labels("y.csv", lambda u: 9 + u % 3)
        self.put("train.txt", "".join(f"{u}\n" for u in range(1, 31)))
        self.put("test.txt", "".join(f"{u}\n" for u in range(61, 91)))

    def put_matrix(self, name, shape, entries):
        head = f"%%MatrixMarket matrix coordinate pattern general\n{shape[0]} {shape[1]} "
        self.put(name, f"{head}{len(entries)}\n" + "".join(f"{u} {v}\n" for u, v in entries))

    def put_labels(self, name, label_of):
        rows = (f"{u},{label_of(u)}\n" for u in range(self.NODES, 0, -1))
        self.put(name, "node,label\n" + "".join(rows))

    def classify(self, flags="", features="x.mtx", labels="y.csv"):
        line = f"classify g.txt --undirected --features {features} --labels {labels} {flags}"
        return self.spargo(f"{line} --probabilities --stats s.json")

    def accuracy(self):
        return json.loads(self.text_of("s.json"))["accuracy"]

    def test_no_label_outside_train_reaches_a_result(self):
        """The others get new classes, one of which would turn numeric order into text order."""
        self.put_labels("other.csv", lambda u: 9 + u % 3 if u <= 30 else ["a", 1, "", 10][u % 4])
        self.put("p.csv", "a,b,c\n" + "0.2,0.3,0.5\n" * self.NODES)
        for job in [
            "propagate --method sign",
            "aggregate --op sum,max",
            "label-propagate --test test.txt",
            "correct-and-smooth --predictions p.csv --test test.txt",
            "classify --features x.mtx --probabilities --correct-and-smooth --valid test.txt",
        ]:
            with self.subTest(job):
                line = f"{job} g.txt --undirected --labels"
                honest = self.spargo(f"{line} y.csv --train train.txt")
                self.assertEqual(self.spargo(f"{line} other.csv --train train.txt"), honest)
                self.assertNotEqual(self.spargo(f"{line} y.csv --train test.txt"), honest)

    def test_parallel_self_loops_bring_back_no_own_label(self):
        self.put("loops.txt", "1 1 2\n1 1 3\n2 1 7\n1 2 1\n")
        self.put("two.csv", "node,label\n1,a\n2,b\n")
        self.put("both.txt", "1\n2\n")
        line = "aggregate loops.txt --labels two.csv --train both.txt --op sum,max"
        self.assertEqual(self.rows(line)["1"], [0, 7, 0, 7])
        self.assertEqual(self.rows(f"{line} --own-label keep")["1"], [5, 7, 3, 7])

    @unittest.skipIf(is_sanitized(), "a sanitizer maps terabytes")
    def test_classify_ends_in_a_small_address_space(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (140000 << 10,) * 2)

        line = "classify g.txt --features x.mtx --labels y.csv"
        self.assertEqual(self.spargo(line, preexec_fn=limit), self.spargo(line))

    def test_labels_in_the_file_of_features_are_no_feature(self):
        rows = (f"{u},1,{u % 2}\n" for u in range(1, self.NODES + 1))
        self.put("all.csv", "node,constant,y\n" + "".join(rows))
        self.classify("--label-column y --hops 0 --test test.txt", "all.csv", "./all.csv")
        self.assertEqual(self.accuracy(), {"train": 0.5, "test": 0.5})
        self.assertNotIn("repeats the labels", self.messages)

    def test_a_feature_that_repeats_the_labels_is_pointed_out(self):
        rows = [(u, 9, 9 + u % 3) for u in range(1, self.NODES + 1)]
        self.put("x.csv", "node,nine,y\n" + "".join(f"{u},{a},{y}\n" for u, a, y in rows))
        self.put("x.npy", npy("<f8", (self.NODES, 3), [cell for row in rows for cell in row]))
        self.classify("--train train.txt", "x.csv")
        self.assertIn("x.csv: column y repeats the labels", self.messages)
        self.classify("--train train.txt", "x.npy")
        self.assertIn("x.npy: column x2 repeats the labels", self.messages)

    def test_accuracy_is_that_of_the_written_labels(self):
        self.put_labels("y.csv", lambda u: "new" if u > 85 else "" if u > 80 else 9 + u % 3)
        lines = self.classify("--train train.txt --test test.txt --hops 0").splitlines()
        self.assertEqual(lines[0], "node\tlabel\t9\t10\t11")
        right = sum(lines[u].split("\t")[1] == str(9 + u % 3) for u in range(61, 81))
        self.assertEqual(self.accuracy(), {"train": 1, "test": right / 25})
        self.classify("--train train.txt --test train.txt")
        self.assertIn("30 nodes also in --train", self.messages)
        self.assertEqual(self.accuracy(), {"train": 1})

    def test_smoothing_flags_are_not_passed_over(self):
        line = "classify g.txt --features x.mtx --labels y.csv"
        for flag in ["--scale 2", "--smooth-hops 3", "--correct-norm mean"]:
            self.refused(f"{line} {flag}", "--correct-and-smooth", status=2)

    def test_the_split_follows_its_seed(self):
        first = self.classify("--threads 1")
        self.assertIn("using 54 of 90 labels", self.messages)
        self.assertEqual(list(self.accuracy()), ["train", "valid", "test"])
        self.assertGreater(self.accuracy()["test"], 0.9)
        self.assertEqual(self.classify("--seed 0 --threads 3"), first)
        self.assertNotEqual(self.classify("--seed 1"), first)

    def test_sparse_features_are_matched_as_dense_ones_are(self):
        kept = [(self.NODES - u, v) for u, v in self.words if u < self.NODES]
        self.put_matrix("named.mtx", (self.NODES - 1, 120), kept)
        self.put("named.mtx.nodes.txt", "".join(f"{u}\n" for u in range(self.NODES - 1, 0, -1)))
        self.put_matrix("turned.mtx", (120, self.NODES), [(v, u) for u, v in self.words])
        picked = ",".join(map(str, range(120, 0, -2)))
        for flags in [
            "named.mtx --missing-rows zero",
            f"turned.mtx --transpose-features --columns {picked}",
        ]:
            self.spargo(f"propagate g.txt --hops 0 --features {flags} -o dense.csv")
            self.assertEqual(self.classify(features=flags), self.classify(features="dense.csv"))

    def test_a_vocabulary_too_large_to_be_dense(self):
        self.put("g.txt", "".join(f"{u} {u + 2}\n" for u in range(1, 199_999)))
        self.put_matrix("x.mtx", (200_000, 300_000), [(u, u % 2 + 1) for u in range(1, 91)])
        self.put_labels("y.csv", lambda u: u % 2)
        self.classify("--epochs 2 --only test.txt")
        self.assertEqual(self.accuracy()["test"], 1)

    def test_correct_and_smooth_takes_what_classify_writes(self):
        self.put("p.tsv", self.classify("--train train.txt"))
        line = "correct-and-smooth g.txt --undirected --labels y.csv --train train.txt --scale 2"
        expected = self.classify("--train train.txt --correct-and-smooth --scale 2")
        self.assertEqual(self.spargo(f"{line} --predictions p.tsv"), expected)
        turned = self.rows(f"{line} --predictions p.tsv --columns 11,10,9")
        for node, *cells in (row.split("\t") for row in expected.splitlines()[1:]):
            self.assertEqual(turned[node][0], float(cells[0]))
        self.refused(f"{line} --predictions p.tsv --columns 9,11", 'none for "10"')
        self.put("logits.csv", "a,b,c\n" + "0.2,-3,0.5\n" * self.NODES)
        self.refused(f"{line} --predictions logits.csv", "-3", "softmax")

    def test_label_propagation_leaves_the_unreached_empty_and_gives_a_tie_to_the_first(self):
        self.put("g.txt", "a m\nb m\nx y\n")
        self.put("y.csv", 'node,label\na,z\nb,"=b, ""c"""\n')
        self.spargo("label-propagate g.txt --undirected --labels y.csv -o out.json")
        labels = {row["node"]: row["label"] for row in json.loads(self.text_of("out.json"))}
        self.assertEqual(labels, {"a": "z", "m": '=b, "c"', "b": '=b, "c"', "x": None, "y": None})


class Imputing(CommandTest):
    def test_every_way_to_be_missing(self):
        self.put("g.txt", "0 1\n1 2\n2 3\n")
        line = "impute g.txt --undirected --norm mean --iterations 200 --features"
        for name, contents, flags in [
            ("x.csv", "node,a,b\n0,3,6\n1,NA,\n2,null,NaN\n3,6,0\n,,\n", ""),
            ("x.csv", "node,a,b\n0,3,6\n3,6,0\n", "--missing-rows impute"),
            ("x.csv", "a,b\n3,6\n,\n\n,\n6,0\n,\n", ""),
            ("x.npy", npy("<f8", (4, 2), [3, 6, *[math.nan] * 4, 6, 0]), ""),
        ]:
            with self.subTest(contents):
                self.put(name, contents)
                rows = self.rows(f"{line} {name} {flags}").values()
                rounded = [[round(cell, 4) for cell in row] for row in rows]
                self.assertEqual(rounded, [[3, 6], [4, 4], [5, 2], [6, 0]])
                self.assertIn("4 missing cells", self.messages)
        self.put("x.csv", "a,b\n,\n1,2\n1,2\n,\n")
        self.assertEqual(self.rows(f"{line} x.csv"), {node: [1, 2] for node in "0123"})
        self.put("x.csv", "node,a\n0,1\n1,?\n2,1\n3,\n")
        self.refused(f"{line} x.csv", "line 3", "not a number")
        self.refused("propagate g.txt --features x.csv --missing-rows impute", "impute", status=2)


class Heat(CommandTest):
    def test_known_cells_come_back_as_they_were(self):
        self.put("money.csv", "id,balance\na,1234567.89\nb,NA\n")
        rows = self.rows("impute - --features money.csv", stdin=b"a b\n")
        self.assertEqual(rows, {"a": [1234567.89], "b": [1234567.89]})

    def test_what_cannot_be_had_is_refused(self):
        self.put("g.txt", "0 1 50\n1 0 50\n")
        self.put("x.txt", "1\n2\n")
        line = "propagate g.txt --features x.txt --method heat --norm none --time"
        self.refused(f"{line} 2", "float32", "--time")
        self.assertAlmostEqual(math.log(self.rows(f"{line} 2 --dtype float64")["0"][0] / 1.5), 100)
        self.refused(f"{line} 1e6", "float64", "--time")
        self.refused(f"{line} 1e8", "10^9 products")
