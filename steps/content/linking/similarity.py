"""How alike a text and the pages are: the cosine of their main terms, weighted by rarity."""

from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from math import hypot, log
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

PAGE_TERMS = 40
TEXT_TERMS = 100
TITLE_USES = 3  # A word of the title counts as this many in the text.
NEAREST = 10
CLOSE = 0.25  # A cosine from which two pages are on one subject.


def _weight(uses: int, users: int, pages: int) -> float:
    return (1 + log(uses)) * log((max(pages, users) + 1) / users)


def main_terms(uses: Mapping[str, int], users: Mapping[str, int], pages: int) -> str:
    """For `PageProfile.terms`. A word that the whole site uses once is more likely a slip."""
    usable = [term for term, count in uses.items() if count > 1 or users[term] > 1]
    chosen = nlargest(PAGE_TERMS, usable, key=lambda t: _weight(uses[t], users[t], pages))
    return " ".join(f"{term}:{uses[term]}:{users[term]}" for term in chosen)


@dataclass(frozen=True)
class Likeness:
    """By page: from 0 to 1, which is for the closest page if that is close at all."""

    nearest: list[int] = field(default_factory=list)
    scores: "NDArray[float32] | None" = None

    def __getitem__(self, page: int) -> float:
        return 0 if self.scores is None else min(1, float(self.scores[page]))


class Similarity:
    def __init__(self, pages: Sequence[str]) -> None:
        """`pages` are their main terms, which are empty for a page that was not read."""
        self._size, self.pages_read = len(pages), sum(map(bool, pages))
        self._postings: dict[str, tuple[int, array[int], array[float]]] = {}
        weights: dict[str, float] = {}  # By "uses:users", of which there are few.
        for at, listed in enumerate(pages):
            entries = [entry.partition(":") for entry in listed.split()]
            for _, _, counts in entries:
                if counts not in weights:
                    uses, users = map(int, counts.split(":"))
                    weights[counts] = _weight(uses, users, self.pages_read)
            length = hypot(*(weights[counts] for _, _, counts in entries))
            for term, _, counts in entries:
                if not (posting := self._postings.get(term)):
                    users = int(counts.partition(":")[2])
                    posting = self._postings[term] = (users, array("i"), array("f"))
                posting[1].append(at)
                posting[2].append(weights[counts] / length)

    def to(
        self, uses: Mapping[str, int], is_itself: Callable[[int], bool] = lambda page: False
    ) -> Likeness:
        postings = self._postings
        known = [
            (_weight(n, postings[t][0], self.pages_read), t)
            for t, n in uses.items()
            if t in postings
        ]
        if not known:
            return Likeness()
        import numpy as np  # Only a bank of pages that were read needs it.

        main = nlargest(TEXT_TERMS, known)
        scores = np.zeros(self._size, np.float32)
        for weight, term in main:
            _, pages, weights = postings[term]
            scores[np.frombuffer(pages, np.intc)] += weight * np.frombuffer(weights, np.float32)
        scores /= hypot(*(weight for weight, _ in main))
        cut = np.partition(scores, -NEAREST)[-NEAREST] if self._size > NEAREST else 0
        best = np.flatnonzero((scores >= cut) & (scores > 0))
        best = best[np.argsort(-scores[best], kind="stable")][:NEAREST]
        nearest = [page for page in best.tolist() if not is_itself(page)]
        return Likeness(nearest, scores / max(CLOSE, scores[nearest[0]] if nearest else 0))
