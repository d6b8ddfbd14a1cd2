"""The link bank, indexed so that an article's cost does not depend on the bank's size."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import pairwise
from math import log
from typing import NamedTuple

from steps.content.linking.page_language import may_be_in
from steps.content.linking.phrases import (
    SHARING_TITLES,
    Phrase,
    Rank,
    is_vague,
    phrases_of,
    terms_of,
)
from steps.content.linking.similarity import Likeness, Similarity
from steps.content.linking.subject import Subject
from steps.content.model import BankPage
from steps.content.text.generic import topic_terms
from steps.content.text.phrasing import title_subject
from steps.content.text.words import fold, split_words

NEIGHBOURS = 60  # Pages looked at for each term, cluster and pillar.
LEADING_TERMS = 8
CLUSTER_WORTH = 0.8
PILLAR_WORTH = 0.4
RELATED = 0.3
MAIN_TERM = 0.6  # The weight of a term that a text uses five times.
STRONG = 0.6  # A phrase with this strength is looked for in every text.
RANKS = {int(rank): rank for rank in Rank}
KEPT_PHRASES = 5000  # Pages.

# Page, rank, words and strength. The garbage collector skips plain tuples, and there are many.
Held = tuple[int, int, tuple[str, ...], float]


class PhraseTarget(NamedTuple):
    page: int
    phrase: Phrase


class BankIndex:
    """Read-only once made, so threads can share it."""

    def __init__(self, pages: Sequence[BankPage], language: str) -> None:
        """Of the pages that are in this language, or may be."""
        self.pages = pages = [page for page in pages if may_be_in(page, language)]
        self.similarity = Similarity([page.profile.terms if page.profile else "" for page in pages])
        self.phrases = lru_cache(KEPT_PHRASES)(lambda at: phrases_of(self.pages[at], language))
        self.language = language
        self.by_url = {page.url: at for at, page in enumerate(pages)}
        self.terms: list[tuple[str, ...]] = []
        self._targets: dict[tuple[str, ...], Held] = {}
        self._holders: dict[str, list[int]] = {}
        self._groups: dict[tuple[str, str], list[int]] = {}
        self._described: list[int] = []
        rivals: Counter[tuple[str, ...]] = Counter()
        self._in_titles: Counter[tuple[str, ...]] = Counter()
        for at, page in enumerate(pages):
            self._add(at, page, rivals)
        # A phrase that several titles share describes none of them, unless two are near twins.
        for terms, count in rivals.items():
            _, rank, *_ = self._targets[terms]
            if rank < Rank.TITLE or (rank == Rank.TITLE and count > 1):
                del self._targets[terms]
        for terms, titles in self._in_titles.items():
            if titles > SHARING_TITLES and self._is_too_broad(terms):
                del self._targets[terms]
        del self._in_titles
        self._openings: dict[tuple[str, ...], int] = {}  # With the most terms of such a phrase.
        for terms in self._targets:
            self._openings[terms[:2]] = max(len(terms), self._openings.get(terms[:2], 0))
        self._lone_terms = {terms[0] for terms in self._targets if len(terms) == 1}
        self.rarity = {term: log(1 + len(pages) / len(at)) for term, at in self._holders.items()}

    def _add(self, at: int, page: BankPage, rivals: Counter[tuple[str, ...]]) -> None:
        subject = title_subject(page.title)
        phrases = phrases_of(page, self.language, subject)
        for terms, words, rank, strength in phrases:
            if strength < STRONG:
                continue  # It is looked for only in articles that are close to its page.
            # One anchor has one target: the surest claim, and among equals the first in the bank.
            claim = (at, int(rank), words, strength)
            holder, held_rank, *_ = self._targets.setdefault(terms, claim)
            if rank > held_rank:
                self._targets[terms] = claim
                rivals.pop(terms, None)
            elif holder != at and rank == held_rank:
                rivals[terms] += 1
        # A page such as "Services" has no phrase, and is close to no article.
        text = " ".join([subject, *page.anchors]) if phrases else ""
        self.terms.append(tuple(dict.fromkeys(topic_terms(text, self.language))))
        titled = terms_of(split_words(page.title), self.language)
        self._in_titles.update({*pairwise(titled), *zip(titled)})
        for term in self.terms[-1]:
            self._holders.setdefault(term, []).append(at)
        for group in _groups(page):
            self._groups.setdefault(group, []).append(at)
        if phrases:
            self._described.append(at)

    def _is_too_broad(self, terms: tuple[str, ...]) -> bool:
        """For a phrase that many titles hold: "Web Analytics: The CCPA" is about something less."""
        if terms not in self._targets:
            return False
        at, rank, words, _ = self._targets[terms]
        page, phrase = self.pages[at], " ".join(words)
        from_title = rank < Rank.ANCHOR or (page.imported and fold(phrase) in fold(page.title))
        rest = (w for w in split_words(title_subject(page.title)) if not is_vague(w, self.language))
        narrower = not set(terms).issuperset(terms_of(list(rest), self.language))
        return from_title and narrower and not page.profile

    def openings(self, terms: tuple[str, ...]) -> list[int]:
        """The places where a phrase may begin."""
        known, lone = self._openings, self._lone_terms
        pairs = enumerate(pairwise((*terms, "")))
        return [at for at, pair in pairs if pair in known or pair[0] in lone]

    def targets_at(self, terms: tuple[str, ...], start: int) -> Iterator[PhraseTarget]:
        """The phrases that begin at this term, the longest first."""
        longest = self._openings.get(terms[start : start + 2], 1)
        for end in range(min(len(terms), start + longest), start, -1):
            if held := self._targets.get(terms[start:end]):
                page, rank, words, strength = held
                yield PhraseTarget(page, Phrase(terms[start:end], words, RANKS[rank], strength))

    def match(self, page: int, weights: Mapping[str, float]) -> float:
        """The share of what a page is about that a text is about too, from 0 to 1."""
        shared = total = 0.0
        for term in self.terms[page]:
            total += self.rarity[term]
            shared += self.rarity[term] * weights.get(term, 0)
        return shared / total if total else 0

    def kinship(self, page: int, subject: Subject) -> float:
        shared = set(_groups(self.pages[page])).intersection(_groups(subject))
        return sum(CLUSTER_WORTH if kind == "cluster" else PILLAR_WORTH for kind, _ in shared)

    def closest(
        self, weights: Mapping[str, float], subject: Subject, likeness: Likeness
    ) -> Iterator[int]:
        """The likeliest neighbours first, in order of closeness, and then the other pages."""
        known = [term for term in weights if term in self.rarity]
        leading = nlargest(LEADING_TERMS, known, key=lambda t: weights[t] ** 2 * self.rarity[t])
        keyword = [t for t in topic_terms(subject.keyword, self.language) if t in self.rarity]
        near = {at for term in leading + keyword for at in self._holders[term][:NEIGHBOURS]}
        near.update(self._sharing_most(keyword), likeness.nearest)
        for group in _groups(subject):
            near.update(self._groups.get(group, ())[:NEIGHBOURS])
        yield from sorted(
            near,
            key=lambda at: (
                -self.match(at, weights) - self.kinship(at, subject) - likeness[at],
                at,
            ),
        )
        yield from self._described

    def is_related(
        self, page: int, weights: Mapping[str, float], subject: Subject, likeness: Likeness
    ) -> bool:
        """Whether a reader of the text could want the page. A word in passing is not enough."""
        closeness = max(self.match(page, weights), likeness[page])
        shares_a_subject = any(weights.get(term, 0) >= MAIN_TERM for term in self.terms[page])
        return closeness >= RELATED or shares_a_subject or bool(self.kinship(page, subject))

    def _sharing_most(self, terms: Iterable[str]) -> list[int]:
        """Pages with several of the terms, which the head of each term's list would miss."""
        lists = sorted((self._holders[term] for term in terms), key=len)
        shared = set(lists[0]) if lists else set()
        for holders in lists[1:]:
            if len(shared) > NEIGHBOURS:
                shared = shared.intersection(holders) or shared
        return sorted(shared)[:NEIGHBOURS]


def _groups(item: BankPage | Subject) -> list[tuple[str, str]]:
    named = (("cluster", item.cluster), ("pillar", item.pillar))
    return [(kind, name.casefold()) for kind, name in named if name]
