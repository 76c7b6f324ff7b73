"""Edge lists as people save and type them."""

from harness import CommandTest

NAMED = {("ann", "bo"): 1.5, ("bo", "cy"): 2, ("ann", "cy"): 0.25}
NUMBERED = {("1", "2"): 1.5, ("2", "30"): 2, ("1", "30"): 0.25}

TWINS = [
    (NAMED, "g.txt", "ann bo 1.5\nbo cy 2\nann cy .25"),
    (NAMED, "g.txt", "  ann   bo\t1.5 \n\n% note\nbo cy +2\r\nann cy 25e-2\r"),
    (NAMED, "g.csv", "\ufeffSOURCE,Target,Weight\r\nann,bo,1.5\r\nbo,cy,2\r\nann,cy,0.25\r\n"),
    (NAMED, "g.csv", 'weight,to,from\r1.5,bo,ann\r"2","cy","bo"\r0.25, cy , ann\r'),
    (NAMED, "g.csv", "Calls;;\n;;\nsrc;dst;w\nann;bo;1,5\nbo;cy;2\nann;cy;0,25\n;;\n"),
    (NAMED, "g.csv", "sep=;\nsrc;dst;w\nann;bo;1,5\nbo;cy;2\nann;cy;0,25\n"),
    (NAMED, "g.csv", 'source,target,weight\nann,bo,"1.5",,\nbo,cy,2,,\nann,cy,0.25,,\n'),
    (NAMED, "g.csv", ",source,target,weight\n0,ann,bo,1.5\n1,bo,cy,2\n2,ann,cy,0.25\n"),
    (NAMED, "g.csv", '"","a","b","km"\n"1","ann","bo",1.5\n"2","bo","cy",2\n"3","ann","cy",0.25\n'),
    (NAMED, "g.csv", 'src,dst,w,note\nann,bo,1.5,"two\nlines"\nbo,cy,2,\nann,cy,0.25,x\n'),
    (NAMED, "g.csv", "ann,bo,1.5\nbo,cy,2\n" + "," * 99 + "\nann,cy,0.25\n"),
    (NAMED, "g.psv", "ann|bo|1.5\nbo|cy|2\nann|cy|0.25\n"),
    (NAMED, "g.txt", "Calls in March\nfrom to\tweight\nann bo 1.5\nbo cy 2\nann cy 0.25\n"),
    (
        NAMED,
        "g.txt",
        "ann bo {'weight': 1.5, 'x': 'a, b'}\nbo cy {'x': 1, 'weight': np.int64(2)}\n"
        "ann cy {'weight': 0.25}\n",
    ),
    (NUMBERED, "g.txt", "# Directed graph\n# From\tTo\n1\t2\t1.5\n2\t30\t2\n1\t30\t0.25\n"),
    (NUMBERED, "g.txt", "1.0e+00 2.0e+00 1.5e+00\n2.0e+00 3.0e+01 2.0e+00\n1 30.0 0.25\n"),
    (NAMED, "g.txt", "Calls in March\nsource target w\nann bo 1.5\nbo cy 2\nann cy 0.25\n"),
    (NAMED, "g.txt", "from to w\n1 ann bo 1.5\n2 bo cy 2\n3 ann cy 0.25\n"),
    (NAMED, "g.csv", "a,b,w,source\nann,bo,1.5,x\nbo,cy,2,y\nann,cy,0.25,x\n"),
    (NUMBERED, "g.csv", "weight,u,v\n1.5,1,2\n2,2,30\n0.25,1,30\n"),
    (NUMBERED, "g.csv", "# weight,source,target\n1.5,1,2\n2,2,30\n0.25,1,30\n"),
    (NUMBERED, "g.csv", ",Unnamed: 0,u,v,n\n0,0,1,2,1.5\n1,1,2,30,2\n2,2,1,30,0.25\n"),
    (NUMBERED, "g.tsv", "1\t2\t0\n" * 70 + "1 2 1.5\n2\t30 2\n1\t30\t0.25\n"),
    (NUMBERED, "g.txt", "1 2 1,5\n2 30 2\n1 30 0,25\n"),
    (NUMBERED, "g.csv", "u,v,minutes\n1,2,1.5\n2,30,2\n1,30,0.25\n"),
    (NUMBERED, "out.g", "% asym posweighted\n1 2 1.5 1700000000\n2 30 2 17\n1 30 0.25 18\n"),
]

# The file, the words of its refusal, a flag that settles it, and the edges that it then has.
AMBIGUOUS = [
    ("g.csv", "wer,wen\na,b\nb,c\n", "line 1", "--header", 2),
    ("g.csv", "wer,wen\na,b\nb,c\n", "line 1", "--no-header", 3),
    ("g.txt", "4 3\n0 1\n1 2\n2 3\n", "count", "--header", 3),
    ("g.txt", "4 4 3\n1 2\n2 3\n3 4\n", "counts", "--header", 3),
    ("g.txt", "1 2 1700000000\n2 3 1700000001\n", "time", "--unweighted", 2),
    ("g.txt", "1 2 1700000000.5\n2 3 0\n3 4 1700000001.5\n", "time", "--unweighted", 3),
    ("g.txt", "ann bo\n" + "1 2\n" * 70 + "bo 1\n", "line 1", "--no-header", 3),
    ("g.txt", "1 2 5\n" * 70 + "2 3 1,500\n", "line 71", "--decimal-comma", 2),
    ("g.txt", "0 1 2 3 4\n1 2\n", "then its targets", "--format adjlist", 5),
    ("g.txt", "a b\n#tag b\n", "line 2", "--comment none", 2),
    ("g.txt", "a b\n#tag b\n", "line 2", "--comment '#'", 1),
    ("g.txt", "a b\nZo\xeb b\n".encode("latin-1"), "line 2", "--encoding windows-1252", 2),
    ("g.txt", "a b\nb c\n".encode("utf-16"), "UTF-16", "--encoding UTF-16", 2),
]

WRONG = [
    ("0 1\n1 2\n2\n", "line 3"),
    ("0 1\n1 2 3\n1 4\n", "line 2"),
    ("0 1 1\n1 2 heavy\n", 'line 2: the weight "heavy"'),
    ("source,target,weight\na,b,1\nb,c,NA\n", 'line 3: the weight "NA" is missing'),
    ("a\tb\t0.5\nb\tc\t1,500\n", 'line 2: the weight "1,500" may have a comma'),
    ("a;b;1.234\nb;c;2,5\n", 'line 1: the weight "1.234" may have a point'),
    ("source,target\n0,1.0\n1,NaN\n", "line 3: an end is NaN"),
    ("a,b\n1.23457E+18,a\n", "line 2: the id"),
    ("1\t2\n" * 70 + "5\t\t7\n", "line 71"),
    ('a\tb\n"Big\tb\nc\td\n12"\tb\n', "line 2: a quote"),
    ("source,target\na,b\n\ufeffsource,target\n", "line 3: the header"),
    ('<?xml version="1.0"?>\n<graphml>\n', "GraphML"),
    ("0 1 1\n1 2 inf\n", "line 2"),
    ("0 1 1\n1 2 1e999\n", "not finite"),
    ("source,target\na,\nb,c\n", "line 2"),
    ('source,target\n"ann,bo\nbo,cy\n', "line 2: a quote"),
    ("source,target\na,b\nsource,target\nb,c\n", "line 3: the header"),
    ("5,6\n1.23457E+18,5\n", "line 2: the id 1.23457E+18"),
    ("source,target\n", "no edges"),
    ("# only a comment\n", "no edges"),
    ("", "no edges"),
    ("PK\0\0binary", "not UTF-8"),
]


class Dialects(CommandTest):
    def test_each_reads_as_its_clean_twin(self):
        for expected, name, text in TWINS:
            with self.subTest(text):
                self.put(name, text)
                self.assertEqual(self.edges(name), expected)

    def test_an_ambiguous_file_names_the_flag_that_settles_it(self):
        for name, text, words, flag, edges in AMBIGUOUS:
            with self.subTest(text, flag=flag):
                self.put(name, text)
                self.refused(f"degree {name}", name, words, flag.split()[0])
                self.assertEqual(len(self.edges(f"{name} {flag}")), edges)

    def test_a_wrong_file_names_its_place(self):
        for text, words in WRONG:
            with self.subTest(text):
                self.put("g.txt", text)
                self.refused("degree g.txt", "g.txt", words)

    def test_ids_are_text_and_integers_ascend(self):
        for text, order in [
            ("10 9\n9 -2\n", ["-2", "9", "10"]),
            ("007 7\n7 A\nA a\n", ["007", "7", "A", "a"]),
            ("18446744073709551615 5\n", ["5", "18446744073709551615"]),
            ("c# 名前\n", ["c#", "名前"]),
            ('"Weird Al" Y\tb\n', ['"""Weird Al"" Y"', "b"]),
        ]:
            self.put("g.txt", text)
            self.assertEqual(list(self.rows("degree g.txt")), order)

    def test_a_file_may_say_that_it_is_undirected(self):
        both = {("1", "2"): None, ("2", "1"): None}
        for text in [
            "# Undirected graph: g\n1 2\n",
            "% sym unweighted\n1 2\n",
            "Source,Target,Type\n1,2,Undirected\n",
        ]:
            self.put("g.txt", text)
            self.assertEqual(self.edges("g.txt"), both)
        self.put("g.txt", "Source,Target,Type\n1,2,Undirected\n2,3,Directed\n")
        self.assertEqual(self.edges("g.txt"), both | {("2", "3"): None})

    def test_the_sides_of_a_bipartite_graph_stay_apart(self):
        self.put("out.g", "% bip unweighted\n2 1\n1 1\n")
        self.assertEqual(self.rows("degree out.g"), {"L:1": [1, 1], "L:2": [1, 1], "R:1": [2, 2]})

    def test_flags_win_over_the_rules(self):
        self.put("g.txt", "a:b c:7\nd:e:8\n")
        self.assertEqual(self.edges("g.txt --delimiter :"), {("a", "b c"): 7, ("d", "e"): 8})
        self.put("g.csv", "source,target,n,other\na,b,3,c\n")
        self.assertEqual(
            self.edges("g.csv --target-column other --weight-column 3"), {("a", "c"): 3}
        )
        self.assertIn('ignored column "target"', self.messages)
        self.refused("degree g.csv --weight-column absent", "absent")
