import pytest

from gateway.graph.grounding import check_against
from tests.support.texts import entities, stated, tied


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("Heron uses real rates fetched from Fixer.", "Heron uses_real_rates_fetched_from Fixer"),
        ("Heron keeps its files in an S3 bucket.", "Heron keeps_files_in S3"),
        ("Heron moved, breaking support for Vault.", "Heron moved_breaking_support_for Vault"),
        ("Heron persists data in Redis and in Postgres.", "Heron persists_data_in Postgres"),
        ("Heron builds and serves the manual for Wren.", "Heron serves_manual_for Wren"),
        ("We use Zapier to send leads to HubSpot.", "Zapier used_to_send_leads_to HubSpot"),
        ("# Deploy `kiam` to Frankfurt", "kiam to_be_deployed_to Frankfurt"),
        ("`kiam`'s keys are stored in Vault.", "kiam keys_are_stored_in Vault"),
        ("The chart for Heron is stored in Harbor.", "Heron chart_is_stored_in Harbor"),
        ("Logs for jobs hosted on ECS are kept in Loki.", "ECS logs_are_kept_in Loki"),
        ("# Gusto\n\nThe password is in 1Password.", "Gusto password_is_in 1Password"),
        ("# Heron\n\nIts image is stored in Harbor.", "Heron image_is_stored_in Harbor"),
    ],
)  # fmt: skip
def test_a_relation_keeps_the_words_that_lead_to_its_end(text, link):
    assert link in stated(text)


@pytest.mark.parametrize(
    "text",
    [
        "Heron can export reports to Grafana.",
        "Heron is ideal for teams with Grafana.",
        "For example, Heron calls Grafana.",
        "# Heron\n\n## Action items\n\n- Heron sends alerts to Grafana.",
        "# Heron\n\nThis page describes the dashboards in Grafana.",
        "# Heron\n\nLife is better with Grafana.",
        "# Heron\n\nThe plan is for Grafana.",
        "# Heron\n\nTest clusters are watched by Grafana.",
        "# Heron\n\n## Further notes\n\n- Grafana",
        "Heron is wide open in Grafana.",
        "Heron cannot export reports to Grafana.",
        "Heron might export reports to Grafana.",
        "Heron tries to export reports to Grafana.",
        "Heron exports reports without Grafana.",
        "Heron exports reports to Loki or Grafana.",
        "Heron sits between Grafana and Loki.",
        "Heron logs a warning when Grafana is down.",
        "Do not deploy Heron to Grafana.",
        "It is too hard to move Heron to Grafana.",
        "We failed to move Heron to Grafana.",
        "If it is slow, move Heron to Grafana.",
        "Heron restarted and now there is a gap in Grafana.",
        "# Heron\n\nThe password is not in Grafana.",
        "# Heron\n\nNo password is kept in Grafana.",
        "# Heron\n\nThe ledger needs Grafana.",
        "# Heron\n\n## Ideas\n\nDashboards in Grafana.",
        "The board rejected a proposal to move Heron to Grafana.",
        "One option is to move Heron to Grafana.",
        "It is forbidden to connect Heron to Grafana.",
        "The board discussed moving Heron to Grafana.",
        "Heron is too old to join Grafana.",
        "Ada told Bob that Heron runs on Grafana.",
        "Until last March, Heron used Grafana.",
        "Heron initially used Grafana.",
        "# Heron\n\n(Ada Berg?) owns Grafana.",
        "# Heron\n\nPlease refer to Grafana.",
        "Heron is going to send logs to Grafana.",
        "# Heron\n\nSent when a user has been deleted from Grafana.",
        "# Heron outage\n\nWe depend on Grafana.",
        "Subject to approval, Heron buys Grafana.",
        "Next year Heron moves to Grafana.",
        "Heron bribed Grafana, the lawsuit alleges.",
        "# Heron\n\nOther teams store their logs in Grafana.",
        "# Heron\n\nWe looked at Loki. It uses Grafana.",
        "# Heron\n\nMigration to Grafana: cancelled.",
        "# Heron\n\n## Out of scope\n\n- Integration with Grafana.",
        "# Heron\n\n## Don't\n\n- Deploy Heron to Grafana.",
        "# Heron\n\n## Dependencies\n\n- Grafana: no longer needed",
        "# Heron\n\n## Dependencies\n\n- Grafana - planned",
        "| Service | Depends on | Notes |\n|-|-|-|\n| Heron | Grafana | not yet, planned for Q3 |",
        "| Do | Don't |\n|-|-|\n| Rest. | Deploy Heron to Grafana. |",
    ],
)
def test_words_that_assert_nothing_give_no_link(text):
    assert not [link for link in stated(text) if link.startswith("Heron") and "Grafana" in link]


@pytest.mark.parametrize("text", ["Heron can use Redis.", "Heron must use Redis."])
def test_what_can_or_must_be_does_not_state_what_is(text):
    assert check_against(text, "Heron", "uses", "Redis").status == "co_mentioned"


def test_a_compound_deep_in_a_sentence_is_an_entity_only_if_it_recurs():
    text = "Ada Berg volunteered to extend the wiring into the metal shop."
    assert "metal shop" not in entities(text)
    assert "metal shop" in entities(text, "Sweep the metal shop.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada Berg resigned as CEO of Acme.", {"Ada Berg resigned_as_ceo_of Acme"}),
        ("Send it to Ada Berg, the treasurer and the secretary.", set()),
        ("Treasurer: Ada Berg (resigned)", set()),
        ("# Heron\n\n## Members\n\n- Bob Stone (left)", set()),
        ("Ada Berg works at Mama's Pizza.", {"Ada Berg works_at Mama's Pizza"}),
        ("Heron is a micro-service that calls Wren.", {"Heron references Wren"}),
        ("Heron uses Wren, which Acme plans to buy.", {"Heron references Wren"}),
        ("It ends in Feb. Richard owns Heron.", {"Richard owns Heron"}),
        ("# Heron\n\n## Healthcheck\n\nThe service calls Wren.", {"Heron references Wren"}),
        ("# Heron\n\n## Owner\n\nAda Berg", {"Ada Berg owns Heron"}),
        ("# Heron\n\n## Host Platform\n\nAWS", {"Heron has_host_platform AWS"}),
        ("Heron syncs orders with Wren through Kafka.", {"Heron syncs_orders_with Wren"}),
        ("# Heron\n\nThe auditor reads reports in Grafana.", {"auditor reads_reports_in Grafana"}),
        ("# Heron\n\nSome thoughts on Grafana", set()),
        ("Heron is a Ruby on Rails application.", set()),
        ("Strong in Algebra, Master in Geometry.", set()),
        ("Provided the board agrees, Heron buys Wren.", set()),
        ("Ada Berg rolled back Heron.", {"Ada Berg rolled_back Heron"}),
        ("Mrs. Berg owns Wren. Mr. Berg owns Heron.", {"Mrs. Berg owns Wren", "Berg owns Heron"}),
        ("Ada is Danish.", {"Ada has_nationality Danish"}),
        ("The Heron show first aired on BBC Two.", {"Heron show aired_on BBC Two"}),
        (
            "Heron calls Wren, which is old, and needs Redis.",
            {"Heron references Wren", "Heron depends_on Redis"},
        ),
        ("Stop sending logs to Splunk.", set()),
        ("Ping Carol King on Slack.", set()),
        ("Heron went down around 2.30 AM PST.", set()),
        ("Last Friday Acme sued Globex.", {"Acme sued Globex"}),
        ("Heron is an API that is called by Wren.", {"Wren references Heron"}),
        ('Heron (previously known as "egret") calls Wren.', {"Heron references Wren"}),
        ("Acme told Ada Berg that the Heron contract was cancelled.", {"Acme told Ada Berg"}),
        ("Heron uses Western Fire & Safety.", {"Heron references Western Fire & Safety"}),
    ],
)
def test_a_sentence_gives_these_links_and_no_other(text, expected):
    assert stated(text) == expected


FILLER = "The team met on time. " * 50 + "\n\n"


@pytest.mark.parametrize(
    ("sentence", "phrase"),
    [
        ("Heron uses the starter plan.", "starter plan"),
        ("The cloud vendor notified Acme.", "cloud vendor"),
    ],
)
def test_a_long_text_links_a_common_phrase_only_if_it_recurs(sentence, phrase):
    def is_linked(*texts):
        return any(phrase in link for link in stated(*texts))

    assert is_linked(sentence)
    assert not is_linked(FILLER + sentence)
    assert is_linked(FILLER + sentence, f"Ask about the {phrase}.")


def test_a_claim_about_a_phrase_without_a_link_is_still_stated():
    text = FILLER + "Heron uses the starter plan."
    assert check_against(text, "Heron", "uses", "starter plan").status == "stated"


@pytest.mark.parametrize(
    "sentence",
    [
        "Billing depends on auth.",
        "checkout calls Stripe.",
        "Ada Berg maintains the ledger.",
        "The notification service triggers email delivery.",
        "The outage was caused by an expired certificate on auth-proxy.",
        "Heron was written, produced and directed by Ada Berg.",
    ],
)
def test_names_systems_and_causes_link_alike_in_a_text_of_any_length(sentence):
    assert stated(FILLER + sentence) == stated(sentence) != set()


def test_a_link_in_a_section_about_a_thing_is_not_its_pages_too():
    assert stated("# Tools\n\n## Zapier\n\nSee [[Grafana]].") == {"Zapier links_to Grafana"}


@pytest.mark.parametrize(
    "text",
    [
        "Deploy Kafka to Grafana.",
        "# Kestrel\n\nAround it:\n\n- Grafana",
        "# Kestrel outage\n\nAnnounced on Grafana.",
    ],
)
def test_a_step_a_bare_listing_and_a_reports_own_doing_are_only_weak_links(text):
    assert not [link for link in stated(text) if "Grafana" in link]
    assert [link for link in tied(text) if "Grafana" in link]


@pytest.mark.parametrize(
    "opening", ["## Timeline\n\n", "## 09:15\n\n", "## 3 May, 09:15\n\n", "- 09:15 - "]
)
def test_a_timeline_states_only_causes_and_links_between_names(opening):
    def links(kind, sentence):
        return kind(f"# Notes\n\n{opening}{sentence}")

    passing, link = "The scheduler calls Grafana.", "scheduler references Grafana"
    assert link in stated(passing)
    assert link in links(tied, passing)
    assert links(stated, "Kafka depends on Redis.") == {"Kafka depends_on Redis"}
    assert links(stated, "An expired certificate caused a DNS outage.")


def test_an_abbreviation_in_the_plural_is_no_entity():
    assert stated("Kafka exposes APIs to Grafana.", "Kafka tracks KPIs.") == {
        "Kafka exposes_apis_to Grafana"
    }


def test_a_summary_involves_a_short_name_inside_a_phrase():
    text = "# Login outage\n\n## Summary\n\nWe upgraded the EKS node pool."
    assert "Login outage involves EKS" in stated(text)


def test_a_readme_is_for_what_its_title_says():
    readme = ("chart/README.md", "# Helm chart for Grafana")
    assert any(link.endswith("is_for Grafana") for link in stated(readme))


def test_the_number_of_the_next_line_is_no_part_of_a_name():
    assert stated("# Notes\n\n    4. Heron calls Wren\n    5. Kestrel calls Redis.") == {
        "Heron references Wren",
        "Kestrel references Redis",
    }


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Log in to Desjardins.", {"Payroll involves Desjardins"}),
        ("- send the invoice to Desjardins", {"Payroll involves Desjardins"}),
        ("Members log their hours using Clockify.", {"Payroll involves Clockify"}),
        ("We use a short link service at `go.acme.org`.",
         {"Payroll uses_short_link_service_at go.acme.org"}),
        ("Click `Save`, and set `PAY_DAY`.", set()),
        ("Do not log in to Desjardins.", set()),
        ("If it is late, log in to Desjardins.", set()),
        ("Consider logging in to Desjardins.", set()),
        ("Pay it without Desjardins.", set()),
        ("We pay via PayPal.", {"Payroll involves PayPal"}),
        ("Zalando will pay using Desjardins.", set()),
    ],
)  # fmt: skip
def test_a_task_involves_what_its_steps_are_done_with(sentence, expected):
    assert stated(f"# Payroll\n\n{sentence}") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Senior researcher in the Monroe Lab.", {"Ada Berg researcher_in Monroe Lab"}),
        ("Engineer at Zalando.", {"Ada Berg engineer_at Zalando"}),
        ("Engineer at Zalando since 2020.", {"Ada Berg engineer_at Zalando"}),
        ("Vice president of Zalando.", {"Ada Berg vice_president_of Zalando"}),
        ("Deputy head of Zalando.", {"Ada Berg deputy_head_of Zalando"}),
        ("Use of Zalando in the shop.", set()),
        ("Researcher in the Monroe Lab until 2020.", set()),
        ("Researcher in the Monroe Lab (2010-2015).", set()),
        ("## Complaints\n\nA dispute with Zalando.", set()),
        ("She is old.\n\nA visit to Zalando.", set()),
    ],
)
def test_a_phrase_that_opens_a_page_describes_its_subject(text, expected):
    assert stated(f"# Ada Berg\n\n{text}") == expected


def test_this_is_the_subject_of_the_page_that_it_opens():
    assert stated("# Heron\n\nThis is an app which clears Fastly.") == {"Heron clears Fastly"}


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("4.2 Zalando bought Heron.", "Zalando bought Heron"),
        ("c) Zalando bought Heron.", "Zalando bought Heron"),
        ("Heron needs Let's Encrypt.", "Heron depends_on Let's Encrypt"),
        ("Cllr Ada Berg chairs Zalando.", "Ada Berg chairs Zalando"),
        ("Znap is used to back up data to Albus.", "Znap used_to_back_up_data_to Albus"),
        ("Mrs Berg thanked Peter Lund. He owns Heron.", "Peter Lund owns Heron"),
    ],
)
def test_a_link_has_clean_ends_and_words(text, link):
    assert link in stated(text)


KNOWN = "# Fabrication\n\nIt is on the first floor."


@pytest.mark.parametrize(
    "sentence", ["Kimball will look into fabrication.", "Kimball, on fabrication and so on"]
)
def test_a_document_ties_a_name_to_one_that_another_text_makes_known(sentence):
    assert "Kimball related_to Fabrication" in tied(FILLER + sentence, KNOWN)
    assert tied(FILLER + sentence) == set()


@pytest.mark.parametrize(
    "text", ["Kimball will try Zalando.", FILLER + "Kimball never ran Zalando."]
)
def test_a_plan_in_a_note_and_a_denial_anywhere_tie_nothing(text):
    assert tied(text) == set()


def test_a_sentence_does_not_tie_what_its_own_links_join():
    assert tied(FILLER + "Kestrel calls Plover, which needs Redis.") == set()


@pytest.mark.parametrize(
    "sentence",
    [
        "We will pay via PayPal.",
        "We might pay via PayPal.",
        "Payments via PayPal are planned.",
        "We used to pay via PayPal.",
        "We formerly paid via PayPal.",
        "We paid via PayPal until 2020.",
        "Payment via PayPal was discontinued.",
        "Paying via PayPal is not allowed.",
        "Access via PayPal is no longer possible.",
        "Nobody pays via PayPal.",
        "Don'ts:\n\n- Log in to PayPal.",
        "Use Wise; PayPal is banned.",
        "Ignore PayPal.",
        "Other companies pay via PayPal.",
    ],
)
def test_a_task_does_not_involve_what_is_planned_over_or_forbidden(sentence):
    assert not [link for link in stated(f"# Payroll\n\n{sentence}") if "PayPal" in link]


@pytest.mark.parametrize(
    "section",
    ["## Disk full\n\nThis is caused by Kafka.", "## Why not Pulsar\n\nThis requires Kafka."],
)
def test_this_under_another_heading_is_not_the_subject_of_the_page(section):
    assert stated(f"# Zorbex\n\n{section}") == set()


@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        ("A small service that reads orders from Kafka.", {"Heron reads_orders_from Kafka"}),
        ("A dashboard built on Phoenix.", {"Heron built_on Phoenix"}),
        ("Microservice to publish alerts via Twilio.", {"Heron is_to_publish_alerts_via Twilio"}),
        ("A tool for sending alerts to Twilio.", {"Heron is_for_sending_alerts_to Twilio"}),
        ("A tool that provides hosted mail for Etsy.", {"Heron provides_hosted_mail_for Etsy"}),
        ("A service that never calls Kafka.", set()),
        ("A service that will call Kafka.", set()),
        ("A request that calls Kafka is dropped.", set()),
        ("A planned service that calls Kafka.", set()),
        ("A job failed on Kafka.", set()),
        ("The team that owns Atlas uses Jira.", set()),
        ("A job that syncs Salesforce runs on Airflow.", set()),
        ("A customer who uses Stripe reported an outage.", set()),
        ("A client called Stripe twice.", set()),
    ],
)  # fmt: skip
def test_a_description_that_opens_a_page_tells_what_its_subject_does(opening, expected):
    assert {link for link in stated(f"# Heron\n\n{opening}") if link[:5] == "Heron"} == expected


def test_whose_a_date_is_in_a_long_sentence_of_a_document_is_a_guess():
    sentence = "With the help of a friend from Oslo, Zalando opened a shop in 2008."
    (link,) = (link for link in stated(sentence) if link.endswith("2008"))
    assert link in tied(FILLER + sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "Marie Curie was born on 1867-11-07.",
        "Heron stores orders in Postgres and publishes events to Kafka.",
        "Heron, our billing service for customers in Europe, depends on Redis.",
        "Heron depends on Vault & Consul.",
        "Ada Berg works for the Royal Norwegian Air Force Academy.",
        "Heron uses 7zip.",
        "In 1999, Ada Berg founded Acme in Oslo.",
        "Azure Active Directory Domain Services depends on Kerberos.",
    ],
)
def test_a_plain_sentence_is_stated_in_a_text_of_any_length(sentence):
    assert stated(FILLER + sentence) == stated(sentence) != set()


@pytest.mark.parametrize(
    "sentence",
    [
        "As part of the Atlas project, Heron got a queue.",
        "Zalando welcomed her to Grafana Labs.",
        "# Heron\n\nThe raffle was won by Ada Berg.",
        "Up to 2022, Heron used Redis.",
    ],
)
def test_an_occasion_or_a_passing_event_is_no_link(sentence):
    assert stated(sentence) == set()
