"""Drawings are read back by the real parsers."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gateway.graph.drawing import Arrow, Box, draw
from tests.support.real_cognee import RUNTIME

MERMAID = Path(os.environ.get("G6_TEST_MERMAID_DIR") or RUNTIME / "mermaid")
AWKWARD = [
    'say "hi"', "a]b[c", "(x) {y} |z|", "two\nlines", "<script>alert(1)</script>", "<b>bold</b>",
    "back\\slash\\", "\\N \\G \\l", "&amp; #quot; &#60;", "`code` **bold** _it_", "end", "a --> b",
    "%% comment", "%%{init: {}}%%", "direction TB", "style n0 fill:#f00;", "click n0 call x()",
    "日本語 🎉 é", "fa:fa-user", "1. first", "ada@example.com", "$$x$$", "ﬂ°°60¶ß", "--- x ---",
]  # fmt: skip
LOOKS = ["model_generated", "pattern_extracted", "declared", "unsupported"]


def drawing(form, labels):
    boxes = [Box(f"id {n}", label, label, "declared") for n, label in enumerate(labels)]
    arrows = [
        Arrow(box.id, box.label, boxes[0].id, 1.0, "declared", "stated", LOOKS[n % 4])
        for n, box in enumerate(boxes)
    ]
    return draw(form, boxes, arrows)


def run(*command, text):
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True)


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_every_label_as_the_text_it_is():
    svg = ElementTree.fromstring(run("dot", "-Tsvg", text=drawing("dot", AWKWARD)).stdout)
    for kind in ("node", "edge"):
        groups = svg.findall(f".//{{*}}g[@class='{kind}']")
        shown = ["\n".join(line.text for line in g.findall("{*}text")) for g in groups]
        assert sorted(shown) == sorted(AWKWARD)
    lines = svg.findall(".//{*}g[@class='edge']/{*}path")
    assert len({line.get("stroke") for line in lines}) == len(LOOKS)


@pytest.mark.skipif(not (MERMAID / "node_modules/mermaid").exists(), reason="Mermaid is missing")
def test_mermaid_reads_every_label_as_the_text_it_is():
    script = Path(__file__).with_name("mermaid_labels.mjs")
    sources = json.dumps([drawing("mermaid", AWKWARD), drawing("mermaid", [])])
    full, empty = json.loads(run("node", script, MERMAID, text=sources).stdout)
    assert full["nodes"] == [label for label, _ in full["edges"]] == AWKWARD
    assert [stroke for _, stroke in full["edges"][:4]] == ["normal", "normal", "thick", "dotted"]
    assert empty == {"nodes": [], "edges": []}


@settings(deadline=None, derandomize=True)
@given(st.lists(st.text(min_size=1) | st.sampled_from(AWKWARD), max_size=4))
def test_json_and_graphml_parse_whatever_the_labels(labels):
    assert [node["label"] for node in json.loads(drawing("json", labels))["nodes"]] == labels
    graph = networkx.parse_graphml(drawing("graphml", labels))
    assert (len(graph), graph.number_of_edges()) == (len(labels), len(labels))
    for label, (_, read) in zip(labels, graph.nodes(data="label"), strict=True):
        assert read == label or not label.isprintable()


@pytest.mark.parametrize("form", ["mermaid", "dot", "json", "graphml"])
def test_no_drawing_can_steer_a_terminal(form):
    assert drawing(form, ["\x1b[2J\x9b\x00\r"]).replace("\n", "").isprintable()
