"""Whatever people do, in any order, the promises about builds and releases hold."""

import re
import shutil
import tempfile
from itertools import count
from pathlib import Path

from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
)
from selectolax.lexbor import LexborHTMLParser

from tests.releasing import add_sentence
from tests.site import Site, eventually
from tests.standin import author
from tests.state_machines import run_machine

SLUGS = ("first-topic", "second-topic")
slugs = st.sampled_from(SLUGS)
choices = st.integers(0, 2)


class People(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.site = site = Site(Path(self.folder.name) / "site")
        site.configure(rules={"min_words": 300, "keyword_density": 0})
        site.buy_covers()
        site.openai.authors["review"] = lambda prompt, salt: (
            author.objection(prompt) if "Variant 2" in prompt else author.review(prompt)
        )
        self.prompts = {n: site.read(f"prompts/{n}.md") for n in ("write", "review", "cover")}
        self.edits = {slug: [] for slug in SLUGS}

    @initialize()
    def first_build(self):
        self.edit_a_row(0)
        self.site.doit()

    def teardown(self):
        try:
            self.build()
        finally:
            self.site.close()
            self.folder.cleanup()

    def path(self, slug, name):
        return self.site.root / "cache" / slug / name

    @rule(name=st.sampled_from(["write", "review", "cover"]), variant=choices)
    def edit_a_prompt(self, name, variant):
        self.site.write(
            f"prompts/{name}.md",
            f"{self.prompts[name]}Variant {variant}." if variant else self.prompts[name],
        )

    @rule(variant=choices)
    def edit_a_row(self, variant):
        self.site.keywords({"keyword": "first topic", "intent": "learn" * variant}, "second topic")

    @rule(anchor=st.sampled_from(["paper filter", "kettle", "grinder"]))
    def edit_the_bank(self, anchor):
        self.site.write(
            "linkbank/a.csv", f"url,title,anchors\nhttps://example.com/a/,Gear,{anchor}\n"
        )

    @rule(slug=slugs)
    def edit_the_article(self, slug):
        if (path := self.path(slug, "article-content.md")).exists():
            mark = f"Mine {'x' * (len(self.edits[slug]) + 1)}."
            heading = "## Introduction\n\n"
            path.write_text(path.read_text().replace(heading, f"{heading}{mark}\n\n"))
            self.edits[slug].append(mark)

    @rule(slug=slugs, decision=st.sampled_from(["pass", "repair_needed"]))
    def edit_the_report(self, slug, decision):
        report, content = (
            self.path(slug, "quality-check-report.md"),
            self.path(slug, "article-content.md"),
        )
        if report.exists() and content.exists():
            quote = content.read_text().strip().split("\n")[-1][:40]
            lines = report.read_text().split("\n")
            report.write_text(
                "\n".join(["---", f"decision: {decision}", *lines[2:], f'- "{quote}" is vague.\n'])
            )

    @rule(command=st.sampled_from(["clean", "forget"]))
    def clean_or_forget(self, command):
        self.site.doit(command)

    @rule(lines=st.integers(1, 8))
    def kill_a_build(self, lines):
        build = self.site.start("doit")
        eventually(lambda: build.output.count(".  ") >= lines or not build.process.is_alive())
        build.wait(0)

    @rule()
    def build(self):
        site = self.site
        first, incremental = site.doit(status=None), self.outputs()
        for slug, marks in self.edits.items():
            assert all(mark in self.path(slug, "article-content.md").read_text() for mark in marks)
        requests = len(site.standin.requests)
        shutil.rmtree(site.root / "cache")
        site.doit(status=first.returncode)
        differing = {name for name, _ in self.outputs().items() ^ incremental.items()}
        assert not differing, first.output
        assert len(site.standin.requests) == requests
        repeats = requests - len({request.body for request in site.standin.requests})
        assert repeats <= site.json("costs")["total"]["unknown_calls"]

    def outputs(self):
        files = (path for path in (self.site.root / "cache").rglob("*") if path.is_file())
        return {str(path): path.read_bytes() for path in files}


TOPICS = ("first-topic", "second-topic", "third-topic")
topics = st.sampled_from(TOPICS)


class Publishers(RuleBasedStateMachine):
    """Whatever they do, the live site holds what they approved and chose, and pseo knows it."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.site = Site(Path(self.folder.name) / "site")
        self.site.configure(rules={"min_words": 300, "keyword_density": 0})
        self.site.configure(publish={"live": {"kind": "static"}})
        self.pillars = dict.fromkeys(TOPICS, "")  # The rows.
        self.marks = count()
        self.approved = set()  # The marks that a person has ever approved.
        self.live = {}  # By slug: the marks on its page.
        self.taken_down = set()

    @initialize()
    def launch(self):
        self.write_rows()
        self.site.doit()
        self.site.pseo("approve", "--yes")
        self.back_up()
        self.run_release("publish", *TOPICS[:2])
        self.site.configure(links={"min": 1})

    def teardown(self):
        self.site.close()
        self.folder.cleanup()

    def write_rows(self):
        rows = self.pillars.items()
        self.site.keywords(*({"keyword": s.replace("-", " "), "pillar": p} for s, p in rows))

    def marks_in(self, text):
        return set(re.findall(r"Mark\d+", text))

    def page(self, slug):
        return self.site.read(f"site/live/{slug}/index.html")

    def run_release(self, command, *arguments):
        self.site.standin.requests.clear()
        reply = self.site.json(command, *arguments, "--to", "live", "--yes", status=None)
        assert not self.site.standin.requests and not reply["problems"]
        for result in reply["articles"]:
            slug, action = result["slug"], result["action"]
            if action == "withdrawn":
                self.taken_down.add(slug)
                del self.live[slug]
            elif command == "publish" and action in ("created", "updated"):
                marks = self.own_marks(slug)
                if slug not in arguments:
                    assert slug not in self.taken_down
                self.taken_down.discard(slug)
                self.live[slug] = marks

    def own_marks(self, slug):
        return self.marks_in(LexborHTMLParser(self.page(slug)).css_first(".prose").text())

    @rule(slug=topics, approve=st.booleans())
    def edit_the_text(self, slug, approve):
        if slug in self.pillars:
            add_sentence(self.site, f"Mark{next(self.marks)} is mine.", slug)
            if approve:
                self.approve(slug)

    @rule(slug=topics, keep=st.booleans())
    def change_or_delete_a_row(self, slug, keep):
        if keep or len(self.pillars) == 1:
            self.pillars[slug] = f"Mark{next(self.marks)}"
        else:
            self.pillars.pop(slug, None)
        self.write_rows()

    @rule(slug=topics)
    def approve(self, slug):
        if self.site.pseo("approve", slug, status=None).returncode == 0:
            self.approved |= self.marks_in(self.site.read(f"cache/{slug}/article.json"))

    @rule(slug=topics)
    def publish_by_name(self, slug):
        if slug in self.pillars:
            self.run_release("publish", slug)

    @rule(chosen=st.sampled_from([(), ("--status", "ready"), ("--status", "behind")]))
    def publish_on_a_timer(self, chosen):
        self.site.doit(status=None)
        self.run_release("publish", *chosen)

    @rule(slug=topics)
    def take_down(self, slug):
        if slug in self.live:
            self.run_release("unpublish", slug)
            assert slug not in self.live

    @rule()
    def back_up(self):
        shutil.rmtree(self.site.root / "backup", ignore_errors=True)
        shutil.copytree(self.site.root / ".pseo", self.site.root / "backup")

    @rule()
    def restore_the_older_store(self):
        shutil.rmtree(self.site.root / ".pseo")
        shutil.copytree(self.site.root / "backup", self.site.root / ".pseo")

    @invariant()
    def the_site_is_as_people_left_it(self):
        there = {slug for slug in TOPICS if (self.site.root / "site/live" / slug).exists()}
        assert {slug: self.own_marks(slug) for slug in there} == self.live
        for slug in there:
            assert self.marks_in(self.page(slug)) <= self.approved
            assert not any(f"/{gone}/" in self.page(slug) for gone in self.taken_down)
        status = self.site.json("status")
        known = [each for each in status["articles"] if each["published"]] + status["orphans"]
        assert {each["slug"] for each in known} == there


def test_incremental_builds_equal_clean_ones_and_lose_and_repeat_nothing(size):
    run_machine(People, *size((4, 8), (60, 20)))


def test_the_live_site_holds_only_what_people_approved_and_chose(size):
    run_machine(Publishers, *size((2, 8), (30, 20)))
