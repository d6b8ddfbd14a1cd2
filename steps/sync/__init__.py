"""Sharing a store between machines. Nothing else here is imported unless there is a remote."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from steps.engine.spending.leases import Leases
from steps.workspace import Workspace

if TYPE_CHECKING:
    from steps.sync.exchange import SharedStore


def shared_store(workspace: Workspace) -> "SharedStore | None":
    if not workspace.settings.remote.url:
        return None
    from steps.sync.exchange import SharedStore

    if not isinstance(workspace.leases, SharedStore):
        workspace.leases = SharedStore(workspace)
    return workspace.leases


def leases_of(workspace: Workspace) -> Leases:
    return shared_store(workspace) or workspace.leases


@contextmanager
def synced(workspace: Workspace, has_lock: bool = False) -> Iterator[None]:
    """Work on the team's latest, and pass on what changes, as far as the remote allows."""
    if not (shared := shared_store(workspace)):
        yield
        return
    shared.has_workspace_lock = has_lock
    try:
        shared.sync_or_warn()
        yield
    finally:
        shared.has_workspace_lock = False
        shared.send_or_warn()
