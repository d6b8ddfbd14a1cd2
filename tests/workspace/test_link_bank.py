import gzip

import pytest

from steps.base.errors import InputError
from steps.content.model import BankPage
from steps.editorial.imports.anchors import bank_pages
from steps.editorial.imports.bank_import import import_links
from steps.editorial.imports.site_pages import SitePage
from steps.editorial.imports.sitemap_text import parse_sitemap
from steps.settings.site import Site
from steps.workspace import Workspace
from steps.workspace.linkbank import bank_files, read_bank
from tests.standin.server import Response
from tests.standin.website import Website


@pytest.fixture
def web(desk):
    """Serves `web.pages`, which maps a path to a body or a whole Response."""

    def answer(request):
        found = web.pages.get(request.path, Response(status=404))
        return found if isinstance(found, Response) else Response(found)

    with Website() as web:
        web.pages, web.routes["/"] = {}, answer
        host = web.url.removeprefix("http://")
        desk.write("pseo.toml", f'[site]\nurl = "{web.url}"\n[fetch]\nallow_hosts = ["{host}"]')
        yield web


def sitemap(web, paths, root="urlset", entry="url"):
    image = '<i:image xmlns:i="urn:images"><i:loc>/a.png</i:loc></i:image>'
    entries = "".join(f"<{entry}><loc> {web.url}{p} </loc>{image}</{entry}>" for p in paths)
    namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return f'\n<?xml version="1.0"?><{root} xmlns="{namespace}">{entries}</{root}>'


def page(title, head="", h1=""):
    return f"<html><head><title>{title}</title>{head}</head><body><h1>{h1}</h1></body></html>"


def test_the_bank_is_every_file_with_each_page_once(desk):
    desk.write("linkbank/a.csv", "\ufeffURL;Title;Anchors;Pillar\r\n/tea;Thé, vert;a | b;p\r\n;;;")
    desk.write("linkbank/b.CSV", "url,title,anchors\n/tea/,Other,b|c\nhttps://a.example/a b,,pot")
    for stray in ("~$a.csv", "._a.csv", "notes.txt"):
        desk.write(f"linkbank/{stray}", b"\xff")
    assert [path.name for path in bank_files(desk.root)] == ["a.csv", "b.CSV"]
    assert read_bank(desk.root) == [
        BankPage("/tea", "Thé, vert", ("a", "b", "c"), "p"),
        BankPage("https://a.example/a%20b", "pot", ("pot",)),
    ]


@pytest.mark.parametrize(
    "url", ["javascript:x()", "//a.example", "/\\a.example", "tea", "https://", "/a<b", ""]
)
def test_only_web_addresses_are_in_the_bank(desk, url):
    desk.write("linkbank/a.csv", f"url,title\n{url},Tea\n")
    with pytest.raises(InputError, match=r"linkbank/a.csv:2: url.* is not a page's address"):
        read_bank(desk.root)


def test_a_crawl_gives_its_indexable_html_pages(desk):
    desk.run("links", "import", desk.exports / "screaming-frog-internal-all.csv")
    guides = "https://site.example/guides"
    assert [(page.url, page.title, page.anchors) for page in read_bank(desk.root)] == [
        (f"{guides}/moka-pot", "Moka Pot Guide", ("Moka pot guide", "Moka pot")),
        (f"{guides}/water-filters", "Water Filters", ("Water filters",)),
    ]


@pytest.mark.parametrize(
    ("title", "anchors"),
    [
        ("Acme | Cold Brew Ratio: What Works", ("Cold Brew Ratio",)),
        ("10 Best Burr Grinders (2026) – Acme", ("10 Best Burr Grinders", "Best Burr Grinders")),
        (
            "The Ultimate Guide to Milk Frothing",
            ("Ultimate Guide to Milk Frothing", "Milk Frothing"),
        ),
        ("Read More", ()),
        ("Home", ()),
    ],
)
def test_anchors_describe_the_page(title, anchors):
    [proposed] = bank_pages([SitePage("/a", title)], Site(name="Acme"))
    assert proposed.anchors == anchors
    assert "Acme" not in proposed.title


def test_what_all_pages_share_is_no_anchor_and_no_title():
    pages = [SitePage(f"/{n}", f"Tea {n} - Leaf Shop", "Fine Leaf Teas") for n in range(2)]
    assert bank_pages(pages, Site())[0] == BankPage("/0", "Tea 0", ("Tea 0",))


def test_a_site_is_read_through_its_index_politely_and_once(desk, web):
    paths = ["/tea", "/moved", "/private", "/hidden", "/copy", "/gone", "/wall", "/bare", "/tea"]
    web.pages |= {
        "/robots.txt": f"User-agent: *\nDisallow: /private\nSitemap: {web.url}/index.xml",
        "/index.xml": sitemap(
            web, ["/a.xml.gz", "/index.xml", "/b.txt"], "sitemapindex", "sitemap"
        ),
        "/a.xml.gz": gzip.compress(sitemap(web, paths).encode()),
        "/b.txt": f"{web.url}/sum\n",
        "/tea": page("Green Tea &amp; Milk", h1="Brewing<br>green <b>tea</b>"),
        "/moved": Response("", 301, {"Location": "/pot"}),
        "/pot": page("Moka Pot", '<link rel="canonical" href="/pot/">'),
        "/hidden": page("Hidden", '<meta name="Robots" content="NOINDEX, follow">'),
        "/copy": page("Copy", '<link rel="canonical" href="/tea">'),
        "/wall": page("Just a moment..."),
        "/bare": page(""),
        "/sum": page("=SUM(A1)"),
    }
    report = desk.json("links", "import", web.url)
    assert read_bank(desk.root)[:2] == [
        BankPage(f"{web.url}/tea", "Green Tea & Milk", ("Green Tea & Milk", "Brewing green tea")),
        BankPage(f"{web.url}/pot", "Moka Pot", ("Moka Pot",)),
    ]
    assert "'=SUM(A1)" in (desk.root / "linkbank/imported.csv").read_text()
    assert {url.removeprefix(web.url): why for url, why in report["skipped"].items()} == {
        "/private": "robots.txt forbids it",
        "/hidden": "not indexable",
        "/copy": "its canonical address is another page",
        "/gone": "HTTP 404 Not Found",
        "/wall": "a block page",
        "/bare": "no title",
    }
    assert desk.json("links", "import", web.url)["added"] == []
    assert (web.paths.count("/tea"), web.paths.count("/private")) == (1, 0)


def test_known_pages_are_read_once_and_their_links_tell_the_true_orphans(desk, web):
    def post(title, text, language="en"):
        menu = '<nav><a href="/about">About</a></nav>'
        filler = "<p>We have tried this at home for years, and it is still what we do each day.</p>"
        body = f"{menu}<main><h1>{title}</h1><p>{text}</p>{filler}</main>"
        return f'<html lang="{language}"><title>{title}</title><body>{body}</body></html>'

    web.pages |= {
        "/kettle": post("The chalk problem", "Limescale builds up in hard water."),
        "/old": Response("", 301, {"Location": "/kettle"}),
        "/tea": post("Green tea", 'First <a href="old#top"><b>descale a kettle</b></a> for tea.'),
        "/milk": post("Warm milk", "Remember to descale a kettle. Then add green tea."),
        "/tee": post("Grüner Tee", "Auf Englisch sagt man green tea.", "de"),
        "/about": post("About", 'We like <a href="https://x.test/">green tea</a> very much.'),
    }
    web.pages["/sitemap.xml"] = sitemap(web, ["/old", "/tea", "/milk", "/tee", "/about"])
    desk.write("keywords.csv", "keyword\n")
    desk.write("linkbank/imported.csv", old := "url,title,anchors\n/tea,Green tea,Green tea\n")
    assert desk.json("links", "report")["unread_pages"] == 1
    assert desk.json("links", "import", web.url)["texts"] == 5
    assert (desk.root / "linkbank/imported.csv").read_text("utf-8-sig").startswith(old)

    def paths(pages, *names):
        return [[page[name].removeprefix(web.url) for name in names] for page in pages]

    report = desk.json("links", "report")
    assert paths(report["orphans"], "url") == [["/tea"], ["/milk"], ["/tee"]]
    assert paths(report["only_in_navigation"], "url") == [["/about"]]
    assert paths(desk.json("links", "suggest")["suggestions"], "page", "anchor", "target") == [
        ["/milk", "descale a kettle", "/kettle"],
        ["/milk", "green tea", "/tea"],
    ]
    desk.run("links", "import", web.url)
    assert web.paths.count("/tea") == 1
    desk.run("links", "import", web.url, "--refresh")
    assert web.paths.count("/tea") == 2


def test_a_second_run_fetches_only_what_failed(desk, web):
    web.pages |= {
        "/sitemap.xml": sitemap(web, ["/a", "/b"]),
        "/a": page("A"),
        "/b": Response(status=503),
    }
    assert "again" in desk.run("links", "import", web.url, status=1)
    web.pages["/b"] = page("B")
    assert desk.json("links", "import", web.url)["added"] == [f"{web.url}/b"]
    assert web.paths.count("/a") == 1


def test_an_interrupted_import_keeps_what_it_fetched(desk, web, monkeypatch):
    def interrupt(name, items):
        yield items[0]
        raise KeyboardInterrupt

    monkeypatch.setattr("steps.editorial.imports.bank_import.counted", interrupt)
    web.pages |= {"/sitemap.xml": sitemap(web, ["/a", "/b"]), "/a": page("A"), "/b": page("B")}
    with pytest.raises(KeyboardInterrupt):
        import_links(Workspace(desk.root), web.url)
    assert [page.title for page in read_bank(desk.root)] == ["A"]


def test_a_site_that_keeps_refusing_is_left_alone(desk, web):
    web.pages |= {f"/{number}": Response(status=429) for number in range(400)}
    file = desk.write("map.xml", sitemap(web, list(web.pages)))
    assert desk.json("links", "import", file, status=1)["not_tried"] == 375
    assert len(web.paths) < 400


def test_a_table_keeps_its_own_anchors_and_the_banks(desk, web):
    web.pages["/c"] = page("Fetched Title")
    desk.write("linkbank/mine.csv", "url,title\n/a,Mine\n")
    rows = f"{web.url}/a/,Theirs,\n/b,Tea,my words\n/c,,\n/tag/d,Tag,\nmailto:x,Mail,\n"
    file = desk.write("in.csv", f"Where,Title,Anchors\n{rows}")
    assert "--column" in desk.run("links", "import", file, status=2)
    desk.run("links", "import", file, "--column", "url=Where", "--exclude", "/tag/")
    assert read_bank(desk.root) == [
        BankPage("/b", "Tea", ("my words",)),
        BankPage("/c", "Fetched Title", ("Fetched Title",)),
        BankPage("/a", "Mine"),
    ]


def test_a_private_address_must_be_allowed(desk, web):
    desk.write("pseo.toml", "")
    assert "allow_hosts" in desk.run("links", "import", f"{web.url}/sitemap.xml", status=2)
    assert web.paths == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE u [<!ENTITY a "b">]><urlset>&a;</urlset>', "declares entities"),
        ("<urlset><url>", "lists no pages"),
        ("<urlset>" + "<!--<url><loc " * 1000, "lists no pages"),
        ("<html></html>", "not a sitemap"),
        ("<urlset/>", "lists no pages"),
        (b"\x1f\x8b cut short", "damaged gzip"),
        (gzip.compress(b" " * 2000, mtime=0), "unpacks to more than"),
    ],
)
def test_a_bad_sitemap_says_why(desk, monkeypatch, content, message):
    monkeypatch.setattr("steps.editorial.imports.sitemap.MAX_BYTES", 1000)
    assert message in desk.run("links", "import", desk.write("map", content), status=2)
    assert bank_files(desk.root) == []


TWO = "<url><loc>{0}/moka-pot</loc></url><url><loc>{0}/burr-grinder</loc></url>"
WHOLE = f"<urlset>{TWO}</urlset>"


def imported(desk, web, start, pages, status=0):
    web.pages |= {path: text.format(web.url) for path, text in pages.items()}
    web.pages |= {path: page(path.strip("/")) for path in ("/moka-pot", "/burr-grinder")}
    report = desk.json("links", "import", web.url + start, status=status)
    return [url.removeprefix(web.url) for url in report["added"]]


@pytest.mark.parametrize(
    "text",
    [
        f"<urlset>{TWO}<url><loc>{{0}}/salt-&-pepper</loc></url></urlset>",
        f"<urlset>{TWO}<url><loc>{{0}}/caf&eacute;</loc></url></urlset>",
        f'\ufeff\n<?xml version="1.0"?>{WHOLE}',
        f"{WHOLE}<script>var a = 1</script>",
        f"<urlset><urlset >{TWO}</urlset></urlset>",
        f"<br />\n<b>Notice</b>: Undefined index<br />{WHOLE}",
        f"Warning: headers already sent\n{WHOLE}",
        WHOLE.replace("<loc>", '<xhtml:link href="/de"/><image:loc>/a.png</image:loc><loc>'),
        WHOLE.replace("<", "<s:").replace("<s:/", "</s:"),
        WHOLE.replace("{0}", "").replace("<loc>", "<loc><![CDATA[").replace("</loc>", "]]></loc>"),
        "<rss><link>{0}/</link><item><link>{0}/moka-pot</link></item>"
        "<item><link>{0}/burr-grinder</link></item></rss>",
        '<feed><entry><link rel="edit" href="/1"/><link href="{0}/moka-pot"/></entry>'
        '<entry><link rel="alternate" href="/burr-grinder"/></entry></feed>',
    ],
)
def test_one_flaw_does_not_lose_a_sitemap(desk, web, text):
    assert imported(desk, web, "/a.xml", {"/a.xml": text}) == ["/moka-pot", "/burr-grinder"]


def test_an_address_is_unescaped_only_where_it_was_escaped():
    text = "<urlset><url><loc>/caf&eacute;?a=1&amp;b=2&copy=3</loc></url></urlset>"
    assert parse_sitemap(text.encode(), "a.xml").pages == ["/café?a=1&b=2&copy=3"]


def test_a_sitemap_that_is_cut_short_gives_its_whole_addresses_and_says_so(desk, web):
    cut = f"<urlset>{TWO}<url><loc>{{0}}/ket"
    assert len(imported(desk, web, "/a.xml", {"/a.xml": cut}, status=1)) == 2
    assert "/ket" not in web.paths


@pytest.mark.parametrize(
    ("start", "pages"),
    [
        (
            "/index.xml",
            {"/index.xml": "<sitemapindex><sitemap><loc>posts.xml</loc></sitemap></sitemapindex>"},
        ),
        ("/", {"/robots.txt": "Sitemap: /posts.xml"}),
        ("/", {"/robots.txt": "Sitemap: {0}/old.xml", "/sitemap.xml": WHOLE}),
        ("/", {"/sitemap_index.xml": WHOLE}),
        ("/blog/", {"/blog/": page("Blog"), "/blog/sitemap.xml": WHOLE}),
    ],
)
def test_a_sites_sitemap_is_found(desk, web, start, pages):
    found = imported(desk, web, start, {"/posts.xml": WHOLE} | pages)
    assert found == ["/moka-pot", "/burr-grinder"]


def test_a_site_in_a_folder_takes_its_own_pages_from_the_hosts_sitemap(desk, web):
    pages = {"/blog": page("Blog"), "/blog/tea": page("Tea")}
    pages["/sitemap.xml"] = sitemap(web, ["/moka-pot", "/blog/tea"])
    assert imported(desk, web, "/blog", pages) == ["/blog/tea"]


def test_a_page_whose_canonical_address_is_its_index_file_is_added(desk, web):
    about = page("About our roastery", '<link rel="canonical" href="index.html">')
    pages = {"/sitemap.xml": sitemap(web, ["/about/"]), "/about/": about}
    assert imported(desk, web, "/sitemap.xml", pages) == ["/about/"]
