"""Where each article stands."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from steps import locking, names
from steps.costs import Spending, spent_by
from steps.engine.records import Records
from steps.graph import ARTICLE, QUALITY_CHECK, build_graph
from steps.inputs.row import Row
from steps.planning import preview
from steps.workspace import Workspace


@dataclass
class ArticleStatus:
    row: Row
    status: str
    stages: dict[str, str]
    stage: str = ""  # Where it stopped, is running, or would start again.
    message: str = ""
    decision: str | None = None
    pinned: list[str] = field(default_factory=list)
    spent: Spending = field(default_factory=Spending)

    def has(self, status: str) -> bool:
        return status in (self.status, self.decision, "pinned" if self.pinned else None)

    def data(self) -> dict[str, Any]:
        built = self.stages[ARTICLE.name] == "completed"
        return {
            "slug": self.row.slug,
            "keyword": self.row.keyword,
            **{name: value for name, value in vars(self).items() if name != "row"},
            "spent": vars(self.spent),
            "path": f"cache/{self.row.slug}/{names.ARTICLE}" if built else None,
        }


def statuses(workspace: Workspace, rows: Sequence[Row]) -> list[ArticleStatus]:
    store, building = workspace.store, locking.is_building(workspace)
    order = list(build_graph(workspace.settings).by_name)
    found = {
        row.slug: ArticleStatus(row, "pending", dict.fromkeys(order, "pending")) for row in rows
    }
    messages: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for slug, stage, status, message in store.query(
        "SELECT slug, stage, status, message FROM records"
    ):
        if slug in found and (building or status != "running"):
            found[slug].stages[stage], messages[slug][stage] = status, message
    for slug, name in store.query("SELECT slug, name FROM pins"):
        if slug in found:
            found[slug].pinned.append(name)
    decisions = Records(store).details_of(QUALITY_CHECK.name, "pass_decision")
    spent = spent_by(store, ["article"])
    for slug, article in found.items():
        states = article.stages.values()
        article.status = next(
            s for s in ("running", "failed", "pending", "completed") if s in states
        )
        if article.status != "completed":
            article.stage = next(s for s in order if article.stages[s] == article.status)
            article.message = messages[slug].get(article.stage, "")
        checked = article.stages[QUALITY_CHECK.name] == "completed"
        article.decision = decisions.get(slug) if checked else None
        article.spent = spent.get((slug,), article.spent)
    completed = [article.row for article in found.values() if article.status == "completed"]
    for plan in preview(workspace, completed):
        if plan.steps:
            article, step = found[plan.slug], plan.steps[0]
            article.status, article.stage = "stale", step.stage.name
            article.message = "; ".join(step.reasons)
    return list(found.values())


def near_duplicate_pairs(workspace: Workspace, rows: Sequence[Row]) -> list[tuple[str, str, float]]:
    """Pairs among the articles being written, of which at least one is in `rows`."""
    from steps.content.originality import near_duplicates

    signatures = Records(workspace.store).details_of(QUALITY_CHECK.name, "signature")
    written = {row.slug for row in workspace.rows if row.state == "write"}
    chosen = {row.slug for row in rows}
    pairs = near_duplicates({slug: text for slug, text in signatures.items() if slug in written})
    return [pair for pair in pairs if not chosen.isdisjoint(pair[:2])]
