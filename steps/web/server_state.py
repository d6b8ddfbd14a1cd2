"""What the server keeps between requests."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

from fastapi import Depends, Request

from steps.base.files import fingerprint
from steps.base.lazy import cached_property
from steps.build import last_build, locking
from steps.build.background import Builds
from steps.build.deferred_rebuild import EditFollower
from steps.content.model import BankPage
from steps.editorial.editing import Conflict
from steps.engine.stamps import describe_file
from steps.engine.store import progress
from steps.engine.store.status_marks import posts_mark
from steps.publishing.deferred_approval import LaterApprovals
from steps.reports.overview import Overview
from steps.reports.remembered_statuses import RememberedStatuses
from steps.settings import FILE as SETTINGS
from steps.settings.publish import live_name
from steps.sync.background_sync import BackgroundSync
from steps.web.rendering import home_of
from steps.workspace import Workspace, keywords
from steps.workspace.prompts import Prompts
from steps.workspace.row import Row

T = TypeVar("T")
LOCK_WAIT_SECONDS = 3


class ServerState:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.builds = Builds(root)
        self.approvals = LaterApprovals(root)
        self.edits = EditFollower(root)
        self.statuses = RememberedStatuses()
        self.remote = BackgroundSync(root)
        self._watcher = Workspace(root).store  # Never writes, so it notices every write.
        self._started = time.time()  # The watcher of another server counts from the same number.
        self._remembered: dict[str, tuple[object, Any]] = {}

    def close(self) -> None:
        self.builds.close()
        self.remote.close()
        self._watcher.close()

    def remember(self, name: str, key: object, make: Callable[[], T]) -> T:
        known = self._remembered.get(name)
        if not known or known[0] != key:
            known = self._remembered[name] = key, make()
        return cast(T, known[1])

    @property
    def revision(self) -> str:
        """Differs whenever a page might, short of an edit in cache/ that nothing has adopted."""
        names = keywords.FILE, SETTINGS, last_build.FILE
        paths = [*(self.root / name for name in names), *self.root.glob("prompts/**/*.md")]
        files = [self._started, self.remote.problem, *map(describe_file, paths)]
        written = progress.revision(self._watcher)
        approving = list(self.approvals.waiting)
        return fingerprint([written, files, approving, self.builds.state, self.builds.log()])


class RequestWorkspace(Workspace):
    """The workspace as one request sees it. What is slow to read is reused until it changes."""

    def __init__(self, server: ServerState, request: Request) -> None:
        super().__init__(server.root)
        self.server = server
        self.approving = frozenset(server.approvals.waiting.copy())
        self.home = home_of(request)
        self.path = request.url.path.removeprefix(self.home)
        self.revision = server.revision  # Taken first, so that a change meanwhile is not missed.

    @cached_property
    def rows(self) -> list[Row]:
        key = describe_file(self.root / keywords.FILE)
        return self.server.remember("rows", key, lambda: super(RequestWorkspace, self).rows)

    @cached_property
    def bank(self) -> list[BankPage]:
        return self.server.remember(
            "bank", self.bank_digest, lambda: super(RequestWorkspace, self).bank
        )

    @cached_property
    def live_pages(self) -> dict[str, str]:
        minute = time.time() // 60  # A scheduled post goes live without a write.
        key = posts_mark(self.store), live_name(self.settings.publish), minute
        return self.server.remember("live", key, lambda: super(RequestWorkspace, self).live_pages)

    @cached_property
    def prompts(self) -> Prompts:
        return self.server.remember(
            "prompts", self.prompt_files, lambda: super(RequestWorkspace, self).prompts
        )

    def overview(self) -> Overview:
        return Overview(self, self.server.statuses)

    def await_lock(self, action: str) -> None:
        """A release needs the workspace to itself, and a request cannot wait out a long build."""
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        while locking.is_building(self):
            if time.monotonic() > deadline:
                raise Conflict(f"A build or release is running. {action} when it has ended.")
            time.sleep(0.05)


def _open_workspace(request: Request) -> Iterator[RequestWorkspace]:
    workspace = RequestWorkspace(request.app.state.server, request)
    with closing(workspace.store):
        yield workspace
    if request.method != "GET":
        workspace.server.remote.soon()


CurrentWorkspace = Annotated[RequestWorkspace, Depends(_open_workspace)]
