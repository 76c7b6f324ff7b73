"""run.py BUILD TARGET [LIBFUZZER FLAGS]: runs one fuzz target from freshly made seeds."""

import io
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

BANNER = "%%MatrixMarket matrix "
EDGE_LISTS = [
    "# Undirected graph\n1 2\n2 30\r\n30 1\n",
    "1\t2\t0.5\n2\t3\t1e2\n3.0\t-4\t2\n",
    'Title,,\n,Source,Target,Type,Weight\n0,"a,""b""",c,Undirected,1\n1,c,"d\ne",Directed,2\n',
    "from;to;w\na;b;1,5\nlong name;18446744073709551616;2\n",
    "a b {'weight': 1.5}\nb c {}\n",
]
MATRICES = [
    BANNER + "coordinate real general\n% c\n3 3 3\n1 2 1.5\n2 3 2D0\n3 1 +1\n",
    BANNER + "coordinate integer skew-symmetric\n3 3 2\n2 1 4\n3 1 0.5\n",
    BANNER + "coordinate complex hermitian\n2 2 1\n2 1 1 2\n",
    BANNER + "coordinate pattern symmetric\n4 4 2\n2 1\n4 4\n",
    BANNER + "array real symmetric\n2 2\n1\n2\n3\n",
    "%%MatrixMarket vector coordinate real general\n4 1\n2 7\n",
]
TABLES = [
    "node,x,label\n0,1,a\n1,2,b\n2,3.5,c\n9,1,d\n",
    "id;x;y\na;1,5;NA\nb;2;3\nc;4;5\n",
    "0.5 1\n0.25 2\n4 3\n",
    ",0,1\n0,1,2\n1,3,4\n2,5,6\n",
    '0 Red fox\n1 "Grey ""wolf"""\n2 Bear\n',
]
OF_GRAPH_TOOLS = [
    'graph [ directed 1 # c\nnode [ id 1 label "a&#233;&amp;" x [ y 1 ] ] node [ id 2 label b ]\n'
    "edge [ source 1 target 2 weight 1.5 length 3 ] ]",
    '*Vertices 3 1\n1 "a b" 0.5\n*Arcs\n1 2 3 c Red\n*Edgeslist\n1 2 3\n*Matrix\n0 1\n',
    '<graphml><key id="w" attr.name="weight"><default>2</default></key><graph><node id="n0">'
    '<data key="name">a</data></node><edge source="n0" target="n1" directed="true">'
    '<data key="w">3</data></edge></graph></graphml>',
]


def converted(spargo, folder, text, suffix, *flags):
    source, target = folder / "source", folder / f"target{suffix}"
    source.write_text(text)
    subprocess.run([spargo, "convert", source, target, "--quiet", *flags], check=True)
    return target.read_bytes()


def as_tar(npz):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(npz)) as arrays, tarfile.open(fileobj=packed, mode="w") as tar:
        for name in arrays.namelist():
            member = tarfile.TarInfo(name)
            member.size = len(arrays.read(name))
            tar.addfile(member, io.BytesIO(arrays.read(name)))
    return packed.getvalue().rstrip(b"\0") + bytes(1536)


def seeds(target, spargo, folder):
    """Pairs of the first switch byte and the contents."""
    if target == "graph_text":
        others = [(1, "a b c\nb\n"), (2, "3 2 11\n1 2 5\n1 1 5 3 2\n1 2 2\n")]
        others += [(3, "c x\np sp 3 2\na 1 2 4\na 2 3 1\n"), (3, "p edge 2 1\ne 1 2\n")]
        return [(switch, text.encode()) for switch, text in [(0, e) for e in EDGE_LISTS] + others]
    if target == "graph_tools":
        return [(switch, text.encode()) for switch, text in enumerate(OF_GRAPH_TOOLS)]
    if target in ("market", "tables"):
        texts, switches = (MATRICES, (0, 128)) if target == "market" else (TABLES, (0, 4))
        return [(switch, text.encode()) for text in texts for switch in switches]
    if target == "spg":
        return [(0, converted(spargo, folder, text, ".spg")) for text in EDGE_LISTS]
    layouts = [["--layout", "coo"], ["--layout", "csc"], ["--block-size", "2"], []]
    files = [as_tar(converted(spargo, folder, MATRICES[3], ".npz", *flags)) for flags in layouts]
    files += [converted(spargo, folder, text, ".npy") for text in (MATRICES[0], EDGE_LISTS[0])]
    return [(switch, contents) for contents in files for switch in (0, 1, 128)]


def main():
    build, target, *flags = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "corpus")
        corpus.mkdir()
        for number, (switch, contents) in enumerate(
            seeds(target, Path(build, "spargo"), Path(scratch))
        ):
            (corpus / str(number)).write_bytes(bytes([switch, 0]) + contents)
        fuzzer = Path(build, "tests", f"fuzz_{target}")
        limits = ["-timeout=20", "-verbosity=0", "-print_final_stats=1"]
        return subprocess.run([fuzzer, corpus, *limits, *flags]).returncode


if __name__ == "__main__":
    sys.exit(main())
