import io

import pypdf
import pytest

from tests.support.files import lines, pdf, read, text

pytest.importorskip("pypdfium2")

ACROSS = "The billing service depends on the ledger service. It is old."
PICTURE = "q 600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q\n"


def two_pages(first, second):
    return pdf(
        lines("The billing service depends on", y=110) + first,
        lines("the ledger service. It is old.") + second,
    )


@pytest.mark.parametrize(
    "margins",
    [
        [text("Handbook", 50) + text(f"Page {n}", 36) for n in (1, 2)],
        [text("Handbook", 40) + text(n, 40, 520) for n in (1, 2)],
        [text("Handbook", 750) + text(f"- {n} -", 40, 300) for n in (1, 2)],
        [text("Acme Handbook", 750, size=9), text("Platform team", 750, 450, size=9)],
        [text("Handbook", 40) + text(7, 40, 520), text(8, 40) + text("Services", 40, 480)],
        [text(f"Handbook, rev. 3 | {n}/2", 40) for n in (1, 2)],
        [text("Copyright Acme. All rights reserved.", 60)] * 2,
        [text("Handbook", 50) + text("Page 1", 36), ""],
        ["", text("Handbook", 750)],
        ["q .7 .7 -.7 .7 200 300 cm " + text("DRAFT", 0, 0, 60) + "Q"] * 2,
    ],
)
def test_what_runs_from_page_to_page_disappears(margins):
    assert read(two_pages(*margins)) == ACROSS


def test_lines_that_only_look_alike_stay():
    pages = [lines(f"Service {n} depends on ledger {n}.", y=750) for n in (1, 2, 3)]
    assert read(pdf(*pages)).count("depends on") == 3


def test_records_with_the_same_fields_stay():
    pages = [lines(name, "Owner: Ada", "Status: active") for name in ("Billing", "Search")]
    assert read(pdf(*pages)).count("Owner: Ada\nStatus: active") == 2


def test_a_name_may_open_the_next_page():
    data = pdf(lines("The billing service uses", y=80), lines("Postgres for its invoices."))
    assert read(data) == "The billing service uses Postgres for its invoices."


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        (("depen-", "dency"), "dependency"),
        (("Post-", "gres"), "Postgres"),
        (("ledger-", "service"), "ledger-service"),
        (("ledger-", "db"), "ledger-db"),
        (("Jean-", "Luc"), "Jean-Luc"),
        (("of\\256ce", "work"), "office work"),
    ],
)
def test_words_are_whole(broken, whole):
    assert read(pdf(lines("We like {}".format(*broken), f"{broken[1]} a lot."))) == (
        f"We like {whole} a lot."
    )


def test_columns_are_read_one_after_the_other_however_they_were_drawn():
    left = [
        "The billing service sends all of",
        "its invoices in the evening to",
        "a queue that is read by the",
    ]
    right = [
        "ledger service, which keeps them",
        "for seven years and then",
        "moves them to the archive.",
    ]
    rows = (
        lines(a, y=y) + lines(b, y=y, x=320)
        for a, b, y in zip(left, right, (700, 686, 672), strict=True)
    )
    data = pdf(text("Billing", 730, 280, 18) + "".join(rows))
    assert read(data) == f"# Billing\n\n{' '.join(left + right)}"


def test_a_footnote_does_not_part_a_sentence():
    first = text("Billing", 110) + text(1, 114, 103, 7) + text("depends on", 110, 111)
    data = pdf(first + text("1 Since May.", 80, size=9), lines("the ledger service."))
    assert read(data) == "Billing[^1] depends on the ledger service.\n\n[^1]: Since May."


def test_headings_lists_and_code_are_kept():
    page = text("Handbook", 720, size=20) + text("Tools", 690, font="Bold")
    page += lines("\\267 Postgres, which keeps the", y=670) + text("invoices", 656, 80)
    page += text("- Redis", 642, 92) + lines("1. Deploy it.", "2. Watch it.", y=610)
    page += text("make *all*", 560, font="Fixed")
    assert read(pdf(page)).split("\n") == [
        *("# Handbook", "", "## Tools", ""),
        *("- Postgres, which keeps the invoices", "  - Redis", "1. Deploy it.", "2. Watch it."),
        *("", "```", "make *all*", "```"),
    ]


def table(rows, *, ruled):
    drawn = ""
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            x, y = 72 + 150 * column, 700 - 34 * row
            drawn += lines(*cell.split("\n"), x=x + 4, y=y) + f"{x} {y - 20} 150 34 re S\n" * ruled
    return drawn


@pytest.mark.parametrize("ruled", [True, False])
def test_a_table_keeps_its_rows_and_columns_over_two_pages(ruled):
    header = "Service", "Owner", "Uses"
    first = table(
        [header, ("Billing", "Augusta Ada Byron\nLovelace", "Postgres"), ("Search", "", "Solr")],
        ruled=ruled,
    )
    assert read(pdf(first, table([header, ("Audit", "Bob", "S3")], ruled=ruled))).split("\n") == [
        "| Service | Owner | Uses |",
        "| --- | --- | --- |",
        "| Billing | Augusta Ada Byron Lovelace | Postgres |",
        "| Search |  | Solr |",
        "| Audit | Bob | S3 |",
    ]


def test_struck_text_is_marked_and_unseen_text_is_left_out():
    page = lines("Billing uses Oracle.", "Search uses Solr.", "Audit uses S3.")
    page += "70 703 m 170 703 l S 70 670 m 170 670 l S\n"
    page += (
        text("White.", 600, state="1 g") + text("Unpainted.", 580, state="3 Tr") + text("Off.", -50)
    )
    data = pdf(page, annotations=["/Subtype/StrikeOut/Rect[70 683 170 696]"])
    assert read(data).split("\n\n") == [
        "~~Billing uses Oracle~~.",
        "~~Search uses Solr~~.",
        "Audit uses S3.",
    ]


def test_a_form_gives_its_values_with_their_labels():
    fields = [
        "/Subtype/Widget/FT/Tx/T(f1)/V(Ada)/Rect[130 695 300 712]",
        "/Subtype/Widget/FT/Btn/T(f2)/V/Yes/AS/Yes/AP<</N<</Yes 1 0 R>>>>/Rect[72 648 84 660]",
        "/Subtype/Widget/FT/Tx/T(Team)/V(Core)/Rect[72 500 300 517]",
    ]
    page = text("Owner:", 700) + text("On call", 650, 90)
    data = pdf(page, annotations=fields, catalog="/AcroForm<</Fields[3 0 R 4 0 R 5 0 R]>>")
    assert read(data) == "Owner: Ada\n\nOn call: yes\n\nTeam: Core"


def test_a_scanned_page_is_named_unless_its_text_was_recognised():
    warnings = []
    data = pdf(lines("Typed."), PICTURE, PICTURE + text("Recognised.", 700, state="3 Tr"))
    assert read(data, warnings=warnings) == "Typed.\n\nRecognised."
    assert warnings == ["Page 2 was left out, for having no text layer; a scan needs OCR first."]


def locked(password):
    writer, saved = pypdf.PdfWriter(io.BytesIO(pdf(lines("Secret.")))), io.BytesIO()
    writer.encrypt(password, "owner", algorithm="AES-256")
    writer.write(saved)
    return saved.getvalue()


def test_a_pdf_with_nothing_to_read_says_why():
    assert read(locked("")) == "Secret."
    for data, cause in (
        (pdf(PICTURE), "OCR"),
        (locked("key"), "password"),
        (pdf("")[:100], "damaged"),
    ):
        with pytest.raises(ValueError, match=cause):
            read(data)


@pytest.mark.parametrize("header", ["", text("Handbook", 770, size=8)])
def test_text_in_a_narrow_margin_is_not_taken_for_a_header(header):
    first = lines("Ada wrote it.", "Bob ran it.", "Cy read it.", "Di sold it.", y=752)
    second = text("Check the logs", 752) + text("Then restart it.", 720)
    shown = read(pdf(header + first, header + second))
    assert "Check the logs" in shown and "Handbook" not in shown


def test_a_table_keeps_cells_that_are_centred_in_their_rows():
    page = text("Service", 700) + text("Notes", 700, 250) + text("Billing", 666)
    page += lines("Sends", "All Invoices", "Daily", y=680, x=250)
    page += text("Search", 632) + text("None", 632, 250)
    assert read(pdf(page)).split("\n")[2:] == [
        "| Billing | Sends All Invoices Daily |",
        "| Search | None |",
    ]


def test_numbers_on_the_right_stay_under_a_header_on_the_left():
    page = lines("Service", "Billing", "Search") + text("Cost", 700, 200)
    assert read(pdf(page + lines("12", "34", y=686, x=290))).split("\n")[::2] == [
        "| Service | Cost |",
        "| Billing | 12 |",
    ]


@pytest.mark.parametrize(
    "marker", [lambda y: f"76 {y + 2} 3 3 re f\n", lambda y: text("\\261", y, 66)]
)
def test_a_drawn_bullet_or_a_dash_opens_a_list_item(marker):
    page = marker(700) + marker(686) + lines("Postgres", "Redis", x=88)
    assert read(pdf(page)) == "- Postgres\n- Redis"


def test_a_fraction_is_one_line_and_an_underline_is_none():
    page = text("The angle is", 700) + text("m+1", 705, 136, 8) + text("a", 695, 141.6, 8)
    page += "136 703 m 152 703 l S\n" + text("in all cases.", 700, 156)
    page += lines("Owners", "Ada Lovelace owns it.", y=600) + "72 598 m 110 598 l S\n"
    assert read(pdf(page)).split("\n\n") == [
        "The angle is (m+1)/a in all cases.",
        "Owners\nAda Lovelace owns it.",
    ]


def test_a_space_that_only_kerns_parts_no_word():
    assert read(pdf(text("Wr en", 700, state="-3.3 Tw"))) == "Wren"


def test_a_footnote_may_be_as_large_as_the_text():
    first = text("Billing", 110) + text(1, 114, 103, 7) + text("depends on", 110, 111)
    note = text(1, 84, size=7) + text("Since May.", 80, 79)
    data = pdf(first + note, lines("the ledger service."))
    assert read(data) == "Billing[^1] depends on the ledger service.\n\n[^1]: Since May."


def test_each_field_of_a_column_has_the_label_above_the_first():
    fields = [
        f"/Subtype/Widget/FT/Tx/T(f{y})/V({name})/Rect[72 {y} 200 {y + 18}]"
        for name, y in (("Ada", 678), ("Bob", 658))
    ]
    data = pdf(text("Owner", 700), annotations=fields, catalog="/AcroForm<</Fields[3 0 R 4 0 R]>>")
    assert read(data) == "Owner: Ada\n\nOwner: Bob"


def test_a_pdf_is_known_behind_blank_lines():
    assert read(b"\r\n" + pdf(lines("Typed."))) == "Typed."


def test_a_paragraph_goes_on_past_small_print():
    first = lines("The billing service depends on", y=200) + text("Printed in Oslo", 150, size=7)
    second = lines("the ledger service, which is run by", "Ada Lovelace.")
    assert read(pdf(first, second)).split("\n\n") == [
        "The billing service depends on the ledger service, which is run by Ada Lovelace.",
        "Printed in Oslo",
    ]


def test_a_sidebar_makes_no_table_with_the_text_beside_it():
    main = [
        "The billing service sends all of its invoices in the evening to",
        "a queue that is read by the ledger service, which then keeps",
        "them for seven years and, once the auditors have agreed to",
        "it, moves them to the archive that Nordlicht runs in Frankfurt.",
    ]
    side = ("Contact", "Ada Lovelace", "Room 12", "Lisbon")
    page = "".join(text(line, 696 - 10 * at, size=8) for at, line in enumerate(side))
    assert read(pdf(page + lines(*main, x=200))).endswith(f"Lisbon\n\n{' '.join(main)}")


def test_lines_that_a_cell_had_no_need_to_wrap_are_separate_values():
    rows = [("Service", "Uses"), ("Billing", "Redis\nKafka")]
    assert read(pdf(table(rows, ruled=True))).endswith("| Billing | Redis; Kafka |")
