"""Decides which blocks are the page's main text.

What is marked as standing beside the text is dropped first. What remains is either mostly prose,
and is narrowed to the element that holds the prose, or a listing, whose links are its content.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import accumulate, dropwhile
from operator import mul

from steps.content.extraction.consent import NAMES_COOKIES, SUBJECT, WE_USE_COOKIES
from steps.content.extraction.hints import Hint
from steps.content.extraction.layout import HEADINGS, Box, Layout, TextBlock

LABEL = 30  # Characters. Only what a block has beyond this, outside links, counts as prose.
PARAGRAPH = 80
SHORT_POST = 600
TEASER = 800
NOTICE = 2000
REPEATED = 60
MANY = 5

# Shares of the text around an element.
MAIN = 0.3  # A <main> with less is mistaken.
WRAPPER = 0.4  # An element with more holds the text, whatever its name.
TITLED_WRAPPER = 0.2
PROSE = 0.4  # A page with less is a listing.
FLOW = 0.3  # With this much in one run of paragraphs, a page is an article.
NAMED_BODY = 0.6
BODY = 0.85
SECTIONS = 0.9
LINK_LIST = 0.7

TEXT_TAGS = HEADINGS | {"p", "li", "td", "th", "tr", "dt", "dd", "pre", "blockquote"}
PARTS = TEXT_TAGS | {"ul", "ol", "dl", "table"}
IN_FLOW = frozenset(("p", "li", "ul", "ol", "blockquote"))
ASIDE_TITLE = re.compile(
    r"(?:related|similar|recent|latest|popular|recommended|more|other) "
    r"(?:posts?|articles?|stories|blogs?|news|reading|content|products|threads|topics)\b"
    r"|you (?:may|might) also|(?:customers|people) also (?:bought|viewed)|recently viewed"
    r"|about the authors?$|leave a (?:reply|comment)|share this|(?:table of )?contents$"
    r"|(?:subscribe to|sign up for|join) (?:our|the) (?:\w+ )?newsletter",
    re.I,
)

Total = Callable[[Box], int]


def main_blocks(layout: Layout) -> list[TextBlock]:
    page = _Candidates(layout)
    page.enter_main()
    page.drop_asides()
    page.drop_cookie_notices()
    page.drop_comments()
    if page.total(page.prose)(page.root) <= PROSE * page.total(page.size)(page.root):
        page.narrow_to_sections()
        return _without_repeats(page.kept(), MANY)
    page.drop_teasers()
    wide = page.root
    page.narrow_to_prose()
    page.drop_link_lists()
    return _trimmed(_without_repeats(page.lead(wide) + page.kept(), None))


def _prose(block: TextBlock) -> int:
    return max(0, len(block.text) - block.linked - LABEL)


def _is_section(box: Box) -> bool:
    """One paragraph, list or table is never the whole text, however long it is."""
    return box.end - box.start > 2 and box.tag not in PARTS


def _titles_an_aside(block: TextBlock) -> bool:
    return len(block.text) < 2 * LABEL and ASIDE_TITLE.match(block.text) is not None


def _totals(values: Iterable[int]) -> Total:
    """Sums one value for each block over any box, in constant time."""
    running = [0, *accumulate(values)]
    return lambda box: running[box.end] - running[box.start]


class _Candidates:
    """The blocks still in the running: those inside `root` that were not dropped."""

    def __init__(self, layout: Layout) -> None:
        self.blocks = blocks = layout.blocks
        self.boxes = layout.boxes
        self.root = layout.boxes[-1]
        self.keep = [True] * len(blocks)
        self.size = [len(block.text) for block in blocks]
        self.prose = list(map(_prose, blocks))
        self.weight = [
            4 * prose + size - block.linked * 3 // 4
            for block, size, prose in zip(blocks, self.size, self.prose, strict=True)
        ]
        self.titles = _totals(block.box.tag == "h1" for block in blocks)

    def total(self, values: list[int]) -> Total:
        return _totals(map(mul, values, self.keep))

    def kept(self) -> list[TextBlock]:
        return [self.blocks[at] for at in range(self.root.start, self.root.end) if self.keep[at]]

    def lead(self, wide: Box) -> list[TextBlock]:
        """The opening paragraphs, where they stand with the title and apart from the rest."""
        above = [self.blocks[at] for at in range(wide.start, self.root.start) if self.keep[at]]
        titled = dropwhile(lambda block: block.box.tag != "h1", above)
        found = [block for block in titled if block.box.tag == "p" and _prose(block) > PARAGRAPH]
        return found if len(found) > 1 and not self.titles(self.root) else []

    def _drop(self, box: Box) -> None:
        self.keep[box.start : box.end] = [False] * (box.end - box.start)

    def _enter(self, candidates: Iterable[Box]) -> None:
        self.root = root = next(iter(candidates), self.root)
        self.boxes = [box for box in self.boxes if root.start <= box.start and box.end <= root.end]

    def enter_main(self) -> None:
        weight = self.total(self.weight)
        mains = sorted((b for b in self.boxes if b.hint is Hint.MAIN), key=weight, reverse=True)
        self._enter(main for main in mains if weight(main) > MAIN * weight(self.root))

    def drop_asides(self) -> None:
        weight, prose = self.total(self.weight), self.total(self.prose)
        whole = weight(self.root)
        titled = {at for at, block in enumerate(self.blocks) if _titles_an_aside(block)}
        for box in self.boxes:
            if not box.hint and box.start not in titled:
                continue
            aside = (
                box.hint in (Hint.ASIDE, Hint.CHROME)
                or (box.hint is Hint.HIDDEN and prose(box) < PARAGRAPH)
                or (box.start in titled and prose(box) < TEASER)
            )
            if aside and weight(box) < whole * (TITLED_WRAPPER if self.titles(box) else WRAPPER):
                self._drop(box)

    def drop_cookie_notices(self) -> None:
        """Those with no telling name are known by how they open, apart from the page's title."""
        blocks = self.blocks
        if any(block.box.tag == "h1" and SUBJECT.search(block.text) for block in blocks):
            return
        named = [NAMES_COOKIES.is_in(block.text) for block in blocks]
        opens = [
            n and bool(WE_USE_COOKIES.search(b.text)) for n, b in zip(named, blocks, strict=True)
        ]
        if not any(opens):
            return
        size, about = self.total(self.size), self.total(list(map(mul, self.size, named)))
        for box in self.boxes:
            if (
                box.tag not in PARTS
                and any(opens[box.start : min(box.start + 2, box.end)])
                and not self.titles(box)
                and size(box) < min(NOTICE, 2 * about(box), NAMED_BODY * size(self.root))
            ):
                self._drop(box)

    def drop_comments(self) -> None:
        """Unless the page is a discussion, with little else."""
        before, prose = self.keep.copy(), self.total(self.prose)(self.root)
        sections = _totals(block.box.tag == "h2" for block in self.blocks)
        for box in self.boxes:
            if box.hint is Hint.COMMENTS and not self.titles(box) and sections(box) < 4:
                self._drop(box)
        if self.total(self.prose)(self.root) < min(SHORT_POST, prose / 2):
            self.keep = before

    def drop_teasers(self) -> None:
        """Short <article>s under a linked heading, beside a text of the page's own."""
        prose = self.total(self.prose)
        leads = _totals(b.box.tag in HEADINGS and b.linked == len(b.text) for b in self.blocks)
        teasers = [b for b in self.boxes if b.tag == "article" and leads(b) and prose(b) < TEASER]
        if prose(self.root) - sum(map(prose, teasers)) > 2 * SHORT_POST:
            for teaser in teasers:
                self._drop(teaser)

    def narrow_to_sections(self) -> None:
        weight = self.total(self.weight)
        enough = SECTIONS * weight(self.root)
        self._enter(box for box in self.boxes if weight(box) > enough and _is_section(box))

    def narrow_to_prose(self) -> None:
        prose = self.total(self.prose)
        whole = prose(self.root)
        flows: Counter[Box] = Counter()
        for block in self.kept():
            if amount := _prose(block):
                box = block.box
                while box.parent and (box.end - box.start == 1 or box.tag in IN_FLOW):
                    box = box.parent
                flows[box] += amount
        if max(flows.values(), default=0) <= FLOW * whole:
            self.narrow_to_sections()
            return
        self._enter(
            box
            for box in self.boxes
            if prose(box) > whole * (NAMED_BODY if box.hint is Hint.CONTENT else BODY)
            and _is_section(box)
        )

    def drop_link_lists(self) -> None:
        size, linked = self.total(self.size), self.total([block.linked for block in self.blocks])
        for box in self.boxes:
            if (
                box.tag not in TEXT_TAGS
                and LINK_LIST * size(box) < linked(box)
                and size(box) < WRAPPER * size(self.root)
                and (box.end - box.start > 1 or not self.blocks[box.start].box.roles)
                and box.parent
                and box.parent.tag not in TEXT_TAGS
            ):
                self._drop(box)


def _without_repeats(blocks: list[TextBlock], many: int | None) -> list[TextBlock]:
    """Long text counts once (pages carry a copy for each screen size), and so do many labels."""
    counts = Counter(block.text for block in blocks)
    seen: set[str] = set()
    unique = []
    for block in blocks:
        repeat = block.text in seen and not _is_data(block.box)
        if not (repeat and (len(block.text) > REPEATED or (many and counts[block.text] >= many))):
            unique.append(block)
        seen.add(block.text)
    return unique


def _is_data(box: Box) -> bool:
    return box.tag == "pre" or any(role.tag in ("td", "th") for role in box.roles)


def _trimmed(blocks: list[TextBlock]) -> list[TextBlock]:
    """Without the dates, buttons and empty headings before and after the prose."""
    solid = [
        at
        for at, block in enumerate(blocks)
        if _prose(block) or (not block.linked and _is_complete(block))
    ]
    if not solid:
        return blocks
    headings = [block for block in blocks[: solid[0]] if block.box.tag in HEADINGS]
    return headings + blocks[solid[0] : solid[-1] + 1]


def _is_complete(block: TextBlock) -> bool:
    """A short sentence, list item or cell."""
    box = block.box
    listed = box.tag == "dd" or any(role.tag == "li" for role in box.roles)
    return listed or _is_data(box) or block.text[-1] in ".。"
