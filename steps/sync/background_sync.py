"""Keeps a process that runs for days, the dashboard, in step with the remote."""

import threading
from contextlib import closing, suppress
from pathlib import Path

from steps.base.error_messages import EXPECTED, explain
from steps.base.errors import PseoError
from steps.sync import shared_store
from steps.workspace import Workspace

EVERY_SECONDS = 10


class BackgroundSync:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.problem = ""
        self._due, self._is_closing = threading.Event(), False
        self._sync()  # A new clone's first page must not show an empty site.
        self._thread = threading.Thread(target=self._keep_syncing, daemon=True)
        self._thread.start()

    def soon(self) -> None:
        self._due.set()

    def close(self) -> None:
        """After one more sync."""
        self._is_closing = True
        self.soon()
        self._thread.join()

    def _keep_syncing(self) -> None:
        is_last = False
        while not is_last:
            self._due.wait(EVERY_SECONDS)
            self._due.clear()
            is_last = self._is_closing
            self._sync()

    def _sync(self) -> None:
        workspace = Workspace(self._root)  # Anew, since pseo.toml may have changed.
        with suppress(*EXPECTED):  # Every page says what is wrong with the settings or the store.
            if not (shared := shared_store(workspace)):
                self.problem = ""
                return
            with closing(workspace.store):
                try:
                    shared.sync()
                    self.problem = ""
                except PseoError as error:
                    self.problem = explain(error)
