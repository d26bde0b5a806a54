import asyncio

import pytest

from gateway.cognee.client import Cognee
from gateway.ingest import destination, picking, worker
from gateway.local.stoppable_builds import StoppableBuilds
from tests.support.gateway import eventually
from tests.support.jobs import settled, stored, submit

LONG = "Ada owns the ledger. " * 10


@pytest.fixture
def small_batches(monkeypatch):
    for module in picking, worker:
        monkeypatch.setattr(module, "BATCH_CHARACTERS", 100)


def test_a_text_over_the_limit_is_refused_at_once(fake, start_gateway):
    gateway = start_gateway(fake, max_text_characters=100)
    for dry_run in True, False:
        reply = gateway.post("/v1/add", dataset="notes", text=LONG, dry_run=dry_run)
        assert (reply.status, "G6_MAX_TEXT_CHARACTERS" in reply["reason"]) == (413, True)
    assert fake.seen == []
    job = submit(gateway, [{"text": LONG}, {"text": "Short."}]).result["job"]
    assert job["progress"]["failed"] == 1
    assert gateway.finished(job["id"])["texts"][0]["code"] == "G6_E_GATEWAY_TOO_LARGE"
    assert stored(fake) == ["Short."]


def test_a_long_text_is_built_in_steps_with_timeouts_that_fit(fake, gateway, monkeypatch):
    asked, call = {}, Cognee._call

    def note(self, request):
        asked[request.path.split("?")[0]] = request.seconds
        return call(self, request)

    monkeypatch.setattr(Cognee, "_call", note)
    monkeypatch.setattr("gateway.cognee.client._TIMEOUT_CHARACTERS", 100)
    assert gateway.add(LONG).status == 200
    assert (asked["/api/v1/add"], asked["/api/v1/cognify"]) == (3 * 30, 3 * 600)
    assert fake.calls("cognify")[0].json["chunks_per_batch"] < 100
    path = f"/api/v1/datasets/{fake.dataset('notes').id}"
    gateway.write_policy('[[rule]]\noperation = "datasets_forget"\ndecision = "allow"\n')
    gateway.post("/v1/datasets/forget", dataset="notes", reason="Old.", dry_run=False)
    assert asked[path] == 3 * 30


def test_long_texts_leave_a_slot_for_short_ones(fake, gateway, small_batches):
    arrived, go_on = fake.pause("cognify")
    first = gateway.add(LONG, "one", wait=False).result["job"]
    assert arrived.wait(60)
    second = gateway.add(LONG, "two", wait=False).result["job"]
    assert [gateway.add("Short.", name).status for name in ("two", "three")] == [200, 200]
    assert len(fake.dataset("two").items) == 1
    go_on.set()
    assert [gateway.finished(job["id"])["state"] for job in (first, second)] == ["done"] * 2


def test_datasets_take_turns_at_long_texts(fake, gateway, small_batches):
    arrived, go_on = fake.pause("cognify")
    many = submit(gateway, [{"text": f"{LONG}{n}"} for n in range(3)], dataset="one").result["job"]
    assert arrived.wait(60)
    gateway.add(LONG, "two", wait=False)
    assert gateway.add("Short.", "two").status == 200  # so its long text has been passed over
    go_on.set()
    gateway.finished(many["id"])
    names = {dataset.id: dataset.name for dataset in fake.datasets.values()}
    built = [names[seen.json["dataset_ids"][0]] for seen in fake.calls("cognify")]
    assert built == ["one", "two", "two", "one", "one"]


def test_a_text_that_is_cancelled_during_its_upload_is_never_built(fake, gateway):
    arrived, go_on = fake.pause("add")
    job = gateway.add(LONG, wait=False).result["job"]
    assert arrived.wait(60)
    gateway.post(f"/v1/jobs/{job['id']}/cancel")
    go_on.set()
    eventually(lambda: fake.calls("delete"))
    settled(gateway)
    assert (fake.calls("cognify"), stored(fake)) == ([], [])


def test_cancelling_stops_the_build_and_takes_the_text_back(fake, gateway, monkeypatch):
    monkeypatch.setattr(destination, "_STOP_AFTER_SECONDS", 0)
    fake.fail("cognify", lambda _: eventually(lambda: fake.calls("stop_build")) and (503, {}))
    job = gateway.add(LONG, wait=False).result["job"]
    (build,) = eventually(lambda: fake.calls("cognify"))
    gateway.post(f"/v1/jobs/{job['id']}/cancel")
    settled(gateway)
    assert (fake.calls("stop_build")[0].query, stored(fake)) == (build.query, [])


def test_only_its_own_handle_stops_a_build_and_its_rollback_runs():
    events = []

    async def cognee(scope, receive, send):
        try:
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0.01)
            events.append("rolled back")

    async def send(message):
        events.extend([message["status"]] if "status" in message else [])

    async def run():
        app = StoppableBuilds(cognee)

        def post(path, handle):
            return app({"method": "POST", "path": path, "query_string": handle}, None, send)

        build = asyncio.create_task(post("/api/v1/cognify", b"g6_build=a"))
        for handle in b"g6_build=b", b"g6_build=b", b"g6_build=a", b"g6_build=a":
            await asyncio.sleep(0)
            await post("/g6/stop-build", handle)
            events.extend(["early"] if build.done() and handle.endswith(b"b") else [])
        await build

    asyncio.run(run())
    assert events == [200, 200, 200, 200, "rolled back", 503]
