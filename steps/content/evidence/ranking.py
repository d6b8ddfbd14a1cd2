"""Finds the passages whose words are closest to a text's. It says nothing of their meaning."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import log

from steps.content.evidence.passages import Passage
from steps.content.text.words import terms

SATURATION, LENGTH_PENALTY = 0.9, 0.5  # BM25's k1 and b.


class Ranking:
    def __init__(self, passages: Sequence[Passage], language: str) -> None:
        self.language = language
        counts = [Counter(terms(passage.in_full, language)) for passage in passages]
        usual = sum(count.total() for count in counts) / (len(counts) or 1) or 1
        self._weights: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
        for at, count in enumerate(counts):
            damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * count.total() / usual)
            for term, uses in count.items():
                self._weights[term].append((at, uses / (uses + damping)))
        self._size = len(passages)
        self._points: dict[tuple[str, float], list[tuple[int, int]]] = {}

    def scores(self, texts: Mapping[str, float]) -> Counter[int]:
        """By the place of each passage that shares a term. Each text comes with its weight."""
        asked = {
            term: weight
            for text, weight in sorted(texts.items(), key=lambda pair: pair[1])
            for term in terms(text, self.language)
        }
        found: dict[int, int] = {}  # A Counter is several times slower to add to.
        for term, weight in asked.items():
            for at, points in self._points_of(term, weight) if term in self._weights else ():
                found[at] = found.get(at, 0) + points
        return Counter(found)

    def _points_of(self, term: str, weight: float) -> list[tuple[int, int]]:
        if (points := self._points.get((term, weight))) is None:
            holders = self._weights[term]
            rarity = weight * log(1 + (self._size + 1) / (len(holders) + 0.5))
            points = [(at, round(1000 * rarity * share)) for at, share in holders]
            self._points[term, weight] = points
        return points
