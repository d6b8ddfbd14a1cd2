"""A source as a list of sections, without its furniture."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from steps.content.brief.noise import FRAME, FURNITURE, is_unsafe, speaks_of_itself, tidy
from steps.content.generic import topic_terms
from steps.content.markdown import Block, blocks
from steps.content.model import Source
from steps.content.words import WORD, fold

MAX_CHARACTERS = 200_000
NUMBERING = re.compile(
    r"(?:(?:step|tip|phase|part|schritt|paso)\s*#?\d+\s*[.:)|–—-]*|#\d+[.:)]?|\d{1,3}\s?[.)](?!\d)"
    r"|0\d\b|\d+(?:\.\d+)+\.|第.{1,3}步[：:]?|[一二三四五六七八九十\d]{1,2}、)\s*",
    re.I,
)
BOLD_LINE = re.compile(r"\s*\*\*[^*]{3,80}\*\*\s*")
BOLD_LEVEL = 7  # Below every real heading.


@dataclass
class Section:
    heading: str = ""
    level: int = 0
    parent: "Section | None" = None
    blocks: list[Block] = field(default_factory=list)
    words: int = 0  # With those of the sections inside it.
    label: str = ""  # The heading, made clear enough to stand alone.


@dataclass
class Page:
    id: str
    is_notes: bool  # Written by the user, whose first person is no competitor's sales talk.
    brand: str
    sections: list[Section]
    terms: Counter[str]
    words: int

    def promotes_itself(self, text: str, language: str) -> bool:
        return not self.is_notes and (speaks_of_itself(text, language) or self.names_brand(text))

    def names_brand(self, text: str) -> bool:
        return bool(self.brand) and _names(self.brand, text)


def read_pages(sources: Sequence[Source], keyword: str, language: str) -> list[Page]:
    return [_page(source, _brand(source, sources, keyword), language) for source in sources]


def _page(source: Source, brand: str, language: str) -> Page:
    sections = _sections(source.text[:MAX_CHARACTERS])
    terms: Counter[str] = Counter()
    total = 0
    for section in sections:
        text = " ".join([section.heading, *(block.text for block in section.blocks)])
        terms.update(topic_terms(text, language))
        size = len(WORD.findall(text))
        total += size
        outer: Section | None = section
        while outer:
            outer.words += size
            outer = outer.parent
    is_notes = "://" not in source.location and not source.location.lower().endswith(
        (".html", ".htm")
    )
    page = Page(source.id, is_notes, brand, sections, terms, total)
    _label(page, language)
    return page


def _sections(markdown: str) -> list[Section]:
    lines = markdown.split("\n")
    sections = [Section()]
    opened: list[Section] = []
    skipping_below = None
    for block in blocks(markdown):
        level = block.level
        if block.kind == "paragraph" and _is_bold_heading(lines[block.line - 1], block):
            level = BOLD_LEVEL
        if not level:
            if skipping_below is None and block.kind != "code":
                sections[-1].blocks.append(block)
            continue
        if skipping_below is not None and level > skipping_below:
            continue
        heading = _clean_heading(block.text)
        skipping_below = level if level > 1 and FURNITURE.fullmatch(heading) else None
        if skipping_below is None:
            opened = [outer for outer in opened if outer.level < level]
            sections.append(Section(heading, level, opened[-1] if opened else None))
            opened.append(sections[-1])
    return sections


def _is_bold_heading(line: str, block: Block) -> bool:
    return (
        block.line == block.last_line
        and bool(BOLD_LINE.fullmatch(line))
        and not block.text.endswith((".", "。"))
    )


def _clean_heading(text: str) -> str:
    text = tidy(text)
    if numbering := NUMBERING.match(text):
        text = text[numbering.end() :]
    text = text.strip(" .:：|-–—¶").lstrip("# ")
    return "" if len(text) > 120 or is_unsafe(text) else text.title() if _shouts(text) else text


def _shouts(text: str) -> bool:
    return text.isupper() and text.isascii() and len(text) > 9


def _label(page: Page, language: str) -> None:
    """ "Pricing" means little alone, so it becomes "HubSpot: Pricing"."""
    uses = Counter(section.heading.lower() for section in page.sections)
    for section in page.sections:
        heading = section.heading
        if section.level == 1 or FRAME.fullmatch(heading) or page.names_brand(heading):
            continue
        if not heading.endswith("?") and page.promotes_itself(heading, language):
            continue
        vague = uses[heading.lower()] > 1 or len(topic_terms(heading, language)) < 2
        outer = section.parent.label if section.parent and vague else ""
        section.label = ": ".join(filter(None, [outer, heading]))


def _brand(source: Source, sources: Sequence[Source], keyword: str) -> str:
    """The site's name, unless it is part of the subject: the keyword or other sites name it."""
    labels = _host(source).split(".")[:-1]
    name = max(labels[-2:], key=len, default="").replace("-", "")
    if len(name) < 3 or name in fold(keyword).replace(" ", ""):
        return ""
    others = (other for other in sources if _host(other) != _host(source))
    whole_word = re.compile(rf"{re.escape(name)}\b")
    return "" if any(whole_word.search(other.text.lower()) for other in others) else name


def _host(source: Source) -> str:
    return (urlsplit(source.location).hostname or "") if "://" in source.location else ""


def _names(brand: str, text: str) -> bool:
    """Whether capitalised words spell the host's name, or the first half of it or more."""
    lowered = text.lower()
    if brand[:3] not in lowered:
        return False
    found = [word.removesuffix("'s").removesuffix("’s") for word in WORD.findall(text)]
    for at, word in enumerate(found):
        if word[0].isupper() and brand.removeprefix("the").startswith(word.lower()):
            if fold("".join(found[at : at + 5])).startswith(brand.removeprefix("the")):
                return True
            if at and len(word) >= max(6, len(brand) * 0.38) and not text.istitle():
                return True
    return False
