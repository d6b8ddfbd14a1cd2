"""The dashboard of a clone that shares a remote."""

from fastapi.testclient import TestClient

from steps.web.app import create_app
from tests.releasing import retitle, status_of
from tests.site import SLUG, eventually
from tests.team import clone, cut_off, share
from tests.web.conftest import ACCESS


def test_it_shows_a_conflict_sends_an_approval_and_says_when_the_remote_is_away(site):
    share(site)
    site.doit()
    other = clone(site, "other")
    other.doit()
    retitle(site, "Cold Brew Ratio, Ours")
    retitle(other, "Cold Brew Ratio, Theirs")
    other.doit()
    with TestClient(create_app(site.root, ACCESS), ACCESS.origins[0]) as web:
        web.headers["Authorization"] = f"Bearer {ACCESS.token}"
        article = f"/api/articles/{SLUG}"
        page = web.get(f"/articles/{SLUG}").text
        assert (
            "Two edits are in conflict" in page and "Theirs" in page and "pseo history" not in page
        )
        seen = {"by": "Editor", "version": web.get(article).json()["version"]}
        web.post(f"{article}/approve", json=seen).raise_for_status()
        assert status_of(other)["approval"]["valid"] and not status_of(other)["conflicts"]

        cut_off(site)
        web.app.state.server.remote.soon()
        eventually(lambda: "data-remote" in web.get("/").text)
