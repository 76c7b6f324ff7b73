"""Text tables in parts, and what is said of a columnar one where its library is absent."""

import gzip
import shutil
import subprocess

from harness import SPARGO, CommandTest


class Parts(CommandTest):
    def parts(self, *contents, folder="g"):
        shutil.rmtree(self.folder / folder, ignore_errors=True)
        (self.folder / folder).mkdir()
        for number, part in enumerate(contents, 9):
            self.put(f"{folder}/part-{number}.csv", part)

    def test_each_part_has_its_header(self):
        last = gzip.compress(b'"dst","src"\r\nd,c\r\n')
        self.parts("dst,src\nb,a", "", "dst,src\n", "\ufeffdst,src\nc,b\na,c\n", last)
        self.put("g/_SUCCESS", "done")
        self.put("g/.part-9.csv.crc", b"\0crc")
        self.assertEqual(list(self.edges("g")), [("a", "b"), ("b", "c"), ("c", "a"), ("c", "d")])
        self.assertIn("4 parts", self.messages)
        self.assertEqual(list(self.edges("'g/part-1[12].csv'")), [("b", "c"), ("c", "a")])

    def test_with_no_header_no_row_is_lost(self):
        self.parts("1,2,5\n2,3,1\n", "1,2,5\n")
        self.assertEqual(self.edges("g --duplicates sum"), {("1", "2"): 10, ("2", "3"): 1})

    def test_unknown_headers_are_not_taken_for_edges(self):
        self.parts("foo,bar\na,b\nb,c\n", "foo,bar\nd,a\n")
        self.refused("degree g", "--header or --no-header")
        self.assertEqual(len(self.edges("g --header")), 3)
        self.parts("foo,bar\na,b\nb,c\n", "bar,foo\nd,a\n")
        self.refused("degree g", "--header or --no-header")
        self.refused("degree g --header", 'column 1 is "foo" and "bar"')

    def test_globs_through_folders(self):
        self.parts("1,2\n")
        self.parts("2,3\n", folder="g/day=1")
        self.parts("3,4\n", folder="g/_temporary")
        for path in ("g", "'g/**/*.csv'", "'g/**/*'"):
            self.assertEqual(
                list(self.edges(f"{path} --duplicates error")), [("1", "2"), ("2", "3")]
            )
        self.refused("pagerank g -o g/ranks.csv", "would become a part")

    def test_an_error_has_the_part_and_its_line(self):
        rows = "source,target,weight\n" + "1,2,3\n" * 50_000
        self.parts(rows, "# note\nsource,target,weight\n2,3,1\n3,4,x\n", rows)
        self.refused("pagerank g", "g/part-10.csv, line 4:", "not a number")

    def test_parts_that_differ_are_both_named(self):
        first = "source,target\n1,2\n2,3\n3,1\n"
        for other in ("target,source\n1,2\n", "source,target,w\n1,2,3\n", "4,5\n", "1\t2\n"):
            self.parts(first, other)
            self.refused("pagerank g", "g/part-9.csv and g/part-10.csv differ")
        self.parts("1,2\n2,3\n3,1\n5,6\n7,8\n", "source,target\n1,2\n")
        self.refused("pagerank g", "only one has a header")

    def test_folders_that_are_no_table(self):
        self.parts()
        self.refused("pagerank g", "no part to read")
        self.refused("pagerank 'h/*.csv'", "No such file")
        self.parts(*["%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n"] * 2)
        self.refused("pagerank g", "only a table may be in parts")
        for name, words in [("old", "lies among the parts"), ("_delta_log", "which of the files")]:
            self.parts("1,2\n")
            (self.folder / "g" / name).mkdir()
            self.refused("pagerank g", words)

    def test_features_labels_and_lists(self):
        self.put("g.txt", "a b\nb c\n")
        self.parts("who,x,team\nc,3,red\n", "who,x,team\na,1,blue\nb,2,red\n", folder="n")
        rows = self.rows("propagate g.txt --features n --nodes n --hops 0")
        self.assertEqual(list(rows.items()), [("c", [3]), ("a", [1]), ("b", [2])])
        rows = self.rows("propagate g.txt --labels n --label-column team --hops 0")
        self.assertEqual(rows, {"a": [1, 0], "b": [0, 1], "c": [0, 1]})
        self.refused("pagerank g.txt --only n -o n/part-9.csv", "is an input too")

    def test_parts_under_a_memory_budget(self):
        self.parts("source,target\n1,2\n", "source,target\n2,3\n")
        self.spargo("convert g g.spg --memory 64M")
        self.assertEqual(list(self.edges("g.spg")), [("1", "2"), ("2", "3")])

    def test_an_absent_library_is_named_before_the_work(self):
        alone = shutil.copy(SPARGO, self.folder)
        self.put("g.parquet", b"PAR1\0\0\0\0PAR1")
        self.put("g.txt", "PAR1 PAR2\n")
        for words in (["g.parquet"], ["g.txt", "-o", "ranks.arrow"]):
            line = [alone, "pagerank", *words]
            done = subprocess.run(line, cwd=self.folder, capture_output=True, text=True)
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, r"make parquet.*pip install 'spargo\[parquet\]'")
        self.assertEqual(list(self.edges("g.txt")), [("PAR1", "PAR2")])
