import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gateway.documents.extraction import extract
from gateway.graph.grounding import check_against
from gateway.text.names import normalise
from gateway.text.sentences import LONGEST_SENTENCE
from gateway.text.vocabulary import RELATION_WORDING, TYPE_PREFIXES
from tests.support.texts import stated, tied

NOTE = """\
# Billing service

Handles refunds. It is written in Go and runs on the
Frankfurt cluster. Owned by the payments team.

Maintainer: Ada Lovelace

## Dependencies

- Postgres
- Redis (sessions)

## Notes

The service calls:
- the ledger service - for bookkeeping

- Does not use MySQL
- [ ] Uses the new queue

## Open questions

The billing service uses Vault.

```
foo calls bar
```
"""


def links(text):
    return [f"{link.source} {link.relation} {link.target}" for link in extract(text).links]


def types(text):
    return {entity.name: entity.entity_type for entity in extract(text).entities}


def test_two_plain_sentences_give_exactly_two_links():
    first = "The auth service depends on the token manager."
    second = "The notification service triggers email delivery."
    assert links(f"{first} {second}") == [
        "auth service depends_on token manager",
        "notification service triggers email delivery",
    ]
    assert [link.quote for link in extract(f"{first} {second}").links] == [first, second]


@pytest.mark.parametrize(
    ("relation", "wording"),
    [(relation, wording) for relation, listed in RELATION_WORDING.items() for wording in listed],
)
def test_each_standard_wording_gives_its_relation(relation, wording):
    verb = wording if wording.split()[0].endswith("s") else f"is {wording}"
    assert links(f"The order service {verb} the price list.") == [
        f"order service {relation} price list"
    ]


def test_what_is_managed_may_end_in_ing():
    assert links("Alice manages billing.") == ["Alice owns billing"]


def test_a_note_may_leave_out_is():
    assert links("Ada responsible for Atlas.") == ["Ada owns Atlas"]
    assert links("The auth service part of Atlas.") == ["auth service part_of Atlas"]
    assert links("module:auth part of project:atlas") == ["auth part_of atlas"]
    assert links("Ada not responsible for Atlas.") == []
    assert "Java part_of Atlas" not in links("The Java part of Atlas")


@pytest.mark.parametrize(("prefix", "entity_type"), TYPE_PREFIXES.items())
def test_a_prefix_gives_its_type(prefix, entity_type):
    assert types(f"See {prefix}: left-pad.") == {"left-pad": entity_type}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is in file: src/a.py.", {"src/a.py": "file"}),
        ("Ask ada+ops@example.org.", {"ada+ops@example.org": "person"}),
        ("Restart the billing service.", {"billing service": "service"}),
        ("Decision: use one queue.", {"use one queue": "decision"}),
        ("Dr. Okafor retired on 3 May 2020.", {"Okafor": "person", "3 May 2020": "date"}),
    ],
)
def test_an_entity_is_typed_by_its_form(text, expected):
    assert types(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The ledger is maintained by Ada.", ["Ada maintains ledger"]),
        ("Email delivery is triggered by Atlas.", ["Atlas triggers Email delivery"]),
        ("Atlas runs in the Dublin data centre.", ["Atlas runs_in Dublin data centre"]),
        ("The janitor vacuums the audit table.", ["janitor vacuums audit table"]),
        ("Atlas stores invoices in Postgres.", ["Atlas stores_invoices_in Postgres"]),
        ("The user reports service calls Atlas.", ["user reports service references Atlas"]),
        ("Tom and Priya own Atlas.", ["Tom owns Atlas", "Priya owns Atlas"]),
        ("Atlas, which Bob owns, needs Redis.", ["Bob owns Atlas", "Atlas depends_on Redis"]),
        ("The owner of Atlas is Ada.", ["Ada owns Atlas"]),
        ("Bob's manager is Carol.", ["Carol manager_of Bob"]),
        ("Ada, a member of the SRE team, left.", ["Ada member_of SRE team"]),
        ("In 1999, Ada founded Acme.", ["Ada founded Acme", "Acme founded_in 1999"]),
        ("Ada lives in Salem, Oregon.", ["Ada lives_in Salem, Oregon"]),
        ("Ada lives in Oslo, Norway.", ["Ada lives_in Oslo", "Oslo located_in Norway"]),
        ("Ada attended the University of Oslo.", ["Ada attended University of Oslo"]),
        ("Atlas has 3 replicas.", ["Atlas has_replicas 3"]),
        ("The height of Mount Kea is 40 metres.", ["Mount Kea has_height_in_metres 40"]),
        ("`api` imports `core.models`.", ["api references core.models"]),
        ("Atlas uses Redis. Hermes calls it.", ["Atlas references Redis"]),
        ("Atlas is owned by team Orion.", ["team Orion owns Atlas"]),
        ("Atlas needs path: ~/.config/a.json.", ["Atlas depends_on ~/.config/a.json"]),
        ("Atlas needs Redis (see the runbook).", ["Atlas depends_on Redis"]),
        ("\x1b[32mAtlas needs\x00 Redis\x1b[0m", ["Atlas depends_on Redis"]),
        ("kube-proxy watches the API server.", ["kube-proxy watches API server"]),
        ("Acme sued Globex.", ["Acme sued Globex"]),
        ("Checkout failed because Redis ran out of memory.", ["Checkout failed_because_of Redis"]),
        ("Checkout was slow due to Redis.", ["Checkout was_slow_because_of Redis"]),
        (
            "The outage was caused by an expired certificate on auth-proxy.",
            [
                "expired certificate caused outage",
                "expired certificate located_on auth-proxy",
                "outage caused_by_expired_certificate_on auth-proxy",
            ],
        ),
        (
            "On 3. February 2020, a planned upgrade caused a DNS outage.",
            ["planned upgrade caused DNS outage", "DNS outage caused_on 3. February 2020"],
        ),
        (
            "We moved Atlas off RabbitMQ and onto Kafka last quarter.",
            ["Atlas moved_off RabbitMQ", "Atlas moved_onto Kafka"],
        ),
        ("Atlas is used for sending logs to Loki.", ["Atlas used_for_sending_logs_to Loki"]),
        ("Atlas calls Adyen, not Stripe.", ["Atlas references Adyen"]),
    ],
)
def test_prose_gives_links_named_from_its_wording(text, expected):
    assert links(text) == expected


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Ada maintains the billing service. It needs Redis.", "billing service depends_on Redis"),
        ("Atlas calls Hermes. It needs Redis.", "Atlas depends_on Redis"),
        ("Ada met Bob. He owns Atlas.", "Bob owns Atlas"),
        ("Ada Lovelace joined Acme. Lovelace owns Atlas.", "Ada Lovelace owns Atlas"),
        ("Ada wrote the parser and Bob maintains it.", "Bob maintains parser"),
        ("Atlas\n\nIt needs Redis.", "Atlas depends_on Redis"),
        ("Mercury (film)\n\nThe film was directed by Ines Berg.", "Ines Berg directed Mercury"),
    ],
)
def test_a_pronoun_or_short_name_resolves_to_its_subject(text, last):
    assert links(text)[-1] == last


@pytest.mark.parametrize(
    "text", ["Atlas uses Heron. It needs Redis.", "Atlas depends on Heron and it needs Redis."]
)
def test_a_pronoun_that_fits_two_things_states_nothing(text):
    assert "Atlas depends_on Redis" in tied(text)


@pytest.mark.parametrize(
    "text", ["# Atlas\n\nAtlas uses Heron. It needs Redis.", "Atlas is old. It needs Redis."]
)
def test_a_pronoun_for_the_topic_or_the_only_thing_named_is_sure(text):
    assert "Atlas depends_on Redis" in stated(text)


def test_a_time_is_no_part_of_a_name():
    found = extract("We moved checkout off RabbitMQ and onto Kafka last quarter.")
    assert {"Kafka", "RabbitMQ"} <= {entity.name for entity in found.entities}
    assert not any(link.relation == "references" for link in found.links)


def test_a_biography_is_about_its_title():
    text = (
        "Ines Berg (painter)\n\nInes Maria Berg (3 May 1901 – 9 June 1980) was a Danish painter. "
        "Born in Odense, she married Olav Lund."
    )
    assert links(text) == [
        "Ines Berg also_known_as Ines Maria Berg",
        "Ines Berg born_on 3 May 1901",
        "Ines Berg died_on 9 June 1980",
        "Ines Berg has_nationality Danish",
        "Ines Berg born_in Odense",
        "Ines Berg married Olav Lund",
    ]


def test_an_article_is_tied_to_the_names_that_it_mentions():
    text = "Northern Lights\n\nNorthern Lights is a film. Most were in Bergen."
    assert links(text) == ["Northern Lights related_to Bergen"]


def test_a_title_is_no_shortcut_past_a_working_link():
    text = "Ada Berg\n\nAda Berg is an engineer. She owns Atlas, which uses Redis."
    assert links(text) == ["Ada Berg owns Atlas", "Atlas references Redis"]


def test_a_markdown_note_is_about_its_heading():
    assert links(NOTE) == [
        "Billing service written_in Go",
        "Billing service runs_on Frankfurt cluster",
        "payments team owns Billing service",
        "Ada Lovelace maintainer_of Billing service",
        "Billing service depends_on Postgres",
        "Billing service depends_on Redis",
        "Billing service references ledger service",
    ]


@pytest.mark.parametrize(
    "saved",
    [NOTE.replace("\n", "\r\n"), NOTE.replace("\n", "\r"), "\ufeff" + NOTE, "\n\n" + NOTE],
)
def test_a_note_reads_the_same_however_it_was_saved(saved):
    assert links(saved) == links(NOTE)


@pytest.mark.parametrize(
    "text",
    [
        "A never calls B.",
        "Does Atlas call Redis?",
        "If Atlas calls Redis, Hermes uses Kafka.",
        "Atlas will use Redis.",
        "Atlas calls Redis. Atlas no longer calls Redis.",
        "Use Redis for caching.",
        "Atlas depends on everything but Redis.",
        "Redis is a database. Postgres is a database.",
        "Lunch was great. I need coffee. Kids need sleep. This takes a lot of time.",
        "",
    ],
)
def test_what_is_not_asserted_gives_no_link(text):
    assert links(text) == []


def check_promises(text):
    found = extract(text)
    keys = [normalise(entity.name) for entity in found.entities]
    assert len(keys) == len(set(keys))
    assert all(keys)
    names = {entity.name for entity in found.entities}
    assert all({link.source, link.target} <= names for link in found.links)
    for quote in {item.quote for item in (*found.entities, *found.links)}:
        assert 0 < len(quote) <= LONGEST_SENTENCE
        assert quote in text
    return found


def test_what_is_extracted_is_stated_with_the_same_quote():
    for link in check_promises(NOTE).links:
        finding = check_against(NOTE, normalise(link.source), link.relation, normalise(link.target))
        assert (finding.status, finding.quote) == ("stated", link.quote)


@pytest.mark.parametrize(
    "piece", ["a", "A. ", "(", '"', "Ada's ", "Bank of ", "- Ada\n", "Atlas calls Redis and "]
)
def test_a_repeated_fragment_keeps_the_promises(piece):
    check_promises(piece * 3000)


def test_thousands_of_names_in_one_sentence_give_output_in_proportion():
    text = "Atlas calls " + ", ".join(f"Name{number}" for number in range(3000))
    found = check_promises(text)
    assert len(found.entities) == 3001
    assert len(found.links) <= 3000


WORDS = """
    Ada Berg Atlas Oslo Texas Danish University Duke the a its his whose they it she which that who
    where and or but not never no neither of in by to as with is was has does will calls owned
    called born using owner service repo ADR 3 1999 3/4/2020 metres , , . ; : - – ( ) " 's ? _ ` #
"""
PIECES = st.sampled_from([*WORDS.split(), "\n", "\n\n", "\n- ", "\n# ", "3 May 1901"])


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(st.lists(PIECES, max_size=25).map(" ".join) | st.text())
def test_any_text_keeps_the_promises(text):
    check_promises(text)


@pytest.mark.parametrize(
    "text",
    [
        "Nobody confirmed that Ravi owns the deploy pipeline.",
        "No audit showed that Ravi owns Atlas.",
        "Bob thinks the auth service calls the user service.",
        "Priya wants the checkout service to use Redis.",
    ],
)
def test_what_is_unconfirmed_thought_or_wished_gives_no_link(text):
    assert extract(text).links == []


def test_respectively_pairs_two_lists():
    found = extract("Alice and Bob own Atlas and Hermes, respectively.").links
    assert [(link.source, link.target) for link in found] == [("Alice", "Atlas"), ("Bob", "Hermes")]
