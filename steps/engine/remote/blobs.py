"""The remote's blobs. Each is named by its digest, and compressed as in the local store."""

import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress

from steps.base.files import digest
from steps.engine.remote.objects import Objects, at_once
from steps.engine.store import Store
from steps.engine.store.sharing import packed_blob


def _path(name: str) -> str:
    return f"blobs/{name[:2]}/{name[2:]}"


def download(objects: Objects, names: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """Leaves out those that are missing there, or damaged."""

    def read(name: str) -> bytes | None:
        with suppress(zlib.error):
            if (data := objects.read(_path(name))) and digest(zlib.decompress(data)) == name:
                return data
        return None

    answers = zip(at_once("Fetching from the remote", read, names), names, strict=True)
    return ((name, data) for data, name in answers if data)


def upload(objects: Objects, store: Store, names: Collection[str], again: bool = False) -> None:
    """`again` is the one way in which an object is ever written twice: to mend it."""

    def write(name: str) -> None:
        if data := packed_blob(store, name):
            (objects.replace if again else objects.create)(_path(name), data)

    list(at_once("Sending to the remote", write, names))


def all_blobs(objects: Objects) -> list[str]:
    return [path.replace("/", "") for path in objects.listing("blobs")]
