"""A large workspace in daily use: every article is live, and proposals and search figures wait."""

import random
import shutil
from contextlib import contextmanager

from benchmarks.workspaces import Checkout, copied_site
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
from tests.standin import planner

LIVE = {"live": {"kind": "markdown", "path": "blog"}}
HEADER = "Query,Landing Page,Url Clicks,Impressions,Average Position\n"
WORDS = "grind price review kaufen 淹れ方 steep ratio décaféiné tank descale".split()


def put_live(workspace, rows):
    """Without the checks before a release, which would refuse these copies of one text."""
    cache, now = open_cache(workspace), timestamp()
    sender = Sender(workspace, cache, "live", force=False)
    with journalled(workspace.store, workspace.root):
        for number, row in enumerate(rows):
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
def live_site(articles, kept):
    """A scratch copy of the one in the folder `kept`, where it is first made if need be."""
    if not (live := kept / f"live-{articles}").exists():
        with copied_site(articles, kept) as site:
            site.configure(publish=LIVE)
            put_live(workspace := Workspace(site.root), workspace.rows)
            workspace.store.close()
            site.write("export.csv", search_export(articles))
            site.pseo(*"performance import export.csv --from 2026-01-01 --to 2026-01-31".split())
            shutil.move(site.root, live)
    with copied_site(articles, kept, Checkout(prefix="live-")) as site:
        site.configure(publish=LIVE)
        planner.serve(site)
        yield site
