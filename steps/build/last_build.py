"""How far the running build is, or how the last one ended, for other processes to show."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from steps.base.files import write_atomically
from steps.build import locking
from steps.engine.store import now
from steps.workspace import Workspace

if TYPE_CHECKING:
    from steps.build.session import Build
    from steps.build.summary import Summary

FILE = ".pseo/last-build.json"
VERSION = 1  # A file of another version is ignored, and the next build replaces it.
LISTED = 5
# "interrupted": its process ended without a word. "refused": it bought nothing, for `message`.
Outcome = Literal["running", "finished", "stopped", "interrupted", "refused"]


@dataclass(frozen=True)
class LastBuild:
    id: str
    started: str
    outcome: Outcome = "running"
    total: int = 0  # The articles that it set out to work on.
    ended: int = 0
    last_entry: int = 0  # The ledger's, before it began.
    built: int = 0
    failed: int = 0
    waiting_rewrites: int = 0
    proposed: int = 0  # The articles for which it left a proposal.
    unrevised: list[str] = field(default_factory=list)  # A few for whose note it made no edit.
    cost: str = ""
    message: str = ""
    until: str = ""  # The stage after which it was asked to stop, if it was.
    # The commonest causes of unfinished work: status, message, how many, and a few slugs.
    causes: list[tuple[str, str, int, list[str]]] = field(default_factory=list)

    @property
    def left(self) -> int:
        """How many articles the next build would go on with."""
        return self.total - self.built - self.failed

    @property
    def is_unfinished(self) -> bool:
        ended_early = self.outcome in ("stopped", "interrupted", "refused")
        return ended_early or (self.outcome == "finished" and self.left + self.waiting_rewrites > 0)


def last_build(workspace: Workspace) -> LastBuild | None:
    running = locking.running_build_id(workspace)  # First, since a build writes before it ends.
    try:
        fields = json.loads((workspace.root / FILE).read_bytes())
        found = LastBuild(**fields) if fields.pop("version") == VERSION else None
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        return None
    if found and found.outcome == "running" and found.id != running:
        return replace(found, outcome="interrupted")
    return found


class BuildRecorder:
    """Use it with the workspace's lock held."""

    def __init__(self, workspace: Workspace, build_id: str, until: str | None) -> None:
        self._path = workspace.root / FILE
        self._record = LastBuild(build_id, now(), until=until or "")
        self._working: set[str] = set()

    def _save(self, record: LastBuild) -> None:
        self._record = record
        with suppress(OSError):  # A full disk must not keep a build from ending well.
            write_atomically(self._path, json.dumps({"version": VERSION, **vars(record)}).encode())

    def never_began(self, outcome: Outcome, message: str = "") -> None:
        self._save(replace(self._record, outcome=outcome, message=message))

    def begin(self, build: "Build") -> None:
        def count(slug: str) -> None:
            if slug in self._working:
                failure, record = build.executor.failures.get(slug), self._record
                built = record.built + (not failure)
                failed = record.failed + bool(failure and failure.status == "failed")
                self._save(replace(record, ended=record.ended + 1, built=built, failed=failed))

        self._working = {slug for slug, plan in build.plans.items() if plan.has_work}
        self._working -= build.executor.waiting_rewrites
        done, entry = len(build.restored), build.last_entry
        total = len(self._working) + done
        self._save(replace(self._record, total=total, ended=done, built=done, last_entry=entry))
        build.on_article_end = count

    def end(self, summary: "Summary", stopped: bool) -> None:
        causes = defaultdict[tuple[str, str], list[str]](list)
        for slug, failure in summary.failures.items():
            if slug in self._working:
                causes[failure.status, failure.message].append(slug)
        commonest = sorted(causes.items(), key=lambda cause: -len(cause[1]))[:LISTED]
        self._save(
            replace(
                self._record,
                outcome="stopped" if stopped else "finished",
                waiting_rewrites=len(summary.waiting_rewrites),
                proposed=len(summary.proposed),
                unrevised=summary.unrevised[:LISTED],
                cost=summary.spent.in_words,
                causes=[(*cause, len(slugs), slugs[:LISTED]) for cause, slugs in commonest],
            )
        )
