"""What was published, what it cost and what it earned, by page, pillar and month."""

from calendar import monthrange
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from steps.base.messages import count, some
from steps.base.money import spending
from steps.base.slow_work import working
from steps.engine.store.costs import spent_by
from steps.reports.performance.addresses import ArticleAddresses
from steps.reports.performance.counted import CountedTables
from steps.workspace import Workspace
from steps.workspace.search_data import Traffic

NO_PILLAR, OTHER_PAGES = "(no pillar)", "(other pages)"


@dataclass(slots=True)
class Account(Traffic):
    """Of a page, a pillar, a month or the whole site."""

    published: int = 0  # Articles that first went public.
    settled_micro_usd: int = 0
    unknown_calls: int = 0
    days: int = 0  # Of a month: those that its clicks are for.

    @property
    def cost(self) -> str:
        return spending(self.settled_micro_usd, self.unknown_calls, 0)

    @property
    def cost_micro_usd(self) -> int | None:
        return None if self.unknown_calls else self.settled_micro_usd

    def data(self, measured: bool = True) -> dict[str, object]:
        """Clicks for which there is no export are unknown, not 0."""
        return {
            "published": self.published,
            "cost_micro_usd": self.cost_micro_usd,
            "clicks": self.clicks if measured else None,
            "impressions": self.impressions if measured else None,
            "position": self.position,
        }


@dataclass(frozen=True)
class PageAccount:
    url: str
    slug: str | None
    pillar: str | None
    published: str | None  # The day.
    account: Account

    def data(self, measured: bool) -> dict[str, object]:
        cost = self.account.cost_micro_usd if self.slug else None
        named = {"url": self.url, "slug": self.slug, "pillar": self.pillar}
        return (
            named
            | self.account.data(measured)
            | {"published": self.published, "cost_micro_usd": cost}
        )


class Earnings:
    @working("Adding up the figures")
    def __init__(self, workspace: Workspace, since: date | None = None) -> None:
        self.workspace, self.since = workspace, since
        self.tables = CountedTables(workspace.store, since)
        self.addresses = ArticleAddresses(workspace)
        self.total = Account()
        self._first_day = str(since or "")
        self._months: dict[str, Account] = defaultdict(Account)
        self._pillars: dict[str, Account] = defaultdict(Account)
        self._articles: dict[str, Account] = defaultdict(Account)
        self._count_releases_and_costs()
        self.pages = sorted(
            self._pages(), key=lambda p: (-p.account.clicks, -p.account.impressions, p.url)
        )
        self._count_months()
        self.months = dict(sorted(self._months.items()))
        self.pillars = dict(sorted(self._pillars.items(), key=lambda p: (-p[1].clicks, p[0])))

    def _pillar(self, slug: str | None) -> str:
        known = self.addresses.rows.get(slug or "") or self.addresses.posts.get(slug or "")
        return known.pillar if known else ""

    def _accounts(self, slug: str, day: str) -> tuple[Account, ...]:
        if day < self._first_day or not day:
            return ()
        # What was bought for no article has a name such as "(ideas)" in place of a slug.
        pillar = self._pillars[slug if slug.startswith("(") else self._pillar(slug) or NO_PILLAR]
        return self.total, self._articles[slug], pillar, self._months[day[:7]]

    def _count_releases_and_costs(self) -> None:
        for slug, post in self.addresses.posts.items():
            for account in () if post.is_adopted else self._accounts(slug, post.published[:10]):
                account.published += 1
        for (slug, day), spent in spent_by(self.workspace.store, ("article", "day")).items():
            for account in self._accounts(slug, day):
                account.settled_micro_usd += spent.settled_micro_usd
                account.unknown_calls += spent.unknown_calls

    def _pages(self) -> Iterator[PageAccount]:
        """Each page in the exports, and each public article that is in none."""
        addresses, urls = self.addresses, dict[str, str]()
        rows = [row for table in self.tables.for_totals for row in table.read(self.workspace.store)]
        for url in dict.fromkeys(row.url for row in rows if row.url):
            urls.setdefault(addresses.key(url), addresses.address(url))
        for post in (post for post in addresses.posts.values() if post.is_there):
            urls.setdefault(addresses.key(post.url), post.url)
        slugs, accounts, listed = addresses.slugs(urls), {}, set()
        for key, url in urls.items():
            slug = slugs.get(key)
            page, pillar = self._articles[slug] if slug else Account(), self._pillar(slug)
            group = self._pillars[(pillar or NO_PILLAR) if slug else OTHER_PAGES]
            accounts[key] = (self.total, page, group)
            if (slug or key) not in listed:
                listed.add(slug or key)
                sent = addresses.posts.get(slug or "")
                yield PageAccount(
                    url, slug, pillar or None, sent.published[:10] if sent else None, page
                )
        for row in rows:
            for account in accounts[addresses.key(row.url)] if row.url else (self.total,):
                account.add(row.clicks, row.impressions, row.position)

    def _count_months(self) -> None:
        """From the figures by day, or else from periods that lie inside one month."""
        for day, row in self.tables.days().items():
            if day >= self._first_day:
                self._months[day[:7]].add(row.clicks, row.impressions, row.position)
                self._months[day[:7]].days += 1
        by_day = {name for name, month in self._months.items() if month.days}
        for table in self.tables.for_totals:
            name = f"{table.period.start:%Y-%m}"
            if name == f"{table.period.end:%Y-%m}" and name not in by_day:
                self._months[name].days += table.period.days
                for row in table.read(self.workspace.store):
                    self._months[name].add(row.clicks, row.impressions, row.position)

    def last_months(self, most: int) -> dict[date, Account]:
        """By their first days, up to the last in which anything happened, and with no gaps."""
        numbers = [int(name[:4]) * 12 + int(name[5:]) - 1 for name in self.months]
        shown = range(numbers[0], numbers[-1] + 1)[-most:] if numbers else ()
        days = (date(number // 12, number % 12 + 1, 1) for number in shown)
        return {day: self.months.get(f"{day:%Y-%m}", Account()) for day in days}

    @staticmethod
    def days_in(month: date | str) -> int:
        return monthrange(*map(int, str(month).split("-")[:2]))[1]

    @property
    def has_pages(self) -> bool:
        return bool(self.tables.for_pages)

    @property
    def notes(self) -> list[str]:
        """What a reader must know before quoting the figures."""
        tables, notes = self.tables, []
        periods = tables.periods
        if tables.filters:
            notes.append(f"The figures are only for {', '.join(tables.filters)}.")
        if self.since and periods and periods[0].start < self.since:
            notes.append(f"The export for {periods[0]} cannot be split, so all of it is counted.")
        overlapping = [
            str(each.period)
            for each in tables.imports
            if each.filters == tables.filters
            and each.period not in periods
            and any(each.period.overlaps(period) for period in periods)
        ]
        if left := [*dict.fromkeys(overlapping)]:
            notes.append(
                f"The totals leave out {count(len(left), 'overlapping period')}: {some(left, 3)}."
            )
        if any(table.kind != "pages" for table in tables.for_totals):
            notes.append(
                "These totals come from a table of queries, which lacks the rare searches that "
                "Google keeps private. A table of pages has them."
            )
        return notes

    def data(self) -> dict[str, Any]:
        tables = self.tables
        return {
            "schema_version": 1,
            "since": self.since,
            "periods": tables.periods,
            "totals": self.total.data(bool(tables.for_totals)),
            "pages": [page.data(self.has_pages) for page in self.pages],
            "pillars": [{"pillar": n} | a.data(self.has_pages) for n, a in self.pillars.items()],
            "months": [
                {"month": name} | month.data(bool(month.days)) | {"days": month.days}
                for name, month in self.months.items()
            ],
            "imports": [
                each.data() | {"counted": tables.is_counted(each.tables)} for each in tables.imports
            ],
            "notes": self.notes,
        }
