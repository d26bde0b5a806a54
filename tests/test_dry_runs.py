"""Whatever the text, neither a dry run nor a held action reaches Cognee."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

SENDS = ("add", "cognify", "delete", "delete_dataset")
REQUESTS = st.sampled_from(
    [
        lambda text, item: ("/v1/add", {"text": text}),
        lambda text, item: ("/v1/add", {"text": text, "source": "a", "replace": True}),
        lambda text, item: ("/v1/add", {"text": text, "wait": False}),
        lambda text, item: ("/v1/jobs", {"texts": [{"text": text}]}),
        lambda text, item: ("/v1/search", {"query": text, "search_type": "RAG_COMPLETION"}),
        lambda text, item: ("/v1/forget", {"item_id": item.id, "reason": text}),
        lambda text, item: ("/v1/datasets/forget", {"reason": text}),
    ]
)
HOLDS = ['[[rule]]\ndecision = "review"', '[[rule]]\ndecision = "block"', "not toml"]


def test_no_dry_run_or_held_action_reaches_cognee(fake, gateway):
    dataset = fake.dataset("notes")
    item = dataset.put("Ada owns the ledger.")

    @settings(deadline=None, derandomize=True, suppress_health_check=[HealthCheck.too_slow])
    @given(
        REQUESTS,
        st.text().map("x{}".format),
        st.sampled_from(["", *HOLDS]),
        st.sampled_from([{"dataset": "notes"}, {"datasetId": dataset.id}]),
    )
    def check(make, text, policy, where):
        gateway.write_policy(policy)
        path, fields = make(text, item)
        would = gateway.post(path, **fields, **where).result["gate_would"]
        if policy:
            real = gateway.post(path, **fields, **where, dry_run=False)
            assert (real.code, real.result["decision"]) == ("MEMORY_COGNEE_HELD", would)
        assert fake.calls(*SENDS) == []
        assert {seen.json["search_type"] for seen in fake.calls("search")} <= {"CODING_RULES"}

    check()
