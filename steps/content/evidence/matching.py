"""Choose the mention that supports a figure, or say why none does."""

from dataclasses import dataclass

from steps.content.evidence.context import Weights
from steps.content.evidence.figures import Figure
from steps.content.evidence.index import Index, Mention
from steps.content.evidence.model import Support
from steps.content.evidence.units import same_unit
from steps.content.evidence.values import states

ENOUGH = 0.3
UNKNOWN_WORD = 0.6
RIVAL_LEAD = 0.15


@dataclass(frozen=True)
class Statement:
    figure: Figure
    subject: Weights  # The words of its sentence.
    setting: Weights  # Its headings, and the sentence before.
    names: frozenset[str]
    own: bool  # About the site's own business.


def match(statement: Statement, index: Index) -> Support | str:
    figure = statement.figure
    comparable = [
        mention
        for unit, mentions in index.mentions.items()
        if same_unit(figure.unit, unit)
        for mention in mentions
    ]
    equal = [mention for mention in comparable if _agrees(figure, mention)]
    if statement.own:
        equal = [mention for mention in equal if mention.source.own]
    if not equal:
        return "is in no source"
    best = max(equal, key=lambda mention: _fit(statement, mention, index))
    if _fit(statement, best, index) < ENOUGH:
        return "is said of something else"
    return best.support


def _agrees(figure: Figure, mention: Mention) -> bool:
    return all(states(figure, value, mention.figure) for value in figure.values)


def _fit(statement: Statement, mention: Mention, index: Index) -> float:
    weights = {root: near * index.rarity(root) for root, near in statement.subject.items()}
    shared = sum(weight * mention.context.get(root, 0) for root, weight in weights.items())
    return shared / (sum(weights.values()) or 1)
