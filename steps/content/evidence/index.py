"""The figures in an article's sources, read once for all its rounds of checking."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from steps.content.evidence.context import (
    SPACED_WORD,
    Weights,
    around,
    capitalised,
    merged,
    term,
    terms,
    weighed,
)
from steps.content.evidence.figures import Figure
from steps.content.evidence.model import Support
from steps.content.evidence.passages import Passage, passages
from steps.content.markdown import blocks
from steps.content.model import Source

HEADING, OUTER_HEADING, NEIGHBOUR, UNDER_HEADING, PAGE = 0.8, 0.5, 0.5, 0.8, 0.3
SECTION = 40  # Passages under a heading to which the heading's figure still applies.


@dataclass(frozen=True)
class Mention:
    figure: Figure
    beside: tuple[Figure, ...]  # Every figure in its sentence or row.
    source: Source
    passage: str
    subject: Weights  # The words of its own sentence.
    context: Weights  # Those, and the headings and sentences around it.

    @property
    def support(self) -> Support:
        return Support(self.source.id, self.passage)


class Index:
    def __init__(self, sources: Sequence[Source], language: str) -> None:
        self.language = language
        self.passages = {source: list(passages(blocks(source.text))) for source in sources}
        self.mentions: dict[str, list[Mention]] = defaultdict(list)  # By unit.
        self.page_terms: dict[str, set[str]] = {}
        self._frequency: Counter[str] = Counter()
        for source, found in self.passages.items():
            each = [set(terms(passage.text, language)) for passage in found]
            self._frequency.update(root for roots in each for root in roots)
            about = terms(f"{source.title} {source.location}", language)
            self.page_terms[source.id] = set(about).union(*each)
            for mention in _mentions(source, found, language):
                self.mentions[mention.figure.unit].append(mention)
        self._size = sum(map(len, self.passages.values()))
        self.names = self._names()

    def rarity(self, root: str) -> float:
        """From near 0 for a word in every sentence to 1 for a word in one."""
        size = self._size + 20
        return math.log(size / max(self._frequency[root], 1)) / math.log(size)

    def knows(self, root: str) -> bool:
        return root in self._frequency

    def _names(self) -> set[str]:
        """Terms that the sources always capitalise."""
        text = "\n".join(p.text for found in self.passages.values() for p in found)
        spellings = set(SPACED_WORD.findall(text))
        common = {term(word, self.language) for word in spellings if word.islower()}
        upper = {term(word, self.language) for word in spellings if word[0].isupper()}
        if self.language == "de":
            return capitalised(" ".join(spellings), self.language)
        return {root for root in upper - common if self._frequency[root] > 1}


@lru_cache(maxsize=32)
def index(sources: tuple[Source, ...], language: str) -> Index:
    return Index(sources, language)


def _mentions(source: Source, found: list[Passage], language: str) -> Iterator[Mention]:
    page = weighed(source.title, PAGE, language)
    stated = [passage.figures(language) for passage in found]
    for place, (passage, figures) in enumerate(zip(found, stated, strict=True)):
        if not figures:
            continue
        before, after = _neighbours(found, place)
        setting = merged(
            page,
            weighed(" . ".join(passage.headings), OUTER_HEADING, language),
            weighed(" . ".join(passage.headings[-1:]), HEADING, language),
            weighed(f"{before} . {after}", NEIGHBOUR, language),
        )
        near = range(max(0, place - 8), min(len(found), place + 9)) if passage.labels else [place]
        beside = tuple(f for n in near if found[n].block is passage.block for f in stated[n])
        for figure in figures:
            subject = around(passage, figures, figure, language)
            context = merged(setting, subject)
            shown = show(passage, before)
            yield Mention(figure, beside, source, shown, subject, context)
            for below in _section(found, place):
                words = merged(subject, weighed(below.text, UNDER_HEADING, language))
                shown = f"{show(passage)}: {below.text}"
                yield Mention(figure, beside, source, shown, words, merged(context, words))


def _neighbours(found: list[Passage], place: int) -> tuple[str, str]:
    """The sentences on either side, unless they are cells or items with subjects of their own."""
    block = found[place].block
    before, after = (
        found[n].text
        if 0 <= n < len(found)
        and not found[n].labels
        and not found[n].is_title
        and (found[n].block is block or (n < place and found[n].block.kind == "paragraph"))
        else ""
        for n in (place - 1, place + 1)
    )
    return before, after


def _section(found: list[Passage], place: int) -> Iterator[Passage]:
    """What a heading such as "6 months before" or a large "86%" is said of."""
    title = found[place]
    for below in found[place + 1 : place + SECTION] if title.is_title else ():
        if title.text not in below.headings:
            if below is found[place + 1]:
                yield below
            return
        yield below


def show(passage: Passage, before: str = "") -> str:
    if passage.labels:
        text = ": ".join([", ".join(filter(None, passage.labels)), passage.text]).lstrip(": ")
        text = text if passage.offset else passage.block.text
    else:
        text = f"{before} {passage.text}".strip() if len(before) < 200 else passage.text
    return " › ".join([*passage.headings[-2:], text])
