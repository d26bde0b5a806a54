import pytest

from gateway.graph import lookup
from gateway.graph.chains import ChainSearch, entities_on
from tests.support.texts import entities, index_of, stated


def way(index, start, goal):
    (start,), (goal,) = lookup.find(index, start), lookup.find(index, goal)
    chain = next(ChainSearch(index, "not_found").chains(start, goal), None)
    return chain and [index.nodes[stop].label for stop in entities_on(chain, start.id)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("`publishing-api`", "Publishing API"),
        ("PublishingAPI", "the publishing API"),
        ("ledger-db", "the ledger-db service"),
        ("the Frankfurt cluster", "Frankfurt"),
        ("the Harbour Safety Board (HSB)", "HSB"),
        ("HSB (Harbour Safety Board)", "the Harbour Safety Board"),
        ("Priya Raman", "Priya"),
        ("Zoë O'Brien", "Zoe OBrien"),
        ("Concourse CI", "Concourse"),
        ("Content Store", "Content Stores"),
        ("Lady Ines Berg", "Ines Berg"),
    ],
)
def test_two_spellings_of_one_thing_join_two_texts(one, other):
    index = index_of(f"Atlas depends on {one}.", f"Redis is owned by {other}.")
    assert len(way(index, "Atlas", "Redis")) == 3


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("`api-v1`", "`api-v2`"),
        ("`node-1-2`", "`node-12`"),
        ("C++", "C#"),
        ("C", "C++"),
        ("DocumentDB", "Document"),
        ("Adams", "Adam"),
        ("`kafka-app`", "Kafka"),
        ("Lady Berg", "Dr. Berg"),
        ("Mr. Smith", "Mrs. Smith"),
        ("`#ledger-db`", "`ledger-db`"),
        ("Alex Berg", "Alex Lund"),
        ("the billing service", "the billing team"),
        ("the ledger service", "the ledger database"),
    ],
)
def test_two_things_with_like_names_stay_apart(one, other):
    assert (
        way(index_of(f"Atlas depends on {one}.", f"Redis depends on {other}."), "Atlas", "Redis")
        is None
    )


def test_a_short_name_that_fits_two_joins_neither_and_is_ambiguous():
    texts = "Alex Berg owns Atlas.", "Alex Lund owns Redis."
    assert way(index_of(*texts, "Alex owns Kafka."), "Atlas", "Kafka") is None
    assert {node.label for node in lookup.find(index_of(*texts), "alex")} == {
        "Alex Berg",
        "Alex Lund",
    }


def test_an_acronym_that_two_texts_define_differently_keeps_each_meaning():
    index = index_of(
        "The Harbour Safety Board (HSB) owns the registry. The HSB depends on Saltworks.",
        "The Home Savings Bank (HSB) is old. HSB depends on Oracle.",
    )
    assert way(index, "registry", "Saltworks") == ["registry", "Harbour Safety Board", "Saltworks"]
    assert way(index, "Saltworks", "Oracle") is None
    assert len(lookup.find(index, "HSB")) == 2


def test_a_name_known_from_one_text_is_found_in_another():
    assert stated("Atlas calls checkout.") == set()
    known = ("docs/checkout/README.md", "# Checkout\n\nIt is old.")
    assert stated("Atlas calls checkout.", known) == {"Atlas references Checkout"}


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("cart service", "cartservice"),
        ("CART", "cartservice"),
        ("frankfurt", "Frankfurt cluster"),
        ("the ledger-db service", "ledger-db"),
        ("safety board", "Harbour Safety Board"),
        ("7 November 1867", "1867-11-07"),
        ("name:frankfurt cluster", "Frankfurt cluster"),
    ],
)
def test_a_name_is_found_as_a_person_types_it(typed, label):
    index = index_of(
        "`cartservice` runs on the Frankfurt cluster. The Harbour Safety Board owns ledger-db. "
        "Marie Curie was born on 1867-11-07."
    )
    assert [node.label for node in lookup.find(index, typed)] == [label]


@pytest.mark.parametrize(
    "texts",
    [
        ("Billing stores data.", "This data is fed into Grafana."),
        ("Billing stores data. This data is fed into Grafana.",),
        ("Billing uses the database.", "Grafana reads the database."),
        ("Billing uses the queue.", "Grafana monitors the queue."),
        ("Billing sends user events.", "Grafana reads user events."),
    ],
)
def test_no_chain_passes_through_a_common_noun(texts):
    index = index_of(*texts, "Ada owns Billing. Bob owns Grafana.")
    assert way(index, "Billing", "Grafana") is None


def test_within_one_text_the_queue_is_one_queue():
    index = index_of("Billing uses the queue. Grafana monitors the queue.")
    assert way(index, "Billing", "Grafana") == ["Billing", "queue", "Grafana"]


def test_an_index_page_is_a_way_only_when_there_is_no_other():
    pages = [
        ("w/all.md", "# Catalogue\n\n- [[Atlas]]\n- [[Hermes]]\n- [[Redis]]\n- [[Vault]]"),
        ("w/a.md", "Atlas calls Kafka. Kafka needs Nomad. Nomad needs Redis."),
    ]
    assert way(index_of(*pages), "Atlas", "Redis") == ["Atlas", "Kafka", "Nomad", "Redis"]
    assert way(index_of(*pages), "Hermes", "Vault") == ["Hermes", "Catalogue", "Vault"]


def test_a_stated_chain_is_worth_one_step_more_than_a_tie():
    tie = "Zuul was quick while Redis was up."
    assert way(index_of(tie), "Zuul", "Redis") == ["Zuul", "Redis"]
    near = index_of(tie, "Zuul calls Kafka.", "Kafka needs Redis.")
    assert way(near, "Zuul", "Redis") == ["Zuul", "Kafka", "Redis"]
    far = index_of(tie, "Zuul calls Kafka.", "Kafka needs Nomad.", "Nomad needs Redis.")
    assert way(far, "Zuul", "Redis") == ["Zuul", "Redis"]


@pytest.mark.parametrize(("others", "middles"), [(2, ["Tim"]), (8, ["Kafka", "Nomad"])])
def test_being_two_of_many_with_one_owner_gives_way_to_a_real_route(others, middles):
    owned = ["Atlas", "Redis", *(f"Wren{number}" for number in range(others))]
    pages = [f"# {name}\n\nOwner: Tim" for name in owned]
    assert way(index_of(*pages), "Atlas", "Redis") == ["Atlas", "Tim", "Redis"]
    index = index_of(*pages, "Atlas calls Kafka. Kafka needs Nomad. Nomad needs Redis.")
    assert way(index, "Atlas", "Redis")[1:-1] == middles


def test_a_part_of_a_name_means_the_thing_that_the_others_are_named_after():
    index = index_of("Atlas calls the Acme Notify API. Wren needs the Acme Notify API key.")
    assert [node.label for node in lookup.find(index, "notify")] == ["Acme Notify API"]
    index = index_of("`pay-alerting` needs `pay-alerting-postgres`.")
    assert [node.label for node in lookup.find(index, "alerting")] == ["pay-alerting"]
    index = index_of("Atlas calls Acme Notify. Wren needs Globex Notify.")
    assert len(lookup.find(index, "notify")) == 2


def test_two_records_with_one_title_are_kept_apart_by_their_numbers():
    old = "adr/021-queues.md", "# 21. One queue\n\nStatus: Superseded by [36](036-queues.md)"
    new = "adr/036-queues.md", "# 36. One queue\n\nStatus: Accepted\n\nIt follows ADR-021."
    assert {"21. One queue", "36. One queue"} <= entities(old, new)
    assert "36. One queue links_to 21. One queue" in stated(old, new)


@pytest.mark.parametrize(
    ("texts", "start", "goal"),
    [
        (
            ("George Washington owned Mount Vernon.", "Boeing is based in Washington."),
            "Boeing",
            "Mount Vernon",
        ),
        (("Jack London owned Beauty Ranch.", "Acme is based in London."), "Acme", "Beauty Ranch"),
        (("Ada Swift owns Atlas.", "Kite is written in Swift."), "Kite", "Atlas"),
    ],
)
def test_a_surname_does_not_join_a_person_to_a_place_or_a_product(texts, start, goal):
    assert way(index_of(*texts), start, goal) is None


def test_a_town_that_somebody_was_born_in_is_not_the_cluster_named_for_it():
    index = index_of("Ada Berg was born in Frankfurt.", "Atlas runs on the Frankfurt cluster.")
    assert way(index, "Ada Berg", "Atlas") is None


def test_no_chain_passes_through_a_post_that_no_section_is_about():
    index = index_of("# Chess Club\n\nTreasurer: Dan Moss", "# Rowing Club\n\nTreasurer: Eve Hart")
    assert way(index, "Dan Moss", "Eve Hart") is None


def test_no_chain_passes_through_a_role_that_anybody_may_have():
    table = "| Name | Role |\n|--|--|\n| {} | Board Member |"
    index = index_of(table.format("Dan Moss"), table.format("Eve Hart"))
    assert way(index, "Dan Moss", "Board Member") is not None
    assert way(index, "Dan Moss", "Eve Hart") is None


def test_a_page_is_found_by_its_folder_and_file():
    index = index_of(("guilds/core.md", "# Core\n\nIt needs Redis."))
    assert [node.label for node in lookup.find(index, "the core guild")] == ["Core"]


def test_a_report_is_not_the_thing_that_its_file_is_named_for():
    report = "2024-03-13-ledger-db.md", "# Checkout was down\n\nIt was long."
    index = index_of(report, "Atlas depends on ledger-db.")
    assert [node.label for node in lookup.find(index, "ledger-db")] == ["ledger-db"]
    assert [node.label for node in lookup.find(index_of(report), "ledger-db")] == [
        "Checkout was down"
    ]


def test_having_a_thing_in_common_does_not_outweigh_a_sentence_that_names_both():
    texts = "Zuul was quick while Redis was up.", "Zuul runs in Oslo.", "Redis runs in Oslo."
    assert way(index_of(*texts), "Zuul", "Redis") == ["Zuul", "Redis"]
