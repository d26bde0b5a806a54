import pytest

from gateway.graph.grounding import check_against
from tests.support.texts import entities, index_of, stated

MANIFEST = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
spec:
  containers:
  - name: server
    image: registry.example.org/shop/nginx:1.2
    env:
    - name: CART_ADDR
      value: "cart-api:7070"
    - name: DOCS
      value: https://example.org/docs
    # - name: OLD_ADDR
    #   value: "legacy:80"
"""
COMPOSE = """\
services:
  web:
    depends_on: [db]
    environment:
      - CACHE_URL=redis://cache:6379/0
  worker:
    depends_on:
      db: {condition: service_healthy}
"""


@pytest.mark.parametrize("source", ["k8s/checkout.yaml", None])
def test_a_manifest_is_about_its_name_and_connects_to_its_addresses(source):
    assert stated((source, MANIFEST)) == {
        "checkout runs_image nginx",
        "checkout connects_to cart-api",
    }


def test_a_field_is_quoted_with_its_record_as_the_section():
    found = check_against(MANIFEST, "checkout", "connects to", "cart-api")
    assert found.quote == 'name: CART_ADDR\n      value: "cart-api:7070"'
    assert found.section == "checkout > spec > containers > env"


def test_records_may_be_keyed_by_their_names():
    assert stated(("compose.yml", COMPOSE)) == {
        "web depends_on db",
        "web connects_to cache",
        "worker depends_on db",
    }


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("a.yaml", "- name: Café Nord\n  owner: Zoë Berg\n  dependsOn:\n  - Stripe"),
        ("a.json", '[{"name": "Café Nord", "owner": "Zoë Berg", "dependsOn": ["Stripe"]}]'),
        ("a.json", '\ufeff{\r\n\t"name": "Caf\\u00e9 Nord",\r\n\t"icon": "\\ud83d\\ude00",\r\n'
                   '\t"owner": "Zoë Berg",\r\n\t"dependencies": {"Stripe": "^1.0"}\r\n}'),
        ("a.jsonl", '{"name": "Café Nord", "owner": "Zoë Berg", "depends_on": "Stripe"}\n\n'),
        (None, '{"title": "Café Nord", "owner": "Zoë Berg", "requires": "Stripe"}'),
        ("a.csv", "Name,Owner,Depends on\nCafé Nord,Zoë Berg,Stripe\n"),
        ("a.csv", '\ufeffOur shops;;\r\n\r\n"Name";"Owner";"Depends on"\r\n;;\r\n'
                  '"Café Nord";"Zoë Berg";"Stripe"\r\n'),
        ("a.csv", "id, name, owner, depends_on\n1, Café Nord, Zoë Berg, Stripe"),
        ("a.tsv", "Name\tOwner\tDepends on\nCafé Nord\tZoë Berg\tStripe"),
        (None, "Name,Owner,Depends on\nCafé Nord,Zoë Berg,Stripe\n"),
    ],
)  # fmt: skip
def test_one_record_reads_the_same_in_each_format(source, text):
    assert stated((source, text)) == {"Zoë Berg owns Café Nord", "Café Nord depends_on Stripe"}


@pytest.mark.parametrize(
    "text",
    ["name: [Heron", "[" * 100_000, "a: &a [x, x]\nb: &b [*a, *a]\nc: [*b, *b]", "name: \x00\x01"],
)
def test_yaml_that_is_broken_or_hostile_gives_no_link(text):
    assert stated(("a.yaml", text)) == set()


def test_what_does_not_parse_can_still_be_quoted():
    index = index_of(("a.yaml", "name: [Heron, Redis"))
    assert index.checker.check("Heron", "needs", "Redis").status == "co_mentioned"


def test_codeowners_gives_each_folder_its_owners():
    owners = "# Ask @nobody\n* @acme/platform\n/services/tax/ @ada bob@example.org # or @cy\n"
    readmes = ("shop/README.md", "# Shop"), ("shop/services/tax/README.md", "# Tax API")
    assert stated(("shop/.github/CODEOWNERS", owners), *readmes) >= {
        "@acme/platform owns Shop",
        "@ada owns Tax API",
        "bob@example.org owns Tax API",
    }
    assert not any("@cy" in link or "@nobody" in link for link in stated(("CODEOWNERS", owners)))


@pytest.mark.parametrize(
    ("diagram", "expected"),
    [
        ("graph LR\n  A[Web shop] -->|reads from| B[(Ledger DB)] --> C\n  %% A --> D",
         {"Web shop reads_from Ledger DB", "Ledger DB points_to C"}),
        ('flowchart TD; web-1 & web-2 -- calls --> api["Tax API"]',
         {"web-1 references Tax API", "web-2 references Tax API"}),
        ("sequenceDiagram\n  participant W as Web\n  W->>Tax: rate?\n  Tax-->>W: 19%",
         {"Web sends_to Tax"}),
        ("pie\n  title A --> B", set()),
    ],
)  # fmt: skip
def test_a_mermaid_arrow_is_a_link(diagram, expected):
    assert stated(f"```mermaid\n{diagram}\n```") == expected


def test_a_service_connects_to_the_known_thing_that_a_variable_names():
    compose = """\
services:
  backstage:
    container_name: stage2
    environment:
      - RM_LEDGER_HOST=${HOST}
      - PUBLIC_URL=${URL}
    healthcheck:
      test: ["CMD", "curl"]
      interval: 1m30s
  ledger:
    last_updated: 2026-04-29
"""
    assert stated(("compose.yaml", compose)) == {"backstage connects_to ledger"}


@pytest.mark.parametrize("rest", ["image:\xa0redis:7", "image: redis:7\n  worker:"])
def test_a_pasted_space_or_a_service_with_no_fields_hides_no_other(rest):
    assert stated(("a.yaml", f"services:\n  ledger:\n    {rest}\n")) == {"ledger runs_image redis"}


def test_a_setting_names_a_thing_if_its_key_says_what_kind():
    compose = """\
services:
  ledger:
    environment:
      ORDER_TOPIC: ${ORDER_TOPIC:-shop-orders}${SUFFIX}
      QUEUE_PASSWORD: ${QUEUE_PASSWORD}
      RESTART_POLICY: on-failure
"""
    readme = "Heron needs `QUEUE_PASSWORD`."
    links = stated(("compose.yaml", compose), readme) - stated(readme)
    assert links == {"ledger has_order_topic shop-orders"}


@pytest.mark.parametrize(
    "setting",
    ["password: Hunter2", "apiToken: Xk29abQ", "image: logo.png", "stay:\n  start: 2024-05-01"],
)
def test_a_secret_a_picture_and_an_entrys_date_are_no_entities(setting):
    assert entities(("heron.yaml", f"name: Heron\nowner: Ada\n{setting}")) == {"Heron", "Ada"}
