"""Every call that each operation makes to Cognee, failed in every way.

The calls are found by running the operation once with no fault, so a new call is covered too.
"""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from tests.support.fake_cognee import FakeCognee
from tests.support.gateway import gateway_thread, write_key_file

pytestmark = pytest.mark.slow

NEW = "Bob owns the ledger."
REAL = {"dataset": "notes", "dry_run": False}


def forget_dataset(gateway, item):
    gateway.write_policy('[[rule]]\noperation = "datasets_forget"\ndecision = "allow"')
    return gateway.post("/v1/datasets/forget", reason="Old.", **REAL)


OPERATIONS = {
    "status": lambda g, item: g.get("/v1/status"),
    "datasets": lambda g, item: g.get("/v1/datasets"),
    "items": lambda g, item: g.get("/v1/datasets", dataset="notes"),
    "item": lambda g, item: g.get(f"/v1/items/{item.id}", dataset="notes"),
    "add": lambda g, item: g.add(NEW),
    "add to a new dataset": lambda g, item: g.add(NEW, "fresh"),
    "search": lambda g, item: g.post("/v1/search", query="Ada", dataset="notes"),
    "completion": lambda g, item: g.post(
        "/v1/search", query="Ada?", search_type="RAG_COMPLETION", **REAL
    ),
    "graph": lambda g, item: g.post("/v1/graph", dataset="notes", link_from="Ada", link_to="queue"),
    "forget": lambda g, item: g.post("/v1/forget", item_id=item.id, reason="Old.", **REAL),
    "forget a dataset": forget_dataset,
}
STATUS, REPLY, LATE = "OUTSIDE_SERVICE_STATUS", "MEMORY_COGNEE_REPLY", "OUTSIDE_SERVICE_TIMEOUT"
FAULTS = {
    "refused": (None, "OUTSIDE_PROGRAM_MISSING"),
    "reset": ("reset", REPLY),
    "hang up": ("hang up", REPLY),
    "stall": ("stall", LATE),
    "drip": ("drip", LATE),
    "redirect": ((307, b""), STATUS),
    **{str(n): ((n, {"detail": "No."}), STATUS) for n in (401, 403, 404, 409, 500)},
    "empty": ((200, b""), REPLY),
    "html": ((200, b"<html><body>Welcome</body></html>"), REPLY),
    "wrong shape": ((200, {"nodes": 1, "status": 2}), REPLY),
    "oversized": ((200, b"[" + b" " * 1_100_000 + b"]"), REPLY),
}
DELETES = ("delete", "delete_dataset")


@contextmanager
def scene(home, seconds=60):
    with closing(FakeCognee()) as fake:
        item = fake.dataset("notes").put("Ada owns the queue.")
        write_key_file(home, fake.token)
        timeouts = {"cognee_timeout": seconds, "build_timeout": seconds}
        with gateway_thread(home, fake.url, max_reply_mb=1, **timeouts) as gateway:
            yield fake, gateway, item


def expected_code(name, calls, index, how):
    """None where the call is only a probe, whose failure leaves something unknown."""
    route, earlier = calls[index], calls[:index]
    if any(delete in earlier for delete in DELETES):
        return "MEMORY_COGNEE_FORGET_UNCHECKED"
    if route in DELETES and how in ("reset", "hang up", "stall", "drip"):
        return "MEMORY_COGNEE_FORGET_UNCHECKED"
    if route in ("add", "cognify") and how == "empty":
        return "MEMORY_COGNEE_NOT_BUILT"
    code = FAULTS[how][1]
    is_probe = route == "activity" or (route == "search" and name in ("status", "graph"))
    asks_who_we_are = name == "status" and route == "datasets" and how in ("401", "403")
    asks_who_we_are |= route == "account" and how in ("401", "403", "404")
    any_text_fits = route == "raw" and how in ("html", "wrong shape")
    return None if (is_probe and code == STATUS) or asks_who_we_are or any_text_fits else code


def check(home, name, calls, index, how):
    with scene(home, 3 if how in ("stall", "drip") else 60) as (fake, gateway, item):
        route = calls[index]
        if how != "refused":
            fake.fail(route, FAULTS[how][0], skip=calls[:index].count(route))
        elif index:
            before = calls[index - 1]
            fake.fail(before, fake.stop_after_this, skip=calls[: index - 1].count(before))
        else:
            fake.close()
        reply = OPERATIONS[name](gateway, item)
        sent = Counter(seen.route for seen in fake.seen)
        held = [i.text for dataset in fake.datasets.values() for i in dataset.items.values()]

    assert sent["unknown"] == 0, "a redirect was followed"
    assert sum(sent[delete] for delete in DELETES) <= 1, "a delete was repeated"
    assert name != "completion" or sent["search"] <= 1, "a completion was repeated"
    if (code := expected_code(name, calls, index, how)) is None:
        assert reply.status == 200 or reply.code == STATUS
        return
    assert (reply.code, reply["completion_state"]) == (code, "blocked-escalated")
    if code == LATE:
        assert ("G6_BUILD_TIMEOUT" if route == "cognify" else "G6_COGNEE_TIMEOUT") in reply[
            "reason"
        ]
    changed = held != [item.text]
    assert reply["applied"] in ("unknown", "yes" if changed else "no")
    wrote = sent["add"] or any(sent[delete] for delete in DELETES)
    if wrote or (name == "completion" and sent["search"]):
        assert "was sent" in reply["reason"] or "was uploaded" in reply["reason"]
    if not wrote:
        assert reply["applied"] == "no"


@pytest.mark.parametrize("name", OPERATIONS)
def test_each_failed_call_gives_its_code_and_the_truth_about_what_was_sent(name, tmp_path):
    with scene(tmp_path / "clean") as (fake, gateway, item):
        assert OPERATIONS[name](gateway, item).status == 200
        calls = [seen.route for seen in fake.seen]
    with ThreadPoolExecutor(12) as pool:
        cases = {
            f"call {index} ({route}), {how}": pool.submit(
                check, tmp_path / f"{index}-{how}", name, calls, index, how
            )
            for index, route in enumerate(calls)
            for how in FAULTS
        }
    failures = [f"{case}: {error!r}" for case, done in cases.items() if (error := done.exception())]
    assert not failures, "\n".join(failures)
