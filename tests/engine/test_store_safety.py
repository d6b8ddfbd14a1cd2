"""A store that is lost, damaged or out of room costs no paid work without a word."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from steps.base.calls import Call, Reply, Service
from steps.base.files import digest
from steps.build.session import open_purchases
from steps.engine.store.costs import spent_since
from steps.engine.store.ledger import Payer
from steps.workspace import Workspace
from tests.site import SLUG

STORE = ".pseo/store.sqlite"
CONTENT = f"cache/{SLUG}/article-content.md"


def git_clean(site):
    for ignored in (".pseo", "cache"):
        shutil.rmtree(site.root / ignored)


def empty_the_store(site):
    git_clean(site)
    site.write(STORE, b"")


def overwrite_the_store(site):
    git_clean(site)
    site.write(STORE, b"not a store" * 99)


def damage(site, name):
    blob = digest((site.root / "cache" / SLUG / name).read_bytes())
    with closing(sqlite3.connect(site.root / STORE)) as store, store:
        (data,) = store.execute("SELECT data FROM blobs WHERE digest = ?", [blob]).fetchone()
        damaged = data[:100] + bytes(64) + data[164:]
        store.execute("UPDATE blobs SET data = ? WHERE digest = ?", [damaged, blob])


def store_check(site):
    return next(c for c in site.json("doctor", status=None)["checks"] if c["name"] == "store")


@pytest.mark.parametrize("lose", [git_clean, empty_the_store])
def test_a_lost_store_stops_all_spending_until_a_person_starts_over(built, lose):
    lose(built)
    for command in (["doit"], ["pseo", "plan"], ["pseo", "status"], ["pseo", "retry", SLUG]):
        assert built.bought(*command, status=2) == []
        assert "pseo restore" in built.last.stderr
    assert store_check(built)["status"] == "fault"
    built.pseo("init", "--new-store")
    assert built.bought() == ["review", "write"]
    assert store_check(built)["status"] == "ok"


def test_the_id_is_written_by_the_first_purchase_and_names_one_store(site):
    site.pseo("plan")
    assert not (site.root / ".pseo-id").exists()
    site.doit()
    site.write(".pseo-id", "another-store\r\n")
    assert site.bought("pseo", "retry", SLUG, status=2) == []
    (site.root / ".pseo-id").unlink()
    assert site.bought() == ["review", "write"]


@pytest.mark.parametrize("lose", [git_clean, overwrite_the_store])
def test_a_backup_brings_back_the_articles_and_an_edit_that_no_build_saw(built, tmp_path, lose):
    built.append(CONTENT, "\nMy last word.\n")
    built.pseo("backup", tmp_path / "copy")
    lose(built)
    assert "pseo restore" in built.doit(status=2).stderr
    built.pseo("backup", tmp_path / "copy", status=2)
    built.pseo("restore", tmp_path / "copy")
    assert built.bought() == []
    assert "My last word." in built.article()["content_markdown"]


def test_a_restore_can_be_undone_and_takes_only_a_backup(built, tmp_path):
    rows = built.read("keywords.csv")
    built.write("keywords.csv", "no header")  # That must not stand in its way.
    built.pseo("backup", f"{tmp_path}/new/")
    built.write("keywords.csv", rows)
    built.keywords("cold brew ratio", "second topic")
    built.doit()
    settings = built.read("pseo.toml")
    assert "not a whole backup" in built.pseo("restore", "pseo.toml", status=2).stderr
    assert "not a backup" in built.pseo("backup", "pseo.toml", status=2).stderr
    assert built.read("pseo.toml") == settings
    shutil.rmtree(built.root / "cache")
    said = built.pseo("restore", next(tmp_path.glob("new/pseo-*.sqlite"))).stdout
    assert built.json("plan")["estimate"]["high_micro_usd"]
    built.pseo("restore", said.rpartition("pseo restore ")[2].strip())
    assert built.bought() == []


@pytest.mark.parametrize("name", ["article.json", "article-draft.md"])
def test_a_damaged_file_is_made_again_for_nothing(built, name):
    before = built.read(f"cache/{SLUG}/{name}")
    damage(built, name)
    shutil.rmtree(built.root / "cache")
    assert SLUG in store_check(built)["message"]
    assert built.bought() == []
    assert built.read(f"cache/{SLUG}/{name}") == before
    assert store_check(built)["message"] == "whole"


def test_a_damaged_edit_is_mended_from_the_cache_or_else_reported(built):
    built.append(CONTENT, "\nMy last word.\n")
    built.doit()
    damage(built, "article-content.md")
    assert store_check(built)["message"] == "whole"
    damage(built, "article-content.md")
    shutil.rmtree(built.root / "cache")
    assert built.bought("pseo", "build", status=1) == []
    assert "is damaged" in built.last.output


def test_a_reply_that_the_full_store_refuses_is_counted_and_not_bought_again(site):
    workspace, sent = Workspace(site.root), []
    store, body = workspace.store, site.read("sources/notes.md").encode() + random.randbytes(50_000)

    def send():
        store._query("PRAGMA max_page_count = 1")  # No more pages than it has.
        sent.append(body)
        return Reply(body, 1234)

    call, payer = Call(Service("a"), "model", "prompt", send, bytes, 2000), Payer(SLUG, "write")
    with pytest.raises(sqlite3.OperationalError, match="full"):
        open_purchases(workspace).buy(call, payer)
    assert spent_since(store, 0).settled_micro_usd == 1234
    store.close()
    later = Workspace(site.root)
    assert [open_purchases(later).buy(call, payer)] == sent
    assert spent_since(later.store, 0).settled_micro_usd == 1234
    later.store.close()


@pytest.mark.parametrize("command", [["status"], ["plan"], ["history", SLUG]])
def test_an_edit_that_a_command_has_seen_outlasts_the_cache(built, command):
    built.append(CONTENT, "\nMy last word.\n")
    built.pseo(*command)
    shutil.rmtree(built.root / "cache")
    assert "adopted and pinned" in built.doit().stdout
    assert "My last word." in built.read(CONTENT)


@pytest.mark.parametrize("paid_covers", [False, True])
def test_what_was_built_after_a_backup_is_kept_and_is_no_edit(site, tmp_path, paid_covers, size):
    site.configure(publish={"live": {"kind": "static"}})
    if paid_covers:
        if size(True, False):
            pytest.skip("runs with --full-size")
        site.buy_covers()
    site.doit()
    site.pseo("backup", tmp_path / "copy")
    site.keywords("cold brew ratio", "live", "edited")
    site.pseo("retry", SLUG)
    site.doit()
    site.pseo("approve", "live", "--by", "Editorial team")
    site.pseo("publish", "live", "--to", "live", "--yes")
    site.append("cache/edited/article-content.md", "\nMy last word.\n")
    before = {slug: site.article(slug) for slug in (SLUG, "live")}
    shutil.rmtree(site.root / ".pseo")
    if paid_covers:  # A store that is copied back by hand is no different.
        site.write(STORE, (tmp_path / "copy").read_bytes())
    else:
        assert "Kept 3 articles" in site.pseo("restore", tmp_path / "copy").stdout

    assert site.bought() == []
    assert [line for line in site.last.output.splitlines() if "your edit" in line] == [
        "edited: your edit of article-content.md is adopted and pinned"
    ]
    assert {slug: site.article(slug) for slug in before} == before
    assert "My last word." in site.article("edited")["content_markdown"]
    status = {each["slug"]: each for each in site.json("status")["articles"]}
    assert status["live"]["approval"]["valid"] and not status[SLUG]["pinned"]
    assert ("cover_image.webp" in status["live"]["pinned"]) == paid_covers
