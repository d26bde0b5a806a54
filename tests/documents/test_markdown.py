import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gateway.documents.formats import read_text
from gateway.graph.grounding import check_against
from gateway.text.sentences import LONGEST_SENTENCE
from tests.support.texts import entities, index_of, stated, tied

FILLER = "The team met on time. " * 190
README = """\
---
title: Billing
owner: Ada Lovelace
depends_on: [Postgres, ledger-db]
status: Active
---

It calls the tax service.

| Job | Language | Notes |
|---|---|---|
| invoice-run | Go | Stores invoices in S3. |

## Dependencies

- Redis
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Apps\n\n- Billing\n  - Calls Stripe.", {"Billing references Stripe"}),
        ("- Billing\n  - Owner: Ada\n- Search\n  - Owner: Bob",
         {"Ada owns Billing", "Bob owns Search"}),
        ("- Billing\n  - Depends on\n    - Redis", {"Billing depends_on Redis"}),
        ("- `ledger-db` - runs on Frankfurt", {"ledger-db runs_on Frankfurt"}),
        ("# Ledger Service\n\nImplemented using Postgres.", {"Ledger Service references Postgres"}),
        (f"# Heron\n\n{FILLER}\n\n## Dependencies\n- Postgres", {"Heron depends_on Postgres"}),
        ("Heron\n=====\n\nThis service needs Redis.", {"Heron depends_on Redis"}),
        ("# Heron\n\n## Running locally\n\nNeeds Docker.", {"Heron depends_on Docker"}),
        ("# Services\n\n## Heron\n\nNeeds Redis.\n\n## Wren\n\nNeeds Kafka.",
         {"Heron depends_on Redis", "Wren depends_on Kafka"}),
        ("# Payroll\n\nWe use Gusto.", {"Payroll references Gusto"}),
        ("On the Oslo cluster we run:\n\n* Grafana\n* Loki",
         {"Grafana run_on Oslo cluster", "Loki run_on Oslo cluster"}),
        ("Atlas calls the following services:\n• Stripe\n• Adyen",
         {"Atlas references Stripe", "Atlas references Adyen"}),
        ("# Heron\n\nHeron does not use:\n- Redis", set()),
        ("# Heron\n\nDependencies:\n- Redis (planned)\n- ~~Kafka~~\n- [ ] Vault", set()),
        ("# Heron\n\nRestarted Redis.", set()),
        ("# Heron\n\nThe sister project `wren` is old. It is slow. It is big. We left. We wait. "
         "This project needs Redis.", {"Heron depends_on Redis"}),
        ("# Heron\n\nOur main Postgres database. It needs Vault.", {"Heron depends_on Vault"}),
    ],
)  # fmt: skip
def test_a_sentence_without_a_subject_is_about_its_item_section_or_document(text, expected):
    assert stated(text) == expected


@pytest.mark.parametrize(
    "saved",
    [README, README.replace("\n", "\r\n"), README.replace("\n", "\r"), f"\ufeff{README}",
     f"\n{README}", README.replace("\n", "  \n"), README.replace("owner: ", "owner:\t")],
)  # fmt: skip
def test_a_readme_reads_the_same_however_it_was_saved(saved):
    assert stated(saved) == {
        "Ada Lovelace owns Billing",
        "Billing depends_on Postgres",
        "Billing depends_on ledger-db",
        "Billing depends_on Redis",
        "Billing references tax service",
        "invoice-run has_language Go",
        "invoice-run stores_invoices_in S3",
    }


def test_front_matter_that_is_no_valid_yaml_is_read_line_by_line():
    text = "---\ntitle: Billing\nsummary: a: b: [\nowner: @ada\n---\nIt needs Redis."
    assert stated(text) == {"@ada owns Billing", "Billing depends_on Redis"}


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("| # | Room | Warden |\n|-|-|-|\n| 1 | Boathouse | Ines Berg |",
         {"Boathouse has_warden Ines Berg"}),
        ("| Service | Depends on |\n|-|-|\n| Billing | Redis, Kafka<br>Vault |",
         {f"Billing depends_on {name}" for name in ("Redis", "Kafka", "Vault")}),
        ("# Heron\n\n| | |\n|-|-|\n| Owner | Ada |\n| Runs on | Nomad |",
         {"Ada owns Heron", "Heron runs_on Nomad"}),
        ("| Service | Owner |\n|-|-|\n| Billing | TBD |\n| ~~Search~~ | Bob |", set()),
        ("| Day | Weather | Crew |\n|-|-|-|\n| 1 | Fog | Ada |\n| 2 | Fog | Bob |", set()),
        ("| 服务 | 负责人 |\n|-|-|\n| 账单服务 | 张伟 |", {"账单服务 has_负责人 张伟"}),
    ],
)  # fmt: skip
def test_a_table_is_read_by_row_and_header(table, expected):
    assert stated(table) == expected


def test_a_row_is_quoted_whole_with_its_header_as_the_section():
    found = check_against(README, "invoice-run", "language", "Go")
    assert (found.status, found.quote) == (
        "stated",
        "| invoice-run | Go | Stores invoices in S3. |",
    )
    assert found.section == "Billing > Job | Language | Notes"


def test_a_row_too_long_to_quote_is_quoted_by_the_cell():
    table = f"| Service | Notes | Owner |\n|-|-|-|\n| Billing | {FILLER[:900]} | Ada |"
    found = check_against(table, "Ada", "owns", "Billing")
    assert (found.status, found.quote) == ("stated", "Ada")
    assert found.section.endswith("Billing")


@pytest.mark.parametrize(
    "link",
    ["[the books](../ledger/README.md)", "[the books](../ledger/)", "[the books](/ledger#setup)",
     "[it](https://example.org/org/repo/blob/main/notes/ledger/README.md)", "[[Ledger DB]]",
     "[[ledger|the books]]", "[[the books|ledger]]", "[the books][1]\n\n[1]: ../ledger/README.md"],
)  # fmt: skip
def test_a_link_leads_to_the_document_that_it_names(link):
    ledger = "notes/ledger/README.md", "# Ledger DB\n\nIt is old."
    assert stated(("notes/billing/README.md", f"See {link}"), ledger) == {
        "billing links_to Ledger DB"
    }


@pytest.mark.parametrize("line", ["It needs [the books](b.md).", "Depends on: [the books](b.md)"])
def test_a_link_in_a_statement_stands_for_its_document(line):
    heron = "a.md", f"# Heron\n\n{line}"
    assert stated(heron, ("b.md", "# Ledger DB")) == {"Heron depends_on Ledger DB"}
    assert stated(heron) == set()


def test_a_link_to_a_missing_document_or_a_site_names_nothing():
    text = "# Heron\n\nSee [this](gone.md) and [that page](https://example.org/a#b-c)."
    assert entities(("notes/heron.md", text)) == {"Heron"}


def test_a_note_without_a_title_is_about_its_file_and_a_readme_about_its_folder():
    assert stated(("vault/Kestrel.md", "Depends on [[Heron]].")) == {"Kestrel depends_on Heron"}
    readme = "repo/tax-api/README.md", "# How to run it\n\nThis service calls Avalara."
    assert stated(readme) == {"tax-api references Avalara"}


def test_two_pages_called_setup_stay_two():
    pages = [(f"docs/{name}/setup.md", f"# Setup\n\nOwner: {name}") for name in ("Ada", "Bob")]
    index = index_of(*pages)
    assert len({link.end for link in index.links()}) == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wren depends on [Redis][1].", {"Wren", "Redis"}),
        ("Wren depends on Redis[^1].\n\n[^1]: Since 2020.", {"Wren", "Redis"}),
        ("> [!note] Hosting\n> Kestrel depends on Heron.", {"Kestrel", "Heron"}),
        ("> Kestrel depends\n> on Heron.", {"Kestrel", "Heron"}),
        ("Team Notes\nKestrel owns Heron.", {"Kestrel", "Heron"}),
        ("<p><b>Kestrel</b> owns ![logo](a.png) Heron&nbsp;today.</p>", {"Kestrel", "Heron"}),
    ],
)
def test_markup_is_no_part_of_a_name(text, expected):
    assert {end for link in stated(text) for end in link.split()[::2]} == expected


@pytest.mark.parametrize(
    "text",
    ["<!-- Plover depends on Memcached. -->",
     "Hello <!-- One.\n\nPlover depends on Memcached. --> you.",
     "<!-- Plover depends on Memcached.", "%% Plover depends on Memcached. %%",
     "<script>\nPlover depends on Memcached.\n</script>"],
)  # fmt: skip
def test_what_no_reader_sees_is_not_read(text):
    assert check_against(text, "Plover", "depends_on", "Memcached").status == "not_found"


@pytest.mark.parametrize(
    "text",
    [f"# Proposal\n\n{FILLER}\n\nKestrel depends on Kafka.",
     "# Queues\n\n## Option 2\n\n### Parts\n\nKestrel depends on Kafka.",
     "# Proposal\n\n| Service | Depends on |\n|-|-|\n| Kestrel | Kafka |",
     "<del>Kestrel depends on Kafka.</del>", "```\nKestrel depends on Kafka.\n```",
     f"{FILLER}It is not true that Dr. Kestrel depends on Kafka."],
)  # fmt: skip
def test_what_is_proposed_struck_or_an_example_is_only_a_co_mention(text):
    assert check_against(text, "Kestrel", "depends_on", "Kafka").status == "co_mentioned"


@pytest.mark.parametrize(("status", "decided"), [("Accepted", True), ("Rejected", False)])
def test_only_an_accepted_decision_says_what_will_be(status, decided):
    text = f"# 7. Queues\n\n## Status\n\n{status}\n\n## Decision\n\nReplace RabbitMQ with Kafka."
    assert ("RabbitMQ will_be_replaced_with Kafka" in stated(text)) == decided
    assert check_against(text, "Kafka", "replaces", "RabbitMQ").status == "co_mentioned"


def test_a_report_involves_what_its_summary_names_but_not_what_it_rules_out():
    text = (
        "# Checkout was down\n\n## Root cause\n\nThe disk of ledger-db was full. It was not caused "
        "by Stripe.\n\n## Lessons\n\nGrafana helped."
    )
    assert stated(text) == {"Checkout was down involves ledger-db"}


def test_no_entity_is_an_address_a_command_an_order_a_section_or_a_clause():
    text = (
        "# Heron\n\n## Overview\n\nSee https://example.org/a#setup-steps. Run `make all -j4` and "
        "`kubectl get pods | wc`.\n\n## Next steps\n\nInstall the tools.\n\n"
        "- Restart everything\n\n账单服务依赖账本数据库，并且由张伟维护。"
    )
    assert entities(text) <= {"Heron", "kubectl"}


PIECES = st.sampled_from(
    ["Ada", "owns", "Redis", "Owner:", "it", "\n", "\n\n", "\n- ", "\n  - ", "\n# ", "\n## ",
     "\n> ", "\n---\n", "\n```\n", "\n```mermaid\ngraph\n", "-->", "|", "\n|-|-|\n", "[[", "]]",
     "[a](b.md)",
     "`", "<!--", "\r", "\t", ":", ".", " - ", "名", "{", "\"", ",", "[ ]", "[^1]:", "x" * 400]
)  # fmt: skip
SOURCES = st.sampled_from([None, "a/README.md", "a.yaml", "a.json", "a.csv", "CODEOWNERS", "a.py"])


@settings(max_examples=1000, deadline=None, derandomize=True, database=None)
@given(st.lists(PIECES, max_size=25).map(" ".join) | st.text(), SOURCES)
def test_any_text_in_any_format_gives_quotes_that_lie_within_it(text, source):
    reading = read_text(text, source)
    spans = [*reading.statements, *(one for p in reading.passages for one in p.sentences)]
    assert all(0 <= one.start < one.end <= len(text) for one in spans)
    assert all(one.end - one.start <= LONGEST_SENTENCE for one in spans)
    assert all(name.key for name in reading.names if name.confidence)


@pytest.mark.parametrize(
    "heading", ["# ![logo](logo.png)", '# <img src="a.png">', "# &nbsp;", "[![CI](a.svg)](b)\n---"]
)
def test_a_heading_without_words_is_passed_over(heading):
    assert stated(f"{heading}\n\nHeron needs Redis.") == {"Heron depends_on Redis"}


@pytest.mark.parametrize("source", ["Node.js", "app.py", "notes.csv", "notes.yaml", "notes.json"])
def test_sentences_are_read_whatever_their_source_is_called(source):
    assert stated((source, "Heron needs Redis.")) == {"Heron depends_on Redis"}


def test_a_text_that_the_rules_fail_on_can_still_be_quoted(monkeypatch, caplog):
    monkeypatch.setattr("gateway.documents.formats.read_markdown", lambda *_: [][0])
    found = check_against("Heron needs Redis.", "Heron", "depends_on", "Redis")
    assert (found.status, found.quote) == ("co_mentioned", "Heron needs Redis.")
    assert "IndexError" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        *(f"Zed {verb} using Redis." for verb in ("stopped", "avoids", "considered", "tried")),
        "Checkout failed, but not because Redis crashed.",
        "# Queues\n\nStatus: Proposed\n\nOsprey depends on Pulsar.",
        "# ADR 3: Queues\n## Status\nRejected\n## Decision\nOsprey depends on Pulsar.",
        "| Service | Depends on | Status |\n|-|-|-|\n| Billing | Redis | proposed |",
        "# Heron\n## Dependencies\n- Redis (removed in v2)",
        "# Heron\n## Non-goals\n- Supports Windows",
        "# Heron\n- Rejected\n  - Uses MongoDB.",
        "# Heron\n- Upload files to Hub\n- Typing stubs for NetworkX",
        "{/* Plover depends on Memcached. */}",
    ],
)
def test_what_is_not_so_today_is_not_stated(text):
    assert stated(text) == set()


@pytest.mark.parametrize(
    "document",
    [
        ("a.csv", "depends_on,service\nRedis,Billing"),
        ("a.csv", "source,relation,target\nBilling,depends_on,Redis"),
        "| ID | Depends on | Service |\n|-|-|-|\n| 1 | Redis | Billing |",
        "| | Billing | Wren |\n|-|-|-|\n| Depends on | Redis | |",
        '+++\ntitle = "Billing"\ndepends_on = ["Redis"]\n+++\n',
        "Billing needs Redis<sup>2</sup>.",
    ],
)
def test_one_fact_in_many_layouts(document):
    assert stated(document) == {"Billing depends_on Redis"}


def test_a_folder_is_only_tied_to_what_the_title_of_its_readme_names():
    page = "parts/memorystore/README.md", "# Integrate the shop with Redis\n\nIt is quick."
    assert (stated(page), tied(page)) == (set(), {"memorystore related_to Redis"})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Heron\n\nThings went badly when Redis was down.", {"Heron related_to Redis"}),
        ("# Heron\n\nKafka calls Plover. Plover calls Redis.", {"Heron related_to Kafka"}),
        ("# Heron\n\nIt calls Plover. Plover calls Redis.", set()),
        ("# Heron\n\nIt was not caused by Redis.", set()),
        ("# Heron\n\nNever deploy to Heroku.", set()),
        (("heron.txt", "Kestrel calls Plover."), set()),
    ],
)
def test_a_title_is_tied_once_to_each_part_of_its_text_that_no_link_reaches(text, expected):
    assert tied(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- Treasurer: Ada Berg", {"Ada Berg has_role Treasurer"}),
        ("- Ada Berg, CEO", {"Ada Berg has_role CEO"}),
        ("Ada Berg (treasurer) left early.", {"Ada Berg has_role treasurer"}),
        ("Ask the site manager (Ada Berg).", {"Ada Berg has_role site manager"}),
        ("The previous officers were:\n\n- Treasurer: Ada Berg", set()),
        ("# Payments team\n\n- Update the records in Gusto\n- Manage Heron",
         {"Payments team is_to_update_records_in Gusto", "Payments team is_to_manage Heron"}),
    ],
)  # fmt: skip
def test_a_post_has_its_holder_and_its_duties(text, expected):
    assert stated(text) == expected


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("# Why we moved house\n\n- Pickfords", "Why we moved house related_to Pickfords"),
        ("# Heron\n\n## Zapier\n\nIt is old.", "Heron related_to Zapier"),
        ("---\ntitle: Heron\ntags: [Kubernetes]\n---\n", "Heron related_to Kubernetes"),
    ],
)
def test_a_bare_entry_or_a_tag_is_only_a_weak_link(text, link):
    assert (stated(text), tied(text)) == (set(), {link})


def test_sections_with_the_same_fields_are_records_whatever_their_headings():
    text = "# Club\n\n## Operations\n\nOwner: Ada Berg\n\n## Alerts\n\nOwner: Bob Lund"
    assert stated(text) == {"Ada Berg owns Operations", "Bob Lund owns Alerts"}
    text = "# Heron\n\n## Details\n\nOwner: Ada\n\n# Wren\n\n## Details\n\nOwner: Bob"
    assert not any("Details" in link for link in stated(text))


def test_a_menu_path_or_a_mapping_is_no_value():
    assert stated("# Heron\n\nTasks: Jira > Backlog\n\nAlias: `press` -> `hello`") == set()


def test_a_caption_that_recurs_is_no_subject():
    text = "# Clubs\n\n" + "- Club Profile: founded by Ada Berg\n" * 3
    assert "Club Profile" not in entities(text)


@pytest.mark.parametrize("doubt", ["Planned", "No longer needed", "Not yet", "Next year", "Maybe"])
@pytest.mark.parametrize(
    "layout",
    [
        "# Heron\n\n## {}\n\nHeron needs Redis.",
        "# Heron\n\n## Dependencies\n\n- Redis: {}",
        "| Service | Depends on | Notes |\n|-|-|-|\n| Heron | Redis | {} |",
    ],
)
def test_a_doubt_counts_in_a_heading_a_remark_and_a_cell_alike(layout, doubt):
    assert stated(layout.format(doubt)) == set()


def test_a_post_joins_its_holder_to_the_section_about_it():
    duties = "# Duties\n\n## Treasurer of the board\n\nFile the return with HMRC."
    index = index_of("- Treasurer: Ada Berg", duties)
    assert index.named("treasurer") == index.named("Treasurer of the board")


def test_a_link_to_an_anchor_leads_to_the_subject_of_that_section():
    tools = "# Tools\n\n## Gusto\n\nIt depends on [our sign-in](#okta).\n\n## Okta\n\nSign-in."
    leave = "# Leave\n\nIt depends on [the payroll tool](tools.md#gusto)."
    assert {"Gusto depends_on Okta", "Leave depends_on Gusto"} <= stated(
        ("wiki/tools.md", tools), ("wiki/leave.md", leave)
    )


@pytest.mark.parametrize(
    ("link", "name"),
    [
        ("[Read the Docs](https://readthedocs.org/)", "Read the Docs"),
        ("[squared](https://example.org/acme/squared)", "squared"),
        ("[Ruby on Rails](https://example.org/guide)", "Ruby on Rails"),
        ("<https://docs.example.org/>", "docs.example.org"),
    ],
)
def test_a_link_elsewhere_shows_its_text_to_be_one_name(link, name):
    assert stated(f"Heron depends on {link}.") == {f"Heron depends_on {name}"}


def test_a_link_whose_text_names_another_thing_does_not_stand_for_its_page():
    staff = "people.md", "# Staff Directory\n\nAsk around."
    assert stated(("a", "Atlas is owned by [Ada Berg](people.md)."), staff) == {
        "Ada Berg owns Atlas"
    }


def test_the_shorter_name_that_a_page_opens_with_is_its_subjects():
    page = "# PAC Draft Store\n\nDraft Store is a service."
    assert stated(page, "Heron calls Draft Store.") == {"Heron references PAC Draft Store"}


def test_a_repository_is_the_folder_of_its_readme():
    text = "Heron depends on [acme/ledger](https://example.org/acme/ledger)."
    readme = "code/ledger/README.md", "# Ledger API\n\nIt is old."
    assert stated(text, readme) == {"Heron depends_on Ledger API"}


def test_the_title_of_a_page_that_was_not_added_is_no_entity():
    readme = "heron/README.md", "# Heron\n\n- [Timestamps](docs/timestamps.md)"
    assert entities(readme) == {"Heron"}


def test_words_in_a_forms_braces_can_be_found_but_state_nothing():
    text = "# Heron\n\n{{ It depends on the Kafka cluster }}\n\nIt needs Redis {{ printf a b c }}."
    assert stated(text) == {"Heron depends_on Redis"}
    assert index_of(text).corpus.passages_with("kafkacluster")


def test_a_template_tag_names_nothing():
    assert entities("# Heron\n\n## Summary\n\n{{page.summary}}\n\nIt needs {{ site.db }}.") == {
        "Heron"
    }


def test_a_wrapped_line_runs_on_in_a_paragraph_that_ends_without_a_stop():
    text = "Heron is old. These days it is called by Wren, by way of a queue, and by Travel\nAdvice"
    assert "Travel Advice" in entities(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- Ada Berg - Zalando", {"Ada Berg listed_with Zalando"}),
        ("- Ada Berg (chair) - Zalando, Ltd",
         {"Ada Berg listed_with Zalando, Ltd", "Ada Berg has_role chair"}),
        ("- Ada Berg - Treasurer", {"Ada Berg has_role Treasurer"}),
        ("- Ada Berg (Zalando, 2010-2015)", {"Ada Berg listed_with Zalando"}),
        ("- Ada Berg (Part Time)", set()),
        ("- Ada Berg (former chair)", set()),
        ("- Ada Berg - Former Chair", set()),
        ("- Ceramics - Ada Berg, Bob Lund",
         {"Ceramics listed_with Ada Berg", "Ceramics listed_with Bob Lund"}),
        ("- Stagecraft (Heroku)", {"Stagecraft listed_with Heroku"}),
        ("Ask Ada Berg (Zalando) first.", {"Ada Berg listed_with Zalando"}),
        ("# Printers\n\n## 3D-1 - Prusa MK4", {"3D-1 listed_with Prusa MK4"}),
        ("- Zalando - a shop for shoes", set()),
        ("- Zalando (Step 2)", set()),
        ("# Heron\n\n## Proposal\n\n- Ada Berg - Zalando", set()),
        ("- Ada Berg - Zalando (planned)", set()),
    ],
)  # fmt: skip
def test_names_that_make_one_entry_are_listed_with_one_another(text, expected):
    assert stated(text) == expected


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        ("## Installed software\n\n- Inkscape", {"Heron has_installed_software Inkscape"}),
        ("## Background\n\n- Inkscape", set()),
        ("## Resources\n\n**Equipment:** [[kiln]]", {"Heron has_equipment kiln"}),
        ("## Procedure\n\nMaps: Oslo", {"Heron has_map Oslo"}),
        ("- OS: Debian", {"Heron has_os Debian"}),
        ("Address: 10.0.0.5", {"Heron has_address 10.0.0.5"}),
        ("Memory: 16 GB DDR4", set()),
        ("Banner: heron.jpg", set()),
    ],
)
def test_a_heading_or_a_label_names_the_relation_to_a_thing(section, expected):
    assert stated(f"# Heron\n\n{section}") == expected


def test_a_measurement_gives_no_link_but_can_be_checked():
    found = check_against("# Heron\n\nMemory: 16 GB DDR4", "Heron", "memory", "16 GB DDR4")
    assert found.status == "stated"


def test_a_column_that_says_who_somebody_is_names_no_assignee():
    assert stated("| Name | Who |\n|-|-|\n| Butch | Brawny bandit |") == set()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It borrows [[Ada]]'s kiln.", {"Heron", "Ada"}),
        ("Books: [[Raising the Reef]]", {"Heron", "Raising the Reef"}),
        ("![[heron.png|right|400]]", {"Heron"}),
        ("In the end it [[Fall of Oslo|failed]].", {"Heron"}),
    ],
)
def test_a_wikilink_names_its_page_and_nothing_else(text, expected):
    assert entities(f"# Heron\n\n{text}") == expected


def test_a_wikilink_in_other_words_leads_to_its_page():
    texts = "# Heron\n\nIn the end it [[Fall of Oslo|failed]].", ("Fall of Oslo.md", "It was May.")
    assert stated(*texts) == {"Heron links_to Fall of Oslo"}


def test_a_heading_that_is_a_link_is_about_what_it_links_to():
    text = "# Tools\n\n## [Notion](https://notion.so)\n\nIt needs Okta."
    assert "Notion depends_on Okta" in stated(text)


def test_a_wikilink_in_common_words_is_a_name():
    text = "# Lines\n\n## Protocols\n\n- [[fast-neutron-treatment]]"
    assert stated(text) == {"Lines has_protocol fast-neutron-treatment"}


def test_a_link_to_a_page_that_was_not_added_leads_to_the_thing_of_that_name():
    page = "zeus.md", "# Zeus\n\nSee [main space](../rooms/main_space.md)."
    assert stated(page) == set()
    assert "Zeus links_to main space" in stated(page, "Heron needs the Main Space.")


def test_a_link_that_leads_nowhere_takes_the_place_of_no_other():
    assert stated("# Lathe\n\nClean the rails with WD40.") == {"Lathe involves WD40"}


def test_the_rows_of_a_table_are_tied_to_its_page_though_some_share_a_name():
    rows = ["Switch 3 | Cisco", "Drill Press | Bosch", "Drill Press | Makita", "Lathe | Tyme"]
    text = "# Workshop\n\n| Type | Make |\n|-|-|\n" + "\n".join(f"| {row} |" for row in rows)
    assert {"Switch 3 has_make Cisco", "Drill Press has_make Makita"} <= stated(text)
    assert "Workshop related_to Drill Press" in tied(text)


def test_an_order_under_a_label_is_a_duty_and_not_the_labels_doing():
    text = "# Roles\n\n## Payroll Coordinator\n\nTasks:\n\n- issue the T4 to Zalando"
    assert "Payroll Coordinator is_to_issue T4" in stated(text)


def test_a_page_about_a_thing_has_that_thing_as_its_subject():
    assert stated("# About Heron\n\nIt needs Redis.") == {"Heron depends_on Redis"}


@pytest.mark.parametrize("aside", ["former", "removed", "planned", "not yet", "until 2020"])
@pytest.mark.parametrize(
    "layout",
    [
        "# Heron\n\n## Dependencies ({})\n\n- Redis",
        "# Heron\n\nOwner ({}): Ada Berg",
        "# Heron\n\nDepends on ({}): Redis",
        "| Service | Depends on ({}) |\n|-|-|\n| Heron | Redis |",
    ],
)
def test_an_aside_on_a_label_is_not_dropped(layout, aside):
    assert not {"Heron depends_on Redis", "Ada Berg owns Heron"} & stated(layout.format(aside))


@pytest.mark.parametrize(
    "link",
    [
        '[Wise]({{% relref "wise" %}})',
        '[it]({{< ref "/guide/wise" >}})',
        "[it]({% link wise.md %})",
    ],
)
def test_a_site_generators_tag_leads_to_its_page(link):
    pages = (
        ("guide/_index.en.md", f"# Finance\n\nSee {link} for more."),
        ("guide/wise/index.en.md", "# Wise\n\nIt is quick."),
    )
    assert stated(*pages) == {"Finance links_to Wise"}


def test_a_wiki_page_that_begins_without_a_title_is_about_its_file():
    text = "The saw is sharp.\n\n# Layout\n\nIt needs Festool.\n\n# Safety\n\nTake care."
    assert stated(("wiki/Table Saw.md", text)) == {"Table Saw depends_on Festool"}


def test_a_row_is_not_about_its_date():
    table = "| Date | Event | Speaker |\n|-|-|-|\n| Oct-21 | PyCon | Ada Berg |"
    assert stated(table) == {"PyCon has_speaker Ada Berg"}


def test_the_date_of_a_report_gives_no_link_but_can_be_checked():
    text = "# Checkout was down\n\nRetro held: 2021-02-25"
    assert stated(text) == set()
    assert (
        check_against(text, "Checkout was down", "has_retro_held", "2021-02-25").status == "stated"
    )


def test_a_long_first_line_is_no_title_for_a_note_that_its_file_names():
    note = "vault/Lenovo.md", "Purchased in April with a cable and a charger\n\nIt needs Victron."
    assert "Lenovo depends_on Victron" in stated(note)


def test_a_bare_version_is_no_entity():
    assert entities("Zuul was upgraded to v2.4.") == {"Zuul"}


@pytest.mark.parametrize("first", ["[[Home]]", "Date: 2024-05-01"])
def test_a_first_line_that_leads_elsewhere_or_gives_a_date_is_no_title(first):
    links = stated(("Home.md", "Welcome."), ("Heron.md", f"{first}\n\nIt calls Redis."))
    assert "Heron references Redis" in links


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See [Sentry](https://sentry.io/acme) for errors.", {"Heron links_to Sentry"}),
        ("It calls Sentry.\n\nSee [Sentry](https://sentry.io).", {"Heron references Sentry"}),
        ("See [the errors](https://sentry.io/acme).", set()),
        ("See [OPS-12](https://acme.example/browse/OPS-12).", set()),
        ("See [Installation](https://x.org/docs/installation).", set()),
        ("See ~~[Sentry](https://sentry.io)~~.", set()),
    ],
)
def test_a_page_links_to_the_thing_whose_site_it_names(text, expected):
    assert stated(f"# Heron\n\n{text}") == expected


@pytest.mark.parametrize(
    ("entry", "handle", "holder"),
    [
        ("Ada Berg (@aberg) is here.", "@aberg", "Ada Berg"),
        ("| Name |\n|--|\n| Ada Berg @aberg |", "@aberg", "Ada Berg"),
        ("Ada Berg (@canada-team) is here.", "@canada-team", "@canada-team"),
        ("Sam Lack (@slack) is here.", "@slack", "@slack"),
        ("Eric Adams (@erica) is here.", "@erica", "@erica"),
        ("Mary Ann Smith (@asmith) and Ann Smith are here.", "@asmith", "@asmith"),
        ("Ada Berg (@ada) and Ada Lund are here.", "@ada", "@ada"),
    ],
)
def test_a_handle_is_the_person_whose_name_it_is_made_of(entry, handle, holder):
    assert f"{holder} maintains Heron" in stated(entry, f"{handle} maintains Heron.")


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        (":white_check_mark: Grafana", {"Heron has_tool Grafana"}),
        (":thumbs_down: Grafana", set()),
        ("It calls Redis (see `docs/[name].md`).", {"Heron references Redis"}),
        ("Founded: 1999", {"Heron has_founded 1999"}),
        ("❌ Grafana", set()),
        ("Grafana: for a chart", {"Heron has_tool Grafana"}),
        ("Next meeting: some time in spring", set()),
        ("Owner: [Full name]", set()),
        ("Owner: [Ada Berg]", {"Ada Berg owns Heron"}),
        ("E: ada@example.org", set()),
        ("API version: Kepler", set()),
        ("Secrets: Vault", {"Heron has_secret Vault"}),
        ("Last reviewed: 3 May 2024", set()),
    ],
)
def test_an_item_gives_a_link_only_for_a_thing_that_is_so(item, expected):
    assert stated(f"# Heron\n\n## Tools\n\n- {item}") == expected


def test_a_heading_in_common_words_is_no_subject_even_without_a_title():
    assert stated("# 3 May 2024\n\n## Members present\n\nChair: Ada Berg") == {
        "Ada Berg has_role Chair"
    }
