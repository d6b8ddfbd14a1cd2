"""doit's reporter: a live display in a terminal, and plain lines anywhere else."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TextIO

from doit.reporter import ZeroReporter

from steps.base.lazy import cached_property
from steps.base.messages import printable

if TYPE_CHECKING:
    from steps.build.last_build import BuildRecorder
    from steps.build.live_display import LiveDisplay
    from steps.build.session import Build
    from steps.build.summary import Summary


class Unfinished(SystemExit):
    """doit takes its exit status from its tasks alone."""


class Reporter(ZeroReporter):  # type: ignore[misc]
    def __init__(self, as_json: bool = False) -> None:
        self.build: Build | None = None
        self.recorder: BuildRecorder | None = None
        self.finish: Callable[[], bool] = lambda: True  # Work that comes after doit's tasks.
        self.selected = 0
        self.as_json = as_json
        self._live: LiveDisplay | None = None

    @property
    def _log(self) -> TextIO:
        return sys.stderr if self.as_json else sys.stdout

    def say(self, text: str) -> None:
        text = printable(text)
        if self._live:
            self._live.say(text)
        else:
            self._log.write(text + "\n")
            self._log.flush()

    def initialize(self, tasks: Any, selected_tasks: Any) -> None:
        if self.build and self.build.plans and self._log.isatty():
            from steps.build.live_display import LiveDisplay

            self._live = LiveDisplay(self.build, self._log)

    def execute_task(self, task: Any) -> None:
        if not task.subtask_of or (self.build and self.build.purchases.stopping.is_set()):
            return
        if self._live:
            self._live.started(task.name)
        else:
            self.say(f".  {task.name}")

    def add_success(self, task: Any) -> None:
        if self._live and task.subtask_of:
            self._live.finished(task.name)

    def add_failure(self, task: Any, fail: Any) -> None:
        self.add_success(task)

    def complete_run(self) -> None:
        try:
            is_finished = self.finish()
        finally:
            self._report()
        if not is_finished:
            raise Unfinished(1)

    def _report(self) -> None:
        if self._live:
            self._live.close()
            self._live = None
        if self.build and (self.build.plans or self.build.restored):
            if self.recorder:
                self.recorder.end(self.summary, self.build.purchases.stopping.is_set())
            self.say("\n" + "\n".join(self.summary.lines()))
        else:
            if self.recorder:
                self.recorder.never_began("finished")
            self.say(f"Nothing to do: {self.selected:,} up to date.")

    @cached_property
    def summary(self) -> "Summary":
        from steps.build.summary import Summary

        build = self.build
        return Summary.of(build, self.selected) if build else Summary(self.selected)
