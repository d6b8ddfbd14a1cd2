"""Keeps the site from competing with itself: advice on keywords.csv, and acting on it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass, replace
from typing import Any

from steps.base.errors import ContentFailure, InputError
from steps.base.files import fingerprint
from steps.base.lazy import cached_property
from steps.base.money import Estimate
from steps.base.slow_work import working
from steps.build.session import buyer
from steps.build.written import written_slugs
from steps.content.clustering import Bank, Keyword, KeywordAdvice, advise
from steps.content.model import Research
from steps.content.topic_groups import Grouped, fill_groups
from steps.engine.store.records import Records
from steps.services.search.chain import Chain, ranking_providers
from steps.services.search.provider import Query
from steps.stages.details import ResearchDetails
from steps.stages.research import chain_of, query_of, search_details
from steps.workspace import Workspace
from steps.workspace.keywords import edit_keywords
from steps.workspace.row import Row

NOTE = "search"
NOTE_VERSION = 1
MAX_SECONDARY = 20  # They all go into the writer's prompt.


@dataclass(frozen=True)
class SearchOrder:
    """The searches that would improve the advice, most searched keyword first."""

    rows: list[Row]
    price: Estimate


def cluster(workspace: Workspace) -> list[KeywordAdvice]:
    """Advice for every row that is not skipped. It buys nothing."""
    return _advise(workspace, _open_rows(workspace))


class PhraseAdviser:
    """For phrases that are no rows yet. Every row comes before them, even a skipped one."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @cached_property
    def _site(self) -> tuple[Callable[[Row], Keyword], list[Keyword], Bank]:
        workspace = self._workspace
        keyword = _keyword_maker(workspace, workspace.rows)
        rows = [keyword(replace(row, state="write")) for row in workspace.rows]
        return keyword, rows, _bank(workspace)

    def advise(self, phrases: Iterable[str]) -> list[KeywordAdvice]:
        if not (new := [Row(phrase, f"({at})", "idea") for at, phrase in enumerate(phrases)]):
            return []
        keyword, rows, bank = self._site
        return advise([*rows, *map(keyword, new)], bank)[len(rows) :]


def likely_duplicates(workspace: Workspace, rows: Iterable[Row]) -> list[str]:
    """A line for each of `rows` that is yet to be written and would compete with another page."""
    waiting = {row.slug for row in rows}
    chosen = [row for row in workspace.rows if row.state == "write"]
    return [
        f"{advice.slug} may be a duplicate: {advice.reason}"
        for advice in _advise(workspace, chosen)
        if advice.slug in waiting and advice.action != "write" and not advice.written
    ]


def order_searches(workspace: Workspace, limit: int | None = None) -> SearchOrder:
    chain = chain_of(workspace).ranking()
    if not chain.providers:
        raise InputError(
            "Comparing results needs a provider that ranks pages. "
            f"Add one of {', '.join(ranking_providers())} to `research.providers` in pseo.toml."
        )
    stored = _stored_searches(workspace)
    lacking: dict[str, Row] = {}
    for row in sorted(_open_rows(workspace), key=lambda row: -(row.volume or 0)):
        key = query_of(workspace, row).key
        search = stored.get(key, {})
        if not search.get("urls") and not set(search.get("asked", ())) >= set(chain.providers):
            lacking.setdefault(key, row)
    rows = list(lacking.values())[:limit]
    chain.check(query_of(workspace, row) for row in rows)
    one, count = chain.price(), len(rows)
    price = Estimate(one.low_micro_usd * count, one.high_micro_usd * count, one.units * count)
    return SearchOrder(rows, price)


def buy_searches(workspace: Workspace, order: SearchOrder) -> list[str]:
    """Each result is kept as it arrives. Returns a line for each keyword that was refused."""
    chain = chain_of(workspace).ranking()
    with buyer(workspace) as buy_for, ThreadPoolExecutor(workspace.settings.build.jobs) as pool:

        def search(row: Row) -> str | None:
            query = query_of(workspace, row)
            try:
                found = chain.search(query, buy_for(row.slug, "research"))
            except ContentFailure as error:
                return f"{row.slug}: {error}"
            keep_search(workspace, chain, query, found)
            return None

        # On any other error, or Ctrl-C, `map` cancels the searches that have not begun.
        return list(filter(None, pool.map(search, order.rows)))


def keep_search(workspace: Workspace, chain: Chain, query: Query, found: Research) -> None:
    note = {"version": NOTE_VERSION, "asked": list(chain.providers)}
    workspace.store.save_note(NOTE, query.key, note | search_details(query, found).model_dump())


def known_groups(workspace: Workspace) -> list[tuple[str, str]]:
    """Each pillar and cluster of the rows and the link bank. Either may be blank."""
    pairs = [(row.pillar, row.cluster) for row in _open_rows(workspace)]
    pairs += [(page.pillar, page.cluster) for page in workspace.bank]
    return [pair for pair in dict.fromkeys(pairs) if any(pair)]


def new_groups(workspace: Workspace, advice: Sequence[KeywordAdvice]) -> list[Grouped]:
    """The rows that would gain a pillar or a cluster.

    A written article gains neither, since both are part of what was approved, and may be of its
    address.
    """
    languages = defaultdict[str, dict[str, Grouped]](dict)
    for each in sorted(advice, key=lambda each: each.action != "write"):
        row = workspace.row(each.slug)
        known = languages[workspace.language(row)]
        if each.action == "write" or each.written:
            known[row.slug] = Grouped(
                row.slug, row.keyword, row.pillar, row.cluster, row.parent_keyword
            )
        elif each.action == "merge" and (leader := known.get(each.into or "")):
            pillar, name = leader.pillar or row.pillar, leader.cluster or row.cluster
            known[leader.slug] = replace(leader, pillar=pillar, cluster=name)
    written, groups = {each.slug for each in advice if each.written}, known_groups(workspace)
    return [
        each
        for language, keywords in languages.items()
        for each in fill_groups(list(keywords.values()), groups, language)
        if each.slug not in written
        and (each.pillar, each.cluster) != ((row := workspace.row(each.slug)).pillar, row.cluster)
    ]


def advice_id(advice: Sequence[KeywordAdvice], groups: Sequence[Grouped]) -> str:
    """Names what `apply` would do."""
    skipped = [each for each in advice if each.action != "write" and not each.written]
    return fingerprint([*map(astuple, skipped), *map(astuple, groups)])[:16]


def apply(
    workspace: Workspace, advice: Sequence[KeywordAdvice], groups: Sequence[Grouped]
) -> list[str]:
    """Fill in the groups, and skip merged and covered rows. Returns the slugs of those.

    A written article is left as it is, since any change to its row would buy a rewrite.
    """
    rows = {row.slug: row for row in workspace.rows}
    skipped = [each for each in advice if each.action != "write" and not each.written]
    if not (skipped or groups):
        return []
    merged: dict[str, list[Row]] = defaultdict(list)
    with edit_keywords(workspace.root, workspace.store) as file:
        now = {row.slug: row for row in file.rows}
        for group in groups:
            blank = [name for name in ("pillar", "cluster") if not getattr(now[group.slug], name)]
            file.update(group.slug, **{n: getattr(group, n) for n in blank if getattr(group, n)})
        for each in skipped:
            row, verdict = rows[each.slug], "Already covered"
            if each.action == "merge" and each.into:
                merged[each.into].append(row)
                verdict = f"Merged into {each.into}"
            notes = "; ".join(filter(None, (row.notes, f"{verdict}: {each.reason}")))
            file.update(row.slug, state="skip", notes=notes)
        for slug, members in merged.items():
            file.update(slug, secondary_keywords=_secondary_keywords(rows[slug], members))
    return [each.slug for each in skipped]


def _secondary_keywords(leader: Row, members: list[Row]) -> tuple[str, ...]:
    """The leader's own, then as many of the most searched members' as there is room for."""
    members = sorted(members, key=lambda row: (row.state != "write", -(row.volume or 0)))
    offered = [row.keyword for row in members]
    offered += [phrase for row in members for phrase in row.secondary_keywords]
    kept = list(leader.secondary_keywords)
    seen = {phrase.casefold() for phrase in (leader.keyword, *kept)}
    for phrase in offered:
        if len(kept) < MAX_SECONDARY and phrase.casefold() not in seen:
            kept.append(phrase)
            seen.add(phrase.casefold())
    return tuple(kept)


def _open_rows(workspace: Workspace) -> list[Row]:
    return [row for row in workspace.rows if row.state != "skip"]


def _stored_searches(workspace: Workspace) -> dict[str, dict[str, Any]]:
    """By query, not slug, so that a row whose keyword was edited has no stale results."""
    stored = workspace.store.notes(NOTE)
    ranking = ranking_providers()
    for details in Records(workspace.store).details_of(ResearchDetails).values():
        search = stored.setdefault(details.query, {})
        search["parent_keyword"] = details.parent_keyword
        if details.provider in ranking:
            search["urls"] = details.urls
    return stored


@working("Comparing keywords")
def _advise(workspace: Workspace, rows: Sequence[Row]) -> list[KeywordAdvice]:
    return advise([*map(_keyword_maker(workspace, rows), rows)], _bank(workspace))


def _keyword_maker(workspace: Workspace, rows: Sequence[Row]) -> Callable[[Row], Keyword]:
    stored, written = _stored_searches(workspace), written_slugs(workspace, rows)

    def keyword(row: Row) -> Keyword:
        query = query_of(workspace, row)
        search = stored.get(query.key, {})
        return Keyword(
            row.slug,
            row.keyword,
            query.language,
            query.country,
            secondary=row.secondary_keywords,
            parent=row.parent_keyword or search.get("parent_keyword", ""),
            urls=tuple(search.get("urls", ())),
            volume=row.volume,
            chosen=row.state == "write",
            written=row.slug in written,
        )

    return keyword


def _bank(workspace: Workspace) -> Bank:
    site = workspace.settings.site
    return Bank(workspace.bank, site.language, site.url or "")
