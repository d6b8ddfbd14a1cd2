"""Words, stems and sentences, in languages with and without spaces."""

import itertools
import re
import threading
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import Stemmer

UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+(?:['’][^\W_{UNSPACED}]+)*")
SENTENCE_END = re.compile(r"(?<=[.!?])[\"”’)*_]*(?=\s+[^a-z\s])|(?<=[。！？])[”」]?")
SMALL_WORDS = {
    "en": frozenset(
        [
            "a",
            "an",
            "and",
            "are",
            "as",
            "at",
            "be",
            "but",
            "by",
            "can",
            "do",
            "does",
            "for",
            "from",
            "has",
            "have",
            "how",
            "i",
            "if",
            "in",
            "into",
            "is",
            "it",
            "its",
            "my",
            "near",
            "not",
            "of",
            "on",
            "or",
            "our",
            "so",
            "than",
            "that",
            "the",
            "their",
            "them",
            "then",
            "there",
            "these",
            "they",
            "this",
            "to",
            "was",
            "we",
            "were",
            "what",
            "when",
            "where",
            "which",
            "who",
            "why",
            "will",
            "with",
            "you",
            "your",
        ]
    ),
}

_stemming = threading.Lock()  # A Stemmer is not safe to share between threads.


class Word(NamedTuple):
    """In Chinese and Japanese, each character is a word."""

    text: str
    start: int
    end: int


def words(text: str) -> list[Word]:
    return [Word(match[0], *match.span()) for match in WORD.finditer(text)]


def fold(text: str) -> str:
    """Lower case, without accents."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter))


@lru_cache(maxsize=200_000)
def stem(word: str, language: str) -> str:
    try:
        stemmer = Stemmer.Stemmer(language[:2].lower())
    except KeyError:
        return fold(word)
    with _stemming:
        return fold(stemmer.stemWord(word.lower()))


def is_small(word: str, language: str) -> bool:
    return word.lower() in SMALL_WORDS.get(language[:2].lower(), ())


def terms(text: str, language: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    return [stem(word, language) for word in WORD.findall(text) if not is_small(word, language)]


def sentences(text: str) -> list[str]:
    ends = [0, *(match.end() for match in SENTENCE_END.finditer(text)), len(text)]
    return [part for start, end in itertools.pairwise(ends) if (part := text[start:end].strip())]


def count_tokens(text: str) -> int:
    """A model-free estimate: four bytes of UTF-8 make about one token in most languages."""
    return len(text.encode()) // 4 + 1
