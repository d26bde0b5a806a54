from gateway.ingest import batch, estimate
from tests.support.jobs import notes, submit


def test_the_time_left_follows_the_measured_speed(fake, gateway, monkeypatch):
    late = [0]

    def clock():  # each build takes a minute
        return 60_000 * len(fake.calls("cognify")) + late[0]

    def left():
        return gateway.get(f"/v1/jobs/{job_id}").result["job"]["seconds_left"]

    for module in batch, estimate, batch.job_texts:
        monkeypatch.setattr(module, "now_ms", clock)
    arrived, go_on = fake.pause("add", skip=1)
    job = submit(gateway, notes(96)).result["job"]
    job_id = job["id"]
    assert arrived.wait(60)
    assert (job["seconds_left"], left()) == (None, 121)
    late[0] = 45_000
    assert left() == 76
    late[0] = 500_000
    assert left() is None
    go_on.set()
    assert gateway.finished(job_id)["seconds_left"] is None
