"""What an element's tag, role, class and id say about its content. No site is named here."""

import re
from enum import IntEnum
from functools import lru_cache


class Hint(IntEnum):
    NONE = 0
    CONTENT = 1
    COMMENTS = 2
    NOISE = 3
    HIDDEN = 4


NOISE_WORDS = frozenset(
    """
    nav navbar navigation menu menus megamenu submenu breadcrumb breadcrumbs crumbs footer sidebar
    masthead toolbar topbar pagination pager paging toc skip cookie cookies consent gdpr modal popup
    dialog drawer offcanvas flyout overlay tooltip dropdown share sharing social newsletter
    subscribe subscription signup login related recommended recommendations popular trending
    promo ad ads advert advertisement sponsor sponsored cta byline author bio meta metadata tags
    caption credit copyright disclaimer disclosure filter filters facet facets sort minicart
    signature feedback respond
    """.split()
)
COMMENT_WORDS = frozenset("comment comments commentlist disqus".split())
CONTENT_NAME = re.compile(
    r"(?:article|post|entry|blog|story|main|markdown)[-_]*(?:body|content|text)|rich-?text|prose",
    re.I,
)
# Names that describe a state or a category of the page: has-sidebar, tag-social-media.
DESCRIPTIVE = re.compile(r"(?:^|[-_])(?:has|with|no|without|is|not)[-_]|^(?:tag|category)-|[:\[]")
WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
HIDDEN_NAMES = frozenset(
    "sr-only visually-hidden visuallyhidden screen-reader-text screenreader".split()
)
BY_TAG = {"main": Hint.CONTENT, "article": Hint.CONTENT} | dict.fromkeys(
    ("nav", "footer", "aside", "form", "figcaption", "dialog"), Hint.NOISE
)
BY_ROLE = {"main": Hint.CONTENT} | dict.fromkeys(
    "navigation banner contentinfo complementary search dialog alertdialog menu menubar".split(),
    Hint.NOISE,
)
NOT_SHOWN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")


def hint(tag: str, attributes: dict[str, str | None]) -> Hint:
    found = BY_TAG.get(tag, Hint.NONE)
    for name, value in attributes.items():
        if name == "class" or name == "id":
            found = max(found, _by_names(value[:300])) if value else found
        elif name == "role":
            found = max(found, BY_ROLE.get(value or "", Hint.NONE))
        elif name == "hidden" or (name == "style" and value and NOT_SHOWN.search(value)):
            return Hint.HIDDEN
    return found


@lru_cache(maxsize=8192)
def _by_names(names: str) -> Hint:
    return max(map(_by_name, names.split()), default=Hint.NONE)


@lru_cache(maxsize=8192)
def _by_name(name: str) -> Hint:
    if name in HIDDEN_NAMES:
        return Hint.HIDDEN
    if DESCRIPTIVE.search(name):
        return Hint.NONE
    words = [word.lower() for word in WORD.findall(name)]
    if not NOISE_WORDS.isdisjoint(words):
        return Hint.NOISE
    if not COMMENT_WORDS.isdisjoint(words):
        return Hint.COMMENTS
    return Hint.CONTENT if CONTENT_NAME.search(name) else Hint.NONE
