"""The stand-in with service times, and the trial's mix of good and faulty drafts."""

import gzip
import json
import random
import time
from collections import Counter, defaultdict
from typing import NamedTuple
from urllib.parse import quote, unquote

from benchmarks import trial_author
from benchmarks.topics import PAGES
from steps.content.extraction import extract
from steps.content.model import Source
from tests.standin import author, search
from tests.standin.server import Response

PASSES, BREAKS_A_RULE, GETS_A_FINDING = PATHS = ("passes", "breaks a rule", "gets a finding")
MIX = (*PATHS, *[PASSES] * 4, BREAKS_A_RULE, *[PASSES] * 3)  # The trial's 11 drafts.
SECONDS = {"reply": 0.8, "token": 1 / 60, "image": 20, "serper": 1}
INVENTED = " Most people save 73.6% this way."


class Topic(NamedTuple):
    keyword: str
    pages: list[bytes]
    sources: list[Source]
    sentences: list[trial_author.Sentence]


def path_of(keyword):
    return MIX[int(keyword.rpartition(" ")[2]) % len(MIX)]


def read_pages(folders):
    """Without a folder, five topics of generated pages."""
    found = {
        keyword: [gzip.decompress((folder / f"pages/{n}.html.gz").read_bytes()) for n in names]
        for folder in folders
        for keyword, names in json.loads((folder / "clusters.json").read_bytes()).items()
    }
    for keyword in () if folders else (f"home coffee {name}" for name in "abcde"):
        found[keyword] = [_generated_page(f"{n}{keyword}", keyword) for n in range(PAGES)]
    return [_topic(keyword, pages[:PAGES]) for keyword, pages in found.items()]


def _topic(keyword, pages):
    read = (extract(page.decode(errors="replace")) for page in pages)
    sources = [Source(f"S{n}", page.title, "", page.markdown) for n, page in enumerate(read, 1)]
    return Topic(keyword, pages, sources, trial_author.usable_sentences(keyword, sources))


class TimedServices:
    """Every keyword is a topic and a number. The number decides its draft's path."""

    def __init__(self, site, topics, scale):
        self.topics, self.scale = {topic.keyword: topic for topic in topics}, scale
        self.began, self.text_micro_usd, self.calls = {}, Counter(), Counter()
        self.writers_prompts = defaultdict(list)
        self._reviewed, self._objected = set(), set()
        self.search = search.Search.serving(site, "serper")
        self.search.hits = self.hits
        site.standin.routes["/page/"] = self._page
        site.standin.intercept = self._take_time
        site.openai.authors |= {
            "write": self._write,
            "outline": lambda prompt, salt: trial_author.outline(prompt, self._sentences(prompt)),
            "section": self._section,
            "review": self._review,
            "rewrite": self._rewrite,
        }
        site.buy_covers()
        site.configure(fetch={"per_host": 512}, budget={"run_usd": 1000})
        site.configure(rules={"min_words": 1500})  # So that every pipeline writes as much.

    def topic_of(self, keyword):
        return self.topics[keyword.rpartition(" ")[0]]

    def _sentences(self, prompt):
        return self.topic_of(author.keyword_in(prompt)).sentences

    def hits(self, request, provider, keyword):
        request.kind, request.keyword = provider, keyword
        self.began.setdefault(keyword, time.time())
        found = len(self.topic_of(keyword).pages)
        return [(f"{self.search.url}/page/{n}-{quote(keyword)}", keyword) for n in range(found)]

    def _page(self, request):
        number, keyword = unquote(request.path).removeprefix("/page/").split("-", 1)
        request.kind, page = "page", self.topic_of(keyword).pages[int(number)]
        # Marked, so that no cache can serve one article from another's copy of the page.
        mark = "".join(chr(ord("a") + int(digit)) for digit in keyword.rpartition(" ")[2])
        return Response(page.replace(b" can ", f" can q{mark} ".encode()))

    def _write(self, prompt, salt):
        keyword = author.keyword_in(prompt)
        self.writers_prompts[keyword].append(prompt)
        draft = trial_author.draft(prompt, self._sentences(prompt))
        if path_of(keyword) == BREAKS_A_RULE:
            draft["article_content"] = draft["article_content"].replace(
                "\n\n## FAQ", f"{INVENTED}\n\n## FAQ"
            )
        return draft

    def _rewrite(self, prompt, salt):
        self._reviewed.discard(author.keyword_in(prompt))  # A new text gets a review in full.
        return trial_author.draft(prompt, self._sentences(prompt))

    def _section(self, prompt, salt):
        keyword = author.keyword_in(prompt)
        section = trial_author.section(prompt, self._sentences(prompt))
        if path_of(keyword) == BREAKS_A_RULE and '"Conclusion", ' in prompt:
            section["section_content"] += INVENTED
        return section

    def _review(self, prompt, salt):
        keyword = author.keyword_in(prompt)
        objects = path_of(keyword) == GETS_A_FINDING and keyword not in self._objected
        reply = trial_author.review(prompt, objects, is_second=keyword in self._reviewed)
        self._reviewed.add(keyword)
        self._objected.add(keyword)
        return reply

    def bill(self, request):
        keyword = getattr(request, "keyword", None) or author.keyword_in(request.prompt)
        self.text_micro_usd[keyword] += request.billed_micro_usd
        self.calls[keyword] += 1

    def _take_time(self, request, answer):
        start, response = time.monotonic(), answer()
        if request.kind == "page":
            seconds = random.Random(request.path).uniform(0.3, 3)
        elif hasattr(request, "prompt"):
            written = getattr(request, "written", 0) or response.body["usage"]["completion_tokens"]
            seconds = SECONDS["reply"] + written * SECONDS["token"]
            self.bill(request)
        else:
            seconds = SECONDS.get(request.kind, 0)
        request.seconds = seconds
        time.sleep(max(0, start + seconds / self.scale - time.monotonic()))
        return response


def _generated_page(seed, keyword):
    """About 2,000 words under eight headings, of which the pages of a topic share most."""
    chance = random.Random(seed)
    parts = "".join(
        f"<h2>Choosing the {word}</h2>"
        + "".join(f"<p>{author.Prose(chance.random()).paragraph(84, keyword)}</p>" for _ in "abc")
        + f"<p>A good {word} for the kitchen can often be had for ${chance.randint(9, 99)}.</p>"
        for word in chance.sample(search.VOCABULARY[:12], 8)
    )
    return f"<html><title>{keyword}</title><article>{parts}</article></html>".encode()
