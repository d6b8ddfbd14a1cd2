"""Learns from all the pages that have been read, and saves that beside the link bank."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial

from steps.base.urls import page_key
from steps.content.linking.learning import ReadPage, learn
from steps.content.model import BankPage, PageProfile
from steps.content.text.words import base_language
from steps.editorial.imports.anchors import proposed_anchors
from steps.workspace import Workspace
from steps.workspace.linkbank import read_bank
from steps.workspace.page_profiles import write_profiles
from steps.workspace.page_texts import PageFacts, page_facts, page_text


def learn_bank(workspace: Workspace) -> None:
    """A page that was read on another machine keeps what was learnt there."""
    bank, store, site = read_bank(workspace.root), workspace.store, workspace.settings.site
    key = cache(partial(page_key, site_url=site.url or ""))
    read = dict(_read_pages(workspace, bank, key))
    if not read:
        return
    moved = {
        key(facts.other_address): key(url) for url, facts in read.items() if facts.other_address
    }
    inbound: defaultdict[str, list[str]] = defaultdict(list)
    outbound: dict[str, dict[str, str]] = {}
    for url, facts in read.items():
        outbound[url] = {moved.get(key(to), key(to)): words for to, words in facts.links[::-1]}
        outbound[url].pop(key(url), None)
        for target, words in outbound[url].items():
            inbound[target].append(words)
    profiles = {page.url: page.profile for page in bank if page.profile or page.url in read}
    for language, pages in _by_language(bank, read, site.language).items():
        given = [
            ReadPage(
                page,
                partial(page_text, store, page.url),
                read[page.url].description,
                read[page.url].heading,
                inbound[key(page.url)],
            )
            for page in pages
        ]
        found = learn(given, language)
        for page, learnt in zip(pages, found, strict=True):
            facts = read[page.url]
            profiles[page.url] = PageProfile(
                facts.description,
                facts.language or site.language,
                learnt.terms,
                learnt.phrases,
                proposed_anchors([page.title, facts.heading], site.language),
                tuple(sorted(outbound[page.url])),
                tuple(moved.get(target, target) for target in facts.navigation),
                len(inbound[key(page.url)]),
            )
    write_profiles(workspace.root, {url: found for url, found in profiles.items() if found})


def _read_pages(
    workspace: Workspace, bank: list[BankPage], key: Callable[[str], str]
) -> Iterator[tuple[str, PageFacts]]:
    """Every page repeats the menus, so a link in them is kept only where it is first met."""
    met: set[str] = set()
    for page in bank:
        if facts := page_facts(workspace.store, page.url):
            new = set(map(key, facts.navigation)) - {key(page.url)} - met
            met |= new
            yield page.url, replace(facts, navigation=sorted(new))


def _by_language(
    bank: list[BankPage], read: Mapping[str, PageFacts], site_language: str
) -> dict[str, list[BankPage]]:
    grouped = defaultdict(list)
    for page in (page for page in bank if page.url in read):
        language = page.language or read[page.url].language or site_language
        grouped[base_language(language)].append(page)
    return grouped
