"""Reads what is new in the remote's log into the local store."""

import time
from collections.abc import Iterable
from dataclasses import asdict, replace

from steps.base.errors import RemoteError
from steps.base.remedies import Remedy
from steps.engine.remote.log import SNAPSHOTS, DamagedObject, Log, LogEntry
from steps.engine.remote.objects import ObjectFacts
from steps.engine.store import sharing
from steps.engine.store.sharing import SharedRow
from steps.sync.position import LogPosition
from steps.sync.receiving import Receiver
from steps.workspace import Workspace, store_id

SNAPSHOT_EVERY = 500  # Entries.


class AnotherLog(RemoteError):
    """The remote was emptied, or put back to an earlier state."""


class Follower:
    """Use it only while holding the lock on syncing."""

    def __init__(self, workspace: Workspace, log: Log, receiver: Receiver) -> None:
        self._store, self._log, self._receiver = workspace.store, log, receiver
        self._url, self._root = workspace.settings.remote.url, workspace.root
        self._clock_offset = float("-inf")

    @property
    def remote_time(self) -> float:
        """It is at least this late there. This machine's own date plays no part."""
        return time.monotonic() + self._clock_offset

    def pull(self) -> None:
        position = LogPosition.of(self._store)
        listed = self._log.since(position.number)
        for facts in listed.values():
            self._clock_offset = max(self._clock_offset, facts.time - time.monotonic())
        last, known = max(listed, default=0), listed.get(position.number)
        if last < position.number:
            raise self._another_log()
        if known and known.size != position.size and self._is_sound(position.number):
            raise self._another_log()
        if position.sending and position.number + 1 in listed:
            self._read(position, position.number + 1, listed)
        if last - position.number >= SNAPSHOT_EVERY:
            self._read_snapshot(position)
        try:
            self._read(position, last, listed)
        except DamagedObject:  # A later snapshot leads past an entry that is lost.
            if not self._read_snapshot(position):
                raise
            self._read(position, last, listed)

    def _is_sound(self, number: int) -> bool:
        try:
            return bool(list(self._log.read([number])))
        except DamagedObject:
            return False

    def _read(self, position: LogPosition, last: int, listed: dict[int, ObjectFacts]) -> None:
        """All or nothing, so a row that changed many times is written once."""
        after, rows = LogPosition.read(asdict(position)), dict[tuple[str, str], SharedRow]()
        entry, is_own = None, False
        for entry in self._log.read(range(position.number + 1, last + 1)):
            self._require_same_store(entry)
            if entry.header["after"] != after.digest:
                raise self._another_log()
            is_own = entry.digest == after.sending
            facts = listed.get(after.number + 1, listed[last])
            after.advance(entry.header, entry.digest, len(entry.data), facts.time)
            rows |= {(row.table, row.key): row for row in entry.rows}
        if entry and is_own:
            self.note_sent(entry, after)
        elif entry:
            self._receive(entry, rows.values(), after)
        vars(position).update(vars(after))

    def _read_snapshot(self, position: LogPosition) -> bool:
        listed = self._log.since(position.number + 1, SNAPSHOTS)
        for number in sorted(listed, reverse=True):
            try:
                (snapshot,) = self._log.read([number], SNAPSHOTS)
            except DamagedObject:  # An earlier one, or the log itself, says the same.
                continue
            self._require_same_store(snapshot)
            after = replace(LogPosition.read(snapshot.header["at"]), own_holder=position.own_holder)
            for holder in after.holders.values():
                holder.renewed = listed[number].time
            known = {(r.table, r.key): r.value for r in sharing.remote_rows(self._store)}
            rows = [r for r in snapshot.rows if known.pop((r.table, r.key), None) != r.value]
            self._receive(snapshot, [*rows, *(SharedRow(*gone, None) for gone in known)], after)
            vars(position).update(vars(after))
            return True
        return False

    def save_snapshot(self) -> None:
        with self._store.transaction():
            position, rows = LogPosition.of(self._store), sharing.remote_rows(self._store)
        at = asdict(replace(position, sending="", own_holder=""))
        header = {"store": self._store.note(*store_id.NOTE), "at": at}
        self._log.save_snapshot(position.number, LogEntry.of(header, rows))

    def _receive(self, entry: LogEntry, rows: Iterable[SharedRow], after: LogPosition) -> None:
        with self._receiver.receiving(list(rows), after.leases_of(after.own_holder)):
            self._arrive(entry, after)

    def note_sent(self, entry: LogEntry, after: LogPosition) -> None:
        with self._store.transaction():
            for row in entry.rows:
                sharing.note_remote_value(self._store, row)
            self._arrive(entry, after)

    def _arrive(self, entry: LogEntry, after: LogPosition) -> None:
        self._store.save_note(*store_id.NOTE, entry.header["store"])
        after.save(self._store)

    def _require_same_store(self, entry: LogEntry) -> None:
        if store_id.expected(self._root, self._store) not in (None, entry.header["store"]):
            raise RemoteError(
                f"The remote {self._url} holds the store of another site than {store_id.FILE} "
                "names, so nothing was exchanged. Give each site a `remote.url` of its own."
            )

    def _another_log(self) -> AnotherLog:
        return AnotherLog(
            f"The remote {self._url} lacks changes that this store has had from it. Check "
            "`remote.url`. If the remote has moved, copy all of its objects to the new place. "
            f"Only if they are lost for good: {Remedy.RESEND}"
        )
