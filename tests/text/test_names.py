import pytest

from gateway.text.names import nearest, normalise, relation_key


@pytest.mark.parametrize(
    ("label", "key"),
    [
        ("Billing Service", "billing service"),
        ("billing_service", "billing service"),
        ("  billing \n service ", "billing service"),
        ("O'Brien", "obrien"),
        ("auth-service", "auth-service"),
        ("Jose\u0301", "jos\u00e9"),
    ],
)
def test_a_name_is_normalised_as_cognee_does(label, key):
    assert normalise(label) == key
    assert normalise(key) == key


def test_a_relation_key_is_snake_case():
    assert relation_key("Depends on") == "depends_on"


def test_the_nearest_name_comes_first():
    names = ["Ledger", "Billing Service", "Billing Team"]
    assert nearest("biling service", names)[0] == "Billing Service"


def test_part_of_a_name_suggests_the_whole():
    assert nearest("auth", ["ledger", "authentication service"]) == ["authentication service"]


def test_nothing_is_suggested_when_nothing_is_alike():
    assert nearest("zzz", ["ledger", "billing"]) == []
    assert nearest(" ", ["ledger"]) == []


def test_suggestions_are_limited():
    assert len(nearest("node", (f"node {number}" for number in range(100)), limit=3)) == 3
