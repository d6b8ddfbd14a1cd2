"""An article's sources, read once for all its rounds of checking."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from steps.base.lazy import cached_property
from steps.content.evidence.figures import Figure
from steps.content.evidence.passages import Passage, excerpts
from steps.content.evidence.ranking import Ranking
from steps.content.evidence.sentences import figures_in
from steps.content.evidence.units import same_unit
from steps.content.model import Source
from steps.content.text.memo import ARTICLES
from steps.content.text.words import fold, split_words


class StatedFigure(NamedTuple):
    figure: Figure
    place: int  # Of its passage.
    following: str  # The text after it.


class SourceIndex:
    """Each part is made when a claim first needs it."""

    def __init__(self, sources: Sequence[Source], language: str) -> None:
        self.sources, self.language = sources, language
        self.excerpts = excerpts(sources, language)
        self.passages = [each.passage for each in self.excerpts]
        self.by_id = {passage.id: passage for passage in self.passages}
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        self._by_unit: dict[str, list[StatedFigure]] = {}
        for at, passage in enumerate(self.passages):
            self._places[passage.text].append(at)

    def place_of(self, passage: Passage) -> int | None:
        """None if no source says it any longer. Its id may have changed, and its source's."""

        def likeness(at: int) -> tuple[bool, bool]:
            found = self.passages[at]
            return found.source_id == passage.source_id, found.heading == passage.heading

        return max(self._places.get(passage.text, ()), key=likeness, default=None)

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self.passages, self.language)

    @cached_property
    def stated(self) -> dict[int, list[StatedFigure]]:
        """By passage. A figure in a heading is stated by every passage under it."""
        found: defaultdict[int, list[StatedFigure]] = defaultdict(list)
        for at, each in enumerate(self.excerpts):
            read = [(s.text, s.figures(self.language)) for s in each.sentences]
            first = not at or self.excerpts[at - 1].source is not each.source
            above = [*each.headings, each.source.date, *[each.source.title] * first]
            for text, here in read + [(text, figures_in(text, self.language)) for text in above]:
                found[at] += (StatedFigure(figure, at, text[figure.end :]) for figure in here)
        return found

    @cached_property
    def all_stated(self) -> list[StatedFigure]:
        return [each for found in self.stated.values() for each in found]

    @cached_property
    def own_stated(self) -> list[StatedFigure]:
        return [each for each in self.all_stated if self.excerpts[each.place].source.own]

    def stated_like(self, figure: Figure) -> list[StatedFigure]:
        """Those that its unit allows it to agree with. Row data leaves its units unsaid."""
        if figure.unit not in self._by_unit:
            self._by_unit[figure.unit] = [
                each
                for each in self.all_stated
                if same_unit(figure.unit, each.figure.unit) or self.excerpts[each.place].source.own
            ]
        return self._by_unit[figure.unit]

    @cached_property
    def spellings(self) -> frozenset[str]:
        return frozenset(split_words(" ".join(source.text for source in self.sources)))

    def spells(self, phrase: str) -> bool:
        return any(phrase in source.text for source in self.sources)

    def setting(self, place: int) -> str:
        """All that a passage may be taken to speak of, folded."""
        each = self.excerpts[place]
        source, near = each.source, self.passages[max(0, place - 1) : place + 2]
        texts = (passage.text for passage in near if passage.source_id == source.id)
        return fold(" ".join([source.title, source.site, source.url, *each.headings, *texts]))


@lru_cache(maxsize=ARTICLES)
def source_index(sources: tuple[Source, ...], language: str) -> SourceIndex:
    return SourceIndex(sources, language)
