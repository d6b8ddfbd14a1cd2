"""Clones that share a folder as their remote."""

import re
import shutil
import sqlite3
import threading
import time
import zlib
from contextlib import closing

import pytest
from filelock import FileLock

from tests.releasing import CONTENT, add_sentence, publish, release, retitle, status_of, take_down
from tests.site import SLUG, eventually
from tests.standin.batches import BatchApi
from tests.standin.failing_remote import CLOCK_AHEAD
from tests.standin.openai import KEY
from tests.team import articles_of, clone, cut_off, share, text_of


def blobs_in(site):
    with closing(sqlite3.connect(site.root / ".pseo/store.sqlite")) as store:
        return store.execute("SELECT count(*) FROM blobs").fetchone()[0]


@pytest.fixture
def remote(site):
    return share(site)


@pytest.fixture
def pair(site, remote):
    site.configure(publish={"live": {"kind": "static"}})
    site.doit()
    other = clone(site, "other")
    assert other.bought() == []
    return site, other


def test_a_new_clone_gets_everything_for_nothing_and_fetches_only_what_it_needs(site):
    site.keywords("cold brew ratio", "second topic")
    site.configure(publish={"live": {"kind": "static"}})
    site.buy_covers()
    remote = share(site, url="")
    site.doit()
    add_sentence(site, "Mine.")
    release(site)
    site.configure(remote={"url": str(remote)})  # It joins with a history.
    assert "Sent your changes" in site.pseo("sync").stdout
    other = clone(site, "other")
    assert other.json("plan")["estimate"]["high_micro_usd"] == 0
    assert other.bought("pseo", "build", SLUG) == [] and list(articles_of(other)) == [SLUG]
    assert other.bought() == [] and site.bought() == []
    assert articles_of(other) == articles_of(site) and "Mine." in text_of(other)
    assert other.json("status") == site.json("status") and status_of(other)["place"] == "live"
    assert other.json("costs") == site.json("costs")
    assert [v["files"] for v in other.json("history", SLUG)] == [
        v["files"] for v in site.json("history", SLUG)
    ]
    entries = len(list(remote.glob("log/*")))
    assert "Nothing to do" in other.doit().stdout and len(list(remote.glob("log/*"))) == entries
    assert not (other.root / "site").exists()

    blobs = list(remote.glob("blobs/*/*"))
    held = [zlib.decompress(path.read_bytes()) for path in blobs]
    held += [zlib.decompress(p.read_bytes().partition(b"\n")[2]) for p in remote.glob("log/*")]
    assert not any(KEY.encode() in data for data in held)
    assert blobs_in(other) < len(blobs)  # It has no reply, and no old version.
    other.pseo("backup", "../whole.sqlite")
    assert blobs_in(other) == len(blobs)


def test_edits_to_other_blocks_merge_and_a_clash_keeps_both(pair):
    site, other = pair
    add_sentence(site, "From the first.")
    retitle(other, "Cold Brew Ratio, From The Second")
    site.doit()
    assert "merged" in other.doit().output
    site.doit()
    assert articles_of(site) == articles_of(other)
    assert "From the first." in text_of(site) and "From The Second" in text_of(site)

    third = clone(site, "third")
    third.doit()
    third.replace(CONTENT, "## Introduction\n", "## Introduction\n\nFrom a third.\n")
    site.replace(CONTENT, "From the first.", "First again.")
    other.replace(CONTENT, "From the first.", "Second instead.")
    retitle(other, "Cold Brew Ratio, Retitled")
    site.pseo("sync")
    assert "Two people changed" in other.pseo("sync").output
    assert "Two people changed" in third.pseo("sync").output  # Its edit settles nothing.
    for each in pair:
        assert len(status_of(each)["conflicts"]) == 1
        assert "First again." in text_of(each) and "Retitled" in text_of(each)
    kept = re.search(r"version (\d+)", site.pseo("status", "--status", "conflict").stdout)[1]
    site.pseo("history", SLUG, "--restore", kept)
    assert not status_of(other)["conflicts"]
    assert "Second instead." in text_of(other) and "Retitled" in text_of(other)
    assert site.standin.requests == []


def test_without_the_remote_editing_goes_on_and_spending_and_publishing_wait(pair):
    site, other = pair
    reconnect = cut_off(other)
    add_sentence(other, "On a train.")
    assert "kept here" in other.doit().stderr
    other.pseo("approve", SLUG, "--by", "editor")
    assert "cannot be used" in other.pseo("publish", SLUG, "--to", "live", "-y", status=2).stderr
    for each in pair:
        each.keywords("cold brew ratio", "second topic")
    assert other.bought(status=1) == [] and "--offline" in other.last.stdout
    assert other.bought("pseo", "build", "--offline") == ["review", "write"]
    offline = site.standin.billed_micro_usd
    assert site.bought() == ["review", "write"]
    billed = offline + site.standin.billed_micro_usd + site.article()["cost_micro_usd"]
    first = site.article("second-topic")
    reconnect()
    assert other.bought() == [] and site.bought() == []
    assert articles_of(other) == articles_of(site) and other.article("second-topic") == first
    assert status_of(site)["approval"]["valid"] and "On a train." in text_of(site)
    for each in pair:
        assert each.json("costs")["total"]["settled_micro_usd"] == billed


def test_builds_divide_the_work_and_one_takes_over_from_a_killed_one(site):
    share(site, lease_seconds=1)
    slugs = site.many_keywords(6)
    other, resume = clone(site, "other"), threading.Event()
    site.env[CLOCK_AHEAD], other.env[CLOCK_AHEAD] = "-3600", "3600"
    site.standin.intercept = lambda request, answer: (
        (len(site.standin.requests) > 2 or resume.wait(60)) and answer()
    )
    doomed = site.start("pseo", "build", "-j", "2")
    eventually(lambda: len(site.standin.requests) == 2)
    survivor = other.start("doit")
    eventually(lambda: "Waiting for 2 articles" in survivor.output)
    time.sleep(1.5)  # Longer than a lease, which its holder renews.
    assert len(articles_of(other)) == 4 and len(site.standin.requests) == 2 + 2 * 4
    doomed.wait(0)
    assert survivor.wait().returncode == 0 and sorted(articles_of(other)) == slugs
    assert len(site.standin.requests) == 2 * 6 + 2
    assert site.bought() == [] and articles_of(site) == articles_of(other)
    total = site.json("costs")["total"]
    assert (total["calls"], total["unknown_calls"]) == (14, 2)
    resume.set()


def test_a_machine_that_has_lost_its_lease_buys_no_more(site):
    share(site, lease_seconds=1)
    other, resume = clone(site, "other"), threading.Event()
    site.standin.intercept = lambda request, answer: (
        (site.standin.requests[1:] or resume.wait(60)) and answer()
    )
    sleeper = site.start("doit")
    eventually(lambda: site.standin.requests)
    with FileLock(site.root / ".pseo/sync.lock"):  # As if its lid were shut.
        other.doit()
    resume.set()
    assert sleeper.wait().returncode == 0 and articles_of(site) == articles_of(other)
    assert site.standin.kinds() == ["review", "write", "write"]
    assert other.json("costs")["total"]["settled_micro_usd"] == site.standin.billed_micro_usd


def test_a_checkout_that_is_behind_changes_nothing_and_one_that_is_ahead_does(pair):
    site, other = pair
    for each in pair:
        each.keywords("cold brew ratio", "second topic")
    site.append("prompts/write.md", "Be brief.")
    assert site.bought() == ["review"] * 2 + ["write"] * 2
    assert other.bought(status=1) == [] and "later version of prompts/write.md" in other.last.stdout
    assert "Pull from git" in publish(other, SLUG, to="staging", status=1)[0]["message"]
    assert "Pull from git" in other.pseo("plan").stdout
    assert "Nothing to do" in site.doit().stdout and articles_of(site) == articles_of(other)
    other.write("prompts/write.md", site.read("prompts/write.md") + " Be kind.")
    assert other.bought("pseo", "build", SLUG) == ["review", "write"]
    assert "just changed on another machine" in site.pseo("approve", SLUG, status=1).output
    assert site.article() == other.article()
    assert site.bought("pseo", "build", "--rewrite") == []


def test_old_facts_in_a_checkout_drop_no_proposal_and_publish_nothing_outdated(site, remote):
    site.configure(publish={"live": {"kind": "static"}})
    site.keywords("cold brew ratio", "second topic")
    site.write("prompts/facts.md", "- Our brewer costs $89.\n")
    site.doit()
    add_sentence(site, "Our brewer costs $89.")
    site.pseo("approve", SLUG, "second-topic")
    other = clone(site, "other")
    site.replace("prompts/facts.md", "$89", "$99")
    site.doit()
    assert [r["action"] for r in publish(other, SLUG, "second-topic", status=1)] == [
        "refused",
        "created",
    ]
    assert other.bought(status=1) == [] and "$99" in site.pseo("proposals").stdout


def test_a_batch_is_collected_by_another_machine(site):
    share(site)
    site.many_keywords(2)
    batches = BatchApi(site)
    site.pseo("build", "--batch", "--no-wait")
    other = clone(site, "other")
    other.pseo("build", "--batch")
    site.doit()
    assert articles_of(site) == articles_of(other) and len(articles_of(site)) == 2
    assert site.json("costs")["total"]["calls"] == 4 == len(batches.lines)


def test_a_take_down_stays_down_on_a_clone_with_a_site_folder_of_its_own(site, remote):
    site.keywords("cold brew ratio", "second topic")
    site.configure(publish={"live": {"kind": "static"}})
    site.doit()
    site.pseo("approve", SLUG, "second-topic", "--by", "editor")
    publish(site, "--status", "approved")
    other = clone(site, "other")
    take_down(other, SLUG)
    page = f"site/live/{SLUG}/index.html"
    assert (site.root / page).exists()
    assert "another machine" in publish(site, SLUG, status=1)[0]["message"]
    assert [each["slug"] for each in publish(site, "--status", "approved")] == ["second-topic"]
    for each in (site, other):
        assert not (each.root / page).exists() and SLUG not in each.read("site/live/sitemap.xml")
    assert publish(site, SLUG, "--force")[0]["action"] == "created"


def test_an_edit_follows_an_article_that_another_machine_has_renamed(pair):
    site, other = pair
    add_sentence(other, "Unseen.")
    site.pseo("rename", SLUG, "new-name", "--yes")
    other.write("keywords.csv", site.read("keywords.csv"))
    assert other.bought() == [] and site.bought() == []
    assert "Unseen." in text_of(site, "new-name") and articles_of(site) == articles_of(other)
    assert site.json("costs") == other.json("costs")


def test_damage_in_the_remote_is_named_and_loses_nothing_here(pair, remote):
    site, other = pair
    add_sentence(site, "Theirs.")
    site.doit()
    retitle(other, "Cold Brew Ratio, Ours")
    newest = max(remote.glob("log/*"))
    sound = newest.read_bytes()
    for damaged, words in [(sound[:-1], "damaged"), (b"pseo 2" + sound[6:], "newer pseo")]:
        newest.write_bytes(damaged)
        assert words in other.pseo("sync", status=2).stderr and "Ours" in text_of(other)
    newest.write_bytes(sound[:-1])
    site.pseo("sync", "--resend")  # Its snapshot leads past the damage.
    other.doit()
    assert "Theirs." in text_of(other) and "Ours" in text_of(other)

    blob = other.result("article")["output_digests"]["article.json"]
    (remote / "blobs" / blob[:2] / blob[2:]).write_bytes(zlib.compress(b"{}"))
    third = clone(site, "third")
    assert third.bought(status=1) == [] and f"{blob[2:]} is missing or damaged" in third.last.stdout

    shutil.rmtree(remote)
    remote.mkdir()
    assert "lacks changes" in other.pseo("sync", status=2).stderr
    other.pseo("sync", "--resend")
    site.pseo("sync", "--resend")
    fourth = clone(site, "fourth")
    assert fourth.bought() == [] and articles_of(fourth) == articles_of(other)


def test_a_remote_that_is_another_sites_or_is_empty_is_never_bought_over(pair):
    site, _ = pair
    stranger = clone(site, "stranger")
    stranger.write(".pseo-id", "another")
    assert "another site" in stranger.pseo("sync", status=2).stderr
    typo = clone(site, "typo")
    typo.configure(remote={"url": "../remot"})
    assert typo.bought(status=2) == [] and "Check `remote.url`" in typo.last.stderr
    assert not (site.root.parent / "remot").exists()
    typo.configure(remote={"url": "s3://key:secret@bucket/prefix"})
    assert "secret" not in (said := typo.doit(status=2).stderr) and "no key in it" in said


def test_a_store_that_is_lost_or_restored_catches_up_and_undoes_nothing(pair):
    site, other = pair
    add_sentence(site, "One.")
    site.pseo("backup", "../backup.sqlite")
    site.doit()
    other.doit()
    other.replace(CONTENT, "One.", "Two.")
    release(other)
    for lose in (
        lambda: site.pseo("restore", "../backup.sqlite"),
        lambda: shutil.rmtree(site.root / ".pseo"),
    ):
        lose()
        assert site.bought() == [] and "Two." in text_of(site) and "One." not in text_of(site)
        assert status_of(site)["place"] == "live" and not status_of(site)["conflicts"]
        assert site.json("costs") == other.json("costs")


def test_gc_frees_only_what_nothing_needs(built):
    built.write("linkbank/a.csv", "url,title,anchors\nhttps://example.com/a/,Gear,paper filter\n")
    built.doit()
    add_sentence(built, "Mine.")
    built.doit()
    history, costs = built.json("history", SLUG), built.json("costs", "--calls")
    assert "To remove:" in built.pseo("gc", "--dry-run").stdout
    assert "superseded results" in built.pseo("gc", status=2).stdout
    built.pseo("gc", "--yes")
    assert "Nothing to remove" in built.pseo("gc").stdout
    assert (built.json("history", SLUG), built.json("costs", "--calls")) == (history, costs)
    assert "Mine." in built.pseo("history", SLUG, "--diff", "3").stdout
    built.pseo("reset", SLUG)
    built.doit("clean")
    assert built.bought() == [] and "Mine." not in text_of(built)
