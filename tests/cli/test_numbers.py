"""With no option given, the numbers are right: their dtype, their range and their units."""

import json
import math
import random

from harness import CommandTest, npy

MARKET = "%%MatrixMarket matrix {} general\n"


class NumbersTest(CommandTest):
    def backends(self):
        lines = self.spargo("backends").splitlines()
        usable = any(line.split()[:2] == ["graphblas", "usable"] for line in lines)
        return ["native", "graphblas"] if usable else ["native"]

    def dtype_of(self, line, **options):
        self.spargo(f"{line} -o y.npy", **options)
        return "float64" if b"<f8" in (self.folder / "y.npy").read_bytes()[:64] else "float32"


class Dtypes(NumbersTest):
    def setUp(self):
        super().setUp()
        self.put("g.txt", "0 2\n1 2\n")

    def test_each_kind_of_file(self):
        for name, contents, propagated, aggregated in [
            ("x.txt", "0.1\n16777216\n1e9\n", 32, 64),
            ("x.txt", "0.1\n-16777217\n3\n", 64, 64),
            ("x.txt", "0.1\n1700000001.5\n3\n", 64, 64),
            ("x.txt", "0.1\n1e300\n3\n", 64, 64),
            ("x.txt", "0.1\n1e-60\n3\n", 64, 64),
            ("x.mtx", MARKET.format("array real") + "3 1\n0.1\n2\n3\n", 32, 64),
            ("x.mtx", MARKET.format("array real") + "3 1\n0.1\n1e300\n3\n", 64, 64),
            ("x.mtx", MARKET.format("coordinate integer") + "3 1 1\n2 1 16777217\n", 64, 64),
            ("x.mtx", MARKET.format("coordinate pattern") + "3 1 1\n2 1\n", 32, 64),
            ("x.npy", npy("<i8", (3,), [1, 2, 3]), 32, 64),
            ("x.npy", npy("<i4", (3,), [1, 2, 2**24 + 1]), 64, 64),
            ("x.npy", npy("|u1", (3,), [1, 2, 3]), 32, 64),
            ("x.npy", npy("<f2", (3,), [1, 2, 3]), 32, 32),
            ("x.npy", npy("<f4", (3,), [1, 2, 1e30]), 32, 32),
            ("x.npy", npy("<f8", (3,), [1, 2, 3]), 64, 64),
        ]:
            with self.subTest(contents):
                self.put(name, contents)
                jobs = ["propagate", "impute", "aggregate"]
                found = [self.dtype_of(f"{job} g.txt --features {name}") for job in jobs]
                bits = [propagated, aggregated, aggregated]
                self.assertEqual(found, [f"float{each}" for each in bits])

    def test_times_survive_and_widen_the_other_columns_from_their_text(self):
        table = b"node,price,time\n0,0.1,1700000001\n1,0.1,1700000060\n2,0,0\n"
        rows = self.rows("aggregate g.txt --features - --op std,max", stdin=table)
        self.assertEqual(rows["2"], [0, 29.5, 0.1, 1700000060])
        rows = self.rows("propagate g.txt --features - --hops 0", stdin=table)
        self.assertEqual(rows["0"], [0.1, 1700000001])

    def test_only_the_columns_in_use_decide(self):
        self.put("g.txt", "16777217 5\n")
        self.put("x.csv", "node,a,time\n16777217,1,1700000001\n5,2,0\n")
        self.assertEqual(self.dtype_of("propagate g.txt --features x.csv --columns a"), "float32")

    def test_a_dtype_that_is_given_wins(self):
        self.put("x.txt", "1\n16777217\n3\n")
        for job in ["propagate", "aggregate"]:
            line = f"{job} g.txt --features x.txt --dtype float32"
            self.assertEqual(self.dtype_of(line), "float32")
        self.put("x.txt", "1\n1e300\n3\n")
        self.put("x.mtx", MARKET.format("array real") + "3 1\n1\n1e300\n1\n")
        for name in ["x.txt", "x.mtx"]:
            self.refused(f"propagate g.txt --features {name} --dtype float32", name, "float64")

    def test_labels_are_counted_in_float64(self):
        self.put("labels.txt", "a\nb\na\n")
        self.put("train.txt", "0\n2\n")
        for flags in ["", "--train train.txt"]:
            line = f"aggregate g.txt --labels labels.txt --op sum {flags}"
            self.assertEqual(self.dtype_of(line), "float64")
            self.assertEqual(self.dtype_of(f"{line} --dtype float32"), "float32")


class LongRows(NumbersTest):
    def test_a_float32_mean_stays_within_its_terms(self):
        draw = random.Random(0)
        for count in [8000, 30000]:
            self.put("g.txt", "".join(f"{u} 0\n" for u in range(1, count + 1)))
            cells = [1_000_100 + draw.randrange(9) for _ in range(count + 1)]
            self.put("x.npy", npy("<f4", (count + 1,), cells))
            for backend in self.backends():
                for job in ["aggregate", "propagate --hops 1 --norm mean --add-loops none"]:
                    rows = self.rows(f"{job} g.txt --features x.npy --backend {backend}")
                    self.assertAlmostEqual(rows["0"][0], sum(cells[1:]) / count, delta=1)


class Overflow(NumbersTest):
    def test_every_job_says_so_and_writes_nothing(self):
        self.put("g.txt", "0 1 9\n1 2 9\n2 0 9\n")
        self.put("x.npy", npy("<f4", (3,), [3e38, -2e38, 1e38]))
        self.put("gap.npy", npy("<f4", (3,), [3e38, math.nan, 3e38]))
        methods = ["sgc", "sign", "appnp", "ssgc", "heat"]
        jobs = [f"propagate --features x.npy --norm none --method {each}" for each in methods]
        ops = ["sum", "max", "var", "std", "median"]
        jobs += [f"aggregate --features x.npy --op {op}" for op in ops]
        jobs += ["impute --features gap.npy --norm none"]
        for backend in self.backends():
            for job in jobs:
                with self.subTest(job, backend=backend):
                    line = f"{job} g.txt --undirected --backend {backend} -o y.npy"
                    self.refused(line, "overflow", "--dtype float64")
                    self.assertFalse(list(self.folder.glob("*y.npy*")))
                    self.spargo(f"{line.removesuffix('-o y.npy')} --dtype float64")

    def test_rows_that_nearly_cancel_cannot_be_normalised(self):
        self.put("g.txt", "0 1\n")
        self.put("x.npy", npy("<f4", (2, 3), [1e30, -1e30, 1e-20, 1, 2, 3]))
        self.refused("propagate g.txt --features x.npy --row-normalize", "overflow")


class Imputing(NumbersTest):
    def test_equal_values_are_kept_however_few_the_steps(self):
        """Nothing reaches the node `lost`, so it must not pull `b` towards 0."""
        self.put("g.txt", "a b 0.3\nlost b 7\nb c 0.7\nc b 1.1\nfar c 1\n")
        self.put("x.csv", "node,age,b\na,40.1,1\nb,,1\nc,,1\nlost,,1\nfar,40.1,1\n")
        for iterations in [1, 2, 40]:
            rows = self.rows(f"impute g.txt --features x.csv --iterations {iterations}")
            self.assertEqual([rows["b"][0], rows["c"][0]], [40.1, 40.1])

    def test_a_cell_is_the_mean_of_the_neighbours_that_have_a_value(self):
        self.put("g.txt", "a m 1\nb m 3\nlost m 5\nlow high 1\n")
        self.put("x.csv", "node,x\na,10\nb,30\nm,\nlost,\nlow,0\nhigh,99\n")
        self.assertEqual(self.rows("impute g.txt --features x.csv")["m"], [25])

    def test_what_nothing_reaches_stays_missing_and_reads_back_so(self):
        self.put("g.txt", "0 1\n2 3\n")
        self.put("x.csv", "node,x\n0,5\n1,\n2,\n3,\n")
        for norm in ["mean", "sym", "walk", "none"]:
            for output in ["y.csv", "y.tsv", "y.npy", "y.mtx"]:
                line = f"impute g.txt --undirected --norm {norm} --stats stats.json --features"
                self.spargo(f"{line} x.csv -o {output}")
                self.assertIn("1 missing cell filled", self.messages)
                self.assertIn("2 cells still missing", self.messages)
                rows = self.rows(f"{line} {output}")
                self.assertEqual(str(list(rows.values())), "[[5.0], [5.0], [nan], [nan]]")
                stats = json.loads(self.text_of("stats.json"))
                self.assertEqual((stats["filled"], stats["missing"]), (0, 2))


class Labels(NumbersTest):
    def test_a_training_node_does_not_hear_its_own_label(self):
        self.put("g.txt", "a b\nb c\na a\n")
        self.put("y.csv", "node,label\na,p\nb,q\nc,q\n")
        self.put("t.txt", "a\nb\n")
        for job, plain, removed in [
            ("propagate --norm none --add-loops none", [2, 1], [0, 1]),
            ("propagate --norm none --add-loops none --hops 3", [3, 3], [0, 3]),
            ("aggregate --op sum", [1, 1], [0, 1]),
        ]:
            line = f"{job} g.txt --undirected --labels y.csv"
            self.assertEqual(self.rows(f"{line} --train t.txt")["a"], removed)
            self.assertEqual(self.rows(f"{line} --train t.txt --own-label keep")["a"], plain)
            self.assertEqual(self.rows(line)["a"][0], plain[0])
            self.assertEqual(self.rows(f"{line} --own-label remove")["a"][0], 0)
        self.refused("propagate g.txt --features y.csv --own-label keep", "--labels", status=2)

    def test_measurements_are_no_classes(self):
        self.put("g.txt", "".join(f"{u} {u + 1}\n" for u in range(599)))
        self.put("x.txt", "".join(f"{u % 7}.5\n" for u in range(600)))
        for label, refused in [
            (lambda u: u / 8, True),
            (lambda u: u % 90 / 10, True),
            (lambda u: u / 8 if u < 12 else "NA", True),
            (lambda u: f"{u},25", True),
            (lambda u: u % 10 / 2, False),
            (lambda u: float(u % 90), False),
            (lambda u: f"c{u % 90}.5", False),
        ]:
            self.put("y.tsv", "node\tlabel\n" + "".join(f"{u}\t{label(u)}\n" for u in range(600)))
            for job in ["classify --features x.txt --epochs 1", "label-propagate", "aggregate"]:
                line = f"{job} g.txt --labels y.tsv"
                if refused:
                    self.refused(line, "y.tsv", "measurements", "bin them")
                else:
                    self.spargo(line)


class Columns(NumbersTest):
    def test_an_exact_heading_comes_before_another_case_and_a_number(self):
        self.put("g.txt", "a b\n")
        self.put("x.csv", "node,Age,age,2,age,Size\na,1,2,3,4,5\nb,0,0,0,0,0\n")
        line = "propagate g.txt --features x.csv --hops 0 --columns"
        self.assertEqual(self.rows(f"{line} age,Age,AGE,size,2,5")["a"], [2, 1, 1, 5, 3, 4])
        self.refused(f"{line} age,height", "height", "no such column")
