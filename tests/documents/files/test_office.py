import io
from datetime import date, datetime, timedelta

import openpyxl
import pytest

from tests.support.files import RELATIONS, docx, package, read

STYLES = """
<style styleId="H"><name val="heading 1"/></style><style styleId="Mine"><basedOn val="H"/></style>
<style styleId="Old"><rPr><strike/></rPr></style><style styleId="Older"><basedOn val="Old"/></style>
<style styleId="Secret"><rPr><vanish/></rPr></style>"""
NUMBERING = """
<abstractNum abstractNumId="0"><lvl ilvl="0"><numFmt val="decimal"/></lvl></abstractNum>
<num numId="1"><abstractNumId val="0"/></num>
<num numId="2"><abstractNumId val="0"/>
<lvlOverride ilvl="0"><startOverride val="5"/></lvlOverride></num>"""


def run(words, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{words}</t></r>"


def para(content, properties=""):
    return f"<p><pPr>{properties}</pPr>{content if '<' in content else run(content)}</p>"


def item(words, level, number=1):
    return para(words, f'<numPr><ilvl val="{level}"/><numId val="{number}"/></numPr>')


def math(words):
    return f"<m:r><m:t>{words}</m:t></m:r>"


BOX = f"<txbxContent>{para('Box.')}</txbxContent>"
TAB = "<r><tab/></r>"
MARK = '<r><fldChar fldCharType="{}"/></r>'.format


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (para("Team", '<pStyle val="Mine"/>'), "# Team"),
        (item("a", 0) + item("b", 1) + item("c", 0), "1. a\n   - b\n2. c"),
        (para(f"<del>{run('Grace')}</del><ins>{run('Zoë')}</ins>"), "Zoë"),
        (para("It uses ", "<rPr><del/></rPr>") + para("Redis."), "It uses Redis."),
        (
            para(run("a", "<dstrike/>") + run("b", "<vanish/>") + run(" c", '<strike val="0"/>')),
            "~~a~~ c",
        ),
        (para(run("a") + run(" b", '<strike val="false"/>'), '<pStyle val="Older"/>'), "~~a~~ b"),
        (para(run("a", '<rStyle val="Secret"/>') + run("b")), "b"),
        (para(run("10") + run("3", '<vertAlign val="superscript"/>')), "10^3"),
        (
            para(run("It depends on") + '<r><br type="page"/></r>' + run("Redis.")),
            "It depends on Redis.",
        ),
        (
            para(
                f"<m:oMath><m:f><m:num>{math('mλ')}</m:num><m:den><m:sSup><m:e>{math('a')}</m:e>"
                f"<m:sup>{math('n+1')}</m:sup></m:sSup></m:den></m:f></m:oMath>"
            ),
            "mλ/(a^(n+1))",
        ),
        (
            para(
                f"{run('Text.')}<r><AlternateContent><Choice>{BOX}</Choice><Fallback>{BOX}</Fallback></AlternateContent></r>"
            ),
            "Text.\n\nBox.",
        ),
        (
            f"<sdt><sdtContent>{para('Ada')}</sdtContent></sdt>"
            f"<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{para('Click')}</sdtContent></sdt>",
            "Ada",
        ),
        (
            para(
                MARK("begin")
                + run("REF a")
                + MARK("separate")
                + run("See")
                + MARK("end")
                + run(".")
            ),
            "See.",
        ),
        (para(run("Team", '<b/><sz val="32"/>')) + para(run("Ada", "<b/>")), "# Team\n\nAda"),
        (item("a", 0) + item("b", 0, 2) + item("c", 0), "1. a\n5. b\n6. c"),
        (
            para("It depends on") + para('<r><br type="page"/></r>') + para("Redis, a cache."),
            "It depends on Redis, a cache.",
        ),
        (
            para("What we rely on") + para("Redis is a cache."),
            "What we rely on\n\nRedis is a cache.",
        ),
        (
            para(run("Name") + TAB + run("Owner")) + para(run("Fax") + TAB * 2 + run("Ada")),
            "| Name | Owner |\n| --- | --- |\n| Fax | Ada |",
        ),
        (para(run("•") + TAB + run("Fax")) * 2, "- Fax\n- Fax"),
        (para(run("5 ") + run("m", '<rFonts ascii="Symbol"/>') + run("m")), "5 μm"),
        (
            para(
                MARK("begin")
                + '<r><instrText>HYPERLINK "a.md"</instrText></r>'
                + MARK("separate")
                + run("See")
                + MARK("end")
                + run(".")
            ),
            "[See](a.md).",
        ),
        (para(run("Fact.") + '<r><footnoteReference id="7"/></r>'), "Fact.[^1]\n\n[^1]: Note."),
    ],
)
def test_word_text_reads_as_it_is_shown(body, expected):
    notes = f'<footnote id="7">{para("Note.")}</footnote><footnote id="8">{para("No.")}</footnote>'
    assert read(docx(body, styles=STYLES, numbering=NUMBERING, footnotes=notes)) == expected


def test_a_strict_document_keeps_its_merged_cells_and_loses_its_deleted_rows():
    def row(first, second, merge="", change=""):
        cells = f"<tc><tcPr>{merge}</tcPr>{para(first)}</tc><tc>{para(second)}</tc>"
        return f"<tr><trPr>{change}</trPr>{cells}</tr>"

    rows = row("Team", "Service") + row("Core", "Billing", '<vMerge val="restart"/>')
    rows += row("", "Ledger", "<vMerge/>") + row("Old", "Fax", change="<del/>")
    data = docx(f"<tbl>{rows}</tbl>", "http://purl.oclc.org/ooxml/wordprocessingml/main")
    assert read(data) == "| Team | Service |\n| --- | --- |\n| Core | Billing |\n| Core | Ledger |"
    with pytest.raises(ValueError, match="damaged"):
        read(data[:300], ".docx")


def saved(workbook):
    workbook.save(stream := io.BytesIO())
    return stream.getvalue()


def test_a_workbook_gives_what_its_sheets_show():
    workbook, warnings = openpyxl.Workbook(), []
    sheet = workbook.active
    for row in (
        ["Our services"],
        ["Team", "Service", "Secret", "Total"],
        ["Core", "Billing", "x", 1],
        [None, "Ledger", "x", "=1+1"],
        ["Hidden", "Row", "x", 3],
        [],
        ["Old", "Fax", "x", 4],
    ):
        sheet.append(row)
    sheet.merge_cells("A3:A4")
    sheet.row_dimensions[5].hidden = sheet.column_dimensions["C"].hidden = True
    sheet["B7"].font = openpyxl.styles.Font(strike=True)
    workbook.create_sheet("Unseen").append(["No"])
    workbook["Unseen"].sheet_state = "veryHidden"
    assert read(saved(workbook), warnings=warnings).split("\n") == [
        *("## Sheet", "", "Our services", "", "| Team | Service | Total |", "| --- | --- | --- |"),
        *("| Core | Billing | 1 |", "| Core | Ledger | `=1+1` |", "| Old | ~~Fax~~ | 4 |"),
    ]
    assert warnings[0] == "What is hidden was left out: columns, rows, sheets."
    assert "formulas" in warnings[1]


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (date(2026, 3, 1), "m/d/yy", "2026-03-01"),
        (datetime(2026, 3, 1, 14, 30), "dd.mm.yyyy hh:mm", "2026-03-01 14:30"),
        (timedelta(hours=30), "[h]:mm", "30:00"),
        (0.1 + 0.2, "General", "0.3"),
        (0.125, "0.0%", "12.5%"),
        (-1200.5, '"$"#,##0.00_);("$"#,##0.00)', "-$1,200.50"),
        (3, "#,##0.00\\ [$€-407]", "3.00 €"),
        (501, "00000", "00501"),
        (5551234, "000-0000", "555-1234"),
        (1e21, "0.00E+00", "1000000000000000000000"),
        (0, '"Yes";"Yes";"No"', "No"),
        (-3, '0" up";0" down"', "3 down"),
        (-5, 'General" kg"', "-5 kg"),
        (0, '#,##0;(#,##0);"-"', "0"),
        (7, "@", "7"),
        (True, "General", "TRUE"),
    ],
)
def test_a_cell_is_shown_in_its_format(value, code, shown):
    workbook = openpyxl.Workbook()
    workbook.active.cell(1, 1, value).number_format = code
    assert read(saved(workbook)) == f"## Sheet\n\n{shown}"


def test_slides_are_read_in_order_with_their_notes():
    def shape(role, *paragraphs):
        body = "".join(f"<p>{one}</p>" for one in paragraphs)
        return f'<sp><nvSpPr><nvPr><ph type="{role}"/></nvPr></nvSpPr><txBody>{body}</txBody></sp>'

    def slide(shapes, tag="sld", show=1):
        return f'<{tag} show="{show}"><cSld><spTree>{shapes}</spTree></cSld></{tag}>'

    struck = '<pPr lvl="1"/><r><rPr strike="sngStrike"/><t>Oracle</t></r>'
    shapes = shape("body", run("Postgres"), struck) + shape("title", run("Billing"))
    listed = (
        f'<sldIdLst xmlns:r="{RELATIONS}"><sldId id="9" r:id="r2"/><sldId r:id="r1"/></sldIdLst>'
    )
    parts = {
        "ppt/presentation.xml": f"<presentation>{listed}</presentation>",
        "ppt/a.xml": slide(shape("title", run("Hidden")), show=0),
        "ppt/b.xml": slide(shapes + shape("ftr", run("Acme"))),
        "ppt/n.xml": slide(shape("body", run("Ada owns it.")) + shape("sldNum", run(1)), "notes"),
    }
    relations = {
        "ppt/presentation.xml": [("slide", "a.xml"), ("slide", "b.xml")],
        "ppt/b.xml": [("notesSlide", "n.xml")],
    }
    text = read(package("ppt/presentation.xml", parts, relations), warnings=(warnings := []))
    assert text == "## Billing\n\n- Postgres\n  - ~~Oracle~~\n\nSpeaker notes:\n\nAda owns it."
    assert warnings == ["Hidden slides were left out: 1."]


def test_a_bold_row_is_no_part_of_a_whole_header():
    workbook = openpyxl.Workbook()
    for row in (["Team", "Lead"], ["Core", "Ada"], ["Edge", "Bob"]):
        workbook.active.append(row)
    for place in ("A1", "B1", "A2", "B2"):
        workbook.active[place].font = openpyxl.styles.Font(bold=True)
    assert "| Team | Lead |\n| --- | --- |\n| Core | Ada |" in read(saved(workbook))


def test_a_sheet_gives_its_text_boxes_and_no_result_that_was_never_calculated():
    listed = f'<sheets xmlns:r="{RELATIONS}"><sheet name="S" r:id="r1"/></sheets>'
    parts = {
        "xl/workbook.xml": f'<workbook>{listed}<calcPr fullCalcOnLoad="1"/></workbook>',
        "xl/s.xml": "<worksheet><row><c><f>1+1</f><v>0</v></c></row></worksheet>",
        "xl/d.xml": f"<wsDr><sp><txBody><p>{run('Ada owns it.')}</p></txBody></sp></wsDr>",
    }
    relations = {"xl/workbook.xml": [("worksheet", "s.xml")], "xl/s.xml": [("drawing", "d.xml")]}
    assert read(package("xl/workbook.xml", parts, relations)) == "## S\n\n`=1+1`\n\nAda owns it."


def one_slide(shapes, chart="<chartSpace/>"):
    listed = f'<sldIdLst xmlns:r="{RELATIONS}"><sldId r:id="r1"/></sldIdLst>'
    size = '<sldSz cx="9000000" cy="6000000"/>'
    parts = {
        "ppt/presentation.xml": f"<presentation>{listed}{size}</presentation>",
        "ppt/a.xml": f'<sld xmlns:r="{RELATIONS}"><cSld><spTree>{shapes}</spTree></cSld></sld>',
        "ppt/c.xml": chart,
    }
    relations = {"ppt/presentation.xml": [("slide", "a.xml")], "ppt/a.xml": [("chart", "c.xml")]}
    return read(package("ppt/presentation.xml", parts, relations)).split("\n\n")[1:]


def test_a_slide_is_read_by_its_columns_and_only_to_its_edges():
    def box(words, x, y):
        place = f'<xfrm><off x="{x}000000" y="{y}000000"/><ext cx="900000" cy="900000"/></xfrm>'
        return f"<sp><spPr>{place}</spPr><txBody><p>{run(words)}</p></txBody></sp>"

    left, right = "It is run by Ada.", "It is run by Bob."
    shapes = box("Billing", 1, 1) + box("Search", 5, 1) + box(left, 1, 2) + box(right, 5, 2)
    assert one_slide(shapes + box("Parked", -4, 1)) == ["Billing", left, "Search", right]


def test_a_chart_shows_its_numbers_in_their_formats():
    point = '<numCache><formatCode>{}</formatCode><pt idx="0"><v>{}</v></pt></numCache>'.format
    series = f"<ser><cat>{point('m/d/yy', 46023)}</cat><val>{point('0%', 0.1)}</val></ser>"
    frame = '<graphicFrame><graphic><graphicData><chart r:id="r1"/></graphicData></graphic>'
    (table,) = one_slide(f"{frame}</graphicFrame>", f"<chartSpace>{series}</chartSpace>")
    assert table.endswith("| 2026-01-01 | 10% |")
