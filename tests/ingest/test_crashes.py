"""Real processes, killed with SIGKILL."""

import pytest

from tests.support.gateway import eventually, gateway_process, write_key_file
from tests.support.real_cognee import own_cognee

pytestmark = pytest.mark.slow


def submit(gateway, count, word="stock"):
    texts = [
        {"text": f"The cart{n} service depends on the {word}{n} service."} for n in range(count)
    ]
    return gateway.post("/v1/jobs", dataset="crash", texts=texts, dry_run=False).result["job"]["id"]


def killed_mid_build(fake, home, count):
    write_key_file(home, fake.token)
    arrived, _ = fake.pause("cognify")
    with gateway_process(home, fake.url) as gateway:
        job_id = submit(gateway, count)
        assert arrived.wait(60)
        gateway.process.kill()
    return job_id


def test_answers_warn_of_a_partial_graph_until_the_resumed_job_is_done(fake, home, start_gateway):
    job_id = killed_mid_build(fake, home, 40)
    _, go_on = fake.pause("cognify")
    gateway = start_gateway(fake)
    assert gateway.post("/v1/search", query="cart", dataset="crash").warns("partial")
    go_on.set()
    job = gateway.finished(job_id)
    assert (job["state"], len(fake.dataset("crash").items)) == ("done", 40)
    assert not gateway.post("/v1/search", query="cart", dataset="crash").warns("partial")
    entries = gateway.get("/v1/audit").result["entries"]
    assert [entry["outcome"] for entry in entries] == ["G6_E_MEMORY_COGNEE_ADDED", "G6_ACCEPTED"]


def test_the_gate_is_asked_again_before_a_resumed_job_sends(fake, home, start_gateway):
    job_id = killed_mid_build(fake, home, 40)
    (home / "gate.toml").write_text('[[rule]]\ndataset = "crash"\ndecision = "block"\n')
    job = start_gateway(fake).finished(job_id)
    assert {text["code"] for text in job["texts"]} == {"G6_E_MEMORY_COGNEE_HELD"}
    assert [text["applied"] for text in job["texts"]] == ["unknown"] * 32 + ["no"] * 8
    assert len(fake.calls("add")) == len(fake.calls("cognify")) == 1


def test_two_gateways_on_one_home_send_each_text_once(fake, home, start_gateway):
    first = start_gateway(fake)
    arrived, go_on = fake.pause("cognify")
    job_id = submit(first, 100)
    assert arrived.wait(60)
    with gateway_process(home, fake.url) as second:
        other_id = submit(second, 10, "tax")
        go_on.set()
        assert second.finished(job_id)["state"] == first.finished(other_id)["state"] == "done"
    assert sum(seen.body.count(b"filename=") for seen in fake.calls("add")) == 110


@pytest.mark.cognee
def test_every_job_is_finished_after_either_side_is_killed_mid_build(tmp_path, home):
    def wait_for_the_build(gateway, job_id, items):
        eventually(
            lambda: gateway.get("/v1/datasets", dataset="crash").result.get("total") == items
        )
        eventually(lambda: building(gateway))
        assert gateway.get(f"/v1/jobs/{job_id}").result["job"]["state"] == "running"

    def building(gateway):
        (dataset,) = gateway.get("/v1/datasets").result["datasets"]
        url = f"{cognee.url}/api/v1/datasets/status?dataset={dataset['id']}"
        return "STARTED" in gateway.http.get(url, headers={"X-Api-Key": cognee.token}).text

    with own_cognee(tmp_path / "cognee") as cognee:
        write_key_file(home, cognee.token)
        with gateway_process(home, cognee.url) as gateway:
            first = submit(gateway, 8)
            wait_for_the_build(gateway, first, 8)
            gateway.process.kill()
        with gateway_process(home, cognee.url) as gateway:
            assert gateway.finished(first)["state"] == "done"
            second = submit(gateway, 8, "tax")
            wait_for_the_build(gateway, second, 16)
            cognee.kill()
            eventually(lambda: gateway.get(f"/v1/jobs/{second}").result["job"]["waiting"])
            cognee.start()
            assert gateway.finished(second)["state"] == "done"
            assert gateway.get("/v1/datasets", dataset="crash").result["total"] == 16
            graph = gateway.post("/v1/graph", dataset="crash")
            assert (graph.result["total_edges"], graph.warns("partial")) == (16, False)
