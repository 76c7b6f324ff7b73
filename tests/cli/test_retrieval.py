"""Similar nodes, queries, embeddings and the classifier's own choice."""

import json

from harness import ROOT, CommandTest

RATINGS = "user,item\n1,1\n1,2\n2,1\n2,2\n2,3\n3,3\n3,4\n"


class Retrieval(CommandTest):
    def cells(self, line):
        return [row.split("\t") for row in self.spargo(line).splitlines()]

    def test_recommendations_hold_only_unseen_items(self):
        self.put("r.csv", RATINGS)
        self.put("u.txt", "L:1\n")
        job = "pagerank r.csv --undirected --each-source u.txt --top 9"
        job += " --exclude neighbors --side other"
        self.assertEqual(
            [row[1] for row in self.cells(f"{job} --bipartite")], ["node", "R:3", "R:4"]
        )
        self.spargo(f"{job} --bipartite --approximate 0.5")
        self.assertIn("1 of 1 list came out short", self.messages)
        self.put("u.txt", "query,node\nq,L:1\nq,R:3\n")
        self.refused(f"{job} --bipartite", "seeds on both sides")
        self.put("u.txt", "1\n")
        self.refused(f"{job} --bipartite", "L:id")
        self.refused(f"{job} --no-bipartite", "no two sides", "--bipartite")
        self.refused("pagerank r.csv --side other", "--each-source", status=2)

    def test_a_faulty_query_is_refused_at_its_place(self):
        self.put("g.txt", "a b\nb c\n")
        for rows, words in [
            ("query,node,weight\nq,a,1\nq,b,-1\n", "line 3"),
            ("query,node,weight\nq,a,1\n,b,1\n", "line 3"),
            ("query,node,weight\nq,a,1\nr,b,0\n", "query 2"),
            ("question,node,weight\nq,a,1\n", "no column is headed query"),
            ("query,node\nq,z\n", '"z"'),
            ("query,node,importance\nq,a,2\n", "Head them node and weight"),
        ]:
            self.put("q.csv", rows)
            self.refused("pagerank g.txt --each-source q.csv --top 2", words)

    def test_pairs_keep_their_order_their_repeats_and_their_zeros(self):
        self.put("g.txt", "a b\nb c\n")
        self.put("p.csv", "label,target,source\n1,a,c\n0,b,a\n1,a,c\n")
        self.assertEqual(
            self.cells("similar g.txt --pairs p.csv")[1:],
            [["c", "a", "1"], ["a", "b", "0"], ["c", "a", "1"]],
        )

    def test_the_flags_that_classify_prints_repeat_its_choice(self):
        data = ROOT / "apps/examples/data"
        job = f"classify {data}/friends.csv --undirected --features x.csv"
        job += f" --labels {data}/clubs.csv --probabilities"
        self.spargo(f"impute {data}/friends.csv --undirected --features {data}/habits.csv -o x.csv")
        chosen = self.spargo(f"{job} --stats s.json")
        flags = json.loads(self.text_of("s.json"))["flags"]
        self.assertIn(flags, self.messages)
        self.assertEqual(self.spargo(f"{job} {flags}"), chosen)
