"""Deals a brief's passages out to the sections of an outline."""

from collections import Counter
from collections.abc import Sequence
from math import log, sqrt

from steps.content.brief.file import Brief, Passage
from steps.content.generic import topic_terms
from steps.content.words import count_tokens

MIN_PASSAGES = 3  # A section with fewer borrows from the others.
HEADING_WEIGHT = 1.5
ASSOCIATION_WEIGHT = 0.5

Vector = dict[str, float]


def slice_brief(
    brief: Brief, topics: Sequence[str], language: str, tokens: int
) -> list[list[Passage]]:
    """For each topic, passages of at most `tokens` in all, the most relevant first.

    A passage goes to one topic only, unless there are too few to go round. No topic is left
    without one while the brief has any.
    """
    passages = brief.passages
    if not passages or not topics:
        return [[] for _ in topics]
    relevance = _relevance(passages, topics, language)
    sizes = [count_tokens(passage.text) for passage in passages]
    slices: list[list[int]] = [[] for _ in topics]
    room = [tokens] * len(topics)
    uses = [0] * len(passages)

    def deal(topic: int, at: int) -> None:
        slices[topic].append(at)
        room[topic] -= sizes[at]
        uses[at] += 1

    def fits(topic: int, at: int) -> bool:
        return at not in slices[topic] and (sizes[at] <= room[topic] or not slices[topic])

    # The strongest matches are settled first, up to a fair share, so that no topic is starved.
    pairs = sorted(
        (-score, topic, at) for topic, row in enumerate(relevance) for at, score in enumerate(row)
    )
    fair_share = max(1, len(passages) // len(topics))
    for limit, only_relevant in ((fair_share, True), (len(passages), True), (fair_share, False)):
        for score, topic, at in pairs:
            wanted = len(slices[topic]) < limit and (score < 0 or not only_relevant)
            if wanted and not uses[at] and fits(topic, at):
                deal(topic, at)
    for topic, row in enumerate(relevance):
        for at in sorted(range(len(passages)), key=lambda at: (uses[at], -row[at])):
            if len(slices[topic]) < min(MIN_PASSAGES, fair_share) and fits(topic, at):
                deal(topic, at)
    return [[passages[at] for at in chosen] for chosen in slices]


def _relevance(
    passages: Sequence[Passage], topics: Sequence[str], language: str
) -> list[list[float]]:
    counts = [
        {
            **dict.fromkeys(topic_terms(passage.text, language), 1.0),
            **dict.fromkeys(topic_terms(passage.heading, language), HEADING_WEIGHT),
        }
        for passage in passages
    ]
    spread = Counter(term for count in counts for term in count)
    rarity = {term: log(1 + len(passages) / count) for term, count in spread.items()}
    vectors = [_unit({term: n * rarity[term] for term, n in count.items()}) for count in counts]
    holders: dict[str, list[tuple[int, float]]] = {}
    for at, vector in enumerate(vectors):
        for term, weight in vector.items():
            holders.setdefault(term, []).append((at, weight))

    def scores(query: Vector) -> list[float]:
        found = [0.0] * len(passages)
        for term, asked in _unit(query).items():
            for at, weight in holders[term]:
                found[at] += asked * weight
        return found

    rows = []
    for topic in topics:
        direct = scores({t: rarity[t] for t in topic_terms(topic, language) if t in rarity})
        # A heading has few words, so those of its best passages stand in for the rest.
        associated: Vector = {}
        for at in sorted(range(len(passages)), key=direct.__getitem__, reverse=True)[:3]:
            for term, weight in vectors[at].items():
                associated[term] = associated.get(term, 0) + weight * direct[at]
        pairs = zip(direct, scores(associated), strict=True)
        rows.append([first + ASSOCIATION_WEIGHT * second for first, second in pairs])
    return rows


def _unit(vector: Vector) -> Vector:
    length = sqrt(sum(weight * weight for weight in vector.values())) or 1
    return {term: weight / length for term, weight in vector.items()}
