"""Where each article stands, for the commands and the dashboard alike."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from steps.base import filenames
from steps.build import locking
from steps.build.planning import preview, save_edits
from steps.engine.store import progress
from steps.engine.store.costs import Spending, spent_by
from steps.graph import ARTICLE, QUALITY_CHECK, build_graph
from steps.settings.publish import STAGING
from steps.workspace import Workspace
from steps.workspace.releases.release_status import ReleaseStatus, release_statuses
from steps.workspace.row import Row

# One word for how far a row has come, from an idea to the live site.
Place = Literal[
    "review",
    "approving",
    "approved",
    "live",
    "withdrawn",
    "failed",
    "running",
    "pending",
    "idea",
    "skip",
]
BuildState = Literal["pending", "running", "failed", "completed", "stale"]
VERDICT = ("pass_decision", "review.warnings")  # In `CheckDetails`.
STRONGEST_FIRST: tuple[BuildState, ...] = ("running", "failed", "pending")


@dataclass
class RecordedStatus:
    """What the store alone can say. It is quick for any number of articles."""

    row: Row
    status: BuildState
    release: ReleaseStatus
    approving: bool  # An approval waits for the running build to end.

    @property
    def place(self) -> Place:
        if self.row.state != "write":
            return self.row.state
        if self.status not in ("completed", "stale"):
            return self.status
        if self.approving:
            return "approving"
        if self.release.withdrawn and not self.release.public:
            return "withdrawn"
        if self.release.outdated or self.release.conflicts or not self.release.is_approved:
            return "review"
        return "live" if self.release.approved_is_public else "approved"

    @property
    def places(self) -> list[Place]:
        """While readers can see a copy it is also live, whatever has happened to it since."""
        place = self.place
        return [place, "live"] if place != "live" and self.release.public else [place]


@dataclass
class ArticleStatus(RecordedStatus):
    """Also looks at the workspace's files, so it knows of staleness and of new edits."""

    stages: dict[str, str]
    stage: str = ""  # Where it stopped, is running, or would start again.
    message: str = ""
    decision: str | None = None
    warnings: list[str] = field(default_factory=list)
    pinned: list[str] = field(default_factory=list)
    spent: Spending = field(default_factory=Spending)
    needs_paid_build: bool = False  # It is stale in a way that a release cannot mend for free.

    def has(self, status: str) -> bool:
        release = self.release
        flags = {
            "pinned": bool(self.pinned),
            "approved": release.is_approved,
            "ready": release.is_approved
            and not (release.public or release.withdrawn or release.outdated),
            "published": bool(release.public),
            "behind": any(copy.behind for copy in release.public),
            "withdrawn": bool(release.withdrawn),
            "outdated": bool(release.outdated),
            "conflict": bool(release.conflicts),
        }
        return flags.get(status, status in (self.status, self.decision))

    @property
    def is_built(self) -> bool:
        return self.row.state == "write" and self.status in ("completed", "stale")

    def may_go_to(self, environment: str) -> bool:
        """As far as can be said without the checks that a release makes."""
        is_cleared = self.release.is_approved and not self.release.outdated
        is_ready = self.is_built and not self.needs_paid_build
        return is_ready and (environment == STAGING or is_cleared)

    def data(self) -> dict[str, Any]:
        built = self.stages[ARTICLE.name] == "completed"
        return {
            "slug": self.row.slug,
            "keyword": self.row.keyword,
            **{
                name: value
                for name, value in vars(self).items()
                if name not in ("row", "release", "approving")
            },
            "spent": vars(self.spent),
            **self.release.data(),
            "outdated": self.release.outdated,
            "conflicts": self.release.conflicts,
            "place": self.place,
            "path": f"cache/{self.row.slug}/{filenames.ARTICLE}" if built else None,
        }


def recorded_statuses(workspace: Workspace, rows: Sequence[Row]) -> list[RecordedStatus]:
    store, slugs = workspace.store, [row.slug for row in rows]
    states: dict[str, BuildState] = dict.fromkeys(
        progress.completed(store, ARTICLE.name, slugs), "completed"
    )
    unfinished, building = progress.unfinished_stages(store), locking.is_building(workspace)
    for status in reversed(STRONGEST_FIRST):
        states |= {s.slug: status for s in unfinished if _shown(s.status, building) == status}
    released, never = release_statuses(store, slugs), ReleaseStatus()
    approving = workspace.approving
    return [
        RecordedStatus(
            row,
            states.get(row.slug, "pending"),
            released.get(row.slug, never),
            row.slug in approving,
        )
        for row in rows
    ]


def _shown(status: str, building: bool) -> str:
    """A stage that a killed build left running will simply be run again."""
    return "pending" if status == "running" and not building else status


def statuses(workspace: Workspace, rows: Sequence[Row]) -> list[ArticleStatus]:
    store, order = workspace.store, list(build_graph(workspace.settings).by_name)
    found = {
        each.row.slug: ArticleStatus(**vars(each), stages=dict.fromkeys(order, "pending"))
        for each in recorded_statuses(workspace, rows)
    }
    building, messages = locking.is_building(workspace), defaultdict[str, dict[str, str]](dict)
    for slug, stage, status, message in progress.stage_states(store, found):
        found[slug].stages[stage], messages[slug][stage] = _shown(status, building), message
    save_edits(workspace, (slug for slug, each in found.items() if each.status != "completed"))
    spent = spent_by(store, ["article"], list(found))
    checked = progress.details(store, QUALITY_CHECK.name, VERDICT, found)
    for slug, article in found.items():
        if article.status != "completed":
            article.stage = next((s for s in order if article.stages[s] == article.status), "")
            article.message = messages[slug].get(article.stage, "")
        if slug in checked and article.stages[QUALITY_CHECK.name] == "completed":
            decision, warnings = checked[slug]
            article.decision, article.warnings = decision, warnings or []
        article.spent = spent.get((slug,), article.spent)
    completed = [article.row for article in found.values() if article.status == "completed"]
    for plan in (plans := preview(workspace, completed)):
        if plan.steps:
            article, step = found[plan.slug], plan.steps[0]
            article.status, article.stage = "stale", step.stage.name
            article.message = "; ".join(step.reasons)
            article.needs_paid_build = any(step.buys for step in plan.steps)
    # Last, because looking at the files has pinned any new edits.
    for slug, name in progress.pinned_files(store, found):
        found[slug].pinned.append(name)
    for slug, release in release_statuses(store, found).items():
        found[slug].release = release
    for plan in plans:
        if plan.revising and plan.revising.outdated:  # No build has made its proposal yet.
            article = found[plan.slug]
            article.release = replace(article.release, outdated=list(plan.revising.outdated))
    return list(found.values())


def near_duplicate_pairs(workspace: Workspace, rows: Sequence[Row]) -> list[tuple[str, str, float]]:
    """Pairs among the articles being written, of which at least one is in `rows`."""
    from steps.content.near_duplicates import near_duplicates

    written = [row.slug for row in workspace.rows if row.state == "write"]
    checks = progress.details(workspace.store, QUALITY_CHECK.name, ["signature"], written)
    chosen = {row.slug for row in rows}
    pairs = near_duplicates({slug: signature or "" for slug, (signature,) in checks.items()})
    return [pair for pair in pairs if not chosen.isdisjoint(pair[:2])]
