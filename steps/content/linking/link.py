"""Links one article."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Literal, NamedTuple

from steps.content.linking.bank_index import BankIndex, PhraseTarget
from steps.content.linking.mentions import Mention, ParagraphWords
from steps.content.linking.names import means_the_page
from steps.content.linking.phrases import Phrase, Rank
from steps.content.linking.placing import Placer
from steps.content.linking.prose import Paragraph, read_prose, with_links
from steps.content.linking.relevance import Relevance, TextTerms
from steps.content.linking.subject import Subject
from steps.content.markdown import escape
from steps.content.markdown.language import Headings
from steps.content.markdown.links import destination


class Link(NamedTuple):
    url: str
    anchor: str
    placement: Literal["text", "list"]
    offset: int = 0  # Of the anchor in the unlinked body.


@dataclass(frozen=True)
class Linked:
    body: str
    links: list[Link]  # Those added, in reading order.
    existing: list[str]  # The URLs that the body already linked to.
    paragraphs: Sequence[Paragraph] = ()  # Of the unlinked body.
    terms: TextTerms | None = None


def link_article(
    body: str,
    index: BankIndex,
    subject: Subject,
    headings: Headings,
    *,
    least: int,
    most: int,
    previous: Sequence[Link] = (),
) -> Linked:
    """Add up to `most` links, keeping every byte. Related pages are listed to make up `least`."""
    prose = read_prose(body, headings.introduction)
    texts = [ParagraphWords(paragraph, index.language) for paragraph in prose.paragraphs]
    terms = TextTerms.of(
        chain.from_iterable(text.terms for text in texts),
        chain.from_iterable(text.topics for text in texts),
    )
    relevance, claim = Relevance(terms, index, subject), _claims(index, subject, prose.urls)
    placer = Placer(prose, index, claim)
    for mention in _earlier_mentions(previous, texts, index):
        if len(placer.placed) < most:
            placer.place(mention)
    if len(placer.placed) < most:
        mentions = list(_new_mentions(texts, relevance))
        placer.place_best(mentions, _worth(mentions, relevance), most)
    links = [
        Link(index.pages[mention.target.page].url, mention.anchor, "text", mention.offset)
        for mention in sorted(placer.placed, key=lambda mention: mention.offset)
    ]
    body = with_links(body, [(k.offset, k.offset + len(k.anchor), k.url) for k in links])
    listed_before = (link.url for link in previous if link.placement == "list")
    pages = relevance.related(listed_before, claim, least - len(links))
    listed = [Link(page.url, page.title, "list") for page in pages]
    body = _with_list(body, listed, headings.related)
    return Linked(body, links + listed, prose.urls, prose.paragraphs, terms)


def link_options(
    relevance: Relevance, links: Sequence[Link], existing: Sequence[str], *, least: int, most: int
) -> list[object]:
    """All of the bank that could change the links that `link_article` gave, as JSON data.

    While this stays the same, linking again gives those links again. They stay where they are, and
    any other mention was refused for a reason that still holds, in whatever order they are tried.
    So whatever `link_article` asks of the bank must show here, except what only ranks mentions.
    """
    text, index, subject = relevance.text, relevance.index, relevance.subject
    in_text = [link.url for link in links if link.placement == "text"]
    taken = [*existing, *in_text]
    options: list[object] = [subject.key(url) for url in (*sorted(subject.own_urls), *taken)]
    for page in map(index.by_url.get, in_text):
        phrases = () if page is None else index.phrases(page)
        options.append([phrase.words for phrase in phrases if text.holds(phrase.terms)])
    if len(in_text) < most:
        terms = tuple(text.lines.split("\n")[1:-1])
        sure = (found for at in index.openings(terms) for found in index.targets_at(terms, at))
        for targets in (dict.fromkeys(sure), relevance.weak_targets()):
            options.append([_described(target, relevance) for target in targets])
    listed_before = (link.url for link in links if link.placement == "list")
    pages = relevance.related(listed_before, _claims(index, subject, taken), least - len(in_text))
    return [options, [(page.url, page.title) for page in pages]]


def _described(target: PhraseTarget, relevance: Relevance) -> list[object]:
    page = relevance.index.pages[target.page]
    if not relevance.fits(target):  # It can only hide a shorter phrase.
        return [target.phrase.words]
    address = relevance.subject.key(page.url)
    return [target.phrase.words, page.url, address, page.title, page.anchors]


def _claims(index: BankIndex, subject: Subject, linked: Iterable[str]) -> Callable[[int], bool]:
    """Each page gets one link, and the article's own gets none."""
    taken = {*map(subject.key, linked), *subject.links_to}

    def claim(page: int) -> bool:
        url = index.pages[page].url
        if subject.key(url) in taken or subject.is_at(url):
            return False
        taken.add(subject.key(url))
        return True

    return claim


def _new_mentions(texts: Sequence[ParagraphWords], relevance: Relevance) -> Iterator[Mention]:
    index, weak = relevance.index, dict[str, list[PhraseTarget]]()
    for target in relevance.weak_targets():
        weak.setdefault(target.phrase.terms[0], []).append(target)
    for text in texts:
        for mention in text.mentions(index, weak):
            named = index.pages[mention.target.page]
            if relevance.fits(mention.target) and means_the_page(mention, named, index.language):
                yield mention


def _worth(mentions: Sequence[Mention], relevance: Relevance) -> list[float]:
    index, subject = relevance.index, relevance.subject
    weights, likeness = relevance.weights, relevance.likeness

    @cache
    def page_worth(page: int) -> float:
        return 1.5 * max(index.match(page, weights), likeness[page]) + index.kinship(page, subject)

    def sureness(phrase: Phrase) -> float:
        return 0.25 * phrase.rank if phrase.rank > Rank.LEARNT else 1.5 * phrase.strength - 1

    return [
        page_worth(mention.target.page)
        + index.match(mention.target.page, mention.text.weights)
        + 0.5 * min(len(mention.target.phrase.terms), 4)
        + sureness(mention.target.phrase)
        - mention.text.paragraph.in_table
        for mention in mentions
    ]


def _earlier_mentions(
    previous: Sequence[Link], texts: Sequence[ParagraphWords], index: BankIndex
) -> Iterator[Mention]:
    """The earlier links whose page, anchor and words are all still there, nearest place first."""
    for link in previous:
        page = index.by_url.get(link.url)
        if page is None or link.placement != "text":
            continue
        phrases = index.phrases(page)
        holding = (text for text in texts if link.anchor in text.paragraph.source)
        found = [
            m
            for text in holding
            for m in text.mentions_of(page, phrases)
            if m.anchor == link.anchor
        ]
        yield from sorted(found, key=lambda mention: abs(mention.offset - link.offset))


def _with_list(body: str, links: Sequence[Link], label: str) -> str:
    """Under a rule and not a heading, so that the article's last sections stay its last."""
    if not links:
        return body
    items = "".join(f"- [{escape(link.anchor)}]({destination(link.url)})\n" for link in links)
    gap = "\n" if body.endswith("\n") else "\n\n"
    return f"{body}{gap}---\n\n**{escape(label)}**\n\n{items}"
