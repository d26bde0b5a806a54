from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import gateway as package

NOTE = "Ada owns the ledger."
SECRET = "The deploy key is ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hL3nR6"
REVIEW = '[[rule]]\ndecision = "review"\n'
POLICY = """
[[rule]]
dataset = "hr-public"
decision = "allow_with_notice"
[[rule]]
dataset = "hr-*"
decision = "block"
[[rule]]
operation = "add"
min_characters = 100
decision = "review"
"""


def decision(reply):
    return reply.evidence("action_gate")["decision"]


@pytest.mark.parametrize(
    ("dataset", "text", "expected"),
    [
        ("notes", NOTE, "allow"),
        ("hr-public", NOTE * 9, "allow_with_notice"),
        ("hr-pay", NOTE, "block"),
        ("notes", NOTE * 9, "review"),
        ("hr-public", SECRET, "review"),
        ("hr-pay", SECRET, "block"),
    ],
)
def test_the_first_matching_rule_decides_and_a_dry_run_agrees(
    fake, gateway, dataset, text, expected
):
    gateway.write_policy(POLICY)
    by_id = {"dataset_id": fake.dataset(dataset).id}
    for path, fields in (("/v1/add", {"text": text}), ("/v1/jobs", {"texts": [{"text": text}]})):
        assert gateway.post(path, **by_id, **fields).result["gate_would"] == expected
        assert decision(gateway.post(path, **by_id, **fields, dry_run=False)) == expected
    assert bool(fake.calls("add")) == expected.startswith("allow")


def test_the_strictest_rule_over_all_the_datasets_wins(fake, gateway):
    gateway.write_policy(POLICY)
    for name in ("notes", "hr-pay"):
        fake.dataset(name).put(NOTE)
    asked = {"query": "Who?", "search_type": "RAG_COMPLETION", "dry_run": False}
    assert decision(gateway.post("/v1/search", **asked)) == "block"
    assert decision(gateway.post("/v1/search", **asked, dataset="notes")) == "allow"


def test_a_rule_can_name_a_client(gateway):
    gateway.write_policy('[[rule]]\nclient = "bot-*"\ndecision = "block"\n')
    assert decision(gateway.add(NOTE, headers=gateway.add_key("bot-1"))) == "block"
    assert decision(gateway.add(NOTE, headers=gateway.add_key("person"))) == "allow"


def test_a_broken_file_holds_everything_until_it_is_mended(fake, gateway):
    gateway.write_policy("\n[[rule]]\ndecision = allow\n")
    held = gateway.add(NOTE)
    assert (held.code, held.result["approval_id"], fake.seen) == ("MEMORY_COGNEE_HELD", None, [])
    assert "line 3" in held["reason"]
    gateway.write_policy("")
    assert gateway.add(NOTE).code == "MEMORY_COGNEE_ADDED"


@pytest.mark.parametrize("rule", ["allow", "review"])
def test_no_rule_or_approval_stands_in_for_the_key_file(fake, start_gateway, rule):
    gateway = start_gateway(fake, token=False)
    gateway.write_policy(f'[[rule]]\ndecision = "{rule}"\n')
    held = gateway.add(NOTE)
    assert (held.code, held.result["approval_id"], fake.seen) == ("MEMORY_COGNEE_HELD", None, [])


def test_the_line_that_a_hold_gives_allows_the_request(gateway):
    gateway.write_policy(POLICY)
    line = gateway.add(NOTE, "hr-pay").result["allow_with"]
    gateway.write_policy(line + POLICY)
    assert gateway.add(NOTE, "hr-pay").code == "MEMORY_COGNEE_ADDED"


def test_a_credential_is_held_without_being_echoed_or_kept(fake, gateway):
    texts = [{"text": NOTE}, {"text": SECRET}]
    held = gateway.post("/v1/jobs", dataset="notes", texts=texts, dry_run=False)
    assert (held.result["flagged"], fake.seen) == ([1], [])
    kept = b"".join(path.read_bytes() for path in gateway.home.glob("gateway.db*"))
    assert b"ghp_" not in kept + held.text.encode()
    assert gateway.add(f"Cognee's key is {fake.token}").code == "MEMORY_COGNEE_HELD"


def test_an_approval_lets_that_exact_request_through_once(gateway):
    gateway.write_policy(REVIEW)
    held = gateway.add(NOTE)
    assert gateway.add(NOTE).result["approval_id"] == held.result["approval_id"]
    gateway.approve(held)
    others = [gateway.add(NOTE + " "), gateway.add(NOTE, "other"), gateway.add(NOTE, source="a")]
    assert {reply.code for reply in others} == {"MEMORY_COGNEE_HELD"}
    assert gateway.post("/v1/add", text=NOTE, dataset="notes").result["gate_would"] == "allow"
    with ThreadPoolExecutor() as pool:
        codes = sorted(reply.code for reply in pool.map(gateway.add, [NOTE] * 4))
    assert codes == ["MEMORY_COGNEE_ADDED", *["MEMORY_COGNEE_HELD"] * 3]


def test_an_approval_expires(gateway):
    gateway.write_policy(REVIEW)
    gateway.approve(gateway.add(NOTE), seconds=0)
    assert gateway.add(NOTE).code == "MEMORY_COGNEE_HELD"


def test_a_block_has_no_approval_and_outranks_an_earlier_one(gateway):
    gateway.write_policy(REVIEW)
    gateway.approve(gateway.add(NOTE))
    gateway.write_policy(REVIEW.replace("review", "block"))
    blocked = gateway.add(NOTE)
    assert (decision(blocked), blocked.result["approval_id"]) == ("block", None)


def test_only_the_gate_makes_permits_and_only_the_command_line_approves():
    root = Path(package.__file__).parent

    def folders_with(words):
        found = (path for path in root.rglob("*.py") if words in path.read_text(encoding="utf-8"))
        return {path.relative_to(root).parts[0] for path in found}

    assert folders_with(" Permit(") | folders_with("=Permit(") == {"gate", "permit.py"}
    assert folders_with("approve(") == {"cli", "store"}


@pytest.mark.parametrize("path", ["/v1/add", "/v1/jobs"])
def test_a_rule_that_allows_adding_does_not_allow_what_replace_forgets(gateway, path):
    policy = '\n[[rule]]\noperation = ["add", "jobs_create"]\ndecision = "allow"\n'
    policy += '[[rule]]\noperation = "forget"\ndecision = "block"\n'
    gateway.write_policy(policy)
    text = {"text": NOTE, "source": "a.md"}
    asked = {"dataset": "notes", "replace": True, "dry_run": False}
    asked |= text if path == "/v1/add" else {"texts": [text]}
    blocked = gateway.post(path, **asked)
    assert decision(blocked) == "block"
    gateway.write_policy(blocked.result["allow_with"] + policy)
    assert decision(gateway.post(path, **asked)) == "allow"


def test_the_line_that_a_hold_gives_takes_no_name_for_a_wildcard(gateway):
    gateway.write_policy(REVIEW)
    gateway.write_policy(f"{gateway.add(NOTE, '[a]*').result['allow_with']}\n{REVIEW}")
    assert [decision(gateway.add(NOTE, name)) for name in ("[a]*", "all")] == ["allow", "review"]


@pytest.mark.parametrize(("rule", "name"), [("e\u0301", "\u00e9"), ("\u00e9", "e\u0301")])
def test_a_rule_holds_however_an_accent_is_encoded(gateway, rule, name):
    policy = f'[[rule]]\ndataset = "{rule}quipe-*"\ndecision = "block"\n'
    (gateway.home / "gate.toml").write_text(policy, encoding="utf-8")
    assert decision(gateway.add(NOTE, f"{name}quipe-a")) == "block"


def test_a_credential_in_what_a_delete_names_is_not_kept(gateway):
    gateway.write_policy(REVIEW)
    gateway.post("/v1/forget", dataset="notes", source=SECRET, reason=SECRET, dry_run=False)
    assert gateway.get("/v1/audit").result["total"] == 1
    assert b"ghp_" not in b"".join(path.read_bytes() for path in gateway.home.glob("gateway.db*"))
