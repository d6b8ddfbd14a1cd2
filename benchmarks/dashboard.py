"""How quickly the dashboard's pages answer. `benchmarks.commands` runs it."""

import os
import statistics
import time
from contextlib import closing
from unittest.mock import patch

from fastapi.testclient import TestClient

from steps.engine.store.records import Records
from steps.engine.store.releases import APPROVAL
from steps.web.access import Access
from steps.web.app import create_app
from steps.workspace import Workspace

REQUESTS, ENOUGH_SECONDS = 7, 3
ACCESS = Access.at(8765, "benchmark-token-0123456789")
ARTICLE = "/articles/coffee-topic-3"
# A path, or a path and the JSON to post to it.
PAGES = {
    "Overview": "/",
    "Overview, a search": "/?search=topic+7",
    "Article, with a proposal": ARTICLE,
    "Its claims": f"{ARTICLE}/claims",
    "Its history": f"{ARTICLE}/history",
    "Its brief": f"{ARTICLE}/brief",
    "Its row": f"{ARTICLE}/row",
    "The price of a change to its row": (f"{ARTICLE}/row/price", {"cells": {"notes": "Be brief."}}),
    "Its outline": f"{ARTICLE}/outline",
    "Its comparison with the site": f"{ARTICLE}/on/live",
    "The question before removing it": "/remove?slugs=coffee-topic-3",
    "The question before publishing it": "/release?to=live&slugs=coffee-topic-3",
    "Releases": "/releases",
    "Proposals": "/proposals",
    "Facts": "/site/facts",
    "Import": "/import",
    "Ideas": "/ideas",
    "The price of ideas": ("/ideas/price", {"seed": "cold brew"}),
    "Outlines": "/outlines",
    "Groups": "/cluster",
    "Results": "/results",
}
FIRST = "The first page after a start"
WHEN_VOID = {"Overview, every approval void": "/", "Article, every approval void": ARTICLE}


def measure(client, page, store):
    """The median wall time. The first answer, which loads code and templates, is left out."""
    path, body = (page, None) if isinstance(page, str) else page
    walls = []
    while len(walls) < 2 or (len(walls) <= REQUESTS and sum(walls) < ENOUGH_SECONDS):
        Records(store).update("coffee-topic-1", "article", message="")  # As a running build would.
        start = time.perf_counter()
        client.request("POST" if body else "GET", path, json=body).raise_for_status()
        walls.append(time.perf_counter() - start)
    return f"{1000 * statistics.median(walls[1:]):,.0f} ms"


def save_approvals(store, approvals):
    with store.transaction():
        for slug, approval in approvals.items():
            store.save_note(APPROVAL, slug, approval)


def pages(site, only):
    app, headers = create_app(site.root, ACCESS), {"Authorization": f"Bearer {ACCESS.token}"}
    with (
        patch.dict(os.environ, site.env),
        closing(Workspace(site.root).store) as store,
        TestClient(app, ACCESS.origins[0], headers=headers) as client,
    ):
        if only in FIRST:
            start = time.perf_counter()
            client.get("/").raise_for_status()
            yield FIRST, f"{1000 * (time.perf_counter() - start):,.0f} ms"
        yield from ((n, measure(client, p, store)) for n, p in PAGES.items() if only in n)
        # Each is given its neighbour's, which is about another page.
        given = store.notes(APPROVAL)
        slugs = list(given)
        save_approvals(store, dict(zip(slugs[1:] + slugs[:1], given.values(), strict=True)))
        yield from ((n, measure(client, p, store)) for n, p in WHEN_VOID.items() if only in n)
        save_approvals(store, given)
