"""In Chromium: what appears only when something is amiss, or slow."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from steps.build.planning import open_cache
from steps.editorial.proposals import propose
from steps.workspace import Workspace
from steps.workspace.revisions import Revisions
from tests.real.browser import press, publish_from_its_page
from tests.releasing import CONTENT, OLD_POST, add_sentence
from tests.site import SLUG

pytestmark = pytest.mark.real


def test_an_edit_that_is_not_clean_is_accepted_anyway(site, page):
    site.doit()
    add_sentence(site, "The kit is blue.")
    workspace = Workspace(site.root)
    with closing(store := workspace.store):
        propose(
            open_cache(workspace), SLUG, "note", "Recolour.", {"The kit is blue.": "It is red."}
        )
        revisions = Revisions.of(store, SLUG)
        revisions.waiting[0].edits[0].problems = ["No source says so."]
        revisions.save(store, SLUG)
    page.evaluate("localStorage.editor = 'The Editor'")
    page.goto("proposals")
    expect(page.get_by_role("button", name="Accept", exact=True)).to_have_count(0)
    press(page, "Accept anyway")
    expect(dialog := page.get_by_role("dialog")).to_contain_text("No source says so.")
    press(dialog, "Cancel")
    assert "is blue" in site.read(CONTENT)
    press(page, "Accept anyway")
    press(dialog, "Accept anyway")
    expect(page.get_by_text("No proposal is waiting")).to_be_visible()
    assert "It is red." in site.read(CONTENT) and "is blue" not in site.read(CONTENT)


def test_a_release_that_left_the_site_unfinished_is_tried_again(site, page):
    site.configure(publish={"live": {"kind": "static"}})
    site.doit()
    site.pseo("approve", SLUG)
    in_the_way = site.write("site/live/sitemap.xml", "Somebody else's")
    page.goto(f"articles/{SLUG}")
    publish_from_its_page(page)
    page.get_by_role("link", name="See the result").click()
    expect(problem := page.locator("main .notice.failure")).to_contain_text("not written by pseo")
    in_the_way.unlink()
    press(problem, "Try again")
    expect(page.locator(".results .badge")).to_have_text("Unchanged")
    expect(problem).to_have_count(0)
    assert SLUG in in_the_way.read_text()


def test_an_adopted_markdown_post_is_compared_with_its_file(site, page):
    site.write(post := "blog/kettles/index.md", OLD_POST)
    site.configure(publish={"live": {"kind": "markdown", "path": "blog"}})
    site.pseo("adopt", "--from", "live", "kettles")
    page.goto("articles/kettles")
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_text("Nobody has changed it on live")).to_be_visible()
    site.replace(post, "Rinse it", "Wash it")
    page.reload()
    expect(page.locator(".redline ins")).to_have_text("Wash")
    press(page, "Take theirs")
    expect(page.locator("article")).to_contain_text("Wash it")
    assert "Wash it" in site.read("cache/kettles/article-content.md")


def test_a_slow_answer_says_that_it_is_coming(site, page):
    held = []
    page.route("**/site/facts/price", lambda route: held.append(route))
    page.goto("site/facts")
    page.locator("textarea").fill("A tune-up costs $89.")
    page.locator("[data-previewed] button").click()
    expect(toast := page.locator("[data-toast]")).to_contain_text("Still working (")
    held[0].continue_()
    expect(page.locator("[data-previewed]")).to_contain_text("A tune-up costs $89.")
    expect(toast).to_be_hidden()
