"""Walks an article, and finds the passages behind each sentence."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from steps.content.evidence.claim import Backing, Backings, Claim, sentence_key
from steps.content.evidence.claim_detection import BOAST, is_claim, names_in, speaks_for_site
from steps.content.evidence.figures import Figure
from steps.content.evidence.matching import OWN_ONLY, Match, Matcher
from steps.content.evidence.quotations import Quotation, quotations
from steps.content.evidence.quoting import match_quotation
from steps.content.evidence.sentences import ROWS, Sentence, article_parts, by_block, figures_in
from steps.content.evidence.source_index import SourceIndex, source_index
from steps.content.markdown.sections import QUESTION_MARKS
from steps.content.model import Article, Part, Source
from steps.content.text.memo import ARTICLES
from steps.content.text.words import base_language, fold, terms

CLOSEST = 3
SENTENCES = 1000  # Of one article, whose claims are remembered.
MOST_STEPS = 5  # Of sums that build on each other: items, a subtotal, a reserve and a total.
SETTING_WEIGHT = 0.3  # Of the words of a sentence's heading, and of the sentence before it.
NEIGHBOUR_WEIGHT = 1.5  # Of a passage that the same paragraph cites.
RIVAL_SHARE = 0.7  # Of the best score, from which a passage is shown beside the cited ones.
EVENT = re.compile(
    r"\b(?:\w{3,}ed|was|were|will|won|gave|began|since|until|through|by|wurden?|seit|bis|desde"
    r"|hasta|\w{3,}ó)\b|成立|推出|发布|起",
    re.I,
)


def check_claims(
    article: Article,
    sources: Sequence[Source],
    *,
    keyword: str,
    language: str,
    site_name: str = "",
    today: str = "",
    backings: Backings | None = None,
) -> list[Claim]:
    """Every sentence and table row that states something, in order."""
    index = source_index(tuple(sources), base_language(language))
    checker = _Checker(index, keyword, site_name, today)
    said = {key: checker.still_true(backing) for key, backing in (backings or {}).items()}
    # A ruling changes nothing else about a claim, so a review needs no second walk.
    backed = tuple((key, b._replace(ruling="")) for key, b in said.items() if b.cited or b.formula)
    claims = _claims(checker, article, backed)
    if not any(backing.ruling for backing in said.values()):
        return list(claims)
    return [replace(c, backing=said.get(sentence_key(c.sentence), c.backing)) for c in claims]


@lru_cache(maxsize=ARTICLES)  # The rules, the review and the report all ask.
def _claims(
    checker: "_Checker", article: Article, backed: tuple[tuple[str, Backing], ...]
) -> list[Claim]:
    """A sum that one sentence works out may be repeated in another, or be part of its sum."""
    for _ in range(MOST_STEPS):
        claims = list(_walk(checker, article, dict(backed)))
        sums = tuple(dict.fromkeys(figure for claim in claims for figure in claim.sums))
        if sums == checker.sums or not any(claim.faults for claim in claims):
            break
        checker = replace(checker, sums=sums)
    return claims


@lru_cache(maxsize=ARTICLES)
def _remembering(checker: "_Checker") -> Callable[..., Claim | None]:
    """A repair leaves most sentences as they were."""
    return lru_cache(maxsize=SENTENCES)(checker.claim)


def _walk(checker: "_Checker", article: Article, backings: Backings) -> Iterator[Claim]:
    claim_in = _remembering(checker)
    for part, found in article_parts(article):
        quoted = quotations(found)
        for line in by_block(found, checker.index.language):
            block = line[0].block
            units = [line] if block.kind in ROWS else [[sentence] for sentence in line]
            texts = [block.text] if block.kind in ROWS else [sentence.text for sentence in line]
            said = tuple(backings.get(sentence_key(text), Backing()) for text in texts)
            for at, cells in enumerate(units):
                unit = _Unit(texts[at], tuple(cells), part, said[at], texts[at - 1] if at else "")
                if claim := claim_in(unit, said, tuple(quoted[block])):
                    yield claim


class _Unit(NamedTuple):
    text: str
    cells: tuple[Sentence, ...]  # The sentence itself, or the cells of its row.
    part: Part
    backing: Backing
    before: str


@dataclass(frozen=True)
class _Checker:
    index: SourceIndex
    keyword: str
    site_name: str
    today: str
    sums: tuple[Figure, ...] = ()

    def still_true(self, backing: Backing) -> Backing:
        """A ruling lapses when a passage that it was about has gone from the sources."""
        if not backing.cited:
            return backing
        kept = tuple(self.index.passages[place] for place in self._places(backing))
        return backing._replace(
            cited=kept, ruling=backing.ruling if len(kept) == len(backing.cited) else ""
        )

    def _places(self, backing: Backing) -> list[int]:
        return [place for place in map(self.index.place_of, backing.cited) if place is not None]

    def claim(
        self, unit: _Unit, paragraph: Sequence[Backing], quoted: Sequence[Quotation]
    ) -> Claim | None:
        index, first = self.index, unit.cells[0]
        setting = " ".join(
            [*first.headings[-1:], unit.before, *(c.labels[-1] for c in unit.cells if c.labels)]
        )
        scores = index.ranking.scores({setting: SETTING_WEIGHT, unit.text: 1})
        for place in {place for backing in paragraph for place in self._places(backing)}:
            scores[place] = round(scores[place] * NEIGHBOUR_WEIGHT)
        cited = sorted(self._places(unit.backing), key=lambda place: -scores[place])
        best_first = sorted(scores, key=scores.__getitem__, reverse=True)
        closest = [place for place in best_first[:CLOSEST] if scores[place]]
        has_figures = any(figures_in(cell.text, index.language) for cell in unit.cells)
        matcher = self._matcher(unit, scores, cited, closest) if has_figures else None
        matches = [found for cell in unit.cells for found in self._matches(cell, matcher, quoted)]
        states = unit.part == "body" and first.block.kind not in ("heading", "header_row")
        asks = first.block.kind != "row" and unit.text.endswith(QUESTION_MARKS)
        if not matches and not (states and closest and not asks):
            return None
        if cited:
            least = RIVAL_SHARE * scores[closest[0]] if closest else 0
            closest = [
                at for at in closest if scores[at] >= least and self._adds(at, cited, bool(matches))
            ]
        holding = [place for _, match in matches for place in match.places]
        return Claim(
            unit.text,
            first.block.line,
            unit.part,
            tuple(index.passages[at] for at in dict.fromkeys([*holding, *cited, *closest])),
            tuple(text for text, _ in matches),
            tuple(f"“{text}” {match.fault}" for text, match in matches if match.fault),
            tuple(f"“{text}” {match.doubt}" for text, match in matches if match.doubt),
            any(match.derived for _, match in matches),
            unit.backing,
            tuple(match.sum for _, match in matches if match.sum),
        )

    def _matcher(
        self, unit: _Unit, scores: Counter[int], cited: list[int], closest: list[int]
    ) -> Matcher:
        first = unit.cells[0]
        return Matcher(
            self.index,
            unit.text,
            scores,
            cited,
            [*cited, *closest],
            [] if first.is_title else self._names(unit.text),
            any(
                speaks_for_site(text, self.site_name) for text in (unit.text, *first.headings[-1:])
            ),
            unit.backing.formula,
            [f.values[0] for f in figures_in(unit.text, self.index.language) if not f.unit],
            self.sums,
        )

    def _adds(self, place: int, cited: Sequence[int], has_values: bool) -> bool:
        """A cited sentence may also rest on the site's own fact, or clash with another source."""
        source, passages = self.index.excerpts[place].source, self.index.passages
        other = all(passages[at].source_id != source.id for at in cited)
        figured = has_values and any(s.figure.unit != "date" for s in self.index.stated[place])
        return source.own or (other and figured)

    def _matches(
        self, sentence: Sentence, matcher: Matcher | None, quoted: Sequence[Quotation]
    ) -> Iterator[tuple[str, Match]]:
        text, index = sentence.text, self.index
        for quotation in quoted:
            if sentence.offset <= quotation.start < sentence.offset + len(text):
                words = sentence.block.text[quotation.start : quotation.end].strip(
                    "\"'“”„‘’«»「」 "
                )
                yield words, match_quotation(words, self._names(f"by {quotation.credit}"), index)
        if matcher:
            for figure in sentence.figures(index.language):
                claimed = is_claim(figure, sentence, index, own=matcher.own)
                if claimed and not (self._in_keyword(figure) or self._dates_it(figure, sentence)):
                    yield text[figure.start : figure.end], matcher.match(figure, text)
        for boast in BOAST.finditer(text) if speaks_for_site(text, self.site_name) else ():
            yield boast[0], self._own_words(boast[0])

    def _names(self, text: str) -> list[str]:
        given = fold(f"{self.keyword} {self.site_name}")
        return [name for name in names_in(text, self.index) if fold(name) not in given]

    def _in_keyword(self, figure: Figure) -> bool:
        return any(
            (given.values, given.unit) == (figure.values, figure.unit)
            for given in figures_in(self.keyword, self.index.language)
        )

    def _dates_it(self, figure: Figure, sentence: Sentence) -> bool:
        """The year in "the best CRM in 2027" says only when the article was written."""
        is_now = figure.unit == "date" and str(figure.values[0]) == self.today[:4]
        return (
            is_now
            and not figure.values[1]
            and (sentence.is_title or not EVENT.search(sentence.text))
        )

    def _own_words(self, boast: str) -> Match:
        """An award or a licence has no figure, so its word is looked for."""
        word = set(terms(boast, self.index.language)[:1])
        for place, each in enumerate(self.index.excerpts):
            if each.source.own and word & set(terms(each.passage.text, self.index.language)):
                return Match([place])
        return Match(doubt=OWN_ONLY)
