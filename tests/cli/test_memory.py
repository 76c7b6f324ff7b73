"""--memory: the same bytes as without it, a peak below it, and refusals that say what would do."""

import array
import json
import random
import re
import resource
import struct

from harness import SPARGO, CommandTest, npy

NODES, COLUMNS = 12_000, 37
MIB = 2**20
# A sanitizer keeps freed memory, and a shadow of all.
PEAK_IS_OURS = b"__asan_init" not in SPARGO.read_bytes()


def matrix(descr, rows=NODES, fortran=False):
    letter = {"f4": "f", "f8": "d", "i2": "h", "u2": "H"}[descr[1:]]
    drawn = array.array(letter, random.Random(1).choices(range(-40 * (letter != "H"), 99), k=9973))
    if descr[0] == ">":
        drawn.byteswap()
    cells = (drawn * (rows * COLUMNS // len(drawn) + 1))[: rows * COLUMNS]
    return npy(descr, (rows, COLUMNS), [], fortran) + cells.tobytes()


class BudgetTest(CommandTest):
    def take(self, pattern):
        files = {path.name: path.read_bytes() for path in self.folder.glob(pattern)}
        for name in files:
            (self.folder / name).unlink()
        return files

    def size_that_would_do(self, line, pattern=r"--memory (\d+)M would do"):
        self.refused(f"{line} --memory 1M", "--memory 1M is too little")
        return int(re.search(pattern, self.messages)[1])

    def assert_same_within(self, line, mebibytes, words, **options):
        """The files named out* and standard output are the same, with and without the budget."""
        expected = self.spargo(line, **options), self.take("out*")
        printed = self.spargo(f"{line} --memory {mebibytes}M --stats stats.json", **options)
        self.assertTrue((printed, self.take("out*")) == expected, line)
        self.assertRegex(self.messages, words)
        if PEAK_IS_OURS:
            peak = json.loads(self.text_of("stats.json"))["peak_bytes"]
            self.assertLessEqual(peak, mebibytes * MIB, line)


class Panels(BudgetTest):
    def setUp(self):
        super().setUp()
        draw = random.Random(2)
        edges = [(u, draw.randrange(NODES)) for u in range(NODES) for _ in range(3)]
        edges += [(u, 5) for u in range(NODES) if u % 4]  # a hub
        self.links = [(u, v, draw.random()) for u, v in edges]
        self.store("g.spg", self.links)
        self.put("x.npy", matrix("<f4"))

    def store(self, name, edges, flags=""):
        self.put("g.txt", "".join(" ".join(map(str, edge)) + "\n" for edge in edges))
        self.spargo(f"convert g.txt {name} {flags}")

    def same(self, line, panels=r"in ([2-9]|\d\d) panels"):
        line += " --threads 2"
        self.assert_same_within(line, self.size_that_would_do(line), panels)

    def test_integers_get_the_dtype_that_they_get_in_memory(self):
        cells = array.array("q", range(NODES * COLUMNS))
        cells[-1] = 2**24 + 1
        self.put("x.npy", npy("<i8", (NODES, COLUMNS), []) + cells.tobytes())
        narrow = ",".join(map(str, range(1, COLUMNS)))
        self.same("propagate g.spg --features x.npy -o out.npy", "float64 in")
        self.same(f"propagate g.spg --features x.npy --columns {narrow} -o out.npy", "float32 in")
        self.same(f"aggregate g.spg --features x.npy --columns {narrow} -o out.npy", "float64 in")

    def test_overflow_leaves_no_file(self):
        line = "propagate g.spg --features x.npy --norm none --hops 400 -o out.npy --threads 2"
        self.refused(f"{line} --memory {self.size_that_would_do(line)}M", "overflow")
        self.assertEqual(self.take("*out*"), {})

    def test_every_method(self):
        for flags in [
            "-o out.npy",
            "--method sign --hops 3 --row-normalize -o out.npy",
            "--method sign -o out{hop}.npy",
            "--method appnp --hops 3 --norm walk -o out.npy",
            "--method ssgc --norm mean --dtype float64 -o out.npy",
            "--method heat --row-normalize -o out.npy",
            "--method heat --time 40 -o out.npy",
        ]:
            self.same(f"propagate g.spg --features x.npy {flags}")
        ops = "sum,mean,min,max,var,std,median,weighted-mean"
        self.same(f"aggregate g.spg --features x.npy --op {ops} -o out.npy")

    def test_halves(self):
        for dtype in ["float16", "bfloat16"]:
            for flags in [
                "--row-normalize --columns 1,2,3,4,5,6,7,8,9 -o out.csv",
                "--method sign -o out{hop}.npy",
                "--method appnp -o out.npy",
                "--method heat --time 40 -o out.npy",
            ]:
                self.same(f"propagate g.spg --features x.npy --dtype {dtype} {flags}", dtype)

    def test_every_kind_of_array(self):
        job = "propagate g.spg --features x.npy -o out.npy"
        for descr, fortran in [("<f8", False), ("<f4", True), (">i2", False), ("<u2", True)]:
            self.put("x.npy", matrix(descr, fortran=fortran))
            self.same(f"{job} --row-normalize")
        self.same(f"{job} --columns {','.join(map(str, range(COLUMNS, 1, -1)))}")
        cells = matrix("<f4")[-4 * NODES * COLUMNS :]
        self.put("x.npy", npy("<f4", (COLUMNS, NODES), []) + cells)
        self.same(f"{job} --transpose-features")

    def test_text_and_kept_rows(self):
        self.put("only.txt", "7\n11999\nfirst\n7\n")
        self.put("names.txt", "0\tfirst\n7\t=seven\n")
        job = "propagate g.spg --features x.npy --method sign --hops 1"
        self.same(job)
        for name in ["out.npy", "out.csv", "out{hop}.tsv", "out.json", "out.mtx"]:
            self.same(f"{job} --only only.txt --names names.txt -o {name}", "panel")
        self.same("aggregate g.spg --features x.npy --op min,max -o out.csv")

    def test_rows_that_are_not_the_nodes(self):
        job = "propagate g.spg --features x.npy --norm walk -o out.npy"
        gapped = [edge for edge in self.links if edge[0] % 7 != 3 and edge[1] % 7 != 3]
        for order in ["none", "degree"]:
            self.store("g.spg", gapped, f"--reorder {order}")
            self.same(job)
            self.same(f"{job} --extra-rows drop")
        self.store("g.spg", [(f"n{u}", f"n{v}") for u, v, _ in self.links], "--undirected")
        self.put("x.npy.nodes.txt", "".join(f"n{u + 9}\n" for u in range(NODES)))
        self.same(f"{job} --missing-rows zero", "panel")

    def test_features_four_times_the_budget(self):
        self.spargo(f"generate features --nodes {NODES} --columns 2100 -o x.npy")
        line = "propagate g.spg --features x.npy -o out.npy --threads 2"
        self.assert_same_within(line, max(24, self.size_that_would_do(line)), "panels")

    def test_panels_fill_a_cache_line_once_there_is_room_for_their_copies(self):
        """Large enough that the buffers outweigh the process."""
        nodes = 4000 * 50
        self.spargo(f"generate features --nodes {nodes} --columns 32 -o x.npy")
        self.spargo(f"generate communities --nodes {nodes} --degree 8 -o shuffled.spg")
        self.spargo("generate grid --rows 4000 --columns 50 -o grid.spg")
        # Under its own ids the grid is banded already, and would keep node order.
        self.spargo("convert grid.spg grid.txt")
        self.put("scattered.txt", "".join(f"{node * 7919 % nodes}\n" for node in range(nodes)))
        self.spargo("convert grid.txt banded.spg --undirected --nodes scattered.txt --reorder rcm")
        self.assertIn("Cuthill-McKee", self.messages)
        for job, copies in [
            ("shuffled.spg --hops 2", 3),
            ("grid.spg --method sign --hops 1", 3),
            ("banded.spg --method appnp --hops 20", 5.5),
        ]:
            line = f"propagate {job} --features x.npy -o out.npy --threads 2"
            fifteen_columns = int(15 * copies * nodes * 4 / MIB) + 1
            budget = self.size_that_would_do(line) + fifteen_columns
            self.assert_same_within(line, budget, "in 2 panels")

    def test_what_fits_runs_in_memory(self):
        for size in ["1G", "1.5gb", "'2 GiB'", str(2**30)]:
            self.spargo(f"aggregate g.txt --undirected --features x.npy -o y.npy --memory {size}")
            self.assertNotIn("panel", self.messages)

    def test_refusals(self):
        job = "propagate g.spg --features x.npy -o out.npy"
        budget = f"--memory {self.size_that_would_do(job)}M"
        for size in ["0", "-1G", "lots", "4X", "4GG", "1e30", "''"]:
            self.refused(f"{job} --memory={size}", "--memory takes a size", status=2)
        self.put("nodes.txt", "1\n")
        for flag in ["--undirected", "--reverse", "--unweighted", "--nodes nodes.txt"]:
            self.refused(f"{job} --memory 1M {flag}", "does not fit", "spargo convert")
        self.refused("propagate g.txt --features x.npy --memory 1M", "spargo convert")
        self.refused("propagate g.spg --features g.txt --memory 1M", "numpy.save")
        self.refused(f"{job} {budget} --undirected", "spargo convert")
        heat = f"{job} --method heat --time 40 --row-normalize"
        self.refused(f"{heat} --memory {self.size_that_would_do(heat)}M", "--dtype float64")

    def test_a_failure_leaves_the_old_result_and_nothing_else(self):
        job = "propagate g.spg --features x.npy -o out.npy"
        job += f" --memory {self.size_that_would_do(job)}M"
        self.put("out.npy", "old")
        before = set(self.folder.iterdir())
        self.refused(
            job,
            "no room",
            "out.npy",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (MIB, MIB)),
        )
        self.put("x.npy", matrix("<f4")[:-4] + struct.pack("f", float("nan")))
        self.refused(job, f"x.npy: row {NODES}, column {COLUMNS} ", "impute")
        self.put("x.npy", matrix("<f4")[:-4])
        self.refused(job, "x.npy", "truncated")
        self.assertEqual(set(self.folder.iterdir()), before)
        self.assertEqual(self.text_of("out.npy"), "old")


class Converting(BudgetTest):
    def write_edges(self, row, count=600_000):
        draw = random.Random(3)
        ends = iter(draw.choices(range(0, 6000, 2), k=2 * count))
        text = "".join(row.format(u, v, u * v % 97 / 7) for u, v in zip(ends, ends, strict=True))
        self.put("g.txt", text)

    def same(self, flags, source="g.txt", **options):
        least = self.size_that_would_do("convert g.txt out.spg", r"need only (\d+)M")
        line = f"convert {source} out.spg {flags}"
        self.assert_same_within(line, least + 1, "sorted on disk", **options)

    def test_weights_in_several_slabs(self):
        self.write_edges("{} {} {:.2f}\n")
        self.put("nodes.txt", "".join(f"{u}\n" for u in range(6000, -1, -1)))
        self.same("--nodes nodes.txt")
        self.same("--undirected --symmetrize mean --duplicates first --min-weight 1")
        self.same("--bipartite --unweighted")
        self.same("--reverse", "-", stdin=(self.folder / "g.txt").read_bytes())

    def test_edges_larger_than_the_budget(self):
        self.write_edges("{} {}\n")
        self.put("g.txt", self.text_of("g.txt") * 10 + "late 2\n")
        self.same("--undirected")

    def test_the_size_that_would_do_does(self):
        self.write_edges("a{} hub\n", 400_000)
        line = "convert g.txt out.spg"
        self.assert_same_within(line, self.size_that_would_do(line), "wrote")
        least = self.size_that_would_do(line, r"need only (\d+)M")
        self.refused(f"{line} --memory {least}M", "too little")  # for the hub's row
        enough = int(re.search(r"(\d+)M would do", self.messages)[1])
        self.assert_same_within(line, enough, "sorted on disk")

    def test_refusals(self):
        self.write_edges("{} {}\n", 100_000)
        least = self.size_that_would_do("convert g.txt out.spg", r"need only (\d+)M")
        job = f"convert g.txt out.spg --memory {least}M"
        self.refused(f"{job} --duplicates error", "g.txt", "listed more than once")
        self.refused(
            job,
            "no room",
            "scratch",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (MIB, MIB)),
        )
        self.refused("convert g.txt out.mtx --memory 1M", "only an edge list")
        self.put("g.txt", self.text_of("g.txt") + "1 2 3\n")
        self.refused(job, "g.txt, line 100001")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["g.txt"])
