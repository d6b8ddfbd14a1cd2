"""The words and phrases that the sources have in common."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import log

from steps.content.brief.pages import Page
from steps.content.generic import GENERIC_UNSPACED, topic_terms
from steps.content.words import UNSPACED

MAX_TERMS = 30
CLAUSE = re.compile(r"[^\W_]+(?:[ '’-][^\W_]+)*")
UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
PARTICLES = re.compile("[的了是在和与或也都就把被\u3040-\u309f]")

Phrase = tuple[str, ...]


def key_terms(pages: Sequence[Page], keyword: str, language: str) -> list[str]:
    needed = min(3, (len(pages) + 1) // 2)
    spread = Counter(term for page in pages for term in page.terms)
    shared = {term for term, count in spread.items() if count >= needed}
    spellings: dict[Phrase, Counter[str]] = {}
    weights: dict[Phrase, list[float]] = {}
    for at, page in enumerate(pages):
        for (phrase, spelling), count in Counter(_phrases(page, shared, language)).items():
            spellings.setdefault(phrase, Counter())[spelling] += count
            weights.setdefault(phrase, [0.0] * len(pages))[at] += count
    subject = set(topic_terms(keyword, language))
    headed = {
        term for page in pages for one in page.sections for term in topic_terms(one.label, language)
    }

    def score(phrase: Phrase) -> float:
        total = sum(log(1 + count) for count in weights[phrase])
        return total * (2.2 if len(phrase) > 1 else 1) * (1 if headed.issuperset(phrase) else 0.6)

    common = [
        phrase
        for phrase, counts in weights.items()
        if sum(map(bool, counts)) >= needed and sum(counts) > 1 and not subject.issuperset(phrase)
    ]
    chosen: list[Phrase] = []
    for phrase in sorted(common, key=score, reverse=True):
        if len(chosen) < MAX_TERMS and not any(set(phrase) <= set(other) for other in chosen):
            chosen = [other for other in chosen if not set(other) < set(phrase)] + [phrase]
    return [_usual_spelling(spellings[phrase]) for phrase in chosen]


def _phrases(page: Page, shared: set[str], language: str) -> Iterator[tuple[Phrase, str]]:
    """Each shared word and each run of two, with how it is spelt there."""
    text = "\n".join(block.text for section in page.sections for block in section.blocks)
    for clause in CLAUSE.findall(UNSPACED_RUN.sub("\n", text)):
        previous: tuple[Phrase, str] = ((), "")
        for word in clause.split(" "):
            phrase = _word_terms(word, language)
            if not phrase or not shared.issuperset(phrase):
                previous = ((), "")
                continue
            yield phrase, word
            if previous[0]:
                yield previous[0] + phrase, f"{previous[1]} {word}"
            previous = (phrase, word)
    for run in UNSPACED_RUN.findall(PARTICLES.sub(" ", GENERIC_UNSPACED.sub(" ", text))):
        pairs = [run[at : at + 2] for at in range(len(run) - 1)]
        for length in (1, 2, 3):
            for at in range(len(pairs) - length + 1):
                if shared.issuperset(phrase := tuple(pairs[at : at + length])):
                    yield phrase, run[at : at + length + 1]


@lru_cache(maxsize=50_000)
def _word_terms(word: str, language: str) -> Phrase:
    return tuple(topic_terms(word, language))


def _usual_spelling(spellings: Counter[str]) -> str:
    """Names keep their capitals; a word that merely starts a sentence does not."""
    return max(
        spellings, key=lambda spelling: spellings[spelling] * (4 if spelling.islower() else 1)
    )
