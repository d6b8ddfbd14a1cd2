"""An article's sources, read once for all its rounds of checking."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from steps.content.evidence.context import SPACED_WORD, capitalised, terms
from steps.content.evidence.figures import figures
from steps.content.evidence.mentions import Mention, mentions
from steps.content.evidence.model import Support
from steps.content.evidence.passages import passages
from steps.content.evidence.vocabulary import broad, term
from steps.content.markdown import blocks
from steps.content.model import Source

BROAD = 0.25  # The weight of a word such as "cost".
THEME = 3  # Passages in which a page must use a name to be about it throughout.


class Index:
    def __init__(self, sources: Sequence[Source], language: str) -> None:
        self.language = language
        self.passages = {source: list(passages(blocks(source.text))) for source in sources}
        self.mentions: dict[str, list[list[Mention]]] = defaultdict(list)  # By unit.
        self.datelines: dict[int, Support] = {}  # The years in titles and headings.
        self.headlined: set[str] = set()  # The names that have sections of their own.
        self._themes: dict[Source, set[str]] = {}
        self._frequency: Counter[str] = Counter()
        for source in sources:
            self._add(source)
        self.names = self._names()
        self.headlined &= self.names
        size = 20 + sum(map(len, self.passages.values()))
        # From near 0 for a word in every sentence to 1 for a word in one.
        self.rarity = {root: math.log(size / n, size) for root, n in self._frequency.items()}
        self.rarity |= {root: BROAD * self.rarity.get(root, 1) for root in broad(language)}

    def spells(self, phrase: str) -> bool:
        return any(phrase in source.text for source in self.passages)

    def is_theme(self, name: str, source: Source) -> bool:
        """Whether the whole page is by or about this name, so that a passage need not repeat it."""
        host = source.location.lower().partition("//")[2].partition("/")[0]
        return name in self._themes[source] or (len(name) > 3 and name in host)

    def _add(self, source: Source) -> None:
        language, found = self.language, self.passages[source]
        used = Counter(root for passage in found for root in set(terms(passage.text, language)))
        self._frequency.update(used)
        for readings in mentions(source, found, language):
            self.mentions[readings[0].figure.unit].append(readings)
        headings = [passage.text for passage in found if passage.block.kind == "heading"]
        self.headlined.update(terms(" . ".join(headings), language))
        themes = {root for root, count in used.items() if count >= THEME or source.own}
        self._themes[source] = themes.union(terms(f"{source.title} {source.location}", language))
        for title in (source.title, *headings):
            for figure in figures(title, language) if "20" in title else ():
                if figure.unit == "date":
                    self.datelines.setdefault(int(figure.values[0]), Support(source.id, title))

    def _names(self) -> set[str]:
        """Terms that the sources always capitalise, so that they are names wherever they stand."""
        text = "\n".join(passage.text for found in self.passages.values() for passage in found)
        spellings = set(SPACED_WORD.findall(text))
        if self.language == "de":
            return set(capitalised(" ".join(spellings), self.language))
        common = {term(word, self.language) for word in spellings if word.islower()}
        upper = {term(word, self.language) for word in spellings if word[0].isupper()}
        return {
            root for root in upper - common - broad(self.language) if self._frequency[root] >= THEME
        }


@lru_cache(maxsize=32)
def index(sources: tuple[Source, ...], language: str) -> Index:
    return Index(sources, language)
