"""What a build would do across many articles, and how to say it."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import astuple, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from steps.base import filenames
from steps.base.errors import InputError
from steps.base.files import fingerprint
from steps.base.lazy import cached_property
from steps.base.messages import count
from steps.base.money import Estimate, dollars
from steps.base.remedies import Remedy
from steps.base.slow_work import counted
from steps.build.freshness import Freshness
from steps.build.older_checkout import unless_behind
from steps.build.renaming import renamed
from steps.build.shared_plans import SharedPlans
from steps.engine.cache import Cache
from steps.engine.cache_files import Notify
from steps.engine.plan import Plan, plan_article
from steps.engine.stage import Recipe
from steps.engine.store import Store
from steps.engine.store.ledger import Ledger
from steps.engine.store.progress import tried_since_built
from steps.engine.store.releases import pinned_blobs
from steps.graph import IMAGE, WRITE, build_graph, recipe
from steps.workspace import Workspace
from steps.workspace.row import Row

if TYPE_CHECKING:
    from steps.workspace.revisions import Order

# A dry run takes about as long as its stage. Beyond these, only the searches are looked up,
# and the articles of a trial.
DRY_RUN_ARTICLES = 300


class PlanChanged(InputError):
    """A build would buy something other than what was agreed to."""


def open_cache(workspace: Workspace, notify: Notify | None = None) -> Cache:
    return Cache(workspace.cache, workspace.store, build_graph(workspace.settings), notify)


def recipes(
    workspace: Workspace, cache: Cache, row: Row, stages: Collection[str] | None = None
) -> Mapping[str, Recipe]:
    return {
        stage.name: recipe(stage, workspace, row)
        for stage in cache.graph.stages
        if stages is None or stage.name in stages
    }


def save_edits(workspace: Workspace, slugs: Iterable[str]) -> None:
    """What a command has seen in cache/ must outlast cache/."""
    cache = open_cache(workspace)
    for slug in counted("Looking for edits", list(slugs)):
        if workspace.folder(slug).is_dir():
            cache.adopt_edits(slug)


def plan_row(
    workspace: Workspace, cache: Cache, row: Row, slug: str | None = None, until: str | None = None
) -> Plan:
    """Saves the row's edits first. `slug` is where its article is, if that has yet to move."""
    made = recipes(workspace, cache, row, cache.graph.with_ancestors([until]) if until else None)
    with workspace.store.transaction():
        cache.adopt_edits(slug or row.slug)
        return unless_behind(cache, plan_article(cache, slug or row.slug, made))


def preview(
    workspace: Workspace, rows: Iterable[Row], freshness: Freshness | None = None
) -> list[Plan]:
    """Plans for the articles that need work. No request is made, and a price is an upper bound."""
    cache, freshness = open_cache(workspace), freshness or Freshness(workspace)
    doubtful = counted("Planning", freshness.doubtful(rows))
    shared = SharedPlans(workspace, cache, freshness)
    plans = (shared.plan(row, partial(plan_row, workspace, cache, row)) for row in doubtful)
    return [plan for plan in plans if plan.steps or plan.skipped]


def priced_preview(
    workspace: Workspace, rows: Iterable[Row], until: str | None = None
) -> list[Plan]:
    """The plans that a build would make."""
    cache, freshness = open_cache(workspace), Freshness(workspace)
    doubtful = freshness.doubtful(rows)
    moved = {new: old for old, new in renamed(workspace, cache, doubtful)}
    shared = SharedPlans(workspace, cache, freshness)
    pricing, plans = Pricing(cache), []
    for row in counted("Planning", doubtful):
        own = partial(plan_row, workspace, cache, row, moved.get(row.slug), until)
        plan = pricing.exact(shared.plan(row, own))
        if plan.steps or plan.skipped:
            plans.append(replace(plan, slug=row.slug) if row.slug in moved else plan)
    return plans


class Pricing:
    """Takes out of a plan's price what is already stored."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._left = DRY_RUN_ARTICLES

    @cached_property
    def _tried(self) -> set[str]:
        return tried_since_built(self._cache.store)

    def exact(self, plan: Plan) -> Plan:
        cache, tried = self._cache, list(self._cache.graph.by_name)
        if not any(step.buys for step in plan.steps):
            return plan
        if self._left <= 0 and not (plan.finished_before and plan.slug in self._tried):
            tried = tried[:1]
        if plan.steps[0].stage.name not in tried or not Ledger(cache.store).has_replies(plan.slug):
            return plan
        self._left -= 1
        return plan_article(cache, plan.slug, plan.recipes, tried)


def total_estimate(plans: Iterable[Plan]) -> Estimate:
    return Estimate.total(step.estimate for plan in plans for step in plan.steps)


def plan_id(plans: Iterable[Plan]) -> str:
    """Names what would be bought, and at what price. Free steps are no part of it."""
    steps = ((plan.slug, step) for plan in plans for step in plan.steps if step.buys)
    return fingerprint(sorted((slug, s.stage.name, *astuple(s.estimate)) for slug, s in steps))[:16]


def require_plan(plans: Collection[Plan], seen: str | None) -> None:
    if seen is not None and seen != plan_id(plans):
        raise PlanChanged(
            "The plan has changed since it was shown, so nothing was started. It is now for "
            f"{count(sum(plan.has_work for plan in plans), 'article')}, at "
            f"{price_range(total_estimate(plans))}. {Remedy.SEE_PLAN}"
        )


def price_range(estimate: Estimate) -> str:
    low, high = dollars(estimate.low_micro_usd), dollars(estimate.high_micro_usd)
    price = "unknown" if not estimate.known else low if low == high else f"{low} to {high}"
    return price + (f" and up to {estimate.units:,} search units" if estimate.units else "")


def action_of(plan: Plan) -> str:
    """One word for what a build does to the article."""
    buying = [step.stage.name for step in plan.steps if step.buys]
    if not plan.has_work:
        return "leave" if plan.behind else "failed"
    if not plan.finished_before:
        if WRITE.name not in plan.recipes and IMAGE.name not in plan.recipes:
            return "research"
        return "write" if WRITE.name in plan.tasks else "finish"
    if buying and plan.revising:
        return "revise"
    return "rewrite" if WRITE.name in buying else "update"


def reason_for(plan: Plan) -> str:
    """On one line. That of the step which costs money, where there is one."""
    revised = next((step.reasons for step in plan.steps if step.revising and step.buys), None)
    return "; ".join(plan.rewrite_reasons or revised or plan.steps[0].reasons).partition("\n")[0]


def describe_rewrites(plans: Collection[Plan]) -> str:
    reasons = Counter(reason for plan in plans for reason in plan.rewrite_reasons)
    why = "; ".join(f"{reason} ({times})" for reason, times in reasons.most_common(4))
    return (
        f"Rewriting {count(len(plans), 'finished article')}: {why}. "
        f"Estimate: {price_range(total_estimate(plans))}."
    )


def getting_proposals(store: Store, plans: Iterable[Plan]) -> set[str]:
    """The slugs of the articles whose revision will wait for a person, as their text is pinned."""
    revised = {plan.slug: plan.revising for plan in plans if plan.revising}
    return {
        slug
        for slug in pinned_blobs(store, filenames.CONTENT, revised)
        if revised[slug].outdated or any(not o.at_once for o in _orders(store, slug))
    }


def _orders(store: Store, slug: str) -> list["Order"]:
    from steps.workspace.revisions import Revisions  # A build with nothing to do needs none.

    return Revisions.of(store, slug).orders


def describe_proposals(number: int) -> str:
    gets, its = (
        ("gets a proposal", "Its text stays")
        if number == 1
        else ("get proposals", "Their texts stay")
    )
    return f"{count(number, 'pinned article')} {gets}. {its} the same until you accept."


def describe_revisions(store: Store, plans: Iterable[Plan]) -> list[str]:
    """One line, or none."""
    if not (paid := [p for p in plans if p.revising and any(step.buys for step in p.steps)]):
        return []
    reasons = Counter(
        reason
        for plan in paid
        for reason in next(step.reasons for step in plan.steps if step.revising)
    )
    why = "; ".join(f"{reason} ({times})" for reason, times in reasons.most_common(4))
    price = price_range(total_estimate(paid))
    line = f"Revising {count(len(paid), 'finished article')}: {why}. Estimate: {price}."
    proposed = len(getting_proposals(store, paid))
    return [f"{line} {describe_proposals(proposed)}" if proposed else line]


def describe_skipped(plan: Plan) -> str:
    changes = ", ".join(dict.fromkeys(plan.skipped))
    return f"pinned, so not rewritten for {changes}. {Remedy.UNPIN.format(slug=plan.slug)}"


def plan_data(plan: Plan) -> dict[str, Any]:
    return {
        "slug": plan.slug,
        "rewrite": bool(plan.rewrite_reasons),
        "sentences": plan.sentences,
        "skipped": plan.skipped,
        "problem": plan.problem,
        "estimate": vars(plan.estimate),
        "steps": [
            {"stage": s.stage.name, "action": s.action, "reasons": s.reasons, **vars(s.estimate)}
            for s in plan.steps
        ],
    }
