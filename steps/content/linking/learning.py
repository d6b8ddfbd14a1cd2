"""Learns from a site's pages which phrases describe which page.

A phrase is a part of a page's title, description or text, or an anchor that editors gave it.
It is judged by how much of the title it covers, by how many pages use it, and by whether this page
uses it most. Each goes to one page.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from math import log, sqrt
from typing import Any, NamedTuple

from steps.base.slow_work import counted
from steps.content.linking.phrases import (
    LONE_WORD,
    MIN_LONE_WORD,
    SHARING_TITLES,
    Rank,
    as_phrase,
    is_vague,
    term_of,
    terms_of,
    title_phrases,
)
from steps.content.linking.prose import masked
from steps.content.linking.similarity import TITLE_USES, main_terms
from steps.content.markdown.links import readable_text
from steps.content.model import BankPage
from steps.content.text.generic import topic_terms
from steps.content.text.phrasing import title_subject
from steps.content.text.words import has_characters, split_words, terms

Terms = tuple[str, ...]
CLAUSE_BREAK = re.compile(r"[\0,;:!?()\[\]|·•–—]|\.(?!\w)| - ")
QUOTE_MARKS = re.compile('["“”„«»]')
LONGEST_PART, LONGEST_ANCHOR = 6, 8  # Terms.
MOST_PHRASES = 24
WHOLE = 0.8  # A phrase with this share of a title says what the title says.
WEAKEST = 0.25
HABIT = 3  # Links with one anchor that show it to be the editors' choice.
MAIN_USER = 0.25  # Added for the page that uses a phrase more than any other does.
FROM_TEXT = 0.4  # The strength of a phrase that is not in the title, but is the page's subject.
LEADING_TERMS = 4
COINED = re.compile(r"(?=.+[A-Z])\w{4,}")  # As in GraphQL or GDPR. Such a word has one meaning.
COINED_NAME = 0.55


@dataclass(frozen=True)
class ReadPage:
    page: BankPage
    text: Callable[[], str]  # Markdown. The texts are never all held at once.
    description: str = ""
    heading: str = ""  # Its H1.
    anchors: Sequence[str] = ()  # Of the links to it in other pages' text, one for each page.


@dataclass(slots=True)
class AnchorCandidate:
    text: str
    in_title: bool = False
    leads: bool = False  # An unread page would be known by it.
    votes: int = 0  # Links to the page that have it as their anchor.
    uses: int = 0  # In the page's own text.


@dataclass(slots=True)
class PhraseUsage:
    """Of one phrase, across the site."""

    pages: int = 0
    most: list[int] = field(default_factory=lambda: [0, 0])  # In the two pages that use it most.
    votes: int = 0
    titles: int = 0


class PageClaim(NamedTuple):
    """Of a page to a phrase. Where the editors have a habit, that decides."""

    habit: int
    strength: float
    page: int


class Learnt(NamedTuple):
    terms: str
    phrases: tuple[tuple[str, float], ...]


def learn(pages: Sequence[ReadPage], language: str) -> list[Learnt]:
    """For pages in one language."""
    candidates = [_candidates(page, language) for page in pages]
    usage = {key: PhraseUsage() for found in candidates for key in found}
    tree, users = _tree(usage), Counter[str]()
    for page, found in zip(counted("Counting phrases", pages), candidates, strict=True):
        text = readable_text(page.text())
        users.update(_topics(page, text, language).keys())
        uses = Counter(_occurrences(terms(text, language), tree))
        for key, count in uses.items():
            used = usage[key]
            used.pages += 1
            if count > used.most[1]:
                used.most = sorted([used.most[0], count], reverse=True)
        for key, candidate in found.items():
            candidate.uses = uses[key]
            usage[key].votes += candidate.votes
            usage[key].titles += candidate.in_title
    described, owners = [], dict[Terms, PageClaim]()
    for at, (page, found) in enumerate(
        zip(counted("Describing pages", pages), candidates, strict=True)
    ):
        topics = _topics(page, readable_text(page.text()), language)
        described.append(main_terms(topics, users, len(pages)))
        judge = _Judge(page.page.title, described[-1], language, topics, users, len(pages))
        for key, candidate in found.items():
            strength = judge.strength(key, candidate, usage[key])
            claim = PageClaim(candidate.votes * (candidate.votes >= HABIT), strength, at)
            if strength >= WEAKEST and claim[:2] > owners.get(key, PageClaim(0, 0, 0))[:2]:
                owners[key] = claim
    owned: list[list[tuple[str, float]]] = [[] for _ in pages]
    for key, (_, strength, at) in sorted(owners.items(), key=lambda item: item[1], reverse=True):
        owned[at].append((candidates[at][key].text, round(min(1, strength), 2)))
    return [Learnt(t, tuple(p[:MOST_PHRASES])) for t, p in zip(described, owned, strict=True)]


def _topics(page: ReadPage, text: str, language: str) -> Counter[str]:
    """The words with which others link to a page say what it is about, as its own do."""
    title = topic_terms(page.page.title, language) * TITLE_USES
    said = " ".join([page.description, *set(page.anchors), text])
    return Counter(title + topic_terms(said, language))


def _candidates(page: ReadPage, language: str) -> dict[Terms, AnchorCandidate]:
    found: dict[Terms, AnchorCandidate] = {}

    def add(words: Sequence[str]) -> AnchorCandidate:
        text = ("" if has_characters(words[0]) else " ").join(words)
        text = text if split_words(text) == list(words) else " ".join(words)
        return found.setdefault(terms_of(words, language), AnchorCandidate(text))

    for title in dict.fromkeys(filter(None, [page.page.title, page.heading])):
        for phrase in title_phrases(BankPage(page.page.url, title), language):
            candidate = add(phrase.words)
            candidate.in_title = candidate.leads = True
        for words in _parts(title, language):
            add(words).in_title = True
    for run in [*_parts(page.description, language, longest=3), *_repeated(page, language)]:
        if run[1:]:
            add(run)
    for anchor in page.anchors:
        phrase_or_none = as_phrase(split_words(anchor), Rank.ANCHOR, language)
        if phrase_or_none and len(phrase_or_none.terms) <= LONGEST_ANCHOR:
            add(phrase_or_none.words).votes += 1
    return found


def _repeated(page: ReadPage, language: str) -> Iterator[Sequence[str]]:
    """The pairs of words that its text uses most."""
    pairs = Counter(pairwise(split_words(readable_text(page.text()).lower())))
    common = (pair for pair, count in pairs.most_common(60) if count > 2)
    usable = (pair for pair in common if not any(is_vague(word, language) for word in pair))
    return islice((pair for pair in usable if not has_characters(pair[0] + pair[1])), 3)


def _parts(text: str, language: str, longest: int = LONGEST_PART) -> Iterator[list[str]]:
    """The runs of words in a clause that begin and end with a word of substance."""
    if has_characters(text):  # A run of characters need not be whole words.
        return
    for words in map(split_words, CLAUSE_BREAK.split(masked(QUOTE_MARKS.sub(",", text)))):
        places = [at for at, word in enumerate(words) if term_of(word, language)]
        ends = [n for n, at in enumerate(places) if not is_vague(words[at], language)]
        for number, first in enumerate(ends):
            for last in ends[number : number + longest]:
                if last - first < longest:
                    yield words[places[first] : places[last] + 1]


def _tree(phrases: Iterable[Terms]) -> dict[str, Any]:
    """By term, and within that by the next. A phrase ends under the empty key."""
    tree: dict[str, Any] = {}
    for phrase in phrases:
        node = tree
        for term in phrase:
            node = node.setdefault(term, {})
        node[""] = phrase
    return tree


def _occurrences(said: list[str], tree: dict[str, Any]) -> Iterator[Terms]:
    said = [*said, "\0"]
    for at, node in enumerate(map(tree.get, said)):
        while node:
            if "" in node:
                yield node[""]
            node = node.get(said[at := at + 1])


class _Judge:
    """How surely phrases describe one page."""

    def __init__(
        self,
        title: str,
        main: str,
        language: str,
        uses: Counter[str],
        users: Mapping[str, int],
        pages: int,
    ) -> None:
        self._uses, self._language = uses, language
        self._leading = {entry.partition(":")[0] for entry in main.split()[:LEADING_TERMS]}
        subject = topic_terms(title_subject(title), language)
        self._rarity = {term: log(1 + pages / users.get(term, 1)) for term in subject}
        self._widespread = max(3, 0.7 * sqrt(pages))  # A phrase on more pages than this is broad.

    def strength(self, key: Terms, candidate: AnchorCandidate, usage: PhraseUsage) -> float:
        covered = set(topic_terms(candidate.text, self._language))
        whole = sum(self._rarity.values())
        share = sum(self._rarity.get(term, 0) for term in covered) / whole if whole else 0
        return max(
            self._by_its_words(key, candidate, usage, share, covered),
            self._by_its_links(key, candidate, usage, covered),
        )

    def _by_its_words(
        self,
        key: Terms,
        candidate: AnchorCandidate,
        usage: PhraseUsage,
        share: float,
        covered: set[str],
    ) -> float:
        uses, is_broad = candidate.uses, usage.pages > self._widespread
        uses_it_most = uses > max(1, usage.most[1])
        if not candidate.in_title:
            is_subject = uses_it_most and uses > 2 and len(covered) > 1 and covered <= self._leading
            return FROM_TEXT if is_subject and not is_broad else 0
        if len(candidate.text.split()) == len(key) == 1:
            is_coined = COINED.fullmatch(candidate.text) and share >= 0.3
            if is_coined and not is_broad and uses >= max(3, usage.most[1]):
                return COINED_NAME + MAIN_USER * uses_it_most
            is_subject = share >= WHOLE and len(candidate.text) >= MIN_LONE_WORD
            is_name = uses_it_most and uses > 4 and usage.pages <= self._widespread / 2
            fits = (is_subject and not is_broad) or (is_name and (share >= 0.5 or candidate.leads))
            return min(share + MAIN_USER * uses_it_most, LONE_WORD) if fits else 0
        if len(covered) < 2 and (is_broad or uses < 2):
            return 0  # Such as "join us".
        if share < WHOLE and (is_broad or usage.titles > SHARING_TITLES):
            # Only for the page that is about the subject itself, more than about a part of it.
            rest = (self._uses[term] - TITLE_USES for term in self._rarity if term not in covered)
            if not (candidate.leads and uses_it_most and uses >= max(rest, default=0)):
                return 0
        elif not (uses or candidate.leads or share >= 0.5):
            return 0
        if candidate.leads:
            share = max(share, 0.65)
        return share + MAIN_USER * uses_it_most + 0.1 * (len(key) > 2)

    def _by_its_links(
        self, key: Terms, candidate: AnchorCandidate, usage: PhraseUsage, covered: set[str]
    ) -> float:
        """By how often the editors make it a link to this page, where they write it."""
        votes = candidate.votes
        if votes * 2 <= usage.votes:
            return 0
        rate = min(1, votes / max(2, usage.pages - bool(candidate.uses)))
        describes = any(self._uses[term] > 2 for term in covered)
        if votes >= HABIT and rate >= 0.1:
            return 0.7 + rate + 0.1 * describes
        if usage.pages > self._widespread * votes or not (describes or len(covered) > 1):
            return 0
        return 0.4 + 0.8 * rate + 0.1 * describes
