"""How the rows of a feature file find their nodes."""

import io
import zipfile

from harness import CommandTest, npy

# With no hops, propagate prints the features as it matched them.
SHOW = "propagate g.txt --hops 0 --features"
MATRIX = {"0": [1, 2], "1": [3, 4], "2": [5, 6]}
BY_ROW, BY_COLUMN = [1, 2, 3, 4, 5, 6], [1, 3, 5, 2, 4, 6]

TWINS = [
    ("x.csv", "node,a,b\n2,5,6\n0,1,2\n1,3,4\n"),
    ("x.csv", "a,ID,class,b,kind\n5,2,1,6,x\n1,0,0,2,y\n3,1,1,4,z\n"),
    ("x.csv", "Features\n\nname;a;b\n0,0;1,0;2\n1,0;3;4\n2,0;5;6\n"),
    ("x.csv", ",0,1\n0,1,2\n1,3,4\n2,5,6\n"),
    ("x.csv", ",Unnamed: 0,a,node_id,b\n0,0,5,2,6\n1,1,3,1,4\n2,2,1,0,2\n"),
    ("x.csv", "# a,id,b\n5,2,6\n3,1,4\n1,0,2\n"),
    ("x.tsv", "a\tb\n2\t5\t6\n1\t3\t4\n0\t1\t2\n"),
    ("x.csv", "a,b\n1,2\n3,4\n5,6\n"),
    ("x.csv", "1.0,2\n3,4\n5,6\n"),
    ("x.txt", "2 5 6 cat\n1 3 4 dog\n0 1 2 cat\n"),
    ("x.mtx", "%%MatrixMarket matrix array integer general\n3 2\n1\n3\n5\n2\n4\n6\n"),
    ("x.npy", npy("<f4", (3, 2), BY_ROW)),
    ("x.npy", npy(">f8", (3, 2), BY_COLUMN, fortran=True)),
    *[("x.npy", npy(code, (3, 2), BY_ROW)) for code in ["|u1", ">i2", "<u2", ">u4", "<u8", "<f2"]],
]


class Features(CommandTest):
    def setUp(self):
        super().setUp()
        self.put("g.txt", "0 1\n1 2\n")

    def test_each_reads_as_its_clean_twin(self):
        for name, contents in TWINS:
            with self.subTest(contents):
                self.put(name, contents)
                self.assertEqual(self.rows(f"{SHOW} {name}"), MATRIX)

    def test_one_array_of_an_archive(self):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("y.npy", npy("<i8", (3,), [7, 8, 9]))
            archive.writestr("x.npy", npy("<f4", (3, 2), BY_ROW))
        self.put("data.npz", packed.getvalue())
        self.assertEqual(self.rows(f"{SHOW} data.npz:x"), MATRIX)
        self.refused(f"{SHOW} data.npz", "y, x", ":KEY")
        self.refused(f"{SHOW} data.npz:z", "no such member", "y.npy, x.npy")

    def test_extra_rows_are_isolated_nodes_in_their_order(self):
        self.put("g.txt", "10 30\n")
        self.put("x.csv", "id,x\n30,3\n20,2\n10,1\n")
        self.assertEqual(
            list(self.rows(f"{SHOW} x.csv").items()), [("10", [1]), ("20", [2]), ("30", [3])]
        )
        self.assertEqual(list(self.rows(f"{SHOW} x.csv --extra-rows drop")), ["10", "30"])
        self.put("g.txt", "b a\n")
        self.put("x.csv", "id,x\nc,3\na,1\nb,2\n")
        self.assertEqual(
            self.rows("aggregate g.txt --features x.csv"), {"b": [0], "a": [2], "c": [0]}
        )

    def test_a_missing_row_is_named_or_zero(self):
        self.put("x.csv", "node,x\n0,1\n2,3\n")
        self.refused(f"{SHOW} x.csv", 'node "1"', "--missing-rows zero")
        self.assertEqual(self.rows(f"{SHOW} x.csv --missing-rows zero")["1"], [0])

    def test_ambiguous_files_name_the_flag_that_settles_them(self):
        for graph, text, flag, expected in [
            ("1 2\n", "5\n6\n7\n", "--index-base 1", {"1": [5], "2": [6], "3": [7]}),
            ("1 2\n", "5\n6\n7\n", "--index-base 0", {"0": [5], "1": [6], "2": [7]}),
            ("0 0\n", "5\n6\n7\n", "--index-base 0", {"0": [5], "1": [6], "2": [7]}),
            (
                "0 1\n1 2\n",
                "0,5\n2,6\n2,7\n",
                "--feature-ids no",
                {"0": [0, 5], "1": [2, 6], "2": [2, 7]},
            ),
            ("0 0\n", "0,1,2\n7,8,9\n", "--feature-header yes", {"0": [7, 8, 9]}),
            ("0 1\n", "0,1\n5,6\n7,8\n", "--feature-header yes", {"0": [5, 6], "1": [7, 8]}),
            ("0 1\n", "?,1\n5,6\n7,8\n", "--feature-header yes", {"0": [5, 6], "1": [7, 8]}),
            ("a b\n", "gene,2019\na,1\nb,2\n", "--feature-header yes", {"a": [1], "b": [2]}),
        ]:
            with self.subTest(text, flag=flag):
                self.put("g.txt", graph)
                self.put("x.csv", text)
                self.refused(f"{SHOW} x.csv", "x.csv", flag)
                self.assertEqual(self.rows(f"{SHOW} x.csv {flag}"), expected)

    def test_wrong_cells_are_placed(self):
        for name, contents, words in [
            ("x.csv", "node,a\n0,1\n1,tall\n2,3\n", 'line 3: "tall" in column "a"'),
            ("x.csv", "node,a\n0,1\n1,2\n2,\n", 'line 4: column "a" has a missing value; impute'),
            ("x.csv", "node,a\n0,1\n1,2\n1,3\n2,4\n", 'line 4: "1" has more than one row'),
            ("x.csv", "a,b\n1.5,1\n,\n3.5,3\n4.5,4\n", "line 3: all of this row"),
            ("x.npy", npy("<f4", (3,), [1, float("nan"), 3]), "row 2"),
            ("x.npy", npy("<f4", (3, 2), BY_ROW)[:-1], "truncated"),
            ("x.npy", npy("<f4", (10**12, 2), BY_ROW), "promises"),
        ]:
            with self.subTest(contents):
                self.put(name, contents)
                self.refused(f"{SHOW} {name}", name, words)

    def test_columns_are_picked_after_transposing(self):
        self.put("x.csv", "gene,2,0,1\np,5,1,3\nq,6,2,4\n")
        output = self.spargo(
            f"{SHOW} x.csv --feature-header yes --transpose-features --columns q,1"
        )
        self.assertEqual(output, "node\tq\tp\n0\t2\t1\n1\t4\t3\n2\t6\t5\n")

    def test_only_a_binary_float64_file_is_worked_in_float64(self):
        third = 1 / 3
        self.put("x.npy", npy("<f8", (3,), [third] * 3))
        self.put("x.txt", f"{third}\n" * 3)
        self.assertEqual(self.rows(f"{SHOW} x.npy")["0"], [third])
        self.assertEqual(self.rows(f"{SHOW} x.txt")["0"], [0.33333334])
        self.assertEqual(self.rows(f"{SHOW} x.txt --dtype float64")["0"], [third])
