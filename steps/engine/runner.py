"""The one place where a stage's action runs: for doit, a rebuild before a release, or a refresh."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from steps.base.cpu_lock import computing
from steps.base.errors import ContentFailure, RejectedReply, TemporaryError
from steps.base.files import fingerprint
from steps.engine.assess import Assessment
from steps.engine.cache import Cache
from steps.engine.run import Run
from steps.engine.spending.purchases import Purchases
from steps.engine.stage import Outcome, Recipe, Stage
from steps.engine.store.ledger import Payer
from steps.engine.store.records import Overrides, StageResult

ATTEMPTS = 3


@dataclass
class Attempt:
    number: int | None = None  # In the store, if it is recorded there.
    failed: bool = False


@dataclass(frozen=True)
class StageRunner:
    cache: Cache
    purchases: Purchases
    stage_seconds: float
    on_send: Callable[[], None] = lambda: None  # Called as each request leaves.

    def run(
        self,
        slug: str,
        assessment: Assessment,
        recipe: Recipe,
        earlier: Mapping[str, StageResult],
        overrides: Overrides,
        recording: Callable[[], AbstractContextManager[Attempt]] = lambda: nullcontext(Attempt()),
    ) -> tuple[StageResult, bool]:
        """Stores the result, and puts nothing in cache/. Also says whether to pin its files."""
        run, outcome = self.act(slug, assessment, recipe, earlier, overrides, recording)
        records = self.cache.records
        with records.store.transaction():
            result = run.result_of(outcome, fingerprint(recipe.limits))
            if not (assessment.decision or outcome.pin):  # Those are saved as they are placed.
                records.save_result(slug, assessment.stage.name, assessment.key, result)
        return result, outcome.pin

    def act(
        self,
        slug: str,
        assessment: Assessment,
        recipe: Recipe,
        earlier: Mapping[str, StageResult],
        overrides: Overrides,
        recording: Callable[[], AbstractContextManager[Attempt]] = lambda: nullcontext(Attempt()),
    ) -> tuple[Run, Outcome]:
        """Only the replies are stored."""
        stage, records = assessment.stage, self.cache.records
        take = overrides.takes.get(stage.take or "", 0)
        for retry in self.purchases.retrying(ATTEMPTS, TemporaryError, RejectedReply):
            with retry, recording() as attempt:
                payer = Payer(slug, stage.name, attempt.number, take)
                seconds, on_send = self.stage_seconds, self.on_send
                run = Run(records, self.purchases, payer, assessment, earlier, seconds, on_send)
                with nullcontext() if stage.take else computing:
                    outcome = recipe.action(run)
                _check_files(stage, outcome)
                attempt.failed = bool(outcome.failure)
        return run, outcome

    def run_aside(
        self,
        slug: str,
        stage: Stage,
        recipe: Recipe,
        earlier: Mapping[str, StageResult],
        overrides: Overrides,
    ) -> StageResult:
        """Leaves the article as it is. A build that later has the same inputs finds the result."""
        recipe.check()
        assessment = self.cache.assess(slug, stage, recipe, earlier, overrides)
        return self.run(slug, assessment, recipe, earlier, overrides)[0]


def _check_files(stage: Stage, outcome: Outcome) -> None:
    missing = {name for name in stage.writes if not name.endswith("/")} - outcome.files.keys()
    foreign = {name for name in outcome.files if not stage.owns(name) or ".." in name.split("/")}
    if (missing and (outcome.files or not outcome.continues)) or foreign:
        raise ContentFailure(f"{stage.name} gave the wrong files: {', '.join(missing | foreign)}")
