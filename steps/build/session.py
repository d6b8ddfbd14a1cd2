"""One run: what it will do, what it may spend, and how it ended."""

import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial

import click

from steps.base.calls import Buy, Call, T
from steps.base.error_messages import EXPECTED, explain
from steps.base.errors import DamagedStore, InputError, PseoError, RemoteError
from steps.base.messages import count
from steps.base.money import micro
from steps.base.remedies import Remedy
from steps.base.slow_work import counted
from steps.build import locking
from steps.build.freshness import Freshness
from steps.build.older_checkout import unless_behind
from steps.build.planning import (
    Pricing,
    describe_revisions,
    describe_rewrites,
    describe_skipped,
    open_cache,
    recipes,
    require_plan,
)
from steps.build.renaming import move, renamed
from steps.build.request import BuildRequest
from steps.build.stamped_restore import restore_by_stamp
from steps.engine.executor import Executor, Failure
from steps.engine.plan import Plan, plan_article
from steps.engine.spending.budget import Budget
from steps.engine.spending.purchases import Purchases
from steps.engine.stage import Recipe, Stage
from steps.engine.store.costs import last_entry
from steps.engine.store.ledger import Payer
from steps.engine.store.records import Records, StageResult
from steps.engine.store.sharing import current_blobs
from steps.graph import ARTICLE, QUALITY_CHECK
from steps.stages.details import CheckDetails
from steps.sync import leases_of
from steps.workspace import Workspace
from steps.workspace.row import Row
from steps.workspace.store_id import mark_store, require_store

TRIAL_ARTICLES = 10
NOTICES_OF_A_KIND = 10


def open_purchases(workspace: Workspace) -> Purchases:
    limits = workspace.settings.budget
    budget = Budget(micro(limits.run_usd), micro(limits.article_usd), limits.search_units)
    store, seconds = workspace.store, workspace.settings.build.retry_seconds
    mark = partial(mark_store, workspace.root, store)
    purchases = Purchases(store, budget, seconds, mark, leases_of(workspace))
    purchases.ledger.settle_spooled()
    return purchases


@contextmanager
def buyer(workspace: Workspace) -> Iterator[Callable[[str, str], Buy]]:
    """Buy outside a build, with a build's store, ledger, lock and budget."""
    records = Records(workspace.store)

    def buy_for(slug: str, stage: str) -> Buy:
        take = records.overrides(slug).takes.get(stage, 0)

        def buy(call: Call[T], /) -> T:
            try:
                return purchases.buy(call, Payer(slug, stage, take=take))
            finally:
                purchases.budget.release(slug)

        return buy

    with locking.locked(workspace):
        purchases = open_purchases(workspace)
        yield buy_for


class Build:
    def __init__(
        self, workspace: Workspace, freshness: Freshness, say: Callable[[str], None] | None = None
    ) -> None:
        """With no `say`, notices about edits wait for a build that someone is watching."""
        self.workspace = workspace
        self.say = say or (lambda text: None)
        self.plans: dict[str, Plan] = {}
        notify = (lambda slug, message: self.say(f"{slug}: {message}")) if say else None
        self.cache = open_cache(workspace, notify)
        self.purchases = open_purchases(workspace)
        self.executor = Executor(
            self.cache,
            self.purchases,
            self.plans,
            workspace.settings.build.stage_seconds,
            on_article_end=self.article_ended,
        )
        self.last_entry = last_entry(workspace.store)
        self.ended: list[str] = []
        self.restored: dict[str, str] = {}  # By slug, where that was all: the last stage asked for.
        self.on_article_end: Callable[[str], None] = lambda slug: None
        self.unexamined = 0  # Articles beyond --limit.
        self._freshness, self._may_go_back = freshness, False
        self._signatures: dict[str, str] = {}

    def prepare(
        self,
        rows: Collection[Row],
        stages: Mapping[str, Collection[str]],
        order: BuildRequest,
        jobs: int,
    ) -> None:
        """Adopt edits and plan. Needs the workspace lock."""
        root, store, self._may_go_back = self.workspace.root, self.workspace.store, order.go_back
        (mark_store if self.last_entry else require_store)(root, store)
        self.cache.records.close_abandoned()
        self.purchases.ledger.close_abandoned()
        self._collect_batches()
        for old, new in renamed(self.workspace, self.cache, rows):
            move(self.cache, old, new)
            self.say(f"{new}: moved here from {old}, with its edits and history")
        pinned, room, pricing = [], order.selection.limit, Pricing(self.cache)
        for row in self._with_files_at_hand(rows, room):
            if room == 0:
                self.unexamined += 1
                continue
            self.cache.targets.sweep(row.slug)
            self.cache.targets.deliver_notices(row.slug)
            is_whole = len(stages[row.slug]) == len(self.cache.graph.stages)
            if is_whole and restore_by_stamp(self.cache, self._freshness, row):
                self.restored[row.slug], room = ARTICLE.name, room and room - 1
                continue
            make = partial(recipes, self.workspace, self.cache, row, stages[row.slug])
            made = self._freshness.watching(make)
            plan = pricing.exact(self._plan(row, made))
            if not plan.problem:
                self.workspace.built_cells.remember(row)
            if plan.behind:
                stage = plan.steps[0].stage.name
                self.executor.failures[row.slug] = Failure(stage, "pending", plan.behind)
            if plan.skipped:
                pinned.append(plan)
            if plan.steps:
                self.plans[row.slug] = plan
            elif plan.restored:
                self.restored[row.slug] = list(made)[-1]
            if room and (plan.has_work or plan.restored):
                room -= 1
        require_plan(self.plans.values(), order.plan)
        self._refuse_if_nothing_can_run()
        self._settle_rewrites(order)
        for line in describe_revisions(store, (p for p in self.plans.values() if not p.problem)):
            self.say(line)
        for plan in pinned[:NOTICES_OF_A_KIND]:
            self.say(f"{plan.slug}: {describe_skipped(plan)}")
        if pinned[NOTICES_OF_A_KIND:]:
            self.say(f"Also skipping {count(len(pinned) - NOTICES_OF_A_KIND, 'pinned article')}.")
        self._load_local_models()
        budget = self.purchases.budget
        budget.workers = jobs
        budget.expected = {slug: plan.estimate.high_micro_usd for slug, plan in self.plans.items()}
        if order.batch_since is not None:
            self.last_entry = self.purchases.deferred.since = order.batch_since
            budget.expected = {slug: cost // 2 for slug, cost in budget.expected.items()}
            for charge in self.purchases.ledger.charges_since(order.batch_since):
                budget.carry_over(*charge)
        if not order.duplicates:
            self.executor.on_result = self._watch_for_duplicates
        self.executor.running = True

    def _with_files_at_hand(self, rows: Collection[Row], limit: int | None) -> Iterator[Row]:
        """A clone fetches them for many articles at once, and for few that it will not reach."""
        store, slugs, ahead = self.workspace.store, [row.slug for row in rows], limit or 200
        for number, row in enumerate(counted("Preparing articles", rows)):
            if store.has_remote and number % ahead == 0 and not self.unexamined:
                store.fetch(current_blobs(store, slugs[number : number + ahead]))
            yield row

    def _collect_batches(self) -> None:
        if self.workspace.store.notes("batch"):
            from steps.build.batches import Submissions

            try:
                Submissions(self.workspace, self.purchases).collect()
            except PseoError as error:  # Their articles go on waiting; the others need not.
                self.say(f"The batches could not be checked: {explain(error)}")

    def submit_batches(self) -> None:
        if (queue := self.purchases.deferred.queue) and not self.purchases.stopping.is_set():
            from steps.build.batches import Submissions

            sent = Submissions(self.workspace, self.purchases).submit(queue.values())
            queue.clear()
            self.say(f"Submitted {count(sent, 'call')} to the Batch API.")

    def plan_again(self, slug: str) -> Plan:
        plan = self._plan(self.workspace.row(slug), self.plans[slug].recipes)
        return Pricing(self.cache).exact(plan)

    def _plan(self, row: Row, made: Mapping[str, Recipe]) -> Plan:
        """Also restores recorded files, and stamps an article that then needs nothing. The stamp
        is taken before the files are checked, so it can never hide an edit."""
        while True:
            stamp = self._freshness.stamp(row, made)
            with self.workspace.store.transaction():
                self.cache.adopt_edits(row.slug)
                plan = plan_article(self.cache, row.slug, made)
                if not self._may_go_back and (plan := unless_behind(self.cache, plan)).behind:
                    with suppress(DamagedStore, RemoteError, OSError):
                        if not self.cache.restore(row.slug, made):
                            continue
                    return plan
                if plan.steps and plan.steps[0].recorded:
                    # After one of these, the stage's task mends the fault or says what it is.
                    with suppress(DamagedStore, RemoteError, OSError):
                        if not (files := self.cache.restore(row.slug, settled := plan.settled)):
                            continue
                        stamp = self._freshness.stamp(row, made)
                        if self.cache.targets.holds(row.slug, files):
                            plan.steps = [s for s in plan.steps if s.stage.name not in settled]
                            plan.restored = True
                if not plan.steps and len(made) == len(self.cache.graph.stages):
                    self._freshness.save(row.slug, stamp)
                return plan

    def article_ended(self, slug: str) -> None:
        self.ended.append(slug)
        self.on_article_end(slug)
        if slug not in self.executor.failures:
            with suppress(*EXPECTED):  # Without a stamp, the next build merely looks again.
                self._plan(self.workspace.row(slug), self.plans[slug].recipes)

    def _refuse_if_nothing_can_run(self) -> None:
        blocked = [
            plan.problem
            for plan in self.plans.values()
            if plan.problem and next(step for step in plan.steps if not step.replays).buys
        ]
        if blocked and len(blocked) == len(self.plans):
            raise InputError("\n".join(list(dict.fromkeys(blocked))[:NOTICES_OF_A_KIND]))

    def _settle_rewrites(self, order: BuildRequest) -> None:
        rewrites = [p for p in self.plans.values() if p.rewrite_reasons and not p.problem]
        if not rewrites:
            return
        self.say(describe_rewrites(rewrites))
        unasked = {plan.slug for plan in rewrites if not plan.asked_for}
        limit = self.workspace.settings.budget.rewrites
        if len(unasked) <= limit or order.rewrite:
            return
        question = f"That is more than budget.rewrites ({limit}). Rewrite them?"
        try:
            agreed = order.ask and sys.stdin.isatty() and click.confirm(question, err=True)
        except click.Abort:
            raise KeyboardInterrupt from None
        if not agreed:
            self.executor.waiting_rewrites = unasked

    def _load_local_models(self) -> None:
        """A download shows its own progress bar, so it comes before the build's."""
        for slug, plan in self.plans.items():
            if not plan.problem and slug not in self.executor.waiting_rewrites:
                for step in plan.steps:
                    if step.buys and step.action == "run":
                        plan.recipes[step.stage.name].prepare()

    def _watch_for_duplicates(self, slug: str, stage: Stage, result: StageResult) -> None:
        from steps.content.near_duplicates import near_duplicates

        if stage.name != QUALITY_CHECK.name or len(self._signatures) >= TRIAL_ARTICLES:
            return
        if self.plans[slug].revising:
            return
        if checked := CheckDetails.of(result):
            self._signatures[slug] = checked.signature
        if len(self._signatures) == TRIAL_ARTICLES:
            alike = {name for *pair, _ in near_duplicates(dict(self._signatures)) for name in pair}
            if len(alike) >= 0.8 * TRIAL_ARTICLES:
                self.purchases.budget.close(
                    f"Paused: {len(alike)} of the first {TRIAL_ARTICLES} articles are "
                    "near-duplicates. Give each row its own data or sources. "
                    + Remedy.ALLOW_DUPLICATES
                )
