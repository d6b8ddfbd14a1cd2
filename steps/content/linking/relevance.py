"""What the bank's pages are to one text, as far as the text's terms can tell."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from steps.base.lazy import cached_property
from steps.content.linking.bank_index import STRONG, BankIndex, PhraseTarget
from steps.content.linking.phrases import Rank, terms_of
from steps.content.linking.similarity import TITLE_USES, Likeness
from steps.content.linking.subject import Subject
from steps.content.model import BankPage
from steps.content.text.generic import topic_terms
from steps.content.text.words import split_words

RECURRING = 0.5  # The weight of a term that an article uses three times.
# A learnt phrase is linked if its strength, plus these shares of its page's standing, is enough.
ENOUGH, LIKENESS, POPULARITY = 0.85, 0.8, 0.15
CONSIDERED = 200  # Pages, for the list.
POPULAR = 4  # Pages that link to one.


@dataclass(frozen=True)
class TextTerms:
    """A text's prose as the linker reads it, in a form that is quick to store and to search."""

    lines: str  # Every term in order, each between two line ends.
    topics: str  # JSON: how often each term that says what it is about is used.

    @classmethod
    def of(cls, terms: Iterable[str], topics: Iterable[str]) -> "TextTerms":
        return cls("\n".join(["", *terms, ""]), json.dumps(Counter(topics)))

    def holds(self, terms: Sequence[str]) -> bool:
        return "\n".join(["", *terms, ""]) in self.lines


class Relevance:
    def __init__(self, text: TextTerms, index: BankIndex, subject: Subject) -> None:
        self.text, self.index, self.subject = text, index, subject

    @cached_property
    def _topics(self) -> dict[str, int]:
        return dict(json.loads(self.text.topics))

    @cached_property
    def _keyword(self) -> list[str]:
        return topic_terms(self.subject.keyword, self.index.language)

    @cached_property
    def _own_phrase(self) -> tuple[str, ...]:
        return terms_of(split_words(self.subject.keyword), self.index.language)

    @cached_property
    def weights(self) -> dict[str, float]:
        """How much the article is about each term, from 0 to 1."""
        weights = {term: n / (n + 3) for term, n in self._topics.items()}
        return weights | dict.fromkeys(self._keyword, 1.0)

    @cached_property
    def likeness(self) -> Likeness:
        index = self.index
        if not index.similarity.pages_read:
            return Likeness()
        uses = Counter(self._topics)
        uses.update(self._keyword * TITLE_USES)
        return index.similarity.to(uses, lambda page: self.subject.is_at(index.pages[page].url))

    def weak_targets(self) -> list[PhraseTarget]:
        """The phrases that are looked for only because the text is close to their page."""
        targets = (
            PhraseTarget(page, phrase)
            for page in self.likeness.nearest
            for phrase in self.index.phrases(page)
            if phrase.strength < STRONG and self.text.holds(phrase.terms)
        )
        return list(filter(self._is_confident, targets))

    def fits(self, target: PhraseTarget) -> bool:
        phrase = target.phrase
        in_passing = phrase.is_a_guess and self.weights.get(phrase.terms[0], 0) < RECURRING
        sure = phrase.rank > Rank.LEARNT or self._is_confident(target)
        # A link on the article's own keyword would tell a search engine to prefer another page.
        return sure and phrase.terms != self._own_phrase and not in_passing

    def _is_confident(self, target: PhraseTarget) -> bool:
        """The less a phrase says of its page, the closer the article must be to that page."""
        profile = self.index.pages[target.page].profile
        popularity = min(profile.linked_from, POPULAR) / POPULAR if profile else 0
        closeness = LIKENESS * self.likeness[target.page]
        return target.phrase.strength + closeness + POPULARITY * popularity >= ENOUGH

    def related(
        self, listed_before: Iterable[str], claim: Callable[[int], bool], room: int
    ) -> list[BankPage]:
        """The pages for the list. `claim` reserves one, or says that it may not have a link."""
        if room <= 0:
            return []
        index, about = self.index, (self.weights, self.subject, self.likeness)
        before = (index.by_url[url] for url in listed_before if url in index.by_url)
        pages = chain(before, islice(index.closest(*about), CONSIDERED))
        nearest = (page for page in pages if index.is_related(page, *about))
        return [index.pages[at] for at in islice(filter(claim, nearest), room)]
