import pytest

from gateway.graph.grounding import Support, check_against
from tests.support.texts import checker_of


def check(claim, *texts):
    return checker_of(*texts).check(*claim.split(" | "))


@pytest.mark.parametrize(
    "text",
    [
        "Atlas calls Redis.",
        "Redis is called by Atlas.",
        "Atlas not only calls Redis but also owns Kafka.",
        "Atlas does not own Kafka but calls Redis.",
        "Atlas, which never owned Kafka, calls Redis.",
        "Hermes does not own Kafka, and Atlas calls Redis.",
        "Atlas does call Redis.",
        "Because Atlas calls Redis, it is slow.",
        "We confirmed that Atlas calls Redis.",
        "atlas calls redis",
        "ATLAS CALLS REDIS.",
        "**Atlas** calls [Redis](https://redis.io).",
        "Note: Atlas calls Redis.",
        "In production, Atlas calls Redis twice per request.",
        "After the migration Atlas calls Redis.",
    ],
)
def test_an_assertion_is_stated(text):
    assert check("atlas | calls | redis", text).status == "stated"


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("redis | calledBy | atlas", "Atlas calls Redis."),
        ("atlas | references | redis", "Atlas imports Redis but never calls it."),
        ("atlas | dependsOn | redis", "Atlas relies on Redis."),
        ("atlas | is_dependent_on | redis", "Atlas requires Redis."),
        ("atlas | gossips_with | redis", "Atlas gossips with Redis."),
        ("atlas | throttles | ledger", "Atlas throttles the ledger."),
        ("ledger | shadows | order cache", "The ledger shadows order cache."),
        ("atlas | has_owner | ada", "Ada owns Atlas."),
        ("atlas | owner | ada", "Ada owns Atlas."),
        ("obrien | owns | atlas", "O'Brien owns Atlas."),
        ("jose | owns | atlas", "José owns Atlas."),
        ("ada | owns | atlas", "Ada Lovelace owns Atlas."),
        ("ada lovelace | owns | atlas", "Ada Lovelace joined in May. Lovelace owns Atlas."),
        (
            "ada lovelace | bornOn | 1815-12-10",
            "Ada Lovelace was born on 10 December 1815 in London.",
        ),
        (
            "ada lovelace | born in | london",
            "Ada Lovelace was born on 10 December 1815 in London.",
        ),
        ("ada | works_for | acme", "Ada works at Acme."),
        ("ada | is_a | engineer", "Ada is a senior engineer."),
        ("acme | headquartered_in | oslo", "Acme is headquartered in Oslo."),
        ("billing service | uses | postgres", "The billing service uses the Postgres database."),
        (
            "billing service | stores_data_in | postgres",
            "The billing service stores its data in Postgres.",
        ),
        (
            "billing service | runs_on | kubernetes",
            "The billing service runs on Kubernetes in Frankfurt.",
        ),
        ("billing service | written_in | go", "The billing service is written in Go."),
        ("ada | reports_to | bob", "Ada, who reports to Bob, owns Atlas."),
        ("ada | member_of | platform team", "Ada is a member of the platform team."),
    ],
)
def test_a_claim_is_stated_in_other_spellings_and_words(claim, text):
    assert check(claim, text).status == "stated"


@pytest.mark.parametrize(
    "text",
    [
        "Atlas might call Redis.",
        "I wish Atlas called Redis.",
        "We hope that Atlas calls Redis.",
        "It is not true that Atlas calls Redis.",
        "Bob denies that Atlas calls Redis.",
        "I don't think Atlas calls Redis.",
        "Nobody knows whether Atlas calls Redis.",
        "Check that Atlas calls Redis.",
        "Make sure Atlas calls Redis.",
        "Atlas calls Redis, doesn't it?",
        "Should Atlas call Redis, we will know.",
        "Had Atlas called Redis, the outage would not have happened.",
        "Atlas owns Kafka and Hermes calls Redis.",
        "Atlas owns Kafka, which calls Redis.",
        "Atlas calls Kafka; Redis is idle.",
        "Atlas calls Kafka, and Redis stores sessions.",
        "Atlas calls Kafka and Redis is idle.",
        "Atlas calls Kafka while Redis sleeps.",
        "Atlas calls Kafka before Redis starts.",
        "Atlas calls the proxy in front of Redis.",
        "The client of Atlas calls Redis.",
        "Atlas's rival calls Redis.",
        "Unlike Atlas, Hermes calls Redis.",
        "Atlas calls Redis or Kafka.",
        "Atlas wants to call Redis.",
        "Atlas is supposed to call Redis.",
        "Atlas tried calling Redis.",
        "Atlas used to call Redis.",
        "Atlas calls Redis only if the cache is cold.",
        "Once Atlas calls Redis, we can ship.",
        "We cannot ship until Atlas calls Redis.",
        "The claim that Atlas calls Redis is false.",
        '"Atlas calls Redis" is a myth.',
        "Atlas calls Redis, Bob claims.",
        "It would be nice for Atlas to call Redis.",
        "Ada asked Atlas to call Redis.",
        "Let Atlas call Redis.",
        "Atlas calls a Redis clone.",
        "It is unclear why Atlas calls Redis.",
        "There is no evidence Atlas calls Redis.",
        "Atlas imports Redis.",
        "Atlas calls Kafka, Redis calls Hermes.",
        "Atlas calls Kafka, and Redis, Bob says, is down.",
        "Either Atlas calls Redis or Hermes does.",
    ],
)
def test_a_doubt_or_another_clauses_verb_is_only_a_co_mention(text):
    assert check("atlas | calls | redis", text).status == "co_mentioned"


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("redis | calls | atlas", "Atlas calls Redis."),
        ("redis | calls | atlas", "Redis is called by Atlas."),
        ("ada | owns | atlas", "Ada is the former owner of Atlas."),
        ("ada | owns | atlas", "Ada owned Atlas until 2020."),
        ("billing service | runs | kubernetes", "The billing service runs on Kubernetes."),
        ("bob | reports_to | ada", "Ada reports to Bob."),
        ("ada | owns | atlas", "Ada is here. Atlas is there."),
        ("billing | owns | atlas", "The billing team owns Atlas."),
        ("billing service | calls | redis", "The billing service proxy calls Redis."),
        ("billing service | calls | redis", "The tests for the billing service call Redis."),
        ("billing service | calls | redis", "The old billing service calls Redis."),
        ("atlas | sends_to | kafka", "Atlas is sent to Kafka."),
        ("ada | founded | acme", "Ada found Acme."),
        ("ada | graduated_from | pycon", "Ada attended PyCon."),
        ("ada | date_of_birth | oslo", "Ada was born in Oslo."),
    ],
)
def test_another_direction_relation_or_subject_is_only_a_co_mention(claim, text):
    assert check(claim, text).status == "co_mentioned"


@pytest.mark.parametrize(
    "text",
    [
        "Atlas never calls Redis.",
        "Atlas doesn’t call Redis.",
        "Atlas does NOT call Redis.",
        "Atlas no longer calls Redis.",
        "Redis is not called by Atlas.",
        "Redis is never called by Atlas or Hermes.",
        "Atlas calls neither Kafka nor Redis.",
        "Atlas does not call Kafka or Redis.",
        "Atlas calls Kafka but not Redis.",
        "Atlas calls Kafka rather than Redis.",
        "Atlas stopped calling Redis in May.",
        "Atlas calls every store except Redis.",
        "Atlas neither owns nor calls Redis.",
        "Atlas calls Redis. Atlas no longer calls Redis.",
        "Hermes, not Atlas, calls Redis.",
        "Atlas has never called Redis.",
        "Atlas doesnt call Redis.",
    ],
)
def test_a_denial_is_negated(text):
    assert check("atlas | calls | redis", text).status == "negated"


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("ada | owns | atlas", "Ada is no longer responsible for Atlas."),
        ("ada | owns | atlas", "Ada is not the owner of Atlas."),
        ("ada | owns | atlas", "Ada isn't responsible for Atlas anymore."),
        ("atlas | part_of | hermes", "Atlas is not part of Hermes."),
        ("atlas | depends_on | redis", "Atlas does not depend on Redis."),
        ("atlas | depends_on | redis", "Atlas has no dependency on Redis."),
    ],
)
def test_a_denied_role_is_negated(claim, text):
    assert check(claim, text).status == "negated"


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("auth service | calls | redis", "The auth database calls Redis."),
        ("server 1 | calls | redis", "Server 2 calls Redis."),
        ("ada | owns | atlas", "Adam owns Atlas."),
        ("c++ | uses | llvm", "C uses LLVM."),
    ],
)
def test_a_similar_name_is_not_found(claim, text):
    assert check(claim, text).status == "not_found"


def test_the_finding_cites_the_passage_that_states_it():
    texts = "Atlas and Redis are old.", "Ada left. Atlas calls Redis. Bob stayed."
    found = check("atlas | calls | redis", *texts)
    assert (found.status, found.quote) == ("stated", "Atlas calls Redis.")
    assert found.found_in.text == texts[1]


@pytest.mark.parametrize("step", [1, -1])
def test_a_denial_in_one_passage_outweighs_a_statement_in_another(step):
    texts = ["Ada owns Atlas.", "Ada no longer owns Atlas."][::step]
    finding = check("ada | owns | atlas", *texts)
    assert finding.status == "negated"
    assert finding.quote == finding.found_in.text == "Ada no longer owns Atlas."


def test_ends_in_different_passages_are_not_found():
    assert check("ada | owns | atlas", "Ada left.", "Atlas is old.") == Support("not_found")


def test_a_co_mention_quotes_the_sentences_that_hold_both():
    text = "It rained. Ada left. Atlas is old. It snowed."
    assert check("ada | owns | atlas", text).quote == "Ada left. Atlas is old."


@pytest.mark.parametrize("label", ["", " ", "(", "x" * 10_000])
def test_a_label_that_names_nothing_is_not_found(label):
    assert check_against("Ada owns Atlas.", label, "owns", "atlas").status == "not_found"


@pytest.mark.parametrize(
    ("label", "text"),
    [
        ("obrien", "O’Brien"),
        ("soren lund", "Søren Lund"),
        ("Ida B. Wells", "Ida Wells"),
        ("Mercury (planet)", "Mercury"),
        ("Salem, Oregon", "Salem"),
        ("package registry", "package registries"),
        ("token manager", "token manger"),
        ("United States", "U.S."),
        ("Denmark", "Danish"),
        ("2020-05-03", "May 3rd, 2020"),
        ("1903-12", "December 1903"),
        ("1906/1934", "from 1906 to 1934"),
        ("16000.0", "16,000"),
        ("adas team", "Ada's team"),
    ],
)
def test_a_loosely_spelt_name_is_found(label, text):
    text = f"Atlas, and then {text} too."
    assert check_against(text, "atlas", "knows", label).status == "co_mentioned"
