"""An array is read with its own list of nodes, or not at all."""

import shutil

from harness import ROOT, CommandTest, npy

DATA = ROOT / "tests/io/data"
FORMATS = ["npy", "npz", "mtx"]
VALUES = {"ann": [1], "bo": [2], "cy": [3]}


class NodeLists(CommandTest):
    def setUp(self):
        super().setUp()
        self.put("g.txt", "ann bo\nbo cy\n")
        self.put("turned.txt", "cy bo\nbo ann\n")
        self.put("x.csv", "node,x\nann,1\nbo,2\ncy,3\n")

    def write(self, name, graph="turned.txt"):
        if not name.endswith(".npz"):
            self.spargo(f"propagate {graph} --features x.csv --hops 0 -o {name}")
            return
        self.write("dense.npy", graph)
        self.spargo(f"convert dense.npy {name}")

    def read(self, name, graph="g.txt"):
        return self.rows(f"propagate {graph} --features {name} --hops 0")

    def assert_refused(self, name, *words):
        self.refused(f"propagate g.txt --features {name}", name, *words)

    def copy(self, source, target):
        shutil.copyfile(self.folder / source, self.folder / target)

    def test_stored_pairs_still_open(self):
        for name in ["unmarked.npy", "marked.npy", "marked.npz", "marked.mtx"]:
            self.assertEqual(self.read(DATA / name), VALUES)
            self.assertEqual("unchecked" in self.messages, name == "unmarked.npy")

    def test_a_copy_of_two_files_is_still_checked(self):
        for name in (f"x.{extension}" for extension in FORMATS):
            self.write(name)
            self.assertEqual(self.text_of(f"{name}.nodes.txt"), "cy\nbo\nann\n")
            self.copy(name, f"copy-{name}")
            self.put(f"copy-{name}.nodes.txt", "cy\r\nbo\r\nann\r\n")
            self.assertEqual(self.read(f"copy-{name}"), VALUES)
            self.put(f"copy-{name}.nodes.txt", "bo\ncy\nann\n")
            self.assert_refused(f"copy-{name}", "is not the list", "restore")

    def test_every_reader_refuses_the_list_of_another_run(self):
        self.write("x.npy")
        self.write("other.npy", "g.txt")
        self.spargo("convert g.txt g.spg")
        for extension in FORMATS:
            self.spargo(f"convert turned.txt graph.{extension}")
        for name in ["x.npy", "graph.npy", "graph.npz", "graph.mtx"]:
            for suffix in ["txt", "sum"]:
                self.copy(f"other.npy.nodes.{suffix}", f"{name}.nodes.{suffix}")
        for line in [
            "aggregate g.spg --features x.npy --memory 1G -o y.npy",
            "label-propagate g.txt --labels x.npy",
            "convert x.npy y.mtx",
            *(f"degree graph.{extension}" for extension in FORMATS),
        ]:
            self.refused(line, "is not the list")

    def test_an_array_that_another_program_replaced(self):
        self.write("x.npy")
        self.put("x.npy", npy("<f4", (3, 1), [6, 5, 4]))
        self.assert_refused("x.npy", "has replaced", "delete x.npy.nodes.sum")
        (self.folder / "x.npy.nodes.sum").unlink()
        self.assertEqual(self.read("x.npy"), {"ann": [4], "bo": [5], "cy": [6]})

    def test_an_array_changed_in_place_keeps_its_list(self):
        self.write("x.npy")
        self.put("x.npy", (self.folder / "x.npy").read_bytes()[:-4] + bytes(4))
        self.assertEqual(self.read("x.npy"), VALUES | {"ann": [0]})

    def test_a_list_beside_an_array_that_needs_none(self):
        self.put("plain.npy", npy("<f4", (3, 1), [1, 2, 3]))
        for name, line in [
            ("x.npy", "generate features --nodes 3 -o x.npy"),
            ("x.mtx", "convert plain.npy x.mtx"),
            ("x.npz", "convert plain.npy x.npz"),
        ]:
            self.write(name)
            self.spargo(line)
            self.assertEqual(list(self.folder.glob(f"{name}.*")), [])
            self.put(f"{name}.nodes.txt", "cy\nbo\nann\n")
            self.assert_refused(name, "written with no list", "delete")

    def test_a_missing_list(self):
        self.put("g.txt", "0 1\n1 2\n")
        self.put("order.txt", "2\n0\n1\n")
        self.spargo("degree g.txt --nodes order.txt -o x.npy")
        (self.folder / "x.npy.nodes.txt").unlink()
        self.assert_refused("x.npy", "x.npy.nodes.txt", "--feature-ids no")
        self.assertEqual(self.read("x.npy --feature-ids no")["0"], [1, 0])
        self.assertEqual(self.read("x.npy --nodes order.txt")["2"], [1, 0])
        self.spargo("convert turned.txt g.mtx")
        (self.folder / "g.mtx.nodes.txt").unlink()
        self.assertEqual(list(self.rows("degree g.mtx")), ["1", "2", "3"])

    def test_a_link_and_its_target_are_both_in_step(self):
        (self.folder / "store").mkdir()
        (self.folder / "link.npy").symlink_to("store/x.npy")
        for graph in ["g.txt", "turned.txt"]:
            self.write("link.npy", graph)
            self.assertTrue((self.folder / "link.npy").is_symlink())
            self.assertEqual(self.read("link.npy"), VALUES)
            self.assertEqual(self.read("store/x.npy"), VALUES)
        self.write("store/x.npy", "g.txt")
        self.assert_refused("link.npy", "link.npy.nodes.txt is not the list")
        (self.folder / "link.npy.nodes.txt").unlink()
        self.assertEqual(self.read("link.npy"), VALUES)

    def test_unchecked_lists_that_differ_across_a_link(self):
        self.put("x.npy", npy("<f4", (3, 1), [1, 2, 3]))
        (self.folder / "link.npy").symlink_to("x.npy")
        self.put("x.npy.nodes.txt", "ann\nbo\ncy\n")
        self.put("link.npy.nodes.txt", "cy\nbo\nann\n")
        self.assert_refused("link.npy", "differ")

    def test_awkward_names_keep_their_checksum(self):
        for names in [
            ['" a"', '"#b"', '"c\td"', '"e""f"', '"""g"', "=1", "'=2", "é", '"h\r\ni"', "3.0"],
            ["7", "-3", "100000000", "123456789012345678901234567890"],
        ]:
            self.put("n.csv", "source,target\n" + "".join(f"{x},{names[0]}\n" for x in names))
            self.spargo("degree n.csv -o n.npy")
            self.spargo("aggregate n.csv --features n.npy")
            self.assertIn("names from n.npy.nodes.txt", self.messages)

    def test_a_new_list_is_as_private_as_its_array(self):
        self.put("x.npy", "old")
        (self.folder / "x.npy").chmod(0o600)
        self.write("x.npy")
        self.assertEqual({x.stat().st_mode & 0o777 for x in self.folder.glob("x.npy*")}, {0o600})
