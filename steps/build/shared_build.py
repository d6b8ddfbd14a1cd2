"""A build beside other machines' builds. It does its own share first, and then waits for theirs."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from steps.base.error_messages import explain
from steps.base.errors import LeasedElsewhere, RemoteError, RemoteUnreachable
from steps.base.messages import count, some
from steps.base.remedies import Remedy
from steps.build.session import Build
from steps.engine.executor import Failure
from steps.engine.plan import Plan
from steps.engine.store.sharing import current_blobs, standing_of
from steps.sync.exchange import SharedStore

CHANGED = f"Another machine has changed it since it was planned. {Remedy.BUILD}"


class SharedBuild:
    def __init__(self, build: Build, shared: SharedStore) -> None:
        self._build, self._shared, self._executor = build, shared, build.executor
        self._store = build.workspace.store
        self._planned_at = {slug: standing_of(self._store, slug) for slug in build.plans}
        self._starting = {slug: threading.Lock() for slug in build.plans}
        self._begun: dict[str, ExitStack] = {}  # With its lease, if it buys.
        self._in_batches = ExitStack()
        self._executor.before_stage = self._begin
        self._executor.on_article_end = self._end

    def _buys(self, plan: Plan) -> bool:
        waits = plan.problem or plan.slug in self._executor.waiting_rewrites
        return any(step.buys for step in plan.steps) and not waits

    def _begin(self, slug: str) -> None:
        with self._starting[slug], ExitStack() as held:
            if slug in self._begun:
                return
            self._shared.refuse_if_held_elsewhere(slug)
            self._require_unchanged(slug)
            if self._buys(self._build.plans[slug]):
                held.enter_context(self._shared.holding(slug))
                self._require_unchanged(slug)
            self._begun[slug] = held.pop_all()

    def _require_unchanged(self, slug: str) -> None:
        if standing_of(self._store, slug) != self._planned_at[slug]:
            raise LeasedElsewhere(CHANGED)

    def _end(self, slug: str) -> None:
        held = self._begun.pop(slug, ExitStack())
        if slug in self._executor.waiting_for_batch:  # Until its calls are submitted.
            self._in_batches.enter_context(held.pop_all())
        with held:
            if slug not in self._executor.set_aside:
                self._build.article_ended(slug)

    def finish(self) -> None:
        """Fetches the articles that others have built, and builds those that they have left."""
        build, waiting = self._build, self._executor.set_aside
        answered, announced, problem = time.monotonic(), False, ""
        while True:
            with self._in_batches:
                build.submit_batches()
            if not waiting or build.purchases.stopping.is_set():
                break
            try:
                self._shared.sync_and_learn_the_time()
                answered, problem = time.monotonic(), ""
            except RemoteError as error:
                problem, patience = explain(error), self._shared.settings.lease_seconds
                may_return = isinstance(error, RemoteUnreachable) and self._shared.was_reached
                if not may_return or time.monotonic() - answered > patience:
                    problem += f" {Remedy.BUILD_OFFLINE}" * isinstance(error, RemoteUnreachable)
                    break
            else:
                self._take_up([s for s in list(waiting) if not self._shared.holder_of(s)])
                machines = sorted(set(filter(None, map(self._shared.holder_of, waiting))))
                if machines and not announced:
                    announced = True
                    build.say(f"Waiting for {count(len(waiting), 'article')} on {some(machines)}.")
            if waiting:
                build.purchases.stopping.wait(self._shared.poll_seconds)
        for slug, failure in waiting.items():
            self._executor.failures[slug] = failure._replace(message=problem or failure.message)

    def _take_up(self, slugs: list[str]) -> None:
        self._store.fetch(current_blobs(self._store, slugs))
        with ThreadPoolExecutor(self._build.purchases.budget.workers) as pool:
            list(pool.map(self._build_one, [slug for slug in slugs if self._plan_again(slug)]))

    def _plan_again(self, slug: str) -> bool:
        """Whether there is work. It may spend only as the plan that was agreed to would."""
        build, executor = self._build, self._executor
        if build.purchases.stopping.is_set():
            return False
        # Read first, so that a change meanwhile is noticed. Planning must commit by itself.
        self._planned_at[slug] = standing_of(self._store, slug)
        before, plan = build.plans[slug], build.plan_again(slug)
        failure = executor.set_aside.pop(slug)
        is_new_rewrite = plan.rewrite_reasons and not before.rewrite_reasons
        if plan.behind or (self._buys(plan) and (is_new_rewrite or not self._buys(before))):
            executor.failures[slug] = Failure(failure.stage, "pending", plan.behind or CHANGED)
        else:
            build.plans[slug] = plan
        if slug in executor.failures or not plan.steps:
            build.article_ended(slug)
            return False
        return True

    def _build_one(self, slug: str) -> None:
        self._build.say(f".  {slug}")
        if self._executor.build_in_order(slug):
            self._build.purchases.budget.release(slug)
            self._end(slug)
