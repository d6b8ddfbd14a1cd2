"""What an element's tag, role, class and id say about its content. No site is named here."""

import re
from enum import IntEnum
from functools import lru_cache


class Hint(IntEnum):
    """When an element has several, the last wins."""

    NONE = 0
    CONTENT = 1
    COMMENTS = 2
    HIDDEN = 3  # Perhaps only until a tab or an accordion is opened.
    ASIDE = 4  # Beside the text, though a wrapper of the text may have such a name too.
    CHROME = 5  # The site's frame.
    MAIN = 6


ASIDE_WORDS = """
    nav navbar navigation menu menus megamenu submenu breadcrumb breadcrumbs crumbs sidebar
    masthead toolbar topbar pagination pager paging toc skip modal popup dialog drawer offcanvas
    flyout tooltip share sharing social newsletter subscribe signup login related
    recommended recommendations popular trending promo ad ads advert advertisement sponsor sponsored
    cta byline author bio meta metadata tags caption credit copyright disclaimer disclosure filters
    facet facets sort minicart signature feedback respond
"""
BY_WORD = {
    **dict.fromkeys("comment comments commentlist disqus reviews".split(), Hint.COMMENTS),
    **dict.fromkeys(ASIDE_WORDS.split(), Hint.ASIDE),
    **dict.fromkeys("footer cookie cookies consent gdpr".split(), Hint.CHROME),
}
BY_TAG = {
    "main": Hint.MAIN,
    "article": Hint.CONTENT,
    "noscript": Hint.HIDDEN,
    **dict.fromkeys(("aside", "form", "figcaption"), Hint.ASIDE),
    **dict.fromkeys(("nav", "footer", "dialog"), Hint.CHROME),
}
BY_ROLE = {
    "main": Hint.MAIN,
    **dict.fromkeys("banner complementary search tooltip".split(), Hint.ASIDE),
    **dict.fromkeys("navigation contentinfo dialog alertdialog menu menubar".split(), Hint.CHROME),
}
CONTENT_NAME = re.compile(
    r"(?:article|post|entry|blog|story|markdown)[-_]*(?:body|content)|rich-?text|^prose$", re.I
)
SPOKEN_ONLY = re.compile(r"sr-only|visually-?hidden|screen-?reader", re.I)
# Names that describe a state or a category (has-sidebar, tag-social-media), or are style rules.
DESCRIPTIVE = re.compile(
    r"(?:^|[-_])(?:has|with|no|without|is|not)[-_]|[-_](?:en|dis)abled|^(?:tag|category)-|[:\[]"
)
CAPITAL = re.compile(r"(?=[A-Z][a-z])")
TELLING = frozenset(BY_WORD).union(
    "body content rich richtext prose sr visually visuallyhidden screen screenreader".split()
)
NOT_SHOWN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
MAX_NAMES = 300
NO_HINT = Hint.NONE  # Looking a member up on its enum is slow, and every element needs this one.


def hint(tag: str, attributes: dict[str, str | None]) -> Hint:
    found = BY_TAG.get(tag, NO_HINT)
    for name, value in attributes.items():
        if name == "class" and value:
            this = _by_names(value[:MAX_NAMES])
        elif name == "id" and value:
            # A longer id, or a heading's, is made from the heading's own words.
            named = tag[0] != "h" and value.count("-") < 3 and len(value) < MAX_NAMES
            this = _by_names(value) if named else found
        elif name == "role" and value:
            this = BY_ROLE.get(value, found)
        elif name == "hidden" or (name == "style" and value and NOT_SHOWN.search(value)):
            this = Hint.HIDDEN
        else:
            continue
        if this > found:
            found = this
    return found


@lru_cache(maxsize=16384)
def _by_names(names: str) -> Hint:
    # Most names are styling, and one cheap test on them all says so.
    if TELLING.isdisjoint(_words(names)):
        return Hint.NONE
    return max(map(_by_name, names.split()))


@lru_cache(maxsize=4096)
def _by_name(name: str) -> Hint:
    if DESCRIPTIVE.search(name):
        return Hint.NONE
    if SPOKEN_ONLY.search(name):
        return Hint.CHROME
    unnamed = Hint.CONTENT if CONTENT_NAME.search(name) else Hint.NONE
    return max([BY_WORD.get(word, unnamed) for word in _words(name)], default=unnamed)


def _words(names: str) -> list[str]:
    if not names.islower():
        names = CAPITAL.sub(" ", names).lower()
    return names.replace("-", " ").replace("_", " ").split()
