"""Finds the purchases that a build would make only because its checkout is behind the team's."""

from functools import cache, partial

from steps.base.inputs import PROMPTS, label
from steps.base.remedies import Remedy
from steps.build.session import Build
from steps.engine.executor import Failure
from steps.engine.store.input_history import first_use, was_built_elsewhere

FOR_ALL_ARTICLES = (PROMPTS, "setting ")


def articles_ahead_of_checkout(build: Build) -> dict[str, Failure]:
    """Those that another machine built from an input which came after the one that is here."""
    store, found = build.workspace.store, dict[str, Failure]()
    used = cache(partial(first_use, store))
    for slug, plan in build.plans.items():
        if plan.asked_for or not (plan.finished_before and any(s.buys for s in plan.steps)):
            continue
        for stage in (step.stage for step in plan.steps):
            latest = build.cache.records.latest(slug, stage.name)
            if not (latest and stage.take and was_built_elsewhere(store, slug, stage.name)):
                continue
            here = build.executor.assess(slug, stage)[0]
            for name in (n for n in here.changed if n in plan.recipes[stage.name].inputs):
                scope = None if name.startswith(FOR_ALL_ARTICLES) else slug
                ours, theirs = (
                    used(stage.name, name, inputs.get(name), scope)
                    for inputs in (here.inputs, latest.inputs)
                )
                if 0 < ours < theirs:
                    message = (
                        f"Another machine built it from a later version of {label(name)} than "
                        f"this checkout has. Pull from git. {Remedy.GO_BACK}"
                    )
                    found.setdefault(slug, Failure(stage.name, "pending", message))
    return found
