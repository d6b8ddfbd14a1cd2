"""What a build of some articles would do and cost, with all that should be known before it."""

from dataclasses import dataclass
from typing import Any

from steps import planning
from steps.cluster import likely_duplicates
from steps.engine.plan import Plan
from steps.engine.stage import Estimate
from steps.selection import Selection
from steps.workspace import Workspace


@dataclass(frozen=True)
class Forecast:
    chosen: int
    plans: list[Plan]
    warnings: list[str]

    @classmethod
    def of(cls, workspace: Workspace, selection: Selection) -> "Forecast":
        rows = selection.rows(workspace)
        plans = planning.preview(workspace, rows)
        unwritten = [workspace.row(p.slug) for p in plans if p.steps and not p.finished_before]
        problems = dict.fromkeys(plan.problem for plan in plans if plan.problem)
        duplicates = likely_duplicates(workspace, unwritten) if unwritten else []
        return cls(len(rows), plans, [*problems, *duplicates])

    @property
    def runnable(self) -> list[Plan]:
        return [plan for plan in self.plans if any(s.action != "failed" for s in plan.steps)]

    @property
    def stuck(self) -> list[Plan]:
        """Failures that a build would leave as they are."""
        return [plan for plan in self.plans if {s.action for s in plan.steps} == {"failed"}]

    @property
    def estimate(self) -> Estimate:
        return planning.total_estimate(self.plans)

    def data(self) -> dict[str, Any]:
        articles = [planning.plan_data(plan) for plan in self.plans]
        return {"articles": articles, "estimate": vars(self.estimate), "warnings": self.warnings}
