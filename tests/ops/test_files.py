import asyncio
from base64 import b64encode
from contextlib import suppress

import psutil
import pytest

from gateway.documents.files.converter import Limits
from gateway.errors import Busy
from gateway.ingest import conversions
from tests.support.files import docx, lines, pdf
from tests.support.gateway import eventually

PAGE = b"<html><p>Billing uses <del>Oracle</del> <ins>Postgres</ins>."
AS_CURL = {"Content-Type": "application/x-www-form-urlencoded"}
ENDLESS = b"<html>" + b"<p>a" * 5_000_000


def test_a_dry_run_gives_the_text_and_sends_nothing(fake, gateway):
    reply = gateway.upload(pdf(lines("Ada owns the ledger.")), AS_CURL, dataset="notes")
    assert (reply.result["format"], reply.result["text"]) == ("pdf", "Ada owns the ledger.")
    assert (reply["trust"], reply["applied"]) == ("untrusted", "no")
    assert gateway.get("/v1/datasets").result["datasets"] == []


def test_a_file_is_added_as_its_text_and_audited(gateway):
    reply = gateway.upload(PAGE, AS_CURL, dataset="notes", source="a.html", dry_run=False)
    assert reply.code == "MEMORY_COGNEE_ADDED"
    item = gateway.get(f"/v1/items/{reply.result['item']['id']}", dataset="notes").result
    assert item["item"]["text"] == "Billing uses Postgres."
    assert "files" in [one["operation"] for one in gateway.get("/v1/audit").result["entries"]]


def test_the_gate_judges_the_converted_text(gateway):
    secret = b64encode(b"The key is AKIA" + b"Q7XW2RTY5UIO3PLM")
    raw = b"Content-Transfer-Encoding: base64\n\n" + secret
    reply = gateway.upload(raw, dataset="notes", dry_run=False)
    assert (reply.code, reply.result["flagged"]) == ("MEMORY_COGNEE_HELD", [0])


@pytest.mark.parametrize(
    ("data", "headers", "code", "cause"),
    [
        (docx("<p/>")[:200], {}, "GATEWAY_UNREADABLE_FILE", "damaged"),
        (b"", {}, "MEMORY_NO_TEXT", "--data-binary"),
        (
            b"--x",
            {"Content-Type": "multipart/form-data; boundary=x"},
            "GATEWAY_INVALID",
            "whole body",
        ),
        (PAGE, {"Origin": "http://localhost:1"}, "GATEWAY_FORBIDDEN", "origin"),
        (PAGE, {"Sec-Fetch-Site": "cross-site"}, "GATEWAY_FORBIDDEN", "another site"),
        (PAGE, AS_CURL | {"Sec-Fetch-Site": "same-origin"}, "GATEWAY_FORBIDDEN", "octet-stream"),
    ],
    ids=["damaged", "empty", "multipart", "origin", "site", "form"],
)
def test_a_refusal_names_its_cause(gateway, data, headers, code, cause):
    reply = gateway.upload(data, headers, dataset="notes", source="a.docx", dry_run=False)
    assert reply.code == code and cause in reply["reason"]


def test_the_key_is_checked_before_the_file_is_read(gateway):
    keys = gateway.add_key("reader", read_only=True), gateway.add_key("team", datasets=["team-*"])
    for key in keys:
        assert gateway.upload(b"%PDF-", key, dataset="notes").code == "GATEWAY_FORBIDDEN"


def test_a_file_that_takes_too_long_is_refused(fake, start_gateway):
    reply = start_gateway(fake, file_timeout=0.2).upload(ENDLESS, dataset="notes")
    assert reply.code == "GATEWAY_TOO_LARGE" and "0.2 s" in reply["reason"]


def test_few_files_are_read_at_once_and_none_for_a_caller_who_left():
    def workers():
        found = []
        for child in psutil.Process().children():
            with suppress(psutil.Error):
                found += [child] * ("gateway.documents.files.worker" in child.cmdline())
        return set(found)

    async def crowd():
        service, before = conversions.Conversions(Limits(600, 4096)), workers()
        room = conversions.AT_ONCE + conversions.MOST_WAITING
        tasks = [asyncio.create_task(service.convert(ENDLESS, "")) for _ in range(room)]
        await asyncio.to_thread(eventually, lambda: len(workers() - before) == conversions.AT_ONCE)
        with pytest.raises(Busy):
            await service.convert(PAGE, "")
        for task in tasks:
            task.cancel()
        await asyncio.to_thread(eventually, lambda: not workers() - before)

    asyncio.run(crowd())
