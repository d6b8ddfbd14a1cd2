"""Match each figure and quotation in an article to the source passage that supports it."""

from steps.content.evidence.claims import check_claims
from steps.content.evidence.model import Claim, Support

__all__ = ["Claim", "Support", "check_claims"]
