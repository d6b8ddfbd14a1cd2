"""Finds the passages whose words are closest to a text's. It says nothing of their meaning."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import log

from steps.content.evidence.passages import Passage
from steps.content.text.words import terms

SATURATION, LENGTH_PENALTY = 0.9, 0.5  # BM25's k1 and b.


class Ranking:
    def __init__(self, passages: Sequence[Passage], language: str) -> None:
        self.language = language
        self._counts = [Counter(terms(passage.in_full, language)) for passage in passages]
        lengths = [count.total() for count in self._counts]
        usual = sum(lengths) / (len(lengths) or 1) or 1
        self._damping = [
            SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * length / usual)
            for length in lengths
        ]
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        for at, count in enumerate(self._counts):
            for term in count:
                self._holders[term].append(at)
        self._points: dict[tuple[str, float], array[int]] = {}

    def scores(self, texts: Mapping[str, float]) -> Counter[int]:
        """By the place of each passage that shares a term. Each text comes with its weight."""
        asked = {
            term: weight
            for text, weight in sorted(texts.items(), key=lambda pair: pair[1])
            for term in terms(text, self.language)
            if term in self._holders
        }
        found: dict[int, int] = {}  # A Counter is several times slower to add to.
        for term, weight in asked.items():
            for at, points in zip(self._holders[term], self._points_of(term, weight), strict=True):
                found[at] = found.get(at, 0) + points
        return Counter(found)

    def _points_of(self, term: str, weight: float) -> Sequence[int]:
        """For each passage that holds the term."""
        if (term, weight) not in self._points:
            holders, counts, damping = self._holders[term], self._counts, self._damping
            rarity = weight * log(1 + (len(counts) + 1) / (len(holders) + 0.5))
            shares = [(uses := counts[at][term]) / (uses + damping[at]) for at in holders]
            self._points[term, weight] = array("l", [round(1000 * rarity * s) for s in shares])
        return self._points[term, weight]
