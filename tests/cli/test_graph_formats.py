"""GraphML, GML and Pajek."""

from xml.etree import ElementTree

from harness import CommandTest


def graphml(body, keys="", default="directed", prologue=""):
    return (
        f'<?xml version="1.0"?>{prologue}\n<graphml>{keys}\n'
        f'<graph edgedefault="{default}">\n{body}</graph></graphml>'
    )


class GraphML(CommandTest):
    def test_directions_defaults_and_isolated_nodes(self):
        keys = '<key id="k" for="edge" attr.name="Weight"><default>4</default></key>'
        body = """<edge source="b" target="a"><data key="k"> 2.5
            </data></edge><edge source="a" target="c" directed="false"/>
            <node id="a"><data key="y"><node id="not one"/></data>
            <graph><node id="d"/></graph></node>"""
        self.put("g", graphml(body, keys))
        self.assertEqual(self.edges("g"), {("b", "a"): 2.5, ("a", "c"): 4, ("c", "a"): 4})
        self.assertEqual(list(self.rows("degree g")), ["b", "a", "c", "d"])

    def test_lengths(self):
        edge = '<edge source="{}" target="{}"><data key="{}">{}</data></edge>\n'.format
        self.put("g", graphml(edge("a", "b", "length", 7)))
        self.assertEqual(self.rows("sssp g --source a")["b"], [7])
        self.assertEqual(self.edges("g"), {("a", "b"): None})
        self.put("g", graphml(edge("a", "b", "lanes", 2) + edge("b", "c", "toll", "high")))
        self.refused("sssp g --source a", "--weight-column 'lanes'")
        self.refused("pagerank g --weight-column lanes", "line 5:", "lacks the attribute")
        self.refused("pagerank g --weight-column toll", "line 5:", "not a number")
        self.refused("pagerank g --weight-column km", "no edge has the attribute 'km'")

    def test_no_other_file_is_read(self):
        self.put("secret", "5")
        prologue = '<!DOCTYPE graphml [<!ENTITY e SYSTEM "secret">]>'
        body = '<edge source="a" target="b"><data key="weight">1&e;</data></edge>'
        self.put("g", graphml(body, prologue=prologue))
        self.refused("pagerank g", "line 4:", "refers to another file")

    def test_refusals(self):
        laughs = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(10))
        prologue = f'<!DOCTYPE graphml [<!ENTITY e0 "ha">{laughs}]>'
        for text, words in [
            (graphml("<desc>&e10;</desc>", prologue=prologue), "amplification"),
            (graphml("<a>" * 100_000), "nest deeper"),
            (graphml('<node id="a"/>')[:-9], "faulty XML"),
            (graphml("<hyperedge/>"), "hyperedge"),
            (graphml('<node id="a"/></graph><graph>'), "second graph"),
            (graphml('<edge source="a"/>'), "id is empty"),
        ]:
            self.put("g", text)
            self.refused("pagerank g", "g, line ", words)

    def test_any_name_is_written_as_well_formed_text(self):
        self.put("g.tsv", 'source\ttarget\n<a>&\x01\uffff\t"b\n\'"\n'.replace("\n'", "\r'"))
        self.spargo("convert g.tsv g.graphml")
        nodes = ElementTree.parse(self.folder / "g.graphml").iterfind(".//{*}node")
        self.assertEqual([node.get("id") for node in nodes], ["<a>&␁␡", "b\r'"])
        self.refused("convert g.tsv g.spg --attributes g.tsv", ".graphml", status=2)


class GML(CommandTest):
    def test_labels_entities_and_nested_lists(self):
        text = """Creator "x" graph [ # a comment with a ]
            node [ label "A &amp;&#233;&#x1F642; [b]" id 7 graphics [ id 1 ] ]
            node [ id 8 label "two\nlines & more" ] node [id 9 label "c"]
            edge [ target 9 source 7 value 2.5 ] directed 1 ]"""
        self.put("g.gml", text)
        printed = self.spargo("convert g.gml -")
        self.assertEqual(printed.splitlines()[1:], ["A &é🙂 [b]\tc\t2.5"])
        self.assertIn("3 nodes", self.messages)

    def test_labels_that_repeat_name_no_nodes(self):
        nodes = 'node [ id 1 label "a" ] node [ id 2 label "a" ]'
        self.put("g", f"graph\n[\n{nodes} edge [ source 1 target 2 ] ]")
        self.assertEqual(self.edges("g"), {("1", "2"): None, ("2", "1"): None})

    def test_refusals(self):
        for text, words in [
            ("node [ id 1 ]\nedge [ source 1 target 2 ] ]", "line 3: the edge needs"),
            ("node [ id 1 ]\nnode [ id 1 ] ]", "line 3: a second node"),
            ("node [ id 1 ]", "truncated"),
            ('node [ id 1 label "a ] ]', "line 2: a quote opens"),
            ("node [ id ] ]", "expected a value"),
            ("a [ " * 100_000, "truncated"),
        ]:
            self.put("g", f"graph [\n{text}")
            self.refused("pagerank g", words)


class Pajek(CommandTest):
    def test_every_section(self):
        vertices = '*Network n\r\n*vertices 4\r\n1 "a b" 0.1 0.2\n2 c\n3 "d"\n4 e\n'
        edges = '*Arcs :1 "likes"\n1 2 3 c Blue\n% note\n*Edges\n2: 2 3\n*Arcslist\n3 1 4\n'
        self.put("g.net", vertices + edges + "*Partition p\n*Vertices 4\n1\n1\n2\n2\n")
        ones = dict.fromkeys([("c", "d"), ("d", "c"), ("d", "a b"), ("d", "e")], 1)
        self.assertEqual(self.edges("g.net"), {("a b", "c"): 3, **ones})

    def test_matrices(self):
        self.put("g", "*Vertices 2\n*Matrix\n0 2\n0 0\n")
        self.assertEqual(self.edges("g"), {("1", "2"): 2})
        self.put("g", "*Vertices 3 1\n*Matrix\n0 5\n")
        self.assertEqual(self.edges("g"), {("1", "3"): 5, ("3", "1"): 5})

    def test_refusals(self):
        for text, words in [
            ("2\n*Arcs\n1 3\n", "line 3: the target"),
            ("2\n*Matrix\n0 1 1\n", "truncated"),
            ("2\n*Arks\n1 2\n", "line 2: *Arks is no section"),
            ("2\n*Arcs\n*Vertices 2\n", "second network"),
            ("99999999999999\n", "memory"),
        ]:
            self.put("g", f"*Vertices {text}")
            self.refused("pagerank g", words)
