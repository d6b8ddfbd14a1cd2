"""A folder or bucket in which pseo changes only the files that it wrote."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from steps.base.errors import InputError
from steps.base.files import digest, write_atomically
from steps.base.remedies import Remedy
from steps.engine.spending.leases import RELEASES
from steps.engine.stamps import describe_file
from steps.engine.store.releases import FILES, OWN
from steps.publishing.targets.target import Destination, Refused
from steps.settings.publish import BUCKET

BATCH = 100  # Files.


class Waiting(NamedTuple):
    digest: str
    source: str
    data: bytes | None  # None if the file has these bytes already.


class Storage(Protocol):
    def stamp(self, name: str) -> str | None:
        """Cheap, and different whenever the file is. None if there is no such file."""

    def read(self, name: str) -> bytes: ...

    def write(self, name: str, data: bytes) -> None: ...

    def delete(self, name: str) -> None: ...


class Disk:
    def __init__(self, root: Path) -> None:
        self.root = root

    def stamp(self, name: str) -> str | None:
        described = describe_file(f"{self.root}/{name}")
        return None if described == "missing" else described

    def read(self, name: str) -> bytes:
        return (self.root / name).read_bytes()

    def write(self, name: str, data: bytes) -> None:
        write_atomically(self.root / name, data)

    def delete(self, name: str) -> None:
        (self.root / name).unlink()
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (self.root / parent).rmdir()


def location(destination: Destination) -> str:
    """The same for two ways of writing one folder, and after the workspace has moved."""
    path = destination.settings.folder(destination.name)
    if path.startswith(BUCKET):
        return path.rstrip("/")
    root, folder = destination.root.resolve(), (destination.root / path).resolve()
    return Path(os.path.relpath(folder, root)).as_posix()


def _storage(destination: Destination, where: str) -> Storage:
    if not where.startswith(BUCKET):
        return Disk(destination.root / where)
    try:
        from steps.publishing.targets.bucket import Bucket
    except ImportError:
        raise InputError("Publishing to S3 needs an extra: pip install 'pseo[s3]'.") from None
    return Bucket(where, destination.settings.endpoint_url)


class Folder:
    def __init__(self, destination: Destination) -> None:
        self.where = location(destination)
        self._storage = _storage(destination, self.where)
        self._store = destination.store
        self._kind = FILES + self.where
        # Name to its digests (two during a write), stamp, and what it was made from.
        self.written = self._store.notes(self._kind)
        self._kinds = [self._kind, *[OWN + self._kind] * self._store.has_remote]
        self._leases = destination.leases
        self._is_shared = self.where.startswith((BUCKET, "../"))
        self._waiting: dict[str, Waiting] = {}
        self._restamped: dict[str, dict[str, Any]] = {}
        self._at_once = 1
        # A folder that is this clone's alone still has what it wrote, whatever others have since.
        for name, entry in self._store.notes(OWN + self._kind).items():
            if entry != self.written.get(name) and self._is_as(name, entry):
                self.written[name] = entry

    def guard(self, names: Iterable[str], force: bool) -> None:
        for name in names:
            entry, stamp = self.written.get(name), self._storage.stamp(name)
            if stamp is None or (entry and (force or stamp == entry["stamp"])):
                continue
            if not entry:
                raise Refused(f"{self.where}/{name} was not written by pseo. Move it away first.")
            if digest(self._storage.read(name)) not in entry["digests"]:
                raise Refused(f"{self.where}/{name} was edited there. {Remedy.FORCE_DISCARD}")

    def has(self, name: str) -> bool:
        """Whether someone else has put such a file there."""
        return name not in self.written and self._storage.stamp(name) is not None

    def holds(self, name: str) -> bool:
        """Whether the file is there as pseo wrote it."""
        entry = self.written.get(name)
        return bool(entry and entry["stamp"] and self._is_as(name, entry))

    def _is_as(self, name: str, entry: dict[str, Any]) -> bool:
        if not (stamp := self._storage.stamp(name)):
            return False
        return stamp == entry["stamp"] or digest(self._storage.read(name)) in entry["digests"]

    def put(self, name: str, data: bytes, force: bool) -> bool:
        return self.make(name, digest(data), lambda: data, force)

    def is_made(self, name: str, source: str) -> bool:
        """Whether the file is there as pseo made it from `source`."""
        entry = self.written.get(name)
        if not (entry and entry["source"] == source):
            return False
        if (stamp := self._storage.stamp(name)) and stamp == entry["stamp"]:
            return True
        if is_intact := self.holds(name):  # It was copied, and need not be read each time.
            self.written[name] = self._restamped[name] = entry | {"stamp": stamp}
        return is_intact

    def make(self, name: str, source: str, produce: Callable[[], bytes], force: bool) -> bool:
        """Write the file unless it was last made from `source`. True if its bytes change."""
        if self.is_made(name, source):
            return False
        self.guard([name], force)
        made = digest(data := produce())
        changed = not self.holds(name) or self.written[name]["digests"] != [made]
        self._waiting[name] = Waiting(made, source, data if changed else None)
        if len(self._waiting) >= self._at_once:
            self._write_waiting()
        return changed

    @contextmanager
    def in_batches(self) -> Iterator[None]:
        """Files that are made inside are written by its end, in order, and share announcements."""
        self._at_once = BATCH
        try:
            yield
            self._write_waiting()
        finally:
            self._at_once, self._waiting = 1, {}

    def _write_waiting(self) -> None:
        waiting, self._waiting = self._waiting, {}
        if new := [name for name, file in waiting.items() if file.data is not None]:
            # Announced first, so that a crash does not leave what looks like an edit.
            with self._store.transaction(durable=True):
                for name in new:
                    before = self.written[name]["digests"] if name in self.written else []
                    self._record(name, [*before, waiting[name].digest], None, None)
            if self._is_shared:
                self._leases.confirm(RELEASES)
        stamps = {}
        for name, file in waiting.items():
            if file.data is not None:
                self._leases.require_held(RELEASES)
                self._storage.write(name, file.data)
            stamps[name] = self._storage.stamp(name)
        with self._store.transaction():
            while self._restamped:  # Of use to this clone alone.
                self._store.save_note(self._kinds[-1], *self._restamped.popitem())
            for name, file in waiting.items():
                self._record(name, [file.digest], stamps[name], file.source)

    def remove(self, name: str, force: bool) -> None:
        if name in self.written:
            self.guard([name], force)
            if self._storage.stamp(name):
                self._leases.require_held(RELEASES)
                self._storage.delete(name)
            self._restamped.pop(name, None)
            for kind in self._kinds:
                self._store.delete_note(kind, name)
            del self.written[name]

    def _record(self, name: str, digests: list[str], stamp: str | None, source: str | None) -> None:
        self._restamped.pop(name, None)
        self.written[name] = {"digests": digests, "stamp": stamp, "source": source}
        for kind in self._kinds:
            self._store.save_note(kind, name, self.written[name])
