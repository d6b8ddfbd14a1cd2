"""One process's dealings with the remote: exchanging changes, and holding leases.

A lease is taken, renewed and given up in the log's entries. A purchase is announced in an entry
too, and nobody can write one without having read all before it. So a process that has lost its
lease finds out before it spends, whatever any clock says. Time only decides when to stop waiting.
"""

import os
import random
import socket
import sys
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

from filelock import FileLock

from steps.base.error_messages import EXPECTED, explain
from steps.base.errors import LeasedElsewhere, RemoteError, RemoteUnreachable
from steps.base.messages import printable
from steps.base.remedies import Remedy
from steps.engine.remote import blobs
from steps.engine.remote.log import Log, LogEntry
from steps.engine.remote.objects import objects_at
from steps.engine.spending.leases import OFFLINE, RELEASES, Leases
from steps.engine.store import sharing
from steps.engine.store.ledger import Ledger
from steps.engine.store.records import Records
from steps.sync.following import SNAPSHOT_EVERY, AnotherLog, Follower
from steps.sync.position import Holder, LogPosition
from steps.sync.receiving import Receiver
from steps.workspace import Workspace, store_id

RENEWALS = 4  # In the life of a lease.


class SharedStore(Leases):
    def __init__(self, workspace: Workspace) -> None:
        self.settings, self._root = workspace.settings.remote, workspace.root
        self.say: Callable[[str], None] = lambda text: print(printable(text), file=sys.stderr)
        self.has_workspace_lock = False  # Then no other process here has leases.
        self.problem = ""  # With the last exchange.
        self.was_reached = False
        self.sent = 0  # Rows.
        self._store, self._objects = workspace.store, objects_at(self.settings, workspace.root)
        self._log = Log(self._objects)
        self.receiver = Receiver(workspace, lambda text: self.say(text))
        self._follower = Follower(workspace, self._log, self.receiver)
        self._id = uuid.uuid4().hex[:16]
        self._position = LogPosition.of(self._store)
        self._wanted: Counter[str] = Counter()
        self._granted: set[str] = set()
        self._state, self._exchanging = threading.Lock(), threading.Lock()
        self._file_lock = FileLock(workspace.store_path.with_name("sync.lock"), thread_local=False)
        self._tickets, self._served = count(), -1
        self._last_entry = 0.0  # When this process wrote it.
        self._renewing: threading.Thread | None = None
        self._has_warned = False
        if not sharing.is_tracked(self._store):
            sharing.track_changes(self._store)
        workspace.use_remote(self._store)

    def sync(self, even_if_idle: bool = False) -> None:
        """Afterwards each side has all that the other had. Threads that ask at once share one."""
        ticket = next(self._tickets)
        with self._exchanging, self._file_lock:
            if ticket < self._served and not even_if_idle:
                return
            begun = next(self._tickets)
            try:
                self._exchange(even_if_idle)
            except RemoteError as error:
                self.problem = explain(error)
                raise
            self._served, self.problem, self.was_reached = begun, "", True

    def sync_or_warn(self) -> None:
        try:
            self.sync()
        except RemoteError as error:
            if not self._has_warned:
                self._has_warned = True
                self.say(f"Warning: {error} Your changes are kept here until it can be used.")

    def send_or_warn(self) -> None:
        """At the end of a command. It makes no request if there is nothing to tell."""
        is_down = self.problem and not self.was_reached
        with suppress(*EXPECTED):
            if not is_down and (self._held or sharing.rows_to_send(self._store)):
                self.sync_or_warn()

    def _exchange(self, even_if_idle: bool) -> None:
        """Writing the next entry also proves that none was missed, so it is tried first."""
        is_current = False
        for tries in count():
            self._position = LogPosition.of(self._store)
            if tries or not self.was_reached or self._position.sending:
                if not (self._position.number or store_id.is_lost(self._root, self._store)):
                    self._objects.make_folder()
                self._follower.pull()
                self._position, is_current = LogPosition.of(self._store), True
            entry = self._next_entry(even_if_idle)
            if self._append(entry) if entry else is_current:
                break
            time.sleep(random.uniform(0, 0.02 * min(tries, 10)) if entry else 0)
        with self._state:
            self._granted |= self._held.intersection(self._wanted)

    @property
    def _held(self) -> set[str]:
        return self._position.leases_of(self._id)

    def _has_expired(self, name: str, holder: Holder) -> bool:
        if not self.has_workspace_lock or name == self._id:
            return False
        silence = self._follower.remote_time - holder.renewed
        return name == self._position.own_holder or silence > holder.seconds

    def holder_of(self, lease: str) -> str:
        others = (
            holder.machine
            for name, holder in list(self._position.holders.items())
            if name != self._id and lease in holder.leases and not self._has_expired(name, holder)
        )
        return next(others, "")

    def _next_entry(self, even_if_idle: bool) -> LogEntry | None:
        position, store = self._position, self._store
        expired = [name for name, h in position.holders.items() if self._has_expired(name, h)]
        with self._state:
            wanted, lost = set(self._wanted), self._granted - self._held
        taken = {n for name in position.holders.keys() - expired for n in position.leases_of(name)}
        takes, frees = wanted - lost - taken, self._held - wanted
        with store.transaction():
            if expired:
                Records(store).close_abandoned(leased=taken | takes)
                Ledger(store).close_abandoned(leased=taken | takes)
            rows, new_blobs = sharing.rows_to_send(store), sharing.blobs_to_send(store)
        if not (rows or takes or frees or expired or even_if_idle):
            return None
        store_id.require_store(self._root, store)
        if not store.note(sharing.REMOTE, "create-only"):
            self._log.require_create_only()
            store.save_note(sharing.REMOTE, "create-only", True)
        blobs.upload(self._objects, store, new_blobs)  # First, so that no row names a missing one.
        sharing.note_blobs_sent(store, new_blobs)
        header: dict[str, Any] = {
            "store": store_id.expected(self._root, store) or uuid.uuid4().hex,
            "after": position.digest,
            "holder": self._id,
            "machine": socket.gethostname(),
            "seconds": self.settings.lease_seconds,
            "takes": sorted(takes),
            "frees": sorted(frees),
            "expired": expired,
        }
        return LogEntry.of(header, rows)

    def _append(self, entry: LogEntry) -> bool:
        position = LogPosition.of(self._store)
        position.sending = entry.digest
        if entry.header["takes"]:
            position.own_holder = self._id
        with self._store.transaction(durable=True):
            position.save(self._store)
        if not self._log.create(position.number + 1, entry):
            return False
        position.advance(entry.header, entry.digest, len(entry.data), 0)
        self._follower.note_sent(entry, position)
        self._position, self._last_entry = position, time.monotonic()
        self.sent += len(entry.rows)
        if position.number % SNAPSHOT_EVERY == 0:
            with suppress(RemoteError):  # The log alone says the same.
                self._follower.save_snapshot()
        return True

    @contextmanager
    def holding(self, name: str) -> Iterator[None]:
        with self._state:
            self._wanted[name] += 1
        try:
            if name not in self._granted:
                self.refuse_if_held_elsewhere(name)
                self.confirm(name)
                self._keep_renewing()
            yield
        finally:
            with self._state:
                self._wanted -= Counter([name])
                self._granted.intersection_update(self._wanted)

    def confirm(self, name: str) -> None:
        try:
            self.sync()
        except RemoteUnreachable:
            if not (os.getenv(OFFLINE) == "1" and name != RELEASES):
                raise
            return
        self.require_held(name)

    def require_held(self, name: str) -> None:
        if name not in self._held:
            self.refuse_if_held_elsewhere(name)
            raise LeasedElsewhere(
                "This machine was out of touch with the remote for longer than "
                f"remote.lease_seconds, so others may have taken its work. {Remedy.REPEAT}."
            )

    def refuse_if_held_elsewhere(self, name: str) -> None:
        if machine := self.holder_of(name):
            doing = "making a release" if name == RELEASES else f"working on `{name}`"
            raise LeasedElsewhere(f"{machine} is {doing}. {Remedy.REPEAT} when it has ended.")

    def share(self, name: str) -> None:
        with suppress(RemoteError):
            self.sync()
        if name in self._granted:  # Or a late reply would replace the successor's result.
            self.require_held(name)

    def _keep_renewing(self) -> None:
        def renew() -> None:
            pause = self.settings.lease_seconds / RENEWALS
            while True:
                time.sleep(max(0.1, self._last_entry + pause - time.monotonic()))
                with self._state:
                    if not self._wanted:
                        self._renewing = None
                        return
                if time.monotonic() > self._last_entry + pause:
                    with suppress(*EXPECTED):
                        self.sync(even_if_idle=True)

        with self._state:
            if not self._renewing:
                self._renewing = threading.Thread(target=renew, daemon=True)
                self._renewing.start()

    @property
    def poll_seconds(self) -> float:
        return min(2, self.settings.lease_seconds / 20)

    def sync_and_learn_the_time(self) -> None:
        """For one who waits for a lease. Only a new entry shows how late it is there."""
        self.sync(even_if_idle=not self._last_entry and bool(self._position.holders))

    def resend(self) -> None:
        """Mends a remote that has lost objects, from what this store holds."""
        store = self._store
        with self._exchanging, self._file_lock:
            self._objects.make_folder()
            try:
                self._follower.pull()
            except AnotherLog:  # It joins anew.
                with store.transaction(durable=True):
                    LogPosition().save(store)
                    sharing.track_changes(store)
            blobs.upload(self._objects, store, sharing.blobs_to_send(store, True), again=True)
        self.sync(even_if_idle=True)
        with self._exchanging, self._file_lock:
            self._follower.save_snapshot()

    def fetch_everything(self) -> None:
        self.sync()
        self._store.fetch(blobs.all_blobs(self._objects))
