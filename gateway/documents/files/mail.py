"""Mail, with its headers and bodies decoded and its attachments read; and MHTML, which is mail."""

import binascii
import email.errors
import email.policy
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from email.header import decode_header
from email.message import Message
from email.utils import getaddresses, parsedate_to_datetime
from itertools import groupby
from pathlib import PurePosixPath

from gateway.documents.files.blocks import Block, Heading, Paragraph, Quote
from gateway.documents.files.charsets import codec_of, html_charset
from gateway.documents.files.formats import Unreadable, decoded
from gateway.documents.files.grids import typed_table
from gateway.documents.files.html import read_page
from gateway.documents.files.runs import escaped

# Takes an attachment's bytes and its suffix.
ReadAttachment = Callable[[bytes, str], list[Block]]

_NEXT_IN_A_MAILBOX = re.compile(rb"(?:\A|(?<=\n\n)|(?<=\n\r\n))From \S+ +\w{3} \w{3} .*\n")
# Apple Mail puts the length before a mail, and notes of its own after it.
_EMLX = re.compile(rb"\d+ *\r?\n(.*)<\?xml [^<]*<!DOCTYPE plist.*", re.DOTALL)
_ITEM = re.compile(r"( *)([-*•+]|\d{1,2}[.)]) +(?=\S)")
_ENCODING = re.compile("quoted-printable|base64", re.IGNORECASE)
_SURNAME_FIRST = re.compile(r"([^,]+), (?!(?:Inc|Ltd|Jr|Sr|Esq)\b)([^,()]+)")
_FORWARDED = ("message/rfc822", "message/global")
_USUAL_HEADERS: tuple[str, ...] = ("From", "To", "Subject", "Date", "MIME-Version", "Content-Type")
_USUAL_HEADERS += ("Content-Transfer-Encoding",)
_NOT_CONTENT = ("signature", "pgp-keys")
_WRAPPED_LINE = 60


def read_mail(data: bytes, warnings: list[str], read_attachment: ReadAttachment) -> list[Block]:
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if b"\0" in data[:100]:  # saved again as UTF-16
        data = decoded(data).encode()
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    if in_emlx := _EMLX.fullmatch(data):
        data = in_emlx[1]
    is_mailbox = _NEXT_IN_A_MAILBOX.match(data)
    reader = _Reader(warnings, read_attachment)
    return [
        block
        for raw in (_NEXT_IN_A_MAILBOX.split(data)[1:] if is_mailbox else [data])
        for block in reader.message(_parsed(raw))
    ]


def _parsed(data: bytes) -> Message:
    message = email.message_from_bytes(data, policy=email.policy.compat32)
    if not any(name in message for name in _USUAL_HEADERS):
        # It is no mail, and its first lines only look like headers.
        return email.message_from_bytes(b"\n" + data, policy=email.policy.compat32)
    return message


def _decoded_message(message: Message | str, encoding: str) -> bytes:
    """Python parses a forwarded mail without decoding it first."""
    assert isinstance(message, Message)
    data = message.as_bytes(policy=email.policy.compat32.clone(max_line_length=None))
    return binascii.a2b_base64(data) if encoding.lower() == "base64" else _unquoted(data)


def _unquoted(data: bytes) -> bytes:
    """Python misses a soft line break to which a server has added spaces."""
    return binascii.a2b_qp(re.sub(rb"=[ \t]+(?=\r?\n)", b"=", data))


class _Reader:
    def __init__(self, warnings: list[str], read_attachment: ReadAttachment) -> None:
        self._warnings, self._read_attachment = warnings, read_attachment

    def message(self, message: Message) -> list[Block]:
        body = self._part(message)
        if message["Snapshot-Content-Location"] or "Saved by" in str(message["From"]):
            return body  # a web page, whose headers a browser made up
        fields = {name: _people(message, name) for name in ("From", "To", "Cc")}
        fields["Date"] = _date(_header(message, "Date"))
        subject = escaped(_header(message, "Subject"))
        return [
            Heading(1, subject),
            Paragraph("\n".join(f"{name}: {escaped(v)}" for name, v in fields.items() if v)),
            *(_demoted(body) if subject else body),
        ]

    def _part(self, part: Message) -> list[Block]:
        kind, children = part.get_content_type(), part.get_payload()
        # Python decodes nothing if the name has a space, quotes or a comment beside it.
        if encoding := _ENCODING.search(str(part["Content-Transfer-Encoding"])):
            part.replace_header("Content-Transfer-Encoding", encoding[0])
        if kind == "multipart/encrypted" or kind.endswith("pkcs7-mime"):
            raise Unreadable("it is encrypted or sealed mail (S/MIME or PGP); save it decrypted")
        if isinstance(children, list) and encoding and kind in _FORWARDED:
            return self.message(_parsed(_decoded_message(children[0], encoding[0])))
        if isinstance(children, list):
            return self._multipart(kind, [one for one in children if isinstance(one, Message)])
        if is_quoted := bool(encoding and encoding[0].lower() == "quoted-printable"):
            del part["Content-Transfer-Encoding"]
        data = part.get_payload(decode=True)
        assert isinstance(data, bytes)
        data = _unquoted(data) if is_quoted else data
        name = _header_text(part.get_filename(""))
        if any("Base64" in type(defect).__name__ for defect in part.defects):
            self._warnings.append("A part of the mail is damaged or cut short.")
        is_attached = bool(name) or part.get_content_disposition() == "attachment"
        if kind == "text/html" and not is_attached:
            return read_page(_text(part, data, html_charset(data)))[1]
        if (kind == "text/plain" or kind.startswith("multipart/")) and not is_attached:
            return plain_text(_unflowed(part, _text(part, data)))
        is_decoration = kind.startswith("image/") and part.get_content_disposition() != "attachment"
        if is_decoration or kind.endswith(_NOT_CONTENT):
            return []
        return self._attachment(part, data, name or kind)

    def _multipart(self, kind: str, parts: list[Message]) -> list[Block]:
        if kind in _FORWARDED:
            return [block for part in parts for block in self.message(part)]
        if kind == "multipart/alternative":
            # The last is the richest: only HTML shows a table's cells, or what is struck.
            texts = [p for p in parts if p.get_content_type() != "text/calendar"] or parts
            return next(filter(None, map(self._part, reversed(texts))), [])
        if kind == "multipart/related":
            parts = parts[:1] + [
                p for p in parts[1:] if p.get_content_disposition() == "attachment"
            ]
        return [block for part in parts for block in self._part(part)]

    def _attachment(self, part: Message, data: bytes, name: str) -> list[Block]:
        suffix = PurePosixPath(name).suffix.lower()
        try:
            if part.get_content_maintype() == "text" and part.get_content_charset():
                data = _text(part, data).encode()
            blocks = self._read_attachment(data, suffix)
        except ValueError as error:
            # A warning is in our own words, so it does not quote the name.
            kind = f" ({suffix})" if re.fullmatch(r"\.[a-z0-9]{1,5}", suffix) else ""
            self._warnings.append(f"An attachment{kind} was left out because {error}.")
            blocks = []
        return [Heading(1, f"Attachment: {escaped(name)}"), *_demoted(blocks)]


def plain_text(text: str) -> list[Block]:
    """With its lists and its quoted replies, and without the breaks that only wrap its lines."""
    blocks: list[Block] = []
    for is_quoted, lines in groupby(text.split("\n"), lambda line: line.startswith(">")):
        if is_quoted:
            blocks.append(Quote(plain_text("\n".join(re.sub("^> ?", "", one) for one in lines))))
        else:
            for is_blank, group in groupby(lines, lambda line: line.strip() in ("", "--")):
                if not is_blank:
                    blocks += typed_table(rows := list(group)) or _paragraphs(rows)
    return blocks


def _paragraphs(lines: list[str]) -> Iterator[Paragraph]:
    starts = sorted({0, *(at for at, line in enumerate(lines) if _ITEM.match(line))})
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        text = lines[start]
        for before, line in zip(lines[start:end], lines[start + 1 : end], strict=False):
            is_wrapped = len(before) >= _WRAPPED_LINE and not re.match(r"\s*[\w -]{1,25}: ", line)
            text += (" " if is_wrapped else "\n") + line
        if item := _ITEM.match(text):
            marker = item[2].replace(")", ".") if item[2][0].isdigit() else "-"
            yield Paragraph(escaped(text[item.end() :]), 1 + len(item[1]) // 2, marker)
        else:
            yield Paragraph(escaped(text))


def _text(part: Message, data: bytes, fallback: str | None = None) -> str:
    label = part.get_content_charset("")
    if label in ("utf-7", "utf-16le", "utf-16be"):
        data = data.decode(label, errors="replace").encode()
    return decoded(data, codec_of(label) or fallback)


def _unflowed(part: Message, text: str) -> str:
    """In `format=flowed`, a line that ends in a space goes on in the next (RFC 3676)."""
    if str(part.get_param("format")).lower() != "flowed":
        return text
    space = "" if str(part.get_param("delsp")).lower() == "yes" else " "
    return re.sub(r"(?<!^--)(?<!>) \n(?:>+ ?)?(?=[^\n>])", space, text, flags=re.MULTILINE)


def _raw(message: Message, name: str) -> list[str]:
    """The values of a header, in which some programs put UTF-8 as it is."""
    values = (value for key, value in message.raw_items() if key.lower() == name.lower())
    return [decoded(value.encode(errors="surrogateescape")) for value in values]


def _header(message: Message, name: str) -> str:
    return _header_text(" ".join(_raw(message, name)[:1]))


def _header_text(value: str) -> str:
    def words(match: re.Match[str]) -> str:
        try:
            return "".join(
                decoded(data, codec_of(label or "")) if isinstance(data, bytes) else data
                for data, label in decode_header(match[0])
            )
        except (ValueError, email.errors.HeaderParseError):
            return match[0]

    word = r"=\?[^?\s]+\?[bqBQ]\?[^?]*\?="
    return " ".join(re.sub(rf"{word}(?:\s*{word})*", words, value).split())


def _people(message: Message, name: str) -> str:
    values = [" ".join(value.split()) for value in _raw(message, name)]
    people = [f"{_name(who)} ({at})" if who else at for who, at in getaddresses(values) if at]
    is_sound = people and all("@" in person for person in people)
    return ", ".join(people) if is_sound else _header_text(", ".join(values))


def _name(written: str) -> str:
    """Outlook writes "Berg, Tomas", which in a list of recipients would be two people."""
    name = _header_text(written)
    parts = _SURNAME_FIRST.fullmatch(name)
    return f"{parts[2]} {parts[1]}" if parts and parts[2].istitle() else name


def _date(value: str) -> str:
    try:
        return f"{parsedate_to_datetime(value):%Y-%m-%d %H:%M %z}".strip()
    except (ValueError, OverflowError):
        return value


def _demoted(blocks: list[Block]) -> list[Block]:
    return [replace(b, level=b.level + 1) if isinstance(b, Heading) else b for b in blocks]
