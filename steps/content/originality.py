"""Passages copied from a source."""

import itertools
from collections.abc import Iterator, Sequence
from functools import lru_cache

from steps.content.evidence.quotations import quotations
from steps.content.evidence.sentences import article_parts
from steps.content.markdown import Block, blocks
from steps.content.model import Article, Finding, Source
from steps.content.text.memo import ARTICLES
from steps.content.text.words import (
    CHARACTER,
    Word,
    base_language,
    fold,
    folded_words,
    is_small,
    runs,
    words,
)

BREAK = Word("", 0, 0)
CHARACTERS_A_WORD = 2  # In Chinese and Japanese.


def copied_passages(
    article: Article, sources: Sequence[Source], *, language: str, min_words: int = 12
) -> list[Finding]:
    """Case, accents, punctuation and emphasis do not hide a copy, in any `language`."""
    parts = article_parts(article)
    written = _tokens([block for _, group in parts for block in group])
    openings = set(runs(written, min_words))
    suspects = [s for s in sources if not openings.isdisjoint(runs(_source_tokens(s), min_words))]
    if all(source.own for source in suspects):
        return []
    origins = _origins(suspects, min_words)
    return [
        Finding(
            "copied_passage",
            f"These words are copied from {source.id} ({source.title or source.location}). "
            "Say it in new words, or put it in quotation marks and say who said it.",
            quote,
            block.line,
            part,
        )
        for part, group in parts
        for block, quote, source in _copies(group, origins, min_words, language)
    ]


def _windows(tokens: Sequence[str], min_words: int) -> Iterator[tuple[int, int, int]]:
    """The start, end and hash of each shortest run that is `min_words` long."""
    sizes = [1 if CHARACTER.match(token) else CHARACTERS_A_WORD for token in tokens]
    end = size = 0
    for start in range(len(tokens)):
        while size < min_words * CHARACTERS_A_WORD:
            if end == len(tokens):
                return
            size, end = size + sizes[end], end + 1
        yield start, end, hash(tuple(tokens[start:end]))
        size -= sizes[start]


def _tokens(found: Sequence[Block]) -> list[str]:
    return folded_words(" ".join(block.text for block in found))


@lru_cache(maxsize=8 * ARTICLES)
def _source_tokens(source: Source) -> tuple[str, ...]:
    return tuple(_tokens(blocks(source.text)))


def _origins(sources: Sequence[Source], min_words: int) -> dict[int, Source]:
    """By run. The site's own words win: a competitor may have them too."""
    origins: dict[int, Source] = {}
    for source in sorted(sources, key=lambda source: not source.own):
        for _, _, run in _windows(_source_tokens(source), min_words):
            origins.setdefault(run, source)
    return origins


def _copies(
    found: Sequence[Block], origins: dict[int, Source], min_words: int, language: str
) -> Iterator[tuple[Block, str, Source]]:
    """A run may go on through short list items. It is reported block by block, for repair."""
    placed = list(_prose(found))
    tokens = [fold(word.text) for _, word in placed]
    spans: list[tuple[int, int, Source]] = []
    for start, end, run in _windows(tokens, min_words):
        source = origins.get(run)
        if not source or source.own:
            continue
        # A row of figures, a postal address or a product's name must stay as the source has it.
        fixed = sum(_is_number_or_name(w.text, source, language) for _, w in placed[start:end])
        if 2 * fixed >= end - start:
            continue
        if spans and start < spans[-1][1]:
            start, _, source = spans.pop()
        spans.append((start, end, source))
    for start, end, source in spans:
        for block, pairs in itertools.groupby(placed[start:end], key=lambda pair: pair[0]):
            copied = [word for _, word in pairs]
            yield block, block.text[copied[0].start : copied[-1].end], source


def _is_number_or_name(word: str, source: Source, language: str) -> bool:
    if word.isdigit() or base_language(language) == "de":  # There, every noun has a capital.
        return word.isdigit()
    return word[:1].isupper() and not is_small(word, language) and word in source.text


def _prose(found: Sequence[Block]) -> Iterator[tuple[Block, Word]]:
    """The writer's own words. An empty one ends a run: at code, a table row or a quotation."""
    quoted = quotations(found)
    for block in found:
        if block.kind in ("code", "header_row", "row"):
            yield block, BREAK
        credited = {at for q in quoted[block] if q.credit for at in range(q.start, q.end)}
        for word in words(block.text) if block.kind != "code" else ():
            yield block, BREAK if word.start in credited else word
