"""Formats other than edge lists, and the ways that files are packed."""

import bz2
import gzip
import io
import json
import lzma
import struct
import tarfile
import zipfile

from harness import CommandTest, npy

BANNER = "%%MatrixMarket matrix "
TEXT = b"1 2\n2 3\n" * 3000
PATH = {("1", "2"): None, ("2", "3"): None}


def zstd(data):
    """One frame with one block that is stored as it is."""
    block = struct.pack("<I", len(data) << 3 | 1)[:3]
    return b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<I", len(data)) + block + data


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def tarred(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


PACKED = {
    "g.txt.gz": gzip.compress(TEXT),
    "g.txt.bz2": bz2.compress(TEXT),
    "g.txt.xz": lzma.compress(TEXT),
    "g.txt.zst": zstd(TEXT),
    "g.zip": zipped({"README.md": b"hello", "g/edge.csv.gz": gzip.compress(TEXT)}),
    "g.tar.bz2": bz2.compress(tarred({"g/meta.g": b"x", "g/out.g": TEXT, "g/README.g": b"y"})),
    "g.tar.gz": gzip.compress(tarred({"g/g_b.mtx": b"x", "g/g.txt": TEXT})),
}


class Packing(CommandTest):
    def test_each_opens_from_a_file_and_from_a_pipe(self):
        for name, data in PACKED.items():
            with self.subTest(name):
                self.put(name, data)
                self.assertEqual(self.edges(name), PATH)
                self.assertEqual(self.edges("-", stdin=data), PATH)

    def test_a_truncated_one_is_an_error(self):
        for name, data in PACKED.items():
            with self.subTest(name):
                self.put(name, data[: len(data) * 2 // 5])
                self.refused(f"degree {name}", name, "truncated")

    def test_a_wrong_checksum_is_an_error(self):
        for name in ["g.txt.gz", "g.tar.gz"]:
            data = bytearray(PACKED[name])
            data[-6] ^= 1
            self.put(name, data)
            self.refused(f"degree {name}", "corrupt")

    def test_every_stream_of_a_file_is_read_or_missed(self):
        for compress in [gzip.compress, bz2.compress, lzma.compress, zstd]:
            first, second = compress(b"1 2\n"), compress(b"2 3\n")
            self.assertEqual(self.edges("-", stdin=first + second), PATH)
            self.refused("degree -", "corrupt", stdin=first + b"?" + second[1:])

    def test_of_two_graphs_one_must_be_named(self):
        self.put("g.zip", zipped({"a.txt": b"7 8\n", "b.txt": TEXT}))
        self.refused("degree g.zip", "b.txt", "ARCHIVE:NAME")
        self.assertEqual(self.edges("g.zip:b.txt"), PATH)


class Formats(CommandTest):
    def test_matrix_market_in_all_its_kinds(self):
        for text, expected in [
            ("coordinate real symmetric\n2 2 2\n2 1 1D1\n2 2 +3\n", {"12": 10, "21": 10, "22": 3}),
            ("coordinate integer skew-symmetric\n2 2 1\n2 1 1.5\n", {"12": -1.5, "21": 1.5}),
            ("COORDINATE Pattern General\n% c\n\n 2 2  2\n1 2\n\n1 2\n", {"12": None}),
            ("array real general\n2 2\n0\n5\n7\n0\n", {"12": 7, "21": 5}),
            ("array real skew-symmetric\n2 2\n4\n", {"12": -4, "21": 4}),
        ]:
            with self.subTest(text):
                self.put("any.name", BANNER + text)
                self.assertEqual(self.edges("any.name"), {tuple(k): v for k, v in expected.items()})

    def test_wrong_matrix_market_files_are_placed(self):
        for text, words in [
            ("coordinate real general\n2 2 1\n1 3 1\n", 'line 3: the column is "3"'),
            ("coordinate real general\n2 2 1\n1 2\n", "line 3"),
            ("coordinate real general\n2 2 1\n1 2 1\n\n2 2 1\n", "line 5: there are more entries"),
            ("coordinate real general\n2 2 9\n1 2 1\n", "promises 9 entries"),
            ("coordinate real general\n2 2 900000000000000\n", "memory"),
            ("coordinate real general\n900000000000000 900000000000000 0\n", "memory"),
            ("coordinate real general\n2 3 0\n", "--bipartite"),
            ("coordinate complex general\n2 2 0\n", "--unweighted"),
            ("coordinate imaginary general\n2 2 0\n", "line 1"),
        ]:
            with self.subTest(text):
                self.put("g.mtx", BANNER + text)
                self.refused("degree g.mtx", "g.mtx", words)
        self.put("g.mtx", "1 2\n")
        self.refused("degree g.mtx", "banner")

    def test_a_matrix_keeps_every_value_through_each_format(self):
        for text in [
            "coordinate integer general\n2 4 2\n1 2 9223372036854775807\n2 4 0\n",
            "coordinate complex general\n2 4 1\n2 1 0.1 -1e-300\n",
        ]:
            self.put("a.mtx", BANNER + text)
            for flags in ["", "--layout coo", "--layout csc"]:
                self.spargo(f"convert a.mtx b.npz {flags}")
                self.spargo("convert b.npz c.mtx")
                self.assertEqual(self.text_of("c.mtx"), BANNER + text)
        self.spargo("convert a.mtx b.npz --layout bsr --block-size 1x2")
        facts = json.loads(self.spargo("info b.npz --json"))
        self.assertEqual(
            (facts["layout"], facts["entries"], facts["dtype"]), ("bsr", 2, "complex128")
        )

    def test_scipy_s_unsorted_and_repeated_indices(self):
        parts = {
            "indices.npy": npy("<i4", (3,), [1, 0, 1]),
            "indptr.npy": npy("<i4", (3,), [0, 3, 3]),
            "format.npy": npy("|S3", (), [b"csr"]),
            "shape.npy": npy("<i8", (2,), [2, 2]),
            "data.npy": npy("<f8", (3,), [1, 2, 4]),
        }
        self.put("g.npz", zipped(parts))
        self.assertEqual(self.edges("g.npz"), {("0", "0"): 2, ("0", "1"): 5})
        self.put("g.npz", zipped(parts | {"indices.npy": npy("<i4", (3,), [1, 0, 2])}))
        self.refused("degree g.npz", "g.npz")

    def test_the_zeros_that_fill_out_blocks_are_no_edges(self):
        self.put("g.txt", "a b 1\nb c 2\nc d 3\n")
        self.spargo("convert g.txt g.npz --block-size 2")
        self.assertEqual(self.edges("g.npz"), self.edges("g.txt"))

    def test_an_edge_index(self):
        self.spargo("convert - named.npy", stdin=b"a b\nb c\n")
        self.spargo("convert named.npy named.mtx")
        self.assertEqual(self.edges("named.mtx"), {("a", "b"): None, ("b", "c"): None})
        self.put("e.npy", npy("<i8", (2, 3), [1, 2, 2, 2, 3, 3]))
        self.assertEqual(self.edges("e.npy"), PATH)
        self.put("e.npy", npy("<i8", (3, 2), [1, 2**40, 2, 3, 2, 3]))
        self.assertEqual(self.edges("e.npy"), {("1", str(2**40)): None, ("2", "3"): None})

    def test_metis(self):
        self.put("g.graph", "% c\n3 1 011 2\n5 6 3 9\n% c\n1 1\n7 8 1 9\n")
        self.assertEqual(self.edges("g.graph"), {("1", "3"): 9, ("3", "1"): 9})
        self.put("g.graph", "3 1\n3\n\n1\n")
        self.assertEqual(self.rows("degree g.graph"), {"1": [1, 1], "2": [0, 0], "3": [1, 1]})
        self.put("g.graph", "3 2\n3\n\n1\n")
        self.refused("degree g.graph", "line 1", "2 edges")

    def test_dimacs_keeps_the_shortest_of_repeated_arcs(self):
        self.put("roads", "c a map\np sp 3 2\na 1 2 7\na 1 2 4\n")
        self.assertEqual(self.edges("roads"), {("1", "2"): 4})
        self.put("roads", "p sp 3 2\na 1 2 7\n")
        self.refused("degree roads", "truncated")

    def test_an_adjacency_list_keeps_lone_nodes(self):
        self.put("g.adjlist", "# c\n3: 1 2\n9\n1 1\n")
        expected = {"1": [2, 1], "2": [1, 0], "3": [0, 2], "9": [0, 0]}
        self.assertEqual(self.rows("degree g.adjlist"), expected)

    def test_a_stored_graph_is_described_and_ranked_as_its_source(self):
        self.put("g.txt", "ann bo 2\nbo cy 1\ncy cy 3\n")
        self.spargo("convert g.txt g.spg")
        for line in ["info {} --json", "pagerank {}", "degree {} --undirected"]:
            self.assertEqual(self.spargo(line.format("g.spg")), self.spargo(line.format("g.txt")))
        stored = gzip.compress((self.folder / "g.spg").read_bytes())
        self.assertEqual(self.edges("-", stdin=stored), self.edges("g.txt"))
