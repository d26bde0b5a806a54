import os
import shutil
import sqlite3
from contextlib import closing, contextmanager

import pytest

from gateway.cli.checks.home import check_home
from gateway.errors import SetupError
from gateway.local.files import Layout
from gateway.local.model_choice import ModelChoice
from gateway.local.relocation import relocate
from gateway.settings import Settings
from tests.support.gateway import gateway_thread
from tests.support.real_cognee import own_cognee

KEPT, FORGOTTEN = "Ada Lovelace maintains the billing service.", "Zebulon owns the quartz ledger."
LATER = "Grace Hopper maintains the search service."


def rows_of(home):
    """As Cognee writes them."""
    data = (home / "cognee/data/user").as_uri()
    texts = [(f"{data}/text.txt", f"{data}/hash/a.txt"), (f"{data}/b.txt", "file:///my/data/b.txt")]
    return texts, [(f"{home}/cognee/system/databases/user/one.lance.db",)]


def record(home, rows):
    Layout(home).cognee_db.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(Layout(home).cognee_db)) as db, db:
        db.execute("CREATE TABLE IF NOT EXISTS data (raw_data_location, original_data_location)")
        db.execute("CREATE TABLE IF NOT EXISTS dataset_database (vector_database_url)")
        db.executemany("INSERT INTO data VALUES (?, ?)", rows[0])
        db.executemany("INSERT INTO dataset_database VALUES (?)", rows[1])


def recorded(home):
    with closing(sqlite3.connect(Layout(home).cognee_db)) as db:
        return tuple(list(db.execute(f"SELECT * FROM {t}")) for t in ("data", "dataset_database"))


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def doctor(home):
    return check_home(Settings(home=home))


@pytest.mark.parametrize(
    ("old", "new"),
    [("a", "b"), ("José's 100% home", "data/a_b #1"), ("a/data/x", "a"), ("a", "a/cognee/data/b")],
)
def test_records_are_pointed_at_the_new_place_once(tmp_path, old, new):
    home = tmp_path / new
    record(home, rows_of(tmp_path / old))
    before = files_of(tmp_path)
    assert doctor(home).state == "warning" and str(tmp_path / old) in doctor(home).detail
    assert files_of(tmp_path) == before
    assert not relocate(Layout(home), ModelChoice()).was_used_here
    assert recorded(home) == rows_of(home) and doctor(home).state == "ok"
    assert relocate(Layout(home), ModelChoice()) is None


def test_a_home_that_is_reached_through_a_link_has_not_moved(tmp_path):
    record(tmp_path / "home", rows_of(tmp_path / "home"))
    (tmp_path / "link").symlink_to(tmp_path / "home")
    assert relocate(Layout(tmp_path / "link"), ModelChoice()) is None


def test_texts_that_are_linked_to_another_disk_are_no_sign_of_a_move(tmp_path):
    home, disk = tmp_path / "home", tmp_path / "disk"
    record(home, (rows_of(disk)[0], rows_of(home)[1]))
    (home / "cognee/data").symlink_to(disk / "cognee/data")
    assert relocate(Layout(home), ModelChoice()) is None


def test_a_copy_that_an_older_release_has_run_on_is_noticed(tmp_path):
    record(tmp_path, rows_of(tmp_path / "original"))
    record(tmp_path, (rows_of(tmp_path)[0], []))
    assert relocate(Layout(tmp_path), ModelChoice()).was_used_here
    assert "original" not in str(recorded(tmp_path))


def test_a_copy_made_of_hard_links_is_refused(tmp_path):
    record(tmp_path / "a", rows_of(tmp_path / "a"))
    shutil.copytree(tmp_path / "a", tmp_path / "b", copy_function=os.link)
    with pytest.raises(SetupError, match=r"hard links.*Copy it again"):
        relocate(Layout(tmp_path / "b"), ModelChoice())
    assert recorded(tmp_path / "a") == rows_of(tmp_path / "a")


@pytest.mark.parametrize("linked", ["cognee", "cognee/data", "cognee/system"])
def test_a_copy_that_links_to_the_originals_data_is_refused_but_a_move_is_not(tmp_path, linked):
    home, copy = tmp_path / "a", tmp_path / "b"
    record(home, ([], []))
    (home / "cognee/data").mkdir()
    (home / linked).rename(tmp_path / "disk")
    (home / linked).symlink_to(tmp_path / "disk")
    relocate(Layout(home), ModelChoice())
    shutil.copytree(home, copy, symlinks=True)
    with pytest.raises(SetupError, match=r"through a link.*cp -RL"):
        relocate(Layout(copy), ModelChoice())
    assert doctor(copy).state == "failed" and doctor(home).state == "ok"
    shutil.rmtree(home)
    assert doctor(copy).state == "ok"


@pytest.mark.parametrize("line", ["DB_PROVIDER=postgres", "SYSTEM_ROOT_DIRECTORY=/srv/cognee"])
def test_a_copy_that_would_share_an_outside_store_is_refused(tmp_path, line):
    choice = ModelChoice(dict([line.split("=")]))
    (tmp_path / "a/cognee").mkdir(parents=True)
    (tmp_path / "a/cognee.env").write_text(line)
    for _ in range(2):
        assert relocate(Layout(tmp_path / "a"), choice) is None
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    with pytest.raises(SetupError, match=rf"{line.split('=')[0]}.*Put the home back"):
        relocate(Layout(tmp_path / "b"), choice)
    assert doctor(tmp_path / "b").state == "failed"


def test_texts_that_cognee_env_keeps_elsewhere_are_no_sign_of_a_move(tmp_path):
    record(tmp_path, (rows_of(tmp_path / "big disk")[0], rows_of(tmp_path)[1]))
    choice = ModelChoice({"DATA_ROOT_DIRECTORY": str(tmp_path / "big disk/cognee/data")})
    assert relocate(Layout(tmp_path), choice) is None


def test_a_damaged_database_of_cognees_is_named(tmp_path):
    record(tmp_path, rows_of(tmp_path))
    Layout(tmp_path).cognee_db.write_text("not a database" * 100)
    found = doctor(tmp_path)
    assert found.state == "failed" and "cognee_db is damaged" in found.detail
    assert "backup" in found.fix


@contextmanager
def up(home):
    with (
        own_cognee(home) as cognee,
        gateway_thread(home, cognee.url, cognee_timeout=120) as gateway,
    ):
        yield gateway


def found(gateway):
    """The texts that Cognee's vectors lead to, each read from its stored file."""
    hits = gateway.post("/v1/search", query="Who maintains it?", dataset="notes").result["hits"]
    items = [gateway.get(f"/v1/items/{hit['cites']['item_id']}", dataset="notes") for hit in hits]
    return {item.result["item"]["text"] for item in items}


@pytest.mark.cognee
def test_a_backup_is_restored_beside_the_original_and_in_its_place(tmp_path):
    home, backup, copy = tmp_path / "home", tmp_path / "backup", tmp_path / "José's copy"
    with up(home) as gateway:
        for source, text in (("kept.md", KEPT), ("forgotten.md", FORGOTTEN)):
            assert gateway.add(text, source=source).code == "MEMORY_COGNEE_ADDED"
    Layout(home).location.unlink()  # the first release wrote none
    shutil.copytree(home, backup, ignore=shutil.ignore_patterns("logs"))
    original = files_of(home)

    shutil.copytree(backup, copy)
    with up(copy) as gateway:
        assert found(gateway) == {KEPT, FORGOTTEN}
        assert gateway.add(LATER).code == "MEMORY_COGNEE_ADDED"
        forget = {"dataset": "notes", "source": "forgotten.md", "reason": "test", "dry_run": False}
        assert gateway.post("/v1/forget", **forget)["applied"] == "yes"
        assert found(gateway) == {KEPT, LATER}
    assert files_of(home) == original
    assert set(files_of(copy / "cognee/data").values()) == {KEPT.encode(), LATER.encode()}

    shutil.rmtree(home)
    shutil.copytree(backup, home)
    with up(home) as gateway:
        assert found(gateway) == {KEPT, FORGOTTEN}
        ends = {"link_from": "Ada Lovelace", "link_to": "billing service"}
        assert gateway.post("/v1/graph", dataset="notes", **ends).result["chain"]
