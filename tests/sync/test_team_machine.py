"""Two clones, and a remote that drops out: no edit, approval or take-down is ever lost."""

import json
import tempfile
from contextlib import closing
from pathlib import Path

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from steps.engine.store import Store
from steps.engine.store.records import Records
from steps.engine.store.releases import APPROVAL
from tests.releasing import publish, status_of
from tests.site import Site
from tests.standin.failing_remote import LOSE_WRITES
from tests.state_machines import run_machine
from tests.team import articles_of, clone, cut_off, share, text_of

SLUGS = ("first-topic", "second-topic")
slugs, clones = st.sampled_from(SLUGS), st.integers(0, 1)


class Team(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.site = Site(Path(self.folder.name) / "site")
        self.sites, self.reconnect = [], {}
        self.marks = {slug: [] for slug in SLUGS}  # What each edit wrote, and if it may clash.
        self.approvals = {slug: [] for slug in SLUGS}
        self.down = set()

    @initialize()
    def first_release(self):
        site = self.site
        share(site, lease_seconds=1)
        site.keywords("first topic", "second topic")
        site.configure(publish={"live": {"kind": "static"}})
        site.doit()
        site.pseo("approve", *SLUGS, "--by", "editor")
        publish(site, *SLUGS)
        self.sites = [site, clone(site, "other")]
        self.sites[1].doit()
        site.standin.requests.clear()

    @rule(who=clones)
    def drop_out_or_return(self, who):
        if who in self.reconnect:
            self.reconnect.pop(who)()
        else:
            self.reconnect[who] = cut_off(self.sites[who])

    @rule(
        who=clones, fault=st.sampled_from(["", "1 lost", "1 unanswered", "2 lost", "3 unanswered"])
    )
    def fail_during_commands(self, who, fault):
        self.sites[who].env[LOSE_WRITES] = fault

    @rule(
        who=clones, slug=slugs, in_title=st.booleans(), then=st.sampled_from(["", "sync", "build"])
    )
    def edit(self, who, slug, in_title, then):
        """An added paragraph never clashes. Two additions to the title do."""
        site, mark = self.sites[who], f"Mark{'abcdefghijklmnopqrstuvwxyz'[len(self.marks[slug])]}"
        title, _, body = text_of(site, slug).partition("\n")
        heading = "## Conclusion\n\n"
        body = body if in_title else body.replace(heading, f"{heading}{mark} is here.\n\n")
        site.write(f"cache/{slug}/article-content.md", f"{title}{f' {mark}' * in_title}\n{body}")
        self.marks[slug].append((mark, in_title))
        if then:
            site.pseo(then, status=None)

    @rule(who=clones, slug=slugs)
    def approve(self, who, slug):
        site = self.sites[who]
        if not site.pseo("approve", slug, "--by", f"editor {who}", status=None).returncode:
            self.approvals[slug].append(text_of(site, slug))

    @rule(who=clones, slug=slugs)
    def take_down(self, who, slug):
        site, page = self.sites[who], f"site/live/{slug}/index.html"
        said = site.pseo("unpublish", slug, "--from", "live", "--yes", "--json", status=None)
        if said.stdout and json.loads(said.stdout)["articles"][0]["action"] == "withdrawn":
            assert not (site.root / page).exists()
            self.down.add(slug)

    @rule(who=clones)
    def publish_everything(self, who):
        site = self.sites[who]
        said = site.pseo("publish", "--status", "approved", "--to", "live", "--yes", status=None)
        if not said.returncode and "https://" in said.stdout:
            self.check_take_downs(site)

    def check_take_downs(self, site):
        for slug in self.down:
            assert not (site.root / f"site/live/{slug}/index.html").exists()
            assert slug not in site.read("site/live/sitemap.xml")

    def teardown(self):
        with self.folder, closing(self.site):
            if not self.sites:
                return
            for reconnect in self.reconnect.values():
                reconnect()
            for site in self.sites:
                site.env[LOSE_WRITES] = ""
            for site in [*self.sites, self.site]:
                site.doit()
            assert not self.site.standin.requests
            assert articles_of(self.sites[0]) == articles_of(self.sites[1])
            for site in self.sites:
                site.pseo("sync", "--all")
                for slug in SLUGS:
                    self.check_article(site, slug)

    def check_article(self, site, slug):
        text, status = text_of(site, slug), status_of(site, slug)
        with closing(Store(site.root / ".pseo/store.sqlite")) as store:
            assert store.note(APPROVAL, slug)
            kept = [
                store.blob(version.files["article-content.md"]).decode()
                for version in Records(store).versions(slug)
                if "article-content.md" in version.files
            ]
            clashed = bool(store._value("SELECT 1 FROM changes WHERE origin = 'conflict'"))
        for mark, may_clash in self.marks[slug]:
            assert mark in text or (may_clash and clashed and any(mark in each for each in kept))
        assert status["approval"]["valid"] == (not self.marks[slug] or text in self.approvals[slug])
        assert slug not in self.down or (status["withdrawn"] and not status["published"])


def test_two_clones_lose_nothing(size):
    run_machine(Team, *size((2, 12), (60, 25)))


def test_a_sequence_with_every_kind_of_clash():
    team, (first, second) = Team(), SLUGS
    try:
        team.first_release()
        team.drop_out_or_return(1)
        for who in (1, 0):
            team.edit(who, first, in_title=False, then="")
            team.edit(who, second, in_title=True, then="build")
            team.approve(who, first)
        team.drop_out_or_return(1)
        team.fail_during_commands(0, "3 lost")
        team.take_down(0, second)
        team.publish_everything(1)
        team.edit(0, first, in_title=False, then="")
        team.edit(1, first, in_title=False, then="sync")
    finally:
        team.teardown()
    assert team.down == {second}
