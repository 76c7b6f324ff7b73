"""The peak memory of similar and embed."""

import json

from harness import CommandTest


class RetrievalMemory(CommandTest):
    def test_a_hub_takes_no_memory_for_its_dense_product(self):
        self.put("star.txt", "".join(f"0 {leaf}\n" for leaf in range(1, 8001)))
        rows = self.spargo("similar star.txt --top 2 --threads 2 --stats s.json").splitlines()
        self.assertEqual((len(rows), rows[-1]), (16001, "8000\t2\t1"))
        self.assertLess(json.loads(self.text_of("s.json"))["peak_bytes"], 100 << 20)

    def test_an_embedding_in_panels_has_the_same_bytes(self):
        self.spargo("generate kronecker --scale 14 -o g.spg")
        self.put("only.txt", "7\n3\n")
        for job in (
            "-o %s.npy --dimensions 300",
            "-o %s.npy --dimensions 600 --dtype float16",
            "-o %s.csv --dimensions 300 --only only.txt",
        ):
            self.spargo(f"embed g.spg {job % 'whole'}")
            self.spargo(f"embed g.spg {job % 'cut'} --memory 64M --threads 2 --stats s.json")
            self.assertRegex(self.messages, r"\d panels")
            self.assertLessEqual(json.loads(self.text_of("s.json"))["peak_bytes"], 64 << 20)
            whole, cut = (
                (self.folder / (job % way).split()[1]).read_bytes() for way in ("whole", "cut")
            )
            self.assertEqual(whole, cut)
