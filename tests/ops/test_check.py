import pytest

CLAIM = {"from": "Ada", "relation": "owns", "to": "Redis"}


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Redis is owned by Ada.", "stated"),
        ("Ada likes Redis.", "co_mentioned"),
        ("Ada no longer owns Redis.", "negated"),
        ("Bob owns Redis.", "not_found"),
    ],
)
def test_a_given_text_and_a_stored_one_get_the_same_answer(gateway, fake, text, status):
    given = gateway.post("/v1/check", text=text, **CLAIM).result["grounding"]
    assert (given["status"], fake.seen) == (status, [])
    item = fake.dataset("notes").put(text, links=[])
    stored = gateway.post("/v1/check", dataset="notes", **CLAIM).result["grounding"]
    assert (stored["status"], stored["quote"]) == (status, given["quote"])
    assert stored["item_id"] == (item.id if given["quote"] else None)


def test_a_text_and_a_dataset_together_are_refused(tools):
    assert tools.post("/v1/check", text="Hello.", dataset="notes", **CLAIM).status == 422
