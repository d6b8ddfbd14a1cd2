"""Parses HTML that may have been written to stall or exhaust the parser."""

import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from steps.errors import PseoError

MAX_CHARACTERS = 10 * 2**20
MAX_TAGS = 60_000

# HTML reopens every unclosed formatting element in each later paragraph, which takes quadratic
# memory. Under another name (<x-b>) they are ordinary elements, and the tree stays linear.
FORMATTING = r"(?=(?:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/>])"
OPENS_FORMATTING = re.compile(f"<{FORMATTING}", re.I | re.A)
CLOSES_FORMATTING = re.compile(f"</{FORMATTING}", re.I | re.A)


class UnreadablePage(PseoError):
    """Its text is the reason alone."""


def parse(html: str) -> LexborHTMLParser:
    if len(html) > MAX_CHARACTERS:
        raise UnreadablePage(f"larger than {MAX_CHARACTERS // 2**20} MB")
    if html.count("<") > MAX_TAGS:
        raise UnreadablePage(f"more than {MAX_TAGS:,} tags")
    html = CLOSES_FORMATTING.sub("</x-", OPENS_FORMATTING.sub("<x-", html))
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
