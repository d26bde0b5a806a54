import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest


@pytest.fixture
def drawn(gateway):
    gateway.post("/v1/graph/relationships", from_entity="Zoë <b>", to_entity="B", relation="owns")


def test_the_extension_or_the_option_picks_the_format(g6, drawn):
    starts = {"a.mmd": "graph LR", "a.DOT": "digraph", "a.json": "{", "a.graphml": "<graphml"}
    for name, start in starts.items():
        assert g6("draw", name).stdout == f"Wrote 2 nodes and 1 link to {name}.\n"
        assert Path(name).read_text("utf-8").startswith(start)
    assert g6("draw").stdout == Path("a.mmd").read_text("utf-8")
    g6("draw", "a.txt", "--format", "dot")
    assert Path("a.txt").read_bytes() == Path("a.DOT").read_bytes()
    assert "part of the graph;" in g6("draw", "--root", "b", "--max-nodes", 1).stderr


def test_a_failure_names_its_cause_and_leaves_the_file_alone(g6, drawn, write):
    kept = write("a.svg", "kept")
    assert "needs Graphviz" in g6("draw", kept, PATH="").stderr
    assert g6("draw", kept, "-d", "empty").exit_code == 3
    assert kept.read_text() == "kept"
    assert g6("draw", "a.png").exit_code == 2
    assert "Cannot write" in g6("draw", "missing/a.mmd").stderr


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_makes_the_svg(g6, drawn):
    assert g6("draw", "a.svg").exit_code == 0
    assert "Zoë <b>" in ElementTree.parse("a.svg").getroot().itertext()
