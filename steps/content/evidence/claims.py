"""Walk an article, and check each thing in it that needs a source."""

from collections.abc import Sequence

from steps.content.evidence.context import around
from steps.content.evidence.index import index
from steps.content.evidence.matching import Statement, match
from steps.content.evidence.model import Claim, Support
from steps.content.evidence.passages import passages
from steps.content.markdown import blocks
from steps.content.model import Article, Source


def check_claims(
    article: Article, sources: Sequence[Source], *, keyword: str, language: str, site_name: str = ""
) -> list[Claim]:
    language = language[:2].lower()
    known = index(tuple(sources), language)
    claims = []
    for passage in passages(blocks(article.body)):
        found = passage.figures(language)
        for figure in found:
            text = passage.text[figure.start : figure.end]
            if (not figure.unit and figure.values[-1] <= 20) or text in keyword:
                continue
            subject = around(passage, found, figure, language)
            result = match(Statement(figure, subject, {}, frozenset(), False), known)
            outcome = (result, "") if isinstance(result, Support) else (None, result)
            claims.append(Claim(text, passage.text, passage.block.line, "body", *outcome))
    return claims
