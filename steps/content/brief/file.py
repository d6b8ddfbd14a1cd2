"""The brief and its Markdown file. People edit the file, so reading is forgiving."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

HEADING = re.compile(r"(#{1,6})\s*(.*)")
BULLET = re.compile(r"(?:[-*+•]|\d+[.)])(?:\s+|$)")
SOURCE_ID = re.compile(r"\[(S\d+)\]", re.I)
INTENT = re.compile(r"^[-*\s]*(?:search )?intent[*\s]*:[* \t]*(.*)", re.I | re.M)
LENGTH = re.compile(r"^[-*\s]*typical length[*\s]*:[^\d\n]*(\d[\d,.]{0,8})", re.I | re.M)
LISTS = {
    "subtopics": "Subtopics the sources cover",
    "gaps": "Gaps that few or no sources cover",
    "questions": "Questions people ask",
}


class Passage(NamedTuple):
    source_id: str  # Empty for one that a person added without a source.
    heading: str
    text: str


@dataclass(frozen=True)
class Brief:
    intent: str = ""
    subtopics: tuple[str, ...] = ()
    gaps: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()
    key_terms: tuple[str, ...] = ()
    typical_words: int = 0  # 0 when the sources give no guide.
    passages: tuple[Passage, ...] = ()


def brief_file(keyword: str, brief: Brief) -> str:
    parts = [f"# Brief: {keyword}", f"Intent: {brief.intent}"]
    if brief.typical_words:
        parts.append(f"Typical length: {brief.typical_words} words")
    for field, title in LISTS.items():
        if items := getattr(brief, field):
            parts += [f"## {title}", _bullets(items)]
    if brief.key_terms:
        parts += ["## Key terms", ", ".join(brief.key_terms)]
    if brief.passages:
        parts += ["## Evidence", passages_text(brief.passages)]
    return "\n\n".join(parts) + "\n"


def passages_text(passages: Iterable[Passage]) -> str:
    """Passages as the brief shows them, under their source and heading."""
    return "\n\n".join(
        f"{heading}\n{_bullets(passage.text for passage in group)}"
        for heading, group in groupby(passages, heading_line)
    )


def heading_line(passage: Passage) -> str:
    source = passage.source_id and f"[{passage.source_id}]"
    return " ".join(filter(None, ["###", source, passage.heading]))


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def read_brief(markdown: str) -> Brief:
    """Text under a heading of a person's own is evidence, so that nothing they add is lost."""
    markdown = "\n".join(" ".join(line.split()) for line in markdown.splitlines())
    lists: dict[str, list[str]] = {field: [] for field in (*LISTS, "terms")}
    passages: list[Passage] = []
    section: list[str] | None = None
    source_id = heading = ""
    for level, text in _entries(markdown):
        if level:
            named = _list_named(text, lists) if level < 3 else None
            section = lists[named] if named else None
            source_id, heading = _without_source(text)
            if level == 1 or heading.lower() == "evidence":
                heading = ""
        elif section is not None:
            section.append(text)
        elif heading or source_id or not (INTENT.match(text) or LENGTH.match(text)):
            # Under a source's heading, "[S2]" is that page's own text and names no other source.
            own_id, text = (source_id, text) if source_id else _without_source(text)
            passages.append(Passage(own_id, heading, text))
    head = markdown.partition("\n###")[0]
    intent, length = INTENT.search(head), LENGTH.search(head)
    key_terms = (term.strip() for term in re.split("[,;，、]", ",".join(lists["terms"])))
    return Brief(
        intent[1].strip() if intent else "",
        tuple(lists["subtopics"]),
        tuple(lists["gaps"]),
        tuple(lists["questions"]),
        tuple(filter(None, key_terms)),
        int(re.sub(r"\D", "", length[1])) if length else 0,
        tuple(passages),
    )


def _entries(markdown: str) -> list[tuple[int, str]]:
    """Headings with their level; list items and paragraphs, unwrapped, with level 0."""
    entries: list[tuple[int, str]] = []
    continues = False
    for line in markdown.split("\n"):
        heading, bullet = HEADING.match(line), BULLET.match(line)
        if heading:
            entries.append((len(heading[1]), heading[2]))
        elif bullet:
            entries.append((0, line[bullet.end() :]))
        elif line and continues and not LENGTH.match(line):
            entries[-1] = (0, f"{entries[-1][1]} {line}")
        elif line:
            entries.append((0, line))
        continues = bool(line) and not heading
    return [(level, text) for level, text in entries if level or text.strip("-*_ ")]


def _list_named(heading: str, fields: Iterable[str]) -> str | None:
    title = heading.lower().strip("*: ").removeprefix("key ")
    return next((field for field in fields if title.startswith(field.removesuffix("s"))), None)


def _without_source(text: str) -> tuple[str, str]:
    match = SOURCE_ID.match(text)
    return (match[1].upper(), text[match.end() :].strip()) if match else ("", text)
