"""Publishing to a real S3 server, and to files that a real Hugo builds."""

import subprocess
import uuid

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.real.cms import Proxy
from tests.real.s3 import Bucket
from tests.releasing import (
    AWKWARD,
    PHOTO,
    add_photo,
    add_sentence,
    make_awkward,
    publish,
    release,
    unpublish,
)
from tests.site import SLUG

pytestmark = pytest.mark.real
PAGE = f"blog/{SLUG}/index.html"


@pytest.fixture
def bucket(built, s3_server):
    made = Bucket(s3_server)
    built.env |= made.env
    built.configure(publish={"live": {"kind": "static", "path": f"s3://{made.name}/blog"}})
    return made


def test_a_site_in_a_bucket(site, bucket):
    bucket.put("blog/theirs.html", "Not ours.")
    release(site)
    both = [PAGE, f"blog/covers/{SLUG}.webp"]
    assert bucket.keys(SLUG) == both
    assert [bucket.get(key)["ContentType"] for key in both] == [
        "text/html; charset=utf-8",
        "image/webp",
    ]
    assert publish(site, SLUG)[0]["action"] == "unchanged"

    add_sentence(site, "A second edition.")
    release(site)
    assert "second edition" in bucket.text(PAGE)

    bucket.put(PAGE, "Edited in the bucket.")
    assert "was edited" in publish(site, SLUG, status=1)[0]["message"]
    assert bucket.text(PAGE) == "Edited in the bucket."
    publish(site, SLUG, "--force")
    assert bucket.keys(SLUG) == both and "second edition" in bucket.text(PAGE)

    unpublish(site)
    assert bucket.keys(SLUG) == [] and SLUG not in bucket.text("blog/sitemap.xml")
    assert bucket.text("blog/theirs.html") == "Not ours."


def test_a_crash_after_an_upload_is_safe_to_repeat(site, bucket, s3_server):
    proxy = Proxy(s3_server["AWS_ENDPOINT_URL"], keep_host=True)
    site.configure(publish={"live": {"endpoint_url": proxy.url}})
    site.pseo("approve", SLUG)
    proxy.lose_reply(PAGE, then=lambda: command.process.kill())
    command = site.start("pseo", "publish", SLUG, "--to", "live", "--yes")
    assert command.wait().returncode < 0
    assert bucket.keys(PAGE)
    assert publish(site, SLUG)[0]["notes"] == []
    assert len(bucket.keys(SLUG)) == 2 and SLUG in bucket.text("blog/sitemap.xml")
    proxy.close()


def test_wrong_credentials_are_explained(site, bucket):
    site.env["AWS_SECRET_ACCESS_KEY"] = "wrong"
    assert "AWS credentials" in release(site, status=1)["message"]
    assert bucket.keys() == []


@pytest.fixture
def hugo(built, hugo_server):
    built.write("hugo/hugo.toml", 'baseURL = "https://example.com/"\n')
    built.write(
        "hugo/layouts/_default/single.html",
        '<h1>{{ .Title }}</h1><meta name="description" content="{{ .Description }}">'
        '<link href="{{ .Permalink }}"><main>{{ .Content }}</main>'
        '<img src="{{ (.Resources.Get (index .Params.images 0)).RelPermalink }}">',
    )
    table = {"kind": "markdown", "path": "hugo/content/posts"}
    built.configure(publish={"staging": table, "live": table})

    def build():
        """The articles' pages and images, by path."""
        public = built.root / uuid.uuid4().hex
        command = [hugo_server["HUGO"], "--source", built.root / "hugo", "--destination", public]
        subprocess.run(command, check=True)
        files = (path for path in public.glob("posts/*/*") if path.suffix not in ("", ".xml"))
        return {path.relative_to(public).as_posix(): path.read_bytes() for path in files}

    return build


def test_hugo_builds_what_is_live_and_only_that(site, hugo):
    page, cover = f"posts/{SLUG}/index.html", f"posts/{SLUG}/cover.webp"
    publish(site, SLUG, to="staging")
    assert page not in hugo()

    url = release(site)["url"]
    built = hugo()
    assert built.keys() == {page, cover}
    assert LexborHTMLParser(built[page]).css_first("link").attributes["href"] == url

    make_awkward(site)
    add_photo(site)
    add_sentence(site, PHOTO)
    release(site)
    built = hugo()
    html = LexborHTMLParser(built[page])
    assert built.keys() == {page, cover}
    assert html.css_first("h1").text() == html.css_first("meta").attributes["content"] == AWKWARD
    source = html.css_first("main img").attributes["src"]
    assert list(site.root.glob(f"*/posts/{SLUG}/{source.removeprefix('./')}"))
    shown = html.css_first("main").text().replace("\N{WORD JOINER}", "")
    assert "Use [gallery] or {{< nope >}} or {{% open <script>alert(1)</script> here." in shown

    site.pseo("rename", SLUG, "moved", "--yes")
    assert b"0; url=https://example.com/posts/moved/" in hugo()[page]
    site.pseo("rename", "moved", SLUG, "--yes")

    site.append(f"hugo/content/posts/{SLUG}/index.md", "\nAdded in the site's repository.\n")
    assert "was edited" in publish(site, SLUG, status=1)[0]["message"]
    unpublish(site, status=1)
    unpublish(site, "--force")
    assert hugo() == {}
