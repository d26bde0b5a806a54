import hashlib

from gateway.sync import completion
from tests.support.gateway import eventually, gateway_thread, write_key_file
from tests.support.jobs import stored

ADA, FLASK, DJANGO = "Ada owns billing.", "Billing uses Flask.", "Billing uses Django."
AWS_KEY = "The key is AKIA" + "EXAMPLE123456789"


def whole(**texts):
    return [{"source": f"docs/{name}", "text": text} for name, text in texts.items()]


def announced(**texts):
    return [
        {"source": f"docs/{name}", "characters": len(text)}
        | {"sha256": hashlib.sha256(text.encode()).hexdigest()}
        for name, text in texts.items()
    ]


def ask(gateway, files, headers=None, **fields):
    fields = {"dataset": "notes", "folders": ["docs"], "reason": "New.", "dry_run": False} | fields
    return gateway.post("/v1/sync", headers, files=files, **fields)


def job_of(reply):
    return reply.result["sync"]["job"]["id"]


def send(gateway, job_id, headers=None, **texts):
    return gateway.post(f"/v1/sync/{job_id}/texts", headers, texts=whole(**texts))


def ended(gateway, job_id):
    gateway.finished(job_id)
    return gateway.get(f"/v1/sync/{job_id}").result["sync"]


def sync(gateway, files, **fields):
    return ended(gateway, job_of(ask(gateway, files, **fields)))


def changes(plan):
    return {change["source"]: change["change"] for change in plan["changes"]}


def sources(gateway):
    items = gateway.get("/v1/datasets", dataset="notes").result["items"]
    return sorted(source for item in items for source in item["sources"])


def decisions(gateway):
    return gateway.get("/v1/audit").result["total"]


def test_one_decision_and_one_receipt_cover_what_the_dry_run_showed(gateway, fake):
    sync(gateway, whole(a=ADA, b=FLASK, c="Bob owns the queue.", d="Eve owns the cache."))
    gateway.add("Kim owns the wiki.", source="docs-old/a")
    files = [*whole(z=ADA, b=DJANGO, e="Lee owns the mail."), {"source": "docs/d"}]
    expected = {"docs/z": "renamed", "docs/b": "changed", "docs/e": "new", "docs/c": "gone"}
    before, sent = decisions(gateway), len(fake.calls("add", "delete"))
    assert changes(ask(gateway, files, dry_run=True).result["would"]) == expected
    assert (decisions(gateway), len(fake.calls("add", "delete"))) == (before, sent)

    done = sync(gateway, files)
    assert (done["job"]["state"], changes(done["receipt"])) == ("done", expected)
    assert (len(done["receipt"]["items"]), decisions(gateway)) == (2, before + 1)
    assert sources(gateway) == ["docs-old/a", "docs/b", "docs/d", "docs/e", "docs/z"]
    assert FLASK not in stored(fake)
    again = ask(gateway, files)
    assert (again.status, again.result["sync"], decisions(gateway)) == (200, None, before + 1)


def test_renames_and_swaps_send_nothing_and_change_what_is_cited(gateway, fake):
    def cited():
        passages = gateway.post("/v1/ask", dataset="notes", question="Who owns billing?")
        return passages.result["passages"][0]["source"]

    sync(gateway, whole(a=ADA, b=FLASK))
    assert cited() == "docs/a"
    sent = len(fake.calls("add", "cognify", "delete"))
    sync(gateway, announced(a=FLASK, b=ADA))
    assert cited() == "docs/b"
    sync(gateway, announced(a=FLASK, c=ADA, copy=FLASK))
    assert (cited(), sources(gateway)) == ("docs/c", ["docs/a", "docs/c", "docs/copy"])
    assert len(fake.calls("add", "cognify", "delete")) == sent


def test_a_text_stays_while_another_source_holds_it(gateway, fake):
    sync(gateway, whole(a=ADA, b=FLASK))
    item = gateway.add(FLASK, source="chat").result["item"]["id"]
    receipt = sync(gateway, whole(a=ADA))["receipt"]
    assert (receipt["items"], receipt["kept"]) == ([], [item])
    assert sources(gateway) == ["chat", "docs/a"]


def test_old_text_stays_unless_what_may_replace_it_was_built(gateway, fake):
    sync(gateway, whole(a=ADA, b=FLASK, c="Bob owns the queue."))
    fake.poison = "Django"
    done = sync(gateway, whole(a="Ada uses Django.", moved=DJANGO, c="Eve owns the queue."))
    undone = {change["source"] for change in done["receipt"]["changes"] if change["problem"]}
    assert (done["job"]["state"], undone) == ("failed", {"docs/a", "docs/b", "docs/moved"})
    assert stored(fake) == [ADA, FLASK, "Eve owns the queue."]


def test_a_folder_sent_in_parts_needs_one_approval_and_outlives_a_restart(home, fake):
    write_key_file(home, fake.token)
    files = announced(b=DJANGO, c=ADA)
    with gateway_thread(home, fake.url) as gateway:
        sync(gateway, whole(a="Bob owns the queue.", b=FLASK))
        gateway.write_policy('[[rule]]\nmin_characters = 30\ndecision = "review"')
        gateway.approve(ask(gateway, files))
        job_id = job_of(ask(gateway, files))
        assert send(gateway, job_id, b=DJANGO).result["still_needed"] == 1
        eventually(lambda: gateway.get(f"/v1/sync/{job_id}").warns("waits for its caller"))
        assert FLASK in stored(fake)
    with gateway_thread(home, fake.url) as gateway:
        resumed = ask(gateway, files)
        assert (job_of(resumed), resumed.result["sync"]["needs"]) == (job_id, ["docs/c"])
        assert send(gateway, job_id, c="Ada owns bowling.").status == 422
        send(gateway, job_id, b=DJANGO, c=ADA)
        assert ended(gateway, job_id)["job"]["progress"]["added"] == 2
        assert send(gateway, job_id, c=ADA)["applied"] == "no"
    assert stored(fake) == [ADA, DJANGO]


def test_the_receipt_is_whole_though_the_gateway_stopped_between_deletes(home, fake):
    write_key_file(home, fake.token)
    with gateway_thread(home, fake.url) as gateway:
        sync(gateway, whole(a=ADA, b=FLASK, c="Bob owns the queue."))
        arrived, go_on = fake.pause("delete", skip=1)
        job_id = job_of(ask(gateway, whole(z=ADA, b=DJANGO)))
        eventually(arrived.is_set)
    with gateway_thread(home, fake.url) as gateway:
        receipt = ended(gateway, job_id)["receipt"]
        assert changes(receipt) == {"docs/z": "renamed", "docs/b": "changed", "docs/c": "gone"}
        assert (len(receipt["items"]), sources(gateway)) == (2, ["docs/b", "docs/z"])
        assert "interrupted" in receipt["not_checked"][-1]
    go_on.set()


def test_an_approval_of_hashes_does_not_let_a_credential_through(gateway, fake):
    gateway.write_policy('[[rule]]\ndecision = "review"')
    files = announced(key=AWS_KEY)
    gateway.approve(ask(gateway, files))
    job_id = job_of(ask(gateway, files))
    assert ask(gateway, whole(key=AWS_KEY)).result["flagged"] == [0]
    held = send(gateway, job_id, key=AWS_KEY)
    assert (held.result["flagged"], fake.calls("add")) == ([0], [])
    gateway.approve(held)
    send(gateway, job_id, key=AWS_KEY)
    assert ended(gateway, job_id)["job"]["state"] == "done"


def test_whatever_forbids_forgetting_stops_a_sync(gateway, fake):
    sync(gateway, whole(a=ADA, b=FLASK))
    job_id = job_of(ask(gateway, announced(c=DJANGO)))
    gateway.write_policy(
        '[[rule]]\noperation = ["sync", "add"]\ndecision = "allow"\n'
        '[[rule]]\noperation = "forget"\ndecision = "block"'
    )
    assert ask(gateway, whole(a=ADA)).result["decision"] == "block"
    send(gateway, job_id, c=DJANGO)
    assert ended(gateway, job_id)["receipt"] is None
    gateway.write_policy("")
    for name, scope in {"reader": {"read_only": True}, "other": {"datasets": ["hr"]}}.items():
        assert ask(gateway, whole(a=ADA), gateway.add_key(name, **scope)).status == 403
    assert send(gateway, job_id, gateway.add_key("stranger"), c=DJANGO).status == 403
    assert stored(fake) == [ADA, FLASK]


def test_a_sync_that_is_superseded_or_abandoned_forgets_nothing(gateway, fake, monkeypatch):
    sync(gateway, whole(a=ADA))
    first = job_of(ask(gateway, announced(b=FLASK)))
    assert sync(gateway, whole(a=ADA))["receipt"]["changes"] == []
    assert send(gateway, first, b=FLASK).status == 409
    monkeypatch.setattr(completion, "_IDLE_MS", -1)
    assert sync(gateway, announced(b=FLASK))["job"]["state"] == "cancelled"
    assert stored(fake) == [ADA]


def test_it_cancels_earlier_texts_of_gone_files_and_spares_later_ones(gateway, fake):
    sync(gateway, whole(a=ADA))
    arrived, go_on = fake.pause("cognify")
    gateway.add("Kim owns the wiki.", source="other", wait=False)
    eventually(arrived.is_set)
    gateway.add(FLASK, source="docs/early", wait=False)
    job_id = job_of(ask(gateway, whole(a=ADA)))
    late = gateway.add(DJANGO, source="docs/late", wait=False).result["job"]["id"]
    go_on.set()
    gateway.finished(job_id), gateway.finished(late)
    assert sources(gateway) == ["docs/a", "docs/late", "other"]


def test_a_failed_delete_is_in_the_receipt_and_the_next_sync_mends_it(gateway, fake):
    sync(gateway, whole(a=ADA, b=FLASK))
    fake.fail("delete", (500, {}))
    done = sync(gateway, whole(a=ADA))
    assert done["job"]["state"] == "failed"
    assert "not known to be forgotten" in done["receipt"]["changes"][0]["problem"]
    sync(gateway, whole(a=ADA))
    assert stored(fake) == [ADA]


def test_a_list_that_cannot_be_meant_is_refused(gateway, fake):
    sync(gateway, whole(a=ADA))
    for files, words in [
        ([], "allow_empty"),
        ([{"source": "docs/b"}], "allow_empty"),
        ([{"source": "b", "text": ADA}], "none of `folders`"),
        (whole(a=ADA) * 2, "an earlier one"),
        ([{"source": "docs/a", "sha256": "0" * 64}], "go together"),
        ([{"source": "docs/a", "text": ADA, "characters": 1}], "not those of"),
    ]:
        refused = ask(gateway, files)
        assert (refused.status, words in refused["reason"]) == (422, True), refused["reason"]
    sync(gateway, [], allow_empty=True)
    assert stored(fake) == []


def test_a_text_over_the_limit_fails_alone_however_it_arrives(fake, start_gateway):
    gateway = start_gateway(fake, max_text_characters=len(ADA))
    files = whole(a=ADA, b=FLASK) + announced(c=DJANGO)
    assert ask(gateway, files, dry_run=True).warns("G6_MAX_TEXT_CHARACTERS, which fail: 2")
    job_id = job_of(ask(gateway, files))
    send(gateway, job_id, c=DJANGO)
    made = ended(gateway, job_id)["receipt"]["changes"]
    assert [c["source"] for c in made if "G6_MAX_TEXT" in (c["problem"] or "")] == [
        "docs/b",
        "docs/c",
    ]
    assert stored(fake) == [ADA]


def test_it_says_what_was_extracted_under_a_source_that_it_forgot(gateway):
    sync(gateway, whole(a=ADA, b=FLASK))
    gateway.post("/v1/graph/extract", dataset="notes", content=FLASK, source="docs/b")
    reply = gateway.get(f"/v1/sync/{sync(gateway, whole(a=ADA))['job']['id']}")
    assert reply.warns("/v1/graph/forget")
    assert reply.evidence("gateway_still_holds")["sources"] == ["docs/b"]
