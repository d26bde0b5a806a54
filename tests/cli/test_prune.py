import json
import os
import shutil
import signal
from pathlib import Path

import pytest

from gateway.cli.adding import batches, holdings, reading
from gateway.cli.adding.syncing import Syncer
from tests.support.adding import add, start_adding, stored
from tests.support.gateway import eventually, gateway_process, write_key_file
from tests.support.jobs import stored as texts

ADA, FLASK, DJANGO = "Ada owns billing.", "Billing uses Flask.", "Billing uses Django."
AWS_KEY = "The key is AKIA" + "EXAMPLE123456789"


def prune(g6, *arguments):
    result = add(g6, *arguments, "--prune", "--send")
    result.gone = {one["source"]: one["state"] for one in result.json.get("gone", ())}
    return result


@pytest.fixture
def docs(g6, write):
    """A folder that has been added."""
    write("docs/a.md", ADA)
    write("docs/b.md", FLASK)
    assert add(g6, "docs", "--send").exit_code == 0


def test_the_dataset_comes_to_match_the_folder(g6, gateway, fake, write, docs):
    Path("docs/a.md").rename("docs/team.md")
    Path("docs/b.md").unlink()
    write("docs/c.md", DJANGO)
    write("docs/c.md~", FLASK)
    shown = g6("add", "docs", "-d", "notes", "--prune").stdout
    assert "1 to add, 1 ignored, 1 to rename, 1 to forget" in shown
    assert texts(fake) == [ADA, FLASK]
    result = prune(g6, "docs")
    assert (result.exit_code, result.gone) == (0, {"docs/b.md": "forgotten"})
    assert result.files["docs/team.md"]["renamed_from"] == "docs/a.md"
    assert (stored(gateway), texts(fake)) == (["docs/c.md", "docs/team.md"], [ADA, DJANGO])
    assert prune(g6, "docs").json["sync_id"] is None


def test_a_missing_or_emptied_folder_is_refused(g6, gateway, write, docs):
    shutil.rmtree("docs")
    assert prune(g6, "docs").exit_code == 3
    write("docs/.DS_Store", "x")
    write("docs/a.md", "")
    result = prune(g6, "docs")
    assert (result.exit_code, "--allow-empty" in result.json["reason"]) == (3, True)
    assert (prune(g6, "docs/a.md").exit_code, prune(g6, "-").exit_code) == (2, 2)
    assert len(stored(gateway)) == 2
    prune(g6, "docs", "--allow-empty")
    assert stored(gateway) == []


def test_a_file_that_was_not_read_is_not_taken_for_deleted(g6, gateway, write, monkeypatch):
    names = ["a.md", "binary.md", "large.md", "link.md", "skip.md", "skip2.md", "shut/x.md", ".h"]
    for name in [*names, "ignored.md", "was/folder.md"]:
        write(f"docs/{name}", f"Ada owns {name}")
    add(g6, "docs", "--send", "--hidden")
    before = stored(gateway)
    write("docs/binary.md", b"\x89PNG\0\0\0\0\1")
    write("docs/large.md", "Long. " * 50)
    monkeypatch.setattr(batches, "MAX_BYTES", 200)
    Path("docs/link.md").unlink()
    Path("docs/link.md").symlink_to("unmounted")
    Path("docs/skip2.md").unlink()
    write("docs/.gitignore", "ignored.md")
    shutil.rmtree("docs/was")
    write("docs/was", ADA)

    def iterdir(path, real=Path.iterdir):  # a mode of 000 does not stop root
        if path.name == "shut":
            raise PermissionError(13, "Permission denied")
        return real(path)

    monkeypatch.setattr(Path, "iterdir", iterdir)
    result = prune(g6, "docs", "--exclude", "skip*", "--gitignore")
    assert result.json["counts"]["unreadable"] == 4
    assert set(before) ^ set(stored(gateway)) == {"docs/was", "docs/was/folder.md"}


def test_sources_that_came_another_way_are_left(g6, gateway, write, docs):
    gateway.add("Kim owns the wiki.", source="docs/curl.md")
    add(g6, "-", "--send", "--source", "docs/piped.md", stdin="Lee owns the mail.")
    write("old/docs/b.md", FLASK)
    add(g6, "old/docs", "--send")
    Path("docs/b.md").unlink()
    Path("alias").symlink_to("docs")
    left = {"docs/curl.md": "left", "docs/piped.md": "left"}
    assert prune(g6, "alias/").gone == {"docs/b.md": "forgotten", **left}
    assert stored(gateway) == ["docs/a.md", *left, "old/docs/b.md"]


def test_an_inner_folder_is_pruned_alone_or_with_the_outer(g6, gateway, write):
    for name in ("a.md", "b.md", "sub/c.md", "sub/d.md", "two/e.md", "two/f.md"):
        write(f"docs/{name}", f"Ada owns {name}")
    add(g6, "docs/sub", "--send")
    add(g6, "docs", "--send")
    for name in ("b.md", "sub/d.md", "two/f.md"):
        Path(f"docs/{name}").unlink()
    assert prune(g6, "docs/two").gone == {"docs/two/f.md": "forgotten"}
    assert prune(g6, "docs").gone == {"docs/b.md": "forgotten", "sub/d.md": "forgotten"}


@pytest.mark.parametrize("new", ["elsewhere/docs", "wiki"])
@pytest.mark.parametrize("link_left", [False, True])
def test_a_moved_folder_keeps_its_texts(g6, gateway, fake, write, docs, new, link_left):
    os.renames("docs", new)
    if link_left:
        Path("docs").symlink_to(new)
    write(f"{new}/b.md", DJANGO)
    prune(g6, new)
    name = Path(new).name
    assert (stored(gateway), texts(fake)) == ([f"{name}/a.md", f"{name}/b.md"], [ADA, DJANGO])


@pytest.mark.parametrize("added_first", [False, True])
def test_a_namesake_of_a_vanished_folder_is_not_taken_for_it(g6, fake, write, docs, added_first):
    shutil.rmtree("docs")
    write(f"other/docs/{'c' if added_first else 'b'}.md", DJANGO)
    if added_first:
        add(g6, "other/docs", "--send")
    prune(g6, "other/docs")
    assert texts(fake) == [ADA, DJANGO, FLASK]


def test_a_folder_of_many_requests_is_held_and_approved_once(g6, gateway, write, docs, monkeypatch):
    monkeypatch.setattr(batches, "MAX_TEXTS", 1)
    gateway.write_policy('[[rule]]\noperation = "forget"\ndecision = "review"')
    Path("docs/a.md").unlink()
    for name in "bcd":
        write(f"docs/{name}.md", f"Team {name} uses Django.")
    assert add(g6, "docs", "--prune").json["hold"]["decision"] == "review"
    held = prune(g6, "docs")
    assert (held.exit_code, stored(gateway)) == (4, ["docs/a.md", "docs/b.md"])
    g6("approve", held.json["hold"]["approval_id"])

    def interrupted(syncer, batch, real=Syncer._queue):
        if batch[0].source == "docs/d.md":
            raise KeyboardInterrupt
        return real(syncer, batch)

    with monkeypatch.context() as patch:
        patch.setattr(Syncer, "_queue", interrupted)
        assert (prune(g6, "docs").exit_code, "docs/a.md" in stored(gateway)) == (130, True)
    assert prune(g6, "docs").exit_code == 0
    assert stored(gateway) == ["docs/b.md", "docs/c.md", "docs/d.md"]
    assert gateway.get("/v1/audit", operation="sync").result["total"] == 2


def test_a_credential_holds_only_its_file_and_its_old_text_stays(g6, fake, write, docs):
    write("docs/a.md", AWS_KEY)
    write("docs/b.md", DJANGO)
    assert add(g6, "docs", "--prune").states == {"docs/a.md": "held", "docs/b.md": "pending"}
    held = prune(g6, "docs")
    assert (held.exit_code, texts(fake)) == (4, [ADA, DJANGO])
    g6("approve", held.files["docs/a.md"]["approval_id"])
    assert (prune(g6, "docs").exit_code, texts(fake)) == (0, [DJANGO, AWS_KEY])


def test_a_newer_reader_is_given_as_the_cause(g6, fake, write, monkeypatch):
    write("docs/a.html", f"<p>{ADA}</p>")
    write("docs/b.html", f"<p>{FLASK}</p>")
    add(g6, "docs", "--send")
    write("docs/b.html", f"<p>{DJANGO}</p>")
    real = reading.read_document
    monkeypatch.setattr(reading, "read_document", lambda *given: f"# Page\n{real(*given)}")
    for _ in range(2):  # both versions are announced for as long as they are there
        shown = g6("add", "docs", "-d", "notes", "--send")
        assert shown.stdout.count(f"{holdings.SAME_FILE}; older text still held") == 1
        assert "--replace" in shown.stderr
    assert prune(g6, "docs").files["docs/a.html"]["reread"] == holdings.SAME_FILE
    assert len(texts(fake)) == 2


def test_what_was_added_before_files_were_recorded_is_known_by_its_job(g6, gateway, write):
    for name in ("a.html", "b.md"):
        write(f"docs/{name}", f"<p>Ada owns {name}</p>")
    add(g6, "docs", "--send")
    curl = {"texts": [{"text": FLASK, "source": "docs/curl.md"}], "dry_run": False}
    gateway.finished(gateway.post("/v1/jobs", dataset="notes", **curl).result["job"]["id"])
    (gateway.home / "files.json").unlink()
    write("docs/a.html", ADA)
    Path("docs/b.md").unlink()
    result = prune(g6, "docs")
    assert result.gone == {"docs/b.md": "forgotten", "docs/curl.md": "left"}
    assert result.files["docs/a.html"]["reread"] == holdings.OLDER_READER


@pytest.mark.slow
def test_after_ctrl_c_the_gateway_ends_the_sync(gateway, fake, write, docs):
    write("docs/b.md", DJANGO)
    arrived, go_on = fake.pause("cognify")
    with start_adding(gateway, "--prune") as process:
        eventually(arrived.is_set)
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert (process.returncode, FLASK in texts(fake)) == (130, True)
    go_on.set()
    eventually(lambda: texts(fake) == [ADA, DJANGO])


@pytest.mark.slow
def test_watch_follows_saves_and_outlasts_the_gateway_and_the_folder(
    command_for, home, fake, write
):
    write_key_file(home, fake.token)
    write("docs/a.md", ADA)
    write("docs/b.md", FLASK)
    with (
        gateway_process(home, fake.url) as first,
        start_adding(first, "--watch", "--json") as process,
    ):

        def told():
            return json.loads(process.stdout.readline())

        assert told()["counts"] == {"added": 2}
        first.process.kill()
        write("docs/b.md.tmp", DJANGO).replace("docs/b.md")
        write("docs/b.md~", FLASK)
        assert "No gateway" in told()["reason"]
        with gateway_process(home, fake.url, G6_GATEWAY_PORT=str(first.port)) as second:
            assert told()["counts"] == {"unchanged": 1, "added": 1, "ignored": 1}
            shutil.rmtree("docs")
            assert "Nothing was changed" in told()["reason"]
            first.write_policy('[[rule]]\ndecision = "review"')
            write("docs/c.md", ADA)
            command_for(second)("approve", told()["hold"]["approval_id"])
            assert told()["counts"] == {"renamed": 1}
            assert texts(fake) == [ADA]
            process.send_signal(signal.SIGINT)
            _, said = process.communicate()
    assert (process.returncode, "Traceback" in said) == (130, False)


def test_a_text_over_the_limit_is_told_in_a_dry_run_and_stops_nothing_else(
    fake, start_gateway, command_for, write
):
    gateway = start_gateway(fake, max_text_characters=len(FLASK))
    g6 = command_for(gateway)
    write("docs/a.md", ADA)
    write("docs/b.md", FLASK)
    prune(g6, "docs")
    Path("docs/a.md").unlink()
    write("docs/b.md", DJANGO)
    write("docs/c.md", DJANGO * 2)
    assert "G6_MAX_TEXT_CHARACTERS" in add(g6, "docs").json["warnings"][0]
    for result in (add(g6, "docs", "--prune"), prune(g6, "docs")):
        assert (result.exit_code, result.json["counts"]) == (1, {"unreadable": 2})
        assert "G6_MAX_TEXT_CHARACTERS" in result.files["docs/c.md"]["reason"]
    assert texts(fake) == [FLASK]
