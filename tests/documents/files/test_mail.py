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
        "From: Müller, Zoë (z@example.com)\nDate: 2026-03-03 09:30 +0100",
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
