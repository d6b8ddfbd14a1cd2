"""Keeps a checkout that is behind the team's from taking an article back to an earlier state."""

from dataclasses import replace

from steps.base.inputs import PROMPTS, label
from steps.base.remedies import Remedy
from steps.engine.cache import Cache
from steps.engine.plan import Plan, Step
from steps.engine.stage import Stage
from steps.engine.store.input_history import first_use, was_built_elsewhere

FOR_ALL_ARTICLES = (PROMPTS, "setting ")


def unless_behind(cache: Cache, plan: Plan) -> Plan:
    """The plan, or else one that leaves the article as another machine has built it."""
    if not (cache.store.has_remote and plan.finished_before) or plan.asked_for:
        return plan
    for stage in (step.stage for step in plan.steps if not step.recorded):
        matters = stage.take or cache.graph.leads_to_spending(stage)
        if matters and (name := _older_input(cache, plan, stage)):
            why = (
                f"Another machine built it from a later version of {label(name)} than this "
                f"checkout has. Pull from git. {Remedy.GO_BACK}"
            )
            return replace(plan, steps=[Step(stage, "failed", [why])], skipped=[], behind=why)
    return plan


def _older_input(cache: Cache, plan: Plan, stage: Stage) -> str | None:
    store, slug, recipe = cache.store, plan.slug, plan.recipes[stage.name]
    latest = cache.records.latest(slug, stage.name)
    if not (latest and was_built_elsewhere(store, slug, stage.name)):
        return None
    earlier, overrides = cache.earlier(slug, stage), cache.records.overrides(slug)
    here = cache.assess(slug, stage, recipe, earlier, overrides)
    if here.stored and (here.stored.files, here.stored.details) == (latest.files, latest.details):
        return None  # The later input made no difference to this article.
    for name in (name for name in here.changed if name in recipe.inputs):
        scope = None if name.startswith(FOR_ALL_ARTICLES) else slug
        ours, theirs = (
            first_use(store, stage.name, name, inputs.get(name), scope)
            for inputs in (here.inputs, latest.inputs)
        )
        if 0 < ours < theirs:
            return name
    return None
