"""The differences between two texts, word by word, as an editor would mark them."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

WORD = re.compile(r"\s+|[\u2e80-\u9fff]|[^\s\u2e80-\u9fff]+")  # Chinese and Japanese by character.
MOST_WORDS = 4000  # Matching is quadratic, and a longer stretch is a rewrite in any case.
LEAST_LIKENESS = 0.5


class Span(NamedTuple):
    kind: Literal["same", "del", "ins"]
    text: str


class Passage(NamedTuple):
    heading: str  # The nearest above it.
    spans: list[Span]


def changes(old: str, new: str) -> list[Passage]:
    before, after = ([line for line in text.split("\n") if line.strip()] for text in (old, new))
    found, heading = [], ""
    for tag, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag != "equal":
            spans = _spans("\n\n".join(before[a:b]), "\n\n".join(after[c:d]))
            found.append(Passage(heading, [span for span in spans if span.text]))
        headings = [line.lstrip("# ") for line in after[c:d] if line.startswith("#")]
        heading = headings[-1] if headings else heading
    return found


def _spans(old: str, new: str) -> Iterator[Span]:
    before, after = WORD.findall(old), WORD.findall(new)
    matcher = SequenceMatcher(str.isspace, before, after, autojunk=False)
    if max(len(before), len(after)) > MOST_WORDS or matcher.ratio() < LEAST_LIKENESS:
        yield from (Span("del", old), Span("same", "\n\n" * bool(old and new)), Span("ins", new))
        return
    for tag, a, b, c, d in matcher.get_opcodes():
        if tag == "equal":
            yield Span("same", "".join(after[c:d]))
        else:
            yield from (Span("del", "".join(before[a:b])), Span("ins", "".join(after[c:d])))
