import secrets
import shutil

import pytest

from tests.support.gateway import eventually

pytestmark = pytest.mark.cognee

TEXTS = ["Staff get their salary on the last Friday.", "Staff get their keys at the front desk."]


@pytest.mark.parametrize("source", ["bundled_embedder", "cognee_search"])
def test_meaning_decides_between_passages_with_the_same_words(
    real_cognee, start_gateway, home, source
):
    gateway, dataset = start_gateway(real_cognee, think_timeout=120), f"ask-{secrets.token_hex(3)}"
    if source == "bundled_embedder":
        if not (real_cognee.home / "launch.json").exists():
            pytest.skip("this Cognee was not started by the launcher")
        shutil.copy(real_cognee.home / "launch.json", home)
    texts = [{"text": text} for text in TEXTS]
    job = gateway.post("/v1/jobs", dataset=dataset, texts=texts, dry_run=False).result["job"]
    assert gateway.finished(job["id"])["state"] == "done"

    def best(question):
        def complete():
            reply = gateway.post("/v1/ask", dataset=dataset, question=question)
            return not reply.evidence("ranking")["vectors_missing"] and reply

        reply = eventually(complete)
        assert reply.evidence("ranking")["used"] == ["words", source]
        return reply.result["passages"][0]["quote"]

    assert [best("When do staff get paid?"), best("How do staff get into the door?")] == TEXTS
