import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from gateway.cli import remote
from gateway.cli.adding import batches
from gateway.cli.adding.entry import Entry
from tests.support.adding import add, start_adding, stored
from tests.support.gateway import eventually, gateway_process, write_key_file

ADA = "Ada maintains the billing service.\n"
LEDGER = "The billing service depends on the ledger.\n"
AWS_KEY = "The key is AKIA" + "EXAMPLE123456789"


def test_a_dry_run_sends_and_remembers_nothing(g6, gateway, fake, write):
    write("docs/a.md", ADA)
    result = g6("add", "docs", "-d", "notes")
    assert result.exit_code == 0
    assert "to add  docs/a.md  35 characters" in result.stdout
    assert not fake.calls("add")
    assert not (gateway.home / "sources.json").exists()


def test_a_dry_run_needs_no_cognee_but_a_send_does(command_for, lone_gateway, write):
    write("a.md", ADA)
    result = add(command_for(lone_gateway), "a.md")
    assert (result.exit_code, result.states) == (0, {"a.md": "held"})
    assert "counts as new" in result.json["warnings"][0]
    assert add(command_for(lone_gateway), "a.md", "--send").exit_code == 5


def test_only_what_is_new_is_sent_however_the_folder_is_named(
    g6, fake, write, tmp_path, monkeypatch
):
    monkeypatch.setattr(remote, "PAGE", 1)
    write("docs/a.md", ADA)
    write("docs/sub/b.md", LEDGER)
    assert add(g6, "docs", "--send").states == {"docs/a.md": "added", "docs/sub/b.md": "added"}
    write("docs/a.md", ADA.replace("\n", "\r\n").encode("utf-16"))
    (tmp_path / "alias").symlink_to("docs")
    monkeypatch.chdir("docs/sub")
    for names in ([".."], [tmp_path / "docs"], ["../../alias/"], ["../a.md", ".", "b.md"]):
        again = add(g6, *names, "--send")
        assert again.states == {"docs/a.md": "unchanged", "docs/sub/b.md": "unchanged"}
    assert len(fake.calls("add")) == 1


def test_folders_of_one_name_never_share_a_source(g6, gateway, write):
    for name in "xyz":
        write(f"{name}/docs/a.md", f"Team {name} owns the ledger.")
    assert set(add(g6, "x/docs", "y/docs").states) == {"x/docs/a.md", "y/docs/a.md"}
    add(g6, "x/docs", "--send")
    add(g6, "y/docs", "--send", "--replace")
    assert stored(gateway) == ["docs/a.md", "y/docs/a.md"]
    shutil.move("x/docs", "z/moved")
    shutil.move("z/moved", "docs")
    assert add(g6, "docs").states == {"docs/a.md": "unchanged"}


def test_a_changed_file_names_its_item_until_it_is_replaced(g6, gateway, write):
    write("docs/a.md", ADA)
    old = add(g6, "docs", "--send").files["docs/a.md"]["item_id"]
    write("docs/a.md", LEDGER)
    assert f"older text still held as {old}" in g6("add", "docs", "-d", "notes", "--send").stdout
    assert stored(gateway) == ["docs/a.md"] * 2
    file = add(g6, "docs", "--send", "--replace").files["docs/a.md"]
    assert (file["older_items"], file["replaced_items"]) == ([], [old])
    assert stored(gateway) == ["docs/a.md"]


def test_a_renamed_file_gains_a_source_and_the_old_one_is_named(g6, gateway, write):
    path = write("docs/a.md", ADA)
    item = add(g6, "docs", "--send").files["docs/a.md"]["item_id"]
    assert add(g6, "docs", "--exclude", "a.md").json["gone"] == []
    path.rename("docs/b.md")
    (gone,) = add(g6, "docs", "--send").json["gone"]
    assert (gone["source"], gone["items"], gone["state"]) == ("docs/a.md", [item], "gone")
    assert stored(gateway) == ["docs/a.md", "docs/b.md"]


def test_unreadable_files_are_named_and_the_rest_are_sent(g6, write, tmp_path):
    write("docs/a.md", ADA)
    write("docs/logo.png", b"\x89PNG\0\0\0\0\1")
    (tmp_path / "docs/dangling").symlink_to("nowhere")
    result = add(g6, "docs", "missing.md", "--send")
    assert result.exit_code == 1
    assert result.json["counts"] == {"added": 1, "unreadable": 3}
    assert result.files["missing.md"]["reason"] == "no such file or directory"


def test_hidden_files_loops_and_pipes_are_left_out_without_failing(g6, write, tmp_path):
    for name in ("a.md", ".env", ".git/config", "~$a.docx", "build/x.md"):
        write(f"docs/{name}", name)
    write("docs/empty.md", " \n")
    (tmp_path / "docs/loop").symlink_to(".")
    os.mkfifo("docs/pipe")
    result = add(g6, "docs", "--exclude", "build/")
    assert (result.exit_code, result.json["counts"]) == (0, {"pending": 1, "ignored": 7})
    assert add(g6, "docs", "docs/.env").states["docs/.env"] == "pending"
    assert add(g6, "docs", "--hidden").states["docs/.git/config"] == "pending"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_is_spelt_out(g6, gateway, write):
    write(os.fsdecode(b"docs/caf\xe9.md"), ADA)
    assert add(g6, "docs", "--send").exit_code == 0
    assert stored(gateway) == ["docs/caf\\xe9.md"]


def test_standard_input_is_added_once(g6, gateway):
    assert add(g6, "-", "--send", stdin=ADA.encode("utf-16")).states == {None: "added"}
    assert add(g6, "-", "--send", stdin=ADA).states == {None: "unchanged"}
    add(g6, "-", "--send", "--source", "chat", stdin=LEDGER)
    assert stored(gateway) == ["chat"]
    assert add(g6, "-", "--replace", stdin=ADA).exit_code == 2
    assert add(g6, "-", stdin="").exit_code == 1


def test_credentials_hold_their_own_files_until_approved(g6, gateway, fake, write):
    write("docs/a.md", ADA)
    write("docs/aws.md", AWS_KEY)
    write("docs/token.md", f"The token is {fake.token}")
    expected = {"docs/aws.md": "held", "docs/token.md": "held"}
    assert add(g6, "docs").states == {"docs/a.md": "pending", **expected}
    result = add(g6, "docs", "--send")
    assert (result.exit_code, result.states) == (4, {"docs/a.md": "added", **expected})
    approval = result.files["docs/aws.md"]["approval_id"]
    shown = g6("add", "docs", "-d", "notes", "--send").output
    assert f"g6-gateway approve {approval}" in shown
    assert "AKIA" not in shown
    g6("approve", approval)
    add(g6, "docs", "--send")
    assert stored(gateway) == ["docs/a.md", "docs/aws.md"]


def test_a_blocked_add_offers_no_approval(g6, gateway, write):
    write("a.md", ADA)
    gateway.write_policy('[[rule]]\ndecision = "block"')
    result = g6("add", "a.md", "-d", "notes", "--send")
    assert result.exit_code == 4
    assert "Rule 1" in result.stdout
    assert "approve" not in result.output


def test_one_bad_text_fails_alone(g6, fake, write):
    fake.poison = "ledger"
    write("docs/a.md", ADA)
    write("docs/b.md", LEDGER)
    result = add(g6, "docs", "--send")
    assert (result.exit_code, result.states) == (1, {"docs/a.md": "added", "docs/b.md": "failed"})


def test_jobs_fit_the_limits_in_bytes_and_in_texts():
    many = [Entry(str(n), text="a") for n in range(10_001)]
    assert list(map(len, batches.split(many))) == [10_000, 1]
    wide = [Entry(str(n), text='é"' * size) for n, size in enumerate([2**20] * 3 + [3 * 2**20])]
    batches.refuse_too_large(wide)
    assert list(map(len, batches.split(wide[:-1]))) == [2, 1]
    assert "10 MB" in wide[-1].reason


def test_a_small_or_full_queue_is_waited_out(command_for, start_gateway, fake, write):
    gateway = start_gateway(fake, queue_limit=2)
    for n in range(4):
        write(f"docs/{n}.md", f"Team {n} owns the ledger.")
    _, go_on = fake.pause("cognify")
    with ThreadPoolExecutor() as pool:
        adding = pool.submit(add, command_for(gateway), "docs", "--send")
        eventually(lambda: "GATEWAY_BUSY" in gateway.http.get("/metrics").text or adding.done())
        go_on.set()
    assert adding.result().json["counts"] == {"added": 4}
    assert "queue is full" in adding.result().stderr


def test_a_job_that_cannot_move_is_left_queued(g6, fake, write):
    write("a.md", ADA)
    fake.fail("add", (503, {}), times=99)
    result = add(g6, "a.md", "--send", "--patience", 0)
    assert (result.exit_code, result.states) == (5, {"a.md": "queued"})


def test_after_ctrl_c_the_job_goes_on_and_is_not_sent_twice(g6, gateway, fake, write):
    write("docs/a.md", ADA)
    arrived, go_on = fake.pause("cognify")
    with start_adding(gateway) as process:
        eventually(arrived.is_set)
        process.send_signal(signal.SIGINT)
        _, said = process.communicate()
    assert process.returncode == 130
    assert "Run the same command again" in said
    with ThreadPoolExecutor() as pool:
        again = pool.submit(add, g6, "docs", "--send")
        eventually(lambda: 'operation="jobs_list"} 2' in gateway.http.get("/metrics").text)
        go_on.set()
    assert again.result().states == {"docs/a.md": "unchanged"}
    assert gateway.get("/v1/jobs").result["total"] == 1


@pytest.mark.slow
def test_add_outlives_a_killed_gateway(command_for, home, fake, write):
    write("docs/a.md", ADA)
    write_key_file(home, fake.token)
    arrived, go_on = fake.pause("cognify")
    with gateway_process(home, fake.url) as first, start_adding(first) as process:
        eventually(arrived.is_set)
        first.process.kill()
        assert "waiting for it" in process.stderr.readline()
        go_on.set()
        with gateway_process(home, fake.url, G6_GATEWAY_PORT=str(first.port)):
            shown, _ = process.communicate()
            assert stored(first) == ["docs/a.md"]
    assert (process.returncode, shown.split()[:2]) == (0, ["added", "docs/a.md"])
