"""A cheap proof that an article needs nothing, so that its tasks need not even be loaded."""

import marshal
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from steps.base.files import digest


def describe_file(path: str | Path) -> str:
    """A static site's records keep these, so in another form every file there would be read."""
    try:
        return "{} {} {}".format(*_states([path])[0])
    except OSError:
        return "missing"


def _states(paths: Iterable[str | Path]) -> list[tuple[int, int, int]]:
    # ctime catches the tools that put the old mtime back.
    return [(s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in map(os.stat, paths)]


def _names(folder: str, within: str = "") -> Iterator[str]:
    with suppress(OSError):
        entries = list(os.scandir(folder + within))
        yield within + "/"
        for entry in entries:
            if entry.is_dir():
                yield from _names(folder, f"{within}/{entry.name}")
            elif entry.is_file():
                yield f"{within}/{entry.name}"


def _listing(folder: str) -> bytes:
    return os.fsencode("\0".join(sorted(_names(folder))))


def stamp_folder(folder: str) -> tuple[bytes, str]:
    """The names of all that is in it, and of itself, and the digest of their sizes and times."""
    while True:
        listing = _listing(folder)
        stamped = stamp_listed(folder, listing)
        # Or a file that came just before its folder's times were read would be left out.
        if listing == _listing(folder):
            return listing, stamped


def stamp_listed(folder: str, listing: bytes) -> str:
    """Quicker than listing again. A new file shows in the times of its folder."""
    names = os.fsdecode(listing).split("\0") if listing else ()
    try:
        return digest(listing + marshal.dumps(_states(map(folder.__add__, names)), 2))
    except OSError:
        return os.urandom(16).hex()  # Equal to no other.
