"""Finding a keyword or a phrase in plain text, as a reader would recognise it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from steps.content.text.words import Word, fold, has_characters, is_small, split_words, stem, words

MAX_SMALL_WORDS_BETWEEN = 3
BETWEEN_PARTS = re.compile(r"[^\n。！？.!?]{1,6}")


def keyword_words(keyword: str, language: str) -> list[str]:
    """The words that must appear. A short keyword needs them all: "can opener", "vitamin a"."""
    every = split_words(keyword)
    meaningful = [word for word in every if not is_small(word, language)]
    return meaningful if len(meaningful) > 1 else every


def keyword_spans(text: str, keyword: str, language: str) -> list[tuple[int, int]]:
    """Where the keyword is, whatever its case, accents, punctuation and inflection.

    Small words may come in between, but not a line break. Stems are compared joined up,
    so "e-commerce" is "ecommerce" and "Solaranlage" is "solar anlage".
    """
    if len(keyword.split()) > 1 and has_characters(keyword):
        return _in_any_order(text, keyword, language)
    return _in_order(text, keyword, language)


def _in_any_order(text: str, keyword: str, language: str) -> list[tuple[int, int]]:
    """A Chinese or Japanese search is a list of words, which a sentence must put in its order."""
    parts = set(keyword.split())
    places = sorted((span, part) for part in parts for span in _in_order(text, part, language))
    spans: list[tuple[int, int]] = []
    starts: dict[str, int] = {}
    reached = 0
    for (start, end), part in places:
        if start > reached and not BETWEEN_PARTS.fullmatch(text, reached, start):
            starts.clear()
        starts[part], reached = start, max(reached, end)
        if len(starts) == len(parts):
            spans.append((min(starts.values()), reached))
            starts.clear()
    # Parts that overlap, as in "日本 本屋", must not count twice.
    return [span for at, span in enumerate(spans) if not at or span[0] >= spans[at - 1][1]]


def _in_order(text: str, keyword: str, language: str) -> list[tuple[int, int]]:
    spans, offset = list[tuple[int, int]](), 0
    for line in text.split("\n"):
        spans += ((offset + a, offset + b) for a, b in _in_line(line, keyword, language))
        offset += len(line) + 1
    return spans


@lru_cache(maxsize=2000)  # One rule counts the uses, and another asks where they are.
def _in_line(text: str, keyword: str, language: str) -> list[tuple[int, int]]:
    forms = [_stems(word, language) for word in keyword_words(keyword, language)]
    targets = {"".join(spelling) for spelling in zip(*forms, strict=True)}
    initials = {target[:1] for target in targets}
    said = tuple({form for word in set(split_words(text)) for form in _stems(word, language)})
    if not any(target.startswith(said) and target.endswith(said) for target in targets):
        return []
    found = words(text)

    def end_of_match(first: int, target: str) -> int | None:
        states = {(0, 0)}  # Letters of the target matched, and small words since.
        for index in range(first, len(found)):
            word = found[index]
            skippable = index > first and is_small(word.text, language)
            states = {
                (done + len(form), 0)
                for done, _ in states
                for form in _stems(word.text, language)
                if target.startswith(form, done)
            } | {
                (done, gap + 1)
                for done, gap in states
                if skippable and gap < MAX_SMALL_WORDS_BETWEEN
            }
            if (len(target), 0) in states:
                return word.end
            if not states:
                break
        return None

    spans: list[tuple[int, int]] = []
    for first, word in enumerate(found):
        if _stems(word.text, language)[0][:1] not in initials:
            continue
        if spans and word.start < spans[-1][1]:
            continue
        if end := max(end_of_match(first, target) or 0 for target in targets):
            spans.append((word.start, end))
    return spans


def keyword_count(text: str, keyword: str, language: str) -> int:
    return len(keyword_spans(text, keyword, language))


@lru_cache(maxsize=100_000)
def _stems(word: str, language: str) -> tuple[str, str]:
    """As written and without accents: people search without them, but stemmers expect them."""
    return stem(word, language), stem(fold(word), language)


class Phrases:
    """Finds any of many phrases in one pass. Every word counts, in any case or inflection."""

    def __init__(self, phrases: tuple[str, ...], language: str) -> None:
        self.language = language
        self.by_first_stem: dict[str, list[list[str]]] = {}
        for phrase in phrases:
            if stems := [stem(word, language) for word in split_words(phrase)]:
                self.by_first_stem.setdefault(stems[0], []).append(stems)

    def find(self, text: str) -> Iterator[str]:
        stems = [stem(word, self.language) for word in split_words(text)]
        found: list[Word] = []
        for first, first_stem in enumerate(stems):
            for phrase in self.by_first_stem.get(first_stem, ()):
                if stems[first : first + len(phrase)] == phrase:
                    found = found or words(text)
                    yield text[found[first].start : found[first + len(phrase) - 1].end]
                    break
