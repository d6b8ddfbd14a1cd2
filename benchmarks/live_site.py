"""A large workspace in daily use: every article is live, and proposals and search figures wait."""

import random
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

from benchmarks.workspaces import cloned_site
from steps.build.planning import open_cache
from steps.editorial.editing import current_text
from steps.editorial.proposals import propose
from steps.publishing.approval import record_approval
from steps.publishing.results import ReleaseReport, ReleaseResult
from steps.publishing.sender import Sender
from steps.workspace import Workspace
from steps.workspace.releases.built_article import BuiltArticle
from steps.workspace.releases.journal import journalled
from steps.workspace.releases.post import timestamp
from tests.site import Site
from tests.standin import planner

LIVE = {"live": {"kind": "markdown", "path": "blog"}}
HEADER = "Query,Landing Page,Url Clicks,Impressions,Average Position\n"
WORDS = "grind price review kaufen 淹れ方 steep ratio décaféiné tank descale".split()


def _put_live(workspace):
    """Without the checks before a release, which would refuse these copies of one text."""
    cache, now = open_cache(workspace), timestamp()
    sender = Sender(workspace, cache, "live", force=False)
    with journalled(workspace.store, workspace.root):
        for number, row in enumerate(workspace.rows):
            with workspace.store.transaction():
                record_approval(cache, row.slug, "Benchmark")
                built = BuiltArticle(cache.records, row.slug)
                result = ReleaseResult(row.slug, "created", at=now)
                sender._send(result, built.article, built.cover, force=False)
            if number % 10 == 3:
                block = current_text(cache, row.slug).body.split("\n\n")[1]
                propose(cache, row.slug, "note", "Say more.", {block: f"{block} Taste it first."})
        sender.finish(ReleaseReport())


def search_export(articles):
    """Five searches for each article."""
    chance, lines = random.Random(1), []
    for number in range(articles):
        for word in chance.sample(WORDS, 5):
            shown = int(10 / chance.uniform(0.0005, 1) ** 1.5)
            figures = f"{int(shown * chance.random() / 20)},{shown},{chance.uniform(1, 60):.1f}"
            url = f"https://example.com/posts/coffee-topic-{number}/"
            lines.append(f"coffee topic {number} {word},{url},{figures}\n")
    return HEADER + "".join(lines)


@contextmanager
def _copy(original):
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch, "site"))
        settings = shutil.ignore_patterns("pseo.toml")
        shutil.copytree(original, site.root, ignore=settings, dirs_exist_ok=True)
        site.configure(publish=LIVE)
        planner.serve(site)
        try:
            yield site
        finally:
            site.close()


@contextmanager
def live_site(articles, kept):
    """A scratch copy of `kept/ARTICLES-live`, which is made first if it is missing."""
    if not (live := kept / f"{articles}-live").exists():
        if not (built := kept / str(articles)).exists():
            cloned_site(built, articles).close()
        with _copy(built) as site:
            _put_live(workspace := Workspace(site.root))
            workspace.store.close()
            site.write("export.csv", search_export(articles))
            site.pseo(*"performance import export.csv --from 2026-01-01 --to 2026-01-31".split())
            shutil.move(site.root, live)
    with _copy(live) as site:
        yield site
