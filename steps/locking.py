"""One build at a time in a workspace."""

import sys

from filelock import BaseFileLock, FileLock, Timeout

from steps.workspace import Workspace


def _lock(workspace: Workspace) -> BaseFileLock:
    return FileLock(workspace.root / ".pseo" / "build.lock", thread_local=False)


def acquire(workspace: Workspace) -> BaseFileLock:
    lock = _lock(workspace)
    try:
        lock.acquire(timeout=0.2)  # Long enough to outlast a glance from `is_building`.
    except Timeout:
        print("Another build is running in this workspace. Waiting for it.", file=sys.stderr)
        lock.acquire()
    return lock


def is_building(workspace: Workspace) -> bool:
    try:
        with _lock(workspace).acquire(blocking=False):
            return False
    except Timeout:
        return True
