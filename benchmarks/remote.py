"""What a remote costs: the real S3 server, with 50 ms added to each request.

python -m benchmarks.remote [--articles 10000] [--written 400] [--workers 4] [--workspaces FOLDER]
"""

import asyncio
import re
import tempfile
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

import click

from benchmarks.measure import measure
from benchmarks.workspaces import THIS, copied_site
from steps.base.messages import count
from tests.real.running import running
from tests.real.s3 import Bucket
from tests.releasing import add_sentence
from tests.site import Site
from tests.team import articles_of, clone

DELAY = 0.05
CALL_SECONDS = 10
REQUEST = re.compile(rb"(?:GET|PUT|HEAD|POST|DELETE) /\S* HTTP/1\.1\r\n")


class SlowLink:
    """Passes bytes on to a server on loopback. It holds each request back, and counts it."""

    def __init__(self, server_url):
        self._port, self.requests = urlsplit(server_url).port, 0
        loop = asyncio.new_event_loop()
        server = loop.run_until_complete(asyncio.start_server(self._connect, "127.0.0.1"))
        self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        threading.Thread(target=loop.run_forever, daemon=True).start()

    async def _connect(self, from_client, to_client):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
        await asyncio.gather(self._copy(from_client, to_server), self._copy(from_server, to_client))

    async def _copy(self, reader, writer):
        with suppress(OSError), closing(writer):
            while data := await reader.read(1 << 20):
                if REQUEST.match(data):
                    self.requests += 1
                    await asyncio.sleep(DELAY)
                writer.write(data)
                await writer.drain()


def row(link, name, site, line, runs=1):
    program, *arguments = line.split()
    before = link.requests
    took = measure([THIS.bin / program, *arguments], site.root, site.env, runs)
    requests = (link.requests - before) // runs
    print(f"| {name} | {took.seconds:.2f} s | {requests:,} | {took.megabytes:.0f} MB |", flush=True)


def join(site, server, link):
    bucket = Bucket(server)
    site.env |= bucket.env
    site.configure(remote={"url": f"s3://{bucket.name}/store", "endpoint_url": link.url})


def large(server, link, articles, kept):
    with copied_site(articles, kept) as site:
        site.doit()
        row(link, f"{articles:,} articles: nothing to do, with no remote", site, "doit", runs=5)
        join(site, server, link)
        row(link, "the first `pseo sync`", site, "pseo sync")
        row(link, "nothing to do, with the remote", site, "doit", runs=5)
        one, other = clone(site, "one"), clone(site, "other")
        row(link, "a new clone builds one article", one, "pseo build coffee-topic-7")
        row(link, "a new clone runs `doit`", other, "doit")
        add_sentence(other, "An edit.", "coffee-topic-7")
        row(link, "it builds and sends one edit", other, "doit")
        row(link, "the first clone takes that in", site, "doit")
        for each in (site, other):
            each.write("linkbank/a.csv", "url,title\nhttps://example.com/a/,Descaling tablets\n")
        row(link, "it builds and sends a new page in the bank", site, "doit")
        row(link, "the other takes that in", other, "doit")
        assert articles_of(site) == articles_of(other) and not site.standin.requests


def written(server, link, articles):
    """Unlike copies of one article, these have no file in common."""
    with tempfile.TemporaryDirectory() as folder, closing(Site(Path(folder, "site"))) as site:
        site.many_keywords(articles)
        site.configure(build={"jobs": 64})
        row(link, f"writing {articles:,}, with no remote", clone(site, "alone"), "pseo build --yes")
        join(site, server, link)
        row(link, "writing them, with the remote", site, "pseo build --yes")
        row(link, "a new clone runs `doit`", other := clone(site, "other"), "doit")
        assert articles_of(site) == articles_of(other)


def workers(server, link, clones):
    """Each has 4 jobs and 8 articles, so the model's time is the same however many there are."""
    with tempfile.TemporaryDirectory() as folder, closing(Site(Path(folder, "site"))) as site:
        site.many_keywords(8 * max(1, clones))
        site.configure(build={"jobs": 4})
        site.standin.intercept = lambda request, answer: time.sleep(CALL_SECONDS) or answer()
        if clones:
            join(site, server, link)
        team = [clone(site, f"clone-{number}") for number in range(max(1, clones))]
        before, start = link.requests, time.monotonic()
        builds = [each.start("pseo", "build", "--yes") for each in team]
        assert not any(build.wait(900).returncode for build in builds)
        assert len(site.standin.requests) == 16 * len(team)
        name = count(clones, "worker") if clones else "one worker, with no remote"
        print(f"| {name} | {time.monotonic() - start:.0f} s | {link.requests - before:,} | |")


@click.command(help=__doc__)
@click.option("--articles", default=10_000)
@click.option("--written", "really_written", default=400)
@click.option("--workspaces", type=Path)
@click.option("--workers", "teams", multiple=True, default=(0, 1, 4, 8))
def main(articles, really_written, workspaces, teams):
    with running("s3") as server:
        link = SlowLink(server["AWS_ENDPOINT_URL"])
        print("| | Time | Requests | Memory |\n|---|---|---|---|")
        if articles:
            large(server, link, articles, workspaces)
        if really_written:
            written(server, link, really_written)
        for clones in teams:
            workers(server, link, clones)


if __name__ == "__main__":
    main()
