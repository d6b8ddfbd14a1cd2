"""What a searcher wants, when neither the row nor the research says."""

import re
from collections.abc import Sequence

from steps.content.model import Hit

CUES = {
    "informational": r"^(?:how|what|why|when|wie|was|warum|cómo|qué)\b|如何|怎么|什么",
    "commercial": r"\b(?:best|top \d+|vs|versus|reviews?|alternatives?|compar\w+|beste[nr]?"
    r"|vergleich|mejores)\b|最好|推荐|对比",
    "transactional": r"\b(?:buy|hire|for sale|near me|coupons?|quotes? for|services|agency|kaufen"
    r"|comprar)\b|购买",
}


def guess_intent(keyword: str, hits: Sequence[Hit]) -> str:
    """From the keyword's own words, or else from most of the results' titles."""
    for texts in ([keyword], [hit.title for hit in hits]):
        for intent, cue in CUES.items():
            if sum(bool(re.search(cue, text, re.I)) for text in texts) * 2 > len(texts):
                return intent
    return "informational"
