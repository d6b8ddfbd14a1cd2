"""The static and Markdown targets."""

import json
import shutil
from contextlib import closing
from dataclasses import replace
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from steps.build.selection import Selection
from steps.content.markdown import EXTENSIONS, parser
from steps.publishing import release as releasing
from steps.publishing.targets import static_pages
from steps.publishing.targets.folder import Disk
from steps.publishing.targets.markdown_files import inert_body
from steps.publishing.targets.static_pages import SiteMap
from steps.workspace import Workspace
from steps.workspace.releases.post import Post
from steps.workspace.releases.posts import posts_of, save_post
from tests.releasing import (
    AWKWARD,
    add_sentence,
    make_awkward,
    publish,
    release,
    status_of,
    unpublish,
)
from tests.site import SLUG

OTHER = "descaling-powder"
PAGE = f"site/live/{SLUG}/index.html"


@pytest.fixture
def pair(site):
    """Two approved articles, of which the first mentions the second."""
    site.keywords(
        {"keyword": "cold brew ratio", "pillar": "Brewing", "cluster": "Cold brew"},
        {"keyword": "descaling powder", "pillar": "Care & <b>cleaning</b>"},
    )
    site.configure(publish={"live": {"kind": "static"}})
    site.doit()
    add_sentence(site, "Keep some descaling powder at hand.")
    site.pseo("approve", "--yes")
    return site


def page(site, path=PAGE):
    return LexborHTMLParser(site.read(path))


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_no_broken_link(folder):
    for path in folder.rglob("*.html"):
        for node in LexborHTMLParser(path.read_text("utf-8")).css("[href], [src]"):
            url = urlsplit(node.attributes.get("href") or node.attributes["src"])
            base = folder if url.netloc else path.parent
            target = base / unquote(url.path).lstrip("/") if url.path else path
            assert target.is_file() or (target / "index.html").is_file(), (path, url)


def test_a_site_launches_linked_and_listed(pair):
    pair.write("pages/about.md", "# About us\n\nHello.\n")
    pair.write("pages/.env", "SECRET=1")
    publish(pair)
    url, folder = f"https://example.com/{SLUG}/", pair.root / "site/live"
    assert page(pair).css_first(".prose a").attributes["href"] == f"https://example.com/{OTHER}/"
    assert page(pair).css_first("[rel=canonical]").attributes["href"] == url
    assert not page(pair).css("[name=robots]") and not (folder / ".env").exists()
    assert SLUG in pair.read("site/live/topics/brewing/cold-brew/index.html")
    listed = {node.text for node in ElementTree.parse(folder / "sitemap.xml").iterfind(".//{*}loc")}
    assert listed >= {url, "https://example.com/about/", "https://example.com/topics/brewing/"}
    brewing = json.loads(pair.read("library.json"))["environments"]["live"]["pillars"][0]
    assert (brewing["name"], brewing["clusters"][0]["articles"][0]["url"]) == ("Brewing", url)
    assert_no_broken_link(folder)
    assert not status_of(pair)["published"]["live"]["behind"]

    before = files(folder)
    assert {result["action"] for result in publish(pair)} == {"unchanged"}
    shutil.rmtree(folder)
    publish(pair, OTHER)
    assert files(folder) == before


def test_staging_is_noindex_and_stays_out_of_the_bank(pair):
    pair.write("pages/legal.html", "<!doctype html><head><title>Legal</title></head><header>")
    publish(pair, to="staging")
    folder = pair.root / "site/staging"
    for path in folder.rglob("*.html"):
        assert page(pair, path).css_first("head [name=robots]").attributes["content"] == "noindex"
    assert OTHER in page(pair, folder / SLUG / "index.html").css_first(".related").html
    assert_no_broken_link(folder)
    pair.doit()
    assert pair.article()["internal_links"] == []


def test_an_older_article_gains_and_loses_a_link_for_nothing(pair):
    publish(pair, SLUG)
    assert [result["slug"] for result in publish(pair, "--status", "ready")] == [OTHER]
    assert pair.bought() == []
    assert [result["slug"] for result in publish(pair, "--status", "behind")] == [SLUG]
    assert page(pair).css(".prose a")

    pair.keywords({"keyword": "cold brew ratio", "pillar": "Brewing", "cluster": "Cold brew"})
    pair.pseo("unpublish", OTHER, "--from", "live", "--yes")
    publish(pair, SLUG)
    assert not any(OTHER.encode() in data for data in files(pair.root / "site/live").values())
    assert not (pair.root / "site/live" / OTHER).exists()


def test_a_published_url_never_changes_by_itself(pair):
    url = publish(pair, SLUG)[0]["url"]
    pair.configure(publish={"live": {"pattern": "/{pillar}/{cluster}/{slug}.html"}})
    urls = [result["url"] for result in publish(pair)]
    assert urls[0] == url and urls[1].endswith(f"cleaning-b/{OTHER}.html")
    assert_no_broken_link(pair.root / "site/live")


def test_files_of_others_and_edits_are_kept(pair):
    theirs = pair.write(f"site/live/{OTHER}/index.html", "Theirs.")
    sent, refused = publish(pair, "--force", status=1)
    assert sent["action"] == "created" and "not written by pseo" in refused["message"]
    theirs.unlink()
    pair.append(PAGE, "An edit.")
    assert "was edited" in publish(pair, OTHER, "--force")[0]["notes"][0]
    unpublish(pair, status=1)
    assert pair.read(PAGE).endswith("An edit.")
    publish(pair, SLUG, "--force")
    assert "An edit" not in pair.read(PAGE)


def test_a_sitemap_that_cannot_be_written_fails_the_release(pair):
    theirs = pair.write("site/live/sitemap.xml", "Theirs.")
    reply = pair.json("publish", "--to", "live", "--yes", status=1)
    assert "sitemap.xml" in reply["problems"][0] and reply["articles"][0]["action"] == "created"
    theirs.unlink()
    publish(pair, SLUG)
    assert OTHER in theirs.read_text()


def test_a_site_too_large_for_one_sitemap_gets_an_index(pair, monkeypatch):
    def listed(name):
        nodes = ElementTree.parse(pair.root / "site/live" / name).iterfind(".//{*}loc")
        return [node.text.removeprefix("https://example.com/") for node in nodes]

    publish(pair)
    whole, workspace = listed("sitemap.xml"), Workspace(pair.root)
    monkeypatch.setattr(static_pages, "IN_SITEMAP", 4)
    with closing(workspace.store):
        assert releasing.publish(workspace, Selection(), "live").ok
    assert listed("sitemap.xml") == ["sitemap-1.xml", "sitemap-2.xml"]
    assert listed("sitemap-1.xml") + listed("sitemap-2.xml") == whole


def test_one_more_article_leaves_the_site_as_a_full_publish_does(pair, monkeypatch):
    monkeypatch.setattr(static_pages, "PER_PAGE", 1)
    workspace, folder = Workspace(pair.root), pair.root / "site"
    with closing(workspace.store):
        for env in ("live", "staging"):
            for slug in (OTHER, SLUG):
                assert releasing.publish(workspace, Selection((slug,)), env).ok
        one_by_one = files(folder)
        for path, data in one_by_one.items():  # As a checkout on another machine leaves them.
            path.write_bytes(data)
        assert releasing.publish(workspace, Selection((SLUG,)), "live").ok
        with monkeypatch.context() as patched:
            patched.delattr(Disk, "read")  # Their new times are known, so none is read again.
            assert releasing.publish(workspace, Selection((SLUG,)), "live").ok
        assert files(folder) == one_by_one
        shutil.rmtree(folder)
        for env in ("live", "staging"):
            assert releasing.publish(workspace, Selection(), env).ok
    assert files(folder) == one_by_one
    lists = (folder / "live" / name for name in ("sitemap.xml", "feed.xml", "library.json"))
    assert all(SLUG in text and OTHER in text for text in (path.read_text() for path in lists))
    assert (folder / "live/page/2/index.html").exists()


def test_lastmod_moves_only_with_the_words(pair):
    def lastmod_after_a_release():
        with closing(Workspace(pair.root).store) as store:
            post = posts_of(store, SLUG)["live"]
            save_post(store, "live", replace(post, modified="2020-02-02T00:00:00+00:00"))
        pair.pseo("approve", SLUG)
        assert publish(pair)[0]["action"] == "updated"
        return "2020-02-02" not in pair.read("site/live/sitemap.xml")

    publish(pair, SLUG)
    assert not lastmod_after_a_release()  # It gains a link.
    pair.replace("keywords.csv", "Brewing", "Making")
    assert not lastmod_after_a_release()
    add_sentence(pair, "New words.")
    assert lastmod_after_a_release()


def test_drafts_backups_and_comments_in_pages_stay_off_the_live_site(pair):
    for name in ("a.md~", "#a.md#", "a.md.bak", "a.md.orig", "a - Copy.md", "_drafts/a.md"):
        pair.write(f"pages/{name}", "# SECRET\n")
    pair.write("pages/launch.md", "\ufeff---\r\nDraft: True # for now\r\n---\r\n# SECRET\r\n")
    pair.write("pages/later.markdown", "---\npublished: false\n---\n# SECRET\n")
    pair.write(
        "pages/about.md", "---\ndraft: false\n---\n# Us <!-- SECRET -->\n\nHi <!-- SECRET -->"
    )
    publish(pair)
    assert not any(b"SECRET" in data for data in files(pair.root / "site/live").values())
    assert page(pair, "site/live/about/index.html").css_first("h1").text() == "Us"
    publish(pair, to="staging")
    assert "SECRET" in pair.read("site/staging/launch/index.html")


def test_an_image_must_be_on_the_site(pair):
    add_sentence(pair, "![A jar](/img/my%20jar.png) ![Theirs](https://cdn.example/a.png)")
    assert "/img/my jar.png would be missing" in release(pair, "--force", status=1)["message"]
    pair.write("pages/img/my jar.png", b"a picture")
    publish(pair, SLUG)
    assert (pair.root / "site/live/img/my jar.png").exists()
    pair.configure(publish={"blog": {"kind": "markdown"}})
    publish(pair, SLUG, to="blog")
    for source in ("jar.png", "/sources/notes.md"):
        add_sentence(pair, f"![A jar]({source})")
        pair.pseo("approve", SLUG)
        assert source in publish(pair, SLUG, to="blog", status=1)[0]["message"]


def test_a_nearly_identical_page_is_refused_unless_forced(site):
    site.configure(publish={"live": {"kind": "static"}})
    *copies, original = site.many_keywords(3)
    site.doit()
    for slug in copies:
        text = site.read(f"cache/{original}/article-content.md")
        site.write(f"cache/{slug}/article-content.md", f"{text}\nOnly in {slug}.\n")
    site.pseo("approve", "--yes")
    dry = publish(site, "--dry-run", status=1)
    assert [result["action"] for result in dry] == ["created", "refused", "refused"]
    publish(site, original)
    refused = publish(site, copies[1], status=1)[0]
    assert refused["duplicate_of"] == original and "--force" in refused["message"]
    publish(site, "--force")
    assert {result["action"] for result in publish(site)} == {"unchanged"}


def test_templates_can_be_replaced_and_are_escaped(pair):
    pair.write("templates/list.html", "{% if %}")
    assert "templates/list.html:1" in pair.pseo("publish", status=2).output
    pair.write("templates/list.html", "<h1>{{ name }}</h1>")
    publish(pair)
    hubs = (pair.root / "site/live/topics").glob("care*/index.html")
    assert next(hubs).read_text() == "<h1>Care &amp; &lt;b&gt;cleaning&lt;/b&gt;</h1>"


def test_awkward_text_stays_text(pair):
    make_awkward(pair)
    release(pair)
    html = page(pair)
    assert html.css_first("h1").text() == html.css_first("title").text() == AWKWARD
    for name in ("og:title", "og:description"):
        assert html.css_first(f'[property="{name}"]').attributes["content"] == AWKWARD
    [script] = html.css("script")
    assert json.loads(script.text())[0]["headline"] == AWKWARD
    assert not html.css("b") and not page(pair, "site/live/index.html").css("b, script")
    feed = ElementTree.parse(pair.root / "site/live/feed.xml")
    assert feed.findtext("{*}entry/{*}title") == AWKWARD


@pytest.mark.parametrize("flavor", ["hugo", "astro", "jekyll"])
def test_markdown_is_one_file_from_draft_to_live(built, flavor):
    table = {"kind": "markdown", "path": "blog", "flavor": flavor}
    built.configure(publish={"staging": table, "live": table})
    make_awkward(built)

    def front_matter():
        [text], [_] = (list((built.root / "blog").rglob(kind)) for kind in ("*.md", "*.webp"))
        fields = yaml.safe_load(built.read(text).split("\n---\n")[0])
        return fields["title"], fields.get("draft", not fields.get("published"))

    publish(built, to="staging")
    assert front_matter() == (AWKWARD, True)
    release(built)
    assert front_matter() == (AWKWARD, False)
    assert publish(built)[0]["action"] == "unchanged"
    assert "shares one post" in publish(built, to="staging", status=1)[0]["message"]
    unpublish(built)
    assert not files(built.root / "blog")


def test_liquid_is_shown_and_not_run():
    assert inert_body("{{ a }} {% b %}", "jekyll") == '{{ "{{" }} a }} {{ "{%" }} b %}'


PIECES = ["<b>", "</b>", "<!--", "-->", "`", "\\", "\n", "\n\n", " ", "a", "- ", "> ", "<?x", "*"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "\n```\n", "[a](<b c>)", "<https://a.b>"])))
def test_a_generator_that_allows_html_shows_what_pseo_shows(pieces):
    text, lenient = "".join(pieces), MarkdownIt("commonmark").enable(EXTENSIONS)
    assert lenient.render(inert_body(text, "astro")) == parser.render(text)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(*[st.sampled_from(["", "A", "a", "B"])] * 2), min_size=2, max_size=60))
def test_every_article_is_listed_once_and_every_hub_exists(places):
    posts = [
        Post(f"p{n}", "", "", memo={"path": f"p{n}/"}, pillar=pillar, cluster=cluster)
        for n, (pillar, cluster) in enumerate(places)
    ]
    site = SiteMap(posts)
    listings, articles = list(site.listings()), [page for _, page in site.articles()]
    home = [card.path for p in listings if not p.context["name"] for card in p.context["cards"]]
    assert sorted(home) == sorted(page.path for page in articles)
    assert {card.path for page in articles for card in page.context["related"]} == set(home)
    hubs = {link.path for page in articles for link in page.context["trail"]}
    assert hubs <= {page.path for page in listings}
