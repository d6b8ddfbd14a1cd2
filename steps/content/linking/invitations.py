"""The site's pages that a new article could mention, so that links to them find an anchor."""

from collections import Counter
from itertools import islice, pairwise

from steps.content.linking.bank_index import BankIndex
from steps.content.linking.phrases import Phrase, Rank, phrases_of, terms_of
from steps.content.linking.subject import Subject
from steps.content.text.generic import topic_terms
from steps.content.text.words import split_words

CONSIDERED = 200
LONE_USES = 3  # One word shows a subject only if the evidence keeps coming back to it.


def pages_to_mention(index: BankIndex, subject: Subject, evidence: str, most: int) -> list[str]:
    """A line for each: the words that would be linked, and the page's title."""
    if not index.pages:
        return []
    language = index.language
    said = terms_of(split_words(evidence), language)
    uses, pairs = Counter(said), Counter(pairwise(said))
    topics = Counter(topic_terms(evidence, language))
    weights, likeness = {t: n / (n + 3) for t, n in topics.items()}, index.similarity.to(topics)
    own = terms_of(split_words(subject.keyword), language)

    def presence(phrase: Phrase) -> float:
        """Whether the evidence speaks of it. Its words count for more side by side."""
        if len(phrase.terms) == 1:
            return uses[phrase.terms[0]] / LONE_USES
        rarest = min(uses[term] for term in phrase.terms)
        together = pairs[phrase.terms[-2], phrase.terms[-1]]
        return 1 + together if rarest and together else min(1, rarest / LONE_USES)

    lines = []
    for at in dict.fromkeys(islice(index.closest(weights, subject, likeness), CONSIDERED)):
        page, kinship = index.pages[at], index.kinship(at, subject)
        usable = [
            phrase
            for phrase in phrases_of(page, language)
            if not set(phrase.terms) <= set(own)  # Such a phrase cannot be told from the keyword.
            and (phrase.rank >= Rank.TITLE or len(phrase.words) == len(phrase.terms))
            and (kinship or presence(phrase) >= 1)
            and any(found.page == at for found in index.targets_at(phrase.terms, 0))
        ]
        if usable and not subject.is_at(page.url):
            # The site's own anchor, or else the fewest words that name the page.
            phrase = min(usable, key=lambda p: (p.rank != Rank.ANCHOR, p.is_a_guess, len(p.words)))
            fit = index.match(at, weights) + likeness[at] + kinship + min(presence(phrase), 3) / 3
            lines.append((-fit, at, f"“{' '.join(phrase.words)}” ({page.title})"))
    return [line for *_, line in sorted(lines)[:most]]
