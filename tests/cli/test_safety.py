"""Failures leave what was there, and names stay text."""

import contextlib
import json
import os
import resource
import signal
import subprocess
from pathlib import Path

from harness import SPARGO, CommandTest, is_sanitized


class Safety(CommandTest):
    def setUp(self):
        super().setUp()
        self.spargo("generate grid --rows 100 -o g.txt")
        self.put("out.tsv", "old\n")

    def assert_untouched(self, *others):
        self.assertEqual(self.text_of("out.tsv"), "old\n")
        self.assertEqual(
            {path.name for path in self.folder.iterdir()}, {"g.txt", "out.tsv", *others}
        )

    def test_bad_input(self):
        self.refused(
            "pagerank - -o out.tsv", "standard input, line 2", "negative", stdin=b"a b 1\nb a -1\n"
        )
        self.assert_untouched()

    def test_a_disk_that_fills(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        for name in ["out.tsv", "new.npy", "new.mtx"]:
            self.refused(
                f"pagerank g.txt -o {name}", f"cannot write {name}", preexec_fn=limit_file_size
            )
        for name in ["new.spg", "new.npz"]:
            self.refused(
                f"convert g.txt {name}", f"cannot write {name}", preexec_fn=limit_file_size
            )
        self.refused("pagerank g.txt -o /dev/full", "No space")
        self.assert_untouched()

    def stop_while_writing(self, job):
        """Stops the job at a moment when it holds bytes in a file that has no name yet."""
        while job.poll() is None:
            with contextlib.suppress(OSError):
                for descriptor in Path(f"/proc/{job.pid}/fd").iterdir():
                    if "(deleted)" in str(descriptor.readlink()) and descriptor.stat().st_size > 0:
                        return job.send_signal(signal.SIGSTOP)
        return self.fail("the job ended before it was seen writing")

    def test_a_signal_while_writing(self):
        for stop in [signal.SIGINT, signal.SIGKILL]:
            line = "generate features --nodes 200000 --columns 64 --threads 1 -o out.tsv"
            with subprocess.Popen(
                [SPARGO, *line.split()],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            ) as job:
                self.stop_while_writing(job)
                job.send_signal(stop)
                job.send_signal(signal.SIGCONT)
            self.assertEqual(job.returncode, -stop)
            self.assert_untouched()

    def test_a_closed_pipe_ends_the_run_in_silence(self):
        reader, writer = os.pipe()
        os.close(reader)
        done = subprocess.run(
            [SPARGO, "pagerank", "g.txt"], cwd=self.folder, stdout=writer, stderr=subprocess.PIPE
        )
        os.close(writer)
        self.assertEqual((done.returncode, done.stderr), (-signal.SIGPIPE, b""))

    def test_an_unwritable_output_fails_before_the_input_is_read(self):
        self.refused("pagerank absent.txt -o no/folder.tsv", "cannot write no/folder.tsv")
        self.refused("pagerank absent.txt --stats no/stats.json", "cannot write no/stats.json")
        self.refused("convert absent.txt no/g.spg", "cannot write no/g.spg")

    def test_an_input_is_never_the_output(self):
        (self.folder / "link.tsv").symlink_to("g.txt")
        for line in [
            "degree g.txt -o link.tsv",
            "degree g.txt --only out.tsv -o ./out.tsv",
            "convert g.txt g.txt",
            "degree g.txt --stats g.txt",
        ]:
            self.refused(line, "is an input too")
        self.assert_untouched("link.tsv")
        self.put("y.npy.nodes.txt", "0\n")
        self.refused("degree g.txt --only y.npy.nodes.txt -o y.npy", "is an input too")

    def test_the_node_list_of_an_input_is_never_the_output(self):
        self.spargo("degree - -o x.npy", stdin=b"a b\n")
        self.refused("aggregate - --features x.npy -o x.npy.nodes.txt", "is an input too")

    def test_two_outputs_are_never_one_file(self):
        (self.folder / "soft.json").symlink_to("out.tsv")
        (self.folder / "hard.json").hardlink_to(self.folder / "out.tsv")
        (self.folder / "ahead.svg").symlink_to("new.tsv")
        (self.folder / "here").symlink_to(".")
        (self.folder / "h2.tsv").symlink_to("h0.tsv")
        sign = "propagate absent.txt --features absent.npy --method sign"
        for line in [
            "degree absent.txt -o new.tsv --stats new.tsv",
            "degree absent.txt -o new.tsv --stats ./new.tsv",
            f"degree absent.txt -o new.tsv --stats {self.folder}/here/new.tsv",
            "degree absent.txt -o out.tsv --stats soft.json",
            "degree absent.txt -o out.tsv --stats hard.json",
            "degree absent.txt -o y.npy --stats y.npy.nodes.txt",
            "degree absent.txt -o y.mtx --stats y.mtx.nodes.sum",
            "pagerank absent.txt -o new.tsv --plot ahead.svg",
            "info absent.txt --stats ./p.svg --plot p.svg",
            "convert absent.txt g.spg --stats g.spg",
            "generate grid -o g.spg --stats here/g.spg",
            sign + " -o x{hop}.npy --stats x2.npy",
            sign + " -o h{hop}.tsv",
        ]:
            self.refused(line, "name the same file", status=2)
        with (self.folder / "out.tsv").open("a") as redirected:
            line = [SPARGO, "degree", "g.txt", "--stats", "out.tsv"]
            done = subprocess.run(line, cwd=self.folder, stdout=redirected, stderr=subprocess.PIPE)
        self.assertIn(b"name the same file", done.stderr)
        self.assert_untouched("soft.json", "hard.json", "ahead.svg", "here", "h2.tsv")

    def test_hops_are_replaced_together(self):
        self.spargo("convert g.txt g.spg")
        self.spargo("generate features --nodes 10000 --columns 2 -o x.npy")
        for extension in ["tsv", "npy", "json", "mtx"]:
            self.put(f"h0.{extension}", "old\n")
            (self.folder / f"h2.{extension}").symlink_to("/dev/full")
            for budget in ["", "--memory 1G"]:
                line = f"propagate g.spg --features x.npy --method sign -o h{{hop}}.{extension}"
                self.refused(f"{line} {budget}", "No space")
                self.assertEqual(self.text_of(f"h0.{extension}"), "old\n")
                self.assertEqual(list(self.folder.glob("h1*")), [])

    def test_more_hops_than_descriptors_and_then_fewer(self):
        def limit_descriptors():
            resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))

        self.put("n.txt", "a b\nb a\n")
        self.put("x.csv", "node,x\na,1\nb,2\n")
        line = "propagate n.txt --features x.csv --method sign -o h{hop}.npy"
        self.spargo(f"{line} --hops 40", preexec_fn=limit_descriptors)
        self.assertNotIn("not from this run", self.messages)
        self.spargo(f"{line} --hops 3")
        self.assertIn("h4.npy is not from this run", self.messages)
        self.assertEqual(len(list(self.folder.glob("h*"))), 3 * 41)
        self.assertEqual(list(self.folder.glob(".*")), [])

    def test_a_replaced_file_keeps_its_mode_and_its_links(self):
        (self.folder / "out.tsv").chmod(0o600)
        (self.folder / "link.tsv").symlink_to("out.tsv")
        self.spargo("degree g.txt -o link.tsv")
        self.assertTrue(self.text_of("out.tsv").startswith("node\tin\tout\n"))
        self.assertEqual((self.folder / "out.tsv").stat().st_mode & 0o777, 0o600)

    def test_idle_threads_spin_briefly_unless_the_user_says_otherwise(self):
        plain = {"OMP_DISPLAY_ENV": "verbose"}
        self.spargo("--version", env=plain)
        if "GOMP_SPINCOUNT" not in self.messages or is_sanitized():
            self.skipTest("the command is not linked with libgomp's archive")
        self.assertIn("GOMP_SPINCOUNT = '1000'", self.messages)
        self.spargo("--version", env=plain | {"GOMP_SPINCOUNT": "77"})
        self.assertIn("GOMP_SPINCOUNT = '77'", self.messages)

    def test_names_stay_text(self):
        self.put("n.txt", '=1+1 -5\n@x "a\tb"\n')
        self.spargo("degree n.txt -o out.csv")
        self.assertIn("apostrophe before 2 names", self.messages)
        self.assertEqual(
            self.text_of("out.csv"), "node,in,out\n'=1+1,0,1\n-5,1,0\n'@x,0,1\n\"a\tb\",1,0\n"
        )
        self.spargo("aggregate n.txt --features out.csv -o out.json")
        self.assertEqual(
            [row["node"] for row in json.loads(self.text_of("out.json"))],
            ["=1+1", "-5", "@x", "a\tb"],
        )
        self.spargo("degree n.txt -o out.csv --raw-names")
        self.assertIn("\n=1+1,", self.text_of("out.csv"))

    def test_a_row_past_the_limit_on_columns(self):
        self.refused("degree -", "past the limit", stdin=b"1 " * 5_000_000)
