"""Choose the mention that supports a figure, or say why none does."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from steps.content.evidence.context import SENTENCE, SIBLING, SUBJECT, Weights
from steps.content.evidence.figures import Figure
from steps.content.evidence.index import Index
from steps.content.evidence.mentions import HEADING, NEIGHBOUR, Mention
from steps.content.evidence.model import Support
from steps.content.evidence.units import same_unit
from steps.content.evidence.values import agrees, is_distinctive
from steps.content.evidence.vocabulary import broad

ENOUGH = 0.3  # The least fit that is support.
UNKNOWN_WORD = 0.7  # The weight of a word that no source uses.
TOPIC_WORD, SETTING_WORD = 0.5, 0.5
LONG_PASSAGE = 2.5  # A claim need not repeat more of a passage than about four words.
OTHER_SUBJECT = 0.55
RIVAL_LEAD, SIBLING_LEAD = 0.2, 0.05
OWN_ONLY = (
    "is a claim about this site, and the site's own facts and row data do not make it. "
    "Use what they say, or remove it."
)
DEBUG = False


@dataclass(frozen=True)
class Statement:
    figure: Figure
    lead: set[str]
    subject: Weights  # The words of its sentence.
    setting: set[str]  # The words of its heading, and of the sentence before.
    names: dict[str, str]  # As written, by term. From the heading if the sentence has none.
    topic: set[str]  # The keyword's words, which fit every passage.
    own: bool  # About the site's own business.


class Scored(NamedTuple):
    fit: float
    mention: Mention


def match_figure(statement: Statement, index: Index) -> Support | str:
    figure, scale = statement.figure, _Scale(statement, index)
    equal: list[Scored] = []
    rivals: list[Scored] = []
    for readings in _comparable(statement, index):
        if agrees(figure, readings[0]):
            equal += (Scored(scale.fit(mention), mention) for mention in readings)
        elif same_unit(figure.unit, readings[0].figure.unit):
            close = (m for m in readings if not scale.specific.isdisjoint(m.context))
            rivals += (Scored(scale.fit(mention), mention) for mention in close)
    rivals = [
        r for r in rivals if r.fit >= ENOUGH and not _stray_names(statement, r.mention, index)
    ]
    for found in (equal, rivals):
        found.sort(key=lambda scored: -scored.fit)
    for scored in equal:
        if DEBUG:
            print(
                "   ",
                round(scored.fit, 2),
                _stray_names(statement, scored.mention, index),
                {
                    k: (round(w, 2), scored.mention.context.get(k, 0))
                    for k, w in scale._claimed.items()
                },
                scored.mention.passage[-200:],
                "\n    RIVAL",
                [
                    (round(r[0], 2), r[1].passage[-100:])
                    for r in rivals
                    if _outdoes(r, scored, scale.specific)
                ][:1],
            )
        if (
            _is_enough(scored, figure)
            and not _stray_names(statement, scored.mention, index)
            and not any(_outdoes(rival, scored, scale.specific) for rival in rivals)
        ):
            return scored.mention.support
    return _reason(statement, equal, rivals, index)


def _comparable(statement: Statement, index: Index) -> Iterator[list[Mention]]:
    for unit, found in index.mentions.items():
        same = same_unit(statement.figure.unit, unit)
        for readings in found if same or not unit else ():
            if readings[0].source.own or (same and not statement.own):
                yield readings


class _Scale:
    """Weighs the words that a claim and a passage share. Rare words near the figure count most."""

    def __init__(self, statement: Statement, index: Index) -> None:
        self._index, self._topic = index, statement.topic
        subject, vague = statement.subject, broad(index.language) | statement.topic
        if subject.keys() <= vague:  # "It costs $25" is about its heading or the sentence before.
            subject = (
                dict.fromkeys(sorted(statement.setting & index.rarity.keys()), SUBJECT) | subject
            )
        self._claimed = {root: near * self._weight(root) for root, near in subject.items()}
        self._lead = statement.lead - vague if statement.figure.unit != "date" else set()
        self._total = sum(self._claimed.values())
        self._setting = sorted(statement.setting - subject.keys())
        self.specific = subject.keys() - vague

    def fit(self, mention: Mention) -> float:
        """How much of each side's subject the other has, like a cosine: from 0 to 1."""
        if not self._claimed and not mention.subject:
            return 1
        context = mention.context
        helps = SETTING_WORD * sum(
            self._weight(root) * context[root] for root in self._setting if root in context
        )
        shared = helps + sum(
            w * context[root] for root, w in self._claimed.items() if root in context
        )
        if not shared:
            return 0
        stated = sum(
            near * self._weight(root) for root, near in mention.subject.items() if near > SIBLING
        )
        fit = shared / math.sqrt((self._total + helps) * max(shared, min(stated, LONG_PASSAGE)))
        return fit * OTHER_SUBJECT if self._swaps_subject(mention) else fit

    def _swaps_subject(self, mention: Mention) -> bool:
        """As "glass is 45% of waste" does to "food is 45% of waste"."""
        theirs = mention.lead - self._topic
        return bool(
            self._lead
            and theirs
            and self._lead.isdisjoint(mention.context)
            and theirs.isdisjoint([*self._claimed, *self._setting])
        )

    def _weight(self, root: str) -> float:
        weight = self._index.rarity.get(root, UNKNOWN_WORD)
        return weight * TOPIC_WORD if root in self._topic else weight


def _is_enough(scored: Scored, figure: Figure) -> bool:
    """The site's own data is terse: "population: 793,139" shares no word with "home to"."""
    if scored.mention.source.own and (
        is_distinctive(figure) or (not scored.mention.figure.unit and scored.fit > 0)
    ):
        return True
    return scored.fit >= ENOUGH


def _stray_names(statement: Statement, mention: Mention, index: Index) -> list[str]:
    """The names in a claim that the passage is not about."""
    near = {root for root, weight in mention.subject.items() if weight >= SENTENCE}
    its_names = index.names & (near | mention.heading.keys()) - statement.topic - broad(
        index.language
    )
    about_another = its_names and not its_names & statement.names.keys()
    return [
        written
        for name, written in statement.names.items()
        if (mention.subject.get(name) == SIBLING and name not in mention.heading)
        or (
            mention.context.get(name, 0) < NEIGHBOUR
            and (about_another or not index.is_theme(name, mention.source))
        )
    ]


def _outdoes(rival: Scored, scored: Scored, specific: set[str]) -> bool:
    """Whether the sources give another figure for just what the claim is about."""
    one, other = rival.mention, scored.mention
    side_by_side = one.source is other.source and one.line == other.line
    return rival.fit > scored.fit + (SIBLING_LEAD if side_by_side else RIVAL_LEAD) and any(
        one.context.get(root, 0) >= HEADING > other.context.get(root, 0) for root in specific
    )


def _reason(statement: Statement, equal: list[Scored], rivals: list[Scored], index: Index) -> str:
    if statement.own:
        problem = OWN_ONLY
    elif not equal:
        problem = "is in no source. Use a figure that a source gives, or say it without one."
    else:
        stray = _stray_names(statement, equal[0].mention, index)
        said = (
            f"does not connect it with {', '.join(stray)}" if stray else "says it of something else"
        )
        problem = (
            f"is in {equal[0].mention.source.id}, which {said}: {_quoted(equal[0].mention)}. "
            "Say it of what the source does, in the source's terms, or remove it."
        )
    if rivals:
        problem += f" The closest figure is in {rivals[0].mention.source.id}: {_quoted(rivals[0].mention)}."
    return problem


def _quoted(mention: Mention) -> str:
    return f"“{mention.passage.rstrip('.')}”"
