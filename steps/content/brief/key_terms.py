"""The words and phrases that the sources have in common."""

import re
import string
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import log

from steps.content.brief.pages import Page
from steps.content.generic import GENERIC_UNSPACED, topic_terms
from steps.content.words import UNSPACED

MAX_TERMS = 30
MAX_OTHER_WORDS = 60
CLAUSE = re.compile(r"[^\W_]+(?:[ '’-][^\W_]+)*")
UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
PARTICLES = re.compile("[的了是在和与或也都就把被\u3040-\u309f]")
OBJECT_STARTS = frozenset("a an the your their you it them up out".split())  # After a verb.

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


def other_words(pages: Sequence[Page], brief: str, language: str) -> list[str]:
    """Words of three or more pages that the brief lacks, often because only sales talk has them."""
    spread = Counter(term for page in pages for term in page.terms)
    known = set(topic_terms(brief, language))
    missing = {term for term, count in spread.items() if count > 2 and term not in known}
    spellings: dict[str, Counter[str]] = {}
    for word, count in Counter(" ".join(map(_text, pages)).split()).items():
        word = word.strip(string.punctuation)
        if (
            word.isalpha()
            and len(found := _word_terms(word, language)) == 1
            and found[0] in missing
        ):
            spellings.setdefault(found[0], Counter())[word] += count
    ranked = sorted(spellings, key=lambda term: (-spread[term], -spellings[term].total()))
    return [_usual_spelling(spellings[term]) for term in ranked[:MAX_OTHER_WORDS]]


def _text(page: Page) -> str:
    return "\n".join(block.text for section in page.sections for block in section.blocks)


def _phrases(page: Page, shared: set[str], language: str) -> Iterator[tuple[Phrase, str]]:
    """Shared words that end a run of topic words, as nouns do, alone and with the word before."""
    text = _text(page)
    for clause in CLAUSE.findall(text if text.isascii() else UNSPACED_RUN.sub("\n", text)):
        words = ["", *clause.split(" "), ""]
        found = [_word_terms(word, language) for word in words]
        for at, phrase in enumerate(found):
            if not phrase or found[at + 1] or words[at + 1] in OBJECT_STARTS:
                continue
            if words[at - 1] != "to" and shared.issuperset(phrase):
                yield phrase, words[at]
                if found[at - 1] and shared.issuperset(found[at - 1]):
                    yield found[at - 1] + phrase, f"{words[at - 1]} {words[at]}"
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
