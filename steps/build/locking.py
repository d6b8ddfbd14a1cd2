"""One build at a time in a workspace."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import BaseFileLock, FileLock, Timeout

from steps.sync import synced
from steps.workspace import Workspace

ID_FILE = ".pseo/build.id"


def _lock(workspace: Workspace) -> BaseFileLock:
    return FileLock(workspace.root / ".pseo" / "build.lock", thread_local=False)


def acquire(workspace: Workspace) -> BaseFileLock:
    lock = _lock(workspace)
    try:
        lock.acquire(timeout=0.2)  # Long enough to outlast a glance from `is_building`.
    except Timeout:
        print("Another build is running in this workspace. Waiting for it.", file=sys.stderr)
        lock.acquire()
    (workspace.root / ID_FILE).unlink(missing_ok=True)
    return lock


@contextmanager
def locked(workspace: Workspace) -> Iterator[None]:
    """The workspace to itself, and in step with the remote before and after."""
    lock = acquire(workspace)
    try:
        with synced(workspace, has_lock=True):
            yield
    finally:
        lock.release()


def announce_build(workspace: Workspace, build_id: str) -> None:
    """Call with the lock held, so that the dashboard can find this build and stop it."""
    (workspace.root / ID_FILE).write_text(build_id)


def running_build_id(workspace: Workspace) -> str | None:
    try:
        return (workspace.root / ID_FILE).read_text() if is_building(workspace) else None
    except OSError:
        return None


def is_building(workspace: Workspace) -> bool:
    try:
        with _lock(workspace).acquire(blocking=False):
            return False
    except Timeout:
        return True
