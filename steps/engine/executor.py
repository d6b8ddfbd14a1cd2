"""Brings one stage of one article up to date. doit decides when."""

import sqlite3
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from steps.base.error_messages import EXPECTED, explain, is_disk_full
from steps.base.errors import (
    ContentFailure,
    DamagedStore,
    LeasedElsewhere,
    Postponed,
    RejectedReply,
    RemoteUnreachable,
    WaitingForBatch,
)
from steps.base.files import fingerprint, without_conflicts
from steps.base.secrets import mask
from steps.engine.assess import Assessment
from steps.engine.cache import Cache
from steps.engine.dry_run import dry_run
from steps.engine.early_starts import EarlyStarts
from steps.engine.plan import Plan
from steps.engine.runner import Attempt, StageRunner
from steps.engine.spending.purchases import Purchases
from steps.engine.stage import Stage
from steps.engine.store.progress import Status
from steps.engine.store.records import Overrides, StageResult


class Failure(NamedTuple):
    stage: str
    status: Status
    message: str


@dataclass
class Executor:
    cache: Cache
    purchases: Purchases
    plans: Mapping[str, Plan]
    stage_seconds: float
    running: bool = False  # False while doit only lists, explains, cleans or forgets.
    waiting_rewrites: set[str] = field(default_factory=set)
    on_result: Callable[[str, Stage, StageResult], None] = lambda slug, stage, result: None
    on_article_end: Callable[[str], None] = lambda slug: None
    before_stage: Callable[[str], None] = lambda slug: None
    # Articles that another machine has, or that need a remote which does not answer.
    set_aside: dict[str, Failure] = field(default_factory=dict)
    failures: dict[str, Failure] = field(default_factory=dict)
    waiting_for_batch: set[str] = field(default_factory=set)
    _ended: dict[str, set[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._early = EarlyStarts(self._build_or_give_up)

    def assess(
        self, slug: str, stage: Stage
    ) -> tuple[Assessment, dict[str, StageResult], Overrides]:
        earlier, overrides = self.cache.earlier(slug, stage), self.cache.records.overrides(slug)
        recipe, waits = self.plans[slug].recipes[stage.name], slug in self.waiting_rewrites
        return self.cache.assess(slug, stage, recipe, earlier, overrides, waits), earlier, overrides

    def is_current(self, slug: str, stage: Stage) -> bool:
        if self._early.has_started(slug, stage):
            return False  # Its task waits for it, and reports it.
        if slug in self.set_aside:
            return True
        assessment, _, _ = self.assess(slug, stage)
        return self.cache.in_place(slug, assessment) and assessment.record.status == "completed"

    def end(self, slug: str, stage: Stage) -> None:
        """The stage ran, was up to date, or never will run. Called from doit's main thread."""
        ended, tasks = self._ended.setdefault(slug, set()), self.plans[slug].tasks
        ended.add(stage.name)
        if stage.name in tasks and ended.issuperset(tasks):
            self.purchases.budget.release(slug)
            self.on_article_end(slug)

    def build(self, slug: str, stage: Stage) -> Failure | None:
        failure = self._early.ending(slug, stage) or self._build_or_give_up(slug, stage)
        self._early.note_end(slug, stage, bool(failure) or slug in self.set_aside)
        return failure

    def _build_or_give_up(self, slug: str, stage: Stage) -> Failure | None:
        try:
            self.purchases.raise_if_stopping()
            self.before_stage(slug)
            failure = None if slug in self.set_aside else self._build(slug, stage)
        except (LeasedElsewhere, RemoteUnreachable) as error:
            self.set_aside[slug] = Failure(stage.name, "pending", explain(error))
            failure = None
        except Exception as error:
            failure = self._give_up(slug, stage, error)
        if failure and (failure.status == "failed" or slug not in self.failures):
            self.failures[slug] = failure
            if failure.status == "failed":
                self.waiting_for_batch.discard(slug)
        return failure

    def build_in_order(self, slug: str) -> Failure | None:
        """The article's stages one after another, for a caller that needs no scheduler."""
        self._ended.pop(slug, None)
        for name in self.plans[slug].tasks:
            stage = self.cache.graph.by_name[name]
            if failure := self.build(slug, stage) or self.set_aside.get(slug):
                return failure
            self.end(slug, stage)
        return None

    def _give_up(self, slug: str, stage: Stage, error: Exception) -> Failure:
        if isinstance(error, EXPECTED):
            message = explain(error)
        else:
            message = f"This is a bug in pseo.\n{mask(traceback.format_exc())}"
        unsaved = is_disk_full(error) or isinstance(error, sqlite3.DatabaseError)
        if unsaved:
            self.purchases.stop()
        if isinstance(error, WaitingForBatch):
            self.waiting_for_batch.add(slug)
        waits = isinstance(error, Postponed) or unsaved
        failure = Failure(stage.name, "pending" if waits else "failed", message)
        try:
            if not self.purchases.stopping.is_set() or self._is_running(slug, stage):
                self.cache.mark(slug, stage, status=failure.status, message=message)
                self.cache.refill(slug, stage)
            if not waits:
                self.cache.withdraw_after(slug, stage)
        except EXPECTED as second:
            return Failure(stage.name, "pending", explain(second))
        return failure

    def _is_running(self, slug: str, stage: Stage) -> bool:
        return self.cache.records.record(slug, stage.name).status == "running"

    def _build(self, slug: str, stage: Stage) -> Failure | None:
        while True:  # Goes round again when a person saves an edit in the meantime.
            for other in self.cache.graph.stages:
                if other is stage or {*other.editable} & {*stage.held_by}:
                    self.cache.targets.adopt_edits(slug, other)
            assessment, earlier, overrides = self.assess(slug, stage)
            if assessment.stored and self.cache.in_place(slug, assessment):
                result = assessment.stored
                if result.failure:
                    self.cache.withdraw_after(slug, stage)
                break
            result, pin = assessment.stored or StageResult({}, {}), False
            if assessment.stored and not self._is_readable(slug, assessment, earlier):
                continue
            if not assessment.stored:
                result, pin = self._produce(slug, assessment, earlier, overrides)
            if self.cache.place(slug, assessment, result, overrides, pin):
                break
        if result.failure:
            return Failure(stage.name, "failed", result.failure)
        if assessment.buys:
            self.on_result(slug, stage, result)
        return None

    def _is_readable(
        self, slug: str, assessment: Assessment, earlier: dict[str, StageResult]
    ) -> bool:
        """A stored result with a damaged file is dropped, if making it again is free."""
        stage, records = assessment.stage, self.cache.records
        try:
            for blob in assessment.stored.files.values() if assessment.stored else ():
                records.store.blob(blob)
        except DamagedStore as damage:
            # The same bytes, made again from the stored replies, take the damaged ones' place.
            again = dry_run(
                records, slug, assessment, self.plans[slug].recipes[stage.name], earlier
            )
            if again and damage.blob in again.files.values():
                return False
            if not again or stage.take or self.cache.graph.leads_to_spending(stage):
                raise
            records.drop_result(slug, stage.name, assessment.key)
            return False
        return True

    def _produce(
        self,
        slug: str,
        assessment: Assessment,
        earlier: dict[str, StageResult],
        overrides: Overrides,
    ) -> tuple[StageResult, bool]:
        stage, plan, records = assessment.stage, self.plans[slug], self.cache.records
        # Nothing is bought for an article that is known to be unable to finish.
        if plan.problem and (
            assessment.buys or any(s.problem for s in plan.steps if s.stage is stage)
        ):
            raise Postponed(plan.problem)
        for name, blob in assessment.pins.items():
            without_conflicts(records.store.blob(blob).decode("latin-1"), f"cache/{slug}/{name}")
        recipe = plan.recipes[stage.name]
        recording = partial(self._recording, slug, assessment)
        on_send = partial(self._early.start_beside, plan, stage)
        runner = StageRunner(self.cache, self.purchases, self.stage_seconds, on_send)
        try:
            return runner.run(slug, assessment, recipe, earlier, overrides, recording)
        except (ContentFailure, RejectedReply) as error:
            if assessment.decision:  # The text it was about must stay the stage's latest result.
                raise
            limits = fingerprint(recipe.limits)
            result = StageResult(assessment.inputs, {}, failure=explain(error), limits=limits)
            records.save_result(slug, stage.name, assessment.key, result)
            return result, False

    @contextmanager
    def _recording(self, slug: str, assessment: Assessment) -> Iterator[Attempt]:
        stage, records = assessment.stage, self.cache.records
        with records.store.transaction():
            number = records.begin_attempt(slug, stage.name)
            records.update(slug, stage.name, status="running", message="")
        attempt = Attempt(number)
        try:
            if assessment.buys:
                self.cache.write_result_file(slug, stage)
            yield attempt
        except Exception as error:
            ending = "postponed" if isinstance(error, Postponed) else "failed"
            records.end_attempt(number, ending, explain(error))
            if isinstance(error, RemoteUnreachable):
                self.cache.mark(slug, stage, status="pending")
            raise
        records.end_attempt(number, "failed" if attempt.failed else "completed")
