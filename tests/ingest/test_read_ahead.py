import secrets

import pytest

from gateway.graph import saved_readings

LONG = "\n  # Heron\n\n" + "Dr. Ada Berg owns the registry.  The team met on time.\n" * 90 + "\n"


@pytest.mark.cognee
@pytest.mark.parametrize("text", [LONG, "\ufeffAda owns Atlas.\r\nBob owns Redis.\r"])
def test_a_text_is_read_as_it_is_added_and_not_again(real_gateway, texts_read, text):
    dataset = f"read-{secrets.token_hex(3)}"
    real_gateway.add(text, dataset, source="heron/README.md")
    assert len(texts_read) == 1
    assert real_gateway.post("/v1/graph", dataset=dataset).result["edges"]
    assert len(texts_read) == 1


def test_a_text_that_cannot_be_read_is_added_all_the_same(gateway, monkeypatch):
    monkeypatch.setattr(saved_readings, "read_text", lambda *arguments: 1 / 0)
    assert gateway.add("Ada owns Atlas.").code == "MEMORY_COGNEE_ADDED"


def test_a_text_that_is_not_added_leaves_no_reading(gateway, fake):
    fake.poison = "Atlas"
    assert gateway.add("Ada owns Atlas.").code != "MEMORY_COGNEE_ADDED"
    assert not gateway.services.database.connection.execute(
        "SELECT * FROM item_readings"
    ).fetchall()
