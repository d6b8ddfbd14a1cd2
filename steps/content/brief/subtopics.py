"""What the sources' headings say an article should cover."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from steps.content.brief.noise import FRAME, SALES_TALK
from steps.content.brief.pages import BOLD_LEVEL, Page, Section
from steps.content.generic import topic_terms

MAX_SUBTOPICS = 10
MAX_GAPS = 4
MAX_HEADINGS = 120  # Of one page.
MIN_SECTION_WORDS = 25
SUBTITLE = re.compile(r"\s*(?:[:：(|]|\s[–—-]\s|—)\s*")
SLOGAN = re.compile(
    r"[!！]|\.\s|^why (?:choose|work with|partner)|^(?:meet|discover|explore) ", re.I
)


@dataclass(frozen=True)
class Heading:
    text: str
    page: str
    terms: frozenset[str]  # Without the keyword's, which every heading may have.
    position: float  # From 0 at the top of its page to 1 at the end.
    share: float  # Of its page's words.
    nested: bool


@dataclass
class Topic:
    headings: list[Heading] = field(default_factory=list)

    @property
    def pages(self) -> set[str]:
        return {heading.page for heading in self.headings}


def subtopics_and_gaps(
    pages: Sequence[Page], keyword: str, language: str
) -> tuple[list[str], list[str]]:
    """Topics that several pages cover, in reading order, and those that only one does."""
    subject = frozenset(topic_terms(keyword, language))
    topics = _grouped([one for page in pages for one in _headings(page, subject, language)])
    spread = Counter(term for page in pages for term in page.terms)

    def discussed(heading: Heading) -> float:
        """By how many pages, under any heading."""
        return sum(all(term in page.terms for term in heading.terms) for page in pages)

    def clarity(heading: Heading, topic: Topic) -> float:
        likeness = sum(_likeness(heading.terms, other.terms) for other in topic.headings)
        familiar = fmean(spread[term] for term in heading.terms) / len(pages)
        return likeness + familiar - 0.3 * heading.nested - abs(len(heading.text) - 28) / 60

    ranked = []
    for topic in topics:
        best = max(topic.headings, key=lambda heading: clarity(heading, topic))
        weight = len(topic.pages) + discussed(best) / len(pages) + min(best.share * 4, 0.6)
        weight -= 0.6 * all(heading.nested for heading in topic.headings)
        ranked.append((weight, best, topic))
    ranked.sort(key=lambda entry: -entry[0])

    shared: list[tuple[float, Heading]] = []
    gaps: list[Heading] = []
    for _, best, topic in ranked:
        if any(_overlaps(best, other) for other in (*(h for _, h in shared), *gaps)):
            continue
        if len(pages) < 3 or len(topic.pages) > 1 or discussed(best) > 1:
            if len(shared) < MAX_SUBTOPICS:
                shared.append((fmean(heading.position for heading in topic.headings), best))
        elif len(gaps) < MAX_GAPS and len(best.terms) > 1:
            gaps.append(best)
    shared.sort(key=lambda entry: entry[0])
    return [heading.text for _, heading in shared], [heading.text for heading in gaps]


def _headings(page: Page, subject: frozenset[str], language: str) -> Iterator[Heading]:
    sections = [section for section in page.sections if section.level > 1][:MAX_HEADINGS]
    uses = Counter(section.heading.lower() for section in sections)
    for at, section in enumerate(sections):
        text = section.heading
        if not section.label or uses[text.lower()] > 1 or _in_frame(section):
            continue
        if not page.is_notes and (
            section.words < MIN_SECTION_WORDS
            or SLOGAN.search(text)
            or SALES_TALK.search(text)
            or page.promotes_itself(text, language)
        ):
            continue
        text = _shortened(text, subject, language)
        terms = frozenset(topic_terms(text, language)) - subject
        if terms and len(text) <= 70:
            nested = section.level == BOLD_LEVEL or bool(
                section.parent and section.parent.level > 1
            )
            yield Heading(
                text, page.id, terms, at / len(sections), section.words / page.words, nested
            )


def _in_frame(section: Section) -> bool:
    """The questions of an FAQ are listed as questions, not as subtopics."""
    outer = section.parent
    return bool(outer and outer.level > 1 and FRAME.fullmatch(outer.heading))


def _shortened(text: str, subject: frozenset[str], language: str) -> str:
    """Without the subtitle, which is one author's opinion: "Zoho: best for small teams"."""
    first = SUBTITLE.split(text)[0]
    short = first if set(topic_terms(first, language)) - subject else text
    return short[:1].upper() + short[1:] if short.islower() else short


def _grouped(headings: Sequence[Heading]) -> list[Topic]:
    topics: list[Topic] = []
    by_term: dict[str, list[int]] = {}
    # Short headings first: each names one thing, and the longer ones gather round it.
    for heading in sorted(headings, key=lambda heading: len(heading.terms)):
        near = sorted({at for term in heading.terms for at in by_term.get(term, ())})
        likeness = {at: _likeness(heading.terms, topics[at].headings[0].terms) for at in near}
        at = max(near, key=likeness.__getitem__, default=-1)
        if likeness.get(at, 0) < 0.5:
            at = len(topics)
            topics.append(Topic())
            for term in heading.terms:
                by_term.setdefault(term, []).append(at)
        topics[at].headings.append(heading)
    return topics


def _likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))


def _overlaps(one: Heading, other: Heading) -> bool:
    return one.page != other.page and _likeness(one.terms, other.terms) >= 0.5
