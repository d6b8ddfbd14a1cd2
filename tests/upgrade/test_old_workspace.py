"""A workspace made by an earlier release opens whole, and buys nothing."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from steps.settings.text import Model
from tests.releasing import publish
from tests.revising import edits
from tests.standin.batches import BatchApi

BUILT = ("live", "edited", "approved", "plain", "retried", "repaired", "searched")
TEXT_FILES = ("article-draft.md", "article-content.md", "seo-metadata.md")
SHOWN = ("title", "meta_title", "meta_description", "content_markdown", "content_html", "faq")
SHOWN += ("cover", "internal_links", "json_ld", "cost_micro_usd")
VERDICT = ("decision", "reviews", "repairs", "edited", "override")
LIVE_PAGE = "site/live/live-coffee/index.html"

BEFORE_THE_BUILD = {
    "nothing": lambda site: None,
    "doit clean": lambda site: site.doit("clean"),
    "the cache is deleted": lambda site: shutil.rmtree(site.root / "cache"),
}


def kept(site):
    found = {"failed": site.read("cache/failed-coffee/article-content.md")}
    for name in BUILT:
        article = site.article(f"{name}-coffee")
        found[name] = {key: article[key] for key in SHOWN}
        found[name] |= {key: article["review"][key] for key in VERDICT}
        found[name] |= {file: site.read(f"cache/{name}-coffee/{file}") for file in TEXT_FILES}
    return found


@pytest.mark.parametrize("first", BEFORE_THE_BUILD)
def test_pages_verdicts_and_approvals_are_kept_for_nothing(old, first):
    before = kept(old)
    assert "My words." in before["edited"]["content_markdown"]
    BEFORE_THE_BUILD[first](old)
    plan = old.json("plan")
    assert plan["estimate"]["high_micro_usd"] == 0
    assert not any(article["rewrite"] for article in plan["articles"])
    assert old.bought("pseo", "build", status=1) == []
    assert kept(old) == before

    status = {each["slug"].split("-")[0]: each for each in old.json("status")["articles"]}
    states = dict.fromkeys(BUILT, "completed") | {"failed": "failed"}
    assert {name: each["status"] for name, each in status.items()} == states
    assert status["failed"]["stage"] == "quality_check"
    approved = {name for name, each in status.items() if (each["approval"] or {}).get("valid")}
    assert approved == {"live", "approved"}
    assert {name for name, each in status.items() if each["pinned"]} == {"edited", *approved}
    live = status["live"]["published"]["live"]
    assert live["state"] == "published" and not live["behind"]
    assert all(each["spent"]["settled_micro_usd"] for each in status.values())


def test_an_old_approval_can_be_published_and_the_live_page_keeps_its_text(old):
    text = old.article("live-coffee")["content_html"].partition("</p>")[0].rpartition(">")[2]
    assert text in old.read(LIVE_PAGE)
    publish(old, "approved-coffee")
    assert old.standin.kinds() == []
    assert text in old.read(LIVE_PAGE)
    assert {"live-coffee", "approved-coffee"} <= set(old.read("site/live/sitemap.xml").split("/"))


def test_an_old_edit_can_still_be_undone_for_nothing(old):
    old.pseo("reset", "edited-coffee")
    assert old.bought("pseo", "build", "edited-coffee") == []
    article = old.article("edited-coffee")
    assert "My words." not in article["content_markdown"]
    assert article["review"]["decision"] == "pass"


def test_the_old_prompts_write_a_new_draft(old):
    assert old.bought("pseo", "retry", "plain-coffee") == ["review", "write"]


def test_the_store_is_backed_up_before_it_is_migrated(old):
    def dump(path):
        with closing(sqlite3.connect(old.root / path)) as store:
            return store.execute("PRAGMA user_version").fetchone()[0], list(store.iterdump())

    before = dump(".pseo/store.sqlite")
    old.pseo("status")
    assert dump(f".pseo/backups/format-{before[0]}.sqlite") == before != dump(".pseo/store.sqlite")


def test_an_old_approval_is_voided_by_what_voids_a_new_one(old):
    old.replace("pseo.toml", "example.com/shop/", "other.example/")
    assert "(site settings)" in publish(old, "approved-coffee", status=1)[0]["message"]


def test_an_old_row_can_be_resaved_and_its_housekeeping_changed_for_nothing(old):
    old.pseo("build", "plain-coffee")
    sheet = old.read("keywords.csv").replace("4.50", "4.5").replace("2026-03-01", "3/1/2026")
    old.write("keywords.csv", sheet.replace("editor@", "another@"))
    assert old.bought("pseo", "build", "plain-coffee") == []


def test_updating_the_prompts_keeps_edited_ones_and_rewrites_nothing(old):
    before = kept(old)
    old.append("prompts/section.md", "{# Ours. #}\n")
    updated = old.json("prompts", "update")
    assert {"write.md", "review.md", "_craft.md"} <= set(updated["replaced"])
    assert list(updated["edited"]) == ["section.md"] and "Ours." in old.read("prompts/section.md")
    assert "[P12]" in old.read("prompts/_craft.md")
    assert not any(article["rewrite"] for article in old.json("plan")["articles"])
    assert old.bought("pseo", "build", status=1) == [] and kept(old) == before
    assert old.json("prompts", "update")["replaced"] == []


def test_updating_the_prompts_rewrites_unpinned_articles_when_asked(old):
    before = old.read("prompts/write.md")
    asked = old.json("prompts", "update", "--rewrite", "--dry-run")["to_rewrite"]
    assert "plain-coffee" in asked and not {"edited-coffee", "approved-coffee"} & set(asked)
    assert old.read("prompts/write.md") == before
    assert old.bought("pseo", "build", "plain-coffee") == []
    old.pseo("prompts", "update", "--rewrite")
    (planned,) = old.json("plan", "plain-coffee")["articles"]
    assert planned["steps"][0]["reasons"] == ["you asked for it to be made again"]
    assert old.bought("pseo", "build", "plain-coffee") == ["review", "write"]
    assert "[P1]" in old.read("cache/plain-coffee/competitor-page-analysis.md")


def test_a_looser_rule_or_a_default_taken_out_buys_nothing_for_old_articles(old):
    before = kept(old)
    old.configure(write={"mode": None}, rules={"faq": None, "meta_title_length": 70})
    assert old.bought("pseo", "build", *(f"{name}-coffee" for name in BUILT)) == []
    assert kept(old) == before


@pytest.mark.parametrize("built_first", [True, False])
def test_old_articles_are_revised_when_a_fact_or_a_cell_changes(old, built_first):
    slugs = [f"{name}-coffee" for name in BUILT]
    if built_first:
        old.append("prompts/facts.md", "We ship to Canada.\n")
        assert old.bought("pseo", "build", *slugs) == []
    before = kept(old)
    stated = "My words. Our beans cost $14 a bag. We roast on Tuesdays."
    old.replace("cache/edited-coffee/article-content.md", "My words.", stated)
    old.replace("cache/live-coffee/article-content.md", "## FAQ", "Our price is $4.50.\n\n## FAQ")
    old.replace(
        "prompts/facts.md",
        "Tuesdays.\nA bag of our beans costs $14",
        "Fridays.\nA bag of our beans costs $15",
    )
    old.replace("keywords.csv", "4.50", "4.75")
    assert old.bought("pseo", "build", *slugs) == ["repair"] * 2 + ["review"] * 2
    assert [edit["after"] for edit in edits(old)] == [
        "Our price is $4.75.",
        "My words. Our beans cost $15 a bag. We roast on Fridays.",
    ]
    assert {name for name, files in kept(old).items() if files != before[name]} == {
        "edited",
        "live",
    }


def test_a_batch_that_was_out_is_collected(old):
    api, answered = BatchApi(old), "SELECT id FROM ledger WHERE purpose = 'write' LIMIT 1"
    account = Model(**old.settings["text"]).model_dump_json(exclude_unset=True)
    with closing(sqlite3.connect(old.root / ".pseo/store.sqlite")) as store, store:
        (entry,) = store.execute(answered).fetchone()
        store.execute("UPDATE ledger SET state = 'batched' WHERE id = ?", [entry])
        note = {"account": account, "entries": [entry], "at": 0, "batch_id": None, "version": 1}
        store.execute("INSERT INTO notes VALUES ('batch', 'mark', ?)", [json.dumps(note)])
    old.doit(status=None)
    (call,) = (call for call in old.json("costs", "--calls")["rows"] if call["id"] == entry)
    assert (call["state"], call["error"]) == ("settled", "it was never submitted") and not api.lines
