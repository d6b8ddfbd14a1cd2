"""Cuts the sources into passages: what the brief is made of, and what a claim rests on.

A table, a list of steps, a line with a price and a warning are never cut, since half of one
misleads.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count, groupby
from textwrap import indent
from typing import NamedTuple

from steps.content.evidence.noise import FRAME, aims_at_model, is_badge, is_warning, tidy
from steps.content.evidence.sentences import ROWS, Sentence, by_block
from steps.content.markdown import Block, blocks
from steps.content.model import Source
from steps.content.text.memo import ARTICLES
from steps.content.text.words import base_language, count_tokens

PROSE_TOKENS = 90
LEAD_IN_TOKENS = 60
SHORT_ITEM_TOKENS = 25  # A list of shorter items is one thought.
MOST_TOKENS = 1500  # A longer table or list would never fit a brief, so it is cut after all.
FRAGMENT_CHARACTERS = 80
HEADING_CHARACTERS = 100
BOLD_LEVEL = 7  # Below every real heading.
BOLD_LINE = re.compile(r"\s*\*\*[^*]{3,80}\*\*\s*")
NUMBERED = re.compile(r"\s*\d+[.)]\s")
ENDED = re.compile(r"[.!。！।][\"”’)」]?$")
ADDRESS = re.compile(r"(?:https?://(?:www\.)?|www\.)([\w.-]*\w)(?:[/?]\S*[^\s.,;)])?")
# A sentence that starts like this leans on the one before it.
LEANS_BACK = re.compile(
    r"[\"“(]?(?:th(?:at|is|ese|ose|ey|eir|en)|its?|he|she|such|both|but|and|so|however|otherwise"
    r"|dies\w*|dabei|dadurch|daher|aber|sonst|est[oae]s?|pero)\b|这|它|因此|但|これ|それ|しかし",
    re.I,
)
ID_LETTERS = {"facts": "F", "row": "R"}  # Numbered apart, so that an edit moves no other id.

Line = list[Sentence]  # A paragraph, a part of one, an item or a row.


class Passage(NamedTuple):
    source_id: str  # Empty for one that a person added to a brief without a source.
    heading: str
    text: str  # The items of a list and the rows of a table are lines.
    id: str = ""

    @property
    def in_full(self) -> str:
        return " › ".join(filter(None, (self.heading, self.text)))


class Excerpt(NamedTuple):
    """A passage, with what is known of it in its source."""

    passage: Passage
    source: Source
    sentences: tuple[Sentence, ...]
    is_steps_or_table: bool

    @property
    def headings(self) -> tuple[str, ...]:
        return self.sentences[0].headings


def passages_text(passages: Iterable[Passage]) -> str:
    """Passages as a model is shown them: behind their ids, under their source and heading."""
    return "\n\n".join(
        "\n".join([heading, *map(passage_line, group)])
        for heading, group in groupby(passages, heading_line)
    )


def heading_line(passage: Passage) -> str:
    source = passage.source_id and f"[{passage.source_id}]"
    return " ".join(filter(None, ["###", source, passage.heading]))


def passage_line(passage: Passage) -> str:
    label = f"[{passage.id}] " if passage.id else ""
    return f"* {label}{indent(passage.text, '  ').lstrip()}"


def excerpts(sources: Sequence[Source], language: str) -> list[Excerpt]:
    """Every passage of every source, in order. The same pages always give the same ids."""
    numbers = {letter: count(1) for letter in ("P", *ID_LETTERS.values())}
    return [
        Excerpt(Passage(*each.passage[:3], f"{letter}{next(numbers[letter])}"), *each[1:])
        for source in sources
        for letter in [ID_LETTERS.get(source.id, "P")]
        for each in _excerpts(source, base_language(language))
    ]


@lru_cache(maxsize=8 * ARTICLES)
def _excerpts(source: Source, language: str) -> tuple[Excerpt, ...]:
    markdown = source.text
    if source.own:  # One fact to a line.
        markdown = re.sub(r"(?m)^(?:[-*+] )?([^|\n].*)", r"\n\1\n", markdown)
    lines = markdown.split("\n")
    numbered = {at for at, line in enumerate(lines, 1) if NUMBERED.match(line)}
    found = list(by_block(list(_readable(blocks(markdown), lines, source.own)), language))
    return tuple(
        Excerpt(
            Passage(source.id, _heading(group[0][0].headings, source), _text(group, numbered)),
            source,
            tuple(sentence for line in group for sentence in line),
            any(line[0].block.kind in ROWS or line[0].block.line in numbered for line in group),
        )
        for group in _groups(found, numbered, joins_fragments=not source.own)
    )


def _readable(found: Sequence[Block], lines: list[str], own: bool) -> Iterator[Block]:
    for block in found:
        text = block.text
        if block.kind in ROWS:
            text = re.sub("[✗✘❌]", "no", re.sub("[✓✔✅]", "yes", text))
        text = " | ".join(map(tidy, ADDRESS.sub(r"\1", text).split(" | ")))
        if not own and (aims_at_model(text) or (block.kind == "paragraph" and is_badge(text))):
            continue
        alone = block.kind == "paragraph" and block.line == block.last_line and not own
        if alone and BOLD_LINE.fullmatch(lines[block.line - 1]) and not ENDED.search(text):
            block = block._replace(kind="heading", level=BOLD_LEVEL)
        if any(map(str.isalnum, text)):
            yield block if text == block.text else block._replace(text=text)


def _groups(found: list[Line], numbered: set[int], joins_fragments: bool) -> Iterator[list[Line]]:
    waiting: list[Line] = []  # Lead-ins and labels, which belong with what follows them.
    for at, (shape, run) in enumerate(runs := [(s, list(r)) for s, r in groupby(found, _shape)]):
        if shape == "heading":
            yield from [waiting] if waiting else ()
            waiting = []
            yield from ([line] for line in _childless(run, at == len(runs) - 1))
            continue
        for group in _parts(shape, run, numbered):
            waiting += group
            leads_in = shape == "prose" and joins_fragments and _leads_in(group[0])
            if not leads_in or _tokens(waiting) > 2 * LEAD_IN_TOKENS:
                yield waiting
                waiting = []
    yield from [waiting] if waiting else ()


def _shape(line: Line) -> str:
    shapes = {"header_row": "table", "row": "table", "item": "list", "heading": "heading"}
    return shapes.get(line[0].block.kind, "prose")


def _childless(headings: list[Line], ends_page: bool) -> Iterator[Line]:
    """A heading with nothing under it is in no passage's trail, and may state a fact itself."""
    levels = [line[0].block.level for line in headings]
    following = [*levels[1:], 0 if ends_page else BOLD_LEVEL + 1]
    return (line for line, a, b in zip(headings, levels, following, strict=True) if b <= a)


def _parts(shape: str, run: list[Line], numbered: set[int]) -> Iterator[list[Line]]:
    if shape == "table":
        starts = [at for at, line in enumerate(run) if not at or line[0].block.kind != "row"]
        for start, end in zip(starts, [*starts[1:], len(run)], strict=True):
            yield from ([run[start], *rows] for rows in _within_limit(run[start + 1 : end]))
    elif shape == "list" and (
        run[0][0].block.line in numbered or _tokens(run) < SHORT_ITEM_TOKENS * len(run)
    ):
        yield from _within_limit(run)
    else:
        yield from ([part] for line in run for part in _thoughts(line))


def _within_limit(lines: list[Line]) -> list[list[Line]]:
    parts: list[list[Line]] = [[]]
    size = 0
    for line in lines:
        if parts[-1] and (size := size + _tokens([line])) > MOST_TOKENS:
            parts.append([])
            size = 0
        parts[-1].append(line)
    return parts


def _thoughts(paragraph: Line) -> list[Line]:
    """A long paragraph is cut where a sentence can be understood without the one before it."""
    if is_warning(paragraph[0].block.text) and _tokens([paragraph]) < 3 * PROSE_TOKENS:
        return [paragraph]
    parts: list[Line] = [[]]
    for sentence in paragraph:
        room = PROSE_TOKENS * (2 if LEANS_BACK.match(sentence.text) else 1)
        if parts[-1] and _tokens([parts[-1], [sentence]]) > room:
            parts.append([])
        parts[-1].append(sentence)
    return parts


def _leads_in(line: Line) -> bool:
    text = _joined(line)
    if text.endswith((":", "：")):
        return count_tokens(text) <= LEAD_IN_TOKENS
    return len(text.encode()) <= FRAGMENT_CHARACTERS and not ENDED.search(text)


def _tokens(lines: Iterable[Line]) -> int:
    return sum(count_tokens(sentence.text) for line in lines for sentence in line)


def _joined(line: Line) -> str:
    return line[0].block.text[line[0].offset : line[-1].offset + len(line[-1].text)]


def _text(group: list[Line], numbered: set[int]) -> str:
    steps = count(1)

    def marked(line: Line) -> str:
        block = line[0].block
        if block.kind != "item" or len(group) == 1:
            return _joined(line).strip()
        return f"{f'{next(steps)}.' if block.line in numbered else '-'} {_joined(line)}"

    return "\n".join(map(marked, group))


def _heading(trail: Sequence[str], source: Source) -> str:
    """The two nearest headings that say something: "HubSpot › Pricing"."""
    telling = [text for text in trail if not FRAME.fullmatch(text) and text not in source.title]
    return " › ".join(text[:HEADING_CHARACTERS].strip() for text in telling[-2:])
