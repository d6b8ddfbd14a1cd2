"""The remote's log: numbered entries, each created once, that list the rows which changed.

Only one machine can create the next number, so all see the same changes in the same order. A
snapshot holds every row as of one entry, so that a new clone need not read the whole log.
"""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from steps.base.errors import RemoteError
from steps.base.files import digest
from steps.base.remedies import Remedy
from steps.base.secrets import mask_content
from steps.engine.remote.objects import ObjectFacts, Objects, at_once
from steps.engine.store.sharing import SharedRow

FORMAT = 1  # Of every object in the remote, and of the rows in them.
LOG, SNAPSHOTS, PROBE = "log", "snapshots", "created-once"


class DamagedObject(RemoteError):
    """Or missing."""


@dataclass
class LogEntry:
    header: dict[str, Any]
    rows: Sequence[SharedRow] = ()
    data: bytes = field(default=b"", repr=False)

    @classmethod
    def of(cls, header: dict[str, Any], rows: Sequence[SharedRow]) -> "LogEntry":
        """Keys and values are JSON, so they hold no tab or line end."""
        lines = [json.dumps(header), *(f"{t}\t{key}\t{value or ''}" for t, key, value in rows)]
        body = zlib.compress(mask_content("\n".join(lines).encode()), 3)
        return cls(header, rows, f"pseo {FORMAT} {digest(body)}\n".encode() + body)

    @property
    def digest(self) -> str:
        return self.data[:64].partition(b"\n")[0].split()[-1].decode()


class Log:
    def __init__(self, objects: Objects) -> None:
        self._objects = objects

    def since(self, number: int, folder: str = LOG) -> dict[int, ObjectFacts]:
        """The entry of that number, and all later ones, in one request for each thousand."""
        found = self._objects.listing(folder, _name(number - 1) if number else "")
        return {int(name): facts for name, facts in found.items() if _is_name(name)}

    def read(self, numbers: Iterable[int], folder: str = LOG) -> Iterator[LogEntry]:
        paths = [f"{folder}/{_name(number)}" for number in numbers]
        return at_once("Reading the remote's log", self._read, paths)

    def _read(self, path: str) -> LogEntry:
        data = self._objects.read(path)
        start, _, body = (data or b"").partition(b"\n")
        mark, version, expected, *_ = [*start.decode("latin-1").split(), "", "", ""]
        if mark == "pseo" and version.isdecimal() and int(version) > FORMAT:
            raise RemoteError(
                f"The remote {self._objects.url} was written by a newer pseo. Upgrade pseo."
            )
        if not data or digest(body) != expected:
            raise DamagedObject(
                f"{self._objects.url}/{path} is {'missing' if data is None else 'damaged'}. "
                + Remedy.RESEND
            )
        header, *lines = zlib.decompress(body).decode().split("\n")
        rows = (line.split("\t") for line in lines)
        return LogEntry(json.loads(header), [SharedRow(t, k, v or None) for t, k, v in rows], data)

    def create(self, number: int, entry: LogEntry) -> bool:
        return self._objects.create(f"{LOG}/{_name(number)}", entry.data)

    def save_snapshot(self, number: int, snapshot: LogEntry) -> None:
        self._objects.create(f"{SNAPSHOTS}/{_name(number)}", snapshot.data)

    def require_create_only(self) -> None:
        """Some S3 servers ignore the condition, and machines would overwrite each other there."""
        if all(self._objects.create(PROBE, b"pseo\n") for _ in range(2)):
            raise RemoteError(
                f"{self._objects.url} cannot be a remote, because its server ignores create-only "
                "writes (If-None-Match). Upgrade that server, or use another."
            )


def _name(number: int) -> str:
    return f"{number:010}"


def _is_name(name: str) -> bool:
    return len(name) == 10 and name.isdecimal()
