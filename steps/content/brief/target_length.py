"""How long an article should be: as its competitors are, as far as its evidence goes."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from steps.content.brief.file import Brief
from steps.content.markdown.language import count_words, scaled_length
from steps.content.model import Source
from steps.content.text.memo import ARTICLES

MARGIN = 1.3  # Models fall up to 30% short, and a repair for length only pads.
LONGEST_ASKED = 2000  # Unless the floor calls for more.
WITHOUT_A_FLOOR = 800
FRAME_WORDS = 200  # The introduction, the conclusion and the headings need no evidence.
PER_EVIDENCE_WORD = 0.9
SMALL_MODEL_WORDS = 400  # Nobody can tell how many of its sentences will be usable.

_words = lru_cache(maxsize=ARTICLES)(count_words)  # The writer and the check both plan the length.


class Length(NamedTuple):
    floor: int
    asked: int


def plan_length(
    floor: int, fixed: bool, brief: Brief, own: Sequence[Source], language: str, small_model: bool
) -> Length:
    """A floor that is not `fixed` by the user drops where the evidence cannot fill it."""
    if small_model and not fixed:
        return Length(0, SMALL_MODEL_WORDS)
    texts = [*(passage.text for passage in brief.passages), *(source.text for source in own)]
    fillable = scaled_length(FRAME_WORDS, language) + PER_EVIDENCE_WORD * _words(" ".join(texts))
    if not fixed:
        floor = min(floor, int(fillable / MARGIN) // 50 * 50)
    usual = brief.typical_words or (0 if floor else scaled_length(WITHOUT_A_FLOOR, language))
    wanted = min(usual, fillable, scaled_length(LONGEST_ASKED, language))
    return Length(floor, int(round(max(floor * MARGIN, wanted), -1)))
