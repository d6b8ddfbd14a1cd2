"""Finds the five kinds of opportunity in the latest exports."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from steps.base.errors import InputError
from steps.base.lazy import cached_property
from steps.base.messages import count
from steps.base.slow_work import counted, working
from steps.build.planning import open_cache
from steps.content.text.words import split_words, term, terms
from steps.editorial.editing import current_text
from steps.editorial.opportunity import Opportunity, OpportunityKind
from steps.editorial.taken_opportunities import TakenOpportunities
from steps.engine.cache import Cache
from steps.reports.performance.addresses import ArticleAddresses
from steps.reports.performance.counted import CountedTables
from steps.reports.performance.latest import LatestTraffic, QueryTraffic
from steps.reports.performance.subjects import SiteSubjects
from steps.reports.performance.thresholds import (
    FULL_TABLE,
    LOST_CLICKS,
    LOST_SHARE,
    LOW_CTR,
    MOST_QUERIES,
    NEAR_FIRST,
    NEAR_LAST,
    PAGE_IMPRESSIONS,
    QUERY_IMPRESSIONS,
    RIVAL_SHARE,
    SHORTEST_DAYS,
    THRESHOLDS,
    TITLES,
    TOP,
)
from steps.workspace import Workspace
from steps.workspace.search_data import Traffic


def _figures(traffic: Traffic) -> str:
    where = f" at position {traffic.position:.1f}" if traffic.position else ""
    return (
        f"{count(traffic.clicks, 'click')} from {count(traffic.impressions, 'impression')}{where}"
    )


class OpportunityFinder:
    @working("Reading the latest figures")
    def __init__(
        self, workspace: Workspace, tables: CountedTables, addresses: ArticleAddresses
    ) -> None:
        self._workspace, self._tables, self._addresses = workspace, tables, addresses
        self._latest = LatestTraffic(workspace, tables, addresses)
        self._taken = TakenOpportunities(workspace.store)
        self._words: dict[str, set[str]] = {}

    @working("Looking for opportunities")
    def find(self) -> list[Opportunity]:
        """By kind, and the largest first."""
        competing = list(self._competing())
        contested = {each.queries[0] for each in competing}
        kinds = (
            self._losing_clicks(),
            self._unanswered(contested),
            self._low_ctr(),
            competing,
            self._no_page(contested),
        )
        return [self._marked(each) for of in kinds for each in sorted(of, key=_size, reverse=True)]

    def _marked(self, each: Opportunity) -> Opportunity:
        """One that was taken stays so until later days are in, unless nothing came of it."""
        take, period = self._taken.by_subject.get(each.subject), self._tables.latest_period
        if not take or (period and take.time < str(period.start)):
            return each
        why = self._taken.why_fruitless(take, each.slug) if each.slug else ""
        if each.kind == "no_page" and not self._subjects.is_covered(each.name):
            why = "its idea is no longer in keywords.csv."
        day = take.time[:10]
        return (
            replace(each, remark=f"Tried on {day}, but {why}") if why else replace(each, taken=day)
        )

    def basis(self, kind: OpportunityKind) -> str:
        """The days that were looked at and the thresholds, or else what is lacking."""
        days = f"From {period}. " if (period := self._tables.latest_period) else ""
        return self.unknown.get(kind) or days + THRESHOLDS[kind]

    def by_kind(self) -> dict[OpportunityKind, list[Opportunity]]:
        found = self.find()
        return {kind: [each for each in found if each.kind == kind] for kind in TITLES}

    def data(self) -> dict[str, Any]:
        found = [each.data() for each in self.find()]
        return {"opportunities": found, "thresholds": THRESHOLDS, "not_known": self.unknown}

    def named(self, name: str) -> Opportunity:
        if found := next((each for each in self.find() if each.id == name), None):
            return found
        raise InputError(f"No opportunity has the id `{name}`. The report may have changed since.")

    @property
    def unknown(self) -> dict[OpportunityKind, str]:
        """Why a kind could not be looked for."""
        latest, period = self._latest, self._tables.latest_period
        when = f" for the latest period, {period}" if period else ""
        pages = f"It needs a table of pages{when}." * (not latest.page_table)
        queries = f"It needs a table of queries{when}." * (not latest.query_table)
        pairs = f"It needs a table with a query and a page in each row{when}. Looker Studio and "
        reasons: dict[OpportunityKind, str] = {
            "losing_clicks": pages or self._why_not_compared(),
            "unanswered": queries * (not latest.single),
            "low_ctr": pages,
            "competing": f"{pairs}the API give one." * (not latest.pair_table),
            "no_page": queries,
        }
        return {kind: reason for kind, reason in reasons.items() if reason}

    def _why_not_compared(self) -> str:
        if self._latest.compared or not (table := self._latest.page_table):
            return ""
        if table.period.days < SHORTEST_DAYS:
            return (
                f"The latest period, {table.period}, is too short to compare. Export "
                f"{SHORTEST_DAYS} days or more."
            )
        if earlier := self._tables.before(table):
            return (
                f"The table for {table.period} is of queries, so it lacks the searches that Google "
                f"keeps private, and would show false losses against the pages of "
                f"{earlier[0].period}. Export Search Console's table of pages for {table.period}."
            )
        return (
            f"It needs a table of pages for {SHORTEST_DAYS} days or more that end before "
            f"{table.period.start}. Export one, or a comparison with the previous period."
        )

    @cached_property
    def _subjects(self) -> SiteSubjects:
        return SiteSubjects(self._workspace, self._latest.urls.values())

    def _about(
        self, kind: OpportunityKind, page: str, traffic: Traffic, evidence: str, **more: Any
    ) -> Iterator[Opportunity]:
        """Nothing for an article that was taken down."""
        slug, url = self._latest.slugs.get(page), self._latest.urls.get(page)
        if not self._addresses.is_down(slug):
            remark = self._addresses.obstacle(url, slug) if url else None
            figures = traffic.clicks, traffic.impressions, traffic.position
            slug = None if remark else slug
            yield Opportunity(kind, evidence, *figures, url, slug, remark=remark, **more)

    def _losing_clicks(self) -> Iterator[Opportunity]:
        if not self._latest.compared:
            return
        (later, earlier), pages = self._latest.compared, self._latest.compared_now
        now, then = later.period, earlier.period
        days, is_cut = min(now.days, then.days), later.rows >= FULL_TABLE
        least = min((page.clicks for page in pages.values()), default=0) if is_cut else 0
        for page, before in self._latest.then.items():
            # A page that is missing from a full table may be just below its last row.
            traffic = pages.get(page, Traffic(least))
            had, has = before.clicks * days / then.days, traffic.clicks * days / now.days
            if had - has >= max(LOST_CLICKS, round(LOST_SHARE * had, 6)):
                about = "at most " * (page not in pages and least > 0)
                evidence = (
                    f"Clicks a day are down {1 - has / had:.0%}: {before.clicks:,} in {then}, and "
                    f"{about}{traffic.clicks:,} in {now}."
                )
                if earlier.kind != later.kind:
                    evidence += " The first figure lacks private searches, so it may be too low."
                if before.position and traffic.position:
                    evidence += f" Position {before.position:.1f}, then {traffic.position:.1f}."
                yield from self._about(
                    "losing_clicks", page, traffic, evidence, previous_clicks=before.clicks
                )

    def _low_ctr(self) -> Iterator[Opportunity]:
        for page, traffic in self._latest.now.items():
            if traffic.impressions >= PAGE_IMPRESSIONS and (position := traffic.position):
                low = next((rate for last, rate in LOW_CTR.items() if position <= last), 0)
                if (rate := traffic.clicks / traffic.impressions) < low:
                    evidence = (
                        f"{_figures(traffic)}: {rate:.2%}, where under {100 * low:g}% is low."
                    )
                    queries = self._latest.searches_of.get(page, [])[:MOST_QUERIES]
                    yield from self._about("low_ctr", page, traffic, evidence, queries=queries)

    def _unanswered(self, contested: set[str]) -> Iterator[Opportunity]:
        pages = {
            slug: page for page, slug in self._latest.slugs.items() if page in self._latest.urls
        }
        pages |= {slug: self._latest.key(post.url) for slug, post in self._addresses.posts.items()}
        found: dict[str, list[tuple[QueryTraffic, list[str]]]] = defaultdict(list)
        for each in counted("Comparing searches with texts", self._latest.best_pages):
            query, page, traffic, _ = each
            is_near = NEAR_FIRST <= (traffic.position or 0) <= NEAR_LAST
            if is_near and traffic.impressions >= QUERY_IMPRESSIONS and query not in contested:
                slug = self._latest.slugs.get(page) if page else self._subjects.article_for(query)
                if slug and slug in pages and (missing := self._missing(query, slug)):
                    found[slug].append((each, missing))
        for slug, searches in found.items():
            total, lines, searches = Traffic(), [], searches[:MOST_QUERIES]
            for (query, _, traffic, period), missing in searches:
                total.add(traffic.clicks, traffic.impressions, traffic.position)
                words = " or ".join(f"“{word}”" for word in missing)
                days = f" in {period}" * (period != self._tables.latest_period)
                lines.append(f"“{query}”: {_figures(traffic)}{days}. The text never says {words}.")
            if not all(each.page for each, _ in searches):
                lines.append("The export does not name the page, so it was chosen by its keyword.")
            queries = [each.query for each, _ in searches]
            yield from self._about(
                "unanswered", pages[slug], total, "\n".join(lines), queries=queries
            )

    def _missing(self, query: str, slug: str) -> list[str]:
        """The words of the search that the article does not have."""
        if not (row := self._addresses.rows.get(slug)):
            return []
        language = self._workspace.language(row)
        if slug not in self._words:
            text = current_text(self._cache, slug)
            said = (
                f"{text.title}\n{text.body}\n{self._workspace.settings.site.name}" if text else ""
            )
            self._words[slug] = {"", *terms(said, language)} if said else set()
        known = self._words[slug]
        words = dict.fromkeys(split_words(query)) if known else ()
        return [word for word in words if term(word, language) not in known]

    @cached_property
    def _cache(self) -> Cache:
        return open_cache(self._workspace)

    def _competing(self) -> Iterator[Opportunity]:
        for query, pages in self._latest.pairs.items():
            least = max(QUERY_IMPRESSIONS, RIVAL_SHARE * sum(p.traffic.impressions for p in pages))
            rivals = [each for each in pages[:2] if each.traffic.impressions >= least]
            if len(rivals) < 2 or all(0 < (r.traffic.position or 0) <= TOP for r in rivals):
                continue
            best, worse = sorted(rivals, key=lambda r: (-r.traffic.clicks, r.traffic.position or 0))
            if not self._addresses.is_down(self._latest.slugs.get(best.page)):
                other = self._latest.urls[best.page]
                evidence = (
                    f"For “{query}” it has {_figures(worse.traffic)}, and {other} has "
                    f"{_figures(best.traffic)}."
                )
                yield from self._about(
                    "competing",
                    worse.page,
                    worse.traffic,
                    evidence,
                    queries=[query],
                    other_url=other,
                )

    def _no_page(self, contested: set[str]) -> Iterator[Opportunity]:
        seen = set()
        for query in (
            each.query for each in self._latest.best_pages if each.query in self._latest.queries
        ):
            pages, total = [each.traffic for each in self._latest.queries[query]], Traffic()
            if (
                query in contested
                or min((p.position for p in pages if p.position), default=0) <= NEAR_LAST
            ):
                continue
            if (words := self._subjects.words(query)) in seen:
                continue
            for page in pages:
                total.add(page.clicks, page.impressions, page.position)
            for each in self._about("no_page", "", total, f"{_figures(total)}.", queries=[query]):
                # Once taken, it is covered by its own idea.
                if not self._subjects.is_covered(query) or self._marked(each).taken:
                    seen.add(words)
                    yield each


def find_opportunities(workspace: Workspace) -> OpportunityFinder:
    return OpportunityFinder(workspace, CountedTables(workspace.store), ArticleAddresses(workspace))


def _size(each: Opportunity) -> int:
    return each.previous_clicks - each.clicks if each.previous_clicks else each.impressions
