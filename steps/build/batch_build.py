"""`pseo build --batch`: build as far as possible, submit what is ready, wait, and go again."""

import time
from collections.abc import Callable
from dataclasses import replace

from steps.base.errors import InputError, ServiceUnavailable, TemporaryError
from steps.base.messages import count
from steps.build import locking
from steps.build.batches import Collected, Submissions
from steps.build.doit_loader import run_doit
from steps.build.progress import Reporter
from steps.build.request import BuildRequest
from steps.build.selection import Selection
from steps.build.session import open_purchases
from steps.engine.store.calls import entry_before_batches
from steps.settings.text import Purpose
from steps.workspace import Workspace

PURPOSES: tuple[Purpose, ...] = ("write", "review", "repair")
FRUITLESS_ROUNDS = 3


def build_in_batches(
    workspace: Workspace, request: BuildRequest, wait: bool
) -> tuple[int, Reporter]:
    """Ends as its last round did, except that work which waits for a batch is no failure."""
    if all(workspace.settings.text.for_call(purpose).provider != "openai" for purpose in PURPOSES):
        raise InputError('--batch uses OpenAI\'s Batch API, so it needs `provider = "openai"`.')
    # What is still out from an earlier process belongs to this run, and to its budget.
    since = entry_before_batches(workspace.store)
    request, fruitless = replace(request, batch_since=since), 0
    while True:
        status, reporter = run_doit(request)
        build, say = reporter.build, reporter.say
        if (
            build is None
            or not build.executor.waiting_for_batch
            or build.purchases.stopping.is_set()
        ):
            return status, reporter
        if not wait:
            others = build.executor.failures.keys() - build.executor.waiting_for_batch
            return int(bool(others or build.executor.waiting_rewrites)), reporter
        # The first round decides which articles the run is about, and whether to rewrite.
        if request.ask:
            consent = not build.executor.waiting_rewrites
            request = replace(
                request, selection=Selection(tuple(build.plans)), rewrite=consent, ask=False
            )
        say("Waiting for the batch. It is safe to stop now and run this command again later.")
        collected = _wait(workspace, say)
        say(f"{count(collected.answered, 'answer')} arrived; {len(collected.errors):,} did not.")
        fruitless = 0 if collected.answered or collected.halved else fruitless + 1
        if fruitless == FRUITLESS_ROUNDS:
            reason = next(iter(collected.errors), "no reason was given")
            raise ServiceUnavailable(
                f"Batches keep failing: {reason}\nNothing was billed for them."
            )


def _wait(workspace: Workspace, say: Callable[[str], None]) -> Collected:
    """Until some batch ends. The lock is free in between, for editors and other builds."""
    while True:
        time.sleep(workspace.settings.build.poll_seconds)
        try:
            with locking.locked(workspace):
                collected = Submissions(workspace, open_purchases(workspace)).collect()
        except TemporaryError as fault:
            say(f"{fault} Still waiting.")
            continue
        if collected.answered or collected.errors or not collected.waiting:
            return collected
