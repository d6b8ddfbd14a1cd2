"""Looks for a sentence's figures in the sources.

Only a value that is in no source is refused here. Whether a source says it of the same thing is
a matter of meaning, so the most that shared words can do is raise a doubt.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from steps.content.evidence.derivation import is_conversion, reproduces
from steps.content.evidence.figures import Figure, figures
from steps.content.evidence.source_index import SourceIndex, StatedFigure
from steps.content.evidence.units import CURRENCIES, MONTHS
from steps.content.evidence.values import agrees, has_value
from steps.content.text.words import fold, folded_words, terms

CLOSE = 0.6  # The share of the best passage's score that makes another as likely.
KNOWN_UNITS = ("en", "de", "es", "zh")  # In other languages, a bare number may have one.
MINUS = re.compile(r"(?:(?<![^\s(])[-–]|−|\bminus )$", re.I)
# Refusing "call 911" would take a safety warning out.
EMERGENCY = re.compile(
    r"(?:call|dial|ring|notruf|wähl|llam|appel|compos)\D{0,30}(?:[89]11|11[0-9]|988|999|000)$", re.I
)
NOWHERE = "is in no source. Use a figure that a source gives, or say it without one."
NO_SUM = " The formula {} does not give it from the passages cited."
OWN_ONLY = "is said of this site, but the site's own facts and row data do not say it."


class Match(NamedTuple):
    places: Sequence[int] = ()  # Of the passages that hold the value.
    doubt: str = ""
    fault: str = ""
    derived: bool = False
    sum: Figure | None = None


@dataclass(frozen=True)
class Matcher:
    """For one sentence."""

    index: SourceIndex
    text: str
    scores: Counter[int]
    cited: Sequence[int]
    near: Sequence[int]  # The cited passages, and the closest.
    names: Sequence[str]
    own: bool  # It speaks for the site's own business.
    formula: str
    counts: Sequence[Fraction]
    sums: Sequence[Figure]  # What the article works out elsewhere.

    def match(self, figure: Figure, written_in: str) -> Match:
        everywhere, alike = self.index.all_stated, self.index.stated_like(figure)
        nearby = [each for place in self.near for each in self.index.stated[place]]
        equal = [each for each in alike if agrees(figure, self._read(each, figure))]
        # A sum may happen to equal a figure that another passage gives for something else.
        is_cited = any(each.place in self.cited for each in equal)
        own = self.index.own_stated  # The writer need not cite these.
        operands = [*(each.figure for each in chain(nearby, own)), *self.sums]
        if (
            self.formula
            and not is_cited
            and reproduces(figure, self.formula, operands, self.counts)
        ):
            doubt = f"is worked out as {self.formula}. Is that the sum?"
            return Match(doubt=doubt, derived=True, sum=figure)
        if equal:
            best = max(equal, key=self._preference)
            doubt = self._doubt(best, written_in[figure.end :])
            return Match([best.place], doubt or self._misreading(figure, written_in, best.place))
        if converted := [each.place for each in nearby if is_conversion(figure, each.figure)]:
            return Match(converted[:1], derived=True)
        if any(agrees(figure, each) for each in self.sums):
            return Match(doubt="is worked out elsewhere. Is it the same sum?", derived=True)
        if places := self._in_parts(figure, everywhere):
            return Match(places, "is in the source only in parts, or in another sense.")
        if self._is_worked_out_for(figure, operands):
            return Match(doubt="is what the sum is worked out for. Is it only an example?")
        if EMERGENCY.search(written_in[: figure.end]):
            return Match(doubt="is in no source. Is it the public number to call here?")
        tried = self.formula.rpartition("; ")[2]
        return Match(fault=NOWHERE + NO_SUM.format(tried) * bool(tried))

    def _is_worked_out_for(self, figure: Figure, operands: Sequence[Figure]) -> bool:
        """As "two litres" is, in a table that doubles a recipe."""
        factors = set(map(Fraction, re.findall(r"[×x*] ?(\d+)\b(?![.,]\d)", self.formula)))
        others = (f for f in figures(self.text, self.index.language) if f.values != figure.values)
        return (
            _is_amount(figure)
            and factors.issuperset(figure.values)
            and any(reproduces(other, self.formula, operands, self.counts) for other in others)
        )

    def _is_own(self, stated: StatedFigure) -> bool:
        return self.index.excerpts[stated.place].source.own

    def _read(self, stated: StatedFigure, claimed: Figure) -> Figure:
        """Row data has bare numbers: "price: 80"."""
        if stated.figure.unit or claimed.unit == "date" or not self._is_own(stated):
            return stated.figure
        return stated.figure._replace(unit=claimed.unit, size=claimed.size)

    def _preference(self, stated: StatedFigure) -> tuple[bool, bool, int]:
        own = self.own and self._is_own(stated)
        return own, stated.place in self.cited, self.scores[stated.place]

    def _doubt(self, best: StatedFigure, following: str) -> str:
        index, passage = self.index, self.index.passages[best.place]
        if self.own and not self._is_own(best):
            return OWN_ONLY
        setting = " ".join(map(index.setting, {best.place, *self.cited})) if self.names else ""
        if strays := [name for name in self.names if fold(name) not in setting]:
            return f"is in {passage.id}, which does not name {', '.join(strays)}."
        close = self.scores[best.place] >= CLOSE * max(self.scores.values(), default=0)
        if not (close or best.place in self.cited):
            return f"is in {passage.id}, which may say it of something else."
        unknown = index.language not in KNOWN_UNITS and not best.figure.unit
        if unknown and _next_letters(following) != _next_letters(best.following):
            return f"is in {passage.id}, perhaps with another unit."
        return ""

    def _misreading(self, figure: Figure, written_in: str, place: int) -> str:
        """A doubt if the passage has the value only with another sign, or in another row."""
        excerpt, language = self.index.excerpts[place], self.index.language
        holders = [
            (each, stated)
            for each in excerpt.sentences
            for stated in each.figures(language)
            if agrees(figure, stated)
        ]
        if not holders:
            return ""
        if _is_negative(figure, written_in) not in {_is_negative(f, s.text) for s, f in holders}:
            return f"is in {excerpt.passage.id} with another sign."
        said = set(terms(self.text, language))
        rows = {each.labels[0] for each in excerpt.sentences if each.block.kind == "row"}
        named = {row for row in rows if set() < set(terms(row, language)) <= said}
        if named and not any(
            s.block.kind != "row" or s.labels[0] in {"", *named} for s, _ in holders
        ):
            return f"is in {excerpt.passage.id}, but not in the row for {', '.join(sorted(named))}."
        return ""

    def _in_parts(self, figure: Figure, everywhere: list[StatedFigure]) -> list[int]:
        """The passages that hold a date's parts or a range's ends, if every one is somewhere."""
        if figure.unit == "date":
            year, month, day = figure.values
            parts = [(year, Fraction(), Fraction()), (Fraction(), month, day)]
            holders = [
                self._with_date(figure._replace(values=p), everywhere) for p in parts if any(p)
            ]
        else:
            holders = [
                [
                    s.place
                    for s in everywhere
                    if (self._may_be(figure, s) and has_value(figure, value, s.figure))
                    or (
                        _is_amount(figure)
                        and s.place in self.near
                        and value in s.figure.ratio_parts
                    )
                ]
                for value in figure.values
            ]
        return (
            [max(found, key=self.scores.__getitem__) for found in holders] if all(holders) else []
        )

    def _may_be(self, figure: Figure, stated: StatedFigure) -> bool:
        """A bare number stands for a price or a share only in a passage on the same subject."""
        if bool(figure.unit) == bool(stated.figure.unit) or stated.place in self.near:
            return True
        return not figure.unit and stated.figure.unit not in ("%", *CURRENCIES)

    def _with_date(self, part: Figure, everywhere: list[StatedFigure]) -> list[int]:
        """The passages with a year, or with a day and month."""
        year, month, day = part.values
        places = [
            s.place
            for s in everywhere
            if agrees(part, s.figure) or (year and not s.figure.unit and year in s.figure.values)
        ]
        spelt = {name for name, number in MONTHS.items() if number == month}
        for at in self.near if month else ():  # As in "October 10 to 18", or a month alone.
            words = set(folded_words(self.index.passages[at].in_full))
            if words & spelt and (not day or str(day) in {word.rstrip("stndrh") for word in words}):
                places.append(at)
        return places


def _is_amount(figure: Figure) -> bool:
    return figure.unit not in ("%", "date", *CURRENCIES)


def _is_negative(figure: Figure, text: str) -> bool:
    return bool(MINUS.search(text, max(0, figure.start - 7), figure.start))


def _next_letters(text: str) -> str:
    return re.sub(r"\W", "", fold(text[:10]))[: 2 if not text[:1].isspace() else 5]
