"""The SQLite file that holds everything a build cannot make again for free."""

import json
import sqlite3
import threading
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any

from steps.base.errors import DamagedStore, InputError, RemoteError, RemoteUnreachable
from steps.base.files import PART_SUFFIX, canonical, digest
from steps.base.remedies import Remedy
from steps.engine.store.migrations import MIGRATIONS

BACKUPS = "backups"  # Beside the store: copies of it from before a migration or a restore.
Download = Callable[[Collection[str]], Iterable[tuple[str, bytes]]]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def copy_store(source: Path, target: Path) -> None:
    """One whole file, of all that was committed, even while other processes write."""
    target.parent.mkdir(parents=True, exist_ok=True)
    part = target.with_name(f".{target.name}{PART_SUFFIX}")
    part.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(part)) as new:
            old.backup(new)
            new.execute("PRAGMA journal_mode = DELETE")
        part.replace(target)
    finally:
        part.unlink(missing_ok=True)


class Store:
    """One connection, shared by all threads. Other processes may use the file at the same time."""

    def __init__(self, path: Path, cache: Path | None = None) -> None:
        """A damaged blob is mended from its copy in `cache`."""
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path, self._cache = path, cache
        self.download: Download | None = None  # Of blobs that only the remote may have.
        self._lock = threading.RLock()
        self._db = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        self._db.row_factory = sqlite3.Row
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.execute("PRAGMA synchronous = NORMAL")
        if self._version() != len(MIGRATIONS):
            self._migrate()

    @property
    def has_remote(self) -> bool:
        return self.download is not None

    def _version(self) -> int:
        return int(self._db.execute("PRAGMA user_version").fetchone()[0])

    def _migrate(self) -> None:
        with self.transaction(durable=True):
            version = self._version()
            if version > len(MIGRATIONS):
                raise InputError(
                    f"{self.path} was written by a newer pseo. Upgrade pseo to open it."
                )
            if 0 < version < len(MIGRATIONS):
                copy_store(self.path, self.path.parent / BACKUPS / f"format-{version}.sqlite")
            for migrate in MIGRATIONS[version:]:
                migrate(self._db)
            self._db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def transaction(self, *, durable: bool = False, rehearsal: bool = False) -> Iterator[None]:
        """Also a lock against other threads and processes.

        A `durable` one outlasts a power cut. A `rehearsal` is rolled back.
        """
        with self._lock:
            if self._db.in_transaction:
                yield
                return
            self._db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            self._db.execute("BEGIN IMMEDIATE")
            with self._db:
                yield
                if rehearsal:
                    self._db.rollback()

    def _query(self, sql: str, values: Sequence[object] = ()) -> list[sqlite3.Row]:
        """For the modules of this package, which give every query a typed function."""
        with self._lock:
            return self._db.execute(sql, values).fetchall()

    def _value(self, sql: str, values: Sequence[object] = ()) -> Any:
        rows = self._query(sql, values)
        return rows[0][0] if rows else None

    def save_blob(self, data: bytes) -> str:
        name = digest(data)
        if self._unpacked(name) is None:
            self._query("REPLACE INTO blobs VALUES (?, ?)", [name, zlib.compress(data, 3)])
        return name

    def save_value(self, value: object) -> None:
        """JSON data, as the blob that is named by its fingerprint."""
        self.save_blob(canonical(value))

    def blob(self, name: str) -> bytes:
        if (data := self._unpacked(name)) is not None:
            return data
        copies = self._query("SELECT slug, name FROM targets WHERE digest = ?", [name])
        for slug, file in copies if self._cache else ():
            with suppress(OSError):
                if digest(copy := Path(f"{self._cache}/{slug}/{file}").read_bytes()) == name:
                    self.save_blob(copy)
                    return copy
        if not self.download:
            raise DamagedStore(name)
        self._keep_downloaded(self.download([name]))
        if (data := self._unpacked(name)) is None:
            raise RemoteError(
                f"The remote's blobs/{name[:2]}/{name[2:]} is missing or damaged, and this store "
                f"has no sound copy. {Remedy.RESEND}"
            )
        return data

    def fetch(self, names: Iterable[str]) -> None:
        """Get from the remote, all at once, the blobs that are about to be read, if it answers."""
        if self.download:
            lacking = self._query(
                "SELECT DISTINCT value FROM json_each(?) "
                "WHERE value != '' AND value NOT IN (SELECT digest FROM blobs)",
                [json.dumps(list(names))],
            )
            with suppress(RemoteUnreachable):
                if lacking:
                    self._keep_downloaded(self.download([name for (name,) in lacking]))

    def _keep_downloaded(self, blobs: Iterable[tuple[str, bytes]]) -> None:
        arriving = iter(blobs)
        while some := list(islice(arriving, 256)):
            with self.transaction():
                for name, data in some:
                    self._query("REPLACE INTO blobs VALUES (?, ?)", [name, data])
                    self._query("DELETE FROM unsynced WHERE name = 'blobs' AND key = ?", [name])

    def _unpacked(self, name: str) -> bytes | None:
        """None if it is missing or damaged, which zlib's checksum shows."""
        try:
            return zlib.decompress(self._value("SELECT data FROM blobs WHERE digest = ?", [name]))
        except (zlib.error, TypeError):
            return None

    def kept(self, request: str) -> bytes | None:
        """A fetched page, or another answer that cost no money."""
        blob = self._value("SELECT digest FROM kept WHERE request = ?", [request])
        return self.blob(blob) if blob else None

    def keep(self, request: str, data: bytes) -> None:
        self._query("REPLACE INTO kept VALUES (?, ?)", [request, self.save_blob(data)])

    def note(self, kind: str, key: str) -> Any:
        """JSON data that a feature keeps for itself: slugs, decisions, approvals, post ids."""
        text = self._value("SELECT value FROM notes WHERE kind = ? AND key = ?", [kind, key])
        return None if text is None else json.loads(text)

    def notes(self, kind: str) -> dict[str, Any]:
        text = self._value(
            "SELECT json_group_object(key, json(value)) FROM notes WHERE kind = ?", [kind]
        )
        return dict(json.loads(text))

    def save_note(self, kind: str, key: str, value: object) -> None:
        self._query("REPLACE INTO notes VALUES (?, ?, ?)", [kind, key, json.dumps(value)])

    def delete_note(self, kind: str, key: str) -> None:
        self._query("DELETE FROM notes WHERE kind = ? AND key = ?", [kind, key])
