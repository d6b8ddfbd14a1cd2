"""Whatever people do with facts and proposals, no text, approval or money is lost."""

import re
import shutil
import tempfile
from itertools import count
from pathlib import Path

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.releasing import CONTENT, add_sentence, publish, status_of
from tests.revising import PRICE, edits, state_in_drafts
from tests.site import SLUG, Site, eventually
from tests.state_machines import run_machine

PAGE = f"site/live/{SLUG}/index.html"


class Revisers(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.site = site = Site(Path(self.folder.name) / "site")
        site.configure(rules={"min_words": 300, "keyword_density": 0})
        site.configure(publish={"live": {"kind": "static"}})
        state_in_drafts(site, {"cold brew ratio": [PRICE, "Members get a tune-up for $89 too."]})
        self.numbers, self.marks = count(), []
        self.pinned = None  # The text, from when a person has a say in it.
        self.approved = self.page = None
        self.rejected = False

    @initialize(approve=st.sampled_from([True, False]))
    def launch(self, approve):
        self.site.write("prompts/facts.md", "A tune-up costs $89.\n")
        self.price = 89
        self.site.doit()
        if approve:
            self.approve_and_publish()
        self.change_the_price(99, build=False)
        self.site.doit()

    def teardown(self):
        try:
            self.build()
        finally:
            self.site.close()
            self.folder.cleanup()

    def text(self):
        return self.site.read(CONTENT)

    @rule(price=st.sampled_from([89, 99, 120]), build=st.booleans())
    def change_the_price(self, price, build):
        self.site.replace("prompts/facts.md", f"${self.price}", f"${price}")
        self.price = price
        if build:
            self.build()

    @rule()
    def add_a_fact(self):
        self.site.append("prompts/facts.md", f"We stock Brand{next(self.numbers)}.\n")

    @rule(in_its_block=st.booleans())
    def edit(self, in_its_block):
        self.marks.append(mark := f"Mine{next(self.numbers)} is here.")
        if in_its_block:
            self.site.replace(CONTENT, "Our tune-up", f"{mark} Our tune-up")
        else:
            add_sentence(self.site, mark)
        self.pinned = self.text()

    @rule()
    def ask_for_a_revision(self):
        if self.pinned:
            note = f"Add: Note{next(self.numbers)} is here."
            self.site.pseo("revise", SLUG, "--note", note, "--no-build")

    @rule(verb=st.sampled_from(["accept", "accept", "reject"]), only_one=st.booleans())
    def decide(self, verb, only_one):
        if not (waiting := edits(self.site)):
            return
        chosen = waiting[-1:] if only_one else waiting
        ids = ("--edit", chosen[0]["id"]) * only_one
        done = self.site.json(verb, SLUG, *ids)["articles"][0]["edits"]
        self.rejected |= verb == "reject"
        for edit in (edit for edit in chosen if verb == "accept" and edit["id"] in done):
            assert self.pinned.count(f"\n{edit['before']}\n") == 1
            self.pinned = self.pinned.replace(f"\n{edit['before']}\n", f"\n{edit['after']}\n")

    @rule()
    def approve_and_publish(self):
        if self.site.pseo("approve", SLUG, status=None).returncode == 0:
            self.pinned = self.approved = self.text()
        if publish(self.site, SLUG, status=None)[0]["action"] in ("created", "updated"):
            self.page = self.site.read(PAGE)
            assert self.text() == self.approved and self.is_true(self.page)

    def is_true(self, text):
        return self.rejected or set(re.findall(r"\$(\d+)", text)) == {str(self.price)}

    @rule(requests=st.integers(0, 2))
    def kill_a_build(self, requests):
        sent, build = self.site.standin.requests, self.site.start("doit")
        until = len(sent) + requests
        eventually(lambda: (len(sent) >= until and build.output) or not build.process.is_alive())
        build.wait(0)

    @rule()
    def build(self):
        site = self.site
        site.doit()
        status, waiting, text = status_of(site), edits(site), self.text()
        assert self.is_true(text) or (self.pinned and status["outdated"] and waiting)
        if self.approved:
            assert status["approval"]["valid"] == (text == self.approved)
        requests = len(site.standin.requests)
        shutil.rmtree(site.root / "cache")
        site.doit()
        assert (self.text(), edits(site), len(site.standin.requests)) == (text, waiting, requests)
        repeats = requests - len({request.body for request in site.standin.requests})
        assert not repeats or repeats <= site.json("costs")["total"]["unknown_calls"]

    @invariant()
    def only_people_change_a_pinned_text_or_the_live_page(self):
        assert all(mark in self.text() for mark in self.marks)
        assert not self.pinned or self.text() == self.pinned
        assert not self.page or self.site.read(PAGE) == self.page


def test_proposals_lose_no_text_and_no_approval_and_nothing_outdated_goes_live(size):
    run_machine(Revisers, *size((2, 4), (40, 20)))
