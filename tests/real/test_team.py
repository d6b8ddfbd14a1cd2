"""Clones that share a real S3 server as their remote."""

import random
import re
import shutil
import time
from collections import Counter

import pytest

from tests.real.cms import Proxy
from tests.real.s3 import Bucket
from tests.releasing import add_sentence, publish
from tests.site import SLUG, eventually
from tests.standin.server import Response
from tests.team import articles_of, clone, share

pytestmark = pytest.mark.real
JOBS = 4


@pytest.fixture
def bucket(site, s3_server):
    made = Bucket(s3_server)
    site.env |= made.env
    share(site, url=f"s3://{made.name}/store", lease_seconds=10)
    return made


def test_four_clones_that_are_killed_at_random_buy_only_what_was_in_flight_twice(
    site, bucket, size
):
    articles, kills = size((40, 4), (400, 20))
    slugs, requests, seeded = site.many_keywords(articles), site.standin.requests, random.Random(5)
    site.configure(build={"jobs": JOBS})
    site.standin.intercept = lambda request, answer: time.sleep(0.1) or answer()
    clones = [clone(site, f"clone-{number}") for number in range(4)]
    builds = [each.start("pseo", "build", "--yes") for each in clones]
    for at in sorted(seeded.sample(range(4, 2 * articles - 8), kills)):
        eventually(lambda: len(requests) >= at, 300)  # noqa: B023
        time.sleep(seeded.uniform(0, 0.15))
        victim = seeded.randrange(4)
        assert builds[victim].wait(0).returncode < 0
        if seeded.random() < 0.5:  # As a container is: with its disk.
            shutil.rmtree(clones[victim].root)
            clones[victim] = clone(site, f"clone-{victim}")
        builds[victim] = clones[victim].start("pseo", "build", "--yes")
    for build in builds:
        assert not (finished := build.wait(900)).returncode, finished.output[-2000:]

    built = articles_of(clones[0])
    assert sorted(built) == sorted(slugs) and all(articles_of(each) == built for each in clones)
    assert len({each.pseo("costs", "--json").stdout for each in clones}) == 1
    calls = clones[0].json("costs", "--calls")["rows"]
    unknown = Counter(call["slug"] for call in calls if call["state"] == "unknown")
    settled = [call for call in calls if call["state"] == "settled" and call["micro_usd"]]
    once = {request.body: request for request in requests}
    twice = Counter(
        "coffee-topic-" + re.search(rb"coffee topic (\d+)", request.body)[1].decode()
        for request in requests
        if once[request.body] is not request
    )
    print(
        f"{articles} articles, {kills} kills, {unknown.total()} calls in flight at them, "
        f"{twice.total()} bought twice; billed {site.standin.billed_micro_usd}, "
        f"settled {sum(call['micro_usd'] for call in settled)}"
    )
    assert twice <= unknown and unknown.total() <= JOBS * kills
    assert len(settled) == len(once) == 2 * articles
    lost = site.standin.billed_micro_usd - sum(call["micro_usd"] for call in settled)
    assert 0 <= lost <= twice.total() * max(request.billed_micro_usd for request in requests)
    assert not any(call["state"] == "open" for call in calls)


def publish_in_turn_and_at_once(site):
    """Returns the slugs. The first has a sentence that only the second clone wrote."""
    slugs = site.many_keywords(6)
    site.doit()
    site.pseo("approve", *slugs, "--by", "editor")
    other = clone(site, "other")
    publish(site, slugs[0])
    other.doit()
    add_sentence(other, "From the second clone.", slugs[0])
    other.pseo("approve", slugs[0], "--by", "editor")
    assert [r["action"] for r in publish(other, *slugs[:2])] == ["updated", "created"]
    together = [
        each.start("pseo", "publish", *chosen, "--to", "live", "--yes")
        for each, chosen in ((site, slugs[:5]), (other, slugs[3:]))
    ]
    for command in together:
        assert not (finished := command.wait()).returncode, finished.output
    for each in (site, other):
        assert {r["action"] for r in publish(each, *slugs)} <= {"unchanged", "updated"}
    return slugs


@pytest.mark.parametrize("cms", ["wordpress"], indirect=True)
def test_two_clones_make_one_post_for_each_article(bucket, site, cms):
    slugs = publish_in_turn_and_at_once(site)
    posts = {post.slug: post for post in cms.posts()}
    assert sorted(post.slug for post in cms.posts()) == slugs and len(cms.images()) == len(slugs)
    assert "From the second clone." in posts[slugs[0]].html


@pytest.mark.parametrize("cms", ["wordpress"], indirect=True)
def test_a_post_whose_maker_vanished_is_found_by_another_clone(bucket, site, cms):
    site.configure(remote={"lease_seconds": 1})
    site.pseo("approve", SLUG, "--by", "editor")
    other = clone(site, "other")
    cms.proxy.lose_reply("/posts", then=lambda: command.process.kill())
    command = site.start("pseo", "publish", SLUG, "--to", "live", "--yes")
    assert command.wait().returncode < 0
    publish(other, SLUG)
    assert [post.slug for post in cms.posts()] == [SLUG]


@pytest.mark.parametrize("place", ["bucket", "folder"])
def test_two_clones_keep_one_static_site_complete(site, bucket, place):
    path = f"s3://{bucket.name}/www" if place == "bucket" else "../www"
    site.configure(publish={"live": {"kind": "static", "path": path}})
    slugs = publish_in_turn_and_at_once(site)
    read = (lambda n: bucket.text(f"www/{n}")) if place == "bucket" else site.read
    prefix = "" if place == "bucket" else "../www/"
    listed = re.findall(r"example.com/(coffee-topic-\d)/<", read(f"{prefix}sitemap.xml"))
    assert sorted(listed) == slugs
    assert "From the second clone." in read(f"{prefix}{slugs[0]}/index.html")


def test_what_is_wrong_with_a_bucket_is_named_and_no_secret_is_shown(site, bucket, s3_server):
    secret = site.env["AWS_SECRET_ACCESS_KEY"]
    site.env["AWS_SECRET_ACCESS_KEY"] = "wrong-secret"
    assert site.bought(status=1) == [] and "SignatureDoesNotMatch" in site.last.output
    assert "wrong-secret" not in site.last.output

    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        del site.env[name]
    site.env["AWS_SHARED_CREDENTIALS_FILE"] = str(site.root / "credentials")
    assert "no AWS credentials" in site.pseo("sync", status=2).stderr
    site.write("credentials", f"[team]\naws_access_key_id=test\naws_secret_access_key={secret}\n")
    site.env["AWS_PROFILE"] = "team"
    proxy = Proxy(s3_server["AWS_ENDPOINT_URL"], keep_host=True)
    site.configure(remote={"endpoint_url": proxy.url})
    overwritten = Response(b"", 200, {"ETag": '"1"'})
    proxy.intercept = lambda request, answer: (
        overwritten if (reply := answer()).status == 412 else reply
    )
    assert "create-only" in site.pseo("sync", status=2).stderr
    proxy.intercept = lambda request, answer: answer()
    assert site.bought() == ["review", "write"]
    proxy.close()
