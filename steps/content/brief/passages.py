"""Cuts a page into passages that make sense when read alone."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

from steps.content.brief.file import Passage
from steps.content.brief.noise import SALES_TALK, is_unsafe, tidy
from steps.content.brief.pages import Page, Section
from steps.content.markdown import Block
from steps.content.words import WORD, count_tokens, sentences

MAX_TOKENS = 110
MIN_TOKENS = 9
SHORT_ITEM_WORDS = 9
MAX_LISTED = 8
WHOLE = re.compile(r"[.!。！][\"”’)」]?$")
# A sentence that starts like this leans on the one before it.
LEANS_BACK = re.compile(
    r"(?:(?:this|that|these|those|it|its|they|their|he|she|his|her|such|both|each one|but|and|or|so"
    r"|also|then|however|instead|otherwise|therefore|thus|plus|yet|still|as a result|as such|yes|no,"
    r"|for (?:example|instance)|in (?:other words|th(?:is|at) case|contrast|fact|addition)|if (?:so|not)"
    r"|additionally|furthermore|moreover|similarly|likewise|on the other hand|alternatively|here"
    r"|the (?:former|latter|same|platform|tool|software|company)|doing so|not only that"
    r"|dies\w*|das ist|dabei|dadurch|daher|damit|deshalb|außerdem|aber|jedoch|er"
    r"|est[oae]s?|es[oae]|pero|además|sin embargo|por (?:eso|ello|ejemplo)|así)\b|no,"
    r"|这|它|因此|所以|但|此外|不过|これ|それ|しかし)",
    re.I,
)
EMPTY_IT = re.compile(r"it(?:['’]s| is| can be) (?:\w+ ){1,3}(?:to|that)\b", re.I)


def passages_of(page: Page, language: str) -> Iterator[Passage]:
    for section in page.sections:
        for text in _texts(section, page, language):
            if MIN_TOKENS <= count_tokens(text) <= MAX_TOKENS * 2:
                yield Passage(page.id, section.label, text)


def _texts(section: Section, page: Page, language: str) -> Iterator[str]:
    def usable(text: str) -> bool:
        if is_unsafe(text):
            return False
        return page.is_notes or not (
            SALES_TALK.search(text) or page.promotes_itself(text, language)
        )

    lead_in = ""
    for shape, group in groupby(section.blocks, _shape):
        run = list(group)
        texts = [tidy(block.text) for block in run]
        if shape == "table":
            yield from filter(usable, _rows(run))
        elif shape == "short items":
            lead = lead_in if usable(lead_in) else ""
            if lead or section.label or page.is_notes:
                yield from _lists(lead, list(filter(usable, texts)))
        else:
            for block, text in zip(run, texts, strict=True):
                unpunctuated = page.is_notes or block.kind == "item"
                for thought in _thoughts(text, unpunctuated, keep_all=page.is_notes):
                    if kept := list(takewhile(usable, thought)):
                        yield " ".join(kept)
        lead_in = sentences(texts[-1])[-1] if texts[-1].endswith((":", "：")) else ""


def _shape(block: Block) -> str:
    if block.kind in ("header_row", "row"):
        return "table"
    short = block.kind == "item" and len(WORD.findall(block.text)) < SHORT_ITEM_WORDS
    return "short items" if short else "prose"


def _thoughts(text: str, unpunctuated: bool, keep_all: bool) -> list[list[str]]:
    """Sentences, each with those after it that cannot be understood without it."""
    found: list[list[str]] = []
    joinable = False
    for sentence in sentences(text):
        if unpunctuated and sentence[-1].isalnum():
            sentence += "."
        whole = bool(WHOLE.search(sentence))
        leans = LEANS_BACK.match(sentence) and not EMPTY_IT.match(sentence)
        # A few words alone are a label, such as "Rinse first.", for what comes next.
        after_label = joinable and count_tokens(" ".join(found[-1])) < MIN_TOKENS
        fits = joinable and count_tokens(" ".join([*found[-1], sentence])) <= MAX_TOKENS
        if whole and (leans or after_label) and fits:
            found[-1].append(sentence)
        elif joinable := keep_all or (whole and not leans and not sentence[0].islower()):
            found.append([sentence])
    return found


def _lists(lead_in: str, items: list[str]) -> Iterator[str]:
    items = [item.rstrip(".,;。") for item in items if item and not item.endswith(("?", ":"))]
    for at in range(0, len(items), MAX_LISTED):
        yield f"{lead_in} {'; '.join(items[at : at + MAX_LISTED])}.".lstrip()


def _rows(table: list[Block]) -> Iterator[str]:
    """Each row with its column names: "Plan: Basic; Price: $9."."""
    header: list[str] = []
    for block in table:
        cells = [
            tidy(cell.replace("✓", "yes").replace("✗", "no")) for cell in block.text.split("|")
        ]
        if block.kind == "header_row":
            header = cells
        elif len(cells) == len(header):
            named = (
                f"{name}: {cell}" if name else cell
                for name, cell in zip(header, cells, strict=True)
                if cell
            )
            yield "; ".join(named).rstrip(".") + "."
