import base64
import quopri
from email.message import EmailMessage

import pytest

from tests.support.files import docx, read

BODY = (
    "Zoë Müller maintains the café service, which depends on the ledger and on much else besides."
)


def mail(**headers):
    message = EmailMessage()
    for name, value in headers.items():
        message[name] = value
    return message


@pytest.mark.parametrize("encoding", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize(("charset", "suffix"), [("utf-8", ".eml"), ("iso-8859-15", "")])
def test_headers_and_body_are_decoded(encoding, charset, suffix):
    message = mail(Subject="Café news", From='"Müller, Zoë" <z@example.com>', Received="by x")
    message["Date"] = "Tue, 3 Mar 2026 09:30:00 +0100"
    message.set_content(BODY, charset=charset, cte=encoding)
    assert read(message.as_bytes().replace(b"\n", b"\r\n"), suffix).split("\n\n") == [
        "# Café news",
        "From: Zoë Müller (z@example.com)\nDate: 2026-03-03 09:30 +0100",
        BODY,
    ]


def test_of_two_alternatives_only_the_richer_is_read():
    message = mail()
    message.set_content("Billing uses Oracle.")
    message.add_alternative("<p>Billing uses <s>Oracle</s>.", subtype="html", cte="base64")
    assert read(message.as_bytes()) == "Billing uses ~~Oracle~~."


def test_flowed_lines_are_joined_and_replies_stay_quoted():
    raw = "Content-Type: text/plain; format=flowed\n\n"
    raw += "> Who owns \n> Atlas?\n\nAda \nLovelace.\n- one\n"
    assert read(raw, ".eml") == "> Who owns Atlas?\n\nAda Lovelace.\n\n- one"


def test_attachments_are_read_or_named():
    message, forwarded, warnings = mail(Subject="New"), mail(Subject="Old"), []
    forwarded.set_content("Earlier.")
    message.set_content("See these.")
    message.add_attachment(
        docx("<p><r><t>Plan.</t></r></p>"), "application", "zip", filename="é.docx"
    )
    message.add_attachment(b"\x89PNG", "image", "png", filename="scan.png")
    message.add_attachment(forwarded)
    assert read(message.as_bytes(), warnings=warnings).split("\n\n") == [
        *("# New", "See these.", "## Attachment: é.docx", "Plan."),
        *("## Attachment: scan.png", "## Old", "Earlier."),
    ]
    assert len(warnings) == 1 and "(.png)" in warnings[0] and "OCR" in warnings[0]


def test_a_mailbox_gives_each_message():
    one = "From a@example.com Tue Mar  3 09:30:00 2026\nSubject: {}\n\nFrom here on.\n\n"
    assert read(one.format("A") + one.format("B"), ".mbox").count("\n\nFrom here on.") == 2


def test_encrypted_mail_says_so():
    with pytest.raises(ValueError, match="encrypted"):
        read("Content-Type: application/pkcs7-mime\n\nMIAGCSqGSIb3DQEHA6CAMIA=", ".eml")


@pytest.mark.parametrize("name", ["Quoted-Printable ", '"quoted-printable"', "quoted-printable;"])
def test_an_encoding_is_known_however_it_is_written(name):
    assert read(f"Content-Transfer-Encoding: {name}\n\nZo=C3=AB", ".eml") == "Zoë"


@pytest.mark.parametrize(
    ("name", "encode"), [("base64", base64.encodebytes), ("quoted-printable", quopri.encodestring)]
)
def test_a_forwarded_mail_may_be_encoded_whole(name, encode):
    inner = mail(Subject="Old")
    inner.set_content(BODY, cte="quoted-printable")
    head = f"Content-Type: message/rfc822\nContent-Transfer-Encoding: {name}\n\n"
    assert read(head.encode() + encode(inner.as_bytes()), ".eml") == f"# Old\n\n{BODY}"


def test_apple_mails_wrapping_is_left_out():
    raw = '16  \nSubject: A\n\nYes\n<?xml version="1.0"?>\n<!DOCTYPE plist>\n<plist/>'
    assert read(raw, ".emlx") == "# A\n\nYes"


def test_lines_that_only_look_like_headers_are_kept():
    assert read("Owner: Ada\n\nMore.", ".eml") == "Owner: Ada\n\nMore."


@pytest.mark.parametrize(
    "rows",
    [
        "Service  Owner\n-------  -----\nbilling  Ada Byron",
        "Service\tOwner\nbilling\tAda Byron",
        "| Service | Owner |\n|--|--|\n| billing | Ada Byron |",
    ],
)
def test_a_typed_table_keeps_its_columns(rows):
    assert read(f"To:\n\n{rows}", ".eml").split("\n")[::2] == [
        "| Service | Owner |",
        "| billing | Ada Byron |",
    ]


def test_a_typed_list_is_no_table():
    assert read("To:\n\n10.  Stop it.\n11.  Start it.", ".eml") == "10. Stop it.\n11. Start it."


def test_attached_markdown_keeps_what_is_struck():
    message = mail()
    message.add_attachment("~~Billing uses Oracle~~", subtype="markdown", filename="a.md")
    assert read(message.as_bytes(), ".eml").endswith("\n\n~~Billing uses Oracle~~")


def test_an_indented_list_is_not_nested_in_its_first_item():
    assert read("To:\n\nDo:\n    - a\n    - b\n      - c", ".eml") == "Do:\n\n- a\n- b\n  - c"


@pytest.mark.parametrize("end", ["\r", "  \n", " \r\n"])
def test_a_soft_line_break_goes_however_lines_end(end):
    raw = f"Content-Transfer-Encoding: quoted-printable{end}{end.strip(' ')}Zoë dep={end}ends."
    assert read(raw, ".eml") == "Zoë depends."


@pytest.mark.parametrize("name", ["Acme, Inc.", "Ada Byron, PhD"])
def test_what_follows_a_name_stays_behind_it(name):
    assert read(f'From: "{name}" <a@example.com>\n\n', ".eml") == f"From: {name} (a@example.com)"
