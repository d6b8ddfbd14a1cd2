"""What a figure is said of: the words and names around it, weighted by nearness."""

import itertools
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from steps.content.evidence.figures import Figure
from steps.content.evidence.passages import Passage
from steps.content.evidence.vocabulary import filler, synonyms
from steps.content.words import UNSPACED, WORD, is_small, stem

Weights = dict[str, float]

CLAUSE_END = re.compile(
    r"[,;，；、—]|\s[–-]\s|\s(?:and|while|whereas|but|versus|vs\.?|plus|or|und|aber|y|pero)\s"
)
UNSPACED_RUN = re.compile(rf"[{UNSPACED}]+")
SPACED_WORD = re.compile(rf"[^\W_{UNSPACED}]+(?:['’]\w+)?")
CLAUSE, SENTENCE, SUBJECT, SIBLING = 1.0, 0.8, 0.6, 0.25


@lru_cache(maxsize=100_000)
def term(word: str, language: str) -> str:
    """The form under which a word is compared, or nothing if it carries no meaning."""
    if len(word) < 2 or word.isdigit() or (is_small(word, language) and word != "US"):
        return ""
    root = stem(word, language)
    if word != "US" and root in filler(language):
        return ""
    return synonyms(language).get(root, root)


def terms(text: str, language: str) -> list[str]:
    """Without spaces, pairs of characters stand in for words."""
    found = [root for word in SPACED_WORD.findall(text) if (root := term(word, language))]
    for run in UNSPACED_RUN.findall(text):
        pairs = (first + second for first, second in itertools.pairwise(run))
        found += (synonyms(language).get(pair, pair) for pair in pairs)
    return found


def merged(*parts: Mapping[str, float]) -> Weights:
    weights: Weights = {}
    for part in parts:
        for key, weight in part.items():
            weights[key] = max(weight, weights.get(key, 0))
    return weights


def weighed(text: str, weight: float, language: str) -> Weights:
    return dict.fromkeys(terms(text, language), weight)


def around(passage: Passage, found: Sequence[Figure], figure: Figure, language: str) -> Weights:
    """In "Basic is $10, Pro is $20", Pro belongs to $20 and hardly at all to $10."""
    text = passage.text
    for other in found:
        text = text[: other.start] + " " * (other.end - other.start) + text[other.end :]
    start, end = own_span(text, found, figure)
    first = next(other for other in found if other.unit == figure.unit)
    return merged(
        weighed(text, SIBLING, language),
        weighed(text[: first.start], SUBJECT, language),
        weighed(text[start:end], SENTENCE, language),
        weighed(CLAUSE_END.split(text[start : figure.start])[-1], CLAUSE, language),
        weighed(CLAUSE_END.split(text[figure.end : end])[0], CLAUSE, language),
        weighed(" . ".join(passage.labels), CLAUSE, language),
        {f"={other.values[0]}": SENTENCE for other in found if other is not figure},
    )


def own_span(text: str, found: Sequence[Figure], figure: Figure) -> tuple[int, int]:
    """The part of a sentence that is about this figure and no other of its kind."""
    kin = [other for other in found if other.unit == figure.unit]
    place = kin.index(figure)
    start = _border(text, kin[place - 1], figure) if place else 0
    end = _border(text, figure, kin[place + 1]) if place + 1 < len(kin) else len(text)
    return start or 0, end or len(text)


def _border(text: str, left: Figure, right: Figure) -> int | None:
    marks = list(CLAUSE_END.finditer(text, left.end, right.start))
    return marks[-1].start() if marks else None


def capitalised(text: str, language: str) -> set[str]:
    """The terms that their spelling marks as names. German capitalises every noun."""
    found = [word for word in SPACED_WORD.finditer(text) if term(word[0], language)]
    plain_capitals = language != "de" and any(word[0].islower() for word in found)
    return {
        term(word[0], language)
        for word in found
        if (not word[0][1:].islower() and word[0][1:] != word[0][1:].lower())
        or (plain_capitals and word[0][0].isupper() and not _opens(text, word.start()))
    }


def _opens(text: str, position: int) -> bool:
    before = text[max(0, position - 3) : position].rstrip()
    return not before or not (WORD.match(before[-1]) or before[-1] in ",;")
