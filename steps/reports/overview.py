"""The whole workspace at a glance. It reads the store alone, so it cannot see what is stale."""

import re
from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, get_args
from unicodedata import normalize

from steps.base import filenames
from steps.base.lazy import cached_property
from steps.build.last_build import LastBuild, last_build
from steps.build.status import Place, RecordedStatus
from steps.engine.store import progress
from steps.engine.store.costs import Spending, spent_by
from steps.engine.store.releases import slugs_with_proposals
from steps.graph import ARTICLE
from steps.reports.remembered_statuses import RememberedStatuses
from steps.workspace import Workspace
from steps.workspace.releases.orphans import Orphan, orphans
from steps.workspace.row import Row

BUILT: tuple[Place, ...] = ("review", "approving", "approved", "live", "withdrawn")
SORTS = ("keyword", "state", "volume", "difficulty", "cost")
PAGE_SIZE = 25
RECENT_ARTICLES = 100
PARTICULARS = re.compile(r"https?://\S+[^\s.,:]|“[^”]*”")


@dataclass
class Cause:
    stage: str
    status: str  # "failed", or "pending" when the next build will simply try again.
    message: str
    slugs: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Figures:
    built: int
    failed: int
    success_rate: float | None
    seconds_per_article: float | None  # Time in stages, over the articles built most recently.
    micro_usd_per_article: int | None  # All that was spent, failures included.
    spent: Spending


class RowPage(NamedTuple):
    rows: list[Row]
    total: int
    number: int
    last: int


def page_of(rows: list[Row], number: int) -> RowPage:
    last = max(1, -(-len(rows) // PAGE_SIZE))
    number = min(number, last)
    return RowPage(rows[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], len(rows), number, last)


class Overview:
    def __init__(self, workspace: Workspace, remembered: RememberedStatuses) -> None:
        self.workspace, self.store, self._remembered = workspace, workspace.store, remembered

    @cached_property
    def statuses(self) -> list[RecordedStatus]:
        return self._remembered.current(self.workspace)

    @cached_property
    def places(self) -> dict[str, Place]:
        return {status.row.slug: status.place for status in self.statuses}

    @cached_property
    def renewable(self) -> int:
        """How many approvals only a change of site settings has voided."""
        approvals = (s.release.approval for s in self.statuses if s.row.state == "write")
        return sum(approval.is_renewable for approval in approvals if approval)

    @cached_property
    def with_proposals(self) -> list[Row]:
        """Also those whose edits are superseded, which only a look at each article can tell."""
        slugs = set(slugs_with_proposals(self.store))
        return [row for row in self.workspace.rows if row.slug in slugs]

    @cached_property
    def orphans(self) -> list[Orphan]:
        return orphans(self.store, self.workspace.rows)

    @cached_property
    def counts(self) -> Counter[Place]:
        """An article can be both live and in another place."""
        return Counter(place for status in self.statuses for place in status.places)

    @cached_property
    def causes(self) -> list[Cause]:
        """Commonest first. Messages that differ only in their article's particulars are one."""
        found: dict[tuple[str, str, str], Cause] = {}
        for slug, stage, status, message in progress.unfinished_stages(self.store):
            if message and self.places.get(slug) == status:
                line = message.partition("\n")[0].replace(
                    f"cache/{slug}/{filenames.CONTENT}", "The text"
                )
                line = re.sub(rf"(?<![\w-]){slug}(?![\w-])", "…", line) if slug in line else line
                key = stage, status, PARTICULARS.sub("…", line).rstrip(":")
                found.setdefault(key, Cause(*key)).slugs.append(slug)
        return sorted(found.values(), key=lambda cause: -len(cause.slugs))

    @cached_property
    def spending(self) -> dict[tuple[str, ...], Spending]:
        """By day and stage."""
        return spent_by(self.store, ["day", "stage"])

    @cached_property
    def figures(self) -> Figures:
        sums = defaultdict[str, int](int)
        for part in self.spending.values():
            for name, number in vars(part).items():
                sums[name] += number
        spent = Spending(**sums)
        built, failed = sum(p in BUILT for p in self.places.values()), self.counts["failed"]
        return Figures(
            built,
            failed,
            built / (built + failed) if built + failed else None,
            progress.mean_seconds(self.store, ARTICLE.name, RECENT_ARTICLES),
            spent.settled_micro_usd // built if built else None,
            spent,
        )

    def find(
        self,
        place: Place | None = None,
        search: str = "",
        pillar: str = "",
        cluster: str = "",
        cause: str = "",
        sort: str = "",
    ) -> list[Row]:
        """Every word of the search must be in the keyword or slug."""
        rows = self.workspace.rows
        if place:
            rows = [status.row for status in self.statuses if place in status.places]
        if pillar:
            rows = [row for row in rows if row.pillar == pillar]
        if cluster:
            rows = [row for row in rows if row.cluster == cluster]
        if cause:
            slugs = {slug for each in self.causes if each.message == cause for slug in each.slugs}
            rows = [row for row in rows if row.slug in slugs]
        for word in search.casefold().split():
            rows = [row for row in rows if word in row.keyword.casefold() or word in row.slug]
        return self._sorted(rows, sort) if sort else rows

    def _sorted(self, rows: list[Row], sort: str) -> list[Row]:
        """By one of SORTS, downwards after a minus sign. Rows without the figure come last."""
        column, order = sort.removeprefix("-"), get_args(Place)
        values: dict[str, Any]
        if column == "cost":
            spent = spent_by(self.store, ["article"])
            values = {slug: each.settled_micro_usd for (slug,), each in spent.items()}
        elif column == "state":
            values = {slug: order.index(place) for slug, place in self.places.items()}
        elif column == "keyword":
            values = {row.slug: normalize("NFKD", row.keyword.casefold()) for row in rows}
        else:
            values = {row.slug: getattr(row, column) for row in rows}
        known = [row for row in rows if values.get(row.slug) is not None]
        known.sort(key=lambda row: values[row.slug], reverse=sort != column)
        return known + [row for row in rows if values.get(row.slug) is None]

    @cached_property
    def last_build(self) -> LastBuild | None:
        return last_build(self.workspace)

    def groups(self, column: Literal["pillar", "cluster"]) -> list[str]:
        return sorted({getattr(row, column) for row in self.workspace.rows} - {""})

    def neighbours(self, slug: str, done: Container[str]) -> tuple[str | None, str | None]:
        """The articles before and after this one in the review queue, which wraps round."""
        order = list(self.places)
        at = order.index(slug)
        queue = [
            s for s in order[at + 1 :] + order[:at] if self.places[s] == "review" and s not in done
        ]
        return (queue[-1], queue[0]) if queue else (None, None)
