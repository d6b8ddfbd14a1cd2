"""Who is speaking in each source, and which of its passages are no evidence."""

from collections.abc import Sequence

from steps.content.brief.brands import has_name, site_of
from steps.content.brief.source_tree import SourceTree
from steps.content.evidence.noise import (
    FAQ,
    FURNITURE,
    is_active,
    is_sales_talk,
    tidy,
)
from steps.content.evidence.passages import Excerpt
from steps.content.markdown.sections import QUESTION_MARKS
from steps.content.model import Source
from steps.content.text.rare_pattern import RarePattern

OFFER = RarePattern(
    r"\b(?:[Ww]e (?:offer|provide|help|deliver|install|sell|build)|[Oo]ur (?:\w+ ){0,2}(?:services?"
    r"|products?|platform|solutions?|clients|customers|experts|consultants|software|venue|shop)"
    r"|[Ww]ir bieten|[Uu]nsere? (?:Kunden|Produkte|Leistungen)|[Oo]frecemos)\b"
)
SELLING_PASSAGES = 2
FIGURES_WORTH_KEEPING = 3
MONEY_OR_SHARE = RarePattern(r"[$€£¥₹]\s?\d|\d\s?[%€]")
MAX_NAME = 90


def is_vendor(page: SourceTree, found: Sequence[Excerpt]) -> bool:
    texts = (each.passage.text for each in found)
    selling = sum(OFFER.is_in(text) or _names_itself(page, text) for text in texts)
    return not page.is_notes and selling >= SELLING_PASSAGES


def _names_itself(page: SourceTree, text: str) -> bool:
    return any(has_name(text, name) for name in page.names)


def source_line(source: Source, page: SourceTree, vendor: bool, own_host: str) -> str:
    """How the brief introduces a source, so that the writer can weigh it and name it."""
    if page.is_notes or (own_host and site_of(source) == own_host):
        kind = "the site's own"
    else:
        kind = "a vendor, with something to sell" if vendor else "another publisher"
    site = "" if page.is_notes else tidy(source.site) or next(iter(page.names), "")
    title = tidy(source.title)[:MAX_NAME]
    name = ", ".join(
        text for text in (site[:MAX_NAME], title and f"“{title}”") if text and not is_active(text)
    )
    return f"{source.id}: {name} ({kind}; {source.date or 'undated'})".replace("  ", " ")


def as_evidence(each: Excerpt, page: SourceTree, vendor: bool, language: str) -> Excerpt | None:
    """None for what is no evidence. Of a vendor's FAQ about itself, only hard figures stay."""
    if page.is_notes:
        return each
    if vendor and _is_own_faq(each, page, language):
        if (
            sum(len(sentence.figures(language)) for sentence in each.sentences)
            < FIGURES_WORTH_KEEPING
        ):
            return None
        each = each._replace(passage=each.passage._replace(heading=""))
    return None if _is_noise(each) else each


def _is_noise(each: Excerpt) -> bool:
    text = each.passage.text
    if is_active(each.passage.in_full):
        return True
    if MONEY_OR_SHARE.is_in(text):
        return False
    trail = [heading for heading in each.headings if heading not in each.source.title]
    selling = sum(len(s.text) for s in each.sentences if is_sales_talk(s.text))
    return any(FURNITURE.fullmatch(heading) for heading in trail) or 2 * selling > len(text)


def _is_own_faq(each: Excerpt, page: SourceTree, language: str) -> bool:
    """A vendor's answers about itself. Those about the subject are evidence like any other."""
    if any(page.names_brand(h) for h in each.headings if h.endswith(QUESTION_MARKS)):
        return True
    if not any(map(FAQ.search, each.headings)):
        return False
    telling = [s for s in each.sentences if s.figures(language)] or each.sentences
    return any(page.promotes_itself(sentence.text, language) for sentence in telling)
