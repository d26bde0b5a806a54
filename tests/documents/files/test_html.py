import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from gateway.documents.files.blocks import Paragraph, markdown
from gateway.documents.files.runs import escaped
from gateway.documents.formats import read_text
from tests.support.files import read

PAGE = """<!DOCTYPE html><html><head><title>Café</title><style>p {}</style></head>
<body><h1>Café</h1><script>let a = "<p>no</p>"</script><!-- nor this -->
<p>Ada   main<b>tains</b><br>the bill&shy;ing&nbsp;service &amp; <a href="a b.html">more</a>.
<ol start=3><li>one<ul><li><code>two</code></ul></ol><svg><title>icon</title></svg><pre>x
  y</pre>"""


def page(body):
    return read(body, ".html")


@pytest.mark.parametrize(
    ("encoding", "suffix"), [("utf-8", ""), ("utf-16", ""), ("cp1252", ".HTML")]
)
def test_a_page_is_read_as_markdown(encoding, suffix):
    assert read(PAGE.replace("\n", "\r\n").encode(encoding), suffix).split("\n\n") == [
        "# Café",
        "Ada maintains the billing service & [more](a%20b.html).",
        "3. one\n   - `two`",
        "```\nx\n  y\n```",
    ]


@pytest.mark.parametrize(
    ("head", "text", "encoding"),
    [
        ("<meta charset=KOI8-R>", "Привет", "koi8-r"),
        (
            '<meta http-equiv="Content-Type" content="text/html; charset=Shift_JIS">',
            "①請求",
            "cp932",
        ),
        ('<?xml version="1.0" encoding="iso-8859-2"?>', "Łódź", "iso8859-2"),
        ("<meta charset=iso-8859-1>", "“quoted”", "cp1252"),
        ("<meta charset=windows-1252>", "converted café", "utf-8"),
        ("<meta charset=utf-8>", "converted café", "cp1252"),
        ("<!-- <meta charset=koi8-r> --><meta charset=base64>", "café", "cp1252"),
    ],
)
def test_html_honours_its_charset_unless_the_bytes_deny_it(head, text, encoding):
    assert read(f"{head}<p>{text}".encode(encoding), ".htm") == text


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Uses <del>Oracle</del> <ins>Postgres</ins>.", "Uses Postgres."),
        ("Uses <s>Oracle</s>.", "Uses ~~Oracle~~."),
        ("<del><p>A uses B. C uses D.</p></del>", "~~A uses B~~. ~~C uses D~~."),
        ('<p style="text-decoration: red LINE-THROUGH">Old', "~~Old~~"),
        (
            "<style>div > .a {text-decoration-line: line-through}</style><div><i class=a>Old",
            "~~Old~~",
        ),
        ("<p hidden>No<p style='display : none'>No<p>Yes", "Yes"),
        ("<style>#a {display: none !important}</style><p id=a style=display:block>No<p>Yes", "Yes"),
        ("<style>@media print {p {display: none}}</style><p>Yes", "Yes"),
        ("<p style=visibility:hidden>No <b style=visibility:visible>Yes", "Yes"),
        ("<p style=font-size:0>No<p style=opacity:0>No<p>Yes", "Yes"),
        ("10<sup>3</sup> m<sup>2</sup> of H<sub>2</sub>O, 1<sup>st</sup>", "10^3 m^2 of H₂O, 1st"),
        ("Postgres<sup>1</sup> and Go<sup><a href=#n>[2]</a></sup>", "Postgres[^1] and Go[^2]"),
        (
            "<math><mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><msqrt><mi>c</mi></msqrt></mfrac>"
            "<annotation>tex</annotation></math>",
            "(a+b)/(√c)",
        ),
        ("<nav><a href=/>Home</a><a href=/d>Docs</a></nav><h1>Title", "Home · Docs\n\n# Title"),
        ("<ul class=menu><li><a href=a>A</a><li><a href=b>B</a></ul>", "A · B"),
        ("<h1>Title<a href=#t>¶</a></h1><p style='left: -9999px'>No", "# Title"),
        ("<p>It depends on<p>the ledger.", "It depends on the ledger."),
        ("<a href=#a>home</a><a href=#b>docs</a><button>Go</button>", "home docs Go"),
        ("<div style=display:flex><span>one</span><span>two</span></div>", "one two"),
        ("<label>Owner:</label><input value=Ada><input type=hidden value=x>", "Owner: Ada"),
        ("1<sup>1</sup>/<sub>2</sub> x<sup>y<sup>2</sup></sup>", "1 1/2 x^(y^2)"),
        ("<p style='clip: rect(1px, 1px, 1px, 1px)'>No<div role=heading>Yes", "## Yes"),
        ("<ol reversed><li>a<li>b<li value=7>c</ol>", "3. a\n2. b\n7. c"),
        ("<dl><dt>Owner<dd>Ada<dd>Bob</dl>", "- Owner: Ada; Bob"),
        ("<p># 1<p>2. *a* &lt;b> a_b 2 * 3", "\\# 1\n\n2\\. \\*a\\* \\<b> a_b 2 * 3"),
    ],
)
def test_formatting_keeps_its_meaning(body, expected):
    assert page(body) == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><th>A<th>B<tr><td><p>1<td><p>2|<ul><li>3</ul>", ["A | B", "1 | 2\\|; 3"]),
        ("<tr><th>A<th>B<tr><td rowspan=2>1<td>2<tr><td>3", ["A | B", "1 | 2", "1 | 3"]),
        (
            "<tr><th rowspan=2>A<th colspan=2>B<tr><th>x<th>y<tr><td>1<td><td>3",
            ["A | B x | B y", "1 |  | 3"],
        ),
        (
            "<tr><th>Owner<td>Ada<tr hidden><th>No<td>No<tr><th>Tier<td>1",
            [" | ", "Owner | Ada", "Tier | 1"],
        ),
        ("<tr><th>A<th>B<tr><td>1<td><img alt=yes>", ["A | B", "1 | yes"]),
        ("<tr><td><table><tr><td>A<td>B<tr><td>1<td>2</table>", ["A | B", "1 | 2"]),
        (
            "<tr><th>A<th>B<tr><td>1<td><table><tr><th>x<th>y<tr><td>2<td>3</table>",
            ["A | B", "1 | x: 2, y: 3"],
        ),
    ],
)
def test_a_value_keeps_its_row_and_column(rows, expected):
    header, _, *body = page(f"<table>{rows}</table>").split("\n")
    assert [row[2:-2] for row in (header, *body)] == expected


@pytest.mark.parametrize(
    "marks",
    [
        ("role=grid", "role=row", "role=gridcell"),
        ("style=display:table", "style=display:table-row", "style=display:table-cell"),
    ],
)
def test_roles_or_styles_make_a_table(marks):
    table, row, cell = marks
    rows = "".join(
        f"<div {row}><div {cell}>{a}</div><div {cell}><p>{b}</div></div>" for a, b in ("AB", "12")
    )
    assert page(f"<div {table}><div>{rows}</div></div>") == "| A | B |\n| --- | --- |\n| 1 | 2 |"
    assert "Loose" in page(f"<div {table}>Loose{rows}</div>")


def test_a_layout_table_gives_its_content():
    assert (
        page("<table><tr><td>Menu<td><h2>Title</h2><p>Text.</table>") == "Menu\n\n## Title\n\nText."
    )


def test_the_links_are_those_that_the_page_shows():
    reading = read_text(
        page(
            "<p>Billing depends on <del>Oracle</del> <ins>Postgres</ins>."
            "<p><s>Search depends on Solr. Audit depends on Mongo. Atlas depends on Redis.</s>"
            "<table><tr><th>Service<th>Depends on<tr><td><p>Ledger<td><p>Kafka<p>Vault"
            "<tr><td>Kestrel<td><s>MySQL</s> Redis<tr><td>Osprey<td><s>MySQL</s> Removed</table>"
            "<h2><s>Fax</s></h2><p>Telex depends on Modem."
        )
    )
    links = {
        (reading.names[s.subject].label, reading.names[s.target].label)
        for s in reading.statements
        if s.relation
    }
    assert links == {
        ("Billing", "Postgres"),
        ("Ledger", "Kafka"),
        ("Ledger", "Vault"),
        ("Kestrel", "Redis"),
    }


@given(st.lists(st.sampled_from([*"ab1 *_`~<>[]()\\&#;!|-+.:=", "amp", "<!--"]), max_size=12))
def test_any_text_stays_text(pieces):
    text = " ".join("".join(pieces).split())
    tokens = MarkdownIt("js-default", {"html": True}).parse(markdown([Paragraph(escaped(text))]))
    children = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in children} <= {"text"}
    assert "".join(child.content for child in children) == text
