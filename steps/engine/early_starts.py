"""Starts a stage beside an earlier one whose files it does not need: the cover beside the draft.

doit could run the two side by side, but it would also start the later stage for an article whose
earlier one is refused by the budget, waits for a batch, or has a service that is down.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Generic, TypeVar

from steps.engine.plan import Plan
from steps.engine.stage import Stage

Ending = TypeVar("Ending")


class EarlyStarts(Generic[Ending]):
    def __init__(self, build: Callable[[str, Stage], Ending]) -> None:
        self._build = build
        self._lock = threading.Lock()
        self._started: dict[str, dict[str, Future[Ending]]] = {}  # By slug and stage.
        self._failing: set[str] = set()  # The stages whose latest run, for any article, failed.

    def start_beside(self, plan: Plan, sending: Stage) -> None:
        """Called as a stage sends a request, so the budget has taken the article on."""
        with self._lock:
            if sending.name in self._failing:
                return
            for step in plan.steps:
                name = step.stage.name
                if step.buys and plan.recipes[name].starts_beside == sending.name:
                    started = self._started.setdefault(plan.slug, {})
                    if name not in started:
                        pool = ThreadPoolExecutor(1)
                        started[name] = pool.submit(self._build, plan.slug, step.stage)
                        pool.shutdown(wait=False)

    def has_started(self, slug: str, stage: Stage) -> bool:
        return stage.name in self._started.get(slug, ())

    def ending(self, slug: str, stage: Stage) -> Ending | None:
        """Waits for the stage, if it was started early."""
        with self._lock:
            future = self._started.get(slug, {}).pop(stage.name, None)
        return future.result() if future else None

    def note_end(self, slug: str, stage: Stage, failed: bool) -> None:
        """After a failure, nothing starts beside this stage until it has succeeded again."""
        with self._lock:
            (self._failing.add if failed else self._failing.discard)(stage.name)
            unclaimed = list(self._started.get(slug, {}).values()) if failed else []
        wait(unclaimed)  # Their own tasks may never run, and what they buy must be saved.
