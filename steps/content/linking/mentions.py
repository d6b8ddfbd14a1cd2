"""The places where an article's own words name a page of the bank."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from steps.base.lazy import cached_property
from steps.content.linking.bank_index import BankIndex, PhraseTarget
from steps.content.linking.phrases import Phrase, says, term_of
from steps.content.linking.prose import Paragraph
from steps.content.text.generic import topic_terms
from steps.content.text.words import WORD, split_words, words

# What may stand between the words of one anchor. Many editors wrap their lines.
GAP = re.compile(r"[ \u00a0]?|[-‐‑/.]| & | ?\r?\n *")
# Half of "sugar-free" or of "Node.js" is not a whole word.
JOINED_BEFORE = re.compile(r"(?<=[-‐‑])|(?<=[a-zA-Z]\.)")
JOINED_AFTER = re.compile(r"[-‐‑]|\.[a-zA-Z]")
MAX_SMALL_WORDS = 3
ARTICLES = frozenset("a an the der die das ein eine el la los las un una le les il lo".split())


@dataclass(frozen=True)
class Mention:
    text: "ParagraphWords"
    start: int  # In the paragraph.
    end: int
    target: PhraseTarget

    @property
    def anchor(self) -> str:
        return self.text.paragraph.source[self.start : self.end]

    @property
    def offset(self) -> int:
        return self.text.paragraph.start + self.start


class ParagraphWords:
    """A paragraph, as words."""

    def __init__(self, paragraph: Paragraph, language: str) -> None:
        self.paragraph = paragraph
        self._language = language
        self._masked = paragraph.masked()
        self._words = split_words(self._masked)
        stems = [term_of(word, language) for word in self._words]
        self._places = [at for at, term in enumerate(stems) if term]
        self.terms = tuple(filter(None, stems))
        self.topics = topic_terms(self._masked, language)

    @cached_property
    def weights(self) -> dict[str, float]:
        return dict.fromkeys(self.topics, 1.0)

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        if self._masked.isascii():
            return [match.span() for match in WORD.finditer(self._masked)]
        return [(word.start, word.end) for word in words(self._masked)]

    def mentions(
        self, index: BankIndex, others: Mapping[str, Sequence[PhraseTarget]]
    ) -> Iterator[Mention]:
        """Of the index's phrases, and of `others`, which are by their first term.

        Words inside a longer mention are about that page, so they name no other.
        """
        terms, covered = self.terms, 0
        found = {at: list(index.targets_at(terms, at)) for at in index.openings(terms)}
        for at in [at for at, term in enumerate(terms) if term in others]:
            for target in others[terms[at]]:
                if terms[at : at + len(target.phrase.terms)] == target.phrase.terms:
                    found.setdefault(at, []).append(target)
        for at, targets in sorted(found.items()):
            for target in sorted(targets, key=lambda target: -len(target.phrase.terms)):
                end = at + len(target.phrase.terms)
                if end > covered and (mention := self._mention(at, target)):
                    covered = end
                    yield mention

    def mentions_of(self, page: int, phrases: Sequence[Phrase]) -> Iterator[Mention]:
        """Of one page, whatever other pages now claim its phrases."""
        for phrase in phrases:
            if phrase.terms[0] in self.terms:
                for at in range(len(self.terms)):
                    found = self.terms[at : at + len(phrase.terms)] == phrase.terms
                    if found and (mention := self._mention(at, PhraseTarget(page, phrase))):
                        yield mention

    def _mention(self, at: int, target: PhraseTarget) -> Mention | None:
        phrase = target.phrase
        first, last = self._places[at], self._places[at + len(phrase.terms) - 1]
        said = self._words[first : last + 1]
        if len(said) > len(phrase.words) + MAX_SMALL_WORDS or not self._joined(first, last):
            return None
        if not says(said, phrase, self._language):
            return None
        first, last = self._widened(first, last, phrase)
        if len(phrase.terms) == 1 and last - first + 1 < len(_without_article(phrase.words)):
            return None  # "Your Style" is not about every "style".
        start, end = self._spans[first][0], self._spans[last][1]
        if JOINED_BEFORE.match(self._masked, start) or JOINED_AFTER.match(self._masked, end):
            return None
        return Mention(self, start, end, target)

    def _joined(self, first: int, last: int) -> bool:
        spans = self._spans
        return all(
            GAP.fullmatch(self._masked, spans[at][1], spans[at + 1][0]) for at in range(first, last)
        )

    def _widened(self, first: int, last: int, phrase: Phrase) -> tuple[int, int]:
        """Take in the phrase's outer small words, as in "how to brew", where the text has them."""
        inner = [at for at, word in enumerate(phrase.words) if term_of(word, self._language)]
        before, after = phrase.words[: inner[0]], phrase.words[inner[-1] + 1 :]
        needed = len(before) > 1 or (len(inner) == 1 and _without_article(before))
        if needed and self._has(before, first - len(before), first):
            first -= len(before)
        if after and self._has(after, last + 1, last):
            last += len(after)
        return first, last

    def _has(self, small: Sequence[str], at: int, next_to: int) -> bool:
        found = self._words[at : at + len(small)] if at >= 0 else []
        same = " ".join(found).lower() == " ".join(small).lower()
        return same and self._joined(min(at, next_to), max(at + len(small) - 1, next_to))


def _without_article(phrase: Sequence[str]) -> list[str]:
    return [word for word in phrase if word.lower() not in ARTICLES]
