"""What a build of one article would do, worked out from the store alone."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Literal

from steps.base.errors import InputError
from steps.base.inputs import PIN, TAKE, label
from steps.base.money import Estimate
from steps.engine.cache import Cache
from steps.engine.dry_run import dry_run, foresee
from steps.engine.stage import Recipe, Revising, Stage, covers
from steps.engine.store.records import Overrides, StageResult

# "maybe": it runs if the stage before it gives other files than last time.
Action = Literal["run", "maybe", "restore", "failed"]


@dataclass(frozen=True)
class Step:
    stage: Stage
    action: Action
    reasons: list[str]
    buys: bool = False
    estimate: Estimate = field(default_factory=Estimate)
    problem: str | None = None
    replays: bool = False  # A dry run has shown that it needs no request.
    revising: Revising | None = None
    recorded: bool = False  # Of a restore: the record is right, and only cache/ is behind it.


@dataclass
class Plan:
    slug: str
    recipes: Mapping[str, Recipe]
    steps: list[Step] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # Changes that a pin keeps from applying.
    finished_before: bool = False
    asked_for: bool = False
    behind: str = ""  # Why it is left alone, in a checkout that is older than the team's.
    restored: bool = False  # A build has put recorded files back, and taken out their steps.

    @property
    def tasks(self) -> list[str]:
        """The stages from the first that needs anything on. The earlier ones need no task."""
        names = list(self.recipes)
        if self.behind or not self.steps:
            return []
        return names[names.index(self.steps[0].stage.name) :]

    @property
    def settled(self) -> list[str]:
        """The first stages, as far as they need at most their recorded files put back."""
        unsettled = {step.stage.name for step in self.steps if not step.recorded}
        return list(takewhile(lambda name: name not in unsettled, self.recipes))

    @property
    def has_work(self) -> bool:
        return any(step.action != "failed" for step in self.steps)

    @property
    def estimate(self) -> Estimate:
        return Estimate.total(step.estimate for step in self.steps)

    @property
    def problem(self) -> str | None:
        return next((step.problem for step in self.steps if step.problem), None)

    @property
    def rewrite_reasons(self) -> list[str]:
        """Why a finished article would be bought again; empty if it would not."""
        if self.revising or not (self.finished_before and any(step.buys for step in self.steps)):
            return []
        return next(step.reasons for step in self.steps if step.action == "run" or step.buys)

    @property
    def sentences(self) -> list[str]:
        """Those that a revision is likely to change."""
        return list(self.revising.sentences) if self.revising else []

    @property
    def revising(self) -> Revising | None:
        """Set if the text is kept, and at most revised."""
        return next((step.revising for step in reversed(self.steps) if step.revising), None)


def plan_article(
    cache: Cache,
    slug: str,
    recipes: Mapping[str, Recipe],
    dry_runs: Container[str] = (),
    overrides: Overrides | None = None,
) -> Plan:
    """Covers the stages that have a recipe. Edits must have been adopted first.

    The stages named in `dry_runs` are tried on the stored replies, where that decides a price.
    """
    graph, records = cache.graph, cache.records
    overrides = overrides or records.overrides(slug)
    holders = overrides.claimed
    finished = records.record(slug, graph.stages[-1].name).status == "completed"
    plan = Plan(slug, recipes, finished_before=finished, asked_for=bool(overrides.decision))
    known: dict[str, StageResult] = {}
    failed: set[str] = set()
    for stage in graph.stages:
        ancestors = graph.ancestors[stage.name]
        if stage.name not in recipes or failed & ancestors:
            continue
        recipe = recipes[stage.name]
        unsettled = [name for name in stage.reads if graph.producer[name].name not in known]
        if unsettled or (stage.reads_results and not ancestors <= known.keys()):
            built = records.record(slug, stage.name).good_key
            held = holders & {*stage.held_by} if built else stage.pins_to_work_from(overrides.pins)
            free = holders.intersection(stage.editable) or held
            reasons = [f"if {(unsettled or stage.reads)[0]} changes" if built else "not built yet"]
            ordered = bool(
                overrides.decision and overrides.decision.kind == "order" and stage.decision_file
            )
            buys = bool(stage.take) and (ordered or not free)
            step = _step(stage, "maybe" if built else "run", reasons, buys, recipe)
            if recipe.foresee and plan.revising and not buys:
                price = replace(recipe.revision_estimate(), low_micro_usd=0)
                step = replace(step, buys=True, estimate=price)
            plan.steps.append(step)
            continue
        earlier = {name: known[name] for name in ancestors if name in known}
        assessment = cache.assess(slug, stage, recipe, earlier, overrides)
        if assessment.held:
            # New evidence for a pinned text is not skipped: the text is revised against it.
            evidence = [
                t for s in graph.stages if s.evidence_for in overrides.pins for t in s.writes
            ]
            plan.skipped += [
                label(name)
                for name in assessment.changed
                if not (name.startswith(PIN) or any(covers(target, name) for target in evidence))
            ]
        if result := assessment.stored:
            if not (result.failure or cache.in_place(slug, assessment)):
                recorded = assessment.recorded
                plan.steps.append(Step(stage, "restore", assessment.reasons, recorded=recorded))
        else:
            plan.asked_for |= TAKE in assessment.changed
            revising = foresee(records, slug, assessment, recipe, earlier)
            buys = bool(revising.estimate) if revising else assessment.buys
            step = _step(stage, "run", assessment.reasons, buys, recipe)
            if revising and revising.estimate:
                step = replace(step, estimate=revising.estimate)
            step = replace(
                step, revising=revising or (Revising() if assessment.renews_evidence else None)
            )
            decides_price = step.buys or graph.leads_to_spending(stage)
            if revising and revising.stands:
                result = revising.stands
            elif stage.name in dry_runs and decides_price and not step.problem:
                result = dry_run(records, slug, assessment, recipe, earlier)
            plan.steps.append(
                replace(step, buys=False, estimate=Estimate(), replays=True) if result else step
            )
        if result:
            known[stage.name] = result
            if result.failure:
                failed.add(stage.name)
                plan.steps += [Step(stage, "failed", [result.failure])] * bool(assessment.stored)
    return plan


def _step(stage: Stage, action: Action, reasons: list[str], buys: bool, recipe: Recipe) -> Step:
    if stage.take and not buys:
        return Step(stage, action, reasons)
    problem = None
    try:
        recipe.check()
    except InputError as error:
        problem = str(error)
    try:
        estimate = recipe.estimate()
    except InputError as error:
        estimate, problem = Estimate(known=False), problem or str(error)
    if action == "maybe":
        estimate = replace(estimate, low_micro_usd=0)
    return Step(stage, action, reasons, buys, estimate, problem)
