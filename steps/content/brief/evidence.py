"""Chooses the passages that say the most for their tokens, with the least repetition."""

import heapq
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from steps.content.brief.file import Passage, heading_line
from steps.content.brief.pages import Page
from steps.content.brief.passages import passages_of
from steps.content.generic import topic_terms
from steps.content.words import count_tokens, terms

FIGURE = re.compile(
    r"[$€£¥]\s?\d|\d\s?(?:[%°€]|percent)|\b(?!(?:19|20)\d\d\b)\d[\d,.]*[ -]?[^\W\d]"
)
HYPE = re.compile(
    r"!|\b(?:seamless\w*|cutting-edge|world-class|game.chang\w+|unlock|empower\w*|journey|dream"
    r"|amazing|exciting|overwhelm\w*|landscape|don['’]t worry|peace of mind|industry-leading)\b",
    re.I,
)
REPEAT_WORTH = 0.2  # Of a term that a chosen passage already has.
SAME_WORDS = 0.75  # The share of its terms that makes a passage a repeat of another.


@dataclass(frozen=True)
class Candidate:
    passage: Passage
    terms: tuple[str, ...]
    tokens: int
    quality: float


def choose_passages(
    pages: Sequence[Page], wanted: set[str], language: str, tokens: int
) -> tuple[Passage, ...]:
    """Greedy weighted coverage. `wanted` holds the terms of the keywords and the outline."""
    candidates = _candidates(pages, wanted, language)
    worth = _worth(pages, candidates, wanted)
    opened: Counter[str] = Counter()
    per_source: Counter[str] = Counter()

    def cost(candidate: Candidate) -> int:
        heading = heading_line(candidate.passage)
        return candidate.tokens + (0 if opened[heading] else count_tokens(heading + "\n\n"))

    def merit(candidate: Candidate) -> float:
        gain = sum(map(worth.__getitem__, candidate.terms)) * candidate.quality
        # The constant keeps fragments from beating whole sentences.
        return gain / (cost(candidate) + 12) / (1 + per_source[candidate.passage.source_id] / 60)

    siblings: dict[str, list[int]] = {}
    for at, candidate in enumerate(candidates):
        siblings.setdefault(heading_line(candidate.passage), []).append(at)
    queue = sorted((-merit(candidate), at) for at, candidate in enumerate(candidates))
    chosen: dict[int, frozenset[str]] = {}
    while queue and tokens > 0:
        at = heapq.heappop(queue)[1]
        candidate = candidates[at]
        if at in chosen or cost(candidate) > tokens:
            continue
        # Merit falls as terms are covered, so only the head of the queue needs scoring again.
        entry = (-merit(candidate), at)
        if queue and entry > queue[0]:
            heapq.heappush(queue, entry)
            continue
        own = frozenset(candidate.terms)
        if any(len(own & other) >= SAME_WORDS * len(own | other) for other in chosen.values()):
            continue
        chosen[at] = own
        tokens -= cost(candidate)
        per_source[candidate.passage.source_id] += 1
        for term in own:
            worth[term] *= REPEAT_WORTH
        heading = heading_line(candidate.passage)
        opened[heading] += 1
        for sibling in siblings.pop(heading, ()):  # Their heading is now paid for.
            heapq.heappush(queue, (-merit(candidates[sibling]), sibling))
    return tuple(candidates[at].passage for at in sorted(chosen))


def _candidates(pages: Sequence[Page], wanted: set[str], language: str) -> list[Candidate]:
    found = []
    for page in pages:
        for passage in passages_of(page, language):
            text = passage.text
            about = topic_terms(text, language)
            if not about:
                continue
            quality = 2.0 if page.is_notes else 1.0
            quality *= 1.5 if FIGURE.search(text) else 1
            quality *= 0.6 if HYPE.search(text) else 1
            quality *= 0.75 if text.count(";") > 1 else 1
            quality *= 0.7 if wanted.isdisjoint(about) else 1
            own = dict.fromkeys([*about, *terms(text, language)])
            found.append(Candidate(passage, tuple(own), count_tokens(f"- {text}"), quality))
    return found


def _worth(
    pages: Sequence[Page], candidates: Sequence[Candidate], wanted: set[str]
) -> dict[str, float]:
    """A term is worth more for each page that uses it. Generic words are worth little."""
    spread = Counter(term for page in pages for term in page.terms)
    worth = {term: 0.25 for candidate in candidates for term in candidate.terms}
    for term, count in spread.items():
        worth[term] = (0.15, 0.5, 2.0)[min(count, 3) - 1] + 0.1 * count + (term in wanted)
    return worth
